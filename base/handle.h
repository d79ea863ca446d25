// Handles to the records of a store: a kind, a generation and an index, in 53 bits.
#pragma once
#include "base/store.h"

// Such a record starts with two uint32_t: one of its own, and a generation that is odd while it is in use.

enum {
    HANDLE_INDEX_BITS = 26,
    HANDLE_GENERATION_BITS = 24,
    HANDLE_KIND_SHIFT = HANDLE_INDEX_BITS + HANDLE_GENERATION_BITS
};
_Static_assert(STORE_MOST_ITEMS == 1 << HANDLE_INDEX_BITS, "a handle can name every record of a store");

// `kind` is from 1 to 7, so no handle is null and none can pass for one of another kind.
static inline uint64_t handle_id(uint32_t kind, uint32_t index, uint32_t generation) {
    return (uint64_t)kind << HANDLE_KIND_SHIFT | (uint64_t)generation << HANDLE_INDEX_BITS | index;
}

static inline uint32_t slot_generation(const store *records, uint32_t index) {
    const void *record = (const char *)records->items + (size_t)index * records->item_size;
    return ((const uint32_t *)record)[1];
}

static inline bool slot_in_use(const store *records, uint32_t index) { return slot_generation(records, index) & 1; }

// The record that a handle names, or NO_INDEX.
static inline uint32_t handle_index(const store *records, uint32_t kind, uint64_t id) {
    uint32_t index = (uint32_t)id & (STORE_MOST_ITEMS - 1);
    bool valid = index < records->count && slot_in_use(records, index) &&
                 handle_id(kind, index, slot_generation(records, index)) == id;
    return valid ? index : NO_INDEX;
}

// Takes a reserved record. The caller fills in all but its generation.
static inline uint32_t slot_take(store *records) {
    uint32_t index = crm_store_take(records, 1);
    ((uint32_t *)store_edit(records, index))[1]++;
    return index;
}

// A slot whose generation would wrap is never used again, so a stale handle can never reach another record.
static inline void slot_give(store *records, uint32_t index) {
    if (++((uint32_t *)store_edit(records, index))[1] < 1U << HANDLE_GENERATION_BITS)
        crm_store_give(records, index, 1);
    else
        records->used--;
}
