// Keeping the list of pairs true to the boxes, for all awake parts at once or for one at a time.
#pragma once
#include "physics/step.h"

// Whether the list has every pair whose boxes overlap.
static inline bool pairs_are_complete(const world_state *state) {
    const world_tally *tally = &state->tally;
    return !tally->must_rebuild && !tally->crowd_capped && !tally->has_buried && !tally->has_unpaired;
}

// Makes the scratch's `moves`, for which the grid's tail has room, and ends and makes their pairs. False when memory
// runs out, and the list may then be incomplete.
bool crm_move_boxes(step *now);

// Room for a copy of the grid's boxes before they are renewed, or NULL when the next search has no use for one.
aabb *crm_room_for_earlier_boxes(step *now);
// Rebuilds the grid from its boxes, ends the pairs that they have left behind, and makes the new ones. `earlier` is
// that copy, or NULL.
void crm_pair_all_parts(step *now, const aabb *earlier);
// Ends the awake pairs whose boxes are apart, or, unless it goes `by_boxes`, those without PAIR_SEEN. Makes one for
// each of the scratch's first `fresh` keys. False when memory runs out, and some may then be left unmade.
bool crm_turn_pairs_over(step *now, uint32_t fresh, bool by_boxes);
// Gives each awake part a new box, roomy or snug, after copying the old ones to `earlier` unless that is NULL.
void crm_renew_boxes(step *now, aabb *earlier);

// Looking at one part costs about this many times its share of a rebuild. One that has moved has pairs to end as well.
enum { NEW_PART_COST = 14, MOVED_PART_COST = 16 };

// How many more parts may be looked at singly before a rebuild is the cheaper.
static inline uint32_t singles_left(const world_state *state, uint32_t cost) {
    uint32_t most = state->grid.count / cost;
    if (state->tally.must_rebuild || state->tally.crowd_capped || state->tally.regrown_proxies >= most) return 0;
    return most - state->tally.regrown_proxies;
}

enum { PAIRS_TO_A_WORD = 32 };

typedef struct pairing_kernels {
    // A bit for each pair whose boxes are apart, of at least one and at most a word's worth.
    uint32_t (*find_parted)(const carom_world *world, const part_pair *pairs, uint32_t count);
} pairing_kernels;

DECLARE_KERNELS(pairing_kernels, crm_pairing_kernels);
