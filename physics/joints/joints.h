// What the rest of the world may do to joints.
#pragma once
#include "physics/world.h"

// A motor that can give a link this many radians a second in each second holds it like a weld. A weaker one slips
// before it shakes visibly.
#define STRONG_MOTOR 240.0F

// Whether a joint with a limit or a motor holds the angle of a body that has this inverse inertia.
static inline bool holds_angle(const joint_constraint *joint, float give) {
    return give > 0 && (joint->angular.lower == joint->angular.upper || joint->angular.max_force > STRONG_MOTOR / give);
}

// Which end of a joint a body is.
static inline uint32_t side_of(const carom_world *world, uint32_t joint, uint32_t body) {
    return joint_at(world, joint)->bodies[1] == body;
}

// The body at its other end.
static inline uint32_t partner_of(const carom_world *world, uint32_t joint, uint32_t body) {
    return joint_at(world, joint)->bodies[!side_of(world, joint, body)];
}

// The next of a body's joints after `joint`, or NO_INDEX.
static inline uint32_t next_joint_of(const carom_world *world, uint32_t body, uint32_t joint) {
    return joint_at(world, joint)->next[side_of(world, joint, body)];
}

static inline const joint_constraint *constraint_of(const carom_world *world, uint32_t joint) {
    return &world->state.joint_constraints.items[joint_at(world, joint)->row];
}

// Whether the solver takes this joint.
static inline bool joint_is_active(const carom_world *world, uint32_t joint) {
    return joint_at(world, joint)->row < world->state.tally.active_joints;
}

// Whether a joint keeps these two bodies from colliding.
static inline bool bodies_are_excluded(const carom_world *world, uint32_t a, uint32_t b) {
    return map_get(&world->state.exclusions, unordered_key(a, b)) != NO_INDEX;
}

// Whether a body with joints has them to several others.
bool crm_is_link(const carom_world *world, uint32_t body);

bool crm_reserve_joints(carom_world *world, uint32_t total);

// After a body has moved between lists: moves its joints into or out of the active ones. Wakes nothing.
void crm_sort_joints_of(carom_world *world, uint32_t body);
// Wakes the body at the other end of each of its enabled joints.
void crm_wake_jointed(carom_world *world, uint32_t body);
// Forgets the forces in its joints.
void crm_unload_joints_of(carom_world *world, uint32_t body);
// After the game has set a body to an angle that is `turn` from its last.
void crm_follow_turned_body(carom_world *world, uint32_t body, double turn);
// After a body has been enabled or disabled. A joint that its bodies left idle forgets the turns that they have made.
void crm_review_idle_joints_of(carom_world *world, uint32_t body);
// A static body's angle is a float, with no room for whole turns. Returns the one to keep in place of `angle`, and has
// the body's joints count the rest.
float crm_hand_turns_to_joints(carom_world *world, uint32_t body, double angle);
// After anything that bears on how hard a joint pulls its bodies, and after a body has lost the pull of one.
void crm_note_hub_change(carom_world *world, uint32_t joint);
void crm_note_hub_loss(carom_world *world, uint32_t body);
// A length that grows with all that the wildest of its joints asks of it in a step: its arms, its errors and its
// speeds.
float crm_joint_demand(const carom_world *world, uint32_t body, float dt);
// Destroys every joint of a body that is itself being destroyed.
void crm_destroy_joints_of(carom_world *world, uint32_t body);

// At the end of a step: disables the active joints that passed their break force, with an event each. False when memory
// for the events runs out.
bool crm_break_joints(carom_world *world);
// After every body has moved by minus `origin`.
void crm_shift_joints(carom_world *world, dvec2 origin);
// Folds the state of all joints into a digest.
uint64_t crm_digest_joints(const carom_world *world, uint64_t digest);
