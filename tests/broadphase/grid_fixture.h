// A grid beside the record of what it should hold.
#pragma once
#include "tests/broadphase/reference.h"

typedef struct grid_fixture {
    heap memory;
    moving_grid grid;
    reference expected;
    random_source random;
} grid_fixture;

void start_grid(grid_fixture *f, uint64_t seed, instruction_set isa);
void finish_grid(grid_fixture *f);
// Its id is the count of proxies before it. Only the first MOST_IDS are recorded.
void add_box(grid_fixture *f, aabb box, uint32_t tag);
// Adds, moves and removes random ids below `ids`, toward `fill` percent present, searching as it goes. Returns a digest
// of the order of the visits.
uint64_t churn_grid(grid_fixture *f, layout kind, uint32_t ids, uint32_t fill);
