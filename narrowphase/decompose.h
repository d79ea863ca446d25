// Splitting what lies inside a set of rings into a few fat convex polygons.
#pragma once
#include "base/arena.h"
#include "base/math.h"

// More would make each contact with the polygon slow.
enum { MOST_CORNERS = 256 };

// Tidy, anticlockwise rings, one after another. A place is solid when an odd number of them surround it.
typedef struct ring_set {
    vec2 *points;
    uint32_t *sizes;
    uint32_t point_count, ring_count;
} ring_set;

typedef struct convex_parts {
    dvec2 *corners; // the parts' one after another, anticlockwise
    bool *inner;    // for each corner: some of the edge from it lies against another part
    uint32_t *sizes;
    dvec2 *cuts;      // both ends of each line along which two parts meet
    dvec2 *junctions; // the points inside at which cuts end
    uint32_t corner_count, part_count, cut_count, junction_count;
    dvec2 fault; // with SPLIT_CROSSED, a point of the rings near the crossing
} convex_parts;

typedef enum split_outcome { SPLIT_DONE, SPLIT_CROSSED, SPLIT_NO_MEMORY } split_outcome;

// Rings may touch themselves and each other, but not cross. The result lies in the arena. With a `least_depth`
// above zero, parts also meet at points inside, about that far in or more, wherever that shortens many slivers.
split_outcome crm_split_rings(const ring_set *rings, float least_depth, arena *scratch, convex_parts *parts);
