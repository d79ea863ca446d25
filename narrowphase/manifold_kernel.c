// Manifolds of circles and polygons, a vector of pairs at a time.
//
// Two polygons are compared by separating axes. The face of greatest separation is the reference, and the edge of the
// other polygon that is most opposed to it is clipped to its extent. That face is also the edge of their Minkowski
// difference that is nearest the origin, so the same two edges give the exact distance between corners.
#include "base/simd.h"
#include "narrowphase/convex.h"
#include "narrowphase/manifold.h"

#include <string.h>

// Every face is tried against every vertex up to this count. Larger polygons go one pair at a time, in linear time.
enum { SMALL_POLYGON = 16 };

// In length units. Anything shorter has no direction, since its square would underflow.
static const float SHORTEST = 1e-18F;
// Relative to the coordinates: the rounding error in the offset between two corners.
static const float CORNER_NOISE = 4 * FLT_EPSILON;
// The cosine of 8 degrees. Faces this nearly parallel tie again and again in a stack, so `a` wins a near tie.
static const float TIED_FACES = 0.99F;
// An id is the float index_a + ID_STRIDE index_b, taken as bits.
static const float ID_STRIDE = 4096;

typedef struct wide_placement {
    wide_vec2 position, rotation;
    wide radius;
} wide_placement;

typedef struct wide_vertex {
    wide_vec2 point, normal;
} wide_vertex;

typedef struct wide_edge {
    wide_vec2 start, end, normal;
    wide index;
} wide_edge;

// The polygons on one side of a batch.
typedef struct polygon_lanes {
    const void *vertices[LANES];
    uint32_t counts[LANES];
    uint32_t fewest, most;
} polygon_lanes;

// Their vertices in the pairs' frame. A lane is padded with its first vertex, which closes its outline and then repeats
// its first face, and a repeat never wins a strict comparison.
typedef struct wide_polygon {
    wide_vertex vertices[SMALL_POLYGON + 1];
    uint32_t count;
} wide_polygon;

FORCE_INLINE wide_row pair_row(const piece_pair *pairs, size_t offset) {
    const void *rows[LANES];
    UNROLL
    for (uint32_t lane = 0; lane < LANES; lane++) rows[lane] = (const char *)&pairs[lane] + offset;
    return wide_gather(rows, 0);
}

FORCE_INLINE void store_row(manifold *manifolds, size_t offset, wide_row row) {
    void *rows[LANES];
    UNROLL
    for (uint32_t lane = 0; lane < LANES; lane++) rows[lane] = (char *)&manifolds[lane] + offset;
    wide_scatter(rows, 0, row);
}

FORCE_INLINE wide_placement load_placement(const piece_pair *pairs, size_t side) {
    wide_row at = pair_row(pairs, side + offsetof(placed_piece, at));
    return (wide_placement){{at.x, at.y}, {at.z, at.w}, pair_row(pairs, side + offsetof(placed_piece, piece.radius)).x};
}

// The margin is in y and the tolerance in z: a row that began at the margin could run off the last pair.
FORCE_INLINE wide_row load_limits(const piece_pair *pairs) {
    return pair_row(pairs, offsetof(piece_pair, margin) - sizeof(float));
}

// An integer's bits in every lane, to be selected and stored but never computed with.
FORCE_INLINE wide splat_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return wide_splat(value);
}

FORCE_INLINE wide_vec2 reversed(wide_vec2 a) { return (wide_vec2){wide_negate(a.x), wide_negate(a.y)}; }
FORCE_INLINE wide_vec2 advanced(wide_vec2 a, wide_vec2 by, wide k) { return wide2_add(a, wide2_scale(by, k)); }
FORCE_INLINE wide halved(wide a) { return wide_mul(a, wide_splat(0.5F)); }

FORCE_INLINE wide_row select_row(wide_mask mask, wide_row yes, wide_row no) {
    return (wide_row){wide_select(mask, yes.x, no.x), wide_select(mask, yes.y, no.y), wide_select(mask, yes.z, no.z),
                      wide_select(mask, yes.w, no.w)};
}

// A point that is not in use is stored as zeros.
FORCE_INLINE void store_point(manifold *manifolds, uint32_t slot, wide_mask used, wide_row point) {
    wide_row kept = {wide_keep(used, point.x), wide_keep(used, point.y), wide_keep(used, point.z),
                     wide_keep(used, point.w)};
    store_row(manifolds, offsetof(manifold, points) + slot * sizeof(manifold_point), kept);
}

FORCE_INLINE void clear_points(manifold *manifolds, uint32_t slot) {
    UNROLL
    for (uint32_t lane = 0; lane < LANES; lane++) manifolds[lane].points[slot] = (manifold_point){{0, 0}, 0, 0};
}

// A circle has one contact with anything convex, so its id never changes.
FORCE_INLINE void store_circle_contact(const piece_pair *pairs, const wide_placement *circle, wide_vec2 normal,
                                       wide gap, manifold *manifolds) {
    wide_mask near = wide_less_equal(gap, load_limits(pairs).y);
    wide_vec2 point = wide2_sub(circle->position, wide2_scale(normal, wide_add(circle->radius, halved(gap))));
    store_row(manifolds, 0, (wide_row){normal.x, normal.y, gap, wide_keep(near, splat_bits(1))});
    store_point(manifolds, 0, near, (wide_row){point.x, point.y, gap, wide_zero()});
    clear_points(manifolds, 1);
}

FORCE_INLINE wide_vec2 unit_vector(wide_vec2 a, wide span) {
    return wide2_scale(a, wide_div(wide_splat(1), wide_max(span, wide_splat(SHORTEST))));
}

FORCE_INLINE void circles_batch(const piece_pair *pairs, manifold *manifolds) {
    wide_placement a = load_placement(pairs, offsetof(piece_pair, a));
    wide_placement b = load_placement(pairs, offsetof(piece_pair, b));
    wide_vec2 offset = wide2_sub(b.position, a.position);
    wide distance = wide_sqrt(wide2_dot(offset, offset));
    wide_vec2 normal = wide2_select(wide_greater(distance, wide_splat(SHORTEST)), unit_vector(offset, distance),
                                    (wide_vec2){wide_zero(), wide_splat(1)});
    store_circle_contact(pairs, &b, normal, wide_sub(distance, wide_add(a.radius, b.radius)), manifolds);
}

FORCE_INLINE void find_polygons(const piece_pair *pairs, size_t side, polygon_lanes *lanes) {
    lanes->fewest = UINT32_MAX;
    lanes->most = 0;
    UNROLL
    for (uint32_t lane = 0; lane < LANES; lane++) {
        const piece *shape = side == offsetof(piece_pair, a) ? &pairs[lane].a.piece : &pairs[lane].b.piece;
        lanes->vertices[lane] = shape->vertices;
        lanes->counts[lane] = shape->count;
        lanes->fewest = min_index(lanes->fewest, shape->count);
        lanes->most = max_index(lanes->most, shape->count);
    }
}

// The first vertex stands in where a lane has no such index.
FORCE_INLINE wide_vertex load_vertex(const polygon_lanes *lanes, uint32_t index) {
    const void *rows[LANES];
    wide_row row;
    if (index < lanes->fewest) {
        UNROLL
        for (uint32_t lane = 0; lane < LANES; lane++) rows[lane] = (const piece_vertex *)lanes->vertices[lane] + index;
        row = wide_gather(rows, 0);
    } else {
        uint32_t offsets[LANES];
        for (uint32_t lane = 0; lane < LANES; lane++) {
            offsets[lane] = (int32_t)index < (int32_t)lanes->counts[lane] ? index * (uint32_t)sizeof(piece_vertex) : 0;
        }
        UNROLL
        for (uint32_t lane = 0; lane < LANES; lane++) rows[lane] = (const char *)lanes->vertices[lane] + offsets[lane];
        row = wide_gather(rows, 0);
    }
    return (wide_vertex){{row.x, row.y}, {row.z, row.w}};
}

FORCE_INLINE wide_edge select_edge(wide_mask mask, wide_edge yes, wide_edge no) {
    return (wide_edge){wide2_select(mask, yes.start, no.start), wide2_select(mask, yes.end, no.end),
                       wide2_select(mask, yes.normal, no.normal), wide_select(mask, yes.index, no.index)};
}

// Whether a point that is `overhang` beyond the end of a face and `height` above it is nearest to the corner. Within a
// polygon only rounding error makes an overhang, and in line with a segment only rounding error makes a depth.
FORCE_INLINE wide_mask is_off_corner(wide overhang, wide height) {
    return wide_greater(wide_abs(overhang), wide_max(wide_negate(height), wide_splat(SHORTEST)));
}

FORCE_INLINE void polygon_circle_batch(const piece_pair *pairs, manifold *manifolds) {
    polygon_lanes lanes;
    find_polygons(pairs, offsetof(piece_pair, a), &lanes);
    wide_placement a = load_placement(pairs, offsetof(piece_pair, a));
    wide_placement b = load_placement(pairs, offsetof(piece_pair, b));
    wide_vec2 center = wide2_unrotate(a.rotation, wide2_sub(b.position, a.position));

    wide_vertex first = load_vertex(&lanes, 0);
    wide_vertex vertex = load_vertex(&lanes, 1);
    wide_edge face = {first.point, vertex.point, first.normal, wide_zero()};
    wide height = wide2_dot(first.normal, wide2_sub(center, first.point));
    for (uint32_t i = 2; i <= lanes.most; i++) {
        wide_vertex next = i < lanes.most ? load_vertex(&lanes, i) : first;
        wide above = wide2_dot(vertex.normal, wide2_sub(center, vertex.point));
        wide_edge edge = {vertex.point, next.point, vertex.normal, wide_zero()};
        face = select_edge(wide_greater(above, height), edge, face);
        height = wide_max(above, height);
        vertex = next;
    }

    wide overhang = wide_add(wide_min(wide2_cross(face.normal, wide2_sub(center, face.start)), wide_zero()),
                             wide_max(wide2_cross(face.normal, wide2_sub(center, face.end)), wide_zero()));
    wide_mask corner = is_off_corner(overhang, height);
    if (mask_any(corner)) {
        wide_vec2 offset = {height, overhang};
        wide distance = wide_sqrt(wide2_dot(offset, offset));
        face.normal = wide2_select(corner, wide2_rotate(face.normal, unit_vector(offset, distance)), face.normal);
        height = wide_select(corner, distance, height);
    }
    wide gap = wide_sub(height, wide_add(a.radius, b.radius));
    store_circle_contact(pairs, &b, wide2_rotate(a.rotation, face.normal), gap, manifolds);
}

FORCE_INLINE wide_vertex placed_vertex(const wide_placement *at, wide_vertex vertex) {
    return (wide_vertex){wide2_add(at->position, wide2_rotate(at->rotation, vertex.point)),
                         wide2_rotate(at->rotation, vertex.normal)};
}

FORCE_INLINE void load_polygon(const polygon_lanes *lanes, const wide_placement *at, uint32_t count,
                               wide_polygon *polygon) {
    polygon->count = count;
    polygon->vertices[0] = placed_vertex(at, load_vertex(lanes, 0));
    for (uint32_t i = 1; i < count; i++) polygon->vertices[i] = placed_vertex(at, load_vertex(lanes, i));
    polygon->vertices[count] = polygon->vertices[0];
}

FORCE_INLINE wide_edge edge_at(const wide_polygon *polygon, uint32_t place, wide index) {
    const wide_vertex *vertex = &polygon->vertices[place];
    return (wide_edge){vertex[0].point, vertex[1].point, vertex->normal, index};
}

// Each lane's own edge. A single lane can look it up, and so saves a branch that no predictor could learn.
FORCE_INLINE wide_edge edge_of(const wide_polygon *polygon, wide index) {
#if LANES == 1
    return edge_at(polygon, (uint32_t)(int32_t)index, index);
#else
    wide_edge edge = edge_at(polygon, 0, index);
    for (uint32_t i = 1; i < polygon->count; i++) {
        edge = select_edge(wide_equal(index, wide_splat((float)i)), edge_at(polygon, i, index), edge);
    }
    return edge;
#endif
}

// Indices rise as a search goes on, so the last to win is the greatest.
FORCE_INLINE wide latest_winner(wide_mask wins, uint32_t index, wide so_far) {
    return wide_max(wide_keep(wins, wide_splat((float)index)), so_far);
}

FORCE_INLINE wide lower_of_two(wide_vec2 up, const wide_vertex *vertices) {
    return wide_min(wide2_dot(up, vertices[1].point), wide2_dot(up, vertices[0].point));
}

FORCE_INLINE wide separation_of(const wide_vertex *face, const wide_polygon *other) {
    wide lowest = lower_of_two(face->normal, other->vertices);
    for (uint32_t i = 2; i < other->count; i += 2)
        lowest = wide_min(lower_of_two(face->normal, &other->vertices[i]), lowest);
    return wide_sub(lowest, wide2_dot(face->normal, face->point));
}

// A polygon's face of greatest separation.
typedef struct best_face {
    wide index;
    wide_vec2 normal;
    wide separation;
} best_face;

FORCE_INLINE best_face separating_face(const wide_polygon *polygon, const wide_polygon *other) {
    wide index = wide_zero();
    wide best = separation_of(&polygon->vertices[0], other);
    for (uint32_t i = 1; i < polygon->count; i++) {
        wide candidate = separation_of(&polygon->vertices[i], other);
        index = latest_winner(wide_greater(candidate, best), i, index);
        best = wide_max(candidate, best);
    }
    return (best_face){index, edge_of(polygon, index).normal, best};
}

FORCE_INLINE wide opposed_index(const wide_polygon *polygon, wide_vec2 normal) {
    wide index = wide_zero();
    wide best = wide2_dot(polygon->vertices[0].normal, normal);
    for (uint32_t i = 1; i < polygon->count; i++) {
        wide candidate = wide2_dot(polygon->vertices[i].normal, normal);
        index = latest_winner(wide_less(candidate, best), i, index);
        best = wide_min(candidate, best);
    }
    return index;
}

// What the separating axes found for a batch of polygon pairs.
typedef struct facing_edges {
    wide_edge reference, incident;
    wide_mask flipped; // the reference face is b's
    wide separation;   // of the cores, along the best axis
    wide_vec2 first_a, first_b;
    wide radius_a, radius_b;
    wide margin, tolerance;
} facing_edges;

FORCE_INLINE wide axis_gap(const facing_edges *edges) {
    return wide_sub(edges->separation, wide_add(edges->radius_a, edges->radius_b));
}

// Returns where the pair may be within the margin.
FORCE_INLINE wide_mask compare_faces(facing_edges *edges, const best_face *of_a, const best_face *of_b) {
    edges->flipped = wide_greater(of_b->separation, of_a->separation);
    edges->separation = wide_max(of_a->separation, of_b->separation);
    return wide_less_equal(axis_gap(edges), edges->margin);
}

// When b's best face is also the one most opposed to a's, either reference gives the same two edges.
FORCE_INLINE void break_tie(facing_edges *edges, const best_face *of_a, const best_face *of_b, wide opposed_to_a,
                            wide_mask wanted) {
    wide_mask parallel = mask_and(wide_equal(opposed_to_a, of_b->index),
                                  wide_less(wide2_dot(of_a->normal, of_b->normal), wide_splat(-TIED_FACES)));
    wide_mask tied = mask_and(mask_and(wanted, parallel),
                              wide_less_equal(of_b->separation, wide_add(of_a->separation, edges->tolerance)));
    edges->flipped = mask_and(edges->flipped, mask_not(tied));
}

FORCE_INLINE void set_edges(facing_edges *edges, wide_edge of_a, wide_edge of_b) {
    edges->reference = select_edge(edges->flipped, of_b, of_a);
    edges->incident = select_edge(edges->flipped, of_a, of_b);
}

// The incident edge seen from the reference face: x is the height above it and y the place along it. The two edges run
// opposite ways, so the incident edge's end is over the reference face's start, at the lesser y.
typedef struct edge_view {
    wide base;       // the face's own height in the pairs' frame
    wide start, end; // the face's extent
    wide_vec2 over_start, over_end;
    wide_vec2 run;          // over_end - over_start
    wide_mask start_lowest; // over_start is the lower
} edge_view;

FORCE_INLINE edge_view view_edges(const facing_edges *edges) {
    wide_vec2 normal = edges->reference.normal;
    wide_vec2 start = wide2_unrotate(normal, edges->reference.start);
    edge_view view;
    view.base = start.x;
    view.start = start.y;
    view.end = wide2_cross(normal, edges->reference.end);
    view.over_start = wide2_unrotate(normal, edges->incident.end);
    view.over_end = wide2_unrotate(normal, edges->incident.start);
    view.over_start.x = wide_sub(view.over_start.x, view.base);
    view.over_end.x = wide_sub(view.over_end.x, view.base);
    view.run = wide2_sub(view.over_end, view.over_start);
    view.start_lowest = wide_less_equal(wide_zero(), view.run.x);
    return view;
}

FORCE_INLINE wide_mask mask_select(wide_mask mask, wide_mask yes, wide_mask no) {
    return mask_or(mask_and(mask, yes), mask_and(mask_not(mask), no));
}

// Where the cores are nearest.
typedef struct nearest_feature {
    wide place; // along the reference face
    wide distance;
    wide_vec2 normal;       // out of the reference polygon
    wide_mask corner;       // it is a corner of each
    wide_mask incident_end; // the incident vertex is over_start
} nearest_feature;

FORCE_INLINE nearest_feature find_nearest(const facing_edges *edges, const edge_view *view, wide_mask wanted) {
    wide lowest = wide_select(view->start_lowest, view->over_start.y, view->over_end.y);
    wide place = wide_clamp(lowest, view->start, view->end);
    nearest_feature nearest = {place, edges->separation, edges->reference.normal,
                               mask_and(wanted, mask_not(wide_equal(place, lowest))), view->start_lowest};
    if (!mask_any(nearest.corner)) return nearest;

    // The lowest vertex overhangs a corner of the face. Is a vertex also the nearest point of its edge to that corner?
    wide_vec2 to_start = {view->over_start.x, wide_sub(view->over_start.y, place)};
    wide_vec2 to_end = {view->over_end.x, wide_sub(view->over_end.y, place)};
    wide_mask at_start = wide_less_equal(wide_zero(), wide2_dot(to_start, view->run));
    wide_mask at_end = wide_less_equal(wide2_dot(to_end, view->run), wide_zero());
    wide_vec2 offset = wide2_select(at_start, to_start, to_end);
    nearest.corner =
        mask_and(mask_and(nearest.corner, mask_or(at_start, at_end)), is_off_corner(offset.y, edges->separation));
    if (!mask_any(nearest.corner)) return nearest;

    wide distance = wide_sqrt(wide2_dot(offset, offset));
    // Between corners that all but coincide the direction is noise, and the face's normal is steadier.
    wide size =
        wide_add(wide_add(wide_abs(view->base), view->run.y), wide_add(wide_abs(view->start), wide_abs(view->end)));
    wide noise = wide_max(wide_mul(size, wide_splat(CORNER_NOISE)), edges->tolerance);
    wide_mask turned = mask_and(nearest.corner, wide_greater(distance, noise));
    nearest.normal = wide2_select(turned, wide2_rotate(nearest.normal, unit_vector(offset, distance)), nearest.normal);
    nearest.distance = wide_select(nearest.corner, distance, nearest.distance);
    nearest.incident_end = mask_select(nearest.corner, at_start, nearest.incident_end);
    return nearest;
}

// The index of an edge's end: 0 when that is the polygon's first vertex.
FORCE_INLINE wide end_index(const wide_edge *edge, wide_vec2 first) {
    wide_mask closes = mask_and(wide_equal(edge->end.x, first.x), wide_equal(edge->end.y, first.y));
    return wide_keep(mask_not(closes), wide_add(edge->index, wide_splat(1)));
}

// Between opposed faces a point is named by the vertex of each polygon at its end of the overlap, so that its id does
// not depend on which overhangs or on which face is the reference. A lone vertex is named with the face's start.
FORCE_INLINE void name_points(const facing_edges *edges, const edge_view *view, const nearest_feature *nearest,
                              wide_mask opposed, wide ids[2]) {
    wide reference_end = end_index(&edges->reference, wide2_select(edges->flipped, edges->first_b, edges->first_a));
    wide incident_end = end_index(&edges->incident, wide2_select(edges->flipped, edges->first_a, edges->first_b));
    wide reference_stride = wide_select(edges->flipped, wide_splat(ID_STRIDE), wide_splat(1));
    wide incident_stride = wide_select(edges->flipped, wide_splat(1), wide_splat(ID_STRIDE));
    wide_mask nearest_at_end = mask_select(nearest->corner, wide_greater(nearest->place, view->start),
                                           mask_and(opposed, mask_not(view->start_lowest)));
    wide_mask other_at_end = mask_and(opposed, view->start_lowest);
    ids[0] =
        wide_add_product(wide_mul(wide_select(nearest_at_end, reference_end, edges->reference.index), reference_stride),
                         wide_select(nearest->incident_end, incident_end, edges->incident.index), incident_stride);
    ids[1] =
        wide_add_product(wide_mul(wide_select(other_at_end, reference_end, edges->reference.index), reference_stride),
                         wide_select(view->start_lowest, edges->incident.index, incident_end), incident_stride);
    // Thousands of vertices, or an edge of no length, can give both the same number.
    ids[1] = wide_select(wide_equal(ids[0], ids[1]), wide_negate(ids[1]), ids[1]);
}

FORCE_INLINE wide_row contact_point(const facing_edges *edges, const edge_view *view, wide_vec2 normal, wide place,
                                    wide distance, wide id) {
    wide separation = wide_sub(distance, wide_add(edges->radius_a, edges->radius_b));
    wide radius = wide_select(edges->flipped, edges->radius_b, edges->radius_a);
    wide_vec2 foot = wide2_rotate(edges->reference.normal, (wide_vec2){view->base, place});
    wide_vec2 point = advanced(foot, normal, wide_add(radius, halved(separation)));
    return (wide_row){point.x, point.y, separation, id};
}

// `wanted` holds where the separating axis leaves the pair within the margin.
FORCE_INLINE void store_edge_contacts(const facing_edges *edges, wide_mask wanted, manifold *manifolds) {
    edge_view view = view_edges(edges);
    nearest_feature nearest = find_nearest(edges, &view, wanted);

    // The other end of the overlap.
    wide_vec2 highest = wide2_select(view.start_lowest, view.over_end, view.over_start);
    wide place = wide_clamp(highest.y, view.start, view.end);
    wide clipped = wide_div(wide_abs(wide_sub(highest.y, place)), wide_max(view.run.y, wide_splat(SHORTEST)));
    wide rise = wide_abs(view.run.x);
    wide height = wide_max(wide_sub_product(highest.x, rise, wide_min(clipped, wide_splat(1))), nearest.distance);

    wide_mask opposed = wide_less_equal(rise, wide_mul(view.run.y, wide_splat(OPPOSED_SLOPE)));
    wide ids[2];
    name_points(edges, &view, &nearest, opposed, ids);
    wide_row deepest = contact_point(edges, &view, nearest.normal, nearest.place, nearest.distance, ids[0]);
    wide_row other = contact_point(edges, &view, nearest.normal, place, height, ids[1]);

    wide_mask one = wide_less_equal(deepest.z, edges->margin);
    wide_mask two = mask_and(mask_and(one, wide_greater(wide_abs(wide_sub(place, nearest.place)), edges->tolerance)),
                             mask_or(opposed, wide_less_equal(other.z, edges->margin)));
    // The points follow a's outline.
    wide_mask swapped = mask_and(two, mask_select(edges->flipped, view.start_lowest, mask_not(view.start_lowest)));
    wide_vec2 normal = wide2_select(edges->flipped, reversed(nearest.normal), nearest.normal);
    wide count = wide_select(two, splat_bits(2), wide_keep(one, splat_bits(1)));
    store_row(manifolds, 0, (wide_row){normal.x, normal.y, deepest.z, count});
    store_point(manifolds, 0, one, select_row(swapped, other, deepest));
    store_point(manifolds, 1, two, select_row(swapped, deepest, other));
}

FORCE_INLINE void store_apart(const facing_edges *edges, wide_vec2 normal, manifold *manifolds) {
    store_row(manifolds, 0, (wide_row){normal.x, normal.y, axis_gap(edges), wide_zero()});
    clear_points(manifolds, 0);
    clear_points(manifolds, 1);
}

FORCE_INLINE void small_polygons(const piece_pair *pairs, const polygon_lanes lanes[2], uint32_t count_a,
                                 uint32_t count_b, manifold *manifolds) {
    wide_placement at_a = load_placement(pairs, offsetof(piece_pair, a));
    wide_placement at_b = load_placement(pairs, offsetof(piece_pair, b));
    wide_polygon a;
    wide_polygon b;
    load_polygon(&lanes[0], &at_a, count_a, &a);
    load_polygon(&lanes[1], &at_b, count_b, &b);
    best_face of_a = separating_face(&a, &b);
    best_face of_b = separating_face(&b, &a);

    wide_row limits = load_limits(pairs);
    facing_edges edges;
    edges.first_a = a.vertices[0].point;
    edges.first_b = b.vertices[0].point;
    edges.radius_a = at_a.radius;
    edges.radius_b = at_b.radius;
    edges.margin = limits.y;
    edges.tolerance = limits.z;
    wide_mask wanted = compare_faces(&edges, &of_a, &of_b);
    if (!mask_any(wanted)) {
        store_apart(&edges, wide2_select(edges.flipped, reversed(of_b.normal), of_a.normal), manifolds);
        return;
    }
    wide opposed_to_a = opposed_index(&b, of_a.normal);
    break_tie(&edges, &of_a, &of_b, opposed_to_a, wanted);
    wide index_a = wide_select(edges.flipped, opposed_index(&a, of_b.normal), of_a.index);
    set_edges(&edges, edge_of(&a, index_a), edge_of(&b, wide_select(edges.flipped, of_b.index, opposed_to_a)));
    store_edge_contacts(&edges, wanted, manifolds);
}

FORCE_INLINE wide_vec2 splat_vec2(vec2 a) { return (wide_vec2){wide_splat(a.x), wide_splat(a.y)}; }

static wide_edge splat_edge(const convex *hull, transform at, uint32_t index) {
    return (wide_edge){splat_vec2(to_parent(at, hull->vertices[index].point)),
                       splat_vec2(to_parent(at, hull->vertices[convex_next(hull, index)].point)),
                       splat_vec2(rotate(at.rotation, hull->vertices[index].normal)), wide_splat((float)index)};
}

// One pair, the same in every lane.
static manifold large_polygons(const piece_pair *pair) {
    piece_vertex room[2];
    convex a = convex_of(&pair->a.piece, room);
    convex b = convex_of(&pair->b.piece, room);
    transform b_in_a = transform_between(pair->a.at, pair->b.at);
    transform a_in_b = transform_between(pair->b.at, pair->a.at);
    face_separation of_a = crm_separating_face(&a, &b, b_in_a);
    face_separation of_b = crm_separating_face(&b, &a, a_in_b);

    facing_edges edges;
    edges.first_a = splat_edge(&a, pair->a.at, 0).start;
    edges.first_b = splat_edge(&b, pair->b.at, 0).start;
    edges.radius_a = wide_splat(pair->a.piece.radius);
    edges.radius_b = wide_splat(pair->b.piece.radius);
    edges.margin = wide_splat(pair->margin);
    edges.tolerance = wide_splat(pair->tolerance);
    wide_edge edge_a = splat_edge(&a, pair->a.at, of_a.face);
    wide_edge edge_b = splat_edge(&b, pair->b.at, of_b.face);
    best_face face_a = {edge_a.index, edge_a.normal, wide_splat(of_a.separation)};
    best_face face_b = {edge_b.index, edge_b.normal, wide_splat(of_b.separation)};
    uint32_t opposed_to_a = convex_face_toward(&b, negate(rotate(a_in_b.rotation, a.vertices[of_a.face].normal)));
    uint32_t opposed_to_b = convex_face_toward(&a, negate(rotate(b_in_a.rotation, b.vertices[of_b.face].normal)));
    wide_mask wanted = compare_faces(&edges, &face_a, &face_b);
    break_tie(&edges, &face_a, &face_b, wide_splat((float)opposed_to_a), wanted);
    set_edges(&edges, select_edge(edges.flipped, splat_edge(&a, pair->a.at, opposed_to_b), edge_a),
              select_edge(edges.flipped, edge_b, splat_edge(&b, pair->b.at, opposed_to_a)));
    manifold manifolds[LANES];
    store_edge_contacts(&edges, wanted, manifolds);
    return manifolds[0];
}

static void polygons_batch(const piece_pair *pairs, manifold *manifolds) {
    polygon_lanes lanes[2];
    find_polygons(pairs, offsetof(piece_pair, a), &lanes[0]);
    find_polygons(pairs, offsetof(piece_pair, b), &lanes[1]);
    // Known counts let the compiler unroll the commonest cases, boxes and capsules.
    if (lanes[0].most == 4 && lanes[1].most == 4) {
        small_polygons(pairs, lanes, 4, 4, manifolds);
        return;
    }
    if (lanes[0].most == 2 && lanes[1].most == 2) {
        small_polygons(pairs, lanes, 2, 2, manifolds);
        return;
    }
    small_polygons(pairs, lanes, min_index(lanes[0].most, SMALL_POLYGON), min_index(lanes[1].most, SMALL_POLYGON),
                   manifolds);
    if (max_index(lanes[0].most, lanes[1].most) <= SMALL_POLYGON) return;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        if (max_index(lanes[0].counts[lane], lanes[1].counts[lane]) > SMALL_POLYGON) {
            manifolds[lane] = large_polygons(&pairs[lane]);
        }
    }
}

typedef void batch_function(const piece_pair *pairs, manifold *manifolds);

// A last, short batch overlaps the one before it. Where there is none, it is filled with copies.
FORCE_INLINE void in_batches(batch_function *batch, const piece_pair *pairs, uint32_t count, manifold *manifolds) {
    if (count >= LANES) {
        for (uint32_t first = 0; first < count; first += LANES) {
            uint32_t start = min_index(first, count - LANES);
            batch(pairs + start, manifolds + start);
        }
    } else if (count > 0) {
        piece_pair filled[LANES];
        manifold results[LANES];
        for (uint32_t lane = 0; lane < LANES; lane++) filled[lane] = pairs[min_index(lane, count - 1)];
        batch(filled, results);
        for (uint32_t lane = 0; lane < count; lane++) manifolds[lane] = results[lane];
    }
}

static void collide_circles(const piece_pair *pairs, uint32_t count, manifold *manifolds) {
    in_batches(circles_batch, pairs, count, manifolds);
}

static void collide_polygons_with_circles(const piece_pair *pairs, uint32_t count, manifold *manifolds) {
    in_batches(polygon_circle_batch, pairs, count, manifolds);
}

static void collide_polygons(const piece_pair *pairs, uint32_t count, manifold *manifolds) {
    in_batches(polygons_batch, pairs, count, manifolds);
}

const manifold_kernels KERNEL(crm_manifold_kernels) = {
    {collide_circles, collide_polygons_with_circles, collide_polygons}};

#if LANES == 1
manifold crm_collide_circles(const piece_pair *pair) {
    manifold result;
    circles_batch(pair, &result);
    return result;
}

manifold crm_collide_polygon_circle(const piece_pair *pair) {
    manifold result;
    polygon_circle_batch(pair, &result);
    return result;
}

manifold crm_collide_polygons(const piece_pair *pair) {
    manifold result;
    polygons_batch(pair, &result);
    return result;
}
#endif
