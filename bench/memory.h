// Memory for the bench itself, and for the allocator hooks that it gives the engines.
#pragma once
#include <stddef.h>

// Ends the program with a message if `memory` is NULL: a measurement cannot go on without it.
void *must_have(void *memory);

// Returns `items` with room for at least `count` of them.
void *with_room(void *items, size_t *capacity, size_t count, size_t item_size);

void *allocate_aligned(size_t size, size_t alignment);
void release_aligned(void *memory);
