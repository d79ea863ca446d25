// Joint constraints, solved a vector at a time in batches of one kind.
#pragma once
#include "base/cpu.h"
#include "solver/rows.h"

typedef enum joint_kind { JOINT_HINGE, JOINT_KIND_COUNT } joint_kind;

// A joint's settings and its forces from step to step. Forces, not impulses, carry over, so that steps and sub-steps
// may change length.
typedef struct joint_constraint {
    joint_kind kind;
} joint_constraint;

// Where a body is.
typedef struct body_pose {
    dvec2 center;
    double angle; // counts whole turns
    rotation rotation;
    vec2 local_center; // the centre of mass in the body's frame
} body_pose;

// One lane of a batch. A NULL joint marks an empty lane, whose rows are valid all the same.
typedef struct joint_job {
    joint_constraint *joint;
    const body_pose *pose_a, *pose_b;
    uint32_t a, b; // rows
} joint_job;

// Each function but `prepare` takes a run of batches of one kind. No two lanes of a call share a row, but for the row
// that the empty lanes use.
//
// Only the first sub-step calls `warm_start`. In each later one the integrator repeats every body's change of velocity
// from the sub-step before, which applies the same impulses along the directions that they had then. `solve` makes up
// the difference to their new directions.
typedef struct joint_kernels {
    uint32_t lanes;
    uint32_t batch_size; // bytes; the same for every kind
    // Fills one batch from `lanes` jobs. For an impact, which takes no time, impulses start from zero, motors and
    // springs do nothing, a limit acts only if the joint is at it, and only `relax` is then called, with no motion.
    void (*prepare)(joint_kind kind, void *batch, const joint_job *jobs, solver_rows rows, const substep *timing,
                    bool impact);
    void (*warm_start)(joint_kind kind, void *batches, uint32_t count, solver_rows rows, const substep *timing);
    // Softly, correcting errors of position. It may be called several times in a row to iterate.
    void (*solve)(joint_kind kind, void *batches, uint32_t count, solver_rows rows, const substep *timing);
    // After the bodies have moved: without the correction. It too may be called several times in a row.
    void (*relax)(joint_kind kind, void *batches, uint32_t count, solver_rows rows, const substep *timing);
    // Writes forces back to the joints. `loads` gets a number for each lane: the acceleration that the force of its
    // rigid constraints would give the two bodies alone.
    void (*store)(joint_kind kind, const void *batches, uint32_t count, const substep *timing, float *loads);
} joint_kernels;

DECLARE_KERNELS(joint_kernels, crm_joint_kernels);
