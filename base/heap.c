#include "base/heap.h"

#include "base/pages.h"

#include <stdlib.h>

static void *system_allocate(void *context, size_t size, size_t alignment) {
    (void)context;
    (void)alignment;
    return malloc(size);
}

static void system_release(void *context, void *memory, size_t size) {
    (void)context;
    (void)size;
    free(memory);
}

heap crm_heap_make(carom_allocator allocator) {
    if (!allocator.allocate) allocator = (carom_allocator){system_allocate, system_release, NULL};
    return (heap){.allocator = allocator};
}

// An allocator may ignore the alignment, as malloc does, so each block is aligned here, with the distance back to its
// start in the byte before. C11's aligned_alloc, which a game may pass the request on to, wants whole lines.
static size_t request_for(size_t size) { return whole_lines(size) + HEAP_ALIGNMENT; }

void *crm_heap_allocate(heap *memory, size_t size) {
    if (size > SIZE_MAX - 2 * (size_t)HEAP_ALIGNMENT) return NULL;
    unsigned char *block = memory->allocator.allocate(memory->allocator.context, request_for(size), HEAP_ALIGNMENT);
    if (!block) return NULL;
    crm_prefer_huge_pages(block, size);
    memory->bytes += request_for(size);
    memory->allocations++;
    size_t shift = HEAP_ALIGNMENT - (uintptr_t)block % HEAP_ALIGNMENT;
    block[shift - 1] = (unsigned char)shift;
    return block + shift;
}

void crm_heap_release(heap *memory, void *block, size_t size) {
    if (!block) return;
    unsigned char *aligned = block;
    memory->bytes -= request_for(size);
    memory->allocator.release(memory->allocator.context, aligned - aligned[-1], request_for(size));
}
