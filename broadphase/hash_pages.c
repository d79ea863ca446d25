// The memory of a hash, and its copies.
#include "broadphase/hash_pages.h"

#include "base/stamps.h"

#include <string.h>

// All its room counts as in use, so that growing it loses no stamp.
static bool reserve_stamps(stamp_array *stamps, heap *memory, uint32_t pages) {
    if (!array_reserve(memory, stamps, pages)) return false;
    stamps->count = stamps->capacity;
    return true;
}

bool crm_hash_reserve_pages(spatial_hash *hash, heap *memory, uint32_t entries, uint32_t buckets) {
    return array_reserve_tight(memory, &hash->entries, entries) &&
           array_reserve_tight(memory, &hash->buckets, buckets) &&
           (!hash->clock || (reserve_stamps(&hash->entry_stamps, memory, entries / ENTRIES_TO_A_PAGE + 1) &&
                             reserve_stamps(&hash->bucket_stamps, memory, buckets / BUCKETS_TO_A_PAGE + 1)));
}

void crm_hash_release(spatial_hash *hash, heap *memory) {
    array_release(memory, &hash->entries);
    array_release(memory, &hash->buckets);
    array_release(memory, &hash->entry_stamps);
    array_release(memory, &hash->bucket_stamps);
    *hash = (spatial_hash){.isa = hash->isa, .search_size = hash->search_size, .clock = hash->clock};
}

static bool match_stamps(stamp_array *to, heap *memory, const stamp_array *from) {
    if (!crm_array_match(memory, to, from, sizeof *to->items)) return false;
    to->count = to->capacity;
    return true;
}

bool crm_hash_reserve_copy(spatial_hash *to, heap *memory, const spatial_hash *from) {
    return crm_array_match(memory, &to->entries, &from->entries, sizeof(hash_entry)) &&
           crm_array_match(memory, &to->buckets, &from->buckets, sizeof(uint32_t)) &&
           match_stamps(&to->entry_stamps, memory, &from->entry_stamps) &&
           match_stamps(&to->bucket_stamps, memory, &from->bucket_stamps);
}

static stamped_pages entry_pages(const spatial_hash *hash) {
    return (stamped_pages){hash->entries.items, hash->entry_stamps.items, hash->entries.count * sizeof(hash_entry)};
}

static stamped_pages bucket_pages(const spatial_hash *hash) {
    return (stamped_pages){hash->buckets.items, hash->bucket_stamps.items, hash->buckets.count * sizeof(uint32_t)};
}

void crm_hash_copy(spatial_hash *to, const spatial_hash *from) {
    if (!from->clock) {
        array_copy(&to->entries, &from->entries);
        array_copy(&to->buckets, &from->buckets);
    } else if (to->latest_stamp == from->latest_stamp) {
        return;
    } else {
        crm_copy_pages(entry_pages(to), entry_pages(from), ENTRIES_TO_A_PAGE * sizeof(hash_entry));
        crm_copy_pages(bucket_pages(to), bucket_pages(from), BUCKETS_TO_A_PAGE * sizeof(uint32_t));
        to->entries.count = from->entries.count;
        to->buckets.count = from->buckets.count;
    }
    const size_t rest = offsetof(spatial_hash, latest_stamp);
    memcpy((char *)to + rest, (const char *)from + rest, sizeof *to - rest);
}

size_t crm_hash_size(const spatial_hash *hash) {
    return sizeof *hash + entry_pages(hash).size + bucket_pages(hash).size;
}
