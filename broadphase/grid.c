// Editing, searching and copying the moving grid. A proxy that moves or goes leaves an empty slot until the next
// rebuild.
#include "broadphase/kernels.h"
#include "broadphase/plan.h"

#include <string.h>

enum {
    // A kernel reaches a box by a 32-bit offset in bytes.
    MOST_PROXIES = 1 << 27,
    PROXIES_TO_A_TAIL_ENTRY = 8,
};

_Static_assert(PROXIES_TO_A_TAIL_ENTRY * sizeof(uint32_t) <= sizeof(hash_entry), "the tail has room for the skips");

// Growing with the count makes the folds of a long series of additions a geometric series.
static uint32_t longest_tail(uint32_t count) { return 32 + count / PROXIES_TO_A_TAIL_ENTRY; }

// See fit_table in rebuild.c; each level may round up.
static uint32_t most_buckets(uint32_t count) { return count + count / 3 + 2 * MOST_GRID_LEVELS; }

static bool match_indices(heap *memory, index_array *to, const void *model) {
    return crm_array_match(memory, to, model, sizeof *to->items);
}

// The boxes decide how much room there is to spare, and the other arrays add none of their own.
static bool reserve_by_boxes(moving_grid *grid, heap *memory, uint32_t total) {
    for (size_t side = 0; side < COUNT_OF(grid->edges); side++)
        if (!crm_array_match(memory, &grid->edges[side], &grid->boxes, sizeof(float))) return false;
    const index_array starts = {.capacity = max_index(most_buckets(total) + 1, plan_scratch(total))};
    return match_indices(memory, &grid->starts, &starts) &&
           crm_array_match(memory, &grid->labels, &grid->boxes, sizeof(proxy_label)) &&
           match_indices(memory, &grid->places, &grid->boxes) && match_indices(memory, &grid->proxies, &grid->boxes);
}

bool crm_grid_reserve(moving_grid *grid, heap *memory, uint32_t total) {
    if (total <= grid->capacity) return true;
    if (total > MOST_PROXIES || !array_reserve_tight(memory, &grid->boxes, total + SPARE_SLOTS)) return false;
    total = min_index(grid->boxes.capacity - SPARE_SLOTS, MOST_PROXIES);
    if (!reserve_by_boxes(grid, memory, total) || !crm_hash_reserve(&grid->tail, memory, longest_tail(total)))
        return false;
    grid->tail.isa = grid->isa;
    grid->capacity = total;
    return true;
}

void crm_grid_release(moving_grid *grid, heap *memory) {
    array_release(memory, &grid->boxes);
    array_release(memory, &grid->labels);
    array_release(memory, &grid->places);
    for (size_t side = 0; side < COUNT_OF(grid->edges); side++) array_release(memory, &grid->edges[side]);
    array_release(memory, &grid->proxies);
    array_release(memory, &grid->starts);
    crm_hash_release(&grid->tail, memory);
    *grid = (moving_grid){.isa = grid->isa};
}

static void set_count(moving_grid *grid, uint32_t count) {
    grid->count = grid->boxes.count = grid->labels.count = grid->places.count = count;
}

static void enter_tail(moving_grid *grid, uint32_t proxy) {
    if (grid->tail.count >= longest_tail(grid->count))
        crm_grid_rebuild(grid, NULL);
    else
        grid->places.items[proxy] =
            IN_TAIL | crm_hash_insert(&grid->tail, grid->boxes.items[proxy], grid->labels.items[proxy].id);
}

// For a proxy that is not in the tail.
static uint32_t slot_of(const moving_grid *grid, uint32_t proxy) {
    uint32_t place = grid->places.items[proxy];
    if (place & AT_SLOT) return place - AT_SLOT;
    uint32_t slot = grid->starts.items[place];
    while (grid->proxies.items[slot] != proxy) slot++;
    return slot;
}

static void leave_place(moving_grid *grid, uint32_t proxy) {
    uint32_t place = grid->places.items[proxy];
    if (place & IN_TAIL) {
        crm_hash_remove(&grid->tail, place - IN_TAIL);
        return;
    }
    uint32_t slot = slot_of(grid, proxy);
    set_slot_box(grid, slot, NO_BOX);
    grid->proxies.items[slot] = NO_INDEX;
}

uint32_t crm_grid_append(moving_grid *grid, aabb box, uint32_t id, uint32_t tag) {
    const uint32_t proxy = grid->count;
    set_count(grid, proxy + 1);
    grid->boxes.items[proxy] = box;
    grid->labels.items[proxy] = (proxy_label){id, tag};
    return proxy;
}

uint32_t crm_grid_add(moving_grid *grid, aabb box, uint32_t id, uint32_t tag) {
    const uint32_t proxy = crm_grid_append(grid, box, id, tag);
    enter_tail(grid, proxy);
    return proxy;
}

void crm_grid_remove(moving_grid *grid, uint32_t proxy) {
    leave_place(grid, proxy);
    uint32_t last = grid->count - 1;
    uint32_t place = grid->places.items[last];
    if (proxy != last && !(place & IN_TAIL)) grid->proxies.items[slot_of(grid, last)] = proxy;
    grid->boxes.items[proxy] = grid->boxes.items[last];
    grid->labels.items[proxy] = grid->labels.items[last];
    grid->places.items[proxy] = place;
    set_count(grid, last);
}

void crm_grid_move(moving_grid *grid, uint32_t proxy, aabb box) {
    leave_place(grid, proxy);
    grid->boxes.items[proxy] = box;
    enter_tail(grid, proxy);
}

uint32_t crm_grid_moves_left(const moving_grid *grid) {
    return longest_tail(grid->count) - min_index(grid->tail.count, longest_tail(grid->count));
}

bool crm_grid_query(const moving_grid *grid, aabb box, box_visitor *visit, void *context) {
    return PICK_KERNELS(crm_query_kernels, grid->isa)->grid(grid, &box, visit, context) &&
           (grid->tail.count == 0 || crm_hash_query(&grid->tail, box, visit, context));
}

void crm_grid_query_changes(const moving_grid *grid, aabb from, aabb to, box_visitor *visit, void *context) {
    PICK_KERNELS(crm_query_kernels, grid->isa)->changes(grid, &from, &to, visit, context);
}

void crm_grid_cast(const moving_grid *grid, box_cast *cast, cast_visitor *visit, void *context) {
    if (grid->count == 0 || cast->max_fraction < 0) return;
    cast->max_fraction = PICK_KERNELS(crm_cast_kernels, grid->isa)->grid(grid, cast, visit, context);
    crm_hash_cast(&grid->tail, cast, visit, context);
}

bool crm_grid_reserve_copy(moving_grid *to, heap *memory, const moving_grid *from) {
    return crm_grid_reserve(to, memory, max_index(from->count, from->proxies.count)) &&
           array_reserve_tight(memory, &to->starts, from->starts.count) &&
           crm_hash_reserve_copy(&to->tail, memory, &from->tail);
}

void crm_grid_copy(moving_grid *to, const moving_grid *from) {
    to->count = from->count;
    array_copy(&to->boxes, &from->boxes);
    array_copy(&to->labels, &from->labels);
    array_copy(&to->places, &from->places);
    for (size_t side = 0; side < COUNT_OF(to->edges); side++) array_copy(&to->edges[side], &from->edges[side]);
    array_copy(&to->proxies, &from->proxies);
    array_copy(&to->starts, &from->starts);
    crm_hash_copy(&to->tail, &from->tail);
    size_t rest = offsetof(moving_grid, planned_mates);
    memcpy((char *)to + rest, (const char *)from + rest, sizeof *to - rest);
    to->has_skips = false;
}

size_t crm_grid_size(const moving_grid *grid) {
    size_t indices = (size_t)grid->count + grid->proxies.count + grid->starts.count;
    size_t boxes = (size_t)grid->count + grid->edges[MIN_X].count;
    return sizeof *grid - sizeof grid->tail + indices * sizeof(uint32_t) + boxes * sizeof(aabb) +
           grid->count * sizeof(proxy_label) + crm_hash_size(&grid->tail);
}
