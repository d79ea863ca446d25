// Keeps the work of thousands of bodies on one spot linear in their number.
//
// A proxy is in a crowd when the boxes of two dozen others nearly coincide with its own, not counting those with its
// tag or with TAG_NEVER_CAPPED. A pair is dropped only if both its proxies are in a crowd, so whatever merely touches
// one keeps all its pairs. Those whose shapes the owner knows to be far apart go first, so that a stack of slanted
// planks keeps its contacts; the rest go by the sorted order.
//
// A burst of proxies with one tag makes no pairs, but is as slow to look through. So each slot of a full bucket has a
// skip: in a crowd, to the next slot that is in none; among many with its tag, to the next with another. The skip of
// any other slot is the slot itself.
#pragma once
#include "broadphase/kernels.h"

// A bucket is full when it has more proxies than this, which is a power of two.
enum { FULL_BUCKET = 16 };

// Fills in the skips, and sets `has_skips` if any slot needs one.
void crm_mark_crowds(moving_grid *grid);

// By slot. They are wanted only right after a rebuild, when the tail is empty, so they borrow its room.
static inline uint32_t *skips_of(const moving_grid *grid) { return (void *)grid->tail.entries.items; }

static inline bool has_skip(const moving_grid *grid, uint32_t slot) { return skips_of(grid)[slot] != slot; }

// What the kernels' pair_within and pair_across do, for a slot that has a skip. False if a pair was dropped.
bool crm_pair_crowded(const moving_grid *grid, const cell_level *level, uint32_t slot, pair_batch *batch);
