// Solving the islands: their bodies go into the solver's rows, through the sub-steps, and back.
#include "physics/impacts/landslide.h"
#include "physics/islands/islands.h"
#include "physics/motion/motion.h"
#include "physics/motion/overshoot.h"
#include "physics/motion/tangles.h"
#include "physics/sleep/driven.h"
#include "physics/sleep/rest.h"

#include <string.h>

enum { ROWS_TO_A_TASK = 512, FINE_LEVEL = 8, FINE_SUBSTEPS = 4 };

// A jointed body is erratic if its velocity strays from its mean over the step by this many length units a second.
#define ERRATIC_SPEED 0.6F

// A braced group takes this many times as many sub-steps.
#define BRACED_PACE 1.7F

static const body_row UNDAMPED = {{1, 1}, 1, 0};

typedef struct group_job {
    const island_group *group;
    solver_group problem;
    shared_flag flung; // some body's forces would have taken it out of range
} group_job;

// Points each row at its body's pose. A static body has none to point at, so the anchor of a joint gets a copy.
static void load_poses(const step *now, const island_group *group, uint32_t begin, uint32_t anchors, uint32_t end) {
    const carom_world *world = now->world;
    const step_scratch *scratch = now->scratch;
    const body_pose *poses = world->state.poses.items;
    pose_reference *references = scratch->poses.items;
    for (uint32_t solver_row = begin; solver_row < anchors; solver_row++)
        references[solver_row].to = &poses[scratch->mover_rows.items[solver_row]];
    for (uint32_t solver_row = anchors; solver_row < end; solver_row++) {
        const uint32_t side = solver_row < group->spare_row ? scratch->anchored_sides.items[solver_row] : NO_INDEX;
        references[solver_row].to = &poses[STILL_ROW];
        if (side == NO_INDEX) continue;
        const joint_link link = world->state.joint_links.items[side / 2];
        body_pose *copy = &scratch->anchor_poses.items[group->first_anchor_pose + (solver_row - group->first_anchor)];
        *copy = pose_of(world, side % 2 ? link.body_b : link.body_a);
        references[solver_row].to = copy;
    }
}

static void load_anchors(const step *now, const island_group *group, uint32_t begin, uint32_t end) {
    const step_scratch *scratch = now->scratch;
    const body_row *from = now->world->state.velocities.items;
    const uint32_t *rows = scratch->mover_rows.items;
    body_row *velocities = scratch->velocities.items;
    body_row *decays = scratch->decays.items;
    memset(scratch->inverse_masses.items + begin, 0, (end - begin) * sizeof(body_row));
    memset(scratch->gains.items + begin, 0, (end - begin) * sizeof(body_row));
    for (uint32_t solver_row = begin; solver_row < end; solver_row++) {
        velocities[solver_row] = from[solver_row < group->spare_row ? rows[solver_row] : STILL_ROW];
        decays[solver_row] = UNDAMPED;
    }
}

static void load_added_mass(const step_scratch *scratch, uint32_t begin, uint32_t end) {
    for (uint32_t solver_row = begin; solver_row < end; solver_row++) {
        body_row *inverse = &scratch->inverse_masses.items[solver_row];
        const mobility share = scratch->mobilities.items[solver_row];
        *inverse = (body_row){scale(inverse->linear, share.linear), inverse->angular * share.angular, inverse->spare};
    }
}

static void load_rows(step *now, void *context, uint32_t begin, uint32_t end) {
    group_job *job = context;
    const island_group *group = job->group;
    step_scratch *scratch = now->scratch;
    uint32_t anchors = min_index(max_index(begin, group->first_anchor), end);
    memset(scratch->motions.items + begin, 0, (end - begin) * sizeof(body_row));
    if (!motion_kernels_of(now)->load(now, begin, anchors, job->problem.timing.h)) raise_flag(&job->flung);
    if (now->has_added_mass) load_added_mass(scratch, begin, anchors);
    load_anchors(now, group, anchors, end);
    if (group->shares[FAMILY_JOINTS].count) load_poses(now, group, begin, anchors, end);
}

static float straying(body_row motion, body_row velocity, float dt, float reach) {
    return length(add_scaled(motion.linear, velocity.linear, -dt)) +
           fabsf(motion.angular - velocity.angular * dt) * reach;
}

static bool is_erratic(const step *now, uint32_t solver_row) {
    const step_scratch *scratch = now->scratch;
    body_row motion = scratch->motions.items[solver_row];
    float reach = scratch->inverse_masses.items[solver_row].spare;
    float stray = max_float(straying(motion, scratch->start_velocities.items[solver_row], now->dt, reach),
                            straying(motion, scratch->velocities.items[solver_row], now->dt, reach));
    return stray > ERRATIC_SPEED * now->world->scale.unit * now->dt;
}

// Loose bodies that have broken off a crowd together stay one until they part or rest. They are about to land on it
// again, or on each other, and each landing would replay them all.
static bool is_debris(const island *subject) {
    return subject->now.was_crowded && subject->now.has_moved && subject->body_count > 1 && !subject->joint_count;
}

// The replay would undo at every step what the solver does to open such an overlap, or to share out a jam's. But it
// must keep a body from being crushed through a wall, and a flipper that rubs on its rail still needs it for its shots.
static bool is_being_prised(const step *now, const island *subject) {
    if (subject->now.overlaps & HOOK_IN_HOOK) return true;
    return (subject->now.is_prised || (subject->now.is_jammed && !subject->now.restless)) &&
           !crm_has_running_motor(now, subject);
}

static bool is_crowd(const step *now, const island *subject) {
    return subject->body_count + subject->joint_count > LARGEST_REPLAYED_ISLAND || is_debris(subject) ||
           is_being_prised(now, subject) || (is_in_landslide(now->world) && crm_island_is_cluster(now, subject));
}

static uint16_t flags_for_bodies(const step *now, const island *subject) {
    const float *squares = subject->now.load_squares;
    // The loads of a larger island are summed only if it shares a group, which depends on the number of threads.
    const bool is_squeezed =
        may_stiffen(subject) && is_linkage(subject) && squares[FAMILY_CONTACTS] > squares[FAMILY_JOINTS];
    return (uint16_t)(MOVER_CONSTRAINED | (subject->joint_count ? MOVER_JOINTED : 0) |
                      (is_crowd(now, subject) ? MOVER_CROWDED : 0) | (is_squeezed ? MOVER_SQUEEZED : 0));
}

// Marks the islands that have a moving anchor. False if all the anchors are static.
static bool mark_restless(const step_scratch *scratch, const island_group *group) {
    bool has_mover = false;
    for (uint32_t anchor = group->first_anchor; anchor < group->spare_row; anchor++) {
        if (scratch->mover_rows.items[anchor] == STILL_ROW) continue;
        has_mover = true;
        if (is_still(scratch->velocities.items[anchor])) continue;
        island_condition *carried = &scratch->islands.items[scratch->island_of.items[anchor]].now;
        carried->restless = true;
        carried->carriage = scratch->velocities.items[anchor].linear;
    }
    return has_mover;
}

static void review_islands(step *now, const group_job *job) {
    step_scratch *scratch = now->scratch;
    const island_group *group = job->group;
    const uint32_t *order = scratch->island_order.items;
    const bool needs_loads =
        may_stiffen(&scratch->islands.items[order[group->first_island]]) || group->end_island > group->first_island + 1;
    if (trusts_joints(&job->problem.timing) && needs_loads && crm_sum_loads(now, &job->problem, lanes_of(group)))
        crm_find_tangles(now, group, &job->problem);
    bool forced = may_have_forces(now->world) || length_squared(now->world->state.tally.gravity) > 0;
    for (uint32_t i = group->first_island; i < group->end_island; i++) {
        island *own = &scratch->islands.items[order[i]];
        own->now.stress = crm_next_stress(now, own, job->problem.substeps);
        own->now.is_under_way = crm_is_under_way(now, own);
        own->now.flags = flags_for_bodies(now, own);
        if (own->now.flags & MOVER_CROWDED) raise_flag(&now->crowded);
        // Many anchors are never all idle at once, and the sum is not worth its time.
        if (forced && own->anchor_count <= LARGEST_REPLAYED_ISLAND) crm_correct_flight(now, own, &job->problem);
        if (own->joint_count == 1 && own->body_count == 1) crm_correct_lever(now, own, &job->problem);
    }
}

// Those that were marked as lost on their way in stay where they were.
static void stop_flung_bodies(step *now, const island_group *group) {
    step_scratch *scratch = now->scratch;
    for (uint32_t solver_row = group->first_row; solver_row < group->first_anchor; solver_row++) {
        if (!(now->world->state.movers.items[scratch->mover_rows.items[solver_row]].flags & MOVER_LOST)) continue;
        scratch->velocities.items[solver_row] = scratch->motions.items[solver_row] = ZERO_ROW;
        raise_flag(&now->lost);
    }
}

// Tells each body how its island fared.
static void brief_bodies(step *now, uint32_t first, uint32_t count, const float *paces) {
    const step_scratch *scratch = now->scratch;
    const island *islands = scratch->islands.items;
    const uint32_t *rows = scratch->mover_rows.items + first;
    const uint32_t *island_of = scratch->island_of.items + first;
    mover *movers = now->world->state.movers.items;
    float resting = square(RESTING_SPEED * now->world->scale.unit);
    float dt = now->dt;
    bool rested = false;
    for (uint32_t i = 0; i < count; i++) {
        const island *subject = &islands[island_of[i]];
        mover *own = &movers[rows[i]];
        uint32_t flags = subject->now.flags;
        if ((flags & (MOVER_JOINTED | MOVER_CROWDED)) == MOVER_JOINTED && is_erratic(now, first + i)) {
            flags |= MOVER_ERRATIC;
            raise_flag(&now->erratic);
        }
        own->flags = (uint16_t)((own->flags & ~(uint32_t)OF_THE_LAST_STEP) | flags);
        own->stress = subject->now.stress;
        own->level = (uint8_t)subject->level;
        bool at_rest = (paces[i] <= resting) & !subject->now.restless;
        if ((flags & MOVER_JOINTED) && at_rest)
            at_rest = rim_speed_squared(now, first + i, scratch->velocities.items[first + i]) <= resting;
        rested |= time_rest(own, at_rest, subject->now.is_under_way ? 0 : dt);
    }
    if (rested) raise_flag(&now->rested);
}

static void unload_rows(step *now, void *context, uint32_t begin, uint32_t end) {
    (void)context;
    const step_scratch *scratch = now->scratch;
    float paces[BODIES_TO_A_CALL];
    for (; begin < end; begin += BODIES_TO_A_CALL) {
        uint32_t count = min_index(end - begin, BODIES_TO_A_CALL);
        motion_kernels_of(now)->move(now, scratch->mover_rows.items + begin, scratch->motions.items + begin,
                                     scratch->velocities.items + begin, count, paces);
        brief_bodies(now, begin, count, paces);
    }
}

static batch_span span_of(const step_scratch *scratch, const island_group *group, constraint_family family,
                          uint32_t seat) {
    const batch_plan *plan = &scratch->plans[family];
    const group_share *share = &group->shares[family];
    if (!share->count) return (batch_span){0};
    return (batch_span){plan->runs.items + share->runs[0],
                        share->runs[1] - share->runs[0],
                        share->batches[0],
                        share->batches[1] - share->batches[0],
                        plan->lanes.items,
                        plan->loads.items,
                        scratch->batches.items + seat * scratch->seat_memory + share->memory};
}

static solver_group problem_of(const step *now, const island_group *group, uint32_t seat) {
    carom_world *world = now->world;
    step_scratch *scratch = now->scratch;
    float stiffness = stiffness_of(group->level);
    uint32_t substeps = crm_substep_count(now->dt, group->is_braced ? BRACED_PACE * stiffness : stiffness);
    // A game that takes very short steps wants its motors timed finely, and a sub-step runs them half its length early.
    if (group->level >= FINE_LEVEL) substeps = max_index(substeps, FINE_SUBSTEPS);
    substep timing = crm_make_substep(world, now->dt / (float)substeps, stiffness);
    if (group->is_braced) timing.joint = crm_braced_softness(timing.h, stiffness);
    timing.trust = now->trust;
    // The cap on mending also caps a joint's force. A huge web is never stiffened, and bears its weight by stretching.
    uint32_t joints = group->shares[FAMILY_JOINTS].count;
    if (joints > GROUP_SIZE) timing.mending_speed *= (float)joints / ISLAND_BUDGET;
    substep anchored = timing;
    if (group->is_laden) timing.contact = crm_laden_softness(timing.h, stiffness);
    if (group->is_footed) anchored.contact = crm_make_substep(world, timing.h, stiffness_of(FOOTING_LEVEL)).contact;
    return (solver_group){.isa = group->isa,
                          .timing = timing,
                          .anchored_timing = anchored,
                          .substeps = substeps,
                          .rows = {scratch->velocities.items, scratch->motions.items, scratch->inverse_masses.items,
                                   scratch->unconstrained.items, NULL},
                          .forces = {scratch->gains.items, scratch->decays.items},
                          .first_row = group->first_row,
                          .first_anchor = group->first_anchor,
                          .end_row = (group->spare_row + 2) & ~1U,
                          .contacts = span_of(scratch, group, FAMILY_CONTACTS, seat),
                          .joints = span_of(scratch, group, FAMILY_JOINTS, seat),
                          .contact_constraints = world->state.contacts.items,
                          .joint_constraints = world->state.joint_constraints.items,
                          .poses = scratch->poses.items};
}

static void solve_group(step *now, const island_group *group, task_pool *pool, uint32_t seat) {
    group_job job = {group, problem_of(now, group, seat), {0}};
    uint32_t task_rows = pool ? ROWS_TO_A_TASK : job.problem.end_row;
    crm_split_work((task_split){now, group->first_row, job.problem.end_row, task_rows, load_rows, &job});
    job.problem.anchors_may_move = mark_restless(now->scratch, group);
    crm_find_piles(now, group, &job.problem);
    crm_split_trays(now->scratch, group, &job.problem);
    crm_solve_group(&job.problem, pool);
    review_islands(now, &job);
    if (job.flung.value) stop_flung_bodies(now, group);
    crm_split_work((task_split){now, group->first_row, group->first_anchor, task_rows, unload_rows, NULL});
}

static void solve_small_group(void *context, uint32_t index, uint32_t seat) {
    step *now = context;
    const island_group *group = &now->scratch->groups.items[index];
    if (!is_giant(group)) solve_group(now, group, NULL, seat);
}

void crm_solve_islands(step *now) {
    const step_scratch *scratch = now->scratch;
    task_pool *pool = now->world->pool;
    crm_pool_for_seated(scratch->shares_groups ? pool : NULL, scratch->groups.count, solve_small_group, now);
    for (uint32_t i = 0; i < scratch->groups.count; i++)
        if (is_giant(&scratch->groups.items[i])) solve_group(now, &scratch->groups.items[i], pool, 0);
    // A body that no step visits keeps its flags.
    bool *has_crowds = &now->world->state.tally.has_crowds;
    *has_crowds =
        now->crowded.value || (*has_crowds && row_count(rows_of(now->world, LIST_DYNAMIC_ASLEEP, LIST_DISABLED)));
}
