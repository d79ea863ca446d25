#include "physics/impacts/alibis.h"

#include "physics/contacts/contact_rules.h"
#include "physics/impacts/whereabouts.h"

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

// What a body's turning added to how far a part reaches along `way`.
typedef struct sway {
    float at_end;
    float bulge; // the most by which a corner left the chord of its arc
} sway;

static sway sway_of(const carom_world *world, uint32_t index, uint32_t row, vec2 way) {
    const body_row motion = world->state.motions.items[row];
    if (motion.spare == 0) return (sway){0, 0};
    const part *own = part_at(world, index);
    if (own->kind > PIECE_POLYGON || (own->flags & PART_HUGE)) return (sway){0, motion.spare};
    const body_pose *pose = &world->state.poses.items[row];
    const vec2 last_way = unrotate(pose->rotation, way);
    const vec2 first_way = unrotate(advance_rotation(pose->rotation, -motion.angular), way);
    return (sway){dot(sub(own->center, pose->local_center), sub(last_way, first_way)) +
                      (corner_extent(world, own, last_way) - corner_extent(world, own, first_way)),
                  world->state.inverse_masses.items[row].spare * square(motion.angular) / 8};
}

// Along the pair's axis the same can be told exactly, which serves polygons that rock or tumble. On straight paths each
// corner keeps near a chord, so the gap is narrowest at one end of the step.
static bool rocked_above(const carom_world *world, const part_pair *pair, float target) {
    const body_row *motions = world->state.motions.items;
    const sway a = sway_of(world, pair->a, pair->row_a, pair->axis);
    const sway b = sway_of(world, pair->b, pair->row_b, negate(pair->axis));
    const float closed = dot(sub(motions[pair->row_a].linear, motions[pair->row_b].linear), pair->axis);
    return pair->gap - max_float(closed + (a.at_end + b.at_end), 0) - (a.bulge + b.bulge) > target;
}

// A bound on how far it closed, for a body that is much smaller than the turning kinematic one that it is near: only
// the part of that one which is close by counts.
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

// Only a body with constraints is taken to go straight.
static bool is_apart_on_straight_paths(const step *now, const part_pair *pair) {
    return !(pair->flags & (PAIR_SOLID | PAIR_STALE | PAIR_ARC)) && length_squared(pair->axis) > 0 &&
           (flags_of_row(now, center_row_a(pair)) & flags_of_row(now, center_row_b(pair)) & MOVER_CONSTRAINED);
}

bool crm_stayed_above(const step *now, uint32_t index, bool both_dynamic, float gap, float target) {
    const carom_world *world = now->world;
    const part_pair *pair = &world->state.pairs.items[index];
    // A pair that lost a point to the replay has a part that the solver did not follow.
    const bool is_followed =
        (pair->flags & (PAIR_SOLID | PAIR_STALE | PAIR_ARC)) == PAIR_SOLID && pair->drift != MANIFOLD_SPENT;
    if (is_followed && !both_dynamic && solved_above(world, index, target)) return true;
    if (!both_dynamic && !is_with_level(pair))
        return !(pair->flags & PAIR_SETTLED) && closing_on_kinematic(world, pair) <= gap - target;
    return (is_followed ? !is_thin_pair(world, pair) : is_apart_on_straight_paths(now, pair)) &&
           rocked_above(world, pair, target);
}
