// The one place that checks a carom_geometry and turns it into pieces, for shapes and for queries:
//
//     heap memory = crm_heap_make(world->def.allocator); // a call that may change the world uses the world's
//     piece_list list;
//     if (crm_cut_geometry(&call, &geometry, &memory, &list))
//         for (uint32_t i = 0; i < list.count; i++) use(listed_piece(&list, i), list.pieces[i].center);
//     release_pieces(&list);
//
// Geometry of up to a few dozen points allocates nothing.
#pragma once
#include "base/arena.h"
#include "narrowphase/piece.h"
#include "physics/checks.h"

typedef struct cut_piece {
    vec2 center; // the piece's origin in the geometry's frame, within which the piece is not turned
    float radius;
    uint32_t first_vertex;
    int32_t number; // what the API calls its part
    uint16_t vertex_count;
    uint8_t kind;  // piece_kind: PIECE_PLANE for a half-plane, and for a query never PIECE_NONE
    uint8_t flags; // what is known of its seams, as part_flag bits
} cut_piece;

// It points into itself, so it must not be copied.
typedef struct piece_list {
    cut_piece *pieces;
    piece_vertex *vertices;
    uint32_t count, vertex_count;
    piece_mass overlap; // what adding up the pieces would count twice, where rounded ones meet
    arena scratch;
} piece_list;

// False when the call has failed, now or before. Only an empty tile map has no pieces. The list must be released
// either way.
bool crm_cut_geometry(api_call *call, const carom_geometry *geometry, heap *memory, piece_list *list);

// The body that a shape is for.
typedef struct shape_site {
    carom_body_type type;
    rotation rotation;
} shape_site;

// The same for a shape. Long diagonal lines on a static body come in slices, and a tile map as physics/shapes/tiles.h
// says.
bool crm_cut_shape(api_call *call, const carom_geometry *geometry, const shape_site *site, heap *memory,
                   piece_list *list);

static inline void release_pieces(piece_list *list) { crm_arena_close(&list->scratch); }

static inline piece listed_piece(const piece_list *list, uint32_t index) {
    const cut_piece *cut = &list->pieces[index];
    return (piece){cut->vertex_count ? list->vertices + cut->first_vertex : NULL, cut->vertex_count, cut->radius,
                   (piece_kind)cut->kind};
}
