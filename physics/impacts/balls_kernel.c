// A part that moves lies within a circle about its centre of mass, which for a ball is the part itself. That circle is
// swept against another, or against a small polygon of the level.
#include "narrowphase/ball_lanes.h"
#include "physics/impacts/balls.h"
#include "physics/record_lanes.h"
#include "physics/shapes/parts.h"

enum { ROOM = PAIRS_TO_A_LIST + MOST_LANES };

// Some of the pairs of a list, by their places in it.
typedef struct place_list {
    size_t count;
    uint32_t places[ROOM];
} place_list;

// Those with one kind of obstacle.
typedef struct ball_pairs {
    uint32_t count;
    uint32_t places[ROOM], rows_a[ROOM], rows_b[ROOM];
    float x[ROOM], y[ROOM], radii[ROOM]; // b's centre from a's at the end
} ball_pairs;

typedef struct sweep_job {
    const step *now;
    const pair_list *list;
    const static_body *fixed[ROOM]; // by place, for the pairs that have one
    place_list kept;
    ball_meeting *meetings; // of those, or NULL
} sweep_job;

typedef struct wide_flight {
    wide_vec2 motion, bend;
    wide stray, reach;
    wide_mask is_known;
} wide_flight;

// How b of each pair goes past a.
typedef struct wide_passage {
    wide_throw path;
    wide safe_gap; // from the chord of the path
    wide_mask is_known, is_exact;
} wide_passage;

FORCE_INLINE part_pair *pair_in(const sweep_job *job, uint32_t place) {
    return &job->now->world->state.pairs.items[job->list->indices[place]];
}

FORCE_INLINE const part *fixed_part(const carom_world *world, const part_pair *pair) {
    const uint32_t parts[2] = {pair->a, pair->b};
    return part_at(world, parts[pair->row_b == STILL_ROW]);
}

FORCE_INLINE void add_if(place_list *list, size_t *count, uint32_t place, bool wanted) {
    list->places[*count] = place;
    *count += wanted;
}

// Other shapes fill their circles too poorly to be worth trying in a pile, and so are taken only if they are bouncy.
FORCE_INLINE bool is_worth_trying(const part_pair *pair) {
    const bool is_round =
        (pair->pair_class == PAIR_CIRCLES) | (has_circle((pair_class)pair->pair_class) & (pair->row_a == STILL_ROW));
    const bool is_bouncy = ((pair->flags & PAIR_BOUNCY) != 0) & (pair->pair_class != PAIR_OTHER);
    return (is_round | is_bouncy) & ((pair->flags & (PAIR_SOLID | PAIR_AWKWARD)) == 0) & (pair->drift != SWEPT_CLEAR);
}

// Sorting the pairs first leaves no branch to mispredict.
static void sort_by_partner(sweep_job *job, place_list *moving, place_list *on_level) {
    size_t counts[3] = {0, 0, 0};
    for (uint32_t i = 0; i < job->list->count; i++) {
        const part_pair *pair = pair_in(job, i);
        const bool is_tried = is_worth_trying(pair);
        const bool is_fixed = (pair->row_a == STILL_ROW) | (pair->row_b == STILL_ROW);
        add_if(&job->kept, &counts[0], i, !is_tried);
        add_if(moving, &counts[1], i, is_tried & !is_fixed);
        add_if(on_level, &counts[2], i, is_tried & is_fixed);
    }
    job->kept.count = counts[0];
    moving->count = counts[1];
    on_level->count = counts[2];
}

// Of the pairs with the level, leaves in their list those with a circle of it. A static body is three reads away, and a
// short loop has more of them under way at once.
static void sort_by_obstacle(sweep_job *job, place_list *on_level, place_list *on_polygons) {
    const carom_world *world = job->now->world;
    size_t counts[3] = {job->kept.count, 0, 0};
    for (size_t i = 0, end = on_level->count; i < end; i++) {
        const uint32_t place = on_level->places[i];
        const part *obstacle = fixed_part(world, pair_in(job, place));
        job->fixed[place] = static_at(world, body_at(world, obstacle->body)->row);
        PREFETCH(job->fixed[place]);
        const bool is_small = obstacle->vertex_count <= MOST_SWEPT_CORNERS;
        add_if(&job->kept, &counts[0], place, !is_small);
        add_if(on_level, &counts[1], place, obstacle->kind == PIECE_CIRCLE);
        add_if(on_polygons, &counts[2], place, (obstacle->kind != PIECE_CIRCLE) & is_small);
    }
    job->kept.count = counts[0];
    on_level->count = counts[1];
    on_polygons->count = counts[2];
}

FORCE_INLINE void take_pair(const sweep_job *job, uint32_t place, vec2 apart, ball_pairs *balls) {
    const carom_world *world = job->now->world;
    const part_pair *pair = pair_in(job, place);
    const size_t i = balls->count++;
    balls->places[i] = place;
    balls->rows_a[i] = pair->row_a;
    balls->rows_b[i] = pair->row_b;
    balls->x[i] = apart.x;
    balls->y[i] = apart.y;
    balls->radii[i] = part_at(world, pair->a)->radius + part_at(world, pair->b)->radius;
}

FORCE_INLINE void take_moving(const sweep_job *job, const place_list *list, ball_pairs *balls) {
    const carom_world *world = job->now->world;
    const body_pose *poses = world->state.poses.items;
    const size_t limit = prefetch_limit(world, (uint32_t)list->count);
    for (size_t i = 0; i < list->count; i++) {
        if (i + PAIRS_AHEAD < limit) prefetch_pair(world, pair_in(job, list->places[i + PAIRS_AHEAD]));
        const part_pair *pair = pair_in(job, list->places[i]);
        take_pair(job, list->places[i], difference(poses[pair->row_b].center, poses[pair->row_a].center), balls);
    }
}

FORCE_INLINE void take_fixed(const sweep_job *job, const place_list *list, ball_pairs *balls) {
    static const float SIGNS[2] = {1, -1};
    const carom_world *world = job->now->world;
    for (const uint32_t *place = list->places; place < list->places + list->count; place++) {
        const part_pair *pair = pair_in(job, *place);
        const static_body *fixed = job->fixed[*place];
        const dvec2 arm = dvec_rotate(fixed->rotation, widen(fixed_part(world, pair)->center));
        const vec2 apart = difference(world->state.poses.items[pair->row_a | pair->row_b].center,
                                      (dvec2){fixed->position.x + arm.x, fixed->position.y + arm.y});
        take_pair(job, *place, scale(apart, SIGNS[pair->row_b == STILL_ROW]), balls);
    }
}

// The rest of the last vector stands still, beside the last pair's obstacle.
FORCE_INLINE void fill_up(ball_pairs *balls) {
    for (size_t i = balls->count; i % LANES; i++) {
        balls->places[i] = balls->places[i - 1];
        balls->rows_a[i] = balls->rows_b[i] = STILL_ROW;
        balls->x[i] = balls->y[i] = balls->radii[i] = 0;
    }
}

// As lay_plain_leg has it. A lone bounce's swing bounds how far it strays from a straight path.
FORCE_INLINE wide_flight flight_of(const world_state *state, const uint32_t *rows, float dt) {
    wide_row motion = WIDE_GATHER(state->motions.items, 0, rows);
    wide_row velocity = WIDE_GATHER(state->velocities.items, 0, rows);
    wide reach = WIDE_GATHER(state->inverse_masses.items, 0, rows).w;
    wide flags = WIDE_GATHER(state->movers.items, 0, rows).w;
    wide_mask bends = mask_not(mask_or(wide_has_bits(flags, mover_state(MOVER_CONSTRAINED | MOVER_BOUNCED)),
                                       mask_and(wide_equal(motion.x, wide_zero()), wide_equal(motion.y, wide_zero()))));
    return (wide_flight){{motion.x, motion.y},
                         {wide_keep(bends, wide_sub(wide_mul(velocity.x, wide_splat(dt)), motion.x)),
                          wide_keep(bends, wide_sub(wide_mul(velocity.y, wide_splat(dt)), motion.y))},
                         wide_keep(wide_has_bits(flags, mover_state(MOVER_BOUNCED)), motion.w),
                         reach,
                         mask_not(wide_has_bits(flags, mover_state(MOVER_ERRATIC)))};
}

FORCE_INLINE wide_passage open_passage(const step *now, const ball_pairs *balls, uint32_t first) {
    const wide_flight a = flight_of(&now->world->state, balls->rows_a + first, now->dt);
    const wide_flight b = flight_of(&now->world->state, balls->rows_b + first, now->dt);
    const wide_vec2 end = {wide_load(balls->x + first), wide_load(balls->y + first)};
    const wide_vec2 motion = wide2_sub(b.motion, a.motion);
    const wide_vec2 bend = wide2_sub(b.bend, a.bend);
    const wide reach = wide_add(a.reach, b.reach);
    const wide sag = wide_mul(wide_add(wide_abs(bend.x), wide_abs(bend.y)), wide_splat(0.25F));
    const wide_mask is_known = mask_and(a.is_known, b.is_known);
    return (wide_passage){{wide2_sub(end, motion), motion, bend, wide_add(wide_load(balls->radii + first), reach)},
                          wide_add(wide_add(wide_add(a.stray, b.stray), sag), wide_splat(now->world->scale.touch)),
                          is_known,
                          mask_and(is_known, wide_equal(reach, wide_zero()))};
}

// Loads the static polygons of a vector of pairs, and returns the rotation of the frame that they are in. A pair's path
// is b's as a sees it, so a polygon that is b is turned half round.
FORCE_INLINE wide_vec2 load_polygons(const sweep_job *job, const ball_pairs *balls, uint32_t first,
                                     wide_obstacle *core) {
    const carom_world *world = job->now->world;
    const void *bodies[LANES];
    wide_piece pieces;
    UNROLL for (uint32_t lane = 0; lane < LANES; lane++) {
        const part *obstacle = fixed_part(world, pair_in(job, balls->places[first + lane]));
        bodies[lane] = job->fixed[balls->places[first + lane]];
        pieces.vertices[lane] = (const piece_vertex *)world->state.vertices.items + obstacle->first_vertex;
        pieces.counts[lane] = obstacle->vertex_count;
    }
    load_obstacle(&pieces, core);
    const wide_row stored = wide_gather(bodies, offsetof(static_body, rotation));
    const wide_vec2 turned = {stored.x, stored.y};
    const wide_mask is_b = wide_less_bits(wide_splat_bits(STILL_ROW), wide_load(balls->rows_a + first));
    return wide2_select(is_b, reversed(turned), turned);
}

// Gives their gaps to the pairs that stayed apart, and keeps the rest. Returns a bit for each of those.
FORCE_INLINE uint32_t sift_block(sweep_job *job, const ball_pairs *balls, uint32_t first, const wide_passage *passage,
                                 wide_divide line) {
    const uint32_t *places = balls->places + first;
    const uint32_t present = first_lanes(balls->count - first);
    const uint32_t apart = mask_bits(mask_and(passage->is_known, wide_greater(line.least_gap, passage->safe_gap)));
    body_row gaps[LANES];
    wide_store_rows(gaps, (wide_row){line.normal.x, line.normal.y, wide_zero(), line.first_gap});
    for (uint32_t lanes = present & apart; lanes; lanes &= lanes - 1) {
        part_pair *pair = pair_in(job, places[lowest_bit(lanes)]);
        pair->gap = gaps[lowest_bit(lanes)].spare;
        pair->axis = gaps[lowest_bit(lanes)].linear;
        pair->drift = CIRCLED;
        pair->flags &= (uint16_t)~PAIR_STALE;
    }
    for (uint32_t lanes = present & ~apart; lanes; lanes &= lanes - 1)
        job->kept.places[job->kept.count++] = places[lowest_bit(lanes)];
    return present & ~apart;
}

// For the pairs that were kept last.
FORCE_INLINE void note_meetings(const sweep_job *job, uint32_t lanes, const wide_passage *passage, wide_arrival at) {
    const wide time =
        wide_select(mask_and(at.met, passage->is_exact), wide_mul(at.time, wide_splat(job->now->dt)), wide_splat(-1));
    ball_meeting found[LANES];
    wide_store_rows(found, (wide_row){time, at.gap, at.normal.x, at.normal.y});
    for (ball_meeting *next = job->meetings + job->kept.count - count_bits(lanes); lanes; lanes &= lanes - 1)
        *next++ = found[lowest_bit(lanes)];
}

static void sweep_at_circles(sweep_job *job, const place_list *moving, const place_list *fixed) {
    ball_pairs balls;
    balls.count = 0;
    take_moving(job, moving, &balls);
    take_fixed(job, fixed, &balls);
    fill_up(&balls);
    for (uint32_t first = 0; first < balls.count; first += LANES) {
        const wide_passage passage = open_passage(job->now, &balls, first);
        const uint32_t kept = sift_block(job, &balls, first, &passage, pass_ball(&passage.path));
        if (kept && job->meetings)
            note_meetings(job, kept, &passage, meet_ball(&passage.path, job->now->world->scale.touch / 2));
    }
}

static void sweep_at_polygons(sweep_job *job, const place_list *fixed) {
    ball_pairs balls;
    balls.count = 0;
    take_fixed(job, fixed, &balls);
    fill_up(&balls);
    for (uint32_t first = 0; first < balls.count; first += LANES) {
        const wide_passage passage = open_passage(job->now, &balls, first);
        wide_obstacle core;
        const wide_vec2 frame = load_polygons(job, &balls, first, &core);
        const wide_throw path = throw_in_frame(&passage.path, frame);
        wide_divide line = pass_polygon(&path, &core);
        line.normal = wide2_rotate(frame, line.normal);
        const uint32_t kept = sift_block(job, &balls, first, &passage, line);
        if (!kept || !job->meetings) continue;
        wide_arrival at = meet_polygon(&path, &core, job->now->world->scale.touch / 2);
        at.normal = wide2_rotate(frame, at.normal);
        note_meetings(job, kept, &passage, at);
    }
}

static void keep_only(pair_list *list, place_list *kept) {
    float lengths[ROOM];
    for (size_t i = 0; i < kept->count; i++) {
        lengths[i] = list->lengths[kept->places[i]];
        kept->places[i] = list->indices[kept->places[i]];
    }
    memcpy(list->indices, kept->places, kept->count * sizeof *kept->places);
    memcpy(list->lengths, lengths, kept->count * sizeof *lengths);
    list->count = (uint32_t)kept->count;
}

static void sweep(const step *now, pair_list *list, ball_meeting *meetings) {
    sweep_job job;
    job.now = now;
    job.list = list;
    job.meetings = meetings;
    place_list moving;
    place_list on_level;
    place_list on_polygons;
    sort_by_partner(&job, &moving, &on_level);
    sort_by_obstacle(&job, &on_level, &on_polygons);
    for (size_t i = 0; meetings && i < job.kept.count; i++) meetings[i].time = -1;
    if (job.kept.count == list->count) return;
    sweep_at_circles(&job, &moving, &on_level);
    sweep_at_polygons(&job, &on_polygons);
    keep_only(list, &job.kept);
}

const ball_kernels KERNEL(crm_ball_kernels) = {sweep};
