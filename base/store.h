// Storage for what a step does not change: records at stable indices, handed out singly or in runs.
//
// Its pages are stamped (see stamps.h), so a snapshot does not pay for a level that stands still.
#pragma once
#include "base/array.h"

enum { STORE_PAGE_BITS = 7, STORE_RUN_CLASSES = 64, STORE_MOST_ITEMS = 1 << 26 };

typedef struct store {
    void *items;
    uint64_t *stamps;
    uint32_t count, capacity; // of items, free ones included
    uint32_t item_size;
    uint32_t used;                         // items handed out
    uint32_t free_runs[STORE_RUN_CLASSES]; // a list for each size, linked through the first four bytes of each run
    uint64_t latest_stamp;
    uint64_t clock; // not copied
} store;

// Stores that will be copied to one another need different `author`s.
store crm_store_make(uint32_t item_size, uint32_t author);
void crm_store_release(store *records, heap *memory);

// Makes sure that `runs` runs of `length` items can be taken. False when memory or indices run out.
bool crm_store_reserve(store *records, heap *memory, uint32_t runs, uint32_t length);
// The first index of a reserved run. Items are zero when new, and otherwise as they were given back, but for their
// first four bytes.
uint32_t crm_store_take(store *records, uint32_t length);
void crm_store_give(store *records, uint32_t first, uint32_t length);

static inline void *store_edit(store *records, uint32_t index) {
    records->latest_stamp = records->stamps[index >> STORE_PAGE_BITS] = ++records->clock;
    return (char *)records->items + (size_t)index * records->item_size;
}
void *crm_store_edit_run(store *records, uint32_t first, uint32_t length);

bool crm_store_reserve_copy(store *to, heap *memory, const store *from);
void crm_store_copy(store *to, const store *from);
static inline size_t store_size(const store *records) { return (size_t)records->count * records->item_size; }
