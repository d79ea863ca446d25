// Where a body was within the last step.
#pragma once
#include "narrowphase/sweep.h"
#include "physics/parts.h"

// The legs that an awake body followed, if an impact bent its path; and otherwise none.
const path_leg *crm_legs_of(const carom_world *world, uint32_t row, uint32_t *count);
// The whole of the last step, `dt` long, for a body of any type that has none.
path_leg crm_plain_leg(const carom_world *world, uint32_t body, float dt);
// The same by its row.
path_leg crm_leg_of_mover(const carom_world *world, uint32_t row, float dt);
// The same for a part's body, and good only for sweeping it: a ball's rotation is left as the step left it.
path_leg crm_leg_of_part(const carom_world *world, uint32_t index, float dt);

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
// TOUCH_DISTANCE. The result's time is into the step too.
sweep_result crm_sweep_parts(const carom_world *world, uint32_t a, const path_leg *leg_a, uint32_t b,
                             const path_leg *leg_b, float from, float to, float target);
