#include "physics/contacts/misses.h"

#include "physics/bodies/paths.h"
#include "physics/contacts/contact_rules.h"
#include "physics/motion/motion.h"

// Whether a line along their relative velocity runs between the two parts, with this much room.
static bool have_a_lane(const carom_world *world, const part_pair *pair, float room) {
    const body_row *velocities = world->state.velocities.items;
    const vec2 relative = sub(velocities[pair->row_b].linear, velocities[pair->row_a].linear);
    const vec2 across = normalize_or(turn_left(relative), pair->axis);
    const body_pose a = pose_of_part(world, part_at(world, pair->a));
    const body_pose b = pose_of_part(world, part_at(world, pair->b));
    const body_pose *const poses[2] = {&a, &b};
    return crm_gap_along(world, pair, poses, dot(across, pair->axis) < 0 ? negate(across) : across) > room;
}

// The path that a part's body would take from now if nothing acted on it.
static path_leg coasting_leg(const carom_world *world, uint32_t index) {
    const part *subject = part_at(world, index);
    const body_row velocity = world->state.velocities.items[subject->row];
    return (path_leg){
        .velocity = velocity.linear, .rotation = pose_of_part(world, subject).rotation, .spin = velocity.angular};
}

static float swing_in_step(const step *now, uint32_t row) {
    const world_state *state = &now->world->state;
    return swing_of(state->velocities.items[row].angular * now->dt, state->inverse_masses.items[row].spare);
}

// Only a sweep can tell for parts that turn. That is too dear for near ones, and for all that tumble in a heap.
bool crm_passes_by(const step *now, const part_pair *pair) {
    const carom_world *world = now->world;
    const float swing = swing_in_step(now, pair->row_a) + swing_in_step(now, pair->row_b);
    if (swing < pair->gap && have_a_lane(world, pair, swing)) return true;
    const mover *movers = world->state.movers.items;
    if (min_float(swing, pair->gap) <= world->scale.near ||
        (movers[pair->row_a].flags & movers[pair->row_b].flags & MOVER_CROWDED))
        return false;
    const path_leg a = coasting_leg(world, pair->a);
    const path_leg b = coasting_leg(world, pair->b);
    return crm_sweep_parts(world, pair->a, &a, pair->b, &b, 0, PLANE_FORESIGHT * now->dt, 0).outcome == SWEEP_CLEAR;
}
