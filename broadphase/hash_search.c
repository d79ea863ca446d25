// Searching the hash for one box, or along one path.
#include "broadphase/cast.h"
#include "broadphase/slots.h"

enum { MOST_LEADS = 64 };

static inline bool query_buckets(const spatial_hash *hash, const cell_level *level, uint32_t first, uint32_t count,
                                 aabb box, box_visitor *visit, void *context) {
    const uint32_t *heads = hash->buckets.items + level->first;
    const hash_entry *entries = hash->entries.items;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t index = heads[(first + i) & (level->size - 1)]; index != NO_INDEX; index = entries[index].next)
            if (aabb_overlaps(box, entries[index].box) && !visit(context, entries[index].id)) return false;
    }
    return true;
}

bool crm_hash_query_level(const spatial_hash *hash, const cell_level *level, aabb box, box_visitor *visit,
                          void *context) {
    cell_range cells = cells_near(level, box_intersection(box, level->spread.bounds));
    if (!is_walkable(level, cells)) return query_buckets(hash, level, 0, level->size, box, visit, context);
    for (uint64_t row = cells.rows.first; row <= cells.rows.last; row++) {
        uint32_t bucket = bucket_at(level, cells.columns.first, row);
        if (!query_buckets(hash, level, bucket, (uint32_t)span_length(cells.columns), box, visit, context))
            return false;
    }
    return true;
}

bool crm_hash_query(const spatial_hash *hash, aabb box, box_visitor *visit, void *context) {
    for (const cell_level *level = hash->levels; level < hash->levels + hash->level_count; level++) {
        if (level->count && aabb_overlaps(box, level->spread.bounds) &&
            !crm_hash_query_level(hash, level, box, visit, context))
            return false;
    }
    return true;
}

// A cast reads many buckets, scattered over memory. Following one list after another would stall on every link and
// mispredict every end, so it queues the heads of a strip and advances them in turn, with no branch on what it reads.
typedef struct cast_query {
    const hash_entry *entries;
    const uint32_t *heads;
    const cell_level *level;
    cast_path path;
    strip_walk walk;
    strip cells;
    size_t lead_count;
    uint32_t leads[MOST_LEADS]; // entries yet to be tested, each with the rest of its list
    cast_queue candidates;
} cast_query;

// A bucket also holds cells of other strips, and only a box's own strip may report it.
static inline void consider_entry(cast_query *query, const hash_entry *entry) {
    if (within_path_bounds(&query->path, entry->box) && in_strip(&query->walk, query->cells, query->level, entry->box))
        queue_candidate(&query->path, &query->candidates, entry->box, entry->id);
}

static void follow_leads(cast_query *query) {
    size_t front = 0;
    size_t back = query->lead_count;
    query->lead_count = 0;
    while (front < back && !path_is_stopped(&query->path)) {
        const hash_entry *hits[MOST_LEADS];
        size_t hit_count = 0;
        for (; (front < back) & (hit_count < MOST_LEADS); front++) {
            const hash_entry *entry = &query->entries[query->leads[front % MOST_LEADS]];
            query->leads[back % MOST_LEADS] = entry->next;
            back += entry->next != NO_INDEX;
            hits[hit_count] = entry;
            hit_count += between_flanks(&query->path, &entry->box);
        }
        for (size_t i = 0; i < hit_count; i++) consider_entry(query, hits[i]);
    }
}

// Queues `count` cells from one on, to the right or upward.
FORCE_INLINE void queue_cells(cast_query *query, const cell_level *level, uint64_t column, uint64_t row, bool upward,
                              uint32_t count) {
    if (query->lead_count + count > MOST_LEADS) follow_leads(query);
    size_t lead_count = query->lead_count;
    UNROLL for (uint32_t i = 0; i < count; i++) {
        uint32_t head = query->heads[bucket_at(level, column + (upward ? 0 : i), row + (upward ? i : 0))];
        query->leads[lead_count] = head;
        lead_count += head != NO_INDEX;
        PREFETCH(query->entries + (head + (head == NO_INDEX))); // an empty bucket wraps round to entry 0
    }
    query->lead_count = lead_count;
}

FORCE_INLINE void queue_strip(cast_query *query) {
    const cell_level level = *query->level;
    const strip cells = query->cells;
    if (span_length(cells.along) != STRIP_WIDTH) {
        for (uint32_t bucket = 0; bucket < level.size && !path_is_stopped(&query->path); bucket++)
            queue_cells(query, &level, bucket, 0, false, 1);
        return;
    }
    for (uint64_t across = cells.across.first; across <= cells.across.last; across++) {
        if (query->walk.along)
            queue_cells(query, &level, across, cells.along.first, true, STRIP_WIDTH);
        else
            queue_cells(query, &level, cells.along.first, across, false, STRIP_WIDTH);
    }
}

static void cast_through_list(cast_query *query) {
    for (uint32_t index = query->heads[0]; index != NO_INDEX; index = query->entries[index].next) {
        const hash_entry *entry = &query->entries[index];
        if (within_path_bounds(&query->path, entry->box) && between_flanks(&query->path, &entry->box))
            queue_candidate(&query->path, &query->candidates, entry->box, entry->id);
    }
    visit_queue(&query->path, &query->candidates);
}

static void cast_through_cells(cast_query *query) {
    if (!start_walk(&query->walk, &query->path, query->level)) return;
    while (next_strip(&query->walk, &query->path, query->level, &query->cells)) {
        queue_strip(query);
        follow_leads(query);
        visit_queue(&query->path, &query->candidates);
    }
}

float crm_hash_cast(const spatial_hash *hash, box_cast cast, cast_visitor *visit, void *context) {
    if (hash->count == 0) return cast.max_fraction;
    cast_query query;
    start_path(&query.path, cast, visit, context);
    query.entries = hash->entries.items;
    query.lead_count = query.candidates.count = 0;
    for (const cell_level *level = hash->levels; level < hash->levels + hash->level_count; level++) {
        if (level->count == 0 || !within_path_bounds(&query.path, level->spread.bounds)) continue;
        query.level = level;
        query.heads = hash->buckets.items + level->first;
        if (level->size == 1)
            cast_through_list(&query);
        else
            cast_through_cells(&query);
    }
    return query.path.max_fraction;
}
