// Casting a bundle of rays through a hash. One ray alone waits for each bucket and each entry, and mispredicts the end
// of every loop. So in each round every ray takes one line of cells, and each stage runs over all of them.
#include "broadphase/slabs.h"
#include "broadphase/strips.h"

enum {
    // A line seldom has more cells.
    CELLS_AT_ONCE = 3,
    MOST_LEADS = CELLS_AT_ONCE * MOST_BUNDLED_RAYS,
};

typedef struct ray_row {
    vec2 origin, inverse;
} ray_row;

typedef struct bundle_cast {
    const spatial_hash *hash;
    const ray_bundle *bundle;
    float max_fraction; // of any ray
    ray_row rows[MOST_BUNDLED_RAYS];
    strip_walk walks[MOST_BUNDLED_RAYS];
    uint32_t walker_count, walkers[MOST_BUNDLED_RAYS]; // the rays that are still walking
    // Entries yet to be tested, each with the rest of its bucket, and their rays; by their offsets in bytes. Each
    // starts as a bucket.
    uint32_t lead_count, lead_entries[MOST_LEADS + LANES], lead_rays[MOST_LEADS + LANES];
    uint32_t crossing_count;
    ray_crossing crossings[MOST_CROSSINGS];
} bundle_cast;

static void report_crossings(bundle_cast *cast) {
    if (cast->crossing_count) cast->bundle->visit(cast->bundle->context, cast->crossings, cast->crossing_count);
    cast->crossing_count = 0;
}

static void test_leads(bundle_cast *cast) {
    const hash_entry *entries = cast->hash->entries.items;
    for (uint32_t i = 0; i < LANES; i++)
        cast->lead_entries[cast->lead_count + i] = cast->lead_rays[cast->lead_count + i] = 0;
    for (uint32_t first = 0; first < cast->lead_count; first += CHUNK) {
        uint32_t length = min_index(cast->lead_count - first, CHUNK);
        float fractions[CHUNK];
        uint32_t hits = 0;
        for (uint32_t i = 0; i < length; i += LANES) {
            wide_row box = wide_gather_at(entries, cast->lead_entries + first + i);
            wide_row ray = wide_gather_at(cast->rows, cast->lead_rays + first + i);
            hits |= cross_boxes(slab_path_of(ray.x, wide_zero(), ray.z), slab_path_of(ray.y, wide_zero(), ray.w),
                                cast->max_fraction, box_of_rows(box), fractions + i)
                    << i;
        }
        if (cast->crossing_count + CHUNK > MOST_CROSSINGS) report_crossings(cast);
        for (hits &= first_bits(length); hits; hits &= hits - 1) {
            uint32_t lead = first + lowest_bit(hits);
            cast->crossings[cast->crossing_count++] =
                (ray_crossing){cast->lead_rays[lead] / (uint32_t)sizeof(ray_row),
                               entry_at(entries, cast->lead_entries[lead])->id, fractions[lead - first]};
        }
    }
}

// Turns the listed buckets into their heads, and follows those to the end.
static void search_buckets(bundle_cast *cast, const cell_level *level, size_t count) {
    const uint32_t *heads = cast->hash->buckets.items + level->first;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t head = heads[cast->lead_entries[i]];
        cast->lead_entries[kept] = head * (uint32_t)sizeof(hash_entry);
        cast->lead_rays[kept] = cast->lead_rays[i];
        kept += head != NO_INDEX;
    }
    for (cast->lead_count = (uint32_t)kept; cast->lead_count;) {
        test_leads(cast);
        cast->lead_count = advance_leads(cast->hash, cast->lead_entries, cast->lead_rays, cast->lead_count);
    }
    report_crossings(cast);
}

FORCE_INLINE void list_bucket(bundle_cast *cast, size_t place, uint32_t bucket, uint32_t ray) {
    cast->lead_entries[place] = bucket;
    cast->lead_rays[place] = ray * (uint32_t)sizeof(ray_row);
}

static void search_next_lines(bundle_cast *cast, const cell_level *level) {
    const cell_level table = *level;
    size_t count = 0;
    for (const uint32_t *walker = cast->walkers, *end = walker + cast->walker_count; walker < end; walker++) {
        const uint32_t ray = *walker;
        strip cells = take_strip(&cast->walks[ray], 1);
        do {
            if (count > MOST_LEADS - CELLS_AT_ONCE) {
                search_buckets(cast, level, count);
                count = 0;
            }
            const uint64_t line = cells.along.first;
            const uint64_t first = cells.across.first;
            if (cast->walks[ray].along) {
                UNROLL for (uint32_t i = 0; i < CELLS_AT_ONCE; i++)
                    list_bucket(cast, count + i, bucket_at(&table, first + i, line), ray);
            } else {
                UNROLL for (uint32_t i = 0; i < CELLS_AT_ONCE; i++)
                    list_bucket(cast, count + i, bucket_at(&table, line, first + i), ray);
            }
            count += min_index((uint32_t)span_length(cells.across), CELLS_AT_ONCE);
            cells.across.first += CELLS_AT_ONCE;
        } while (cells.across.first <= cells.across.last);
    }
    search_buckets(cast, level, count);
}

static void drop_finished_walkers(bundle_cast *cast) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < cast->walker_count; i++) {
        uint32_t ray = cast->walkers[i];
        cast->walkers[kept] = ray;
        kept += walk_goes_on(&cast->walks[ray], (double)cast->bundle->rays[ray].max_fraction);
    }
    cast->walker_count = kept;
}

typedef struct lone_ray {
    const ray_bundle *bundle;
    uint32_t ray;
} lone_ray;

static float report_alone(void *context, uint32_t id) {
    const lone_ray *lone = context;
    lone->bundle->visit(lone->bundle->context, &(ray_crossing){lone->ray, id, 0}, 1);
    return lone->bundle->rays[lone->ray].max_fraction;
}

static void cast_alone(const bundle_cast *cast, uint32_t levels, uint32_t ray) {
    KERNEL(crm_cast_kernels)
        .hash(cast->hash, levels, &cast->bundle->rays[ray], report_alone, &(lone_ray){cast->bundle, ray});
}

// A ray with more lines ahead of it than the level has buckets goes alone, since it may be better off reading them all.
// The rest are put in order of their axis, so that the test of it is predicted.
static void start_walks(bundle_cast *cast, uint32_t level_index) {
    const cell_level *level = &cast->hash->levels[level_index];
    uint32_t count = 0;
    for (uint32_t ray = 0, along_x = 0; ray < cast->bundle->count; ray++) {
        const box_cast *path = &cast->bundle->rays[ray];
        strip_walk *walk = &cast->walks[ray];
        if (!start_walk(walk, path, level, 1)) continue;
        if (walk->cells_left > level->size) {
            cast_alone(cast, 1U << level_index, ray);
            continue;
        }
        uint32_t place = along_x + (count - along_x) * walk->along;
        cast->walkers[count] = ray;
        cast->walkers[count++] = cast->walkers[place];
        cast->walkers[place] = ray;
        along_x += 1 - walk->along;
    }
    cast->walker_count = count;
}

static void cast_through_level(bundle_cast *cast, uint32_t index) {
    const cell_level *level = &cast->hash->levels[index];
    if (level->size > 1) {
        start_walks(cast, index);
        for (; cast->walker_count; drop_finished_walkers(cast)) search_next_lines(cast, level);
        return;
    }
    for (uint32_t ray = 0; ray < cast->bundle->count; ray++) list_bucket(cast, ray, 0, ray);
    search_buckets(cast, level, cast->bundle->count);
}

static void cast_bundle(const spatial_hash *hash, const ray_bundle *bundle) {
    bundle_cast cast;
    cast.hash = hash;
    cast.bundle = bundle;
    cast.max_fraction = 0;
    cast.crossing_count = 0;
    for (uint32_t i = 0; i < bundle->count; i++) {
        const box_cast *ray = &bundle->rays[i];
        cast.rows[i] = (ray_row){ray->origin, {inverse_delta(ray->delta.x), inverse_delta(ray->delta.y)}};
        cast.max_fraction = max_float(cast.max_fraction, ray->max_fraction);
    }
    // The levels on the chart are mostly open space, which a ray crosses faster alone.
    const uint32_t charted = hash->occupied & hash->chart.levels;
    for (uint32_t levels = hash->occupied - charted; levels; levels &= levels - 1)
        cast_through_level(&cast, lowest_bit(levels));
    for (uint32_t ray = 0; charted && ray < bundle->count; ray++) cast_alone(&cast, charted, ray);
}

const bundle_kernels KERNEL(crm_bundle_kernels) = {cast_bundle};
