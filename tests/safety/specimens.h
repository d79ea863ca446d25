// Geometry of every kind, sound and unsound.
#pragma once
#include "tests/safety/choices.h"

#include <carom/geometry.h>

enum { SPECIMEN_POINTS = 160, SPECIMEN_TILES = 30, GEOMETRY_FLAWS = 30 };

// What a geometry borrows.
typedef struct specimen_room {
    carom_vec2 points[SPECIMEN_POINTS];
    int32_t ring_sizes[2];
    uint8_t tiles[SPECIMEN_TILES];
} specimen_room;

// Usually sound, and about a unit across.
carom_geometry choose_geometry(choices *source, specimen_room *room);
// One that every call must refuse, for each `flaw` below GEOMETRY_FLAWS.
carom_geometry flawed_geometry(uint32_t flaw, specimen_room *room);
// Anticlockwise round (0, 0), with every other point drawn in to `inner`.
void fill_star(carom_vec2 *points, int32_t count, float outer, float inner);
