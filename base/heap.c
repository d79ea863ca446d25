#include "base/heap.h"

#include <stdlib.h>

// Aligned allocation is spelled differently on each platform, so this over-allocates and keeps the distance back to
// the real block in the byte before the aligned one.
static void *system_allocate(void *context, size_t size, size_t alignment) {
    (void)context;
    unsigned char *block = size <= SIZE_MAX - alignment ? malloc(size + alignment) : NULL;
    if (!block) return NULL;
    size_t shift = alignment - (uintptr_t)block % alignment;
    block[shift - 1] = (unsigned char)shift;
    return block + shift;
}

static void system_release(void *context, void *memory, size_t size) {
    (void)context;
    (void)size;
    unsigned char *aligned = memory;
    free(aligned - aligned[-1]);
}

heap crm_heap_make(carom_allocator allocator) {
    if (!allocator.allocate) allocator = (carom_allocator){system_allocate, system_release, NULL};
    return (heap){.allocator = allocator};
}

// C11's aligned_alloc, which a user may well pass the request on to, wants a multiple of the alignment.
void *crm_heap_allocate(heap *memory, size_t size) {
    if (size > SIZE_MAX - HEAP_ALIGNMENT) return NULL;
    void *block = memory->allocator.allocate(memory->allocator.context, whole_lines(size), HEAP_ALIGNMENT);
    if (block) {
        memory->bytes += whole_lines(size);
        memory->allocations++;
    }
    return block;
}

void crm_heap_release(heap *memory, void *block, size_t size) {
    if (!block) return;
    memory->bytes -= whole_lines(size);
    memory->allocator.release(memory->allocator.context, block, whole_lines(size));
}
