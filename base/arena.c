#include "base/arena.h"

struct arena_block {
    arena_block *next;
    size_t size;
};

void *crm_arena_take(arena *scratch, uint64_t count, size_t item_size) {
    uint64_t wanted = (count * item_size + sizeof(double) - 1) & ~(uint64_t)(sizeof(double) - 1);
    if (wanted <= ARENA_ROOM - scratch->used) {
        scratch->used += (size_t)wanted;
        return scratch->room.bytes + scratch->used - wanted;
    }
    if (wanted > SIZE_MAX / 2) return NULL;
    size_t size = sizeof(arena_block) + (size_t)wanted;
    arena_block *block = crm_heap_allocate(scratch->memory, size);
    if (!block) return NULL;
    *block = (arena_block){scratch->blocks, size};
    scratch->blocks = block;
    return block + 1;
}

void crm_arena_close(arena *scratch) {
    while (scratch->blocks) {
        arena_block *block = scratch->blocks;
        scratch->blocks = block->next;
        crm_heap_release(scratch->memory, block, block->size);
    }
}
