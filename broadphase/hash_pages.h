// The writes to a hash's two arrays, which stamp their pages if it has a clock.
#pragma once
#include "broadphase/hash.h"

enum { ENTRIES_TO_A_PAGE = 128, BUCKETS_TO_A_PAGE = 1024 };

static inline hash_entry *edit_entry(spatial_hash *hash, uint32_t index) {
    if (hash->clock) hash->entry_stamps.items[index / ENTRIES_TO_A_PAGE] = hash->clock;
    return &hash->entries.items[index];
}

static inline uint32_t *edit_bucket(spatial_hash *hash, uint32_t index) {
    if (hash->clock) hash->bucket_stamps.items[index / BUCKETS_TO_A_PAGE] = hash->clock;
    return &hash->buckets.items[index];
}

static inline uint32_t *edit_buckets(spatial_hash *hash, uint32_t first, uint32_t count) {
    for (uint32_t i = (first | (BUCKETS_TO_A_PAGE - 1)) + 1; i < first + count; i += BUCKETS_TO_A_PAGE)
        edit_bucket(hash, i);
    return edit_bucket(hash, first);
}

// Before an operation's writes, which then share a stamp.
static inline void begin_edit(spatial_hash *hash) {
    if (hash->clock) hash->latest_stamp = ++hash->clock;
}

bool crm_hash_reserve_pages(spatial_hash *hash, heap *memory, uint32_t entries, uint32_t buckets);
