// Passes over the joints and the contacts of a collision, until they agree.
#pragma once
#include "solver/collision_contacts.h"

// See joint_kernels for `impact`.
void crm_prepare_joints(collision *problem, const substep *timing, bool impact);
void crm_pass_joints(collision *problem, joint_pass *pass, const substep *timing);

// What a solve changes, but for its joints.
typedef struct collision_state {
    body_row velocities[COLLISION_BODIES];
    collision_contact contacts[COLLISION_CONTACTS];
} collision_state;

void crm_save_collision(const collision *problem, collision_state *kept);
void crm_restore_collision(collision *problem, const collision_state *kept);

// Whether an iteration's change of speed is small enough, given the largest that any has made.
bool crm_has_converged(const collision *problem, float change, float largest);

typedef struct iteration_plan {
    uint32_t most;
    float unsettled_speed; // it goes on while a pass over several joints changes a speed by more; may be infinite
    bool is_impact;
} iteration_plan;

// False if `most` iterations are not enough. The joints may then have been prepared anew, as for an impact.
bool crm_iterate(collision *problem, joint_pass *pass, const substep *timing, iteration_plan plan);
