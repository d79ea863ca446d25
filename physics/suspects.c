// Finding the pairs whose motion in the main solve skipped a contact, mistimed a bounce or outran its manifold. Nearly
// all leave by a bound on how far they closed; the rest are swept.
#include "physics/harvest.h"
#include "physics/impact_rules.h"
#include "physics/pairs.h"

enum { PAIRS_TO_A_TASK = 1024 };

// A driven body that turns faster than this, in radians a second, outruns the normals of its contacts.
#define BRISK_SPIN 2.4F
// An erratic body's path may be longer than the straight one by this factor.
#define ERRATIC_HEADROOM 1.5F

static bool turns_briskly(const step *now, uint32_t row) {
    const carom_world *world = now->world;
    body_row motion = world->state.motions.items[row];
    return fabsf(motion.angular) > BRISK_SPIN * now->dt && motion.spare > 0 &&
           (!row_is_dynamic(world, row) || (world->state.movers.items[row].flags & MOVER_JOINTED));
}

// Whether the main solve cannot be trusted with a pair outside a crowd, whatever a sweep of its result would say.
static bool needs_rewinding(const step *now, const part_pair *pair, uint32_t flags, bool both_dynamic, float closing) {
    const carom_world *world = now->world;
    if ((flags & MOVER_ERRATIC) && both_dynamic) return true;
    if (!(pair->flags & PAIR_SOLID)) return false;
    if ((pair->flags & PAIR_ARC) && closing > world->scale.slop) return true;
    return (turns_briskly(now, pair->row_a) && row_is_dynamic(world, pair->row_b)) ||
           (turns_briskly(now, pair->row_b) && row_is_dynamic(world, pair->row_a));
}

// Where a part's origin was at the start of the step, from `about`, if turning does not move it.
static bool find_steady_center(const carom_world *world, const part *subject, dvec2 about, vec2 *center) {
    body_row motion = world->state.motions.items[subject->row];
    body_pose pose = subject->row == STILL_ROW ? pose_of(world, subject->body) : world->state.poses.items[subject->row];
    *center = sub(difference(pose_point(&pose, subject->center), about), motion.linear);
    return motion.spare == 0;
}

// A quick test for the commonest pair, by the chords of its paths and a bound on how far a parabola strays from one.
static bool circles_miss(const step *now, const part_pair *pair, float target) {
    const carom_world *world = now->world;
    const world_state *state = &world->state;
    const part *a = part_at(world, pair->a);
    const part *b = part_at(world, pair->b);
    dvec2 about = state->poses.items[center_row_b(pair)].center;
    vec2 from;
    vec2 to;
    if (!find_steady_center(world, a, about, &from) || !find_steady_center(world, b, about, &to)) return false;
    vec2 apart = sub(to, from);
    vec2 chord = sub(state->motions.items[pair->row_b].linear, state->motions.items[pair->row_a].linear);
    vec2 velocity = sub(state->velocities.items[pair->row_b].linear, state->velocities.items[pair->row_a].linear);
    vec2 bulge = add_scaled(chord, velocity, -now->dt);
    float share = clamp_float(-dot(apart, chord) / max_float(length_squared(chord), FLT_MIN), 0, 1);
    float reach = a->radius + b->radius + target + world->scale.touch + 0.25F * (fabsf(bulge.x) + fabsf(bulge.y));
    return length_squared(add_scaled(apart, chord, share)) > square(reach);
}

// The solver has followed a solid pair's points to the end of the step. The rest of the two convex surfaces stays
// behind them, but for how far the bodies turned against each other.
static bool solved_above(const carom_world *world, uint32_t index, float target) {
    const world_state *state = &world->state;
    const part_pair *pair = &state->pairs.items[index];
    const contact_point *points = state->contacts.items[index].points;
    bool moves_b = row_is_dynamic(world, pair->row_b);
    uint32_t own = moves_b ? pair->row_b : pair->row_a;
    body_row other = state->motions.items[moves_b ? pair->row_a : pair->row_b];
    body_row motion = state->motions.items[own];
    float least = pair->point_count == 2 ? min_float(points[0].separation, points[1].separation) : points[0].separation;
    float extent = state->inverse_masses.items[own].spare;
    float rocking = 2 * extent * fabsf(motion.angular - other.angular);
    // The solver kept the normal still while the other body turned it.
    float turning =
        fabsf(other.angular) * (2 * length(motion.linear) + other.spare + fabsf(other.angular) * pair->thickness);
    return least - rocking - turning > target;
}

// As closing_bound, for a body that is much smaller than the turning kinematic one that it is near: only the part of
// that one which is close by counts.
static float closing_on_kinematic(const carom_world *world, const part_pair *pair) {
    const world_state *state = &world->state;
    bool moves_b = row_is_dynamic(world, pair->row_b);
    uint32_t own = moves_b ? pair->row_b : pair->row_a;
    uint32_t other = moves_b ? pair->row_a : pair->row_b;
    body_row motion = state->motions.items[own];
    body_row carrier = state->motions.items[other];
    vec2 arm = difference(state->poses.items[own].center, state->poses.items[other].center);
    float distance = length(sub(motion.linear, velocity_at(carrier, arm)));
    float turn = fabsf(carrier.angular);
    return distance * (1 + turn) + motion.spare +
           turn * (state->inverse_masses.items[own].spare + turn * length(arm) + length(carrier.linear));
}

// Whether a pair surely stayed above its target, by tests that cost far less than a sweep.
static bool stayed_clear(const step *now, uint32_t index, bool both_dynamic, float gap, float target) {
    const carom_world *world = now->world;
    const part_pair *pair = &world->state.pairs.items[index];
    if (pair->pair_class == PAIR_CIRCLES) return circles_miss(now, pair, target);
    if (both_dynamic) return false;
    // A pair that lost a point to the replay has a part that the solver did not follow.
    if ((pair->flags & (PAIR_SETTLED | PAIR_ARC)) == PAIR_SETTLED) return solved_above(world, index, target);
    return pair->row_a != STILL_ROW && pair->row_b != STILL_ROW && closing_on_kinematic(world, pair) <= gap - target;
}

// Seconds into the step, or a negative number for none.
static float first_impact(const step *now, uint32_t index, float closing) {
    const carom_world *world = now->world;
    const part_pair *pair = &world->state.pairs.items[index];
    uint32_t flags_a = world->state.movers.items[pair->row_a].flags;
    uint32_t flags_b = world->state.movers.items[pair->row_b].flags;
    uint32_t flags = flags_a | flags_b;
    bool both_dynamic = row_is_dynamic(world, pair->row_a) && row_is_dynamic(world, pair->row_b);
    bool solid = pair->flags & PAIR_SOLID;
    if ((flags & MOVER_LOST) || ((flags & MOVER_CROWDED) && solid && both_dynamic)) return -1;
    if ((flags & MOVER_BURIED) && both_dynamic) return -1;
    if (!(flags & MOVER_CROWDED) && needs_rewinding(now, pair, flags, both_dynamic, closing)) return 0;

    float gap = pair->flags & PAIR_STALE ? 0 : pair->gap;
    float target = landing_target(pair, flags_a & MOVER_CROWDED, flags_b & MOVER_CROWDED, both_dynamic);
    if (both_dynamic && (flags & MOVER_CROWDED) && gap < target) return -1;
    // A body that slides along a seamed surface meets the buried corners of its parts at no distance.
    if (solid || ((pair->flags & PAIR_AWKWARD) && (flags & MOVER_CONSTRAINED) && !both_dynamic))
        target = sinking_target(&world->scale, pair, gap, target);
    if (closing <= gap - target || stayed_clear(now, index, both_dynamic, gap, target)) return -1;

    path_leg leg_a = crm_plain_leg(world, part_at(world, pair->a)->body, now->dt);
    path_leg leg_b = crm_plain_leg(world, part_at(world, pair->b)->body, now->dt);
    sweep_result result = crm_sweep_parts(world, pair->a, &leg_a, pair->b, &leg_b, 0, now->dt, target);
    if (result.outcome == SWEEP_CLEAR) return -1;
    return (flags & MOVER_ERRATIC) ? 0 : result.time;
}

// An erratic body's path is not the straight one, so it may have crossed a gap that the straight one does not.
static bool strays_into(const step *now, const part_pair *pair) {
    const world_state *state = &now->world->state;
    return now->erratic.value &&
           ((state->movers.items[pair->row_a].flags | state->movers.items[pair->row_b].flags) & MOVER_ERRATIC) &&
           ERRATIC_HEADROOM * motion_bound(state->motions.items, pair) > max_float(pair->gap, now->world->scale.touch);
}

static void screen_pairs(step *now, void *context, uint32_t begin, uint32_t end) {
    const carom_world *world = now->world;
    const world_state *state = &world->state;
    uint64_t found[KEYS_TO_A_BATCH];
    uint32_t count = 0;
    for (uint32_t index = begin; index < end; index++) {
        const part_pair *pair = &state->pairs.items[index];
        if (index + PAIRS_AHEAD < end) prefetch_pair(world, pair + PAIRS_AHEAD);
        if (pair->flags & (PAIR_SENSOR | PAIR_VETOED | PAIR_PASSING)) continue;
        if ((pair->flags & PAIR_SETTLED) && row_is_dynamic(world, pair->row_a) && row_is_dynamic(world, pair->row_b))
            continue;
        float closing = closing_bound(state->motions.items, pair);
        bool known = !(pair->flags & PAIR_STALE);
        if (closing <= max_float(world->scale.touch, known ? pair->gap : 0) && !strays_into(now, pair)) continue;
        float time = first_impact(now, index, closing);
        if (time < 0) continue;
        found[count++] = (uint64_t)index << 32 | bits_of_time(time);
        if (count < KEYS_TO_A_BATCH) continue;
        hand_in(context, found, count);
        count = 0;
    }
    if (count) hand_in(context, found, count);
}

void crm_find_first_impacts(step *now) {
    carom_world *world = now->world;
    key_array *keys = &now->scratch->keys;
    uint32_t pair_count = world->state.tally.awake_pairs;
    keys->count = 0;
    if (!now->unsettled.value || !secure(now, array_reserve(&world->memory, keys, pair_count))) return;
    key_harvest harvest = {now, {0}, pair_count};
    crm_split_work((task_split){now, 0, pair_count, PAIRS_TO_A_TASK, screen_pairs, &harvest});
    if (!sort_keys(now, harvest.count.value)) return;
    for (uint32_t i = 0; i < harvest.count.value; i++)
        crm_book_impact(now, &world->state.pairs.items[keys->items[i] >> 32], time_of_bits((uint32_t)keys->items[i]));
}
