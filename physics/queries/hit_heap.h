// Keeps the nearest hits of a cast in the caller's buffer, one for each shape.
#pragma once
#include <carom/query.h>

// The farthest hit is on top.
typedef struct hit_heap {
    carom_hit *hits;
    uint32_t capacity, count;
} hit_heap;

// The hit takes the place of a farther one: on the same shape if one is kept, and otherwise the farthest.
void crm_offer_hit(hit_heap *nearest, carom_hit hit, bool shape_was_offered);
// Puts the nearest first, after which it is no longer a heap.
void crm_sort_hits(hit_heap *nearest);
