// The records of force fields.
#pragma once
#include "narrowphase/piece.h"

// See carom_field_def. It has no padding, so that it can be compared as bytes.
typedef struct field_effect {
    uint64_t mask;
    vec2 gravity, flow, pull_center;
    float pull, pull_radius;
    float drag, angular_drag, form_drag, fluid_density;
    uint32_t replaces_gravity, steady_pull;
} field_effect;

// A convex piece of a region.
typedef struct field_piece {
    vec2 center;
    float radius;
    uint32_t first_vertex, vertex_count; // within its field's run
    uint32_t kind;                       // piece_kind
} field_piece;

// What a field handle names.
typedef struct field_record {
    uint32_t entry; // in `field_hash`
    uint32_t generation;
    uint32_t first_piece, piece_count; // none for everywhere
    uint32_t first_vertex, vertex_count;
    dvec2 origin; // what its pieces and its centre are measured from: (0, 0) until the world's origin is shifted
    field_effect effect;
} field_record;
