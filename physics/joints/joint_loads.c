// What a joint bears, and when it breaks.
#include "physics/events/events.h"
#include "physics/joints/joint_edits.h"
#include "physics/shapes/parts.h"

carom_vec2 carom_joint_force(const carom_world *world, carom_joint joint) {
    api_call call = READ_CALL(world);
    uint32_t index = crm_check_joint(&call, "joint", joint);
    return call.status ? (vec2){0, 0} : constraint_of(world, index)->force;
}

float carom_joint_torque(const carom_world *world, carom_joint joint) {
    api_call call = READ_CALL(world);
    uint32_t index = crm_check_joint(&call, "joint", joint);
    return call.status ? 0 : constraint_of(world, index)->torque;
}

void crm_set_break_thresholds(carom_world *world, uint32_t joint, float force, float torque) {
    joint_constraint *constraint = edit_constraint(world, joint);
    uint32_t *count = &world->state.tally.breakable_joints;
    if (constraint->features & FEATURE_BREAKABLE) --*count;
    constraint->features &= ~(uint32_t)(FEATURE_BREAKABLE | FEATURE_OVERLOADED);
    constraint->break_force = force;
    constraint->break_torque = torque;
    if (min_float(force, torque) >= CAROM_UNLIMITED) return;
    constraint->features |= FEATURE_BREAKABLE;
    ++*count;
}

float carom_joint_break_threshold(const carom_world *world, carom_joint joint, carom_axis axis) {
    api_call call = READ_CALL(world);
    uint32_t index = check_joint_axis(&call, joint, axis);
    if (call.status) return 0;
    return axis == CAROM_LINEAR ? constraint_of(world, index)->break_force : constraint_of(world, index)->break_torque;
}

carom_status carom_joint_set_break_threshold(carom_world *world, carom_joint joint, carom_axis axis, float threshold) {
    IN_DEFAULT_MODE(carom_status, carom_joint_set_break_threshold, world, joint, axis, threshold);
    api_call call = CHANGE_CALL(world);
    uint32_t index = check_joint_axis(&call, joint, axis);
    crm_check_not_negative(&call, "threshold", threshold);
    if (call.status) return call.status;
    const joint_constraint *constraint = constraint_of(world, index);
    bool linear = axis == CAROM_LINEAR;
    crm_set_break_thresholds(world, index, linear ? threshold : constraint->break_force,
                             linear ? constraint->break_torque : threshold);
    // A sleeper's load is steady, so only a threshold below it can change anything.
    if (threshold < (linear ? length(constraint->force) : fabsf(constraint->torque))) crm_wake_joint(world, index);
    return CAROM_OK;
}

static void report_break(carom_world *world, uint32_t joint) {
    const joint_record *record = joint_at(world, joint);
    carom_event *event = crm_push_event(world, CAROM_JOINT_BREAK);
    event->a = crm_side_of_body(world, record->bodies[0]);
    event->b = crm_side_of_body(world, record->bodies[1]);
    event->joint = joint_handle(world, joint);
    event->joint_data = record->user_data;
    body_pose pose = pose_of(world, record->bodies[1]);
    event->point = narrow(pose_point(&pose, constraint_of(world, joint)->anchor_b));
}

bool crm_break_joints(carom_world *world) {
    const world_state *state = &world->state;
    if (!state->tally.breakable_joints) return true;
    // Backward, since a broken joint trades places with the last active one.
    for (uint32_t row = state->tally.active_joints; row-- > 0;) {
        if (!(state->joint_constraints.items[row].features & FEATURE_OVERLOADED)) continue;
        if (!crm_reserve_events(world, 1)) return false;
        uint32_t joint = state->joint_links.items[row].joint;
        report_break(world, joint);
        crm_enable_joint(world, joint, false);
    }
    return true;
}
