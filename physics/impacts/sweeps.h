// Following pairs along their bodies' paths, until they come to a given distance.
#pragma once
#include "physics/step.h"

// From a time to the end of the step, or to that of an actor's leg: its next will be swept in its turn.
typedef struct pair_sweep {
    uint32_t pair;
    float from, target;
    sweep_result result; // its time is into the step
} pair_sweep;

// Fills in the results. Many cost far less each than one does, and none depends on the others.
void crm_sweep_pairs(const step *now, pair_sweep *sweeps, uint32_t count);
