// Searching the hash. Following one bucket after another would stall on every link and mispredict the end of every
// list. So a search queues the heads of many buckets and advances them in turn, without a branch on what it reads.
#include "broadphase/cast.h"
#include "broadphase/slots.h"

enum {
    QUEUE_LENGTH = 128,
    // Rows are compared in this many low bits, which no range that is walked can span.
    ROW_MASK = INT32_MAX,
    // A cast visits what it has found after this many strips.
    STRIPS_AT_ONCE = 3,
};

// Stands for the row when a whole table is read, which meets no bucket twice.
#define ANY_ROW NO_INDEX

// An entry that was reached by way of a row, on behalf of a slot of the grid if there is one.
typedef struct lead {
    uint32_t entry, row, slot;
} lead;

typedef struct search {
    const hash_entry *entries;
    const uint32_t *buckets;
    const cell_level *level;
    uint32_t count;
    lead queue[QUEUE_LENGTH];
} search;

// Empties the queue. False stops the search.
typedef bool queue_reader(search *state, void *context);
typedef bool lead_test(const void *context, aabb box, uint32_t slot);
typedef bool lead_visitor(void *context, const hash_entry *entry, uint32_t slot);

FORCE_INLINE void start_search(search *state, const spatial_hash *hash, const cell_level *level) {
    state->entries = hash->entries.items;
    state->buckets = hash->buckets.items + level->first;
    state->level = level;
    state->count = 0;
}

// Each round takes one step down every list.
FORCE_INLINE bool follow_leads(search *state, lead_test *test, lead_visitor *visit, void *context) {
    const hash_entry *entries = state->entries;
    lead hits[QUEUE_LENGTH];
    uint32_t count = state->count;
    state->count = 0;
    while (count) {
        // Reading comes apart from packing: a store whose address waited for an entry would hold up the next read.
        uint32_t nexts[QUEUE_LENGTH];
        bool passed[QUEUE_LENGTH];
        for (uint32_t i = 0; i < count; i++) {
            const hash_entry *entry = &entries[state->queue[i].entry];
            passed[i] = test(context, entry->box, state->queue[i].slot);
            nexts[i] = entry->next;
        }
        uint32_t kept = 0;
        uint32_t hit_count = 0;
        for (uint32_t i = 0; i < count; i++) {
            lead next = state->queue[i];
            hits[hit_count] = next;
            hit_count += passed[i];
            next.entry = nexts[i];
            state->queue[kept] = next;
            kept += next.entry != NO_INDEX;
        }
        for (uint32_t i = 0; i < hit_count; i++) {
            const hash_entry *entry = &entries[hits[i].entry];
            // Two rows may share a bucket, and only the entry's own may report it.
            bool own = hits[i].row == ANY_ROW || hits[i].row == (row_at(state->level, entry->box.min.y) & ROW_MASK);
            if (own && !visit(context, entry, hits[i].slot)) return false;
        }
        count = kept;
    }
    return true;
}

FORCE_INLINE uint32_t queue_bucket(search *state, uint32_t count, uint32_t bucket, uint32_t row, uint32_t slot,
                                   bool wanted) {
    uint32_t head = state->buckets[bucket];
    state->queue[count] = (lead){head, row, slot};
    return count + (wanted & (head != NO_INDEX));
}

FORCE_INLINE bool queue_row(search *state, uint32_t bucket, uint32_t length, uint32_t row, uint32_t slot,
                            queue_reader *read, void *context) {
    for (uint32_t i = 0; i < length; i++) {
        if (state->count == QUEUE_LENGTH && !read(state, context)) return false;
        state->count = queue_bucket(state, state->count, (bucket + i) & (state->level->size - 1), row, slot, true);
    }
    return true;
}

FORCE_INLINE bool queue_level(search *state, uint32_t slot, queue_reader *read, void *context) {
    return queue_row(state, 0, state->level->size, ANY_ROW, slot, read, context);
}

FORCE_INLINE bool queue_rows(search *state, cell_range cells, uint32_t slot, queue_reader *read, void *context) {
    for (uint64_t row = cells.rows.first; row <= cells.rows.last; row++) {
        uint32_t bucket = bucket_at(state->level, cells.columns.first, row);
        if (!queue_row(state, bucket, (uint32_t)span_length(cells.columns), row & ROW_MASK, slot, read, context))
            return false;
    }
    return true;
}

// Queues a range of at most `columns` by `rows` cells. With constant bounds this has no branches.
FORCE_INLINE void queue_patch(search *state, cell_range cells, uint32_t columns, uint32_t rows, uint32_t slot) {
    uint32_t count = state->count;
    uint32_t mask = state->level->size - 1;
    UNROLL for (uint32_t y = 0; y < rows; y++) {
        uint64_t row = cells.rows.first + y;
        uint32_t bucket = bucket_at(state->level, cells.columns.first, row);
        UNROLL for (uint32_t x = 0; x < columns; x++) {
            bool wanted = (y <= cells.rows.last - cells.rows.first) & (x <= cells.columns.last - cells.columns.first);
            count = queue_bucket(state, count, (bucket + x) & mask, row & ROW_MASK, slot, wanted);
        }
    }
    state->count = count;
}

FORCE_INLINE bool queue_box(search *state, aabb box, uint32_t slot, queue_reader *read, void *context) {
    const cell_level *level = state->level;
    box = box_intersection(box, level->spread.bounds);
    if (!is_box(box)) return true;
    if (level->size == 1) return queue_level(state, slot, read, context);
    cell_range cells = cells_near(level, box);
    uint64_t extent = (cells.columns.last - cells.columns.first) | (cells.rows.last - cells.rows.first);
    if (extent < 2) {
        if (state->count > QUEUE_LENGTH - 4 && !read(state, context)) return false;
        queue_patch(state, cells, 2, 2, slot);
        return true;
    }
    if (outnumbers_buckets(level, cells, 0)) return queue_level(state, slot, read, context);
    return queue_rows(state, cells, slot, read, context);
}

typedef struct box_query {
    aabb box;
    box_visitor *visit;
    void *context;
} box_query;

FORCE_INLINE bool overlaps_query(const void *context, aabb box, uint32_t slot) {
    (void)slot;
    return aabb_overlaps(((const box_query *)context)->box, box);
}

FORCE_INLINE bool report_to_query(void *context, const hash_entry *entry, uint32_t slot) {
    (void)slot;
    const box_query *query = context;
    return query->visit(query->context, entry->id);
}

static bool read_for_query(search *state, void *context) {
    return follow_leads(state, overlaps_query, report_to_query, context);
}

bool crm_hash_query(const spatial_hash *hash, aabb box, box_visitor *visit, void *context) {
    box_query query = {box, visit, context};
    search state;
    for (const cell_level *level = hash->levels; level < hash->levels + hash->level_count; level++) {
        if (level->count == 0) continue;
        start_search(&state, hash, level);
        if (!queue_box(&state, box, 0, read_for_query, &query) || !read_for_query(&state, &query)) return false;
    }
    return true;
}

typedef struct slot_query {
    const moving_grid *grid;
    pair_batch *batch;
} slot_query;

FORCE_INLINE bool overlaps_slot(const void *context, aabb box, uint32_t slot) {
    return aabb_overlaps(slot_box(((const slot_query *)context)->grid, slot), box);
}

FORCE_INLINE bool report_pair(void *context, const hash_entry *entry, uint32_t slot) {
    const slot_query *query = context;
    add_pair(query->batch, slot_id(query->grid, slot), entry->id);
    return true;
}

static bool read_for_slots(search *state, void *context) {
    return follow_leads(state, overlaps_slot, report_pair, context);
}

void crm_hash_pair_slots(const spatial_hash *hash, const cell_level *level, const moving_grid *grid, slot_run slots,
                         pair_batch *batch) {
    slot_query query = {grid, batch};
    search state;
    start_search(&state, hash, level);
    for (uint32_t slot = slots.begin; slot < slots.end; slot++)
        queue_box(&state, slot_box(grid, slot), slot, read_for_slots, &query);
    read_for_slots(&state, &query);
}

typedef struct cast_query {
    cast_path path;
    strip_walk walk;
    const cell_level *level;
    // The strip that the leads in the queue were found for, on the walking axis, is this far and their `slot` on.
    uint64_t first_strip;
    uint64_t strip_width;
    cast_queue candidates;
} cast_query;

FORCE_INLINE bool near_path(const void *context, aabb box, uint32_t slot) {
    (void)slot;
    return between_flanks(&((const cast_query *)context)->path, box);
}

FORCE_INLINE bool report_to_cast(void *context, const hash_entry *entry, uint32_t slot) {
    cast_query *query = context;
    uint64_t first = query->walk.backward ? query->first_strip - slot : query->first_strip + slot;
    bool own = cell_along(&query->walk, query->level, entry->box) - first < query->strip_width;
    if (own & within_path_bounds(&query->path, entry->box))
        queue_candidate(&query->path, &query->candidates, entry->box, entry->id);
    return !path_is_stopped(&query->path);
}

static bool read_for_cast(search *state, void *context) {
    cast_query *query = context;
    follow_leads(state, near_path, report_to_cast, context);
    visit_queue(&query->path, &query->candidates);
    return !path_is_stopped(&query->path);
}

// Queues the next few strips, which are one cell wide until the walk gives up. False when the path has ended.
FORCE_INLINE bool queue_strips(search *state, cast_query *query) {
    for (uint32_t i = 0; i < STRIPS_AT_ONCE; i++) {
        strip next;
        if (i > 0 && query->walk.budget <= 0) return true;
        if (!next_strip(&query->walk, &query->path, 1, &next)) return false;
        if (i == 0) {
            query->first_strip = next.along.first;
            query->strip_width = span_length(next.along);
        }
        cell_range cells = strip_cells(&query->walk, next);
        if (query->strip_width == 1 && span_length(next.across) <= 3 && state->count <= QUEUE_LENGTH - 3) {
            if (query->walk.along)
                queue_patch(state, cells, 3, 1, i);
            else
                queue_patch(state, cells, 1, 3, i);
        } else if (outnumbers_buckets(state->level, cells, 0)) {
            queue_level(state, i, read_for_cast, query);
        } else {
            queue_rows(state, cells, i, read_for_cast, query);
        }
    }
    return true;
}

static void cast_through_list(const spatial_hash *hash, const cell_level *level, cast_query *query) {
    for (uint32_t index = hash->buckets.items[level->first]; index != NO_INDEX;) {
        const hash_entry *entry = &hash->entries.items[index];
        if (within_path_bounds(&query->path, entry->box) & between_flanks(&query->path, entry->box))
            queue_candidate(&query->path, &query->candidates, entry->box, entry->id);
        index = entry->next;
    }
    visit_queue(&query->path, &query->candidates);
}

float crm_hash_cast(const spatial_hash *hash, box_cast cast, cast_visitor *visit, void *context) {
    if (hash->count == 0) return cast.max_fraction;
    cast_query query;
    start_path(&query.path, cast, visit, context);
    query.candidates.count = 0;
    search state;
    for (const cell_level *level = hash->levels; level < hash->levels + hash->level_count; level++) {
        if (level->count == 0 || !within_path_bounds(&query.path, level->spread.bounds)) continue;
        if (level->size == 1) {
            cast_through_list(hash, level, &query);
            continue;
        }
        query.level = level;
        start_search(&state, hash, level);
        for (bool more = start_walk(&query.walk, &query.path, level); more;) {
            more = queue_strips(&state, &query);
            read_for_cast(&state, &query);
        }
    }
    return query.path.max_fraction;
}
