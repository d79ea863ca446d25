// Taking the spring out of a pile or a mechanism. A pass carries a blow only a little way, so impulses build up over
// many sub-steps, and go on pushing once the blow is over. Rigid constraints do no work, so any that they do is that
// error.
#pragma once
#include "base/compiler.h"
#include "solver/rows.h"

// The rows of an island on which no anchor or belt could do work. One with joints is a mechanism.
typedef struct pile {
    uint32_t first_row, end_row;
    vec2 carriage;         // the velocity of all its anchors, in whose frame work is measured
    uint32_t heaviest_row; // NO_INDEX unless it is a mechanism
    float least_jolt;      // a mechanism is left alone in a sub-step that changes that row's velocity by less

    // The impulses p of the last sub-step changed the velocities by d, to v.
    float excess;       // p . v, beyond what is allowed; or zero if it was left alone
    float slope;        // p . d
    bool was_absorbing; // the excess of the sub-step before was negative
} pile;

// `gain` is what forces add to the velocity of a mechanism's heaviest body in a sub-step.
float crm_least_jolt(vec2 gain, const substep *timing);

typedef struct rebound_findings {
    bool any, in_mechanism;
} rebound_findings;

// Call it after each sub-step. Finds which have done work.
rebound_findings crm_find_rebounds(pile *piles, uint32_t count, solver_rows rows, const substep *timing,
                                   uint32_t substeps_left);

// Lets mechanisms off the work of their motors and springs, which is in the `spare` of their motions.
void crm_excuse_supplies(pile *piles, uint32_t count, solver_rows rows);

// Takes a share of their last impulses back from the bodies of those that have done work, and leaves the share that is
// kept in the `spare` of their motions, for the constraints. Returns whether there were any.
bool crm_take_back_rebounds(const pile *piles, uint32_t count, solver_rows rows);
