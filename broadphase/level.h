// One level of a spatial hash: cells of one size, and a table of buckets that they share. A box belongs to the cell of
// its lower corner and is no larger than a cell.
#pragma once
#include "base/math.h"

// What a search must know about a set of boxes.
typedef struct box_spread {
    aabb bounds; // holds them all
    vec2 reach;  // the greatest width and height
} box_spread;

typedef struct cell_level {
    box_spread spread;
    vec2 limit;     // the largest box that fits a cell
    dvec2 scale;    // from a coordinate to cells, in fixed point
    uint32_t first; // where its buckets start
    uint32_t size;  // how many it has: a power of two
    uint32_t shift; // takes a 32-bit hash to a bucket
    uint32_t room;  // how many buckets an editable hash has set aside for it
    uint32_t count; // its boxes
} cell_level;
