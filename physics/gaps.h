// Keeping track of how far apart pairs are without measuring them, from bounds on how far their bodies moved.
#pragma once
#include "physics/step.h"

enum { PAIRS_TO_A_LIST = 256 };

// Pairs that need a closer look.
typedef struct pair_list {
    uint32_t count;
    uint32_t indices[PAIRS_TO_A_LIST + MOST_LANES];
    float lengths[PAIRS_TO_A_LIST + MOST_LANES];
} pair_list;

// What a review has seen.
typedef struct review_findings {
    bool has_sleeper, has_bounce, has_hit; // of those that keep their contacts; see admission_tally
    bool has_pre_solve;
    bool has_loose_bounce; // some listed pair is bouncy, and has not settled in a crowd
} review_findings;

// Each adds to a list from the pairs between `begin` and `end`, and returns where it stopped for want of room.
typedef struct gap_kernels {
    // Before the solve. Lowers each gap by the last step's motion, and lists the pairs that need a new manifold, with
    // its margin. It takes either the pairs with PAIR_PRE_SOLVE or those without.
    uint32_t (*review)(const step *now, uint32_t begin, uint32_t end, bool pre_solved, pair_list *list,
                       review_findings *findings);
    // After it. Lists the pairs that may have met unnoticed, with a bound on how far they closed.
    uint32_t (*screen)(const step *now, uint32_t begin, uint32_t end, pair_list *list);
} gap_kernels;

DECLARE_KERNELS(gap_kernels, crm_gap_kernels);

static inline const gap_kernels *gap_kernels_of(const step *now) {
    return PICK_KERNELS(crm_gap_kernels, now->world->isa);
}

// An erratic body's path may be longer than the straight one by this factor.
#define ERRATIC_HEADROOM 1.5F

// Call it for each listed pair in turn. A pair's bodies lie anywhere in memory.
static inline void prefetch_listed(const carom_world *world, const pair_list *list, uint32_t at) {
    enum { AHEAD = 4 };
    if (at + AHEAD >= list->count) return;
    const part_pair *pair = &world->state.pairs.items[list->indices[at + AHEAD]];
    const uint32_t rows[] = {pair->row_a, pair->row_b};
    PREFETCH(part_at(world, pair->a));
    PREFETCH(part_at(world, pair->b));
    for (size_t i = 0; i < 2; i++) {
        PREFETCH(&world->state.movers.items[rows[i]].flags);
        PREFETCH(&world->state.poses.items[rows[i]]);
        PREFETCH(&world->state.velocities.items[rows[i]]);
        PREFETCH(&world->state.inverse_masses.items[rows[i]]);
    }
}
