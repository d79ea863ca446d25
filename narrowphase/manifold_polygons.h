// Manifolds of two polygons of any shape, a vector of pairs at a time, by separating axes.
#pragma once
#include "narrowphase/convex.h"
#include "narrowphase/manifold_edges.h"

// Every face is tried against every vertex up to this count. Larger polygons go one pair at a time, in linear time.
enum { SMALL_POLYGON = 16 };

typedef struct wide_edge {
    wide_vec2 start, end, normal;
    wide index;
} wide_edge;

// A batch's polygons in the pairs' frame. A lane is padded with its first vertex, which closes its outline and then
// repeats its first face, and a repeat never wins a strict comparison.
typedef struct wide_polygon {
    wide_vertex vertices[SMALL_POLYGON + 1];
    uint32_t count;
} wide_polygon;

FORCE_INLINE wide_edge select_edge(wide_mask mask, wide_edge yes, wide_edge no) {
    return (wide_edge){wide2_select(mask, yes.start, no.start), wide2_select(mask, yes.end, no.end),
                       wide2_select(mask, yes.normal, no.normal), wide_select(mask, yes.index, no.index)};
}

FORCE_INLINE wide_vertex placed_vertex(const wide_piece *at, wide_vertex vertex) {
    return (wide_vertex){wide2_add(at->position, wide2_rotate(at->rotation, vertex.point)),
                         wide2_rotate(at->rotation, vertex.normal)};
}

FORCE_INLINE void load_polygon(const polygon_lanes *lanes, wide_polygon *polygon) {
    const wide_piece *at = lanes->pieces;
    uint32_t count = min_index(lanes->most, SMALL_POLYGON);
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

// The index of an edge's end: 0 when that is the polygon's first vertex.
FORCE_INLINE wide end_index(const wide_edge *edge, wide_vec2 first) {
    wide_mask closes = mask_and(wide_equal(edge->end.x, first.x), wide_equal(edge->end.y, first.y));
    return wide_keep(mask_not(closes), wide_add(edge->index, wide_splat(1)));
}

// `firsts` are the polygons' first vertices.
FORCE_INLINE edge_view view_edges(const best_axis *axis, wide_edge of_a, wide_edge of_b, const wide_vec2 firsts[2]) {
    wide_edge reference = select_edge(axis->flipped, of_b, of_a);
    wide_edge incident = select_edge(axis->flipped, of_a, of_b);
    wide end_a = end_index(&of_a, firsts[0]);
    wide end_b = end_index(&of_b, firsts[1]);
    wide_vec2 start = wide2_unrotate(axis->normal, reference.start);
    edge_view view = {.base = start.x,
                      .start = start.y,
                      .end = wide2_cross(axis->normal, reference.end),
                      .over_start = wide2_unrotate(axis->normal, incident.end),
                      .over_end = wide2_unrotate(axis->normal, incident.start),
                      .reference = {reference.index, wide_select(axis->flipped, end_b, end_a)},
                      .incident = {incident.index, wide_select(axis->flipped, end_a, end_b)}};
    view.over_start.x = wide_sub(view.over_start.x, view.base);
    view.over_end.x = wide_sub(view.over_end.x, view.base);
    view.run = wide2_sub(view.over_end, view.over_start);
    return view;
}

FORCE_INLINE void small_polygons(const wide_pair *pairs, const polygon_lanes lanes[2], wide_manifold *found) {
    wide_polygon a;
    wide_polygon b;
    load_polygon(&lanes[0], &a);
    load_polygon(&lanes[1], &b);
    best_face of_a = separating_face(&a, &b);
    best_face of_b = separating_face(&b, &a);
    wide opposed_to_a = opposed_index(&b, of_a.normal);
    wide_mask parallel = mask_and(are_parallel(&of_a, &of_b), wide_equal(opposed_to_a, of_b.index));
    best_axis axis = choose_axis(&of_a, &of_b, parallel, pairs->a.radius, pairs->b.radius, pairs->limits);
    if (!mask_any(axis.wanted)) {
        store_apart(&axis, found);
        return;
    }
    wide_edge edge_a = edge_of(&a, wide_select(axis.flipped, opposed_index(&a, of_b.normal), of_a.index));
    wide_edge edge_b = edge_of(&b, wide_select(axis.flipped, of_b.index, opposed_to_a));
    edge_view view = view_edges(&axis, edge_a, edge_b, (const wide_vec2[]){a.vertices[0].point, b.vertices[0].point});
    store_edge_contacts(&axis, &view, found);
}

static wide_edge splat_edge(const convex *hull, transform at, uint32_t index) {
    return (wide_edge){wide2_splat(to_parent(at, hull->vertices[index].point)),
                       wide2_splat(to_parent(at, hull->vertices[convex_next(hull, index)].point)),
                       wide2_splat(rotate(at.rotation, hull->vertices[index].normal)), wide_splat((float)index)};
}

// One pair, the same in every lane.
static void large_polygons(const piece_pair *pair, wide_manifold *found) {
    piece_vertex room[2];
    convex a = convex_of(&pair->a.piece, room);
    convex b = convex_of(&pair->b.piece, room);
    transform b_in_a = transform_between(pair->a.at, pair->b.at);
    transform a_in_b = transform_between(pair->b.at, pair->a.at);
    face_separation of_a = crm_separating_face(&a, &b, b_in_a);
    face_separation of_b = crm_separating_face(&b, &a, a_in_b);
    uint32_t opposed_to_a = convex_face_toward(&b, negate(rotate(a_in_b.rotation, a.vertices[of_a.face].normal)));
    uint32_t opposed_to_b = convex_face_toward(&a, negate(rotate(b_in_a.rotation, b.vertices[of_b.face].normal)));

    wide_edge edge_a = splat_edge(&a, pair->a.at, of_a.face);
    wide_edge edge_b = splat_edge(&b, pair->b.at, of_b.face);
    best_face face_a = {edge_a.index, edge_a.normal, wide_splat(of_a.separation)};
    best_face face_b = {edge_b.index, edge_b.normal, wide_splat(of_b.separation)};
    wide_mask parallel =
        mask_and(are_parallel(&face_a, &face_b), wide_equal(wide_splat((float)opposed_to_a), edge_b.index));
    best_axis axis =
        choose_axis(&face_a, &face_b, parallel, wide_splat(pair->a.piece.radius), wide_splat(pair->b.piece.radius),
                    (wide_limits){wide_splat(pair->margin), wide_splat(pair->tolerance)});
    const wide_vec2 firsts[2] = {splat_edge(&a, pair->a.at, 0).start, splat_edge(&b, pair->b.at, 0).start};
    edge_view view = view_edges(&axis, select_edge(axis.flipped, splat_edge(&a, pair->a.at, opposed_to_b), edge_a),
                                select_edge(axis.flipped, edge_b, splat_edge(&b, pair->b.at, opposed_to_a)), firsts);
    store_edge_contacts(&axis, &view, found);
}

static piece polygon_in_lane(const wide_piece *pieces, uint32_t lane) {
    piece shape = {pieces->vertices[lane], pieces->counts[lane], 0, PIECE_POLYGON};
    read_lane(&pieces->radius, lane, &shape.radius, sizeof shape.radius);
    return shape;
}

static void polygons_batch(const wide_pair *pairs, wide_manifold *found) {
    const polygon_lanes lanes[2] = {polygons_of(&pairs->a), polygons_of(&pairs->b)};
    if (max_index(lanes[0].fewest, lanes[1].fewest) <= SMALL_POLYGON) small_polygons(pairs, lanes, found);
    if (max_index(lanes[0].most, lanes[1].most) <= SMALL_POLYGON) return;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        if (max_index(pairs->a.counts[lane], pairs->b.counts[lane]) <= SMALL_POLYGON) continue;
        piece_pair pair = read_pair(pairs, lane, polygon_in_lane(&pairs->a, lane), polygon_in_lane(&pairs->b, lane));
        wide_manifold copies;
        manifold result;
        large_polygons(&pair, &copies);
        read_lane(&copies, 0, &result, sizeof result);
        write_lane(found, lane, &result, sizeof result);
    }
}
