// Jointed bodies that are caught deep in something. Until it is clear, such a pair is not swept and its overlap is not
// pushed open.
#pragma once
#include "narrowphase/manifold.h"
#include "physics/step.h"

static inline bool is_tangled(const part_pair *pair) {
    return (pair->flags & (PAIR_PASSING | PAIR_ONE_WAY | PAIR_PRE_SOLVE)) == PAIR_PASSING;
}

// Whether a pair is without a contact for now. The level still keeps a tangled body from going deeper.
static inline bool is_let_through(const part_pair *pair) {
    const bool is_held = is_tangled(pair) && (pair->row_a == STILL_ROW || pair->row_b == STILL_ROW);
    return (pair->flags & (PAIR_PASSING | PAIR_VETOED)) && !is_held;
}

// What a jointed body began the step deep inside, as bits.
enum link_overlap { IN_A_LINK = 1, IN_A_LOOSE_BODY = 2, IN_THE_LEVEL = 4 };

// Zero if the pair is shallow or has no such body.
static inline uint32_t link_overlap_of(const carom_world *world, const part_pair *pair) {
    if (pair->gap >= -world->scale.near) return 0;
    const bool is_link_a = row_is_dynamic(world, pair->row_a) && body_has_joint(world, part_at(world, pair->a)->body);
    const bool is_link_b = row_is_dynamic(world, pair->row_b) && body_has_joint(world, part_at(world, pair->b)->body);
    if (is_link_a == is_link_b) return is_link_a ? IN_A_LINK : 0;
    const uint32_t other = is_link_a ? pair->row_b : pair->row_a;
    return other == STILL_ROW ? IN_THE_LEVEL : row_is_dynamic(world, other) ? IN_A_LOOSE_BODY : 0;
}

// Takes the overlap out of a tangle's new manifold, or ends the tangle if there is none.
void crm_ease_tangle(const carom_world *world, part_pair *pair, manifold *found);

// Marks the new tangles of a group that has been solved, and whose loads have been summed.
void crm_find_tangles(const step *now, const island_group *group, const solver_group *solved);
