// Takes a group of islands through all the sub-steps of a step.
#pragma once
#include "base/pool.h"
#include "solver/contact.h"
#include "solver/integrator.h"
#include "solver/joint.h"
#include "solver/rebound.h"

// A group's share of a batch_plan.
typedef struct batch_span {
    const batch_run *runs;
    uint32_t run_count;
    uint32_t first_batch, batch_count;
    const graph_edge *lanes; // the whole plan's
    float *loads;            // gets one for each lane, likewise
    void *batches;           // room for the group's own
} batch_span;

typedef struct pose_reference {
    const body_pose *to;
} pose_reference;

typedef struct solver_group {
    instruction_set isa;
    substep timing;
    substep anchored_timing; // for the contacts of an anchored colour
    uint32_t substeps;
    solver_rows rows;
    substep_forces forces;
    uint32_t first_row, first_anchor, end_row; // the first and the last are even
    bool anchors_may_move;
    batch_span contacts, joints;
    contact_constraint *contact_constraints;
    joint_constraint *joint_constraints;
    const pose_reference *poses; // by row; needed only for the rows of joints
    pile *piles;                 // none in a group that threads share
    uint32_t pile_count;
} solver_group;

// Leaves the rows' final velocities and motions, and the constraints' forces. With a pool, threads share each colour.
void crm_solve_group(const solver_group *group, task_pool *pool);
