// Where a body is.
#include "physics/bodies/bodies.h"
#include "physics/bodies/shown_motions.h"
#include "physics/joints/joints.h"
#include "physics/shapes/part_edits.h"
#include "physics/split_steps.h"

static const vec2 ORIGIN = {0, 0};

void crm_check_not_ground(api_call *call, uint32_t body) {
    if (body == GROUND_BODY) crm_fail(call, CAROM_ERROR_ARGUMENT, "body is the ground, which stays as it is");
}

// The pose of a checked body, and for a failed call one that makes every result zero.
static body_pose checked_pose(api_call *call, carom_body body) {
    uint32_t index = crm_check_body(call, "body", body);
    return call->status ? (body_pose){{0, 0}, 0, {0, 0}, {0, 0}} : pose_of(call->world, index);
}

// The angle is in [-pi, pi].
static void teleport(carom_world *world, uint32_t body, dvec2 position, float angle) {
    body_pose pose = pose_of(world, body);
    dvec2 old_position = pose_point(&pose, ORIGIN);
    const double old_angle = pose.angle;
    bool turns = angle != crm_wrap_angle(pose.angle);
    if (!turns && position.x == old_position.x && position.y == old_position.y) return;
    if (turns) {
        pose.angle = (double)angle + 2 * PRECISE_PI * floor((pose.angle - (double)angle) / (2 * PRECISE_PI) + 0.5);
        pose.rotation = crm_rotation(angle);
    }
    pose.center = position;
    dvec2 origin = pose_point(&pose, ORIGIN);
    pose.center = dvec_add_scaled(position, dvec_sub(position, origin), 1);

    crm_wake_body(world, body);
    crm_wake_jointed(world, body);
    const body_record *record = body_at(world, body);
    if (record->type == CAROM_STATIC) {
        const float kept = crm_hand_turns_to_joints(world, body, pose.angle);
        *edit_static(world, record->row) = (static_body){position, pose.rotation, kept, body};
    } else {
        world->state.poses.items[record->row] = pose;
        crm_forget_motion(world, body);
    }
    crm_drop_shown_motion(world, body);
    if (turns) crm_follow_turned_body(world, body, pose.angle - old_angle);
    if (record->enabled) crm_body_moved(world, body);
}

// Either of `position` and `angle` may be NULL, to keep it. A float position that reads the same as the body's is kept
// too, so that writing back what was read neither wakes the body nor rounds it.
static carom_status set_pose(api_call *call, carom_world *world, carom_body body, const vec2 *position,
                             const float *angle) {
    uint32_t index = crm_check_body(call, "body", body);
    crm_check_not_ground(call, index);
    if (position) crm_check_point(call, "position", widen(*position));
    if (angle) crm_check_angle(call, "the body", *angle);
    if (call->status) return call->status;
    body_pose pose = pose_of(world, index);
    dvec2 origin = pose_point(&pose, ORIGIN);
    if (position && !same_vec2(*position, narrow(origin))) origin = widen(*position);
    teleport(world, index, origin, crm_wrap_angle(angle ? (double)*angle : pose.angle));
    return CAROM_OK;
}

carom_vec2 carom_body_position(const carom_world *world, carom_body body) {
    IN_DEFAULT_MODE(carom_vec2, carom_body_position, world, body);
    api_call call = READ_CALL(world);
    body_pose pose = checked_pose(&call, body);
    return narrow(pose_point(&pose, ORIGIN));
}

carom_status carom_body_set_position(carom_world *world, carom_body body, carom_vec2 position) {
    IN_DEFAULT_MODE(carom_status, carom_body_set_position, world, body, position);
    api_call call = CHANGE_CALL(world);
    return set_pose(&call, world, body, &position, NULL);
}

carom_dvec2 carom_body_precise_position(const carom_world *world, carom_body body) {
    IN_DEFAULT_MODE(carom_dvec2, carom_body_precise_position, world, body);
    api_call call = READ_CALL(world);
    body_pose pose = checked_pose(&call, body);
    return pose_point(&pose, ORIGIN);
}

carom_status carom_body_set_precise_position(carom_world *world, carom_body body, carom_dvec2 position) {
    IN_DEFAULT_MODE(carom_status, carom_body_set_precise_position, world, body, position);
    api_call call = CHANGE_CALL(world);
    uint32_t index = crm_check_body(&call, "body", body);
    crm_check_not_ground(&call, index);
    crm_check_point(&call, "position", position);
    if (!call.status) teleport(world, index, position, crm_wrap_angle(pose_of(world, index).angle));
    return call.status;
}

float carom_body_angle(const carom_world *world, carom_body body) {
    IN_DEFAULT_MODE(float, carom_body_angle, world, body);
    api_call call = READ_CALL(world);
    return crm_wrap_angle(checked_pose(&call, body).angle);
}

carom_status carom_body_set_angle(carom_world *world, carom_body body, float angle) {
    IN_DEFAULT_MODE(carom_status, carom_body_set_angle, world, body, angle);
    api_call call = CHANGE_CALL(world);
    return set_pose(&call, world, body, NULL, &angle);
}

carom_pose carom_body_pose(const carom_world *world, carom_body body) {
    IN_DEFAULT_MODE(carom_pose, carom_body_pose, world, body);
    api_call call = READ_CALL(world);
    body_pose pose = checked_pose(&call, body);
    return public_pose(&pose);
}

carom_status carom_body_set_pose(carom_world *world, carom_body body, carom_pose pose) {
    IN_DEFAULT_MODE(carom_status, carom_body_set_pose, world, body, pose);
    api_call call = CHANGE_CALL(world);
    return set_pose(&call, world, body, &pose.position, &pose.angle);
}

carom_pose crm_interpolated_pose(const carom_world *world, uint32_t body) {
    const world_tally *tally = &world->state.tally;
    const body_pose pose = tally->interpolating
                               ? crm_blended_pose(world, body, tally->spare_time / world->def.fixed_step)
                               : pose_of(world, body);
    return public_pose(&pose);
}

carom_pose carom_body_interpolated_pose(const carom_world *world, carom_body body) {
    IN_DEFAULT_MODE(carom_pose, carom_body_interpolated_pose, world, body);
    api_call call = READ_CALL(world);
    uint32_t index = crm_check_body(&call, "body", body);
    return call.status ? (carom_pose){ORIGIN, 0} : crm_interpolated_pose(world, index);
}

carom_vec2 carom_body_world_point(const carom_world *world, carom_body body, carom_vec2 local_point) {
    IN_DEFAULT_MODE(carom_vec2, carom_body_world_point, world, body, local_point);
    api_call call = READ_CALL(world);
    crm_check_vector(&call, "local_point", local_point);
    body_pose pose = checked_pose(&call, body);
    return call.status ? ORIGIN : narrow(pose_point(&pose, local_point));
}

carom_vec2 carom_body_local_point(const carom_world *world, carom_body body, carom_vec2 point) {
    IN_DEFAULT_MODE(carom_vec2, carom_body_local_point, world, body, point);
    api_call call = READ_CALL(world);
    crm_check_vector(&call, "point", point);
    body_pose pose = checked_pose(&call, body);
    return call.status ? ORIGIN : unrotate(pose.rotation, difference(widen(point), pose_point(&pose, ORIGIN)));
}

carom_vec2 carom_body_world_vector(const carom_world *world, carom_body body, carom_vec2 local_vector) {
    IN_DEFAULT_MODE(carom_vec2, carom_body_world_vector, world, body, local_vector);
    api_call call = READ_CALL(world);
    crm_check_vector(&call, "local_vector", local_vector);
    body_pose pose = checked_pose(&call, body);
    return call.status ? ORIGIN : rotate(pose.rotation, local_vector);
}

carom_vec2 carom_body_local_vector(const carom_world *world, carom_body body, carom_vec2 vector) {
    IN_DEFAULT_MODE(carom_vec2, carom_body_local_vector, world, body, vector);
    api_call call = READ_CALL(world);
    crm_check_vector(&call, "vector", vector);
    body_pose pose = checked_pose(&call, body);
    return call.status ? ORIGIN : unrotate(pose.rotation, vector);
}
