// Keys that tasks find in any order, gathered in the scratch's `keys` and then sorted.
#pragma once
#include "physics/step.h"
#include <string.h>

enum { KEYS_TO_A_BATCH = 64 };

// Keys beyond the capacity are only counted.
typedef struct key_harvest {
    step *now;
    shared_counter count;
    uint32_t capacity;
} key_harvest;

static inline bool has_overflowed(const key_harvest *harvest) {
    return shared_load32(&harvest->count.value) > harvest->capacity;
}

static inline void hand_in(key_harvest *harvest, const uint64_t *keys, uint32_t count) {
    uint32_t at = crm_counter_add(&harvest->count, count);
    for (uint32_t i = 0; i < count && at + i < harvest->capacity; i++)
        harvest->now->scratch->keys.items[at + i] = keys[i];
}

// Sorts the first `count` keys. False when memory runs out.
static inline bool sort_keys(step *now, uint32_t count) {
    step_scratch *scratch = now->scratch;
    if (!secure(now, array_reserve(&now->world->memory, &scratch->spare_keys, count))) return false;
    crm_sort_keys(scratch->keys.items, scratch->spare_keys.items, count);
    return true;
}

// The bits of a time that is not negative sort as it does.
static inline uint32_t bits_of_time(float time) { return bits_of_float(fabsf(time)); }
