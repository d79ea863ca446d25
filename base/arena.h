// Working memory for one call: handed out piece by piece and released all at once. The first few kilobytes lie in the
// arena itself, so a small job allocates nothing.
#pragma once
#include "base/heap.h"

enum { ARENA_ROOM = 16384 };

typedef struct arena_block arena_block;

// It points into itself, so it must not be copied.
typedef struct arena {
    heap *memory;
    arena_block *blocks;
    size_t used; // of `room`
    union {
        char bytes[ARENA_ROOM];
        double alignment;
    } room;
} arena;

static inline void arena_open(arena *scratch, heap *memory) {
    scratch->memory = memory;
    scratch->blocks = NULL;
    scratch->used = 0;
}

// Uninitialised room for `count` items, aligned for a double, or NULL.
void *crm_arena_take(arena *scratch, uint64_t count, size_t item_size);
void crm_arena_close(arena *scratch);
