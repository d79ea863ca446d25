// Finding every pair. Each level is paired with itself, with each other level, and with each level of the other
// hashes. Of two levels, the boxes of one search the other, whichever way round is estimated to be cheaper.
#include "broadphase/crowd.h"

enum {
    PARTS_PER_THREAD = 4,
    // Fewer proxies than this are not worth handing to another thread.
    SMALLEST_PART = 256,
    COST_SAMPLES = 16,
    // A search by one box costs what pairing about this many within their level does.
    SEARCH_COST = 8,
};

// In tests of a block of slots: turning a box away at a level's bounds, starting on a row of the grid, and reading a
// bucket of a hash.
#define BOUNDS_COST 0.25
#define GRID_ROW_COST 3.0
#define HASH_BUCKET_COST 1.0

typedef struct pair_job {
    const moving_grid *grid;
    const pair_request *request;
    uint32_t parts;
    uint32_t targets[MOST_GRID_LEVELS];     // for each level, a bit for each that its boxes search
    uint32_t kindred_levels;                // a bit for each in which nearly all boxes have one tag
    uint32_t common_tags[MOST_GRID_LEVELS]; // of those
    shared_counter capped_parts;
} pair_job;

static const partner_kernels *kernels_of(const moving_grid *grid) {
    return PICK_KERNELS(crm_partner_kernels, grid->isa);
}

static double grid_search_cost(const cell_level *level, vec2 size) {
    dvec2 cells = cells_across(level, size);
    double walk = cells.y * (GRID_ROW_COST + cells.x * level->count / level->size / BLOCK);
    return min_double(walk, GRID_ROW_COST + (double)level->count / BLOCK);
}

static double hash_search_cost(const cell_level *level, vec2 size) {
    dvec2 cells = cells_across(level, size);
    return HASH_BUCKET_COST * min_double(1 + cells.x * cells.y, max_index(level->size, level->count));
}

static double cost_of_searching(const moving_grid *grid, const cell_level *from, const cell_level *to) {
    uint32_t samples = min_index(from->count, COST_SAMPLES);
    uint32_t step = from->count / samples;
    uint32_t first = level_slots(grid, from).begin + step / 2;
    double cost = 0;
    for (uint32_t i = 0; i < samples; i++) {
        aabb box = box_intersection(slot_box(grid, first + i * step), to->spread.bounds);
        cost += is_box(box) ? grid_search_cost(to, box_size(box)) : BOUNDS_COST;
    }
    return cost * from->count / samples;
}

static bool levels_meet(const cell_level *a, const cell_level *b) {
    return a->count && b->count && aabb_overlaps(a->spread.bounds, b->spread.bounds);
}

// Particles or bullets that ignore each other may fill a level. A sample tells, and a wrong guess only costs time.
static void look_for_kin(pair_job *job, uint32_t index) {
    const moving_grid *grid = job->grid;
    const cell_level *level = &grid->levels[index];
    if (level->size == 1 || level->count < COST_SAMPLES || grid->has_skips) return;
    const uint32_t first = level_slots(grid, level).begin;
    const uint32_t tag = slot_tag(grid, first + level->count / 2);
    uint32_t strangers = 0;
    for (uint32_t i = 0; i < COST_SAMPLES; i++)
        strangers += slot_tag(grid, first + i * (level->count / COST_SAMPLES)) != tag;
    if (strangers * SEARCH_COST >= COST_SAMPLES) return;
    job->kindred_levels |= 1U << index;
    job->common_tags[index] = tag;
}

static void choose_targets(pair_job *job) {
    const moving_grid *grid = job->grid;
    for (uint32_t a = 0; a < grid->level_count; a++) {
        look_for_kin(job, a);
        if (grid->levels[a].count > 1 && !(job->kindred_levels >> a & 1)) job->targets[a] |= 1U << a;
        for (uint32_t b = 0; b < a; b++) {
            const cell_level *coarse = &grid->levels[a];
            const cell_level *fine = &grid->levels[b];
            if (!levels_meet(coarse, fine)) continue;
            if (cost_of_searching(grid, coarse, fine) < cost_of_searching(grid, fine, coarse))
                job->targets[a] |= 1U << b;
            else
                job->targets[b] |= 1U << a;
        }
    }
}

// Hands the stretches between crowds to the kernel. False if a pair was dropped.
static bool pair_with_level(const moving_grid *grid, slot_run slots, const cell_level *level, bool own,
                            pair_batch *batch) {
    bool complete = true;
    while (slots.begin < slots.end) {
        slot_run stretch = {slots.begin, grid->has_skips ? slots.begin : slots.end};
        while (stretch.end < slots.end && !has_skip(grid, stretch.end)) stretch.end++;
        (own ? PICK_KERNELS(crm_pair_kernels, grid->isa)->pair_within : kernels_of(grid)->pair_across)(grid, level,
                                                                                                       stretch, batch);
        for (slots.begin = stretch.end; slots.begin < slots.end && has_skip(grid, slots.begin); slots.begin++)
            complete &= crm_pair_crowded(grid, level, slots.begin, batch);
    }
    return complete;
}

static void pair_entries(const moving_grid *grid, const cell_level *level, const spatial_hash *hash, slot_run buckets,
                         pair_batch *batch) {
    for (uint32_t bucket = buckets.begin; bucket < buckets.end; bucket++) {
        for (uint32_t index = hash->buckets.items[bucket]; index != NO_INDEX;) {
            const hash_entry *entry = &hash->entries.items[index];
            kernels_of(grid)->pair_outsider(grid, level, entry->box, entry->id, batch);
            index = entry->next;
        }
    }
}

static void pair_with_hash(const pair_job *job, uint32_t part, const cell_level *level, const spatial_hash *hash,
                           pair_batch *batch) {
    for (const cell_level *other = hash->levels; other < hash->levels + hash->level_count; other++) {
        if (!levels_meet(level, other)) continue;
        double from_hash = other->size + other->count * grid_search_cost(level, other->spread.reach);
        if (from_hash < level->count * hash_search_cost(other, level->spread.reach)) {
            slot_run buckets = {other->first, other->first + other->size};
            pair_entries(job->grid, level, hash, part_of(buckets, part, job->parts), batch);
        } else {
            PICK_KERNELS(crm_hash_pair_kernels, job->grid->isa)
                ->pair_slots(hash, other, job->grid, part_of(level_slots(job->grid, level), part, job->parts), batch);
        }
    }
}

static void pair_part(void *context, uint32_t part) {
    pair_job *job = context;
    const moving_grid *grid = job->grid;
    pair_batch batch;
    batch.grid = grid;
    batch.request = job->request;
    batch.count = 0;
    bool complete = true;
    for (uint32_t i = 0; i < grid->level_count; i++) {
        const cell_level *level = &grid->levels[i];
        if (level->count == 0) continue;
        slot_run slots = part_of(level_slots(grid, level), part, job->parts);
        if (job->kindred_levels >> i & 1)
            kernels_of(grid)->pair_strangers(grid, level, slots, job->common_tags[i], &batch);
        for (uint32_t targets = job->targets[i]; targets; targets &= targets - 1) {
            uint32_t target = lowest_bit(targets);
            complete &= pair_with_level(grid, slots, &grid->levels[target], target == i, &batch);
        }
        for (uint32_t other = 0; other < job->request->other_count; other++)
            pair_with_hash(job, part, level, job->request->others[other], &batch);
    }
    flush_pairs(&batch);
    if (!complete) crm_counter_add(&job->capped_parts, 1);
}

bool crm_grid_find_pairs(const moving_grid *grid, const pair_request *request, task_pool *pool) {
    pair_job job = {.grid = grid, .request = request};
    uint32_t threads = crm_pool_thread_count(pool);
    job.parts = threads > 1 ? min_index(1 + grid->count / SMALLEST_PART, threads * PARTS_PER_THREAD) : 1;
    choose_targets(&job);
    crm_pool_for(pool, job.parts, pair_part, &job);
    return job.capped_parts.value == 0;
}
