// A joint's angle counts whole turns. Those that its bodies made while it did not hold them are not for it to unwind.
#include "physics/joint_edits.h"

// Radians. A joint that is no farther past a stop is only pressing on it.
#define STOP_GIVE 0.1F

// How far a joint's angle is from any at which its limit, or else its spring, would leave it. A ratchet takes a new
// tooth wherever it is.
static double angle_to_unwind(const carom_world *world, uint32_t joint) {
    const joint_record *record = joint_at(world, joint);
    const joint_constraint *constraint = constraint_of(world, joint);
    if (!(constraint->features & (FEATURE_LIMIT | FEATURE_SPRING)) || (constraint->features & FEATURE_RATCHET))
        return 0;
    const body_pose a = pose_of(world, record->bodies[0]);
    const body_pose b = pose_of(world, record->bodies[1]);
    const double angle = joint_angle(constraint, &a, &b);
    if (!(constraint->features & FEATURE_LIMIT)) return angle - (double)constraint->angular.target;
    const double lower = (double)constraint->angular.lower;
    const double upper = (double)constraint->angular.upper;
    return angle < lower ? angle - lower : angle > upper ? angle - upper : 0;
}

// Of the angles that are the same pose, the one that is nearest the middle of its range.
static void take_nearest_turn(carom_world *world, uint32_t joint) {
    joint_constraint *constraint = edit_constraint(world, joint);
    const double excess = angle_to_unwind(world, joint);
    if (fabs(excess) <= (double)STOP_GIVE) return;
    const float range =
        constraint->features & FEATURE_LIMIT ? constraint->angular.upper - constraint->angular.lower : 0;
    const double from_middle = excess + copysign((double)min_float(range / 2, PI), excess);
    constraint->reference_angle += from_middle - shorter_way(from_middle);
}

void crm_forget_turns(carom_world *world, uint32_t joint) {
    if (joint_at(world, joint)->kind == CAROM_GEAR)
        edit_constraint(world, joint)->reference_angle += angle_to_unwind(world, joint);
    else
        take_nearest_turn(world, joint);
}

void crm_forget_turns_of(carom_world *world, uint32_t body) {
    for (uint32_t joint = body_at(world, body)->first_joint; joint != NO_INDEX;
         joint = next_joint_of(world, body, joint))
        if (joint_at(world, joint)->kind != CAROM_GEAR) take_nearest_turn(world, joint);
}
