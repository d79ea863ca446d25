// Taking cache lines ahead of the loads and stores that need them. It pays only where threads share the work, most
// where their cores are far apart, or where the data is in no cache at all.
#pragma once
#include "base/compiler.h"
#include "base/heap.h"

#include <stddef.h>

// How many items ahead a loop claims those that it will write.
enum { CLAIMED_AHEAD = 64 };

FORCE_INLINE void claim_bytes(const void *start, size_t size) {
    UNROLL for (size_t done = 0; done < size; done += HEAP_ALIGNMENT) CLAIM((const char *)start + done);
}

FORCE_INLINE void prefetch_bytes(const void *start, size_t size) {
    UNROLL for (size_t done = 0; done < size; done += HEAP_ALIGNMENT) PREFETCH((const char *)start + done);
}

#define CLAIM_ITEMS(first, count) claim_bytes(first, (size_t)(count) * sizeof *(first))
// For items that will only be read.
#define PREFETCH_ITEMS(first, count) prefetch_bytes(first, (size_t)(count) * sizeof *(first))
