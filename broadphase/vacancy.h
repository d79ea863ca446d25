// A level of a hash keeps a map of where it has no boxes, so that a long cast can cross open space in a few strides.
// Cells are grouped into square blocks of several sizes, or tiers, and all blocks share one hashed table of bits that
// follows the level's buckets. A bit is set until a box is filed in one of its blocks, and stays clear when that box
// goes: a block that only seems occupied is searched, as it would be without the map.
#pragma once
#include "broadphase/strips.h"

enum {
    FEWEST_BUCKETS_TO_MAP = 64,
    BUCKETS_TO_A_MAP_WORD = 16,
    VACANCY_TIERS = 4,
    FINEST_BLOCK = 8, // cells across; each tier's are four times as many
    SHORT_WALK = 24,  // cells, which are searched without a look at the map
};

static inline uint32_t vacancy_words(const cell_level *level) {
    return level->size < FEWEST_BUCKETS_TO_MAP ? 0 : level->size / BUCKETS_TO_A_MAP_WORD;
}

static inline uint32_t block_width(uint32_t tier) { return (uint32_t)FINEST_BLOCK << 2 * tier; }
static inline uint64_t block_of(uint64_t cell, uint32_t tier) { return cell / FINEST_BLOCK >> 2 * tier; }

// A word among the hash's buckets, and a bit of it.
typedef struct vacancy_bit {
    uint32_t word, mask;
} vacancy_bit;

static inline vacancy_bit bit_of_block(const cell_level *level, uint32_t tier, uint64_t column, uint64_t row) {
    const uint32_t mixed = (uint32_t)row * 0x9E3779B9U + (uint32_t)column * 0x7F4A7C15U + tier * 0xBF58476DU;
    const uint32_t bit = mixed >> (level->shift - 1); // there are two to a bucket
    return (vacancy_bit){level->first + level->size + bit / 32, 1U << bit % 32};
}

// The range is at most a block long on one axis. One that is far wider on the other is not worth the look.
FORCE_INLINE bool is_vacant(const spatial_hash *hash, const cell_level *level, uint32_t tier, cell_range cells) {
    enum { MOST_BLOCKS = 12 };
    const cell_span columns = {block_of(cells.columns.first, tier), block_of(cells.columns.last, tier)};
    const cell_span rows = {block_of(cells.rows.first, tier), block_of(cells.rows.last, tier)};
    if (span_length(columns) * span_length(rows) > MOST_BLOCKS) return false;
    for (uint64_t row = rows.first; row <= rows.last; row++) {
        for (uint64_t column = columns.first; column <= columns.last; column++) {
            const vacancy_bit bit = bit_of_block(level, tier, column, row);
            if (!(hash->buckets.items[bit.word] & bit.mask)) return false;
        }
    }
    return true;
}

// Passes the strips ahead that surely have no box, in strides that grow while they can. Returns how many it tried,
// which is no more than the level has words in its map.
static inline uint32_t skip_vacancies(const spatial_hash *hash, const cell_level *level, strip_walk *walk,
                                      uint32_t width, float max_fraction) {
    uint32_t tries = 0;
    if (walk->cells_left <= SHORT_WALK) return 0;
    for (uint32_t tier = 0; tries < vacancy_words(level) && walk_goes_on(walk, max_fraction);) {
        const uint32_t strips = block_width(tier) / width;
        const bool is_open = is_vacant(hash, level, tier, strip_cells(walk, strips_ahead(walk, width, strips)));
        tries++;
        if (!is_open && tier == 0) break;
        if (is_open) pass_strips(walk, width, strips);
        tier = is_open ? min_index(tier + 1, VACANCY_TIERS - 1) : tier - 1;
    }
    return tries;
}
