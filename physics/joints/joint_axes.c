// Reading and setting limits, motors, springs and drives.
#include "physics/joints/joint_edits.h"

// The table at the top of <carom/joint.h>: the features that each kind takes, by carom_axis.
static const struct {
    const char *name;
    uint8_t takes[2];
} KINDS[] = {
    [CAROM_HINGE] = {"a hinge", {0, AXIS_FEATURES}},
    [CAROM_DISTANCE] = {"a distance joint", {AXIS_FEATURES, 0}},
    [CAROM_SLIDER] = {"a slider", {AXIS_FEATURES, 0}},
    [CAROM_WHEEL] = {"a wheel joint", {AXIS_FEATURES, AXIS_FEATURES}},
    [CAROM_WELD] = {"a weld", {FEATURE_SPRING, FEATURE_SPRING}},
    [CAROM_DRIVE] = {"a drive", {FEATURE_SPRING, FEATURE_SPRING}},
    [CAROM_GEAR] = {"a gear", {0, AXIS_FEATURES}},
    [CAROM_RATCHET] = {"a ratchet", {0, FEATURE_MOTOR | FEATURE_SPRING}},
    [CAROM_PULLEY] = {"a pulley", {AXIS_FEATURES, 0}},
    [CAROM_EXCLUSION] = {"an exclusion joint", {0, 0}},
};

void crm_check_axis(api_call *call, carom_joint_kind kind, carom_axis axis, const axis_settings *settings) {
    double least = kind == CAROM_DISTANCE || kind == CAROM_PULLEY ? 0 : -MOST_LENGTH;
    const carom_limit limit = settings->limit;
    if (limit.lower != -CAROM_UNLIMITED) crm_check_between(call, "limit.lower", limit.lower, least, MOST_LENGTH);
    if (limit.upper != CAROM_UNLIMITED)
        crm_check_between(call, "limit.upper", limit.upper, fmax((double)limit.lower, least), MOST_LENGTH);
    crm_check_number(call, "motor.speed", settings->motor.speed);
    crm_check_not_negative(call, "motor.max_force", settings->motor.max_force);
    crm_check_not_negative(call, "spring.hertz", settings->spring.hertz);
    crm_check_not_negative(call, "spring.damping_ratio", settings->spring.damping_ratio);
    crm_check_between(call, "spring.target", settings->spring.target, least, MOST_LENGTH);
    if (!call->status && axis == CAROM_LINEAR && (kind == CAROM_WELD || kind == CAROM_DRIVE) &&
        settings->spring.target != 0)
        crm_fail(call, CAROM_ERROR_ARGUMENT, "spring.target is %g; it must be 0 for the linear spring of %s",
                 (double)settings->spring.target, KINDS[kind].name);
}

// The settings of an axis that takes `feature`; all zero if the call has failed.
static axis_settings read_axis(api_call *call, carom_joint joint, carom_axis axis, uint32_t feature, uint32_t *index) {
    *index = check_joint_axis(call, joint, axis);
    if (call->status) return (axis_settings){0};
    const joint_record *record = joint_at(call->world, *index);
    if (KINDS[record->kind].takes[axis] & feature) return record->axes[axis];
    static const char *const names[] = {
        [FEATURE_LIMIT] = "limit", [FEATURE_MOTOR] = "motor", [FEATURE_SPRING] = "spring"};
    crm_fail(call, CAROM_ERROR_ARGUMENT, "joint is %s, which has no %s %s", KINDS[record->kind].name,
             axis == CAROM_LINEAR ? "linear" : "angular", names[feature]);
    return (axis_settings){0};
}

static axis_settings get_axis(api_call call, carom_joint joint, carom_axis axis, uint32_t feature) {
    uint32_t index;
    return read_axis(&call, joint, axis, feature, &index);
}

static bool same_limit(carom_limit a, carom_limit b) {
    return a.enabled == b.enabled && a.lower == b.lower && a.upper == b.upper;
}

static bool same_motor(carom_motor a, carom_motor b) {
    return a.enabled == b.enabled && a.speed == b.speed && a.max_force == b.max_force;
}

static bool same_spring(carom_spring a, carom_spring b) {
    return a.enabled == b.enabled && a.hertz == b.hertz && a.damping_ratio == b.damping_ratio && a.target == b.target;
}

// Takes the member of `given` that `feature` names.
static carom_status set_axis(api_call call, carom_world *world, carom_joint joint, carom_axis axis, uint32_t feature,
                             axis_settings given) {
    uint32_t index;
    axis_settings old = read_axis(&call, joint, axis, feature, &index);
    if (call.status) return call.status;
    axis_settings next = {feature == FEATURE_LIMIT ? given.limit : old.limit,
                          feature == FEATURE_MOTOR ? given.motor : old.motor,
                          feature == FEATURE_SPRING ? given.spring : old.spring};
    if (same_limit(old.limit, next.limit) && same_motor(old.motor, next.motor) && same_spring(old.spring, next.spring))
        return CAROM_OK;
    crm_check_axis(&call, joint_at(world, index)->kind, axis, &next);
    if (call.status) return call.status;
    joint_record *record = edit_joint(world, index);
    record->axes[axis] = next;
    crm_compile_joint(record, edit_constraint(world, index));
    crm_wake_joint(world, index);
    return CAROM_OK;
}

carom_limit carom_joint_limit(const carom_world *world, carom_joint joint, carom_axis axis) {
    return get_axis(READ_CALL(world), joint, axis, FEATURE_LIMIT).limit;
}

carom_status carom_joint_set_limit(carom_world *world, carom_joint joint, carom_axis axis, carom_limit limit) {
    IN_DEFAULT_MODE(carom_status, carom_joint_set_limit, world, joint, axis, limit);
    return set_axis(CHANGE_CALL(world), world, joint, axis, FEATURE_LIMIT, (axis_settings){.limit = limit});
}

carom_motor carom_joint_motor(const carom_world *world, carom_joint joint, carom_axis axis) {
    return get_axis(READ_CALL(world), joint, axis, FEATURE_MOTOR).motor;
}

carom_status carom_joint_set_motor(carom_world *world, carom_joint joint, carom_axis axis, carom_motor motor) {
    IN_DEFAULT_MODE(carom_status, carom_joint_set_motor, world, joint, axis, motor);
    return set_axis(CHANGE_CALL(world), world, joint, axis, FEATURE_MOTOR, (axis_settings){.motor = motor});
}

carom_spring carom_joint_spring(const carom_world *world, carom_joint joint, carom_axis axis) {
    return get_axis(READ_CALL(world), joint, axis, FEATURE_SPRING).spring;
}

carom_status carom_joint_set_spring(carom_world *world, carom_joint joint, carom_axis axis, carom_spring spring) {
    IN_DEFAULT_MODE(carom_status, carom_joint_set_spring, world, joint, axis, spring);
    return set_axis(CHANGE_CALL(world), world, joint, axis, FEATURE_SPRING, (axis_settings){.spring = spring});
}

uint32_t crm_check_drive_joint(api_call *call, carom_joint joint) {
    uint32_t index = crm_check_joint(call, "joint", joint);
    if (!call->status && joint_at(call->world, index)->kind != CAROM_DRIVE)
        crm_fail(call, CAROM_ERROR_ARGUMENT, "joint is %s; it must be a drive",
                 KINDS[joint_at(call->world, index)->kind].name);
    return index;
}

void crm_check_drive(api_call *call, carom_drive drive) {
    crm_check_vector(call, "drive.velocity", drive.velocity);
    crm_check_number(call, "drive.angular_velocity", drive.angular_velocity);
    crm_check_not_negative(call, "drive.max_force", drive.max_force);
    crm_check_not_negative(call, "drive.max_torque", drive.max_torque);
}

void crm_write_drive(joint_record *record, joint_constraint *constraint, carom_drive drive) {
    constraint->vector = drive.velocity;
    record->axes[CAROM_LINEAR].motor = (carom_motor){false, 0, drive.max_force};
    record->axes[CAROM_ANGULAR].motor = (carom_motor){false, drive.angular_velocity, drive.max_torque};
}

static carom_drive drive_of(const carom_world *world, uint32_t joint) {
    const axis_settings *axes = joint_at(world, joint)->axes;
    return (carom_drive){constraint_of(world, joint)->vector, axes[CAROM_ANGULAR].motor.speed,
                         axes[CAROM_LINEAR].motor.max_force, axes[CAROM_ANGULAR].motor.max_force};
}

carom_drive carom_joint_drive(const carom_world *world, carom_joint joint) {
    api_call call = READ_CALL(world);
    uint32_t index = crm_check_drive_joint(&call, joint);
    return call.status ? (carom_drive){0} : drive_of(world, index);
}

carom_status carom_joint_set_drive(carom_world *world, carom_joint joint, carom_drive drive) {
    IN_DEFAULT_MODE(carom_status, carom_joint_set_drive, world, joint, drive);
    api_call call = CHANGE_CALL(world);
    uint32_t index = crm_check_drive_joint(&call, joint);
    crm_check_drive(&call, drive);
    if (call.status) return call.status;
    carom_drive old = drive_of(world, index);
    if (same_vec2(old.velocity, drive.velocity) && old.angular_velocity == drive.angular_velocity &&
        old.max_force == drive.max_force && old.max_torque == drive.max_torque)
        return CAROM_OK;
    joint_record *record = edit_joint(world, index);
    crm_write_drive(record, edit_constraint(world, index), drive);
    crm_compile_joint(record, edit_constraint(world, index));
    crm_wake_joint(world, index);
    return CAROM_OK;
}
