// Growable arrays. Growth is a separate step that can fail, so an operation reserves all it needs first and then
// cannot be left half done. A zeroed array is empty.
#pragma once
#include "base/compiler.h"
#include "base/heap.h"

#define ARRAY(type)                                                                                                    \
    struct {                                                                                                           \
        type *items;                                                                                                   \
        uint32_t count, capacity;                                                                                      \
    }

typedef ARRAY(void) any_array;
typedef ARRAY(uint32_t) index_array;

// Makes room for `total` items and keeps the first `count`. False, with nothing changed, when memory runs out.
// It leaves half as much again to spare, so that what a step fills soon stops growing.
#define array_reserve(memory, array, total)                                                                            \
    ((total) <= (array)->capacity || crm_array_grow(memory, array, sizeof *(array)->items, total, false))

// The same with little to spare, for large arrays that grow only when the user adds something.
#define array_reserve_tight(memory, array, total)                                                                      \
    ((total) <= (array)->capacity || crm_array_grow(memory, array, sizeof *(array)->items, total, true))

// Appends within reserved room.
#define array_push(array, ...) ((void)((array)->items[(array)->count++] = (__VA_ARGS__)))

// Reserves and appends; false when memory runs out.
#define array_append(memory, array, ...)                                                                               \
    (array_reserve(memory, array, (array)->count + 1) && (array_push(array, __VA_ARGS__), true))

// Copies the items of an array of the same type into reserved room.
#define array_copy(to, from) crm_array_copy(to, from, sizeof *(to)->items)

#define array_release(memory, array) crm_array_release(memory, array, sizeof *(array)->items)

// The next capacity of such an array. Once it has some megabytes, an eighth to spare would be a lot to waste.
static inline uint64_t tight_growth(uint64_t capacity, size_t item_size) {
    return capacity + capacity / (capacity * item_size < 1 << 23 ? 8 : 24);
}

bool crm_array_grow(heap *memory, void *array, size_t item_size, uint64_t total, bool tight);
// Gives `to` the capacity of `from` if it has less, so that whatever was reserved in the one holds in the other.
bool crm_array_match(heap *memory, void *to, const void *from, size_t item_size);
void crm_array_copy(void *to, const void *from, size_t item_size);
void crm_array_release(heap *memory, void *array, size_t item_size);
