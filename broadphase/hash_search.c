// Searching the hash.
#include "broadphase/buckets.h"
#include "broadphase/chart.h"
#include "broadphase/kernels.h"

typedef struct id_report {
    box_visitor *visit;
    void *context;
} id_report;

FORCE_INLINE bool report_entry(void *context, const hash_entry *entry) {
    const id_report *report = context;
    return report->visit(report->context, entry->id);
}

FORCE_INLINE bool query_level(const spatial_hash *hash, const cell_level *level, aabb box, box_visitor *visit,
                              void *context) {
    return search_buckets(hash, level, box, report_entry, &(id_report){visit, context});
}

bool crm_hash_query_level(const spatial_hash *hash, const cell_level *level, aabb box, box_visitor *visit,
                          void *context) {
    return query_level(hash, level, box, visit, context);
}

bool crm_hash_query(const spatial_hash *hash, aabb box, box_visitor *visit, void *context) {
    for (uint32_t levels = levels_in(hash, &box); levels; levels &= levels - 1) {
        const cell_level *level = &hash->levels[lowest_bit(levels)];
        if (aabb_overlaps(box, level->spread.bounds) && !query_level(hash, level, box, visit, context)) return false;
    }
    return true;
}

void crm_hash_cast(const spatial_hash *hash, box_cast *cast, cast_visitor *visit, void *context) {
    if (hash->count == 0 || cast->max_fraction < 0) return;
    cast->max_fraction = PICK_KERNELS(crm_cast_kernels, hash->isa)->hash(hash, hash->occupied, cast, visit, context);
}

void crm_hash_cast_bundle(const spatial_hash *hash, const ray_bundle *bundle) {
    if (hash->count) PICK_KERNELS(crm_bundle_kernels, hash->isa)->cast(hash, bundle);
}
