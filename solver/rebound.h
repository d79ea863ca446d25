// Taking the spring out of a pile. A pass carries a blow only a little way, so impulses build up over many sub-steps,
// and go on pushing once the blow is over. Rigid contacts do no work, so any work that they do is that error.
#pragma once
#include "solver/rows.h"

// The rows of an island that has contacts alone, and no anchor or belt that could do work on it.
typedef struct pile {
    uint32_t first_row, end_row;
} pile;

// The share of its impulses that a pile should give up, from 0 to 1: what would leave the bodies that they push
// rebounding at `allowed` lengths a second.
float crm_rebound_of(pile subject, solver_rows rows, float allowed);

// Takes that share back from the bodies, and leaves the rest in the `spare` of their motions for the contacts.
void crm_take_back(pile subject, solver_rows rows, float share);
