// Bodies that are caught deep in something. Until it is clear, such a pair is not swept and its overlap is not pushed
// open.
#pragma once
#include "narrowphase/manifold.h"
#include "physics/islands/islands.h"

static inline bool is_tangled(const part_pair *pair) {
    return (pair->flags & (PAIR_PASSING | PAIR_ONE_WAY | PAIR_PRE_SOLVE)) == PAIR_PASSING;
}

// Whether a pair is without a contact for now. The level still keeps a tangled body from going deeper.
static inline bool is_let_through(const part_pair *pair) {
    const bool is_held = is_tangled(pair) && is_with_level(pair);
    return (pair->flags & (PAIR_PASSING | PAIR_VETOED)) && !is_held;
}

// The overlaps that may have no way out, as bits. A hook is a dynamic body with joints or with several parts.
enum overlap_kind { HOOK_IN_HOOK = 1, HOOK_IN_PLAIN_BODY = 2, BODY_IN_LEVEL = 4, BODY_IN_KINEMATIC = 8 };

// Of a solid pair that is deep, or zero if it is none of those.
uint32_t crm_deep_overlap_of(const carom_world *world, const part_pair *pair);

// The same for any solid pair, as it began the step. A solid tangle is with the level, and hides its depth.
static inline uint32_t overlap_of(const carom_world *world, const part_pair *pair) {
    if (is_tangled(pair)) return BODY_IN_LEVEL;
    return pair->gap < -world->scale.near ? crm_deep_overlap_of(world, pair) : 0;
}

// Whether only the solver can open an overlap of that kind. The replay cannot push jointed bodies out of anything, and
// bodies of several parts would stall it.
bool crm_must_be_prised(const carom_world *world, const part_pair *pair, uint32_t overlap);

// Length units a second squared. A body that is merely being pushed out feels next to no force, and nor does its
// contact.
#define LEAST_JAM_LOAD 100.0F

// The replay keeps a mechanism's contacts shallow, and leaves the strain of a jam to its joints. Once that has made it
// a crowd, it must be known for as long as it lasts.
static inline bool may_hide_a_jam(const island *subject, uint32_t mover_flags) {
    return subject->joint_count && (mover_flags & (MOVER_REPLAYED | MOVER_CROWDED)) &&
           subject->body_count + subject->joint_count <= LARGEST_REPLAYED_ISLAND;
}

// Marks the new tangles of a group that has been solved, and whose loads have been summed.
void crm_find_tangles(const step *now, const island_group *group, const solver_group *solved);

// Takes the overlap out of a tangle's new manifold, or ends the tangle if it is clear.
void crm_ease_tangle(const carom_world *world, part_pair *pair, manifold *found);

// For a tangle that wakes. The level pushes a loose body again, since what it was jammed against may have gone.
void crm_retry_tangle(const carom_world *world, part_pair *pair);
