// Searching the hash. For one box, plain loops beat a list of leads: the processor runs ahead into the next buckets.
#include "broadphase/kernels.h"

FORCE_INLINE bool query_bucket(const hash_entry *entries, uint32_t head, aabb box, box_visitor *visit, void *context) {
    for (uint32_t index = head; index != NO_INDEX; index = entries[index].next)
        if (aabb_overlaps(box, entries[index].box) && !visit(context, entries[index].id)) return false;
    return true;
}

FORCE_INLINE bool query_level(const spatial_hash *hash, const cell_level *level, aabb box, box_visitor *visit,
                              void *context) {
    const uint32_t *heads = hash->buckets.items + level->first;
    if (level->size == 1) return query_bucket(hash->entries.items, heads[0], box, visit, context);
    cell_range cells = cells_near(level, box_intersection(box, level->spread.bounds));
    if (!is_walkable(level, cells)) cells = every_bucket(level);
    for (uint64_t row = cells.rows.first; row <= cells.rows.last; row++) {
        uint32_t bucket = bucket_at(level, cells.columns.first, row);
        const uint32_t end = bucket + (uint32_t)span_length(cells.columns);
        do {
            if (!query_bucket(hash->entries.items, heads[bucket & (level->size - 1)], box, visit, context))
                return false;
        } while (++bucket < end);
    }
    return true;
}

bool crm_hash_query_level(const spatial_hash *hash, const cell_level *level, aabb box, box_visitor *visit,
                          void *context) {
    return query_level(hash, level, box, visit, context);
}

bool crm_hash_query(const spatial_hash *hash, aabb box, box_visitor *visit, void *context) {
    for (uint32_t levels = hash->occupied; levels; levels &= levels - 1) {
        const cell_level *level = &hash->levels[lowest_bit(levels)];
        if (aabb_overlaps(box, level->spread.bounds) && !query_level(hash, level, box, visit, context)) return false;
    }
    return true;
}

float crm_hash_cast(const spatial_hash *hash, box_cast cast, cast_visitor *visit, void *context) {
    return hash->count ? PICK_KERNELS(crm_cast_kernels, hash->isa)->hash(hash, hash->occupied, &cast, visit, context)
                       : cast.max_fraction;
}

void crm_hash_cast_bundle(const spatial_hash *hash, const ray_bundle *bundle) {
    if (hash->count) PICK_KERNELS(crm_bundle_kernels, hash->isa)->cast(hash, bundle);
}
