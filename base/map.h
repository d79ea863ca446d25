// A hash table from 64-bit keys to indices, with linear probing. It can only be asked about one key at a time, so
// its size cannot affect a result. A zeroed map is empty.
#pragma once
#include "base/array.h"
#include "base/compiler.h"
#include "base/math.h"

typedef struct map_entry {
    uint32_t key_low, key_high;
    uint32_t value; // NO_INDEX in an empty entry
} map_entry;

typedef struct index_map {
    map_entry *entries;
    uint32_t count, size; // the size is zero or a power of two
} index_map;

// Scrambles the bits of a number, one to one (the finaliser of Vigna's SplitMix64).
static inline uint64_t mix_bits(uint64_t x) {
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9U;
    x = (x ^ (x >> 27)) * 0x94D049BB133111EBU;
    return x ^ (x >> 31);
}

// A key for two indices in either order.
static inline uint64_t unordered_key(uint32_t a, uint32_t b) {
    uint32_t lower = a < b ? a : b;
    return (uint64_t)lower << 32 | (a ^ b ^ lower);
}

static inline uint32_t map_home(const index_map *map, uint32_t low, uint32_t high) {
    return (uint32_t)(((uint64_t)(high * 0x9E3779B1U + low) * 0xD6E8FEB86659FD93U) >> 32) & (map->size - 1);
}

static inline map_entry *map_probe_from(const index_map *map, uint64_t key, uint32_t home) {
    uint32_t low = (uint32_t)key;
    uint32_t high = (uint32_t)(key >> 32);
    for (uint32_t i = home;; i = (i + 1) & (map->size - 1)) {
        map_entry *entry = &map->entries[i];
        // One test for both endings, since which of them comes is hard to predict.
        if (!min_index((entry->key_low ^ low) | (entry->key_high ^ high), entry->value ^ NO_INDEX)) return entry;
    }
}

// The entry that holds the key, or the empty one where it would go. The map has a size.
static inline map_entry *map_probe(const index_map *map, uint64_t key) {
    return map_probe_from(map, key, map_home(map, (uint32_t)key, (uint32_t)(key >> 32)));
}

// Ahead of adding or removing it. The entry after its own is read too.
static inline void claim_key(const index_map *map, uint64_t key) {
    if (!map->size) return;
    const uint32_t home = map_home(map, (uint32_t)key, (uint32_t)(key >> 32));
    CLAIM(&map->entries[home]);
    CLAIM(&map->entries[(home + 1) & (map->size - 1)].value);
}

// The key's value, or NO_INDEX.
static inline uint32_t map_get(const index_map *map, uint64_t key) {
    return map->count ? map_probe(map, key)->value : NO_INDEX;
}

// Adds a key within reserved room, or changes its value.
static inline void map_set(index_map *map, uint64_t key, uint32_t value) {
    map_entry *entry = map_probe(map, key);
    map->count += entry->value == NO_INDEX;
    *entry = (map_entry){(uint32_t)key, (uint32_t)(key >> 32), value};
}

// map_get for many keys, whose cache misses then overlap.
void crm_map_get_all(const index_map *map, const uint64_t *keys, uint32_t count, uint32_t *values);

bool crm_map_reserve(index_map *map, heap *memory, uint32_t total);
// The key is present.
void crm_map_remove(index_map *map, uint64_t key);
void crm_map_release(index_map *map, heap *memory);

bool crm_map_reserve_copy(index_map *to, heap *memory, const index_map *from);
void crm_map_copy(index_map *to, const index_map *from);
static inline size_t map_size(const index_map *map) { return map->size * sizeof(map_entry); }
