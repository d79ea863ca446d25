// What the files that cut geometry into pieces share.
#pragma once
#include "narrowphase/ring.h"
#include "physics/shapes/geometry.h"

// The most points in a polygon or a chain, and the most tiles in a map.
enum { MOST_POINTS = 1 << 20, MOST_TILES = 1 << 24 };

// In length units: a size or an edge smaller than this is lost in rounding beside an ordinary body.
#define LEAST_SIZE 1e-6F

// The first and second moments of an area about the geometry's offset.
typedef struct area_moments {
    double area;
    dvec2 first;
    double second;
} area_moments;

typedef struct cutter {
    api_call *call;
    const carom_geometry *geometry;
    const shape_site *site; // NULL for a query
    piece_list *list;
    rotation turn;
    float least; // LEAST_SIZE, as a length
    area_moments overlap;
} cutter;

// A point of the geometry, turned and moved into its frame.
static inline dvec2 cutter_place(const cutter *cut, dvec2 point) {
    return displace(dvec_rotate(cut->turn, point), cut->geometry->offset);
}

// These checks and crm_cut_reserve return false when the call has failed, now or before.
bool crm_cut_check_size(cutter *cut, const char *name, float size);
bool crm_cut_check_points(cutter *cut, int64_t count, int32_t fewest);
bool crm_cut_reserve(cutter *cut, uint32_t pieces, uint32_t vertices);

// Appends a piece with the geometry's rounding, whose vertices are yet to be filled in.
cut_piece *crm_cut_add(cutter *cut, piece_kind kind, dvec2 center, uint32_t vertex_count, uint32_t number);
// Appends an anticlockwise convex polygon, or a capsule. The corners are not yet placed.
cut_piece *crm_cut_add_polygon(cutter *cut, const dvec2 *corners, uint32_t count, uint32_t number);
// Notes that two pieces share the rounding about a segment or a point that is not yet placed.
void crm_cut_note_overlap(cutter *cut, dvec2 a, dvec2 b);
// Notes a point that has pieces all round it. They have as many overlaps, which would leave none of its rounding.
void crm_cut_note_junction(cutter *cut, dvec2 point);
// The four corners of a box about its centre.
void crm_box_vertices(piece_vertex vertices[4], vec2 size, rotation turn);

void crm_cut_capsule(cutter *cut);
void crm_cut_chain(cutter *cut);
void crm_cut_polygon(cutter *cut);
void crm_cut_tile_map(cutter *cut);
