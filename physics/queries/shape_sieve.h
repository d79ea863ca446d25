// Lets a search over parts report each shape once, without allocating or writing to the world. It has a bit for each
// shape in a span of indices, and asks for the search to be run again for each further span that it met:
//
//     shape_sieve sieve;
//     open_sieve(&sieve, false);
//     do search(&sieve);
//     while (next_sieve_pass(&sieve));
#pragma once
#include "physics/world.h"
#include <string.h>

enum { SIEVE_SPAN = 1 << 15 };

typedef struct shape_sieve {
    uint32_t first, next_first; // of this pass's span and of the next's
    bool parts_repeat;          // the search may meet one part more than once
    bool cleared;               // put off, since most searches meet only shapes of one part
    uint32_t seen[SIEVE_SPAN / 32];
} shape_sieve;

static inline void open_sieve(shape_sieve *sieve, bool parts_repeat) {
    sieve->first = 0;
    sieve->next_first = NO_INDEX;
    sieve->parts_repeat = parts_repeat;
    sieve->cleared = false;
}

static inline bool next_sieve_pass(shape_sieve *sieve) {
    uint32_t first = sieve->next_first;
    open_sieve(sieve, sieve->parts_repeat);
    sieve->first = first;
    return first != NO_INDEX;
}

static inline bool shape_can_repeat(const shape_sieve *sieve, const carom_world *world, uint32_t shape) {
    return sieve->parts_repeat || shape_at(world, shape)->part_count > 1;
}

// Whether this is the pass that deals with the shape.
static inline bool sieve_takes(shape_sieve *sieve, const carom_world *world, uint32_t shape) {
    if (!shape_can_repeat(sieve, world, shape)) return sieve->first == 0;
    if (shape < sieve->first) return false;
    if (shape - sieve->first < SIEVE_SPAN) return true;
    sieve->next_first = min_index(sieve->next_first, shape);
    return false;
}

// These two are for shapes that this pass takes.
static inline bool sieve_has(const shape_sieve *sieve, const carom_world *world, uint32_t shape) {
    uint32_t bit = shape - sieve->first;
    return sieve->cleared && shape_can_repeat(sieve, world, shape) && (sieve->seen[bit / 32] >> bit % 32 & 1);
}

static inline void sieve_add(shape_sieve *sieve, const carom_world *world, uint32_t shape) {
    if (!shape_can_repeat(sieve, world, shape)) return;
    if (!sieve->cleared) memset(sieve->seen, 0, sizeof sieve->seen);
    sieve->cleared = true;
    uint32_t bit = shape - sieve->first;
    sieve->seen[bit / 32] |= 1U << bit % 32;
}

static inline bool sieve_wants(shape_sieve *sieve, const carom_world *world, uint32_t shape) {
    return sieve_takes(sieve, world, shape) && !sieve_has(sieve, world, shape);
}

// A caller's buffer of shapes, being filled.
typedef struct shape_listing {
    const carom_world *world;
    carom_shape *shapes;
    int32_t capacity, count;
    shape_sieve sieve;
} shape_listing;

static inline void open_listing(shape_listing *listing, const carom_world *world, carom_shape *shapes, int32_t capacity,
                                bool parts_repeat) {
    listing->world = world;
    listing->shapes = shapes;
    listing->capacity = capacity;
    listing->count = 0;
    open_sieve(&listing->sieve, parts_repeat);
}

// For a shape that the sieve wants.
static inline void list_shape(shape_listing *listing, uint32_t shape) {
    sieve_add(&listing->sieve, listing->world, shape);
    if (listing->count < listing->capacity) listing->shapes[listing->count] = shape_handle(listing->world, shape);
    listing->count++;
}
