// Making each kind of joint from its definition.
#include "physics/joints/joint_edits.h"

// The largest ratio of a gear or a pulley, and the inverse of the smallest. Its square scales a mass.
#define MOST_RATIO 1e6

// What every definition has.
typedef struct common_def {
    carom_body body_a, body_b;
    bool collide_connected;
    float break_force, break_torque;
    uint64_t user_data;
} common_def;

#define COMMON_DEF(def)                                                                                                \
    ((common_def){(def).body_a, (def).body_b, (def).collide_connected, (def).break_force, (def).break_torque,          \
                  (def).user_data})
#define AXIS_DEF(def) ((axis_settings){(def).limit, (def).motor, (def).spring})
#define READ_DEF(call, def, given, defaults) read_def(call, &(def), sizeof(def), given, defaults)

// A joint that is being put together. None of its numbers mean anything once the call has failed.
typedef struct joint_draft {
    joint_record record;
    joint_constraint constraint;
    body_pose poses[2];
} joint_draft;

// The defaults name no bodies, so a joint's definition cannot be NULL.
static void read_def(api_call *call, void *def, size_t size, const void *given, const char *defaults) {
    crm_check_pointer(call, "def", given);
    crm_read_def(call, def, size, given, defaults);
}

static joint_draft begin_draft(api_call *call, carom_joint_kind kind, common_def def) {
    uint32_t a = def.body_a.id || kind == CAROM_EXCLUSION ? crm_check_body(call, "body_a", def.body_a) : GROUND_BODY;
    uint32_t b = crm_check_body(call, "body_b", def.body_b);
    if (!call->status && a == b)
        crm_fail(call, CAROM_ERROR_ARGUMENT, "body_a and body_b are the same body; a joint needs two");
    crm_check_not_negative(call, "break_force", def.break_force);
    crm_check_not_negative(call, "break_torque", def.break_torque);
    joint_draft draft = {.record = {.user_data = def.user_data,
                                    .bodies = {a, b},
                                    .kind = (uint8_t)kind,
                                    .is_to_world = !def.body_a.id,
                                    .excludes = def.body_a.id && !def.collide_connected},
                         .constraint = {.ratio = 1, .break_force = def.break_force, .break_torque = def.break_torque}};
    for (int side = 0; side < 2 && !call->status; side++)
        draft.poses[side] = pose_of(call->world, draft.record.bodies[side]);
    return draft;
}

static vec2 local_anchor(api_call *call, const char *name, const body_pose *pose, vec2 point) {
    crm_check_point(call, name, widen(point));
    rotation back = {pose->rotation.c, -pose->rotation.s};
    return narrow(displace(dvec_rotate(back, dvec_sub(widen(point), pose->center)), pose->local_center));
}

static void set_anchor(api_call *call, joint_draft *draft, vec2 anchor) {
    draft->constraint.anchor_a = local_anchor(call, "anchor", &draft->poses[0], anchor);
    draft->constraint.anchor_b = local_anchor(call, "anchor", &draft->poses[1], anchor);
}

static void set_anchors(api_call *call, joint_draft *draft, vec2 anchor_a, vec2 anchor_b) {
    draft->constraint.anchor_a = local_anchor(call, "anchor_a", &draft->poses[0], anchor_a);
    draft->constraint.anchor_b = local_anchor(call, "anchor_b", &draft->poses[1], anchor_b);
}

static void set_line(api_call *call, joint_draft *draft, vec2 axis) {
    crm_check_vector(call, "axis", axis);
    if (call->status) return;
    float longest = max_float(fabsf(axis.x), fabsf(axis.y));
    if (longest == 0) {
        crm_fail(call, CAROM_ERROR_ARGUMENT, "axis is (0, 0); it must have a direction");
        return;
    }
    vec2 local = unrotate(draft->poses[0].rotation, (vec2){axis.x / longest, axis.y / longest});
    draft->constraint.vector = normalize_or(local, (vec2){1, 0});
    draft->record.frame_angles[0] = crm_atan2(local.y, local.x);
}

static void check_axes(api_call *call, const joint_draft *draft) {
    crm_check_axis(call, draft->record.kind, CAROM_LINEAR, &draft->record.axes[CAROM_LINEAR]);
    crm_check_axis(call, draft->record.kind, CAROM_ANGULAR, &draft->record.axes[CAROM_ANGULAR]);
}

static bool is_idle(const axis_settings *axis) {
    return !axis->limit.enabled && !axis->motor.enabled && !axis->spring.enabled;
}

// Gives a rod or a rope that has nothing else to hold it a limit at its present length.
static void hold_length(api_call *call, joint_draft *draft, bool may_slacken) {
    check_axes(call, draft);
    axis_settings *axis = &draft->record.axes[CAROM_LINEAR];
    if (call->status || !is_idle(axis)) return;
    float now = crm_joint_length(call->world, &draft->record, &draft->constraint);
    axis->limit = (carom_limit){true, may_slacken ? 0 : now, now};
}

// Makes the joint's angle read `angle` now, and turns one frame to match. A drive's frame on b is b's own, so that its
// target is an angle of that body.
static void set_reference_angle(joint_draft *draft, float angle) {
    joint_constraint *constraint = &draft->constraint;
    float *frame_angles = draft->record.frame_angles;
    constraint->reference_angle = joint_angle(constraint, &draft->poses[0], &draft->poses[1]) - (double)angle;
    if (draft->record.kind == CAROM_DRIVE)
        frame_angles[0] = (float)shorter_way(constraint->reference_angle);
    else
        frame_angles[1] = (float)shorter_way((double)frame_angles[0] - constraint->reference_angle);
}

static carom_joint finish_draft(api_call *call, carom_world *world, joint_draft *draft, float angle) {
    check_axes(call, draft);
    if (call->status) return (carom_joint){0};
    crm_compile_joint(&draft->record, &draft->constraint);
    set_reference_angle(draft, angle);
    uint32_t joint = crm_add_joint(world, &draft->record, &draft->constraint);
    if (joint == NO_INDEX) {
        crm_fail_memory(call);
        return (carom_joint){0};
    }
    crm_set_break_thresholds(world, joint, draft->constraint.break_force, draft->constraint.break_torque);
    crm_enable_joint(world, joint, true);
    return joint_handle(world, joint);
}

carom_joint carom_hinge_create(carom_world *world, const carom_hinge_def *def) {
    IN_DEFAULT_MODE(carom_joint, carom_hinge_create, world, def);
    api_call call = CHANGE_CALL(world);
    carom_hinge_def hinge = carom_hinge_defaults();
    READ_DEF(&call, hinge, def, "carom_hinge_defaults");
    joint_draft draft = begin_draft(&call, CAROM_HINGE, COMMON_DEF(hinge));
    set_anchor(&call, &draft, hinge.anchor);
    crm_check_between(&call, "initial_angle", hinge.initial_angle, -MOST_LENGTH, MOST_LENGTH);
    draft.record.axes[CAROM_ANGULAR] = AXIS_DEF(hinge);
    return finish_draft(&call, world, &draft, hinge.initial_angle);
}

carom_joint carom_distance_create(carom_world *world, const carom_distance_def *def) {
    IN_DEFAULT_MODE(carom_joint, carom_distance_create, world, def);
    api_call call = CHANGE_CALL(world);
    carom_distance_def distance = carom_distance_defaults();
    READ_DEF(&call, distance, def, "carom_distance_defaults");
    joint_draft draft = begin_draft(&call, CAROM_DISTANCE, COMMON_DEF(distance));
    set_anchors(&call, &draft, distance.anchor_a, distance.anchor_b);
    draft.constraint.kind = JOINT_DISTANCE;
    draft.record.axes[CAROM_LINEAR] = AXIS_DEF(distance);
    hold_length(&call, &draft, false);
    return finish_draft(&call, world, &draft, 0);
}

carom_joint carom_slider_create(carom_world *world, const carom_slider_def *def) {
    IN_DEFAULT_MODE(carom_joint, carom_slider_create, world, def);
    api_call call = CHANGE_CALL(world);
    carom_slider_def slider = carom_slider_defaults();
    READ_DEF(&call, slider, def, "carom_slider_defaults");
    joint_draft draft = begin_draft(&call, CAROM_SLIDER, COMMON_DEF(slider));
    set_anchor(&call, &draft, slider.anchor);
    set_line(&call, &draft, slider.axis);
    draft.record.axes[CAROM_LINEAR] = AXIS_DEF(slider);
    return finish_draft(&call, world, &draft, 0);
}

carom_joint carom_wheel_create(carom_world *world, const carom_wheel_def *def) {
    IN_DEFAULT_MODE(carom_joint, carom_wheel_create, world, def);
    api_call call = CHANGE_CALL(world);
    carom_wheel_def wheel = carom_wheel_defaults();
    READ_DEF(&call, wheel, def, "carom_wheel_defaults");
    joint_draft draft = begin_draft(&call, CAROM_WHEEL, COMMON_DEF(wheel));
    set_anchor(&call, &draft, wheel.anchor);
    set_line(&call, &draft, wheel.axis);
    draft.record.axes[CAROM_LINEAR] = (axis_settings){.limit = wheel.limit, .spring = wheel.spring};
    draft.record.axes[CAROM_ANGULAR].motor = wheel.motor;
    return finish_draft(&call, world, &draft, 0);
}

carom_joint carom_weld_create(carom_world *world, const carom_weld_def *def) {
    IN_DEFAULT_MODE(carom_joint, carom_weld_create, world, def);
    api_call call = CHANGE_CALL(world);
    carom_weld_def weld = carom_weld_defaults();
    READ_DEF(&call, weld, def, "carom_weld_defaults");
    joint_draft draft = begin_draft(&call, CAROM_WELD, COMMON_DEF(weld));
    set_anchor(&call, &draft, weld.anchor);
    draft.record.axes[CAROM_LINEAR].spring = weld.linear_spring;
    draft.record.axes[CAROM_ANGULAR].spring = weld.angular_spring;
    return finish_draft(&call, world, &draft, 0);
}

carom_joint carom_drive_create(carom_world *world, const carom_drive_def *def) {
    IN_DEFAULT_MODE(carom_joint, carom_drive_create, world, def);
    api_call call = CHANGE_CALL(world);
    carom_drive_def drive = carom_drive_defaults();
    READ_DEF(&call, drive, def, "carom_drive_defaults");
    joint_draft draft = begin_draft(&call, CAROM_DRIVE, COMMON_DEF(drive));
    set_anchor(&call, &draft, drive.anchor);
    crm_check_drive(&call, drive.drive);
    crm_write_drive(&draft.record, &draft.constraint, drive.drive);
    draft.record.axes[CAROM_LINEAR].spring = drive.linear_spring;
    draft.record.axes[CAROM_ANGULAR].spring = drive.angular_spring;
    return finish_draft(&call, world, &draft, 0);
}

carom_joint carom_gear_create(carom_world *world, const carom_gear_def *def) {
    IN_DEFAULT_MODE(carom_joint, carom_gear_create, world, def);
    api_call call = CHANGE_CALL(world);
    carom_gear_def gear = carom_gear_defaults();
    READ_DEF(&call, gear, def, "carom_gear_defaults");
    joint_draft draft = begin_draft(&call, CAROM_GEAR, COMMON_DEF(gear));
    crm_check_between(&call, "the size of ratio", fabsf(gear.ratio), 1 / MOST_RATIO, MOST_RATIO);
    draft.constraint.ratio = gear.ratio;
    axis_settings *axis = &draft.record.axes[CAROM_ANGULAR];
    *axis = AXIS_DEF(gear);
    check_axes(&call, &draft);
    if (is_idle(axis)) axis->limit = (carom_limit){true, 0, 0};
    return finish_draft(&call, world, &draft, 0);
}

carom_joint carom_ratchet_create(carom_world *world, const carom_ratchet_def *def) {
    IN_DEFAULT_MODE(carom_joint, carom_ratchet_create, world, def);
    api_call call = CHANGE_CALL(world);
    carom_ratchet_def ratchet = carom_ratchet_defaults();
    READ_DEF(&call, ratchet, def, "carom_ratchet_defaults");
    joint_draft draft = begin_draft(&call, CAROM_RATCHET, COMMON_DEF(ratchet));
    crm_check_between(&call, "pitch", ratchet.pitch, 0, MOST_LENGTH);
    draft.constraint.ratchet = (joint_ratchet){0, ratchet.pitch, ratchet.clockwise ? -1.0F : 1.0F};
    draft.record.axes[CAROM_ANGULAR] = (axis_settings){.motor = ratchet.motor, .spring = ratchet.spring};
    return finish_draft(&call, world, &draft, 0);
}

carom_joint carom_pulley_create(carom_world *world, const carom_pulley_def *def) {
    IN_DEFAULT_MODE(carom_joint, carom_pulley_create, world, def);
    api_call call = CHANGE_CALL(world);
    carom_pulley_def pulley = carom_pulley_defaults();
    READ_DEF(&call, pulley, def, "carom_pulley_defaults");
    joint_draft draft = begin_draft(&call, CAROM_PULLEY, COMMON_DEF(pulley));
    set_anchors(&call, &draft, pulley.anchor_a, pulley.anchor_b);
    crm_check_point(&call, "pulley_a", widen(pulley.pulley_a));
    crm_check_point(&call, "pulley_b", widen(pulley.pulley_b));
    crm_check_between(&call, "ratio", pulley.ratio, 1 / MOST_RATIO, MOST_RATIO);
    draft.constraint.kind = JOINT_PULLEY;
    draft.constraint.ratio = pulley.ratio;
    draft.constraint.pulleys[0] = widen(pulley.pulley_a);
    draft.constraint.pulleys[1] = widen(pulley.pulley_b);
    draft.record.axes[CAROM_LINEAR] = AXIS_DEF(pulley);
    hold_length(&call, &draft, true);
    return finish_draft(&call, world, &draft, 0);
}

carom_joint carom_exclusion_create(carom_world *world, const carom_exclusion_def *def) {
    IN_DEFAULT_MODE(carom_joint, carom_exclusion_create, world, def);
    api_call call = CHANGE_CALL(world);
    carom_exclusion_def exclusion = carom_exclusion_defaults();
    READ_DEF(&call, exclusion, def, "carom_exclusion_defaults");
    common_def common = {exclusion.body_a, exclusion.body_b, false,
                         CAROM_UNLIMITED,  CAROM_UNLIMITED,  exclusion.user_data};
    joint_draft draft = begin_draft(&call, CAROM_EXCLUSION, common);
    return finish_draft(&call, world, &draft, 0);
}
