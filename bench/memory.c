#include "bench/memory.h"

#include <stdio.h>
#include <stdlib.h>

void *must_have(void *memory) {
    if (memory) return memory;
    fputs("carom-bench: out of memory; try a smaller scale\n", stderr);
    exit(EXIT_FAILURE);
}

void *with_room(void *items, size_t *capacity, size_t count, size_t item_size) {
    if (count <= *capacity) return items;
    *capacity = 2 * count;
    return must_have(realloc(items, *capacity * item_size));
}

#ifdef _WIN32
void *allocate_aligned(size_t size, size_t alignment) { return _aligned_malloc(size, alignment); }
void release_aligned(void *memory) { _aligned_free(memory); }
#else
void *allocate_aligned(size_t size, size_t alignment) {
    if (alignment < sizeof(void *)) alignment = sizeof(void *);
    return aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
}

void release_aligned(void *memory) { free(memory); }
#endif
