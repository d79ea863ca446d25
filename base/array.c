#include "base/array.h"

#include <string.h>

enum {
    SMALLEST_CAPACITY = 16,
    // Below this many bytes spare room costs too little to be worth more frequent copies.
    TIGHT_GROWTH_FROM = 1 << 16,
};

// Arrays of all types share one layout. Copying the header in and out keeps to the aliasing rules.
static any_array header_of(const void *array) {
    any_array header;
    memcpy(&header, array, sizeof header);
    return header;
}

static bool set_capacity(heap *memory, void *array, size_t item_size, uint64_t capacity) {
    if (capacity >= NO_INDEX || capacity > SIZE_MAX / item_size) return false;
    any_array old = header_of(array);
    any_array grown = {crm_heap_allocate(memory, (size_t)capacity * item_size), old.count, (uint32_t)capacity};
    if (!grown.items) return false;
    if (old.count) memcpy(grown.items, old.items, old.count * item_size);
    crm_heap_release(memory, old.items, old.capacity * item_size);
    memcpy(array, &grown, sizeof grown);
    return true;
}

bool crm_array_grow(heap *memory, void *array, size_t item_size, uint64_t total, bool tight) {
    uint64_t capacity = total + total / 2;
    if (tight && total * item_size >= TIGHT_GROWTH_FROM) {
        capacity = tight_growth(header_of(array).capacity, item_size);
        if (capacity < total) capacity = total;
    }
    return set_capacity(memory, array, item_size, capacity < SMALLEST_CAPACITY ? SMALLEST_CAPACITY : capacity);
}

bool crm_array_match(heap *memory, void *to, const void *from, size_t item_size) {
    uint32_t capacity = header_of(from).capacity;
    return header_of(to).capacity >= capacity || set_capacity(memory, to, item_size, capacity);
}

void crm_array_copy(void *to, const void *from, size_t item_size) {
    any_array target = header_of(to);
    any_array source = header_of(from);
    if (source.count) memcpy(target.items, source.items, source.count * item_size);
    target.count = source.count;
    memcpy(to, &target, sizeof target);
}

void crm_array_release(heap *memory, void *array, size_t item_size) {
    any_array header = header_of(array);
    crm_heap_release(memory, header.items, header.capacity * item_size);
    memset(array, 0, sizeof header);
}
