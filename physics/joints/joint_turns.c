// A joint's angle counts whole turns. Those that its bodies made while it did not hold them are not for it to unwind.
#include "physics/joints/joint_edits.h"

// Radians. A joint that is no farther past a stop is only pressing on it.
#define STOP_GIVE 0.1F
// Radians. A game that turns a body by less at a time may be cranking a gear or winding a spring.
#define WINDING_TURN 0.5
// Radians. An idle joint that has turned by less is as it was left, however far it is wound.
#define UNNOTICED_TURN 1e-4

// How far a joint's angle is from any at which its limit, or else its spring, would leave it. A ratchet takes a new
// tooth wherever it is.
static double angle_to_unwind(const carom_world *world, uint32_t joint) {
    const joint_constraint *constraint = constraint_of(world, joint);
    if (!(constraint->features & (FEATURE_LIMIT | FEATURE_SPRING)) || (constraint->features & FEATURE_RATCHET))
        return 0;
    const double angle = present_angle(world, joint);
    if (!(constraint->features & FEATURE_LIMIT)) return angle - (double)constraint->angular.target;
    const double lower = (double)constraint->angular.lower;
    const double upper = (double)constraint->angular.upper;
    return angle < lower ? angle - lower : angle > upper ? angle - upper : 0;
}

// The whole turns between its angle and the like one that is nearest the middle of its range.
static double turns_to_unwind(const carom_world *world, uint32_t joint) {
    const joint_constraint *constraint = constraint_of(world, joint);
    const double excess = angle_to_unwind(world, joint);
    if (fabs(excess) <= (double)STOP_GIVE) return 0;
    const float range =
        constraint->features & FEATURE_LIMIT ? constraint->angular.upper - constraint->angular.lower : 0;
    const double from_middle = excess + copysign((double)min_float(range / 2, PI), excess);
    return from_middle - shorter_way(from_middle);
}

static uint32_t next_step(const carom_world *world) { return (uint32_t)world->state.tally.step_count + 1; }

// What it forgot for a pose that the game had only half set does not count.
void crm_forget_turns(carom_world *world, uint32_t joint) {
    joint_record *record = edit_joint(world, joint);
    double *reference = &edit_constraint(world, joint)->reference_angle;
    if (record->reposed_for == next_step(world)) *reference -= record->forgotten_angle;
    record->reposed_for = next_step(world);
    record->forgotten_angle =
        record->kind == CAROM_GEAR ? angle_to_unwind(world, joint) : turns_to_unwind(world, joint);
    *reference += record->forgotten_angle;
    release_pawl(edit_constraint(world, joint));
}

// Two bodies that are each set to an angle the shorter way may go opposite ways. They are set one by one, so once one
// has gone far, each counts.
void crm_follow_turned_body(carom_world *world, uint32_t body, double turn) {
    for (uint32_t joint = body_at(world, body)->first_joint; joint != NO_INDEX;
         joint = next_joint_of(world, body, joint))
        if (fabs(turn) > WINDING_TURN || joint_at(world, joint)->reposed_for == next_step(world))
            crm_forget_turns(world, joint);
}

void crm_review_idleness(carom_world *world, uint32_t joint) {
    const body_record *a = body_at(world, joint_at(world, joint)->bodies[0]);
    const body_record *b = body_at(world, joint_at(world, joint)->bodies[1]);
    const bool is_idle = !a->enabled || !b->enabled || (a->type != CAROM_DYNAMIC && b->type != CAROM_DYNAMIC);
    if (is_idle == joint_at(world, joint)->is_idle) return;
    joint_record *record = edit_joint(world, joint);
    record->is_idle = is_idle;
    if (is_idle)
        record->idle_angle = present_angle(world, joint);
    else if (fabs(present_angle(world, joint) - record->idle_angle) > UNNOTICED_TURN)
        crm_forget_turns(world, joint);
}

void crm_review_idle_joints_of(carom_world *world, uint32_t body) {
    for (uint32_t joint = body_at(world, body)->first_joint; joint != NO_INDEX;
         joint = next_joint_of(world, body, joint))
        crm_review_idleness(world, joint);
}

float crm_hand_turns_to_joints(carom_world *world, uint32_t body, double angle) {
    const float kept = crm_wrap_angle(angle);
    for (uint32_t joint = body_at(world, body)->first_joint; joint != NO_INDEX;
         joint = next_joint_of(world, body, joint)) {
        joint_constraint *constraint = edit_constraint(world, joint);
        const double weight = side_of(world, joint, body) ? 1 : -turning_ratio(constraint);
        constraint->reference_angle += weight * ((double)kept - angle);
    }
    return kept;
}
