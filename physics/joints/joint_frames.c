// Where a joint is: its frames, its target, and its position and speed along each axis, and how far off those are.
#include "physics/joints/joint_edits.h"

// One end of a joint, as its body is now.
typedef struct joint_end {
    body_pose pose;
    body_row velocity;
    dvec2 anchor;
} joint_end;

static joint_end end_of(const carom_world *world, uint32_t body, vec2 anchor) {
    joint_end end = {.pose = pose_of(world, body), .velocity = world->state.velocities.items[mover_row(world, body)]};
    end.anchor = pose_point(&end.pose, anchor);
    return end;
}

static vec2 velocity_of(const joint_end *end, dvec2 point) {
    return velocity_at(end->velocity, difference(point, end->pose.center));
}

typedef struct measure {
    float position, speed;
} measure;

static measure measure_span(vec2 span, vec2 velocity) {
    return (measure){length(span), dot(normalize_or(span, (vec2){0, 0}), velocity)};
}

static measure measure_linear(const joint_constraint *joint, const joint_end *a, const joint_end *b) {
    vec2 gap = difference(b->anchor, a->anchor);
    vec2 velocity_b = velocity_of(b, b->anchor);
    if (joint->kind == JOINT_SLIDER || joint->kind == JOINT_WHEEL) {
        vec2 direction = rotate(a->pose.rotation, joint->vector);
        return (measure){dot(direction, gap), dot(direction, sub(velocity_b, velocity_of(a, b->anchor)))};
    }
    if (joint->kind != JOINT_PULLEY) return measure_span(gap, sub(velocity_b, velocity_of(a, a->anchor)));
    measure rope_a = measure_span(difference(a->anchor, joint->pulleys[0]), velocity_of(a, a->anchor));
    measure rope_b = measure_span(difference(b->anchor, joint->pulleys[1]), velocity_b);
    return (measure){rope_a.position + joint->ratio * rope_b.position, rope_a.speed + joint->ratio * rope_b.speed};
}

static measure measure_joint(const carom_world *world, const joint_record *record, const joint_constraint *joint,
                             carom_axis axis) {
    joint_end a = end_of(world, record->bodies[0], joint->anchor_a);
    joint_end b = end_of(world, record->bodies[1], joint->anchor_b);
    if (axis == CAROM_LINEAR) return measure_linear(joint, &a, &b);
    float ratio = (float)turning_ratio(joint);
    return (measure){(float)joint_angle(joint, &a.pose, &b.pose), b.velocity.angular - ratio * a.velocity.angular};
}

float crm_joint_length(const carom_world *world, const joint_record *record, const joint_constraint *constraint) {
    return measure_joint(world, record, constraint, CAROM_LINEAR).position;
}

// How far an axis is asked to move in `dt`.
static float axis_demand(const axis_settings *axis, float position, float dt) {
    float stop = axis->limit.enabled ? clamp_float(position, axis->limit.lower, axis->limit.upper) : position;
    float rest = axis->spring.enabled ? axis->spring.target : position;
    return fabsf(stop - position) + fabsf(rest - position) + fabsf(axis->motor.speed) * dt;
}

static float demand_of(const carom_world *world, uint32_t joint, float dt) {
    const joint_record *record = joint_at(world, joint);
    const joint_constraint *constraint = constraint_of(world, joint);
    joint_end a = end_of(world, record->bodies[0], constraint->anchor_a);
    joint_end b = end_of(world, record->bodies[1], constraint->anchor_b);
    float reach = length(difference(a.anchor, a.pose.center)) + length(difference(b.anchor, b.pose.center)) +
                  length(difference(b.anchor, a.anchor)) + length(constraint->vector) * dt;
    float sliding = axis_demand(&record->axes[CAROM_LINEAR], measure_linear(constraint, &a, &b).position, dt);
    float turning = axis_demand(&record->axes[CAROM_ANGULAR], (float)joint_angle(constraint, &a.pose, &b.pose), dt);
    return reach + sliding + turning * world->scale.unit;
}

float crm_joint_demand(const carom_world *world, uint32_t body, float dt) {
    float most = 0;
    for (uint32_t joint = body_at(world, body)->first_joint; joint != NO_INDEX;
         joint = next_joint_of(world, body, joint))
        if (joint_is_active(world, joint)) most = max_float(most, demand_of(world, joint, dt));
    return most;
}

static measure get_measure(api_call call, carom_joint joint, carom_axis axis) {
    uint32_t index = check_joint_axis(&call, joint, axis);
    if (call.status) return (measure){0, 0};
    return measure_joint(call.world, joint_at(call.world, index), constraint_of(call.world, index), axis);
}

float carom_joint_position(const carom_world *world, carom_joint joint, carom_axis axis) {
    IN_DEFAULT_MODE(float, carom_joint_position, world, joint, axis);
    return get_measure(READ_CALL(world), joint, axis).position;
}

float carom_joint_speed(const carom_world *world, carom_joint joint, carom_axis axis) {
    IN_DEFAULT_MODE(float, carom_joint_speed, world, joint, axis);
    return get_measure(READ_CALL(world), joint, axis).speed;
}

static carom_pose frame_of(const carom_world *world, uint32_t joint, int side) {
    const joint_constraint *constraint = constraint_of(world, joint);
    return (carom_pose){side ? constraint->anchor_b : constraint->anchor_a, joint_at(world, joint)->frame_angles[side]};
}

static carom_pose get_frame(api_call call, carom_joint joint, int side) {
    uint32_t index = crm_check_joint(&call, "joint", joint);
    return call.status ? (carom_pose){0} : frame_of(call.world, index, side);
}

carom_pose carom_joint_frame_a(const carom_world *world, carom_joint joint) {
    return get_frame(READ_CALL(world), joint, 0);
}

carom_pose carom_joint_frame_b(const carom_world *world, carom_joint joint) {
    return get_frame(READ_CALL(world), joint, 1);
}

static bool same_pose(carom_pose a, carom_pose b) { return same_vec2(a.position, b.position) && a.angle == b.angle; }

static void move_frames(carom_world *world, uint32_t joint, carom_pose a, carom_pose b) {
    carom_pose old_a = frame_of(world, joint, 0);
    carom_pose old_b = frame_of(world, joint, 1);
    if (same_pose(a, old_a) && same_pose(b, old_b)) return;
    joint_record *record = edit_joint(world, joint);
    joint_constraint *constraint = edit_constraint(world, joint);
    constraint->anchor_a = a.position;
    constraint->anchor_b = b.position;
    constraint->reference_angle +=
        shorter_way(((double)a.angle - (double)old_a.angle) - ((double)b.angle - (double)old_b.angle));
    if (a.angle != old_a.angle && (record->kind == CAROM_SLIDER || record->kind == CAROM_WHEEL))
        constraint->vector = rotate(crm_rotation(a.angle), (vec2){1, 0});
    record->frame_angles[0] = a.angle;
    record->frame_angles[1] = b.angle;
    release_pawl(constraint);
    crm_fit_inertias(world, joint);
    crm_wake_joint(world, joint);
}

carom_status carom_joint_set_frames(carom_world *world, carom_joint joint, carom_pose frame_a, carom_pose frame_b) {
    IN_DEFAULT_MODE(carom_status, carom_joint_set_frames, world, joint, frame_a, frame_b);
    api_call call = CHANGE_CALL(world);
    uint32_t index = crm_check_joint(&call, "joint", joint);
    crm_check_pose(&call, "frame_a", frame_a);
    crm_check_pose(&call, "frame_b", frame_b);
    if (!call.status) move_frames(world, index, frame_a, frame_b);
    return call.status;
}

// Where a's frame is in that of a drive's target. The ground moves when the origin is shifted, but world space does
// not.
static dvec2 target_origin(const carom_world *world, uint32_t joint) {
    return joint_at(world, joint)->is_to_world ? pose_of(world, GROUND_BODY).center : (dvec2){0, 0};
}

static carom_pose target_of(const carom_world *world, uint32_t joint) {
    const carom_pose frame = frame_of(world, joint, 0);
    return (carom_pose){narrow(displace(target_origin(world, joint), frame.position)), frame.angle};
}

carom_pose carom_joint_target(const carom_world *world, carom_joint joint) {
    IN_DEFAULT_MODE(carom_pose, carom_joint_target, world, joint);
    api_call call = READ_CALL(world);
    uint32_t index = crm_check_drive_joint(&call, joint);
    return call.status ? (carom_pose){0} : target_of(world, index);
}

carom_status carom_joint_set_target(carom_world *world, carom_joint joint, carom_pose target) {
    IN_DEFAULT_MODE(carom_status, carom_joint_set_target, world, joint, target);
    api_call call = CHANGE_CALL(world);
    uint32_t index = crm_check_drive_joint(&call, joint);
    crm_check_pose(&call, "target", target);
    if (call.status) return call.status;
    if (!same_pose(target, target_of(world, index))) {
        target.position = difference(widen(target.position), target_origin(world, index));
        move_frames(world, index, target, frame_of(world, index, 1));
    }
    const double angle = present_angle(world, index);
    if (angle == shorter_way(angle)) return CAROM_OK;
    edit_constraint(world, index)->reference_angle += angle - shorter_way(angle);
    if (joint_at(world, index)->axes[CAROM_ANGULAR].spring.enabled) crm_wake_joint(world, index);
    return CAROM_OK;
}
