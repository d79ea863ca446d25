// Outlines and clusters need fine cells, and leave wide spaces between them. A search there would read many buckets for
// nothing but the boxes of other cells. So a hash of such boxes keeps a chart: a bit for each square block of space,
// set where a box of a fine level lies. It wraps round at its edges, and a bit stays set when its box goes. Either way
// a block only seems occupied, and is searched as it would be without the chart.
#pragma once
#include "broadphase/cells.h"
#include "broadphase/hash.h"

// The chart's words come first among the hash's buckets, and are no more than this share of its entries.
enum { ENTRIES_TO_A_CHART_WORD = 4, BLOCKS_TO_A_WORD = 32 };

static inline uint32_t chart_words(const hash_chart *chart) { return chart->rows * chart->words_to_a_row; }

// An empty chart for `count` boxes, of which `fullest` has the most. It has no words if they are few or leave no space.
hash_chart crm_plan_chart(const cell_level *fullest, uint32_t count);
// Whether its cells fit in a block. Those of boxes that are spread evenly do not.
bool crm_chart_takes(const hash_chart *chart, const cell_level *level);
// For a box of a level that it takes.
void crm_chart_box(spatial_hash *hash, aabb box);

static inline bool is_charted(const spatial_hash *hash, const cell_level *level) {
    return hash->chart.levels >> (level - hash->levels) & 1;
}

// Whether no box of a charted level overlaps this one.
bool crm_is_open(const spatial_hash *hash, const aabb *box);

// A bit for each level that may have something in a box.
static inline uint32_t levels_in(const spatial_hash *hash, const aabb *box) {
    const uint32_t charted = hash->occupied & hash->chart.levels;
    return charted && crm_is_open(hash, box) ? hash->occupied - charted : hash->occupied;
}

// A fraction beyond the end of any cast.
#define NEVER ((double)INFINITY)

// The fraction up to which a cast surely meets no box of a charted level, from `from` on.
double crm_open_until(const spatial_hash *hash, const box_cast *cast, double from, double max_fraction);
