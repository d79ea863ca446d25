// How a body moves: velocities, damping, forces and impulses.
#include "physics/bodies/bodies.h"
#include "physics/contacts/jolts.h"
#include "physics/impacts/landslide.h"
#include "physics/joints/joints.h"
#include "physics/shapes/part_edits.h"

void crm_check_speed(api_call *call, body_row velocity) {
    if (call->status || velocity_in_range(call->world, velocity)) return;
    crm_fail(call, CAROM_ERROR_LIMIT, "the body would move at (%g, %g) and turn at %g; the limits are %g and %g",
             (double)velocity.linear.x, (double)velocity.linear.y, (double)velocity.angular,
             (double)(MOST_SPEED * call->world->scale.unit), (double)MOST_SPIN);
}

// These take the index from a check, and read zero if the call has failed.
static body_row velocity_of(const api_call *call, uint32_t body) {
    return call->status ? ZERO_ROW : call->world->state.velocities.items[mover_row(call->world, body)];
}

// For a call that sets only a part of it. A body that has reached its target shows its last velocity until the next
// step, but has stopped.
static body_row lasting_velocity(const api_call *call, uint32_t body) {
    if (call->status) return ZERO_ROW;
    const mover *own = &call->world->state.movers.items[mover_row(call->world, body)];
    return (own->flags & MOVER_TIMED) && own->timer == 0 ? ZERO_ROW : velocity_of(call, body);
}

static vec2 arm_to(const api_call *call, uint32_t body, vec2 point) {
    return call->status ? ZERO_ROW.linear : difference(widen(point), pose_of(call->world, body).center);
}

void crm_check_velocity(api_call *call, uint32_t body, body_row velocity) {
    crm_check_speed(call, velocity);
    if (!call->status && body_at(call->world, body)->type == CAROM_STATIC && !is_still(velocity))
        crm_fail(call, CAROM_ERROR_ARGUMENT, "body is static, and cannot move");
}

void crm_set_velocity(carom_world *world, uint32_t body, body_row velocity) {
    const body_record *record = body_at(world, body);
    if (record->type == CAROM_STATIC) return;
    if (record->type == CAROM_DYNAMIC) velocity = unlocked(velocity, settings_of(world, body).flags);
    mover *own = &world->state.movers.items[record->row];
    if (own->flags & MOVER_TIMED) own->timer = 0;
    own->flags &= (uint16_t) ~(MOVER_TIMED | MOVER_FOLLOWS);
    body_row old = world->state.velocities.items[record->row];
    if (same_vec2(old.linear, velocity.linear) && old.angular == velocity.angular) return;
    crm_note_steering(world, record->row, sub(velocity.linear, old.linear));
    const bool was_lying = crm_is_lying_still(world, body);
    crm_wake_body(world, body);
    if (was_lying) crm_jolt_body(world, body, old, velocity);
    if (record->type == CAROM_KINEMATIC && record->enabled) {
        crm_wake_jointed(world, body);
        if (is_still(old)) crm_body_set_off(world, body);
    }
    world->state.velocities.items[record->row] = velocity;
}

static carom_status set_velocity(api_call *call, carom_world *world, uint32_t body, body_row velocity) {
    crm_check_velocity(call, body, velocity);
    if (!call->status) crm_set_velocity(world, body, velocity);
    return call->status;
}

carom_vec2 carom_body_velocity(const carom_world *world, carom_body body) {
    api_call call = READ_CALL(world);
    return velocity_of(&call, crm_check_body(&call, "body", body)).linear;
}

carom_status carom_body_set_velocity(carom_world *world, carom_body body, carom_vec2 velocity) {
    IN_DEFAULT_MODE(carom_status, carom_body_set_velocity, world, body, velocity);
    api_call call = CHANGE_CALL(world);
    uint32_t index = crm_check_body(&call, "body", body);
    crm_check_vector(&call, "velocity", velocity);
    return set_velocity(&call, world, index, (body_row){velocity, lasting_velocity(&call, index).angular, 0});
}

float carom_body_angular_velocity(const carom_world *world, carom_body body) {
    api_call call = READ_CALL(world);
    return velocity_of(&call, crm_check_body(&call, "body", body)).angular;
}

carom_status carom_body_set_angular_velocity(carom_world *world, carom_body body, float angular_velocity) {
    IN_DEFAULT_MODE(carom_status, carom_body_set_angular_velocity, world, body, angular_velocity);
    api_call call = CHANGE_CALL(world);
    uint32_t index = crm_check_body(&call, "body", body);
    crm_check_number(&call, "angular_velocity", angular_velocity);
    return set_velocity(&call, world, index, (body_row){lasting_velocity(&call, index).linear, angular_velocity, 0});
}

void crm_move_for(carom_world *world, uint32_t body, body_row velocity, float duration) {
    crm_set_velocity(world, body, velocity);
    if (is_still(velocity)) return;
    mover *own = &world->state.movers.items[body_at(world, body)->row];
    own->flags |= MOVER_TIMED;
    own->timer = duration;
}

carom_status carom_body_move_to(carom_world *world, carom_body body, carom_pose target, float duration) {
    IN_DEFAULT_MODE(carom_status, carom_body_move_to, world, body, target, duration);
    api_call call = CHANGE_CALL(world);
    uint32_t index = crm_check_body(&call, "body", body);
    crm_check_pose(&call, "target", target);
    crm_check_positive(&call, "duration", duration);
    if (call.status) return call.status;
    if (body_at(world, index)->type != CAROM_KINEMATIC)
        return crm_fail(&call, CAROM_ERROR_ARGUMENT, "body is not kinematic");
    body_pose pose = pose_of(world, index);
    // A target that reads the same as the pose is reached already, whatever digits lie beyond a float's.
    bool there = same_vec2(target.position, narrow(pose.center));
    vec2 shift = there ? ZERO_ROW.linear : difference(widen(target.position), pose.center);
    float turn = crm_wrap_angle((double)target.angle - (double)crm_wrap_angle(pose.angle));
    body_row velocity = {{shift.x / duration, shift.y / duration}, turn / duration, 0};
    crm_check_speed(&call, velocity);
    if (!call.status) crm_move_for(world, index, velocity, duration);
    return call.status;
}

carom_vec2 carom_body_velocity_at(const carom_world *world, carom_body body, carom_vec2 point) {
    IN_DEFAULT_MODE(carom_vec2, carom_body_velocity_at, world, body, point);
    api_call call = READ_CALL(world);
    uint32_t index = crm_check_body(&call, "body", body);
    crm_check_point(&call, "point", widen(point));
    return velocity_at(velocity_of(&call, index), arm_to(&call, index, point));
}

float carom_body_kinetic_energy(const carom_world *world, carom_body body) {
    IN_DEFAULT_MODE(float, carom_body_kinetic_energy, world, body);
    api_call call = READ_CALL(world);
    uint32_t index = crm_check_body(&call, "body", body);
    if (call.status) return 0;
    body_row velocity = velocity_of(&call, index);
    const mover_detail *own = &world->state.details.items[mover_row(world, index)];
    return 0.5F * (own->mass * length_squared(velocity.linear) + own->inertia * square(velocity.angular));
}

static carom_status change_settings(api_call *call, carom_world *world, uint32_t body, const body_settings *settings) {
    if (!crm_change_settings(world, body, settings)) return crm_fail_memory(call);
    crm_wake_body(world, body);
    return CAROM_OK;
}

float carom_body_damping(const carom_world *world, carom_body body, carom_axis axis) {
    api_call call = READ_CALL(world);
    uint32_t index = crm_check_body(&call, "body", body);
    crm_check_choice(&call, "axis", axis, CAROM_LINEAR, CAROM_ANGULAR);
    if (call.status) return 0;
    body_settings settings = settings_of(world, index);
    return axis == CAROM_LINEAR ? settings.linear_damping : settings.angular_damping;
}

carom_status carom_body_set_damping(carom_world *world, carom_body body, carom_axis axis, float damping) {
    IN_DEFAULT_MODE(carom_status, carom_body_set_damping, world, body, axis, damping);
    api_call call = CHANGE_CALL(world);
    uint32_t index = crm_check_body(&call, "body", body);
    crm_check_choice(&call, "axis", axis, CAROM_LINEAR, CAROM_ANGULAR);
    crm_check_not_negative(&call, "damping", damping);
    if (call.status) return call.status;
    body_settings settings = settings_of(world, index);
    float *changed = axis == CAROM_LINEAR ? &settings.linear_damping : &settings.angular_damping;
    if (*changed == damping) return CAROM_OK;
    *changed = damping;
    return change_settings(&call, world, index, &settings);
}

float carom_body_gravity_scale(const carom_world *world, carom_body body) {
    api_call call = READ_CALL(world);
    uint32_t index = crm_check_body(&call, "body", body);
    return call.status ? 0 : settings_of(world, index).gravity_scale;
}

carom_status carom_body_set_gravity_scale(carom_world *world, carom_body body, float gravity_scale) {
    IN_DEFAULT_MODE(carom_status, carom_body_set_gravity_scale, world, body, gravity_scale);
    api_call call = CHANGE_CALL(world);
    uint32_t index = crm_check_body(&call, "body", body);
    crm_check_number(&call, "gravity_scale", gravity_scale);
    if (call.status) return call.status;
    body_settings settings = settings_of(world, index);
    if (settings.gravity_scale == gravity_scale) return CAROM_OK;
    settings.gravity_scale = gravity_scale;
    return change_settings(&call, world, index, &settings);
}

void crm_add_force(carom_world *world, uint32_t body, vec2 force, float torque) {
    if (!row_is_dynamic(world, mover_row(world, body)) || is_still((body_row){force, torque, 0})) return;
    crm_wake_body(world, body);
    const uint32_t row = body_at(world, body)->row;
    mover_detail *own = &world->state.details.items[row];
    own->force = add(own->force, force);
    own->torque += torque;
    world->state.movers.items[row].flags |= MOVER_PUSHED;
    world->state.tally.has_forces = true;
}

static carom_status add_force(const api_call *call, carom_world *world, uint32_t body, vec2 force, float torque) {
    if (!call->status) crm_add_force(world, body, force, torque);
    return call->status;
}

carom_status carom_body_apply_force(carom_world *world, carom_body body, carom_vec2 force) {
    IN_DEFAULT_MODE(carom_status, carom_body_apply_force, world, body, force);
    api_call call = CHANGE_CALL(world);
    uint32_t index = crm_check_body(&call, "body", body);
    crm_check_vector(&call, "force", force);
    return add_force(&call, world, index, force, 0);
}

carom_status carom_body_apply_force_at(carom_world *world, carom_body body, carom_vec2 force, carom_vec2 point) {
    IN_DEFAULT_MODE(carom_status, carom_body_apply_force_at, world, body, force, point);
    api_call call = CHANGE_CALL(world);
    uint32_t index = crm_check_body(&call, "body", body);
    crm_check_vector(&call, "force", force);
    crm_check_point(&call, "point", widen(point));
    return add_force(&call, world, index, force, cross(arm_to(&call, index, point), force));
}

carom_status carom_body_apply_local_force(carom_world *world, carom_body body, carom_vec2 local_force,
                                          carom_vec2 local_point) {
    IN_DEFAULT_MODE(carom_status, carom_body_apply_local_force, world, body, local_force, local_point);
    api_call call = CHANGE_CALL(world);
    uint32_t index = crm_check_body(&call, "body", body);
    crm_check_vector(&call, "local_force", local_force);
    crm_check_point(&call, "local_point", widen(local_point));
    if (call.status) return call.status;
    body_pose pose = pose_of(world, index);
    float torque = cross(sub(local_point, pose.local_center), local_force);
    return add_force(&call, world, index, rotate(pose.rotation, local_force), torque);
}

carom_status carom_body_apply_torque(carom_world *world, carom_body body, float torque) {
    IN_DEFAULT_MODE(carom_status, carom_body_apply_torque, world, body, torque);
    api_call call = CHANGE_CALL(world);
    uint32_t index = crm_check_body(&call, "body", body);
    crm_check_number(&call, "torque", torque);
    return add_force(&call, world, index, ZERO_ROW.linear, torque);
}

static carom_status add_impulse(api_call *call, carom_world *world, uint32_t body, vec2 linear, float angular) {
    if (call->status || body_at(world, body)->type != CAROM_DYNAMIC) return call->status;
    body_row inverse_mass = world->state.inverse_masses.items[body_at(world, body)->row];
    body_row velocity = velocity_of(call, body);
    apply_impulse(&velocity, inverse_mass, linear, ZERO_ROW.linear);
    velocity.angular += inverse_mass.angular * angular;
    set_velocity(call, world, body, velocity);
    return call->status;
}

carom_status carom_body_apply_impulse(carom_world *world, carom_body body, carom_vec2 impulse) {
    IN_DEFAULT_MODE(carom_status, carom_body_apply_impulse, world, body, impulse);
    api_call call = CHANGE_CALL(world);
    uint32_t index = crm_check_body(&call, "body", body);
    crm_check_vector(&call, "impulse", impulse);
    return add_impulse(&call, world, index, impulse, 0);
}

carom_status carom_body_apply_impulse_at(carom_world *world, carom_body body, carom_vec2 impulse, carom_vec2 point) {
    IN_DEFAULT_MODE(carom_status, carom_body_apply_impulse_at, world, body, impulse, point);
    api_call call = CHANGE_CALL(world);
    uint32_t index = crm_check_body(&call, "body", body);
    crm_check_vector(&call, "impulse", impulse);
    crm_check_point(&call, "point", widen(point));
    return add_impulse(&call, world, index, impulse, cross(arm_to(&call, index, point), impulse));
}

carom_status carom_body_apply_angular_impulse(carom_world *world, carom_body body, float impulse) {
    IN_DEFAULT_MODE(carom_status, carom_body_apply_angular_impulse, world, body, impulse);
    api_call call = CHANGE_CALL(world);
    uint32_t index = crm_check_body(&call, "body", body);
    crm_check_number(&call, "impulse", impulse);
    return add_impulse(&call, world, index, ZERO_ROW.linear, impulse);
}
