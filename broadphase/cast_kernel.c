// Casting through the hash and the grid. The boxes of each strip are tested by slabs, and those that the path crosses
// are visited in the order in which it enters them.
#include "broadphase/buckets.h"
#include "broadphase/chart.h"
#include "broadphase/runs.h"
#include "broadphase/slabs.h"
#include "broadphase/strips.h"

enum {
    MOST_CANDIDATES = 32,
    // In cells along the path. A wider strip costs less a cell, but looks farther past a hit.
    STRIP_WIDTH = 3,
    FEW_CELLS = 9,
    FEW_BLOCKS = 3,
};

typedef struct cast_query {
    slab_path x, y;
    aabb covered; // by the whole path
    float max_fraction;
    cast_visitor *visit;
    void *context;
    const moving_grid *grid;
    // A bucket also holds cells of other strips, and only a box's own strip may report it.
    uint32_t along;
    double along_scale;
    cell_span strip;
    uint32_t candidate_count;
    uint64_t candidates[MOST_CANDIDATES]; // the bits of the fraction of entry above the id, ascending
} cast_query;

static inline aabb box_of_path(const box_cast *cast) {
    const vec2 way = scale(cast->delta, cast->max_fraction);
    const vec2 end = add(cast->origin, way);
    const aabb line = aabb_union((aabb){cast->origin, cast->origin}, (aabb){end, end});
    const vec2 sizes = {fabsf(cast->origin.x) + fabsf(way.x), fabsf(cast->origin.y) + fabsf(way.y)};
    const vec2 half = add_scaled(cast->half_extent, add(sizes, cast->half_extent), 8 * FLT_EPSILON);
    return (aabb){sub(line.min, half), add(line.max, half)};
}

FORCE_INLINE void open_query(cast_query *query, const box_cast *cast, cast_visitor *visit, void *context) {
    query->covered = box_of_path(cast);
    query->max_fraction = cast->max_fraction;
    query->x = slab_path_of(wide_splat(cast->origin.x), wide_splat(cast->half_extent.x),
                            wide_splat(inverse_delta(cast->delta.x)));
    query->y = slab_path_of(wide_splat(cast->origin.y), wide_splat(cast->half_extent.y),
                            wide_splat(inverse_delta(cast->delta.y)));
    query->visit = visit;
    query->context = context;
    query->candidate_count = 0;
}

FORCE_INLINE bool is_stopped(const cast_query *query) { return query->max_fraction < 0; }

FORCE_INLINE uint32_t cross_path(const cast_query *query, wide_box boxes, float *entries) {
    return cross_boxes(query->x, query->y, query->max_fraction, boxes, entries);
}

// Visits the candidates that are still on the path, the nearest first.
FORCE_INLINE void visit_candidates(cast_query *query) {
    for (uint32_t i = 0; i < query->candidate_count; i++) {
        float entry = float_of_bits((uint32_t)(query->candidates[i] >> 32U));
        if (entry > query->max_fraction) break;
        float fraction = query->visit(query->context, (uint32_t)query->candidates[i]);
        query->max_fraction = min_float(fraction, query->max_fraction);
    }
    query->candidate_count = 0;
}

FORCE_INLINE void add_candidate(cast_query *query, uint32_t id, float entry) {
    uint64_t key = (uint64_t)bits_of_float(entry) << 32U | id;
    // Sinking it all the way leaves no branch that depends on the order.
    for (uint32_t i = 0; i < query->candidate_count; i++) {
        uint64_t other = query->candidates[i];
        query->candidates[i] = other < key ? other : key;
        key = other < key ? key : other;
    }
    query->candidates[query->candidate_count++] = key;
    if (query->candidate_count == MOST_CANDIDATES) visit_candidates(query);
}

FORCE_INLINE void consider(cast_query *query, const aabb *box, uint32_t id, float entry) {
    const float corner[2] = {box->min.x, box->min.y};
    if (span_holds(query->strip, cell_at((double)corner[query->along], query->along_scale)))
        add_candidate(query, id, entry);
}

FORCE_INLINE void add_if_crossed(cast_query *query, aabb box, uint32_t id) {
    float entries[LANES];
    if (cross_path(query, splat_box(box), entries)) add_candidate(query, id, entries[0]);
}

// Whether the path's box holds so few of a level's cells that searching it costs less than setting out on a walk.
FORCE_INLINE bool is_short(const cell_level *level, aabb near) {
    const dvec2 cells = cells_across(level, box_size(near));
    return level->size == 1 || cells.x * cells.y <= FEW_CELLS;
}

typedef void strip_search(cast_query *query, const void *boxes, const cell_level *level, cell_range cells);

typedef struct level_walk {
    const cell_level *level;
    strip_walk strips;
    int64_t budget; // of cells: walking more than the level has buckets would cost more than reading them all
} level_walk;

// False when the path misses the level.
FORCE_INLINE bool start_level(level_walk *walk, const box_cast *cast, const cell_level *level) {
    walk->level = level;
    walk->budget = level->size;
    return start_walk(&walk->strips, cast, level, STRIP_WIDTH);
}

// Searches the strips that the path reaches by the fraction `horizon`.
FORCE_INLINE void walk_level(cast_query *query, level_walk *walk, const void *boxes, strip_search *search,
                             double horizon) {
    const cell_level *level = walk->level;
    strip_walk *strips = &walk->strips;
    query->along = strips->along;
    query->along_scale = ((const double[2]){level->scale.x, level->scale.y})[strips->along];
    for (; walk_goes_on(strips, min_double(horizon, (double)query->max_fraction)); visit_candidates(query)) {
        strip cells = take_strip(strips, STRIP_WIDTH);
        walk->budget -= STRIP_WIDTH * (int64_t)span_length(cells.across);
        if (walk->budget < 0 || !is_walkable(level, strip_cells(strips, cells))) cells = take_rest(strips, cells);
        query->strip = cells.along;
        search(query, boxes, level, strip_cells(strips, cells));
    }
}

// Entries yet to be tested, each with the rest of its bucket. Following one bucket after another would stall on every
// link and mispredict every end, so they are advanced in turn, with no branch on what is read.
typedef struct lead_list {
    const hash_entry *entries;
    size_t count;
    uint32_t leads[2 * CHUNK];
} lead_list;

// Tests up to a chunk of entries, and leaves on the list what follows those.
FORCE_INLINE void follow_leads(cast_query *query, lead_list *list) {
    const hash_entry *entries = list->entries;
    const void *found[CHUNK + LANES];
    size_t length = 0;
    size_t count = list->count;
    do {
        const hash_entry *entry = &entries[list->leads[length]];
        found[length++] = entry;
        list->leads[count] = entry->next;
        count += entry->next != NO_INDEX;
    } while (length < count && length < CHUNK);
    for (size_t i = 0; i < LANES; i++) found[length + i] = entries;
    list->count = count - length;
    for (size_t i = 0; i < list->count; i++) list->leads[i] = list->leads[length + i];

    float fractions[CHUNK];
    uint32_t hits = 0;
    for (uint32_t i = 0; i < length; i += LANES)
        hits |= cross_path(query, box_of_rows(wide_gather(found + i, 0)), fractions + i) << i;
    for (hits &= first_bits((uint32_t)length); hits; hits &= hits - 1) {
        const hash_entry *entry = found[lowest_bit(hits)];
        consider(query, &entry->box, entry->id, fractions[lowest_bit(hits)]);
    }
}

FORCE_INLINE void search_hash(cast_query *query, const void *boxes, const cell_level *level, cell_range cells) {
    const spatial_hash *hash = boxes;
    const uint32_t *heads = hash->buckets.items + level->first;
    const cell_level table = *level;
    if (!is_walkable(level, cells)) cells = every_bucket(level);
    lead_list list;
    list.entries = hash->entries.items;
    list.count = 0;
    uint64_t row = cells.rows.first;
    uint64_t column = cells.columns.first;
    while (!is_stopped(query)) {
        while ((row <= cells.rows.last) & (list.count < CHUNK)) {
            uint32_t head = heads[bucket_at(&table, column, row)];
            list.leads[list.count] = head;
            list.count += head != NO_INDEX;
            PREFETCH(list.entries + (head + (head == NO_INDEX))); // an empty bucket wraps round to entry 0
            bool ends_row = column == cells.columns.last;
            row += ends_row;
            column = ends_row ? cells.columns.first : column + 1;
        }
        if (list.count == 0) return;
        follow_leads(query, &list);
    }
}

FORCE_INLINE bool offer_entry(void *query, const hash_entry *entry) {
    add_if_crossed(query, entry->box, entry->id);
    return !is_stopped(query);
}

// As crm_open_until, but a short path is judged by its box.
FORCE_INLINE double open_from_start(const spatial_hash *hash, const box_cast *cast, const aabb *covered) {
    const vec2 size = box_size(*covered);
    if (!aabb_overlaps(*covered, hash->chart.bounds)) return NEVER;
    if (max_float(size.x, size.y) > FEW_BLOCKS * hash->chart.block)
        return crm_open_until(hash, cast, 0, (double)cast->max_fraction);
    return crm_is_open(hash, covered) ? NEVER : 0;
}

// Walks the charted levels side by side, a block at a time, and only where the chart has something. The path is open
// up to the fraction `open`.
static void walk_chart(cast_query *query, const spatial_hash *hash, const box_cast *cast, level_walk *walks,
                       uint32_t count, double open) {
    const double stride =
        (double)hash->chart.block / max_double((double)max_float(fabsf(cast->delta.x), fabsf(cast->delta.y)), DBL_MIN);
    while (open <= (double)query->max_fraction) {
        const double horizon = open * (1 + 4 * DBL_EPSILON) + stride;
        double next = NEVER;
        for (level_walk *walk = walks; walk < walks + count; walk++) {
            pass_strips_before(&walk->strips, STRIP_WIDTH, open);
            walk_level(query, walk, hash, search_hash, horizon);
            if (walk->strips.cells_left > 0) next = min_double(next, fraction_at_strip(&walk->strips));
        }
        if (next > (double)query->max_fraction) return;
        open = crm_open_until(hash, cast, next, (double)query->max_fraction);
    }
}

static float cast_through_hash(const spatial_hash *hash, uint32_t levels, const box_cast *cast, cast_visitor *visit,
                               void *context) {
    cast_query query;
    open_query(&query, cast, visit, context);
    const double open = levels & hash->chart.levels ? open_from_start(hash, cast, &query.covered) : 0;
    if (open > (double)cast->max_fraction) levels &= ~hash->chart.levels;
    level_walk walks[MOST_HASH_LEVELS];
    uint32_t charted = 0;
    for (; levels && !is_stopped(&query); levels &= levels - 1) {
        const cell_level *level = &hash->levels[lowest_bit(levels)];
        const aabb near = box_intersection(query.covered, level->spread.bounds);
        if (!is_box(near)) continue;
        if (is_short(level, near)) {
            search_buckets(hash, level, near, offer_entry, &query);
            visit_candidates(&query);
        } else if (is_charted(hash, level)) {
            charted += start_level(&walks[charted], cast, level);
        } else if (start_level(&walks[charted], cast, level)) {
            walk_level(&query, &walks[charted], hash, search_hash, NEVER);
        }
    }
    if (charted) walk_chart(&query, hash, cast, walks, charted, open);
    return query.max_fraction;
}

// An empty slot's sides are the wrong way round, which slabs do not notice.
FORCE_INLINE uint32_t crosses_slots(const void *query, wide_box boxes) {
    float entries[LANES];
    return cross_path(query, boxes, entries) & mask_bits(wide_less_equal(boxes.min_x, boxes.max_x));
}

static bool consider_slot(void *context, uint32_t slot) {
    cast_query *query = context;
    aabb box = slot_box(query->grid, slot);
    float entries[LANES];
    cross_path(query, splat_box(box), entries);
    consider(query, &box, slot_id(query->grid, slot), entries[0]);
    return !is_stopped(query);
}

FORCE_INLINE void search_grid(cast_query *query, const void *grid, const cell_level *level, cell_range cells) {
    search_cells((slot_search){edges_of(grid), crosses_slots, query, consider_slot, query}, grid, level, cells);
}

FORCE_INLINE bool offer_slot(void *context, uint32_t slot) {
    cast_query *query = context;
    add_if_crossed(query, slot_box(query->grid, slot), slot_id(query->grid, slot));
    return !is_stopped(query);
}

static float cast_through_grid(const moving_grid *grid, const box_cast *cast, cast_visitor *visit, void *context) {
    cast_query query;
    open_query(&query, cast, visit, context);
    query.grid = grid;
    for (const cell_level *level = grid->levels; level < grid->levels + grid->level_count; level++) {
        const aabb near = box_intersection(query.covered, level->spread.bounds);
        if (!level->count || !is_box(near) || is_stopped(&query)) continue;
        level_walk walk;
        if (is_short(level, near))
            search_level(grid, level, near, offer_slot, &query);
        else if (start_level(&walk, cast, level))
            walk_level(&query, &walk, grid, search_grid, NEVER);
        visit_candidates(&query);
    }
    return query.max_fraction;
}

const cast_kernels KERNEL(crm_cast_kernels) = {cast_through_hash, cast_through_grid};
