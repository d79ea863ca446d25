// What the kernels share: boxes in the lanes of a vector, and cell numbers in a form that compilers vectorise.
#pragma once
#include "base/simd.h"
#include "broadphase/kernels.h"

// Cells are found for this many boxes at a time.
enum { CHUNK = 32 };

typedef struct wide_box {
    wide min_x, min_y, max_x, max_y;
} wide_box;

typedef struct edge_arrays {
    const float *min_x, *min_y, *max_x, *max_y;
} edge_arrays;

FORCE_INLINE edge_arrays edges_of(const moving_grid *grid) {
    return (edge_arrays){grid->edges[MIN_X].items, grid->edges[MIN_Y].items, grid->edges[MAX_X].items,
                         grid->edges[MAX_Y].items};
}

FORCE_INLINE wide_box splat_box(aabb box) {
    return (wide_box){wide_splat(box.min.x), wide_splat(box.min.y), wide_splat(box.max.x), wide_splat(box.max.y)};
}

FORCE_INLINE wide_box box_of_rows(wide_row rows) { return (wide_box){rows.x, rows.y, rows.z, rows.w}; }

FORCE_INLINE wide_box splat_slot(edge_arrays edges, size_t slot) {
    return splat_box((aabb){{edges.min_x[slot], edges.min_y[slot]}, {edges.max_x[slot], edges.max_y[slot]}});
}

FORCE_INLINE wide_box load_slots(edge_arrays edges, size_t first) {
    return (wide_box){wide_load(edges.min_x + first), wide_load(edges.min_y + first), wide_load(edges.max_x + first),
                      wide_load(edges.max_y + first)};
}

FORCE_INLINE uint32_t overlapping_lanes(wide_box a, wide_box b) {
    wide_mask x = mask_and(wide_less_equal(a.min_x, b.max_x), wide_less_equal(b.min_x, a.max_x));
    wide_mask y = mask_and(wide_less_equal(a.min_y, b.max_y), wide_less_equal(b.min_y, a.max_y));
    return mask_bits(mask_and(x, y));
}

// A bit for each of the first `count` places of a word, up to all 32.
FORCE_INLINE uint32_t first_bits(uint32_t count) { return (uint32_t)((UINT64_C(1) << count) - 1); }

// How far from the origin a cell's number still fits 32 bits in fixed point, with room to spare.
FORCE_INLINE float near_range(const cell_level *level) {
    return (float)(0x1p30 / max_double(level->scale.x, level->scale.y));
}

// The low bits of cell_at() within that range.
FORCE_INLINE uint32_t near_cell_at(double coordinate, double scale) {
    const uint32_t bias = 1U << 31U;
    return (((uint32_t)(int32_t)(coordinate * scale) + bias) >> CELL_FRACTION_BITS) - (bias >> CELL_FRACTION_BITS);
}

FORCE_INLINE const hash_entry *entry_at(const hash_entry *entries, uint32_t offset) {
    return (const hash_entry *)((const char *)entries + offset);
}

// Takes each entry, given by its offset, a step down its bucket, and drops it and its owner at the end. Returns how
// many are left.
FORCE_INLINE uint32_t advance_leads(const spatial_hash *hash, uint32_t *offsets, uint32_t *owners, uint32_t count) {
    const hash_entry *entries = hash->entries.items;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t next = entry_at(entries, offsets[i])->next;
        offsets[kept] = next * (uint32_t)sizeof(hash_entry);
        owners[kept] = owners[i];
        kept += is_index(next);
    }
    return (uint32_t)kept;
}
