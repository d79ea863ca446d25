// A tile map's first part is a head, of kind PIECE_NONE. Its `number` is the count of columns, and its vertices are
// the outlines that all the tiles share: a box, and then the four slopes. A part for each tile follows, row by row,
// centred on the tile; an empty one is of kind PIECE_NONE.
#pragma once
#include "physics/world.h"

static inline bool is_tile_map(const carom_world *world, uint32_t shape) {
    return part_at(world, shape_at(world, shape)->first_part)->kind == PIECE_NONE;
}
