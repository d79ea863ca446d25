// Floors of many parts, and bodies to try them with.
#pragma once
#include "tests/physics/yard.h"

enum { MOST_TILES = 400 };

// Ways to build a level floor from many parts. It runs from x = 0, with its top at y = 0.
typedef enum paving {
    TILES_ON_ONE_BODY,
    TILES_ON_MANY_BODIES,
    TILES_ON_A_KINEMATIC_BODY,
    OVERLAPPING_TILES,
    SLOPPY_TILES,
    TILES_AND_SEGMENTS,
    THIN_CHAIN,
    THICK_CHAIN,
    TILE_MAP,
    SPLIT_OUTLINE,
    PAVING_COUNT
} paving;

typedef enum rider_kind { BOX, BALL, CAPSULE, UPRIGHT_CAPSULE, CONCAVE_SLED, RIDER_COUNT } rider_kind;

static inline carom_shape_def slippery(void) {
    carom_shape_def def = carom_shape_defaults();
    def.friction = 0;
    return def;
}

static inline carom_vec2 turned(carom_vec2 a, float angle) {
    return xy(a.x * cosf(angle) - a.y * sinf(angle), a.x * sinf(angle) + a.y * cosf(angle));
}

carom_world *open_wakeful_yard(carom_vec2 gravity, float unit);
// The kinds before THIN_CHAIN are made tile by tile, and the rest whole.
carom_geometry tile_for(paving kind, int i, float size, random_source *random);
carom_geometry whole_floor(paving kind, int count, float size);
// `count` parts of a size, turned about the origin.
void pave(carom_world *world, paving kind, int count, float size, float angle, random_source *random);
// It is `size` high, and stands on the line through `foot` at that angle.
carom_body add_rider(carom_world *world, rider_kind kind, float size, carom_vec2 foot, float angle);
