// The narrowphase of a step: brings each awake pair's gap and contact up to date, doing as little as it can. A pair
// that is certainly apart only has its gap lowered. One that has settled in a crowd keeps its manifold, with the
// separations that the solver left, until it has drifted (Erin Catto's contact recycling). The rest go to the vector
// kernels.
#include "physics/admission.h"
#include "physics/bodies.h"
#include "physics/contact_rules.h"
#include "physics/pairs.h"
#include "physics/shapes.h"

enum { PAIRS_TO_A_TASK = 512, PAIRS_TO_A_CALL = 32 };

// The share of a pair's thickness that it may drift on one manifold. Lever arms are off by as much.
#define RECYCLING_DRIFT 0.02F
// How much farther than in the last step a pair is expected to close in this one, at most.
#define CLOSING_HEADROOM 1.25F

// Pairs of one class that wait for a kernel.
typedef struct pair_queue {
    uint32_t count;
    uint32_t indices[PAIRS_TO_A_CALL];
    piece_pair pieces[PAIRS_TO_A_CALL];
} pair_queue;

typedef struct contact_findings {
    shared_counter sleepers, bounces, hits, pre_solves;
} contact_findings;

// A frame near the pair, for those that are not awkward.
static dvec2 frame_of(const world_state *state, const part_pair *pair) {
    return state->poses.items[center_row_b(pair)].center;
}

FORCE_INLINE void place_side(const carom_world *world, uint32_t index, uint32_t row, dvec2 about,
                             placed_piece *placed) {
    const part *subject = part_at(world, index);
    if (row == STILL_ROW) {
        body_pose pose = pose_of(world, subject->body);
        *placed = place_piece(world, subject, &pose, about);
        return;
    }
    const body_pose *pose = &world->state.poses.items[row];
    vec2 arm = rotate(pose->rotation, sub(subject->center, pose->local_center));
    *placed = (placed_piece){piece_of(world, subject), {add(difference(pose->center, about), arm), pose->rotation}};
}

static void flush(const step *now, pair_class kind, pair_queue *queue, admission_tally *tally) {
    const world_state *state = &now->world->state;
    manifold manifolds[PAIRS_TO_A_CALL];
    PICK_KERNELS(crm_manifold_kernels, now->world->isa)->collide[kind](queue->pieces, queue->count, manifolds);
    for (uint32_t i = 0; i < queue->count; i++) {
        uint32_t index = queue->indices[i];
        part_pair *pair = &state->pairs.items[index];
        if (manifolds[i].count)
            crm_admit(now, index, &manifolds[i], frame_of(state, pair), NULL, tally);
        else
            take_gap(pair, &manifolds[i]);
    }
    queue->count = 0;
}

// One pair on its own, with all the rules.
static void update_singly(const step *now, uint32_t index, float margin, admission_tally *tally) {
    carom_world *world = now->world;
    part_pair *pair = &world->state.pairs.items[index];
    const part *a = part_at(world, pair->a);
    const part *b = part_at(world, pair->b);
    body_pose pose_a = pose_of(world, a->body);
    body_pose pose_b = pose_of(world, b->body);
    manifold found;
    dvec2 about = crm_collide_pair(world, pair, &pose_a, &pose_b, margin, &found);
    if (found.gap > world->scale.near && (pair->flags & (PAIR_ONE_WAY | PAIR_PRE_SOLVE))) found.count = 0;
    if (!found.count && found.gap > 0) pair->flags &= (uint16_t)~PAIR_PASSING;
    if (found.count && (pair->flags & PAIR_ONE_WAY) &&
        crm_passes_one_way(world, pair, pose_a.rotation, pose_b.rotation, &found))
        found.count = 0;
    if (!found.count || !(pair->flags & PAIR_PRE_SOLVE)) {
        crm_admit(now, index, &found, about, NULL, tally);
        return;
    }
    carom_mix mix = crm_mix_traits(world, a->traits, b->traits);
    if (!crm_pre_solve(world, pair, about, &found, &mix)) found.count = 0;
    crm_set_contact_material(world, pair, &mix, &world->state.contacts.items[index]);
    bool bouncy = mix.restitution > 0 || mix.kick_speed > 0;
    pair->flags = (uint16_t)(bouncy ? pair->flags | PAIR_BOUNCY : pair->flags & ~PAIR_BOUNCY);
    crm_admit(now, index, &found, about, &mix, tally);
}

static void post(shared_counter *counter, bool found) {
    if (found) crm_counter_add(counter, 1);
}

static void post_findings(contact_findings *findings, admission_tally tally) {
    post(&findings->sleepers, tally.has_sleeper);
    post(&findings->bounces, tally.has_bounce);
    post(&findings->hits, tally.has_hit);
}

// Accounts for the last step's motion. Returns the margin for a new manifold, or zero if the pair needs none.
FORCE_INLINE float review(const carom_world *world, part_pair *pair, admission_tally *tally) {
    float closing = closing_bound(world->state.motions.items, pair);
    float margin = world->scale.near + CLOSING_HEADROOM * max_float(closing, 0);
    uint32_t flags = pair->flags;
    pair->gap -= closing;
    pair->drift += closing;
    if (flags & PAIR_STALE) return margin;
    if (!(flags & PAIR_SETTLED)) return pair->gap > margin && !(flags & (PAIR_SOLID | PAIR_PASSING)) ? 0 : margin;
    if (pair->drift > RECYCLING_DRIFT * pair->thickness) return margin;
    tally->has_sleeper |= (int)row_is_sleeper(world, pair->row_a) | row_is_sleeper(world, pair->row_b);
    tally->has_hit |= (flags & PAIR_REPORTS_HITS) != 0;
    tally->has_bounce |= (flags & PAIR_BOUNCY) != 0;
    return 0;
}

static void update_run(step *now, void *context, uint32_t begin, uint32_t end) {
    const carom_world *world = now->world;
    contact_findings *findings = context;
    admission_tally tally = {0};
    pair_queue queues[PAIR_OTHER];
    for (uint32_t kind = 0; kind < PAIR_OTHER; kind++) queues[kind].count = 0;
    for (uint32_t index = begin; index < end; index++) {
        part_pair *pair = &world->state.pairs.items[index];
        if (index + PAIRS_AHEAD < end) prefetch_pair(world, pair + PAIRS_AHEAD);
        if (pair->flags & (PAIR_SENSOR | PAIR_VETOED | PAIR_PRE_SOLVE)) {
            post(&findings->pre_solves, pair->flags & PAIR_PRE_SOLVE);
            continue;
        }
        float margin = review(world, pair, &tally);
        if (margin == 0) continue;
        if (pair->pair_class == PAIR_OTHER || (pair->flags & (PAIR_AWKWARD | PAIR_ONE_WAY))) {
            update_singly(now, index, margin, &tally);
            continue;
        }
        pair_queue *queue = &queues[pair->pair_class];
        piece_pair *pieces = &queue->pieces[queue->count];
        dvec2 about = frame_of(&world->state, pair);
        place_side(world, pair->a, pair->row_a, about, &pieces->a);
        place_side(world, pair->b, pair->row_b, about, &pieces->b);
        pieces->margin = margin;
        pieces->tolerance = world->scale.touch;
        pieces->lobe = 0;
        PREFETCH(&world->state.contacts.items[index]);
        queue->indices[queue->count++] = index;
        if (queue->count == PAIRS_TO_A_CALL) flush(now, (pair_class)pair->pair_class, queue, &tally);
    }
    for (uint32_t kind = 0; kind < PAIR_OTHER; kind++)
        if (queues[kind].count) flush(now, (pair_class)kind, &queues[kind], &tally);
    post_findings(findings, tally);
}

static void update_pre_solved(step *now, contact_findings *findings, uint32_t begin, uint32_t end) {
    admission_tally tally = {0};
    for (uint32_t index = begin; index < end; index++) {
        part_pair *pair = &now->world->state.pairs.items[index];
        float margin = pair->flags & PAIR_PRE_SOLVE ? review(now->world, pair, &tally) : 0;
        if (margin > 0) update_singly(now, index, margin, &tally);
    }
    post_findings(findings, tally);
}

// A sleeper wakes for a dynamic body, for a kinematic one that moves, and for one that has appeared inside it.
static bool disturbs(const carom_world *world, const part_pair *pair, uint32_t row) {
    return row_is_dynamic(world, row) || !is_still(world->state.velocities.items[row]) ||
           pair->gap < -world->scale.near;
}

static void wake_touched_sleepers(carom_world *world, uint32_t begin, uint32_t end) {
    const mover *movers = world->state.movers.items;
    for (uint32_t index = begin; index < end; index++) {
        const part_pair *pair = &world->state.pairs.items[index];
        if (!(pair->flags & PAIR_SOLID)) continue;
        if (row_is_sleeper(world, pair->row_a) && disturbs(world, pair, pair->row_b))
            crm_wake_later(world, movers[pair->row_a].body);
        if (row_is_sleeper(world, pair->row_b) && disturbs(world, pair, pair->row_a))
            crm_wake_later(world, movers[pair->row_b].body);
    }
    crm_wake_pending(world);
}

void crm_update_contacts(step *now) {
    carom_world *world = now->world;
    const world_tally *tally = &world->state.tally;
    contact_findings findings = {{0}, {0}, {0}, {0}};
    now->scratch->hits.count = 0;
    crm_refresh_pair_rows(world);
    // Waking an island adds its pairs to the awake ones, and they may wake another.
    for (uint32_t done = 0, end = tally->awake_pairs; done < end; done = end, end = tally->awake_pairs) {
        findings.sleepers.value = findings.pre_solves.value = 0;
        crm_split_work((task_split){now, done, end, PAIRS_TO_A_TASK, update_run, &findings});
        if (findings.pre_solves.value) update_pre_solved(now, &findings, done, end);
        if (findings.sleepers.value) wake_touched_sleepers(world, done, end);
        crm_refresh_pair_rows(world);
    }
    if (findings.bounces.value) crm_bounce_crowds(now);
    if (findings.hits.value) crm_note_hits(now);
    world->last_step.work += tally->awake_pairs;
}
