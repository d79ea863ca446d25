#include "broadphase/crowd.h"

enum {
    CROWD_SIZE = 24,
    // The pairs with others in a crowd that a proxy's scan keeps: in its own level, and in each other level.
    KEPT_WITHIN = 16,
    KEPT_ACROSS = 4,
    // Pairs whose shapes are far apart do not count toward those. A scan keeps them all if they are this few, and
    // otherwise none; and it gives up after this many.
    MOST_KEPT_APART = 64,
    MOST_MET_APART = 512,
    // Set in the skip of a slot that is in a crowd.
    IN_CROWD = 1 << 30,
};

// Boxes nearly coincide when no side of one is farther from the other's than this fraction of its size. Shapes that
// do not overlap seldom lie two dozen deep within it, unless they are thin and slanted.
#define COINCIDENCE 0.25F

// One slot's look through a level.
typedef struct slot_scan {
    const moving_grid *grid;
    const cell_level *level;
    aabb box;
    uint32_t tag;
    uint32_t wanted;     // coincident boxes still to find, or pairs within the crowd still to keep
    bool marked;         // until the marking is over, every skip is still one over kin
    bool crowded;        // the scanning slot is in a crowd
    uint32_t apart;      // pairs met within the crowd whose shapes are far apart
    uint32_t *apart_ids; // of the first of those
    bool finished;       // with the crowd
    uint32_t id;
    pair_batch *batch;
} slot_scan;

static bool in_crowd(const moving_grid *grid, uint32_t slot) { return skips_of(grid)[slot] & IN_CROWD; }
static uint32_t skip_from(const moving_grid *grid, uint32_t slot) { return skips_of(grid)[slot] & (IN_CROWD - 1U); }

// Steps over slots with the scan's tag, and over crowds once it has finished with them. False if the visitor stopped
// it.
FORCE_INLINE bool scan_runs(slot_scan *scan, const slot_run *runs, size_t count, slot_visitor *visit) {
    const moving_grid *grid = scan->grid;
    for (const slot_run *run = runs; run < runs + count; run++) {
        for (uint32_t slot = run->begin, next; slot < run->end; slot = next) {
            next = slot + 1;
            bool crowded = scan->marked && in_crowd(grid, slot);
            bool kin = slot_tag(grid, slot) == scan->tag;
            if (crowded ? scan->finished : kin)
                next = max_index(next, skip_from(grid, slot));
            else if (!kin && aabb_overlaps(slot_box(grid, slot), scan->box) && !visit(scan, slot))
                return false;
        }
    }
    return true;
}

FORCE_INLINE bool scan_cells(slot_scan *scan, cell_range cells, slot_visitor *visit) {
    slot_run runs[2] = {level_slots(scan->grid, scan->level)};
    if (!is_walkable(scan->level, cells)) return scan_runs(scan, runs, 1, visit);
    for (uint64_t row = cells.rows.first; row <= cells.rows.last; row++) {
        uint32_t bucket = bucket_at(scan->level, cells.columns.first, row);
        bucket_runs(scan->grid, scan->level, bucket, (uint32_t)span_length(cells.columns), runs);
        if (!scan_runs(scan, runs, COUNT_OF(runs), visit)) return false;
    }
    return true;
}

static bool is_within(vec2 a, vec2 b, vec2 tolerance) {
    return (fabsf(a.x - b.x) <= tolerance.x) & (fabsf(a.y - b.y) <= tolerance.y);
}

static bool count_coincident(void *context, uint32_t slot) {
    slot_scan *scan = context;
    aabb box = slot_box(scan->grid, slot);
    vec2 tolerance = scale(box_size(scan->box), COINCIDENCE);
    if (is_within(box.min, scan->box.min, tolerance) && is_within(box.max, scan->box.max, tolerance)) {
        uint32_t tag = slot_tag(scan->grid, slot);
        scan->wanted -= tag != scan->tag && !(tag & TAG_NEVER_CAPPED);
    }
    return scan->wanted > 0;
}

static bool finds_crowd(const moving_grid *grid, const cell_level *level, uint32_t slot) {
    aabb box = slot_box(grid, slot);
    slot_scan scan = {.grid = grid, .level = level, .box = box, .tag = slot_tag(grid, slot), .wanted = CROWD_SIZE};
    if (scan.tag & TAG_NEVER_CAPPED) return false;
    vec2 tolerance = scale(box_size(box), COINCIDENCE);
    aabb corners = {sub(box.min, tolerance), add(box.min, tolerance)};
    cell_range cells = {{column_at(level, corners.min.x), column_at(level, corners.max.x)},
                        {row_at(level, corners.min.y), row_at(level, corners.max.y)}};
    if (has_skip(grid, slot)) return !scan_cells(&scan, cells, count_coincident);
    // A box that coincides holds the whole of this one's core. Only such a box overlaps the core turned inside out.
    aabb inverted_core = {sub(box.max, tolerance), corners.max};
    return !PICK_KERNELS(crm_query_kernels, grid->isa)
                ->cells(grid, level, &cells, &inverted_core, count_coincident, &scan);
}

typedef void full_bucket_visitor(moving_grid *grid, const cell_level *level, slot_run slots);

static void visit_full_buckets(moving_grid *grid, full_bucket_visitor *visit) {
    for (const cell_level *level = grid->levels; level < grid->levels + grid->level_count; level++) {
        const uint32_t *starts = grid->starts.items + level->first;
        for (const uint32_t *start = starts; start < starts + level->size; start++)
            if (start[1] - start[0] > FULL_BUCKET) visit(grid, level, (slot_run){start[0], start[1]});
    }
}

static void mark_kin(moving_grid *grid, const cell_level *level, slot_run slots) {
    (void)level;
    for (uint32_t begin = slots.begin, end = begin; begin < slots.end; begin = end) {
        while (end < slots.end && slot_tag(grid, end) == slot_tag(grid, begin)) end++;
        if (end - begin <= FULL_BUCKET) continue;
        for (uint32_t slot = begin; slot < end; slot++) skips_of(grid)[slot] = end;
        grid->has_skips = true;
    }
}

static void flag_crowds(moving_grid *grid, const cell_level *level, slot_run slots) {
    for (uint32_t slot = slots.begin; slot < slots.end; slot++) {
        if (!finds_crowd(grid, level, slot)) continue;
        skips_of(grid)[slot] |= IN_CROWD;
        grid->has_skips = true;
    }
}

void crm_mark_crowds(moving_grid *grid) {
    for (uint32_t slot = 0; slot < grid->count; slot++) skips_of(grid)[slot] = slot;
    visit_full_buckets(grid, mark_kin);
    visit_full_buckets(grid, flag_crowds);
    for (uint32_t slot = grid->has_skips ? grid->count : 0, next_outside = slot; slot-- > 0;) {
        if (in_crowd(grid, slot))
            skips_of(grid)[slot] = IN_CROWD | next_outside;
        else
            next_outside = slot;
    }
}

static void meet_in_crowd(slot_scan *scan, uint32_t other) {
    const pair_request *request = scan->batch->request;
    if (scan->wanted == 0 || scan->apart == MOST_MET_APART) {
        scan->finished = true;
    } else if (request->are_far_apart && request->are_far_apart(request->context, scan->id, other)) {
        if (scan->apart < MOST_KEPT_APART) scan->apart_ids[scan->apart] = other;
        scan->apart++;
    } else {
        add_pair(scan->batch, scan->id, other);
        scan->wanted--;
    }
}

static bool keep_pair(void *context, uint32_t slot) {
    slot_scan *scan = context;
    if (scan->crowded && in_crowd(scan->grid, slot))
        meet_in_crowd(scan, slot_id(scan->grid, slot));
    else
        add_pair(scan->batch, scan->id, slot_id(scan->grid, slot));
    return true;
}

bool crm_pair_crowded(const moving_grid *grid, const cell_level *level, uint32_t slot, pair_batch *batch) {
    slot_run members = level_slots(grid, level);
    bool own = members.begin <= slot && slot < members.end;
    uint32_t apart_ids[MOST_KEPT_APART];
    slot_scan scan = {.grid = grid,
                      .apart_ids = apart_ids,
                      .level = level,
                      .box = slot_box(grid, slot),
                      .tag = slot_tag(grid, slot),
                      .wanted = own ? KEPT_WITHIN : KEPT_ACROSS,
                      .crowded = in_crowd(grid, slot),
                      .marked = true,
                      .id = slot_id(grid, slot),
                      .batch = batch};
    if (own) {
        slot_run runs[4];
        runs_ahead(grid, level, span_of_block(grid, level, slot, 1), runs);
        scan_runs(&scan, runs, COUNT_OF(runs), keep_pair);
    } else if (aabb_overlaps(scan.box, level->spread.bounds)) {
        scan_cells(&scan, cells_near(level, box_intersection(scan.box, level->spread.bounds)), keep_pair);
    }
    if (scan.finished || scan.apart > MOST_KEPT_APART) return false;
    for (uint32_t i = 0; i < scan.apart; i++) add_pair(batch, scan.id, apart_ids[i]);
    return true;
}
