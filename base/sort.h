// Sorting 64-bit keys, which gives work found by several threads one fixed order.
#pragma once
#include "base/array.h"

typedef ARRAY(uint64_t) key_array;

// Ascending. `spare` has room for as many keys.
void crm_sort_keys(uint64_t *keys, uint64_t *spare, uint32_t count);

// Leaves one of each among sorted keys, and returns how many that is.
uint32_t crm_drop_repeats(uint64_t *keys, uint32_t count);

// A binary heap with the least key first. Pushing needs reserved room.
void crm_queue_push(key_array *queue, uint64_t key);
uint64_t crm_queue_pop(key_array *queue);
