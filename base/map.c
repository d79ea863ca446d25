#include "base/map.h"

#include <string.h>

enum { SMALLEST_SIZE = 16, LARGEST_SIZE = 1 << 28 };

static void refill(index_map *to, const index_map *from) {
    memset(to->entries, 0xFF, map_size(to));
    to->count = 0;
    for (uint32_t i = 0; i < from->size; i++) {
        map_entry entry = from->entries[i];
        if (entry.value != NO_INDEX) map_set(to, (uint64_t)entry.key_high << 32 | entry.key_low, entry.value);
    }
}

static bool grow(index_map *map, heap *memory, uint32_t size) {
    index_map grown = {.size = size};
    grown.entries = crm_heap_allocate(memory, map_size(&grown));
    if (!grown.entries) return false;
    refill(&grown, map);
    crm_map_release(map, memory);
    *map = grown;
    return true;
}

// At most half full, so that a miss ends within a cache line or two.
bool crm_map_reserve(index_map *map, heap *memory, uint32_t total) {
    if (total <= map->size / 2) return true;
    if (total > LARGEST_SIZE / 2) return false;
    uint32_t size = SMALLEST_SIZE;
    while (size / 2 < total) size *= 2;
    return grow(map, memory, size);
}

void crm_map_get_all(const index_map *map, const uint64_t *keys, uint32_t count, uint32_t *values) {
    const index_map own = *map; // a copy, which the values cannot alias
    if (!own.count) {
        memset(values, 0xFF, count * sizeof *values);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        values[i] = map_home(&own, (uint32_t)keys[i], (uint32_t)(keys[i] >> 32));
        PREFETCH(&own.entries[values[i]]);
    }
    for (size_t i = 0; i < count; i++) values[i] = map_probe_from(&own, keys[i], values[i])->value;
}

// Later entries of the run move back into the hole, unless that would put them before their home.
void crm_map_remove(index_map *map, uint64_t key) {
    uint32_t mask = map->size - 1;
    uint32_t hole = (uint32_t)(map_probe(map, key) - map->entries);
    for (uint32_t i = (hole + 1) & mask; map->entries[i].value != NO_INDEX; i = (i + 1) & mask) {
        uint32_t home = map_home(map, map->entries[i].key_low, map->entries[i].key_high);
        if (((i - home) & mask) < ((i - hole) & mask)) continue;
        map->entries[hole] = map->entries[i];
        hole = i;
    }
    memset(&map->entries[hole], 0xFF, sizeof(map_entry));
    map->count--;
}

void crm_map_release(index_map *map, heap *memory) {
    crm_heap_release(memory, map->entries, map_size(map));
    *map = (index_map){0};
}

bool crm_map_reserve_copy(index_map *to, heap *memory, const index_map *from) {
    return to->size >= from->size || grow(to, memory, from->size);
}

void crm_map_copy(index_map *to, const index_map *from) {
    if (!to->size) return;
    if (to->size == from->size) {
        memcpy(to->entries, from->entries, map_size(from));
        to->count = from->count;
    } else {
        refill(to, from);
    }
}
