// Searching the hash. Following one bucket after another would stall on every link and mispredict the end of every
// list. So a search queues the heads of its buckets and advances them in turn, without a branch on what it reads.
#include "broadphase/cast.h"
#include "broadphase/slots.h"

enum { MOST_LEADS = 64 };

// Entries that are yet to be tested, each with the rest of its list.
typedef struct lead_queue {
    const hash_entry *entries;
    const uint32_t *heads;
    size_t count;
    uint32_t leads[MOST_LEADS];
} lead_queue;

// Empties the queue. False stops the search.
typedef bool queue_reader(lead_queue *queue, void *context);
typedef bool box_test(const void *context, const aabb *box);
typedef bool entry_visitor(void *context, const hash_entry *entry);

FORCE_INLINE void start_queue(lead_queue *queue, const spatial_hash *hash, const cell_level *level) {
    queue->entries = hash->entries.items;
    queue->heads = hash->buckets.items + level->first;
    queue->count = 0;
}

FORCE_INLINE bool follow_leads(lead_queue *queue, box_test *test, entry_visitor *visit, void *context) {
    const hash_entry *entries = queue->entries;
    size_t front = 0;
    size_t back = queue->count;
    queue->count = 0;
    while (front < back) {
        const hash_entry *hits[MOST_LEADS];
        size_t hit_count = 0;
        for (; (front < back) & (hit_count < MOST_LEADS); front++) {
            const hash_entry *entry = &entries[queue->leads[front % MOST_LEADS]];
            queue->leads[back % MOST_LEADS] = entry->next;
            back += entry->next != NO_INDEX;
            hits[hit_count] = entry;
            hit_count += test(context, &entry->box);
        }
        for (size_t i = 0; i < hit_count; i++)
            if (!visit(context, hits[i])) return false;
    }
    return true;
}

// Queues a few cells, from one cell on by constant steps. With a constant count this has no branches.
FORCE_INLINE void queue_cells(lead_queue *queue, const cell_level *level, uint64_t column, uint64_t row, bool upward,
                              uint32_t cells, uint32_t wanted) {
    size_t count = queue->count;
    UNROLL for (uint32_t i = 0; i < cells; i++) {
        uint32_t head = queue->heads[bucket_at(level, column + (upward ? 0 : i), row + (upward ? i : 0))];
        queue->leads[count] = head;
        count += (head != NO_INDEX) & (i < wanted);
        PREFETCH(queue->entries + (head + (head == NO_INDEX))); // an empty bucket wraps round to entry 0
    }
    queue->count = count;
}

FORCE_INLINE bool queue_row(lead_queue *queue, const cell_level *level, uint64_t column, uint64_t row, uint64_t length,
                            queue_reader *read, void *context) {
    for (uint64_t i = 0; i < length; i++) {
        if (queue->count == MOST_LEADS && !read(queue, context)) return false;
        queue_cells(queue, level, column + i, row, false, 1, 1);
    }
    return true;
}

FORCE_INLINE bool queue_level(lead_queue *queue, const cell_level *level, queue_reader *read, void *context) {
    return queue_row(queue, level, 0, 0, level->size, read, context);
}

typedef struct box_query {
    aabb box;
    box_visitor *visit;
    void *context;
} box_query;

FORCE_INLINE bool overlaps_query(const void *context, const aabb *box) {
    return aabb_overlaps(((const box_query *)context)->box, *box);
}

FORCE_INLINE bool report_to_query(void *context, const hash_entry *entry) {
    const box_query *query = context;
    return query->visit(query->context, entry->id);
}

static bool read_for_query(lead_queue *queue, void *context) {
    return follow_leads(queue, overlaps_query, report_to_query, context);
}

FORCE_INLINE bool queue_box(lead_queue *queue, const cell_level *level, box_query *query) {
    if (level->size == 1) return queue_level(queue, level, read_for_query, query);
    cell_range cells = cells_near(level, box_intersection(query->box, level->spread.bounds));
    if (!is_walkable(level, cells)) return queue_level(queue, level, read_for_query, query);
    uint32_t columns = (uint32_t)span_length(cells.columns);
    if (columns <= 2 && span_length(cells.rows) <= 2) {
        queue_cells(queue, level, cells.columns.first, cells.rows.first, false, 2, columns);
        queue_cells(queue, level, cells.columns.first, cells.rows.last, false, 2,
                    columns * (cells.rows.first < cells.rows.last));
        return true;
    }
    for (uint64_t row = cells.rows.first; row <= cells.rows.last; row++)
        if (!queue_row(queue, level, cells.columns.first, row, columns, read_for_query, query)) return false;
    return true;
}

bool crm_hash_query_level(const spatial_hash *hash, const cell_level *level, aabb box, box_visitor *visit,
                          void *context) {
    box_query query = {box, visit, context};
    lead_queue queue;
    start_queue(&queue, hash, level);
    return queue_box(&queue, level, &query) && follow_leads(&queue, overlaps_query, report_to_query, &query);
}

bool crm_hash_query(const spatial_hash *hash, aabb box, box_visitor *visit, void *context) {
    for (const cell_level *level = hash->levels; level < hash->levels + hash->level_count; level++) {
        if (level->count && aabb_overlaps(box, level->spread.bounds) &&
            !crm_hash_query_level(hash, level, box, visit, context))
            return false;
    }
    return true;
}

typedef struct cast_query {
    cast_path path;
    const cell_level *level;
    strip_walk walk;
    strip cells;
    cast_queue candidates;
} cast_query;

FORCE_INLINE bool near_path(const void *context, const aabb *box) {
    return between_flanks(&((const cast_query *)context)->path, box);
}

// A bucket also holds cells of other strips, and only a box's own strip may report it.
FORCE_INLINE bool report_to_cast(void *context, const hash_entry *entry) {
    cast_query *query = context;
    if (within_path_bounds(&query->path, entry->box) &&
        span_holds(query->cells.along, cell_along(&query->walk, query->level, entry->box)))
        queue_candidate(&query->path, &query->candidates, entry->box, entry->id);
    return !path_is_stopped(&query->path);
}

static bool read_for_cast(lead_queue *queue, void *context) {
    return follow_leads(queue, near_path, report_to_cast, context);
}

FORCE_INLINE void queue_strip(lead_queue *queue, cast_query *query) {
    const cell_level level = *query->level;
    const strip cells = query->cells;
    if (span_length(cells.along) != STRIP_WIDTH) {
        queue_level(queue, &level, read_for_cast, query);
        return;
    }
    for (uint64_t across = cells.across.first; across <= cells.across.last; across++) {
        if (queue->count + STRIP_WIDTH > MOST_LEADS && !read_for_cast(queue, query)) return;
        if (query->walk.along)
            queue_cells(queue, &level, across, cells.along.first, true, STRIP_WIDTH, STRIP_WIDTH);
        else
            queue_cells(queue, &level, cells.along.first, across, false, STRIP_WIDTH, STRIP_WIDTH);
    }
}

static void cast_through_list(const spatial_hash *hash, const cell_level *level, cast_query *query) {
    for (uint32_t index = hash->buckets.items[level->first]; index != NO_INDEX;) {
        const hash_entry *entry = &hash->entries.items[index];
        if (within_path_bounds(&query->path, entry->box) && between_flanks(&query->path, &entry->box))
            queue_candidate(&query->path, &query->candidates, entry->box, entry->id);
        index = entry->next;
    }
    visit_queue(&query->path, &query->candidates);
}

static void cast_through_cells(const spatial_hash *hash, const cell_level *level, cast_query *query) {
    if (!start_walk(&query->walk, &query->path, level)) return;
    lead_queue queue;
    start_queue(&queue, hash, level);
    query->level = level;
    while (next_strip(&query->walk, &query->path, level, &query->cells)) {
        queue_strip(&queue, query);
        read_for_cast(&queue, query);
        visit_queue(&query->path, &query->candidates);
    }
}

float crm_hash_cast(const spatial_hash *hash, box_cast cast, cast_visitor *visit, void *context) {
    if (hash->count == 0) return cast.max_fraction;
    cast_query query;
    start_path(&query.path, cast, visit, context);
    query.candidates.count = 0;
    for (const cell_level *level = hash->levels; level < hash->levels + hash->level_count; level++) {
        if (level->count == 0 || !within_path_bounds(&query.path, level->spread.bounds)) continue;
        if (level->size == 1)
            cast_through_list(hash, level, &query);
        else
            cast_through_cells(hash, level, &query);
    }
    return query.path.max_fraction;
}
