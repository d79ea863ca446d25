// Random boxes, and the brute-force answers that the hash and the grid must match.
#pragma once
#include "broadphase/grid.h"
#include "tests/support/random.h"

typedef enum layout {
    LAYOUT_PILE,    // like sizes, tightly packed about the origin
    LAYOUT_GAS,     // like sizes, far apart, at negative coordinates
    LAYOUT_MIXED,   // from 1 cm to 20 km
    LAYOUT_CLUMPS,  // tiny boxes in a few clumps that are very far apart
    LAYOUT_THIN,    // long and thin, both ways
    LAYOUT_FAR,     // near 1e9, where floats are 64 apart
    LAYOUT_LATTICE, // whole-numbered sides that touch exactly, and points
    LAYOUT_OUTLINE, // small boxes along a wavy ring, with open space in and around it
    LAYOUT_SHAPES,  // widths and heights of any ratio
    LAYOUT_ISLANDS, // rings of several sizes, each with boxes to match, spread wider than a chart
    LAYOUT_COUNT,
} layout;

aabb box_around(vec2 centre, vec2 half_extent);
aabb random_box(random_source *random, layout kind);

enum { MOST_IDS = 3000 };

// The boxes that a structure should hold, by id.
typedef struct reference {
    aabb boxes[MOST_IDS];
    uint32_t tags[MOST_IDS];
    uint32_t handles[MOST_IDS];
    bool present[MOST_IDS];
} reference;

// One or the other.
typedef struct subject {
    const spatial_hash *hash;
    const moving_grid *grid;
} subject;

// Checks a random query and a random cast, each in full and cut short. Returns a digest of the order of the visits.
uint64_t check_searches(subject tested, const reference *expected, random_source *random, layout kind);
// `run` must give the same digest for every set, on every layout.
void check_instruction_sets(uint64_t (*run)(layout kind, instruction_set isa));
// Casts a random bundle of rays, each of which must find its closest box.
void check_bundle(const spatial_hash *hash, const reference *expected, random_source *random, layout kind);

typedef struct pair_list {
    id_pair *pairs;
    uint32_t capacity;
    shared_counter count;
    bool complete;
} pair_list;

// The grid's pairs, each with its smaller id first, sorted. The caller frees `pairs`.
pair_list sorted_pairs(const moving_grid *grid, const spatial_hash *other, task_pool *pool, uint32_t capacity);
// The same, less any that the grid leaves out for having overlapped with the `earlier` boxes.
pair_list sorted_new_pairs(const moving_grid *grid, const spatial_hash *other, const aabb *earlier, task_pool *pool,
                           uint32_t capacity);

// The ids of `other`, which may be NULL, are its indices in `fixed` plus MOST_IDS.
void check_pairs(const moving_grid *grid, const reference *moving, const spatial_hash *other, const reference *fixed,
                 task_pool *pool);
