// Editing the hash. The levels are planned afresh at geometric intervals. In between, each resizes its own table, and
// a box that would swell a clump in cells far too large for it opens a finer level.
#include "broadphase/hash.h"

#include "broadphase/chart.h"
#include "broadphase/hash_pages.h"
#include "broadphase/plan.h"

#include <string.h>

enum {
    // A kernel reaches an entry by a 32-bit offset in bytes.
    MOST_ENTRIES = 1 << 27,
    // A level with no more boxes than this keeps them in one bucket.
    MOST_LISTED = 6,
    // A bucket with this many boxes is a clump. A few cells of an outline that share a bucket must not be taken for
    // one.
    CLUMP_LENGTH = 14,
    // A finer level opens only for boxes that cover less than one part in this many of their cell.
    LOOSE_FIT = 16,
    // Tables below this size are not worth shrinking, nor counts below it worth planning again for turnover alone.
    SMALL_TABLE = 512,
    // A table shrinks when it has this many buckets a box, and levels are planned again after this many turnovers.
    SLACK = 8,
};

static uint32_t bucket_budget(uint32_t entries) {
    return 2 * entries + entries / ENTRIES_TO_A_CHART_WORD + 8 * MOST_HASH_LEVELS;
}

static void fit_table(cell_level *level) { size_table(level, level->count <= MOST_LISTED ? 1 : level->count); }

bool crm_hash_reserve(spatial_hash *hash, heap *memory, uint32_t total) {
    return total == 0 || (total <= MOST_ENTRIES && crm_hash_reserve_pages(hash, memory, total, bucket_budget(total)));
}

static void empty_buckets(spatial_hash *hash, const cell_level *level) {
    memset(edit_buckets(hash, level->first, level->size), 0xFF, level->size * sizeof(uint32_t));
}

static void empty_chart(spatial_hash *hash) {
    const uint32_t words = chart_words(&hash->chart);
    if (words) memset(edit_buckets(hash, 0, words), 0, words * sizeof(uint32_t));
    hash->chart.bounds = NO_BOX;
}

// Widens what searches know of an entry's level to take in its box.
static void take_in_box(spatial_hash *hash, const hash_entry *entry) {
    cell_level *level = &hash->levels[entry->level];
    level->spread = join_spreads(level->spread, spread_of(entry->box));
    if (is_charted(hash, level)) crm_chart_box(hash, entry->box);
}

static void link_entry(spatial_hash *hash, uint32_t index) {
    hash_entry *entry = edit_entry(hash, index);
    uint32_t *head = edit_bucket(hash, bucket_of(&hash->levels[entry->level], entry->box));
    take_in_box(hash, entry);
    hash->occupied |= 1U << entry->level;
    entry->next = *head;
    edit_entry(hash, *head == NO_INDEX ? index : *head)->previous = index;
    entry->previous = NO_INDEX;
    *head = index;
}

static void unlink_entry(spatial_hash *hash, const hash_entry *entry) {
    if (entry->next != NO_INDEX) edit_entry(hash, entry->next)->previous = entry->previous;
    if (entry->previous != NO_INDEX)
        edit_entry(hash, entry->previous)->next = entry->next;
    else
        *edit_bucket(hash, bucket_of(&hash->levels[entry->level], entry->box)) = entry->next;
}

// The level with the smallest cells that fit. The first level fits any box.
static uint32_t tightest_level(const spatial_hash *hash, vec2 size) {
    uint32_t best = 0;
    float least_area = FLT_MAX;
    for (uint32_t i = 1; i < hash->level_count; i++) {
        const cell_level *level = &hash->levels[i];
        float area = level->limit.x * level->limit.y;
        if (!level_fits(level, size) || area >= least_area) continue;
        least_area = area;
        best = i;
    }
    return best;
}

static void give_buckets(spatial_hash *hash, uint32_t index) {
    cell_level *level = &hash->levels[index];
    hash->chart.levels |= (uint32_t)crm_chart_takes(&hash->chart, level) << index;
    level->first = hash->buckets.count;
    fit_table(level);
    level->room = level->size;
    hash->buckets.count += level->room;
    empty_buckets(hash, level);
}

static uint32_t open_level(spatial_hash *hash, cell_level level) {
    hash->levels[hash->level_count] = level;
    give_buckets(hash, hash->level_count);
    return hash->level_count++;
}

static const cell_level *fullest_level(const spatial_hash *hash) {
    const cell_level *fullest = hash->levels;
    for (const cell_level *level = hash->levels; level < hash->levels + hash->level_count; level++)
        if (level->count > fullest->count) fullest = level;
    return fullest;
}

static void plan_levels(spatial_hash *hash) {
    plan_request request = {.boxes = hash->entries.items,
                            .stride = sizeof(hash_entry),
                            .length = hash->entries.count,
                            .scratch = hash->buckets.items,
                            .mate_cost = 0.6,
                            .level_cost = 1,
                            .wanted_mates = 1,
                            .search_width = 0.5,
                            .least_cell = hash->search_size / 2,
                            .headroom = 1.1F};
    hash->levels[0] = make_level_for_any_box();
    hash->level_count = 1 + crm_plan_levels(&request, hash->levels + 1);
    hash->planned_count = hash->count;
    hash->insertions = hash->occupied = 0;

    for (uint32_t i = 0; i < hash->entries.count; i++) {
        hash_entry *entry = &hash->entries.items[i];
        if (entry->level == NO_INDEX) continue;
        entry->level = tightest_level(hash, box_size(entry->box));
        cell_level *level = &hash->levels[entry->level];
        level->count++;
        level->spread.bounds = aabb_union(level->spread.bounds, entry->box);
    }
    hash->chart = crm_plan_chart(fullest_level(hash), hash->count);
    hash->buckets.count = chart_words(&hash->chart);
    empty_chart(hash);
    for (uint32_t i = 0; i < hash->level_count; i++) give_buckets(hash, i);
    for (uint32_t i = 0; i < hash->entries.count; i++)
        if (hash->entries.items[i].level != NO_INDEX) link_entry(hash, i);
}

// A plan reads free entries too, so it waits for enough insertions to pay for them.
static bool plan_is_due(const spatial_hash *hash) {
    if (hash->insertions <= MOST_LISTED + hash->entries.count / (2 * SLACK)) return false;
    return hash->count > 2 * hash->planned_count || hash->insertions / SLACK > max_index(hash->count, SMALL_TABLE);
}

// Strings all the entries of a level into one list. Linking them again stamps them.
static uint32_t unlink_level(spatial_hash *hash, const cell_level *level) {
    uint32_t list = NO_INDEX;
    for (uint32_t bucket = level->first; bucket < level->first + level->size; bucket++) {
        for (uint32_t index = hash->buckets.items[bucket]; index != NO_INDEX;) {
            uint32_t next = hash->entries.items[index].next;
            hash->entries.items[index].next = list;
            list = index;
            index = next;
        }
    }
    return list;
}

static void widen_room(spatial_hash *hash, cell_level *level, uint32_t room) {
    const uint32_t more = room - level->room;
    const uint32_t later_buckets = hash->buckets.count - level->first - level->room;
    uint32_t *after = edit_buckets(hash, level->first + level->room, more + later_buckets);
    memmove(after + more, after, later_buckets * sizeof *after);
    for (cell_level *later = level + 1; later < hash->levels + hash->level_count; later++) later->first += more;
    hash->buckets.count += more;
    level->room = room;
}

static void resize_table(spatial_hash *hash, cell_level *level) {
    uint32_t list = unlink_level(hash, level);
    fit_table(level);
    level->spread = NO_SPREAD;
    if (level->size > level->room) widen_room(hash, level, level->size);
    empty_buckets(hash, level);
    while (list != NO_INDEX) {
        uint32_t next = hash->entries.items[list].next;
        link_entry(hash, list);
        list = next;
    }
}

static bool has_spare_buckets(const spatial_hash *hash, uint32_t wanted) {
    return hash->buckets.count + wanted <= bucket_budget(hash->entries.count);
}

static void grow_table(spatial_hash *hash, cell_level *level) {
    cell_level grown = *level;
    fit_table(&grown);
    bool affordable = grown.size <= level->room || has_spare_buckets(hash, grown.size - level->room);
    // For a level with much of the hash, a plan that reads the entries in order is no slower than chasing its links.
    bool large = level->count > SMALL_TABLE && level->count > hash->entries.count / 2;
    if (affordable && !large)
        resize_table(hash, level);
    else if (affordable || level->count > 2 * level->size + CLUMP_LENGTH)
        plan_levels(hash);
}

static bool joins_clump(const spatial_hash *hash, const cell_level *level, aabb box) {
    if (level == hash->levels) return level->count >= MOST_LISTED; // it has only one cell to speak of
    uint32_t index = hash->buckets.items[bucket_of(level, box)];
    for (uint32_t length = 1; length < CLUMP_LENGTH && index != NO_INDEX; length++)
        index = hash->entries.items[index].next;
    return index != NO_INDEX;
}

static uint32_t choose_level(spatial_hash *hash, aabb box) {
    if (hash->level_count == 0) return open_level(hash, make_level_for_any_box());
    vec2 size = max_vec2(box_size(box), (vec2){SMALLEST_CELL, SMALLEST_CELL});
    uint32_t index = tightest_level(hash, size);
    const cell_level *level = &hash->levels[index];
    bool loose = size.x * size.y * LOOSE_FIT < level->limit.x * level->limit.y;
    if (loose && hash->level_count < MOST_HASH_LEVELS && has_spare_buckets(hash, 1) && joins_clump(hash, level, box))
        return open_level(hash, make_level(scale(size, 2)));
    return index;
}

uint32_t crm_hash_insert(spatial_hash *hash, aabb box, uint32_t id) {
    begin_edit(hash);
    uint32_t index = hash->first_free;
    if (hash->count == hash->entries.count)
        index = hash->entries.count++;
    else
        hash->first_free = hash->entries.items[index].next;
    uint32_t level_index = choose_level(hash, box);
    hash->entries.items[index] = (hash_entry){.box = box, .id = id, .level = level_index};
    link_entry(hash, index);

    cell_level *level = &hash->levels[level_index];
    level->count++;
    hash->count++;
    hash->insertions++;
    if (plan_is_due(hash))
        plan_levels(hash);
    else if (level->count > max_index(level->size, MOST_LISTED))
        grow_table(hash, level);
    return index;
}

void crm_hash_remove(spatial_hash *hash, uint32_t entry) {
    begin_edit(hash);
    hash_entry *removed = edit_entry(hash, entry);
    cell_level *level = &hash->levels[removed->level];
    unlink_entry(hash, removed);
    if (--level->count == 0) {
        level->spread = NO_SPREAD;
        hash->occupied &= ~(1U << removed->level);
    }
    *removed = (hash_entry){.box = NO_BOX, .next = hash->first_free, .level = NO_INDEX};
    hash->first_free = entry;
    if (--hash->count == 0)
        crm_hash_clear(hash);
    else if (level->size > SMALL_TABLE && level->count < level->size / SLACK)
        resize_table(hash, level);
}

// A move within a cell is no turnover, and so does not bring the next plan nearer.
uint32_t crm_hash_move(spatial_hash *hash, uint32_t entry, aabb box) {
    const hash_entry moved = hash->entries.items[entry];
    cell_level *level = &hash->levels[moved.level];
    if (tightest_level(hash, box_size(box)) != moved.level ||
        column_at(level, box.min.x) != column_at(level, moved.box.min.x) ||
        row_at(level, box.min.y) != row_at(level, moved.box.min.y)) {
        crm_hash_remove(hash, entry);
        return crm_hash_insert(hash, box, moved.id);
    }
    begin_edit(hash);
    edit_entry(hash, entry)->box = box;
    take_in_box(hash, &hash->entries.items[entry]);
    return entry;
}

void crm_hash_clear(spatial_hash *hash) {
    if (hash->entries.count == 0) return;
    begin_edit(hash);
    if (hash->buckets.count > SMALL_TABLE && hash->buckets.count / SLACK > hash->count) {
        hash->level_count = hash->buckets.count = hash->planned_count = hash->insertions = 0;
        hash->chart = (hash_chart){0};
    }
    empty_chart(hash);
    for (cell_level *level = hash->levels; level < hash->levels + hash->level_count; level++) {
        if (level->count) empty_buckets(hash, level);
        level->count = 0;
        level->spread = NO_SPREAD;
    }
    hash->count = hash->entries.count = hash->occupied = 0;
}

aabb crm_hash_box(const spatial_hash *hash, uint32_t entry) { return hash->entries.items[entry].box; }

uint32_t crm_hash_count(const spatial_hash *hash) { return hash->count; }
