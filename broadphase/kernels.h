// The loops that are compiled for each instruction set.
#pragma once
#include "broadphase/batch.h"

// Returns false to stop the search.
typedef bool slot_visitor(void *context, uint32_t slot);

typedef struct sort_kernels {
    // Puts the bucket of each of these proxies in its place.
    void (*find_buckets)(moving_grid *grid, slot_run proxies);
    // Fills in the boxes of slots whose proxies are known. `distant` says that they are unlikely to be in this core's
    // caches.
    box_spread (*gather)(moving_grid *grid, slot_run slots, bool distant);
} sort_kernels;

DECLARE_KERNELS(sort_kernels, crm_sort_kernels);

static inline const sort_kernels *sort_kernels_of(const moving_grid *grid) {
    return PICK_KERNELS(crm_sort_kernels, grid->isa);
}

typedef struct pair_kernels {
    // Pairs each of `slots` with those of its own level that lie ahead of it.
    void (*pair_within)(const moving_grid *grid, const cell_level *level, slot_run slots, pair_batch *batch);
} pair_kernels;

DECLARE_KERNELS(pair_kernels, crm_pair_kernels);

typedef struct partner_kernels {
    // The same pairs as `pair_within`, for a level in which most slots have one tag: only the rest search.
    void (*pair_strangers)(const moving_grid *grid, const cell_level *level, slot_run slots, uint32_t common_tag,
                           pair_batch *batch);
    // Pairs each of `slots` with those of another level.
    void (*pair_across)(const moving_grid *grid, const cell_level *level, slot_run slots, pair_batch *batch);
    // Pairs a box from outside the grid with the slots of a level.
    void (*pair_outsider)(const moving_grid *grid, const cell_level *level, aabb box, uint32_t id, pair_batch *batch);
} partner_kernels;

DECLARE_KERNELS(partner_kernels, crm_partner_kernels);

typedef struct hash_pair_kernels {
    // Pairs each of `slots` with the entries of one level of a hash.
    void (*pair_slots)(const spatial_hash *hash, const cell_level *level, const moving_grid *grid, slot_run slots,
                       pair_batch *batch);
} hash_pair_kernels;

DECLARE_KERNELS(hash_pair_kernels, crm_hash_pair_kernels);

// crm_hash_query() on one level, whose bounds the box overlaps.
bool crm_hash_query_level(const spatial_hash *hash, const cell_level *level, aabb box, box_visitor *visit,
                          void *context);

typedef struct query_kernels {
    // Leaves out the tail.
    bool (*grid)(const moving_grid *grid, const aabb *box, box_visitor *visit, void *context);
    // See crm_grid_query_changes.
    void (*changes)(const moving_grid *grid, const aabb *from, const aabb *to, box_visitor *visit, void *context);
    // Visits the slots that overlap a finite box and belong to `cells`, and maybe some of other cells.
    bool (*cells)(const moving_grid *grid, const cell_level *level, const cell_range *cells, const aabb *box,
                  slot_visitor *visit, void *context);
} query_kernels;

DECLARE_KERNELS(query_kernels, crm_query_kernels);

typedef struct cast_kernels {
    // `levels` has a bit for each to search.
    float (*hash)(const spatial_hash *hash, uint32_t levels, const box_cast *cast, cast_visitor *visit, void *context);
    // Leaves out the tail.
    float (*grid)(const moving_grid *grid, const box_cast *cast, cast_visitor *visit, void *context);
} cast_kernels;

DECLARE_KERNELS(cast_kernels, crm_cast_kernels);

typedef struct bundle_kernels {
    void (*cast)(const spatial_hash *hash, const ray_bundle *bundle);
} bundle_kernels;

DECLARE_KERNELS(bundle_kernels, crm_bundle_kernels);
