#include "base/store.h"

#include "base/math.h"
#include "base/stamps.h"

#include <string.h>

enum { EXACT_RUNS = 16, PAGE_ITEMS = 1 << STORE_PAGE_BITS };

store crm_store_make(uint32_t item_size, uint32_t author) {
    store records = {.item_size = item_size, .clock = crm_first_stamp(author)};
    memset(records.free_runs, 0xFF, sizeof records.free_runs);
    return records;
}

static size_t page_count(uint32_t items) { return ((size_t)items + PAGE_ITEMS - 1) / PAGE_ITEMS; }

void crm_store_release(store *records, heap *memory) {
    crm_heap_release(memory, records->items, (size_t)records->capacity * records->item_size);
    crm_heap_release(memory, records->stamps, page_count(records->capacity) * sizeof(uint64_t));
}

static bool make_room(store *records, heap *memory, uint64_t total) {
    if (total <= records->capacity) return true;
    if (total > STORE_MOST_ITEMS) return false;
    any_array grown = {0};
    uint64_t wanted = tight_growth(records->capacity, records->item_size);
    if (!crm_array_grow(memory, &grown, records->item_size, total > wanted ? total : wanted, true)) return false;
    uint64_t *stamps = crm_heap_allocate(memory, page_count(grown.capacity) * sizeof *stamps);
    if (!stamps) {
        crm_array_release(memory, &grown, records->item_size);
        return false;
    }
    memset(stamps, 0, page_count(grown.capacity) * sizeof *stamps);
    if (records->count) {
        memcpy(grown.items, records->items, store_size(records));
        memcpy(stamps, records->stamps, page_count(records->count) * sizeof *stamps);
    }
    crm_store_release(records, memory);
    records->items = grown.items;
    records->stamps = stamps;
    records->capacity = grown.capacity;
    return true;
}

// Short runs have a class each. Longer ones round up to a power of two or to half as much again.
static uint32_t run_class(uint32_t length, uint32_t *rounded) {
    *rounded = length;
    if (length <= EXACT_RUNS) return length;
    uint32_t bit = highest_bit(length - 1);
    uint32_t upper_half = ((length - 1) >> (bit - 1)) & 1;
    *rounded = (3 + upper_half) << (bit - 1);
    return EXACT_RUNS + 1 + 2 * (bit - highest_bit(EXACT_RUNS)) + upper_half;
}

static uint32_t next_free_run(const store *records, uint32_t run) {
    uint32_t next;
    memcpy(&next, (const char *)records->items + (size_t)run * records->item_size, sizeof next);
    return next;
}

bool crm_store_reserve(store *records, heap *memory, uint32_t runs, uint32_t length) {
    if (length > STORE_MOST_ITEMS) return false;
    uint32_t rounded;
    uint32_t run = records->free_runs[run_class(length, &rounded)];
    for (; runs && run != NO_INDEX; runs--) run = next_free_run(records, run);
    return make_room(records, memory, records->count + (uint64_t)runs * rounded);
}

uint32_t crm_store_take(store *records, uint32_t length) {
    uint32_t rounded;
    uint32_t *list = &records->free_runs[run_class(length, &rounded)];
    uint32_t first = *list;
    records->used += length;
    if (first != NO_INDEX) {
        *list = next_free_run(records, first);
        crm_store_edit_run(records, first, length);
        return first;
    }
    first = records->count;
    records->count += rounded;
    memset(crm_store_edit_run(records, first, rounded), 0, (size_t)rounded * records->item_size);
    return first;
}

void crm_store_give(store *records, uint32_t first, uint32_t length) {
    uint32_t rounded;
    uint32_t *list = &records->free_runs[run_class(length, &rounded)];
    memcpy(store_edit(records, first), list, sizeof *list);
    *list = first;
    records->used -= length;
}

void *crm_store_edit_run(store *records, uint32_t first, uint32_t length) {
    for (uint32_t i = (first | (PAGE_ITEMS - 1)) + 1; i < first + length; i += PAGE_ITEMS) store_edit(records, i);
    return store_edit(records, first);
}

bool crm_store_reserve_copy(store *to, heap *memory, const store *from) { return make_room(to, memory, from->count); }

static stamped_pages pages_of(const store *records) {
    return (stamped_pages){records->items, records->stamps, store_size(records)};
}

void crm_store_copy(store *to, const store *from) {
    if (to->latest_stamp == from->latest_stamp) return;
    crm_copy_pages(pages_of(to), pages_of(from), (size_t)PAGE_ITEMS * from->item_size);
    to->count = from->count;
    to->used = from->used;
    to->latest_stamp = from->latest_stamp;
    memcpy(to->free_runs, from->free_runs, sizeof to->free_runs);
}
