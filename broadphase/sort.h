// The counting sort of the moving grid.
#pragma once
#include "broadphase/slots.h"

typedef struct bucket_census {
    uint64_t mates;   // pairs of proxies that share a bucket
    uint32_t fullest; // the most that one bucket had before its last, to within a factor of two
} bucket_census;

// Puts every proxy in its slot, for the levels as they are planned, and gives those their counts and spreads.
bucket_census crm_sort_into_levels(moving_grid *grid, task_pool *pool);

// Makes the slots of these proxies their places.
static inline void pin_slots(moving_grid *grid, slot_run slots) {
    for (uint32_t slot = slots.begin; slot < slots.end; slot++)
        grid->places.items[grid->proxies.items[slot]] = AT_SLOT | slot;
}
