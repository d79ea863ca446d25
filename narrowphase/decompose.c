// Triangulates, and then joins neighbours while they stay convex, as Hertel and Mehlhorn do. Delaunay triangles are
// the fattest to be had, and taking out the longest edges first leaves the cuts at the narrow places.
#include "narrowphase/decompose.h"

#include "base/heapsort.h"
#include "narrowphase/mesh.h"
#include "narrowphase/ring.h"
#include "narrowphase/slivers.h"

// What is known of the face on the left of a half-edge.
typedef struct edge_side {
    uint32_t previous; // round the face; NO_INDEX until the face is reached
    uint32_t leader;   // toward the half-edge that stands for the face
    int32_t winding;   // how many rings surround it
    uint16_t size;     // of the face, if this half-edge stands for it
    bool done;         // taken out, or written to a part; on the open side of an outline, walked along
} edge_side;

typedef struct splitter {
    mesh net;
    edge_side *sides;
    convex_parts *parts;
} splitter;

typedef struct diagonal {
    float length;
    uint32_t edge;
} diagonal;

// A line takes time in the square of the edges that it crosses, so one that is this many times as long as the mean goes
// in before most of the points do.
#define LONG_LINE 16.0F

// Room is kept for one point inside to every so many of the outline's. Fine hills use about half of it.
enum { POINTS_TO_A_SPARE = 3 };

static float mean_line_length(const ring_set *rings) {
    double sum = 0;
    for (uint32_t ring = 0, first = 0; ring < rings->ring_count; first += rings->sizes[ring++])
        for (uint32_t i = 0; i < rings->sizes[ring]; i++)
            sum +=
                (double)length(sub(rings->points[first + i], rings->points[first + ring_next(i, rings->sizes[ring])]));
    return (float)(sum / rings->point_count);
}

// Fixes the lines of the rings that are longer than `bound`, or else the others. False if one crosses another.
static bool fix_lines(splitter *split, const ring_set *rings, float bound, bool longer) {
    uint32_t last = NO_INDEX;
    for (uint32_t ring = 0, first = 0; ring < rings->ring_count; first += rings->sizes[ring++])
        for (uint32_t i = 0; i < rings->sizes[ring]; i++) {
            uint32_t from = first + i, to = first + ring_next(i, rings->sizes[ring]);
            if ((length(sub(rings->points[from], rings->points[to])) > bound) != longer) continue;
            crm_mesh_add_point(&split->net, from, last);
            crm_mesh_add_point(&split->net, to, from);
            last = to;
            split->parts->fault = widen(rings->points[from]);
            if (!crm_mesh_fix_line(&split->net, from, to)) return false;
        }
    return true;
}

static bool triangulate(splitter *split, const ring_set *rings) {
    float bound = LONG_LINE * mean_line_length(rings);
    if (!fix_lines(split, rings, bound, true)) return false;
    crm_mesh_add_all_points(&split->net, rings->point_count);
    return fix_lines(split, rings, bound, false);
}

static void reach_triangle(splitter *split, uint32_t first, int32_t winding) {
    uint32_t edge = first;
    do {
        uint32_t next = split->net.edges[edge].next;
        split->sides[next] = (edge_side){edge, first, winding, 3, false};
        edge = next;
    } while (edge != first);
    array_push(&split->net.doubtful, first);
}

// Spreads inward from the frame. A ring that crosses itself exactly at one of its points passes the test of edges,
// but shows here as a winding that no plain rings could give.
static bool count_windings(splitter *split, uint32_t ring_count) {
    mesh *net = &split->net;
    for (uint32_t edge = 0; edge < net->edge_count; edge++) split->sides[edge] = (edge_side){.previous = NO_INDEX};
    reach_triangle(split, 0, 0);
    while (net->doubtful.count) {
        uint32_t edge = net->doubtful.items[--net->doubtful.count];
        for (uint32_t i = 0; i < 3; i++, edge = net->edges[edge].next) {
            if (net->edges[edge ^ 1].next == NO_INDEX || split->sides[edge ^ 1].previous != NO_INDEX) continue;
            int32_t winding = split->sides[edge].winding - net->edges[edge].rise;
            split->parts->fault = mesh_position(net, edge_origin(net, edge));
            if (winding < 0 || (uint32_t)winding > ring_count) return false;
            reach_triangle(split, edge ^ 1, winding);
        }
    }
    return true;
}

static bool is_solid(const splitter *split, uint32_t edge) { return split->sides[edge].winding % 2 != 0; }

static uint32_t leader_of(splitter *split, uint32_t edge) {
    edge_side *sides = split->sides;
    for (; sides[edge].leader != edge; edge = sides[edge].leader) sides[edge].leader = sides[sides[edge].leader].leader;
    return edge;
}

// Whether the corner at an edge's origin would still be convex without the edge.
static bool corner_can_spare(const splitter *split, uint32_t edge) {
    const mesh *net = &split->net;
    uint32_t before = edge_origin(net, split->sides[edge].previous), after = edge_end(net, net->edges[edge ^ 1].next);
    return before != after && mesh_turn(net, before, edge_origin(net, edge), after) >= 0;
}

static bool join_across(splitter *split, uint32_t edge) {
    edge_side *sides = split->sides;
    uint32_t left = leader_of(split, edge), right = leader_of(split, edge ^ 1);
    uint32_t size = sides[left].size + sides[right].size - 2U;
    if (size > MOST_CORNERS || !corner_can_spare(split, edge) || !corner_can_spare(split, edge ^ 1)) return false;
    sides[right].leader = left;
    sides[left].size = (uint16_t)size;
    for (uint32_t side = edge; side <= (edge | 1); side++) {
        uint32_t before = sides[side].previous, after = split->net.edges[side ^ 1].next;
        split->net.edges[before].next = after;
        sides[after].previous = before;
        sides[side].done = true;
    }
    return true;
}

static bool is_longer(const void *earlier, const void *later) {
    const diagonal *a = earlier, *b = later;
    return a->length != b->length ? a->length > b->length : a->edge < b->edge;
}

static bool join_triangles(splitter *split, arena *scratch) {
    const mesh *net = &split->net;
    diagonal *diagonals = crm_arena_take(scratch, net->edge_count / 2, sizeof *diagonals);
    if (!diagonals) return false;
    uint32_t count = 0;
    for (uint32_t edge = 0; edge < net->edge_count; edge += 2) {
        if (!is_solid(split, edge) || !is_solid(split, edge ^ 1)) continue;
        dvec2 along = dvec_sub(mesh_position(net, edge_end(net, edge)), mesh_position(net, edge_origin(net, edge)));
        diagonals[count++] = (diagonal){(float)dvec_length(along), edge};
    }
    crm_heapsort(diagonals, count, is_longer);
    for (uint32_t i = 0; i < count; i++) split->parts->cut_count += !join_across(split, diagonals[i].edge);
    return true;
}

static bool starts_at_corner(const splitter *split, uint32_t edge) {
    const mesh *net = &split->net;
    return mesh_turn(net, edge_origin(net, split->sides[edge].previous), edge_origin(net, edge), edge_end(net, edge));
}

static void write_part(splitter *split, uint32_t first) {
    const mesh *net = &split->net;
    while (!starts_at_corner(split, first)) first = split->sides[first].previous;
    convex_parts *parts = split->parts;
    uint32_t first_corner = parts->corner_count;
    for (uint32_t edge = first; !split->sides[edge].done; edge = net->edges[edge].next) {
        split->sides[edge].done = true;
        dvec2 start = mesh_position(net, edge_origin(net, edge));
        if (starts_at_corner(split, edge)) {
            parts->corners[parts->corner_count] = start;
            parts->inner[parts->corner_count++] = false;
        }
        if (!is_solid(split, edge ^ 1)) continue;
        parts->inner[parts->corner_count - 1] = true;
        if (edge & 1) continue;
        parts->cuts[2 * parts->cut_count] = start;
        parts->cuts[2 * parts->cut_count++ + 1] = mesh_position(net, edge_end(net, edge));
    }
    parts->sizes[parts->part_count++] = parts->corner_count - first_corner;
}

// Writes parts in the order in which an outline comes to them, since a search at a seam tries the next part first.
static void write_along_outline(splitter *split, uint32_t edge) {
    const mesh *net = &split->net;
    while (!split->sides[edge ^ 1].done) {
        split->sides[edge ^ 1].done = true;
        if (!split->sides[edge].done) write_part(split, edge);
        edge = next_edge(net, edge);
        while (is_solid(split, edge ^ 1)) edge = next_edge(net, edge ^ 1);
    }
}

static bool write_parts(splitter *split, arena *scratch) {
    convex_parts *parts = split->parts;
    uint32_t solid = 0;
    for (uint32_t edge = 0; edge < split->net.edge_count; edge++)
        solid += is_solid(split, edge) && !split->sides[edge].done;
    parts->corners = crm_arena_take(scratch, solid, sizeof *parts->corners);
    parts->inner = crm_arena_take(scratch, solid, sizeof *parts->inner);
    parts->sizes = crm_arena_take(scratch, solid / 3, sizeof *parts->sizes);
    parts->cuts = crm_arena_take(scratch, 2 * parts->cut_count, sizeof *parts->cuts);
    if (!parts->corners || !parts->inner || !parts->sizes || !parts->cuts) return false;
    parts->cut_count = 0;
    for (uint32_t edge = 0; edge < split->net.edge_count; edge++)
        if (is_solid(split, edge) && !is_solid(split, edge ^ 1)) write_along_outline(split, edge);
    for (uint32_t edge = 0; edge < split->net.edge_count; edge++)
        if (is_solid(split, edge) && !split->sides[edge].done) write_part(split, edge);
    return true;
}

static bool shorten_slivers(splitter *split, const ring_set *rings, float least_depth, arena *scratch) {
    mesh *net = &split->net;
    bool *solid = crm_arena_take(scratch, net->edge_count, sizeof *solid);
    if (!solid) return false;
    for (uint32_t edge = 0; edge < net->edge_count; edge++) solid[edge] = is_solid(split, edge);
    const uint32_t first = net->point_count;
    crm_shorten_slivers(net, solid, least_depth);
    if (net->point_count == first) return true;
    count_windings(split, rings->ring_count); // no line has moved, so they are still sound
    convex_parts *parts = split->parts;
    parts->junctions = crm_arena_take(scratch, net->point_count - first, sizeof *parts->junctions);
    if (!parts->junctions) return false;
    for (uint32_t i = first; i < net->point_count; i++)
        parts->junctions[parts->junction_count++] = mesh_position(net, i);
    return true;
}

split_outcome crm_split_rings(const ring_set *rings, float least_depth, arena *scratch, convex_parts *parts) {
    *parts = (convex_parts){0};
    splitter split = {.parts = parts};
    const uint32_t spare = least_depth > 0 ? rings->point_count / POINTS_TO_A_SPARE : 0;
    if (!crm_mesh_open(&split.net, scratch, rings->points, rings->point_count, spare)) return SPLIT_NO_MEMORY;
    if (!triangulate(&split, rings)) return SPLIT_CROSSED;
    split.sides = crm_arena_take(scratch, mesh_edge_room(&split.net), sizeof *split.sides);
    if (!split.sides) return SPLIT_NO_MEMORY;
    if (!count_windings(&split, rings->ring_count)) return SPLIT_CROSSED;
    if (spare && !shorten_slivers(&split, rings, least_depth, scratch)) return SPLIT_NO_MEMORY;
    return join_triangles(&split, scratch) && write_parts(&split, scratch) ? SPLIT_DONE : SPLIT_NO_MEMORY;
}
