// What iterating to convergence needs of joints, beside their kernels. All of it takes batches of the scalar kernels.
#pragma once
#include "solver/joint.h"

// The two halves of `relax`: to catch up with the bodies' motions, and to hold the velocities
// to the joints where they then are.
joint_pass crm_follow_joints, crm_hold_joints;
// Follows the motions, and makes the impulses so far act where the joints then are.
joint_pass crm_reaim_joints;

// The impulses of the batch in `memory`.
typedef struct joint_impulses {
    vec2 point;
    float across, angular, linear;
} joint_impulses;

joint_impulses crm_joint_impulses(joint_kind kind, const void *memory);
// Repeats, some `times`, what they have changed by since they were as `earlier`.
void crm_repeat_joint_changes(joint_kind kind, void *memory, solver_rows rows, joint_impulses earlier, float times);

// Whether a stop or a ratchet's pawl pushed in the joint's last `solve`, and it is not part of a chain. A lock, such as
// a weld's, is no stop.
bool crm_is_stopped_lever(const void *memory);
