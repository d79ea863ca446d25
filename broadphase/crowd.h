// The crowd cap, which keeps the pairs of thousands of bodies on one spot linear in their number.
//
// A proxy is in a crowd when the boxes of two dozen others nearly coincide with its own, not counting those with its
// tag or with TAG_NEVER_CAPPED. A pair is dropped only if both its proxies are in a crowd, so whatever merely touches
// one keeps all its pairs. Which are dropped follows from the sorted order alone.
#pragma once
#include "broadphase/slots.h"

// Only in a bucket with more than this many proxies is a crowd looked for. It is a power of two.
enum { CROWDED_BUCKET = 16 };

// Fills in `skips`, or leaves it empty if there is no crowd.
void crm_mark_crowds(moving_grid *grid);

static inline bool in_crowd(const moving_grid *grid, uint32_t slot) { return grid->skips.items[slot] != slot; }

// What the kernels' pair_within and pair_across do, for a slot in a crowd. False if a pair was dropped.
bool crm_pair_crowded(const moving_grid *grid, const cell_level *level, uint32_t slot, pair_batch *batch);
