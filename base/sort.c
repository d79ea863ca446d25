#include "base/sort.h"

#include <string.h>

enum { FEW_KEYS = 32, MOST_DIGIT_BITS = 9 };

static void insertion_sort(uint64_t *keys, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        uint64_t key = keys[i];
        uint32_t at = i;
        for (; at > 0 && keys[at - 1] > key; at--) keys[at] = keys[at - 1];
        keys[at] = key;
    }
}

// How far to shift a key's distance from the least so that no more than `bits` remain.
static uint32_t digit_shift(uint64_t range, uint32_t bits) {
    uint32_t length = range >> 32 ? 33 + highest_bit((uint32_t)(range >> 32)) : 1 + highest_bit((uint32_t)range);
    return length > bits ? length - bits : 0;
}

// Deals the keys into about as many even stretches of their range as there are keys, which leaves most of them next to
// their place. A stretch with many is sorted in the same way; each such call takes six bits or more off the range.
// NOLINTNEXTLINE(misc-no-recursion): it goes at most eleven deep
void crm_sort_keys(uint64_t *keys, uint64_t *spare, uint32_t count) {
    if (count <= FEW_KEYS) {
        insertion_sort(keys, count);
        return;
    }
    uint64_t least = keys[0];
    uint64_t greatest = keys[0];
    bool in_order = true;
    for (uint32_t i = 1; i < count; i++) {
        in_order &= keys[i] >= greatest;
        least = keys[i] < least ? keys[i] : least;
        greatest = keys[i] > greatest ? keys[i] : greatest;
    }
    if (in_order) return;
    const uint32_t shift =
        digit_shift(greatest - least, highest_bit(count) < MOST_DIGIT_BITS ? 1 + highest_bit(count) : MOST_DIGIT_BITS);
    const uint32_t digits = 1 + (uint32_t)((greatest - least) >> shift);
    uint32_t ends[(1U << MOST_DIGIT_BITS) + 1];
    memset(ends, 0, (digits + 1) * sizeof *ends);
    for (uint32_t i = 0; i < count; i++) ends[((keys[i] - least) >> shift) + 1]++;
    for (uint32_t digit = 1; digit < digits; digit++) ends[digit] += ends[digit - 1];
    for (uint32_t i = 0; i < count; i++) spare[ends[(keys[i] - least) >> shift]++] = keys[i];
    memcpy(keys, spare, count * sizeof *keys);
    for (uint32_t digit = 0, begin = 0; digit < digits; begin = ends[digit++])
        if (ends[digit] - begin > FEW_KEYS) crm_sort_keys(keys + begin, spare, ends[digit] - begin);
    insertion_sort(keys, count);
}

uint32_t crm_drop_repeats(uint64_t *keys, uint32_t count) {
    if (!count) return 0;
    uint64_t last = keys[0];
    uint32_t kept = 1;
    for (uint32_t i = 1; i < count; i++) {
        const uint64_t key = keys[kept] = keys[i];
        kept += key != last;
        last = key;
    }
    return kept;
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
