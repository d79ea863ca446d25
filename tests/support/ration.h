// An allocator that runs out when a test says so.
#pragma once
#include <carom/world.h>
#include <stdlib.h>

typedef struct ration {
    int left; // allocations, or any number when negative
    int refused;
    size_t held; // bytes
} ration;

#define UNLIMITED ((ration){-1, 0, 0})

static inline void *allocate_rationed(void *context, size_t size, size_t alignment) {
    ration *memory = context;
    if (memory->left == 0) {
        memory->refused++;
        return NULL;
    }
    memory->left -= memory->left > 0;
    memory->held += size;
    return aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
}

static inline void release_rationed(void *context, void *block, size_t size) {
    ((ration *)context)->held -= size;
    free(block);
}

static inline carom_allocator rationed(ration *memory) {
    return (carom_allocator){allocate_rationed, release_rationed, memory};
}
