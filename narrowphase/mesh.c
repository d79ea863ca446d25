// Points go in by Lawson's flips, and lines by Sloan's.
#include "narrowphase/mesh.h"

#include "narrowphase/ring.h"

enum { FRAME_POINTS = 4 };

// Of the sum of the sizes of its terms: more than the circle test can be wrong by, so flipping always ends.
#define CIRCLE_ROUNDING 1e-14

static uint32_t add_edge(mesh *net, uint32_t from, uint32_t to) {
    net->edges[net->edge_count++] = (half_edge){.origin = from, .next = NO_INDEX};
    net->edges[net->edge_count++] = (half_edge){.origin = to, .next = NO_INDEX};
    return net->edge_count - 2;
}

static void link_triangle(mesh *net, uint32_t a, uint32_t b, uint32_t c) {
    const uint32_t sides[] = {a, b, c, a};
    for (uint32_t i = 0; i < 3; i++) {
        net->edges[sides[i]].next = sides[i + 1];
        net->points[edge_origin(net, sides[i])].edge = sides[i];
    }
}

static void doubt(mesh *net, uint32_t edge) {
    half_edge *first_side = &net->edges[edge & ~1U];
    if (first_side->queued || first_side->fixed) return;
    first_side->queued = true;
    array_push(&net->doubtful, edge & ~1U);
}

// Turns an edge to the other diagonal of its two triangles.
static void flip(mesh *net, uint32_t edge) {
    uint32_t left = next_edge(net, edge), right = next_edge(net, edge ^ 1);
    uint32_t around[] = {left, next_edge(net, left), right, next_edge(net, right)};
    net->edges[edge].origin = edge_origin(net, around[3]);
    net->edges[edge ^ 1].origin = edge_origin(net, around[1]);
    link_triangle(net, edge, around[1], around[2]);
    link_triangle(net, edge ^ 1, around[3], around[0]);
    for (uint32_t i = 0; i < COUNT_OF(around); i++) doubt(net, around[i]);
}

bool crm_mesh_spoils_circle(const mesh *net, uint32_t edge, uint32_t point) {
    const dvec2 corners[] = {offset_between(net, point, edge_origin(net, edge)),
                             offset_between(net, point, edge_end(net, edge)),
                             offset_between(net, point, apex(net, edge))};
    double sum = 0, size = 0;
    for (uint32_t i = 0; i < 3; i++) {
        dvec2 b = corners[(i + 1) % 3], c = corners[(i + 2) % 3];
        double lift = dvec_dot(corners[i], corners[i]);
        sum += lift * dvec_cross(b, c);
        size += lift * (fabs(b.x * c.y) + fabs(b.y * c.x));
    }
    return sum > CIRCLE_ROUNDING * size;
}

static void settle_doubts(mesh *net) {
    while (net->doubtful.count) {
        uint32_t edge = net->doubtful.items[--net->doubtful.count];
        net->edges[edge].queued = false;
        if (!net->edges[edge].fixed && crm_mesh_spoils_circle(net, edge, apex(net, edge ^ 1))) flip(net, edge);
    }
}

// An edge of the triangle that holds a point. Trying the sides in a shuffled order keeps the walk from circling.
static uint32_t locate(mesh *net, uint32_t point, uint32_t edge) {
    for (uint32_t passed = 0; passed < 3;) {
        if (side_of(net, edge, point) >= 0) {
            passed++;
        } else {
            edge ^= 1;
            passed = 0;
            net->dice = net->dice * 1664525U + 1013904223U;
            if (net->dice >> 31) edge = next_edge(net, edge);
        }
        edge = next_edge(net, edge);
    }
    return edge;
}

static void fix_edge(mesh *net, uint32_t edge, int32_t rise) {
    net->edges[edge].fixed = net->edges[edge ^ 1].fixed = true;
    net->edges[edge].rise += rise;
    net->edges[edge ^ 1].rise -= rise;
}

// For an edge on which a point has landed. The spokes from that point to its ends take over what it stood for.
static void replace_by_spokes(mesh *net, uint32_t edge, uint32_t to_origin, uint32_t to_end) {
    if (net->edges[edge].fixed) {
        fix_edge(net, to_origin ^ 1, net->edges[edge].rise);
        fix_edge(net, to_end, net->edges[edge].rise);
        fix_edge(net, edge, -net->edges[edge].rise);
        net->edges[edge].fixed = net->edges[edge ^ 1].fixed = false;
    }
    flip(net, edge);
}

void crm_mesh_add_point(mesh *net, uint32_t point, uint32_t near) {
    if (net->points[point].edge != NO_INDEX || net->points[point].twin != point) return;
    uint32_t near_edge = near == NO_INDEX ? 0 : net->points[net->points[near].twin].edge;
    uint32_t sides[3], spokes[3];
    sides[0] = locate(net, point, near_edge);
    sides[1] = next_edge(net, sides[0]);
    sides[2] = next_edge(net, sides[1]);
    for (uint32_t i = 0; i < 3; i++) {
        dvec2 apart = offset_between(net, point, edge_origin(net, sides[i]));
        if (apart.x != 0 || apart.y != 0) continue;
        net->points[point].twin = edge_origin(net, sides[i]);
        return;
    }
    for (uint32_t i = 0; i < 3; i++) spokes[i] = add_edge(net, point, edge_origin(net, sides[i]));
    for (uint32_t i = 0; i < 3; i++) link_triangle(net, spokes[i], sides[i], spokes[(i + 1) % 3] ^ 1);
    for (uint32_t i = 0; i < 3; i++) {
        if (side_of(net, sides[i], point) == 0) replace_by_spokes(net, sides[i], spokes[i], spokes[(i + 1) % 3]);
        doubt(net, sides[i]);
    }
    settle_doubts(net);
}

static void snap_points(mesh *net, const vec2 *points, uint32_t count) {
    aabb bounds = crm_points_bounds(points, count);
    int exponent;
    frexpf(max_float(bounds.max.x - bounds.min.x, bounds.max.y - bounds.min.y), &exponent);
    net->step = ldexp(1, exponent - GRID_BITS);
    net->corner = (dvec2){floor((double)bounds.min.x / net->step), floor((double)bounds.min.y / net->step)};
    for (uint32_t i = 0; i < count; i++) {
        dvec2 at = dvec_sub(dvec_scale(widen(points[i]), 1 / net->step), net->corner);
        net->points[i] = (mesh_point){(int32_t)floor(at.x + 0.5), (int32_t)floor(at.y + 0.5), NO_INDEX, i};
    }
}

static void build_frame(mesh *net, uint32_t first) {
    const int32_t low = -(1 << GRID_BITS), high = 2 << GRID_BITS;
    for (uint32_t i = 0; i < FRAME_POINTS; i++) {
        net->points[first + i] = (mesh_point){i == 1 || i == 2 ? high : low, i >= 2 ? high : low, NO_INDEX, first + i};
        net->edges[add_edge(net, first + i, first + ring_next(i, FRAME_POINTS))].fixed = true;
    }
    uint32_t diagonal = add_edge(net, first + 2, first);
    link_triangle(net, 0, 2, diagonal);
    link_triangle(net, 4, 6, diagonal ^ 1);
}

// The next index below `count` when counting with the bits reversed, and 0 after the last.
static uint32_t scattered_next(uint32_t index, uint32_t count) {
    do {
        uint32_t bit = 1U << highest_bit(count);
        for (; index & bit; bit /= 2) index ^= bit;
        index |= bit;
    } while (index >= count);
    return index;
}

bool crm_mesh_open(mesh *net, arena *scratch, const vec2 *points, uint32_t count, uint32_t spare) {
    *net = (mesh){.point_count = count + FRAME_POINTS, .most_points = count + FRAME_POINTS + spare};
    uint32_t most_edges = mesh_edge_room(net) / 2;
    net->points = crm_arena_take(scratch, net->most_points, sizeof *net->points);
    net->edges = crm_arena_take(scratch, 2 * most_edges, sizeof *net->edges);
    net->doubtful.items = crm_arena_take(scratch, most_edges, sizeof(uint32_t));
    net->crossing = crm_arena_take(scratch, most_edges, sizeof(uint32_t));
    if (!net->points || !net->edges || !net->doubtful.items || !net->crossing) return false;
    snap_points(net, points, count);
    build_frame(net, count);
    return true;
}

// Coarse to fine along the outline, and scattered at each level: a point is then a short walk from one that is in, and
// costs few flips even when the outline is as regular as a comb.
void crm_mesh_add_all_points(mesh *net, uint32_t count) {
    crm_mesh_add_point(net, 0, NO_INDEX);
    for (uint32_t i = scattered_next(0, count); i; i = scattered_next(i, count))
        crm_mesh_add_point(net, i, i & (i - 1));
}

// The edge out of `from` that runs along the line to `to`, or else the last one clockwise of it.
static uint32_t spoke_toward(const mesh *net, uint32_t from, uint32_t to) {
    uint32_t edge = net->points[from].edge;
    while (side_of(net, edge, to) < 0 || side_of(net, next_spoke(net, edge), to) >= 0) edge = next_spoke(net, edge);
    return edge;
}

// Lists the edges that the line crosses, from the triangle on the left of `spoke` as far as the first point on the
// line, and returns that point; or NO_INDEX when one of them is fixed.
static uint32_t list_crossings(mesh *net, uint32_t spoke, uint32_t to, uint32_t *count) {
    uint32_t from = edge_origin(net, spoke);
    for (uint32_t edge = next_edge(net, spoke); !net->edges[edge].fixed;) {
        net->crossing[(*count)++] = edge;
        uint32_t ahead = apex(net, edge ^ 1);
        int64_t side = mesh_turn(net, from, to, ahead);
        if (side == 0) return ahead;
        edge = next_edge(net, edge ^ 1);
        if (side < 0) edge = next_edge(net, edge);
    }
    return NO_INDEX;
}

static bool straddles(const mesh *net, uint32_t a, uint32_t b, uint32_t from, uint32_t to) {
    int64_t side_a = mesh_turn(net, from, to, a), side_b = mesh_turn(net, from, to, b);
    return (side_a < 0 && side_b > 0) || (side_a > 0 && side_b < 0);
}

// Flips the listed edges until none crosses the line. One of them can always be flipped.
static void clear_crossings(mesh *net, uint32_t count, uint32_t from, uint32_t to) {
    for (uint32_t size = count, head = 0; count; head = ring_next(head, size)) {
        uint32_t edge = net->crossing[head];
        if (straddles(net, edge_origin(net, edge), edge_end(net, edge), apex(net, edge), apex(net, edge ^ 1))) {
            flip(net, edge);
            doubt(net, edge);
        }
        if (straddles(net, edge_origin(net, edge), edge_end(net, edge), from, to))
            net->crossing[(head + count) % size] = edge;
        else
            count--;
    }
}

bool crm_mesh_fix_line(mesh *net, uint32_t from, uint32_t to) {
    from = net->points[from].twin;
    to = net->points[to].twin;
    while (from != to) {
        uint32_t edge = spoke_toward(net, from, to);
        if (side_of(net, edge, to) != 0) {
            uint32_t count = 0;
            uint32_t reached = list_crossings(net, edge, to, &count);
            if (reached == NO_INDEX) return false;
            clear_crossings(net, count, from, reached);
            edge = spoke_toward(net, from, reached);
        }
        fix_edge(net, edge, 1);
        settle_doubts(net);
        from = edge_end(net, edge);
    }
    return true;
}
