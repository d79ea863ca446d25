// Splitting the mass of a body among its many joints (after Tonge, Benevolenski and Voroshilov, 2012). A joint that is
// solved alone moves a light hub all the way to suit itself. When many do so in turn, and each starts from its last
// impulse, the hub flutters ever harder. So each takes the hub for lighter than it is, and so moves it only part of the
// way.
#include "physics/joints/joint_edits.h"
#include "physics/step.h"

// The most that a hub's joints may move it in one pass, in multiples of the way that each would have it go.
#define MOST_PULLS 3.0F
// A spring this stiff pulls like a rigid joint.
#define RIGID_HERTZ 45.0F
// The rods of a mesh point every way, so only about this share of them pull along any one.
#define MESH_SHARE 0.7F

// More than any hub needs. It marks a side whose hub is to be split afresh before the joint is next solved.
#define STALE_SPLIT 0x1p31F

// From 0 to 1.
static float spring_firmness(const joint_axis *axis) { return min_float(square(axis->hertz / RIGID_HERTZ), 1); }

static float linear_firmness(const joint_constraint *joint) {
    if (joint->kind == JOINT_GEAR) return 0;
    const bool is_rigid = joint->kind == JOINT_HINGE || joint->kind == JOINT_SLIDER || joint->kind == JOINT_WHEEL;
    const bool seeks_a_velocity = joint->kind == JOINT_TETHER && joint->linear.hertz == 0 && joint->linear.cap > 0;
    return is_rigid || seeks_a_velocity || joint->features & (FEATURE_LIMIT | FEATURE_MOTOR) << LINEAR_FEATURE_SHIFT
               ? 1
               : spring_firmness(&joint->linear);
}

static float angular_firmness(const joint_constraint *joint, float inverse_inertia) {
    if (!(joint->features & AXIS_FEATURES)) return 0;
    return holds_angle(joint, inverse_inertia) ? 1 : spring_firmness(&joint->angular);
}

static float arm_of(const carom_world *world, uint32_t joint, uint32_t side) {
    const joint_constraint *constraint = constraint_of(world, joint);
    const vec2 center = pose_of(world, joint_at(world, joint)->bodies[side]).local_center;
    return length(sub(side ? constraint->anchor_b : constraint->anchor_a, center));
}

// How many times heavier a gear or a pulley makes the other body feel to this side.
static float gearing_of(const joint_constraint *joint, uint32_t side) {
    const float squared = square(joint->ratio);
    return (joint->kind == JOINT_PULLEY) == (side == 1) ? squared : 1 / squared;
}

// About how much of a joint's error its hub gives way by, from 0 to 1.
static float yielding_of(const carom_world *world, uint32_t joint, uint32_t side) {
    const joint_record *record = joint_at(world, joint);
    const joint_constraint *constraint = constraint_of(world, joint);
    const mover_detail *limb = &world->state.details.items[mover_row(world, record->bodies[!side])];
    const body_row inverse = world->state.inverse_masses.items[mover_row(world, record->bodies[side])];
    const float holding = linear_firmness(constraint);
    const float turning = angular_firmness(constraint, inverse.angular);
    if (limb->mass == 0) return max_float(holding, turning);
    const float arm = arm_of(world, joint, side) + turning * arm_of(world, joint, !side);
    const float lightness = lightness_of(inverse) + inverse.angular * square(arm);
    const float ratio =
        gearing_of(constraint, side) * (holding * limb->mass * lightness + turning * limb->inertia * inverse.angular);
    return ratio < MOST_MAGNITUDE ? ratio / (1 + ratio) : 1;
}

static float pulls_of(const joint_constraint *joint, uint32_t side) {
    return joint->kind == JOINT_DISTANCE && joint->features & (side ? FEATURE_A_IS_HUB : FEATURE_B_IS_HUB) ? MESH_SHARE
                                                                                                           : 1;
}

static float split_of(const carom_world *world, uint32_t body) {
    float sum = 0;
    float squares = 0;
    for (uint32_t joint = body_at(world, body)->first_joint; joint != NO_INDEX;
         joint = next_joint_of(world, body, joint)) {
        if (!joint_is_active(world, joint)) continue;
        const uint32_t side = side_of(world, joint, body);
        const float yielding = yielding_of(world, joint, side);
        const float pull = pulls_of(constraint_of(world, joint), side) * yielding;
        sum += pull;
        squares += pull * yielding;
    }
    return sum > MOST_PULLS ? split_to_ease(sum, squares, MOST_PULLS) : 1;
}

static void split_hub(carom_world *world, uint32_t body) {
    const float split = split_of(world, body);
    for (uint32_t joint = body_at(world, body)->first_joint; joint != NO_INDEX;
         joint = next_joint_of(world, body, joint))
        set_split(edit_constraint(world, joint), side_of(world, joint, body), split);
}

void crm_note_hub_change(carom_world *world, uint32_t joint) {
    joint_constraint *constraint = edit_constraint(world, joint);
    for (uint32_t side = 0; side < 2; side++) {
        const bool is_hub = (constraint->features & (uint32_t)FEATURE_A_IS_BUSY << B_ROLE_SHIFT * side) &&
                            body_at(world, joint_at(world, joint)->bodies[side])->type == CAROM_DYNAMIC;
        set_split(constraint, side, is_hub ? STALE_SPLIT : 1);
        world->state.tally.hubs_changed |= is_hub;
    }
}

// If it finds none, the split stays higher than it need be.
void crm_note_hub_loss(carom_world *world, uint32_t body) {
    enum { MOST_TRIES = 16 };
    uint32_t joint = body_at(world, body)->first_joint;
    for (uint32_t i = 0; i < MOST_TRIES && joint != NO_INDEX && !joint_is_active(world, joint); i++)
        joint = next_joint_of(world, body, joint);
    if (joint != NO_INDEX) crm_note_hub_change(world, joint);
}

void crm_split_hubs(step *now) {
    world_state *state = &now->world->state;
    if (!state->tally.hubs_changed) return;
    state->tally.hubs_changed = false;
    for (uint32_t row = 0; row < state->tally.active_joints; row++) {
        const joint_link link = state->joint_links.items[row];
        for (uint32_t side = 0; side < 2; side++)
            if (split_of_side(state->joint_constraints.items[row].features, side) == STALE_SPLIT)
                split_hub(now->world, side ? link.body_b : link.body_a);
    }
}
