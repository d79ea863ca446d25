// The inner loops of the moving grid: one box against a block of sorted ones. Pair finding only notes which lanes of a
// block overlapped, and turns many notes into pairs at once, so that no branch depends on an overlap.
#include "base/simd.h"
#include "broadphase/slots.h"

enum {
    MOST_NOTES = 128,
    // How many slots ahead the gather asks for a box.
    PREFETCH_DISTANCE = 32,
};

typedef struct wide_box {
    wide min_x, min_y, max_x, max_y;
} wide_box;

typedef struct edge_arrays {
    const float *min_x, *min_y, *max_x, *max_y;
} edge_arrays;

// Bit i of `lanes` says that `slot` overlaps slot `block + i`.
typedef struct note {
    uint32_t slot, block, lanes;
} note;

FORCE_INLINE edge_arrays edges_of(const moving_grid *grid) {
    return (edge_arrays){grid->edges[MIN_X].items, grid->edges[MIN_Y].items, grid->edges[MAX_X].items,
                         grid->edges[MAX_Y].items};
}

FORCE_INLINE wide_box splat_box(aabb box) {
    return (wide_box){wide_splat(box.min.x), wide_splat(box.min.y), wide_splat(box.max.x), wide_splat(box.max.y)};
}

FORCE_INLINE wide_box splat_slot(edge_arrays edges, uint32_t slot) {
    return splat_box((aabb){{edges.min_x[slot], edges.min_y[slot]}, {edges.max_x[slot], edges.max_y[slot]}});
}

// A bit for each slot that overlaps the box, of the block from `begin` and short of `end`.
FORCE_INLINE uint32_t overlaps_in_block(edge_arrays edges, wide_box box, size_t begin, size_t end) {
    uint32_t length = min_index((uint32_t)(end - begin), BLOCK);
    uint32_t lanes = 0;
    for (uint32_t i = 0; i < (LANES > 1 ? BLOCK : length); i += LANES) {
        wide_mask x = mask_and(wide_less_equal(box.min_x, wide_load(edges.max_x + begin + i)),
                               wide_less_equal(wide_load(edges.min_x + begin + i), box.max_x));
        wide_mask y = mask_and(wide_less_equal(box.min_y, wide_load(edges.max_y + begin + i)),
                               wide_less_equal(wide_load(edges.min_y + begin + i), box.max_y));
        lanes |= mask_bits(mask_and(x, y)) << i;
    }
    return lanes & ((1U << length) - 1);
}

static box_spread gather(moving_grid *grid, slot_run slots) {
    const aabb *boxes = grid->boxes.items;
    const uint32_t *proxies = grid->proxies.items;
    float *edges[4] = {grid->edges[MIN_X].items, grid->edges[MIN_Y].items, grid->edges[MAX_X].items,
                       grid->edges[MAX_Y].items};
    box_spread spread = NO_SPREAD;
    uint32_t slot = slots.begin;
    if (slots.end - slot >= 2 * BLOCK) {
        wide_box bounds = splat_box(NO_BOX);
        wide_vec2 reach = {wide_zero(), wide_zero()};
        for (; slot + LANES <= slots.end; slot += LANES) {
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
        aabb lane_bounds[LANES];
        float widths[LANES];
        float heights[LANES];
        wide_store_rows(&lane_bounds->min.x, (wide_row){bounds.min_x, bounds.min_y, bounds.max_x, bounds.max_y});
        wide_store(widths, reach.x);
        wide_store(heights, reach.y);
        for (uint32_t i = 0; i < LANES; i++)
            spread = join_spreads(spread, (box_spread){lane_bounds[i], {widths[i], heights[i]}});
    }
    for (; slot < slots.end; slot++) {
        set_slot_box(grid, slot, boxes[proxies[slot]]);
        spread = join_spreads(spread, spread_of(boxes[proxies[slot]]));
    }
    return spread;
}

// Two rows may share a bucket, so with a `row` given only its own boxes are visited.
FORCE_INLINE bool search_run(const moving_grid *grid, const cell_level *level, wide_box box, slot_run run,
                             const uint64_t *row, slot_visitor *visit, void *context) {
    edge_arrays edges = edges_of(grid);
    uint32_t block = run.begin;
    do {
        for (uint32_t lanes = overlaps_in_block(edges, box, block, run.end); lanes; lanes &= lanes - 1) {
            uint32_t slot = block + lowest_bit(lanes);
            if ((!row || row_at(level, edges.min_y[slot]) == *row) && !visit(context, slot)) return false;
        }
        block += BLOCK;
    } while (block < run.end);
    return true;
}

FORCE_INLINE bool search_cells(const moving_grid *grid, const cell_level *level, cell_range cells, aabb box,
                               slot_visitor *visit, void *context) {
    wide_box wanted = splat_box(box);
    if (outnumbers_buckets(level, cells, ROW_COST))
        return search_run(grid, level, wanted, level_slots(grid, level), NULL, visit, context);
    for (uint64_t row = cells.rows.first; row <= cells.rows.last; row++) {
        slot_run runs[2];
        bucket_runs(grid, level, bucket_at(level, cells.columns.first, row), (uint32_t)span_length(cells.columns),
                    runs);
        if (!search_run(grid, level, wanted, runs[0], &row, visit, context)) return false;
        if (runs[1].begin < runs[1].end && !search_run(grid, level, wanted, runs[1], &row, visit, context))
            return false;
    }
    return true;
}

FORCE_INLINE bool search_level(const moving_grid *grid, const cell_level *level, aabb box, slot_visitor *visit,
                               void *context) {
    box = box_intersection(box, level->spread.bounds);
    if (!is_box(box)) return true;
    if (level->size == 1)
        return search_run(grid, level, splat_box(box), level_slots(grid, level), NULL, visit, context);
    return search_cells(grid, level, cells_near(level, box), box, visit, context);
}

static bool search(const moving_grid *grid, const cell_level *level, const cell_range *cells, const aabb *box,
                   slot_visitor *visit, void *context) {
    return search_cells(grid, level, *cells, *box, visit, context);
}

typedef struct id_query {
    const moving_grid *grid;
    box_visitor *visit;
    void *context;
} id_query;

FORCE_INLINE bool report_id(void *context, uint32_t slot) {
    const id_query *query = context;
    return query->visit(query->context, slot_id(query->grid, slot));
}

static bool query(const moving_grid *grid, aabb box, box_visitor *visit, void *context) {
    id_query state = {grid, visit, context};
    for (const cell_level *level = grid->levels; level < grid->levels + grid->level_count; level++)
        if (level->count && !search_level(grid, level, box, report_id, &state)) return false;
    return true;
}

typedef struct partner_search {
    const moving_grid *grid;
    pair_batch *batch;
    uint32_t seeker; // a slot, or the id of an outsider
} partner_search;

FORCE_INLINE bool pair_with_slot(void *context, uint32_t slot) {
    const partner_search *state = context;
    if (slot_tag(state->grid, slot) != slot_tag(state->grid, state->seeker))
        add_pair(state->batch, slot_id(state->grid, state->seeker), slot_id(state->grid, slot));
    return true;
}

FORCE_INLINE bool pair_with_outsider(void *context, uint32_t slot) {
    const partner_search *state = context;
    add_pair(state->batch, slot_id(state->grid, slot), state->seeker);
    return true;
}

static void pair_across(const moving_grid *grid, const cell_level *level, slot_run slots, pair_batch *batch) {
    wide_box bounds = splat_box(level->spread.bounds);
    for (uint32_t block = slots.begin; block < slots.end; block += BLOCK) {
        for (uint32_t lanes = overlaps_in_block(edges_of(grid), bounds, block, slots.end); lanes; lanes &= lanes - 1) {
            partner_search state = {grid, batch, block + lowest_bit(lanes)};
            search_level(grid, level, slot_box(grid, state.seeker), pair_with_slot, &state);
        }
    }
}

static void pair_outsider(const moving_grid *grid, const cell_level *level, aabb box, uint32_t id, pair_batch *batch) {
    partner_search state = {grid, batch, id};
    search_level(grid, level, box, pair_with_outsider, &state);
}

// Each round takes one lane from every note.
static void pair_notes(const moving_grid *grid, note *notes, uint32_t count, pair_batch *batch) {
    const uint32_t *proxies = grid->proxies.items;
    const uint32_t *ids = grid->ids.items;
    const uint32_t *tags = grid->tags.items;
    while (count) {
        if (batch->count + count > PAIR_BATCH) flush_pairs(batch);
        id_pair *pair = batch->pairs + batch->count;
        note *kept = notes;
        for (uint32_t i = 0; i < count; i++) {
            note next = notes[i];
            uint32_t a = proxies[next.slot];
            uint32_t b = proxies[next.block + lowest_bit(next.lanes)];
            *pair = (id_pair){ids[a], ids[b]};
            pair += tags[a] != tags[b];
            next.lanes &= next.lanes - 1;
            *kept = next;
            kept += next.lanes != 0;
        }
        batch->count = (uint32_t)(pair - batch->pairs);
        count = (uint32_t)(kept - notes);
    }
}

typedef struct notebook {
    const moving_grid *grid;
    pair_batch *batch;
    note notes[MOST_NOTES];
} notebook;

// Takes and returns the number of notes.
FORCE_INLINE uint32_t note_run(notebook *book, uint32_t count, edge_arrays edges, wide_box box, uint32_t slot,
                               slot_run run) {
    uint32_t block = run.begin;
    do {
        uint32_t lanes = overlaps_in_block(edges, box, block, run.end);
        book->notes[count] = (note){slot, block, lanes};
        count += lanes != 0;
        if (count == MOST_NOTES) {
            pair_notes(book->grid, book->notes, count, book->batch);
            count = 0;
        }
        block += BLOCK;
    } while (block < run.end);
    return count;
}

static void pair_within(const moving_grid *grid, const cell_level *level, slot_run slots, pair_batch *batch) {
    notebook book;
    book.grid = grid;
    book.batch = batch;
    uint32_t count = 0;
    const edge_arrays edges = edges_of(grid);
    const cell_level cells = *level;
    const uint32_t *starts = grid->starts.items + cells.first;
    for (uint32_t slot = slots.begin; slot < slots.end; slot++) {
        wide_box box = splat_slot(edges, slot);
        if (cells.size == 1) {
            count = note_run(&book, count, edges, box, slot, (slot_run){slot + 1, starts[1]});
            continue;
        }
        uint64_t column = column_at(&cells, edges.min_x[slot]);
        uint64_t row = row_at(&cells, edges.min_y[slot]);
        uint32_t own = bucket_at(&cells, column, row);
        uint32_t above = bucket_at(&cells, column - 1, row + 1);
        if (max_index(own, above) + 3 <= cells.size) {
            count = note_run(&book, count, edges, box, slot, (slot_run){slot + 1, starts[own + 2]});
            count = note_run(&book, count, edges, box, slot, (slot_run){starts[above], starts[above + 3]});
        } else {
            slot_run runs[4];
            runs_ahead(grid, level, slot, runs);
            for (size_t i = 0; i < COUNT_OF(runs); i++) count = note_run(&book, count, edges, box, slot, runs[i]);
        }
    }
    pair_notes(grid, book.notes, count, batch);
}

const grid_kernels KERNEL(crm_grid_kernels) = {gather, search, query, pair_within, pair_across, pair_outsider};
