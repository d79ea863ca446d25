// A part that moves lies within a circle about its centre of mass, which for a ball is the part itself. Time runs from
// 0 to 1 here. One circle's centre is at start + (motion - bend) t + bend t^2 from the other's.
#include "narrowphase/sweep_search.h"
#include "physics/balls.h"
#include "physics/parts.h"
#include "physics/record_lanes.h"

enum { ROOM = PAIRS_TO_A_LIST + MOST_LANES };

// The pairs of circles of a list, by their places in it.
typedef struct circle_pairs {
    uint32_t count;
    uint32_t places[ROOM], rows_a[ROOM], rows_b[ROOM];
    float x[ROOM], y[ROOM], radii[ROOM]; // b's centre from a's at the end
} circle_pairs;

typedef struct wide_flight {
    wide_vec2 motion, bend;
    wide stray, reach;
    wide_mask is_known;
} wide_flight;

FORCE_INLINE const part *fixed_part(const carom_world *world, const part_pair *pair) {
    const uint32_t parts[2] = {pair->a, pair->b};
    return part_at(world, parts[pair->row_b == STILL_ROW]);
}

// `fixed` is its static body, if it has one.
FORCE_INLINE void take_pair(const carom_world *world, const part_pair *pair, uint32_t place, const static_body *fixed,
                            circle_pairs *circles) {
    const body_pose *poses = world->state.poses.items;
    vec2 apart;
    if (fixed) {
        static const float SIGNS[2] = {1, -1};
        dvec2 arm = dvec_rotate(fixed->rotation, widen(fixed_part(world, pair)->center));
        dvec2 center = {fixed->position.x + arm.x, fixed->position.y + arm.y};
        apart = scale(difference(poses[pair->row_a | pair->row_b].center, center), SIGNS[pair->row_b == STILL_ROW]);
    } else {
        apart = difference(poses[pair->row_b].center, poses[pair->row_a].center);
    }
    const size_t i = circles->count++;
    circles->places[i] = place;
    circles->rows_a[i] = pair->row_a;
    circles->rows_b[i] = pair->row_b;
    circles->x[i] = apart.x;
    circles->y[i] = apart.y;
    circles->radii[i] = part_at(world, pair->a)->radius + part_at(world, pair->b)->radius;
}

// Other shapes fill their circles too poorly to be worth trying in a pile, and so are taken only if they are bouncy.
FORCE_INLINE bool has_circles(const part_pair *pair) {
    bool fits = (pair->row_a != STILL_ROW) & ((pair->row_b != STILL_ROW) | has_circle((pair_class)pair->pair_class));
    bool is_worth = ((pair->flags & PAIR_BOUNCY) != 0) & (pair->pair_class != PAIR_OTHER);
    return ((pair->pair_class == PAIR_CIRCLES) | (fits & is_worth)) &
           ((pair->flags & (PAIR_SOLID | PAIR_AWKWARD)) == 0);
}

// Sorting the pairs first leaves no branch to mispredict. Returns how many are of other kinds, and their places.
static uint32_t take_circles(const carom_world *world, const pair_list *list, circle_pairs *circles, uint32_t *others) {
    const part_pair *pairs = world->state.pairs.items;
    uint32_t moving[ROOM];
    uint32_t on_level[ROOM];
    size_t counts[3] = {0, 0, 0};
    for (uint32_t i = 0; i < list->count; i++) {
        const part_pair *pair = &pairs[list->indices[i]];
        size_t is_plain = has_circles(pair);
        size_t is_fixed = (pair->row_a == STILL_ROW) | (pair->row_b == STILL_ROW);
        others[counts[0]] = moving[counts[1]] = on_level[counts[2]] = i;
        counts[0] += !is_plain;
        counts[1] += is_plain & !is_fixed;
        counts[2] += is_plain & is_fixed;
    }
    // A static body is three reads away, and a short loop has more of them under way at once.
    const static_body *fixed[ROOM];
    for (size_t i = 0; i < counts[2]; i++) {
        fixed[i] = static_at(world, body_at(world, fixed_part(world, &pairs[list->indices[on_level[i]]])->body)->row);
        PREFETCH(fixed[i]);
    }
    circles->count = 0;
    const size_t limit = prefetch_limit(world, (uint32_t)counts[1]);
    for (size_t i = 0; i < counts[1]; i++) {
        if (i + PAIRS_AHEAD < limit) prefetch_pair(world, &pairs[list->indices[moving[i + PAIRS_AHEAD]]]);
        take_pair(world, &pairs[list->indices[moving[i]]], moving[i], NULL, circles);
    }
    for (size_t i = 0; i < counts[2]; i++)
        take_pair(world, &pairs[list->indices[on_level[i]]], on_level[i], fixed[i], circles);
    for (size_t i = circles->count; i % LANES; i++) {
        circles->rows_a[i] = circles->rows_b[i] = STILL_ROW;
        circles->x[i] = circles->y[i] = circles->radii[i] = 0;
    }
    return (uint32_t)counts[0];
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

// The steps of crm_sweep_balls, of which two reach all but a graze. Gives a row of a ball_meeting.
FORCE_INLINE wide_row meet(const step *now, wide_vec2 start, const wide_flight *path, wide radii) {
    const float tolerance = now->world->scale.touch / 2;
    const wide aim = wide_square(wide_add(radii, wide_splat(AIM * tolerance)));
    const wide_vec2 first = wide2_sub(path->motion, path->bend);
    const wide_vec2 pull = wide2_add(path->bend, path->bend);
    wide_mask met = mask_and(path->is_known, wide_equal(path->reach, wide_zero()));
    wide time = wide_zero();
    wide_vec2 point = start;
    UNROLL for (int round = 0; round < 2; round++) {
        wide_vec2 velocity = wide2_add_scaled(first, pull, time);
        wide excess = wide_max(wide_sub(wide2_dot(point, point), aim), wide_zero());
        wide bend = wide_add_product(wide2_dot(point, pull), wide_min(wide2_dot(velocity, pull), wide_zero()),
                                     wide_sub(wide_splat(1), time));
        wide toward = wide_negate(wide2_dot(point, velocity));
        wide discriminant = wide_sub_product(
            wide_sub(wide_mul(aim, wide2_dot(velocity, velocity)), wide_square(wide2_cross(point, velocity))), bend,
            excess);
        met = mask_and(met, mask_and(wide_greater(discriminant, wide_zero()), wide_greater(toward, wide_zero())));
        wide divisor = wide_select(met, wide_add(toward, wide_sqrt(wide_keep(met, discriminant))), wide_splat(1));
        time = wide_min(wide_add(time, wide_div(excess, divisor)), wide_splat(1));
        point = wide2_add_scaled(start, wide2_add_scaled(first, path->bend, time), time);
    }
    wide distance = wide2_length(point);
    wide gap = wide_sub(distance, radii);
    wide_vec2 normal = wide2_scale(point, wide_inverse(distance));
    met = mask_and(mask_and(met, wide_greater(distance, wide_splat(tolerance))),
                   mask_and(wide_less(time, wide_splat(1)), wide_less_equal(gap, wide_splat(HIT_BAND * tolerance))));
    return (wide_row){wide_select(met, wide_mul(time, wide_splat(now->dt)), wide_splat(-1)), gap, normal.x, normal.y};
}

// Returns a bit for each lane that stayed apart. Its gap is along the line on which it came nearest.
FORCE_INLINE uint32_t sweep_block(const step *now, const circle_pairs *circles, uint32_t first, ball_meeting *partings,
                                  ball_meeting *meetings) {
    const world_state *state = &now->world->state;
    const wide touch = wide_splat(now->world->scale.touch);
    wide_flight a = flight_of(state, circles->rows_a + first, now->dt);
    wide_flight b = flight_of(state, circles->rows_b + first, now->dt);
    wide_flight path = {wide2_sub(b.motion, a.motion), wide2_sub(b.bend, a.bend), wide_add(a.stray, b.stray),
                        wide_add(a.reach, b.reach), mask_and(a.is_known, b.is_known)};
    wide radii = wide_add(wide_load(circles->radii + first), path.reach);
    wide_vec2 start = wide2_sub((wide_vec2){wide_load(circles->x + first), wide_load(circles->y + first)}, path.motion);
    wide when = wide_div(wide_negate(wide2_dot(start, path.motion)),
                         wide_max(wide2_dot(path.motion, path.motion), wide_splat(FLT_MIN)));
    wide_vec2 nearest = wide2_add_scaled(start, path.motion, wide_clamp(when, wide_zero(), wide_splat(1)));
    wide distance = wide2_length(nearest);
    wide sag = wide_mul(wide_add(wide_abs(path.bend.x), wide_abs(path.bend.y)), wide_splat(0.25F));
    wide_mask apart =
        mask_and(path.is_known, wide_greater(wide_sub(distance, radii), wide_add(wide_add(path.stray, sag), touch)));
    wide_vec2 axis = wide2_scale(nearest, wide_div(wide_splat(1), wide_max(distance, touch)));
    wide_store_rows(partings, (wide_row){wide_zero(), wide_sub(wide2_dot(start, axis), radii), axis.x, axis.y});
    if (meetings) wide_store_rows(meetings, meet(now, start, &path, radii));
    return mask_bits(apart);
}

static void sweep(const step *now, pair_list *list, ball_meeting *meetings) {
    part_pair *pairs = now->world->state.pairs.items;
    circle_pairs circles;
    uint32_t kept[ROOM];
    uint32_t count = take_circles(now->world, list, &circles, kept);
    for (uint32_t i = 0; meetings && i < count; i++) meetings[i].time = -1;
    if (!circles.count) return;
    for (uint32_t first = 0; first < circles.count; first += LANES) {
        ball_meeting partings[LANES];
        ball_meeting found[LANES];
        uint32_t present = first_lanes(circles.count - first);
        uint32_t apart = present & sweep_block(now, &circles, first, partings, meetings ? found : NULL);
        for (uint32_t lanes = apart; lanes; lanes &= lanes - 1) {
            part_pair *pair = &pairs[list->indices[circles.places[first + lowest_bit(lanes)]]];
            pair->gap = partings[lowest_bit(lanes)].gap;
            pair->axis = partings[lowest_bit(lanes)].normal;
            pair->flags &= (uint16_t)~PAIR_STALE;
        }
        for (uint32_t lanes = present & ~apart; lanes; lanes &= lanes - 1) {
            if (meetings) meetings[count] = found[lowest_bit(lanes)];
            kept[count++] = circles.places[first + lowest_bit(lanes)];
        }
    }
    float lengths[ROOM];
    for (uint32_t i = 0; i < count; i++) {
        lengths[i] = list->lengths[kept[i]];
        kept[i] = list->indices[kept[i]];
    }
    memcpy(list->indices, kept, count * sizeof *kept);
    memcpy(list->lengths, lengths, count * sizeof *lengths);
    list->count = count;
}

const ball_kernels KERNEL(crm_ball_kernels) = {sweep};
