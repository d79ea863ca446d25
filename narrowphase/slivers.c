// Delaunay refinement. A point goes a short way in from the base of a sliver, toward the centre of its circle, which is
// empty. The triangles then grow by steps from the surface inward.
#include "narrowphase/slivers.h"

// How far in from an edge its point goes, at least, in lengths of that edge.
#define DEPTH_IN_EDGES 2.0

// A point that would take the place of fewer triangles adds parts for little gain.
enum { FEWEST_REPLACED = 6 };
// Triangles that may be looked at for each point of the outline, so that none can take time in the square of its size.
enum { EFFORT_TO_A_POINT = 256 };
// A new point turns edges that have been passed already, so they are all gone through again.
enum { MOST_ROUNDS = 4 };

// Whether the triangle on the left of an edge is a sliver. If so, its point is left in the mesh's first spare place.
static bool propose_point(mesh *net, uint32_t edge, double least_depth) {
    const uint32_t from = edge_origin(net, edge), to = edge_end(net, edge), tip = apex(net, edge);
    const dvec2 along = offset_between(net, from, to);
    // Both in lengths of the edge. The circle's centre is half the cotangent of the tip's angle above it.
    const double depth = fmax(DEPTH_IN_EDGES, least_depth / dvec_length(along));
    const double to_center =
        dvec_dot(offset_between(net, tip, from), offset_between(net, tip, to)) / (2 * (double)side_of(net, edge, tip));
    if (to_center < depth) return false;
    const dvec2 at = {net->points[from].x + along.x / 2 - depth * along.y,
                      net->points[from].y + along.y / 2 + depth * along.x};
    if (!(fmin(at.x, at.y) >= 0 && fmax(at.x, at.y) <= 1 << GRID_BITS)) return false;
    net->points[net->point_count] = (mesh_point){(int32_t)at.x, (int32_t)at.y, NO_INDEX, net->point_count};
    return true;
}

// Whether a point would make a sound triangle with an edge. That on a fixed edge must not become flat, or the parts
// beneath it would lie just under the surface.
static bool is_clear_of(const mesh *net, uint32_t edge, uint32_t point) {
    const double twice_area = (double)side_of(net, edge, point);
    if (!net->edges[edge].fixed) return twice_area > 0;
    const dvec2 along = offset_between(net, edge_origin(net, edge), edge_end(net, edge));
    return twice_area >= fmin((double)side_of(net, edge, apex(net, edge)) / 2, dvec_dot(along, along) / 8);
}

// How many triangles the proposed point would take the place of, spreading from that on the left of `first`. Zero
// unless it is clear of every edge round them, which also shows that it is inside.
static uint32_t count_replaced(mesh *net, uint32_t first, uint32_t *effort) {
    const uint32_t point = net->point_count;
    uint32_t *waiting = net->crossing, count = 0, replaced = 1;
    for (uint32_t edge = first; count < 3; edge = next_edge(net, edge)) waiting[count++] = edge;
    while (count) {
        const uint32_t edge = waiting[--count];
        if (net->edges[edge].fixed || !crm_mesh_spoils_circle(net, edge ^ 1, point)) {
            if (!is_clear_of(net, edge, point)) return 0;
            continue;
        }
        if (!*effort || count + 2 > net->edge_count / 2) return 0;
        --*effort;
        replaced++;
        waiting[count++] = next_edge(net, edge ^ 1);
        waiting[count++] = next_edge(net, next_edge(net, edge ^ 1));
    }
    return replaced;
}

void crm_shorten_slivers(mesh *net, const bool *solid, float least_depth) {
    const uint32_t old_edges = net->edge_count;
    uint32_t effort = EFFORT_TO_A_POINT * net->point_count;
    for (uint32_t round = 0, known = 0; round < MOST_ROUNDS && known < net->point_count; round++) {
        known = net->point_count;
        for (uint32_t edge = 0; edge < net->edge_count && net->point_count < net->most_points; edge++)
            if ((edge >= old_edges || solid[edge]) && propose_point(net, edge, (double)least_depth / net->step) &&
                count_replaced(net, edge, &effort) >= FEWEST_REPLACED)
                crm_mesh_add_point(net, net->point_count++, edge_origin(net, edge));
    }
}
