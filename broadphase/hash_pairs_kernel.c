// Pairs the slots of the grid with a level of a hash. Following one bucket after another would stall on every link and
// mispredict the end of every list. So the heads of many buckets are queued, and each round takes a step down them all.
#include "broadphase/chart.h"
#include "broadphase/lanes.h"

enum {
    // A slot that needs more cells than this on an axis is searched for on its own.
    MOST_ACROSS = 4,
    MOST_LEADS = CHUNK * MOST_ACROSS * MOST_ACROSS,
};

// A chunk of slots, and the entries that may overlap them. Entries and boxes go by their offsets in bytes.
typedef struct chunk_search {
    const spatial_hash *hash;
    const moving_grid *grid;
    pair_batch *batch;
    bool is_charted; // the level in hand
    uint32_t first;
    aabb boxes[CHUNK];
    uint32_t count;
    uint32_t lead_entries[MOST_LEADS + LANES], lead_boxes[MOST_LEADS + LANES];
} chunk_search;

// The first column and row that each box needs, and how many more.
typedef struct chunk_cells {
    uint32_t column[CHUNK], row[CHUNK], more_columns[CHUNK], more_rows[CHUNK];
} chunk_cells;

typedef struct lone_search {
    pair_batch *batch;
    uint32_t id;
} lone_search;

static bool pair_with_entry(void *context, uint32_t id) {
    const lone_search *search = context;
    add_pair(search->batch, search->id, id);
    return true;
}

static void search_alone(const chunk_search *search, const cell_level *level, uint32_t slot) {
    lone_search lone = {search->batch, slot_id(search->grid, slot)};
    crm_hash_query_level(search->hash, level, slot_box(search->grid, slot), pair_with_entry, &lone);
}

// Returns a bit for each slot that meets the level's bounds. Sets in `*distant` those that are out of near_range().
FORCE_INLINE uint32_t find_cells(chunk_search *search, const cell_level *level, uint32_t length, chunk_cells *cells,
                                 uint32_t *distant) {
    float sides[4][CHUNK];
    if (length < CHUNK) memset(sides, 0, sizeof sides);
    const wide range = wide_splat(near_range(level));
    uint32_t meeting = 0;
    for (uint32_t i = 0; i < length; i += LANES) {
        wide_box box = load_slots(edges_of(search->grid), (size_t)search->first + i);
        wide_store_rows(&search->boxes[i].min.x, (wide_row){box.min_x, box.min_y, box.max_x, box.max_y});
        wide farthest = wide_max(wide_negate(wide_min(box.min_x, box.min_y)), wide_max(box.max_x, box.max_y));
        wide_mask in_range = wide_less(farthest, range);
        wide_store(sides[MIN_X] + i, wide_keep(in_range, box.min_x));
        wide_store(sides[MIN_Y] + i, wide_keep(in_range, box.min_y));
        wide_store(sides[MAX_X] + i, wide_keep(in_range, box.max_x));
        wide_store(sides[MAX_Y] + i, wide_keep(in_range, box.max_y));
        meeting |= (overlapping_lanes(box, splat_box(level->spread.bounds)) & first_lanes(length - i)) << i;
        *distant |= mask_bits(mask_not(in_range)) << i;
    }
    if (!meeting) return 0;
    const dvec2 reach = {safe_reach(level->spread.reach.x), safe_reach(level->spread.reach.y)};
    for (uint32_t i = 0; i < CHUNK; i++) {
        cells->column[i] = near_cell_at((double)sides[MIN_X][i] - reach.x, level->scale.x);
        cells->row[i] = near_cell_at((double)sides[MIN_Y][i] - reach.y, level->scale.y);
        cells->more_columns[i] = near_cell_at((double)sides[MAX_X][i], level->scale.x) - cells->column[i];
        cells->more_rows[i] = near_cell_at((double)sides[MAX_Y][i], level->scale.y) - cells->row[i];
    }
    return meeting;
}

// Returns the new count.
FORCE_INLINE size_t queue_head(chunk_search *search, size_t count, uint32_t head, uint32_t box) {
    search->lead_entries[count] = head * (uint32_t)sizeof(hash_entry);
    search->lead_boxes[count] = box * (uint32_t)sizeof(aabb);
    return count + is_index(head);
}

// Queues the heads of the cells of one box, which number at most `across` on each axis.
FORCE_INLINE size_t queue_heads(chunk_search *search, size_t count, const cell_level *level, const uint32_t *heads,
                                const chunk_cells *cells, uint32_t i, uint32_t across) {
    UNROLL for (uint32_t y = 0; y < across; y++) {
        uint32_t bucket = bucket_at(level, cells->column[i], cells->row[i] + y);
        uint32_t unwanted_row = 0U - (y > cells->more_rows[i]);
        UNROLL for (uint32_t x = 0; x < across; x++) {
            uint32_t head =
                heads[(bucket + x) & (level->size - 1)] | unwanted_row | (0U - (x > cells->more_columns[i]));
            count = queue_head(search, count, head, i);
        }
    }
    return count;
}

// The first entry in one of the cells of each box of a chunk.
typedef struct chunk_heads {
    uint32_t entries[CHUNK];
    uint32_t present; // a bit for each that is wanted, and not empty
} chunk_heads;

// Reports those that overlap their boxes, and queues the rest of their buckets. Returns the new count.
FORCE_INLINE size_t test_heads(chunk_search *search, size_t count, const chunk_heads *heads) {
    const hash_entry *entries = search->hash->entries.items;
    uint32_t nexts[CHUNK];
    uint32_t hits = 0;
    uint32_t ends = 0;
    for (uint32_t i = 0; i < CHUNK; i += LANES) {
        if (!(heads->present >> i & first_lanes(LANES))) continue;
        const wide_box own = load_slots(edges_of(search->grid), (size_t)search->first + i);
        const wide next = wide_gather_at(&entries->next, heads->entries + i).x;
        wide_store(nexts + i, next);
        hits |= overlapping_lanes(box_of_rows(wide_gather_at(entries, heads->entries + i)), own) << i;
        ends |= mask_bits(wide_less_bits(next, wide_zero())) << i;
    }
    for (hits &= heads->present; hits; hits &= hits - 1) {
        const hash_entry *entry = entry_at(entries, heads->entries[lowest_bit(hits)]);
        add_outsider(search->batch, search->first + lowest_bit(hits), entry->box, entry->id);
    }
    for (uint32_t more = heads->present & ~ends; more; more &= more - 1)
        count = queue_head(search, count, nexts[lowest_bit(more)], lowest_bit(more));
    return count;
}

FORCE_INLINE uint32_t sign_bits(const uint32_t words[CHUNK]) {
    uint32_t bits = 0;
    UNROLL for (uint32_t i = 0; i < CHUNK; i += LANES) bits |=
        mask_bits(wide_less_bits(wide_load(words + i), wide_zero())) << i;
    return bits;
}

// Most boxes need at most two cells on each axis. Those take their first step in their own lanes, with no queue, and
// are taken out of `boxes`. Returns the count of the queue.
FORCE_INLINE size_t search_small_boxes(chunk_search *search, const cell_level *level, const uint32_t *heads,
                                       const chunk_cells *cells, uint32_t *boxes) {
    enum { CORNERS = 4 };
    uint32_t words[CHUNK];
    for (uint32_t i = 0; i < CHUNK; i++) words[i] = 0U - ((cells->more_columns[i] | cells->more_rows[i]) <= 1);
    const uint32_t small = *boxes & sign_bits(words);
    *boxes &= ~small;
    if (!small) return 0;
    chunk_heads found[CORNERS];
    UNROLL for (uint32_t corner = 0; corner < CORNERS; corner++) {
        const uint32_t x = corner % 2;
        const uint32_t y = corner / 2;
        uint32_t *entries = found[corner].entries;
        for (uint32_t i = 0; i < CHUNK; i++) {
            entries[i] = bucket_at(level, cells->column[i] + min_index(x, cells->more_columns[i]),
                                   cells->row[i] + min_index(y, cells->more_rows[i]));
            words[i] = 0U - ((x > cells->more_columns[i]) | (y > cells->more_rows[i]));
        }
        UNROLL for (uint32_t i = 0; i < CHUNK; i++) entries[i] = heads[entries[i]];
        for (uint32_t i = 0; i < CHUNK; i++) {
            words[i] |= entries[i];
            entries[i] = is_index(words[i]) ? entries[i] * (uint32_t)sizeof(hash_entry) : 0;
        }
        found[corner].present = small & ~sign_bits(words);
    }
    size_t count = 0;
    for (uint32_t corner = 0; corner < CORNERS; corner++) count = test_heads(search, count, &found[corner]);
    return count;
}

// Reports the leads that overlap their boxes, and takes the rest of each bucket for the next round.
static void follow_leads(chunk_search *search) {
    const hash_entry *entries = search->hash->entries.items;
    size_t kept = 0;
    for (uint32_t i = 0; i < LANES; i++)
        search->lead_entries[search->count + i] = search->lead_boxes[search->count + i] = 0;
    for (uint32_t first = 0; first < search->count; first += CHUNK) {
        uint32_t length = min_index(search->count - first, CHUNK);
        uint32_t nexts[CHUNK];
        uint32_t hits = 0;
        uint32_t ends = 0;
        for (uint32_t i = 0; i < length; i += LANES) {
            wide_row a = wide_gather_at(entries, search->lead_entries + first + i);
            wide_row b = wide_gather_at(search->boxes, search->lead_boxes + first + i);
            wide next = wide_gather_at(&entries->next, search->lead_entries + first + i).x;
            wide_store(nexts + i, next);
            hits |= overlapping_lanes(box_of_rows(a), box_of_rows(b)) << i;
            ends |= mask_bits(wide_less_bits(next, wide_zero())) << i;
        }
        for (hits &= first_bits(length); hits; hits &= hits - 1) {
            uint32_t lead = first + lowest_bit(hits);
            uint32_t slot = search->first + search->lead_boxes[lead] / (uint32_t)sizeof(aabb);
            const hash_entry *entry = entry_at(entries, search->lead_entries[lead]);
            add_outsider(search->batch, slot, entry->box, entry->id);
        }
        for (uint32_t more = ~ends & first_bits(length); more; more &= more - 1, kept++) {
            search->lead_entries[kept] = nexts[lowest_bit(more)] * (uint32_t)sizeof(hash_entry);
            search->lead_boxes[kept] = search->lead_boxes[first + lowest_bit(more)];
        }
    }
    search->count = (uint32_t)kept;
}

static uint32_t without_aloof(const chunk_search *search, uint32_t slots) {
    for (uint32_t left = slots; left; left &= left - 1) {
        const bool is_aloof =
            slot_tag(search->grid, search->first + lowest_bit(left)) == search->batch->request->aloof_tag;
        slots ^= (uint32_t)is_aloof << lowest_bit(left);
    }
    return slots;
}

static void search_chunk(chunk_search *search, cell_level level, uint32_t length) {
    const uint32_t *heads = search->hash->buckets.items + level.first;
    chunk_cells cells;
    uint32_t distant = 0;
    uint32_t meeting = find_cells(search, &level, length, &cells, &distant);
    if (search->hash == search->batch->request->shunned) meeting = without_aloof(search, meeting);
    if (!meeting) return;
    uint32_t alone = meeting & distant;
    meeting &= ~distant;
    size_t count = search_small_boxes(search, &level, heads, &cells, &meeting);
    for (; meeting; meeting &= meeting - 1) {
        uint32_t i = lowest_bit(meeting);
        if (search->is_charted && crm_is_open(search->hash, &search->boxes[i])) continue;
        uint32_t more = max_index(cells.more_columns[i], cells.more_rows[i]);
        if (more < 3)
            count = queue_heads(search, count, &level, heads, &cells, i, 3);
        else if (more < MOST_ACROSS)
            count = queue_heads(search, count, &level, heads, &cells, i, MOST_ACROSS);
        else
            alone |= 1U << i;
    }
    for (search->count = (uint32_t)count; search->count;) follow_leads(search);
    for (; alone; alone &= alone - 1) search_alone(search, &level, search->first + lowest_bit(alone));
}

// Tests every entry of a small level against a vector of slots at a time.
static void search_whole_level(const chunk_search *search, const cell_level *level, slot_run slots) {
    const spatial_hash *hash = search->hash;
    for (uint32_t bucket = level->first; bucket < level->first + level->size; bucket++) {
        for (uint32_t index = hash->buckets.items[bucket]; index != NO_INDEX; index = hash->entries.items[index].next) {
            const hash_entry *entry = &hash->entries.items[index];
            for (uint32_t first = slots.begin; first < slots.end; first += LANES) {
                uint32_t lanes = overlapping_lanes(splat_box(entry->box), load_slots(edges_of(search->grid), first));
                for (lanes &= first_lanes(slots.end - first); lanes; lanes &= lanes - 1)
                    add_outsider(search->batch, first + lowest_bit(lanes), entry->box, entry->id);
            }
        }
    }
}

static void pair_slots(const spatial_hash *hash, const cell_level *level, const moving_grid *grid, slot_run slots,
                       pair_batch *batch) {
    chunk_search search;
    search.hash = hash;
    search.grid = grid;
    search.batch = batch;
    search.is_charted = is_charted(hash, level);
    if (!is_walkable(level, (cell_range){{1, MOST_ACROSS}, {1, MOST_ACROSS}})) {
        search_whole_level(&search, level, slots);
        return;
    }
    for (search.first = slots.begin; search.first < slots.end; search.first += CHUNK)
        search_chunk(&search, *level, min_index(slots.end - search.first, CHUNK));
}

const hash_pair_kernels KERNEL(crm_hash_pair_kernels) = {pair_slots};
