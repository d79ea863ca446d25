// The inner loops of a rebuild: from boxes to buckets, and from sorted proxies to their edges.
#include "base/claim.h"
#include "broadphase/lanes.h"

enum { BOXES_AHEAD = 192 };

// Finds the buckets of a chunk of boxes in the finest level. Returns a bit for each that is too large or too far out.
FORCE_INLINE uint32_t find_finest_buckets(const cell_level *level, wide range, const aabb *boxes, uint32_t *buckets) {
    float x[CHUNK];
    float y[CHUNK];
    uint32_t misfits = 0;
    UNROLL for (uint32_t i = 0; i < CHUNK; i += LANES) {
        wide_row box = wide_load_rows(&boxes[i].min.x);
        wide_mask fits = mask_and(wide_less_equal(wide_sub(box.z, box.x), wide_splat(level->limit.x)),
                                  wide_less_equal(wide_sub(box.w, box.y), wide_splat(level->limit.y)));
        fits = mask_and(fits, wide_less(wide_max(wide_abs(box.x), wide_abs(box.y)), range));
        wide_store(x + i, wide_keep(fits, box.x));
        wide_store(y + i, wide_keep(fits, box.y));
        misfits |= mask_bits(mask_not(fits)) << i;
    }
    for (uint32_t i = 0; i < CHUNK; i++)
        buckets[i] =
            bucket_at(level, near_cell_at((double)x[i], level->scale.x), near_cell_at((double)y[i], level->scale.y));
    return misfits;
}

FORCE_INLINE uint32_t find_bucket(const moving_grid *grid, aabb box) {
    return bucket_of(&grid->levels[first_fit(grid, box)], box);
}

static void find_buckets(moving_grid *grid, slot_run proxies) {
    const cell_level finest = grid->levels[0];
    const wide range = wide_splat(near_range(&finest));
    const aabb *boxes = grid->boxes.items;
    uint32_t *buckets = grid->places.items;
    const uint32_t prefetch_limit = is_uncached(grid) ? proxies.end : 0;
    uint32_t i = proxies.begin;
    for (; i + CHUNK <= proxies.end; i += CHUNK) {
        if (i + BOXES_AHEAD + CHUNK <= prefetch_limit) {
            PREFETCH_ITEMS(boxes + i + BOXES_AHEAD, CHUNK);
            CLAIM_ITEMS(buckets + i + BOXES_AHEAD, CHUNK);
        }
        for (uint32_t misfits = find_finest_buckets(&finest, range, boxes + i, buckets + i); misfits;
             misfits &= misfits - 1)
            buckets[i + lowest_bit(misfits)] = find_bucket(grid, boxes[i + lowest_bit(misfits)]);
    }
    for (; i < proxies.end; i++) buckets[i] = find_bucket(grid, boxes[i]);
}

FORCE_INLINE box_spread join_lanes(wide_box bounds, wide_vec2 reach) {
    aabb lane_bounds[LANES];
    float widths[LANES];
    float heights[LANES];
    wide_store_rows(&lane_bounds->min.x, (wide_row){bounds.min_x, bounds.min_y, bounds.max_x, bounds.max_y});
    wide_store(widths, reach.x);
    wide_store(heights, reach.y);
    box_spread spread = NO_SPREAD;
    for (uint32_t i = 0; i < LANES; i++)
        spread = join_spreads(spread, (box_spread){lane_bounds[i], {widths[i], heights[i]}});
    return spread;
}

static box_spread gather(moving_grid *grid, slot_run slots, bool distant) {
    const uint32_t prefetch_limit = distant ? slots.end : 0;
    const aabb *boxes = grid->boxes.items;
    const uint32_t *proxies = grid->proxies.items;
    float *edges[4] = {grid->edges[MIN_X].items, grid->edges[MIN_Y].items, grid->edges[MAX_X].items,
                       grid->edges[MAX_Y].items};
    box_spread spread = NO_SPREAD;
    uint32_t slot = slots.begin;
    for (size_t i = slot; i < min_index(slot + BOXES_AHEAD, prefetch_limit); i++) PREFETCH(&boxes[proxies[i]]);
    if (slots.end - slot >= 2 * LANES) {
        wide_box bounds = splat_box(NO_BOX);
        wide_vec2 reach = {wide_zero(), wide_zero()};
        for (; slot + LANES <= slots.end; slot += LANES) {
            if (slot + BOXES_AHEAD + LANES <= prefetch_limit) {
                UNROLL for (size_t i = 0; i < LANES; i++) PREFETCH(&boxes[proxies[slot + BOXES_AHEAD + i]]);
                UNROLL for (size_t side = 0; side < 4; side++) CLAIM(edges[side] + slot + BOXES_AHEAD);
            }
            uint32_t offsets[LANES];
            UNROLL for (uint32_t i = 0; i < LANES; i++) offsets[i] = proxies[slot + i] * (uint32_t)sizeof(aabb);
            wide_row box = wide_gather_at(boxes, offsets);
            wide_store(edges[MIN_X] + slot, box.x);
            wide_store(edges[MIN_Y] + slot, box.y);
            wide_store(edges[MAX_X] + slot, box.z);
            wide_store(edges[MAX_Y] + slot, box.w);
            bounds = (wide_box){wide_min(bounds.min_x, box.x), wide_min(bounds.min_y, box.y),
                                wide_max(bounds.max_x, box.z), wide_max(bounds.max_y, box.w)};
            reach = (wide_vec2){wide_max(reach.x, wide_sub(box.z, box.x)), wide_max(reach.y, wide_sub(box.w, box.y))};
        }
        spread = join_lanes(bounds, reach);
    }
    for (; slot < slots.end; slot++) {
        set_slot_box(grid, slot, boxes[proxies[slot]]);
        spread = join_spreads(spread, spread_of(boxes[proxies[slot]]));
    }
    return spread;
}

const sort_kernels KERNEL(crm_sort_kernels) = {find_buckets, gather};
