// Jointed bodies that are caught deep in each other, and are let through until they are clear.
#pragma once
#include "physics/step.h"

static inline bool is_tangled(const part_pair *pair) {
    return (pair->flags & (PAIR_PASSING | PAIR_ONE_WAY | PAIR_PRE_SOLVE)) == PAIR_PASSING;
}

// How many of a pair's bodies are jointed, if both are dynamic and they began the step deep in each other; or zero.
static inline uint32_t links_in_overlap(const carom_world *world, const part_pair *pair) {
    if (pair->gap >= -world->scale.near || !row_is_dynamic(world, pair->row_a) || !row_is_dynamic(world, pair->row_b))
        return 0;
    return (uint32_t)body_has_joint(world, part_at(world, pair->a)->body) +
           (uint32_t)body_has_joint(world, part_at(world, pair->b)->body);
}

// Marks the new tangles of a group that has been solved, and whose loads have been summed.
void crm_find_tangles(const step *now, const island_group *group, const solver_group *solved);
