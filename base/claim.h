// Taking cache lines from other cores ahead of the stores that need them. It pays only where threads share the work,
// and most where their cores are far apart.
#pragma once
#include "base/compiler.h"
#include "base/heap.h"

#include <stddef.h>

// How many items ahead a loop claims those that it will write.
enum { CLAIMED_AHEAD = 64 };

FORCE_INLINE void claim_bytes(const void *start, size_t size) {
    UNROLL for (size_t done = 0; done < size; done += HEAP_ALIGNMENT) CLAIM((const char *)start + done);
}

#define CLAIM_ITEMS(first, count) claim_bytes(first, (size_t)(count) * sizeof *(first))
