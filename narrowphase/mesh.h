// A constrained Delaunay triangulation. Points are snapped to a grid of 2^28 steps, finer than a float, on which
// every test of orientation is exact, so no input can tangle it.
#pragma once
#include "base/arena.h"
#include "base/array.h"
#include "base/math.h"

enum { GRID_BITS = 28 };

typedef struct mesh_point {
    int32_t x, y;
    uint32_t edge; // one that starts here
    uint32_t twin; // the point that stands for this one: itself, or another at the same place
} mesh_point;

// One side of an edge. The other side of `e` is `e ^ 1`.
typedef struct half_edge {
    uint32_t origin;
    uint32_t next; // anticlockwise round the face on its left; NO_INDEX outside the frame
    int32_t rise;  // how many fixed lines run along it, less those that run against it
    bool fixed, queued;
} half_edge;

// A square frame surrounds the points. Half-edge 0 runs along the inside of it.
typedef struct mesh {
    mesh_point *points;
    half_edge *edges;
    uint32_t point_count, most_points; // with those of the frame
    uint32_t edge_count;
    index_array doubtful; // edges that may not be Delaunay
    uint32_t *crossing;   // room for a list of edges, such as those that a line crosses
    uint32_t dice;
    dvec2 corner; // in grid steps
    double step;
} mesh;

// Starts a mesh for these points, which are not all the same, with none of them in it, and with room for `spare` more.
// False when memory runs out.
bool crm_mesh_open(mesh *net, arena *scratch, const vec2 *points, uint32_t count, uint32_t spare);
// Puts in a point, unless it is in already. `near` is one that is in, or NO_INDEX.
void crm_mesh_add_point(mesh *net, uint32_t point, uint32_t near);
void crm_mesh_add_all_points(mesh *net, uint32_t count);
// Makes the line between two points that are in a fixed edge, or several. False if it crosses a fixed edge.
bool crm_mesh_fix_line(mesh *net, uint32_t from, uint32_t to);
// Whether a point is clearly inside the circle through the triangle on the left of an edge.
bool crm_mesh_spoils_circle(const mesh *net, uint32_t edge, uint32_t point);

// The most half-edges that it can come to have.
static inline uint32_t mesh_edge_room(const mesh *net) { return 6 * net->most_points; }

static inline uint32_t edge_origin(const mesh *net, uint32_t edge) { return net->edges[edge].origin; }
static inline uint32_t edge_end(const mesh *net, uint32_t edge) { return net->edges[edge ^ 1].origin; }
static inline uint32_t next_edge(const mesh *net, uint32_t edge) { return net->edges[edge].next; }
static inline uint32_t apex(const mesh *net, uint32_t edge) { return edge_end(net, next_edge(net, edge)); }
// The next edge anticlockwise that starts at the same point.
static inline uint32_t next_spoke(const mesh *net, uint32_t edge) { return next_edge(net, next_edge(net, edge)) ^ 1; }

// In grid steps.
static inline dvec2 offset_between(const mesh *net, uint32_t from, uint32_t to) {
    return (dvec2){net->points[to].x - net->points[from].x, net->points[to].y - net->points[from].y};
}

// Positive when a, b, c turn left.
static inline int64_t mesh_turn(const mesh *net, uint32_t a, uint32_t b, uint32_t c) {
    const mesh_point *p = net->points;
    return (int64_t)(p[b].x - p[a].x) * (p[c].y - p[a].y) - (int64_t)(p[b].y - p[a].y) * (p[c].x - p[a].x);
}

static inline int64_t side_of(const mesh *net, uint32_t edge, uint32_t point) {
    return mesh_turn(net, edge_origin(net, edge), edge_end(net, edge), point);
}

static inline dvec2 mesh_position(const mesh *net, uint32_t point) {
    return (dvec2){(net->corner.x + net->points[point].x) * net->step,
                   (net->corner.y + net->points[point].y) * net->step};
}
