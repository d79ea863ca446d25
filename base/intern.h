// Shares equal values. A level's 100,000 shapes use a handful of materials, so each keeps only an index, and the
// values stay in the cache. Values are compared as bytes, so their types must have no padding.
#pragma once
#include "base/map.h"
#include "base/store.h"

typedef struct intern_table {
    store records; // a count of users in eight bytes, then the value
    index_map by_digest;
} intern_table;

// The size is a multiple of eight.
intern_table crm_intern_make(uint32_t value_size, uint32_t author);
void crm_intern_release(intern_table *table, heap *memory);

// Makes room for so many more values.
bool crm_intern_reserve(intern_table *table, heap *memory, uint32_t extra);
// Counts one more user of the value, and returns its index.
uint32_t crm_intern_add(intern_table *table, const void *value);
void crm_intern_drop(intern_table *table, uint32_t index);

static inline const void *intern_value(const intern_table *table, uint32_t index, size_t value_size) {
    return (const char *)table->records.items + index * (value_size + sizeof(uint64_t)) + sizeof(uint64_t);
}

bool crm_intern_reserve_copy(intern_table *to, heap *memory, const intern_table *from);
void crm_intern_copy(intern_table *to, const intern_table *from);
