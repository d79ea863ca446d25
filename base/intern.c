#include "base/intern.h"

#include <string.h>

intern_table crm_intern_make(uint32_t value_size, uint32_t author) {
    return (intern_table){.records = crm_store_make(value_size + (uint32_t)sizeof(uint64_t), author)};
}

void crm_intern_release(intern_table *table, heap *memory) {
    crm_store_release(&table->records, memory);
    crm_map_release(&table->by_digest, memory);
}

bool crm_intern_reserve(intern_table *table, heap *memory, uint32_t extra) {
    return crm_store_reserve(&table->records, memory, extra, 1) &&
           crm_map_reserve(&table->by_digest, memory, table->by_digest.count + extra);
}

static size_t value_size_of(const intern_table *table) { return table->records.item_size - sizeof(uint64_t); }

// Each word is mixed with its place and on its own, so that none waits for the one before.
static uint64_t digest_of(const void *value, size_t size) {
    uint64_t digest = 0;
    for (size_t i = 0; i < size; i += sizeof digest) {
        uint64_t word;
        memcpy(&word, (const char *)value + i, sizeof word);
        digest += mix_bits(word + (i + 1) * 0x9E3779B97F4A7C15U);
    }
    return digest;
}

uint32_t crm_intern_add(intern_table *table, const void *value) {
    size_t size = value_size_of(table);
    uint64_t digest = digest_of(value, size);
    uint32_t known = map_get(&table->by_digest, digest);
    if (known != NO_INDEX && memcmp(intern_value(table, known, size), value, size) == 0) {
        ++*(uint64_t *)store_edit(&table->records, known);
        return known;
    }
    uint32_t index = crm_store_take(&table->records, 1);
    uint64_t *record = store_edit(&table->records, index);
    record[0] = 1;
    memcpy(record + 1, value, size);
    // A different value with the same digest simply goes unshared.
    if (known == NO_INDEX) map_set(&table->by_digest, digest, index);
    return index;
}

void crm_intern_drop(intern_table *table, uint32_t index) {
    uint64_t *record = store_edit(&table->records, index);
    if (--record[0]) return;
    uint64_t digest = digest_of(record + 1, value_size_of(table));
    if (map_get(&table->by_digest, digest) == index) crm_map_remove(&table->by_digest, digest);
    crm_store_give(&table->records, index, 1);
}

bool crm_intern_reserve_copy(intern_table *to, heap *memory, const intern_table *from) {
    return crm_store_reserve_copy(&to->records, memory, &from->records) &&
           crm_map_reserve_copy(&to->by_digest, memory, &from->by_digest);
}

void crm_intern_copy(intern_table *to, const intern_table *from) {
    if (to->records.latest_stamp == from->records.latest_stamp) return;
    crm_store_copy(&to->records, &from->records);
    crm_map_copy(&to->by_digest, &from->by_digest);
}
