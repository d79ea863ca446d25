// Telling batches of contacts of the inertias that joints have raised within a step: see joint_swing.h.
#pragma once
#include "base/cpu.h"
#include "solver/rows.h"

typedef struct contact_inertia_kernels {
    // The contacts then push with the rows' inertias. They stay weighed as they were, as if those masses were split.
    void (*take_inertias)(void *batches, uint32_t count, solver_rows rows);
} contact_inertia_kernels;

DECLARE_KERNELS(contact_inertia_kernels, crm_contact_inertia_kernels);
