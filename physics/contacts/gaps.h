// Keeping track of how far apart pairs are without measuring them, from bounds on how far their bodies moved.
#pragma once
#include "physics/step.h"

enum { PAIRS_TO_A_LIST = 320 };

// Pairs that need a closer look.
typedef struct pair_list {
    uint32_t count;
    uint32_t indices[PAIRS_TO_A_LIST + MOST_LANES];
    float lengths[PAIRS_TO_A_LIST + MOST_LANES];
} pair_list;

// What a run of pairs leaves for the stepping thread to do.
typedef struct contact_tally {
    bool has_sleeper, has_bounce, has_hit; // among the solid pairs
    bool has_pre_solve;
    bool has_drop;         // some point has been left to the replay
    bool has_loose_bounce; // some listed pair is bouncy, and has not settled in a crowd
} contact_tally;

// Each adds to a list from the pairs between `begin` and `end`, and returns where it stopped for want of room.
typedef struct gap_kernels {
    // Before the solve. Lowers each gap by the last step's motion, and lists the pairs that need a new manifold, with
    // its margin. It takes either the pairs with PAIR_PRE_SOLVE or those without.
    uint32_t (*review)(const step *now, uint32_t begin, uint32_t end, bool pre_solved, pair_list *list,
                       contact_tally *tally);
    // After it. Lists the pairs that may have met unnoticed, with a bound on how far they closed.
    uint32_t (*screen)(const step *now, uint32_t begin, uint32_t end, pair_list *list);
    // At the end of the step. Lists the pairs that report touches, unless they are surely still apart or still
    // touching.
    uint32_t (*watch)(const step *now, uint32_t begin, uint32_t end, pair_list *list);
} gap_kernels;

DECLARE_KERNELS(gap_kernels, crm_gap_kernels);

static inline const gap_kernels *gap_kernels_of(const step *now) {
    return PICK_KERNELS(crm_gap_kernels, isa_for_bodies(now));
}

// An erratic body's path may be longer than the straight one by this factor.
#define ERRATIC_HEADROOM 1.5F

// A pair's bodies lie anywhere in memory.
FORCE_INLINE void prefetch_mover(const world_state *state, uint32_t row) {
    PREFETCH(&state->movers.items[row]);
    PREFETCH(&state->poses.items[row].center);
    PREFETCH(&state->poses.items[row].local_center);
    PREFETCH(&state->velocities.items[row]);
    PREFETCH(&state->inverse_masses.items[row]);
}

FORCE_INLINE void prefetch_pair(const carom_world *world, const part_pair *pair) {
    PREFETCH(&part_at(world, pair->a)->row);
    PREFETCH(&part_at(world, pair->a)->kind);
    PREFETCH(&part_at(world, pair->b)->row);
    PREFETCH(&part_at(world, pair->b)->kind);
    prefetch_mover(&world->state, pair->row_a);
    prefetch_mover(&world->state, pair->row_b);
}

// Whether the bodies that move are too many for a core's own cache. Otherwise prefetching only adds work.
static inline bool outgrows_cache(const carom_world *world) { return world->state.grid.count > 8192; }

enum { PAIRS_AHEAD = 4 };

// Call it for each listed pair in turn.
static inline void prefetch_listed(const carom_world *world, const pair_list *list, uint32_t at) {
    if (!outgrows_cache(world)) return;
    for (uint32_t i = at ? at + PAIRS_AHEAD : 0; i <= at + PAIRS_AHEAD && i < list->count; i++)
        prefetch_pair(world, &world->state.pairs.items[list->indices[i]]);
}
