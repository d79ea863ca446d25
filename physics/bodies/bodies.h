// What the rest of the world may do to a body.
#pragma once
#include "physics/checks.h"

void crm_check_body_def(api_call *call, const carom_body_def *def);
// The ground cannot be moved or taken away.
void crm_check_not_ground(api_call *call, uint32_t body);
// The velocity that a call would leave a body with.
void crm_check_speed(api_call *call, body_row velocity);
// The same, and that the body is one that can have it.
void crm_check_velocity(api_call *call, uint32_t body, body_row velocity);

// From a whole, checked definition. NO_INDEX, with nothing changed, when memory runs out.
uint32_t crm_make_body(carom_world *world, const carom_body_def *def);

// Wakes a body, with all that fell asleep with it; or restarts the clock of one that is awake. Does nothing to a static
// or disabled one. It changes the rows of sleepers and the hashes, but never the rows of bodies that were awake.
void crm_wake_body(carom_world *world, uint32_t body);
// The same in two stages, for use within a query of the hashes.
void crm_wake_later(carom_world *world, uint32_t body);
void crm_wake_pending(carom_world *world);
// Stops an awake body and moves it to the sleepers. Its ring, its pairs and room for its event are the caller's.
void crm_put_to_sleep(carom_world *world, uint32_t body);

// Takes an enabled body out of the simulation, or puts a disabled one back.
void crm_set_enabled(carom_world *world, uint32_t body, bool enabled);
// False, with nothing changed, when memory runs out.
bool crm_change_settings(carom_world *world, uint32_t body, const body_settings *settings);

// Gives a kinematic body a velocity for so many seconds, after which it stops.
void crm_move_for(carom_world *world, uint32_t body, body_row velocity, float duration);

// The public functions, less their checks.
void crm_set_velocity(carom_world *world, uint32_t body, body_row velocity);
void crm_add_force(carom_world *world, uint32_t body, vec2 force, float torque);
carom_pose crm_interpolated_pose(const carom_world *world, uint32_t body);

static inline carom_pose public_pose(const body_pose *pose) {
    return (carom_pose){narrow(pose_point(pose, (vec2){0, 0})), crm_wrap_angle(pose->angle)};
}

static inline body_settings settings_of(const carom_world *world, uint32_t body) {
    return *settings_at(world, body_at(world, body)->settings);
}

// A velocity or an acceleration, less what a dynamic body's locks forbid.
static inline body_row unlocked(body_row value, uint32_t flags) {
    return (body_row){{flags & CAROM_LOCK_X ? 0 : value.linear.x, flags & CAROM_LOCK_Y ? 0 : value.linear.y},
                      flags & CAROM_LOCK_ROTATION ? 0 : value.angular,
                      0};
}

// False of NaN too.
static inline bool velocity_in_range(const carom_world *world, body_row velocity) {
    float most = MOST_SPEED * world->scale.unit;
    return (fabsf(velocity.linear.x) <= most) & (fabsf(velocity.linear.y) <= most) &
           (fabsf(velocity.angular) <= MOST_SPIN);
}

// Weighs it afresh. Keeps its origin and its velocity, and wakes it.
void crm_update_mass(carom_world *world, uint32_t body);
// After one of its joints has been enabled, disabled or given new anchors.
void crm_fit_inertia_to_joint(carom_world *world, uint32_t body, uint32_t joint);
// The same in amortised constant time, for a change to one shape: take it out before, and put it in after. A new shape
// is only put in, and for one that is gone NO_INDEX is.
void crm_take_out_mass(carom_world *world, uint32_t shape);
void crm_put_in_mass(carom_world *world, uint32_t body, uint32_t shape);

// Adds to the velocity of a dynamic mover. `arm` is from its centre of mass.
static inline void apply_impulse(body_row *velocity, body_row inverse_mass, vec2 impulse, vec2 arm) {
    velocity->linear.x += inverse_mass.linear.x * impulse.x;
    velocity->linear.y += inverse_mass.linear.y * impulse.y;
    velocity->angular += inverse_mass.angular * cross(arm, impulse);
}

// The speed along a unit normal that a unit impulse along it gives the point at `arm`.
static inline float inverse_mass_along(body_row inverse_mass, vec2 normal, vec2 arm) {
    return inverse_mass.linear.x * square(normal.x) + inverse_mass.linear.y * square(normal.y) +
           inverse_mass.angular * square(cross(arm, normal));
}

static inline void drop_force(world_state *state, uint32_t row) {
    state->details.items[row].force = (vec2){0, 0};
    state->details.items[row].torque = 0;
    state->movers.items[row].flags &= (uint16_t) ~(MOVER_PUSHED | MOVER_FIELDED);
}
