#include "base/sort.h"

#include <string.h>

enum { FEW_KEYS = 48, DIGIT_BITS = 8, DIGIT_VALUES = 1 << DIGIT_BITS };

static void insertion_sort(uint64_t *keys, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        uint64_t key = keys[i];
        uint32_t at = i;
        for (; at > 0 && keys[at - 1] > key; at--) keys[at] = keys[at - 1];
        keys[at] = key;
    }
}

static void sort_by_digit(const uint64_t *from, uint64_t *to, uint32_t count, uint32_t shift) {
    uint32_t starts[DIGIT_VALUES + 1] = {0};
    for (uint32_t i = 0; i < count; i++) starts[((from[i] >> shift) & (DIGIT_VALUES - 1)) + 1]++;
    for (uint32_t digit = 1; digit < DIGIT_VALUES; digit++) starts[digit] += starts[digit - 1];
    for (uint32_t i = 0; i < count; i++) to[starts[(from[i] >> shift) & (DIGIT_VALUES - 1)]++] = from[i];
}

// A radix sort that skips the digits in which all keys agree.
void crm_sort_keys(uint64_t *keys, uint64_t *spare, uint32_t count) {
    if (count <= FEW_KEYS) {
        insertion_sort(keys, count);
        return;
    }
    uint64_t differing = 0;
    for (uint32_t i = 1; i < count; i++) differing |= keys[i] ^ keys[0];
    uint64_t *from = keys;
    uint64_t *to = spare;
    for (uint32_t shift = 0; shift < 64; shift += DIGIT_BITS) {
        if (!((differing >> shift) & (DIGIT_VALUES - 1))) continue;
        sort_by_digit(from, to, count, shift);
        uint64_t *sorted = to;
        to = from;
        from = sorted;
    }
    if (from != keys) memcpy(keys, from, count * sizeof *keys);
}

void crm_queue_push(key_array *queue, uint64_t key) {
    uint32_t at = queue->count++;
    for (; at > 0 && queue->items[(at - 1) / 2] > key; at = (at - 1) / 2) queue->items[at] = queue->items[(at - 1) / 2];
    queue->items[at] = key;
}

uint64_t crm_queue_pop(key_array *queue) {
    uint64_t *keys = queue->items;
    uint64_t least = keys[0];
    uint64_t last = keys[--queue->count];
    uint32_t at = 0;
    for (uint32_t child = 1; child < queue->count; child = 2 * at + 1) {
        child += child + 1 < queue->count && keys[child + 1] < keys[child];
        if (last <= keys[child]) break;
        keys[at] = keys[child];
        at = child;
    }
    keys[at] = last;
    return least;
}
