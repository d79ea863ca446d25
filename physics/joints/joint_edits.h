// What the files of the joint API share.
#pragma once
#include "physics/checks.h"
#include "physics/joints/joints.h"

static inline double present_angle(const carom_world *world, uint32_t joint) {
    const body_pose a = pose_of(world, joint_at(world, joint)->bodies[0]);
    const body_pose b = pose_of(world, joint_at(world, joint)->bodies[1]);
    return joint_angle(constraint_of(world, joint), &a, &b);
}

// Waking a body moves the constraints of its joints, so the pointer does not outlive that.
static inline joint_constraint *edit_constraint(carom_world *world, uint32_t joint) {
    return &world->state.joint_constraints.items[joint_at(world, joint)->row];
}

static inline uint32_t check_joint_axis(api_call *call, carom_joint joint, carom_axis axis) {
    uint32_t index = crm_check_joint(call, "joint", joint);
    crm_check_choice(call, "axis", axis, CAROM_LINEAR, CAROM_ANGULAR);
    return index;
}

// The same angle, in [-pi, pi].
static inline double shorter_way(double angle) {
    return angle - 2 * PRECISE_PI * floor(angle / (2 * PRECISE_PI) + 0.5);
}

// Makes a ratchet take its tooth afresh from wherever it next is.
static inline void release_pawl(joint_constraint *constraint) {
    if (constraint->features & FEATURE_RATCHET) constraint->ratchet.pawl = -DBL_MAX;
}

// Adds a joint that is yet to be enabled, and returns its index; or NO_INDEX, with nothing changed, when memory runs
// out.
uint32_t crm_add_joint(carom_world *world, const joint_record *record, const joint_constraint *constraint);
void crm_remove_joint(carom_world *world, uint32_t joint);
void crm_enable_joint(carom_world *world, uint32_t joint, bool enabled);
// Changes whether it keeps its bodies from colliding. False, with nothing changed, when memory runs out.
bool crm_set_joint_excludes(carom_world *world, uint32_t joint, bool excludes);
// Takes the whole turns out of its error, and all of a gear's or a ratchet's.
void crm_forget_turns(carom_world *world, uint32_t joint);
// As crm_review_idle_joints_of, for one joint.
void crm_review_idleness(carom_world *world, uint32_t joint);
// After its anchors have changed: gives its bodies enough inertia for their arms.
void crm_fit_inertias(carom_world *world, uint32_t joint);
// After an edit: wakes its dynamic bodies, if it holds them, and has any hub among them split afresh.
void crm_wake_joint(carom_world *world, uint32_t joint);

// Turns a joint's settings into what the solver reads.
void crm_compile_joint(const joint_record *record, joint_constraint *constraint);
// Checks the settings of one axis of a kind of joint.
void crm_check_axis(api_call *call, carom_joint_kind kind, carom_axis axis, const axis_settings *settings);
// As crm_check_joint, for a joint that must be a drive.
uint32_t crm_check_drive_joint(api_call *call, carom_joint joint);
void crm_check_drive(api_call *call, carom_drive drive);
// Lays a drive's values into a record and a constraint.
void crm_write_drive(joint_record *record, joint_constraint *constraint, carom_drive drive);

void crm_set_break_thresholds(carom_world *world, uint32_t joint, float force, float torque);

// A joint's linear position.
float crm_joint_length(const carom_world *world, const joint_record *record, const joint_constraint *constraint);
