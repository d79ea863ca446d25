// Contact constraints, solved a vector at a time.
#pragma once
#include "base/cpu.h"
#include "solver/colouring.h"
#include "solver/rows.h"

typedef struct contact_point {
    vec2 anchor; // from a's centre of mass
    float separation;
    float normal_force; // forces, not impulses, carry over, so that steps and sub-steps may change length
} contact_point;

// The state of a contact from step to step, in rows of 16 bytes. With one point, the second is all zero.
typedef struct contact_constraint {
    vec2 normal; // from a to b
    float friction;
    float rolling_arm; // the most torque against rolling, over the normal force
    contact_point points[2];
    vec2 offset; // b's centre of mass from a's
    // Both points lie on one tangent, so one friction force serves them. It acts on b along the normal turned right.
    float friction_force;
    float rolling_torque;
    float conveyor_speed;
    float restitution; // see contact_kicks
    uint32_t ids[2];   // of the points' features
} contact_constraint;

static inline float contact_force(const contact_constraint *contact) {
    return contact->points[0].normal_force + contact->points[1].normal_force;
}

// So that the next step does not start from it.
static inline void forget_contact_force(contact_constraint *contact) {
    contact->points[0].normal_force = contact->points[1].normal_force = contact->friction_force = 0;
}

// A restitution is never negative, so its sign is free to tell this.
static inline bool contact_kicks(const contact_constraint *contact) { return signbit(contact->restitution); }

// The kinds of a contact's edge. They share batches, and sorting by kind keeps the cheaper one together.
enum { CONTACT_TWO_POINTS, CONTACT_ONE_POINT, CONTACT_KIND_COUNT };

// Each takes a run of batches, and `lanes` edges for each of them. No two lanes of one call to `warm_start`, `solve` or
// `relax` share a row, but for the row that the empty lanes use.
typedef struct contact_kernels {
    uint32_t lanes;
    uint32_t batch_size; // bytes
    void (*prepare)(void *batches, uint32_t count, const graph_edge *edges, const contact_constraint *constraints,
                    solver_rows rows, const substep *timing);
    // Applies the impulses of the step before.
    void (*warm_start)(void *batches, uint32_t count, solver_rows rows, const substep *timing);
    // Softly, pushing overlaps apart.
    void (*solve)(void *batches, uint32_t count, solver_rows rows, const substep *timing);
    // After the bodies have moved: rigidly, with friction, and without the push.
    void (*relax)(void *batches, uint32_t count, solver_rows rows, const substep *timing);
    // Has them push with the inertias that joints have raised: see joint_swing.h. They stay weighed as they were, as if
    // those masses were split.
    void (*take_inertias)(void *batches, uint32_t count, solver_rows rows);
    // Scales each contact's impulses by the lesser `spare` of its two rows in `motions`.
    void (*ease)(void *batches, uint32_t count, solver_rows rows);
    // Writes back forces and separations. `loads` gets a number for each lane: the acceleration that its force would
    // give the two bodies alone.
    void (*store)(const void *batches, uint32_t count, const graph_edge *edges, contact_constraint *constraints,
                  const substep *timing, float *loads);
} contact_kernels;

DECLARE_KERNELS(contact_kernels, crm_contact_kernels);
