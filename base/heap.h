// All of the library's memory passes through a heap: the user's allocator and a tally of what it gave.
#pragma once
#include <carom/types.h>

typedef struct heap {
    carom_allocator allocator;
    uint64_t bytes;       // held now
    uint64_t allocations; // made so far
} heap;

// Every block starts on a cache line, which also suits any vector load.
enum { HEAP_ALIGNMENT = 64 };

static inline size_t whole_lines(size_t size) { return (size + HEAP_ALIGNMENT - 1) / HEAP_ALIGNMENT * HEAP_ALIGNMENT; }

// An allocator without functions means the C library's.
heap crm_heap_make(carom_allocator allocator);
// Uninitialised memory, or NULL.
void *crm_heap_allocate(heap *memory, size_t size);
// Releasing NULL does nothing.
void crm_heap_release(heap *memory, void *block, size_t size);
