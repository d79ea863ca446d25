// A piece is the unit of collision: one convex shape, or one arc, around its own origin. A shape is one piece or many.
#pragma once
#include "base/math.h"

typedef enum piece_kind {
    PIECE_NONE,    // nothing: an empty tile. No function here takes one.
    PIECE_CIRCLE,  // `radius` around the origin; no vertices
    PIECE_BOX,     // a polygon that has closed forms: a rectangle about the origin, or any capsule or segment
    PIECE_POLYGON, // convex, anticlockwise, any count, rounded by `radius`. Two vertices make a capsule or a segment.
    PIECE_TAPER,   // the hull of two circles; two records, filled by crm_taper_records
    PIECE_ARC,     // all within `radius` of a circular arc around the origin; two records, from crm_arc_records
    PIECE_PLANE,   // all behind one vertex's edge. Only rays, points and crm_piece_window take one.
} piece_kind;

static inline bool is_polygon(piece_kind kind) { return kind == PIECE_BOX || kind == PIECE_POLYGON; }

typedef struct piece_vertex {
    vec2 point;
    vec2 normal; // outward and of unit length, for the edge from this vertex to the next
} piece_vertex;

typedef struct piece {
    const piece_vertex *vertices; // borrowed
    uint32_t count;
    float radius;
    piece_kind kind;
} piece;

// A piece in a frame that it shares with whatever it is tested against. Callers keep that frame's origin near the
// smaller of the two, so that floats are precise enough however large the world is.
typedef struct placed_piece {
    piece piece;
    transform at;
} placed_piece;

// Mass properties at unit density.
typedef struct piece_mass {
    float area;
    vec2 center;
    float inertia; // about `center`
} piece_mass;

// Fills in the normals of a convex, anticlockwise polygon whose points are set.
void crm_polygon_normals(piece_vertex *vertices, uint32_t count);
// Neither circle lies wholly inside the other. The piece's own radius is 0.
void crm_taper_records(piece_vertex records[2], vec2 a, float radius_a, vec2 b, float radius_b);
// Anticlockwise from `start_angle` through `sweep`, which is in (0, 2 pi].
void crm_arc_records(piece_vertex records[2], float radius, float start_angle, float sweep);
// What those two stored.
void crm_taper_circles(const piece *taper, vec2 centers[2], float radii[2]);
void crm_arc_span(const piece *shape, float *radius, float *start_angle, float *sweep);

piece_mass crm_piece_mass(const piece *shape);
// Tight bounds.
aabb crm_piece_bounds(const placed_piece *shape);
// A bound on how far its surface moves along its own normal, for each radian that it turns about `pivot` (in its own
// frame): the distance to its farthest point. Rounding does not count: a circle turning about its centre has none.
float crm_piece_reach(const piece *shape, vec2 pivot);
// Half its least width: how far something can sink into it before it would be pushed out of the other side. A
// taper's is that of its narrow end.
float crm_piece_thickness(const piece *shape);

enum { WINDOW_VERTICES = 16 };

// Room for a piece that may have been cut down. It points into itself, so it must not be copied.
typedef struct piece_window {
    placed_piece placed;
    piece_vertex room[WINDOW_VERTICES];
    float distance; // of a piece that was too far off to be cut, from the window's centre; or a lower bound of it
} piece_window;

// The part of a huge piece or a plane near a point, worked out in double precision, so that a tiny body on a floor
// of kilometres sees no rounding noise. `origin` is where the piece's origin is relative to that point, and the result
// is placed relative to it too. It matches the piece within `half_width` of the point, and may borrow the
// piece's own vertices. False when the piece does not come that near. The result may be of another kind: a plane, or a
// curve too gentle to tell from its tangent, becomes a box. A box stays one.
bool crm_piece_window(const piece *shape, dvec2 origin, rotation turned, float half_width, piece_window *window);
