// Where a body was within the last step.
#pragma once
#include "narrowphase/sweep.h"
#include "physics/shapes/parts.h"

// The legs that an awake body followed, if an impact bent its path; and otherwise none.
const path_leg *crm_legs_of(const carom_world *world, uint32_t row, uint32_t *count);
// The whole of the last step, `dt` long, for a body of any type that has none.
path_leg crm_plain_leg(const carom_world *world, uint32_t body, float dt);

// The same for a mover, but with no body, and with the rotation that it ends with.
FORCE_INLINE void lay_plain_leg(const world_state *state, uint32_t row, float dt, path_leg *leg) {
    const body_row motion = state->motions.items[row];
    const mover *own = &state->movers.items[row];
    const float rate = 1 / dt;
    const vec2 mean = scale(motion.linear, rate);
    // Contacts bend a path in ways that its ends do not tell, and a straight line is the safest guess.
    const bool bends = ((own->flags & MOVER_CONSTRAINED) == 0) & ((motion.linear.x != 0) | (motion.linear.y != 0));
    const vec2 gain = scale(sub(state->velocities.items[row].linear, mean), (float)bends);
    leg->start = 0;
    leg->duration = dt;
    leg->position = negate(motion.linear);
    leg->velocity = sub(mean, gain);
    leg->acceleration = scale(gain, 2 * rate);
    leg->rotation = state->poses.items[row].rotation;
    leg->spin = motion.angular * rate;
}

// Gives such a leg the rotation that it starts with. A ball can be swept without.
static inline void turn_back(path_leg *leg) {
    leg->rotation = advance_rotation(leg->rotation, -leg->spin * leg->duration);
}

static inline vec2 leg_velocity(const path_leg *leg, float time) {
    return add_scaled(leg->velocity, leg->acceleration, time - leg->start);
}

static inline vec2 leg_position(const path_leg *leg, float time) {
    float elapsed = time - leg->start;
    return add_scaled(leg->position, add_scaled(leg->velocity, leg->acceleration, elapsed / 2), elapsed);
}

// The pose on a leg, `time` seconds into the step.
body_pose crm_leg_pose(const carom_world *world, const path_leg *leg, float time);

// Follows two parts along their legs from `from` to `to` seconds into the step, as crm_sweep does, within half of
// TOUCH_DISTANCE. The result's time is into the step too. Only the velocities of a static part's leg are read.
sweep_result crm_sweep_parts(const carom_world *world, uint32_t a, const path_leg *leg_a, uint32_t b,
                             const path_leg *leg_b, float from, float to, float target);
