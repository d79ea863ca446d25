// Searching a level of the hash for one box. Plain loops beat a list of leads at that: the processor runs ahead into
// the next buckets.
#pragma once
#include "broadphase/cells.h"
#include "broadphase/hash.h"

// Returns false to stop the search.
typedef bool entry_visitor(void *context, const hash_entry *entry);

FORCE_INLINE bool search_bucket(const hash_entry *entries, uint32_t head, aabb box, entry_visitor *visit,
                                void *context) {
    for (uint32_t index = head; index != NO_INDEX; index = entries[index].next)
        if (aabb_overlaps(box, entries[index].box) && !visit(context, &entries[index])) return false;
    return true;
}

// The box overlaps the level's bounds. False if the visitor stopped it.
FORCE_INLINE bool search_buckets(const spatial_hash *hash, const cell_level *level, aabb box, entry_visitor *visit,
                                 void *context) {
    const uint32_t *heads = hash->buckets.items + level->first;
    if (level->size == 1) return search_bucket(hash->entries.items, heads[0], box, visit, context);
    cell_range cells = cells_near(level, box_intersection(box, level->spread.bounds));
    if (!is_walkable(level, cells)) cells = every_bucket(level);
    for (uint64_t row = cells.rows.first; row <= cells.rows.last; row++) {
        uint32_t bucket = bucket_at(level, cells.columns.first, row);
        const uint32_t end = bucket + (uint32_t)span_length(cells.columns);
        do {
            if (!search_bucket(hash->entries.items, heads[bucket & (level->size - 1)], box, visit, context))
                return false;
        } while (++bucket < end);
    }
    return true;
}
