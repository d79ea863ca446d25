// The contact points of two polygons, from the edges with which they face each other.
//
// The face of greatest separation is the reference, and the edge of the other polygon that is most opposed to it, the
// incident edge, is clipped to its extent. That face is also the edge of their Minkowski difference that is nearest the
// origin, so the same two edges give the exact distance between corners.
#pragma once
#include "narrowphase/manifold_lanes.h"

// Relative to the coordinates: the rounding error in the offset between two corners.
static const float CORNER_NOISE = 4 * FLT_EPSILON;
// The cosine of 8 degrees. Faces this nearly parallel tie again and again in a stack, so `a` wins a near tie.
static const float TIED_FACES = 0.99F;
// An id is the float index_a + ID_STRIDE index_b, taken as bits.
static const float ID_STRIDE = 4096;

// In multiples of the overlap that only clips. A shorter edge, such as a needle's end, never has much more.
static const float SHORTEST_CLIPPED = 8;

// A polygon's face of greatest separation.
typedef struct best_face {
    wide index;
    wide_vec2 normal;
    wide separation;
} best_face;

// What the separating axes found.
typedef struct best_axis {
    wide_vec2 normal;  // of the reference face
    wide separation;   // of the cores
    wide_mask flipped; // the reference face is b's
    wide_mask wanted;  // the pair may be within the margin
    wide radii, reference_radius;
    wide_limits limits;
} best_axis;

// The two edges seen from the reference face: x is the height above it and y the place along it. They run opposite
// ways, so the incident edge's end is over the reference face's start, at the lesser y.
typedef struct edge_view {
    wide base;       // the face's own height in the pairs' frame
    wide start, end; // the face's extent
    wide_vec2 over_start, over_end;
    wide_vec2 run;                  // over_end - over_start
    wide reference[2], incident[2]; // the indices of each edge's first and second vertex
} edge_view;

// Where the cores are nearest.
typedef struct nearest_feature {
    wide place; // along the reference face
    wide distance;
    wide_vec2 normal;       // out of the reference polygon
    wide_mask corner;       // it is a corner of each
    wide_mask incident_end; // the incident vertex is over_start
} nearest_feature;

FORCE_INLINE wide_mask are_parallel(const best_face *of_a, const best_face *of_b) {
    return wide_less(wide2_dot(of_a->normal, of_b->normal), wide_splat(-TIED_FACES));
}

// `parallel` holds where the faces are, and b's is also the one most opposed to a's, so that either reference gives the
// same two edges.
FORCE_INLINE best_axis choose_axis(const best_face *of_a, const best_face *of_b, wide_mask parallel, wide radius_a,
                                   wide radius_b, wide_limits limits) {
    best_axis axis;
    axis.separation = wide_max(of_a->separation, of_b->separation);
    axis.radii = wide_add(radius_a, radius_b);
    axis.limits = limits;
    axis.wanted = wide_less_equal(wide_sub(axis.separation, axis.radii), limits.margin);
    wide head_start = wide_keep(mask_and(axis.wanted, parallel), limits.tolerance);
    axis.flipped = wide_greater(of_b->separation, wide_add(of_a->separation, head_start));
    axis.normal = wide2_select(axis.flipped, of_b->normal, of_a->normal);
    axis.reference_radius = wide_select(axis.flipped, radius_b, radius_a);
    return axis;
}

FORCE_INLINE wide_mask start_is_lowest(const edge_view *view) { return wide_less_equal(wide_zero(), view->run.x); }

FORCE_INLINE nearest_feature find_nearest(const best_axis *axis, const edge_view *view) {
    wide lowest = wide_select(start_is_lowest(view), view->over_start.y, view->over_end.y);
    wide place = wide_clamp(lowest, view->start, view->end);
    nearest_feature nearest = {place, axis->separation, axis->normal,
                               mask_and(axis->wanted, mask_not(wide_equal(place, lowest))), start_is_lowest(view)};
    if (!mask_any(nearest.corner)) return nearest;

    // The lowest vertex overhangs a corner of the face. Is a vertex also the nearest point of its edge to that corner?
    wide_vec2 to_start = {view->over_start.x, wide_sub(view->over_start.y, place)};
    wide_vec2 to_end = {view->over_end.x, wide_sub(view->over_end.y, place)};
    wide_mask at_start = wide_less_equal(wide_zero(), wide2_dot(to_start, view->run));
    wide_mask at_end = wide_less_equal(wide2_dot(to_end, view->run), wide_zero());
    wide_vec2 offset = wide2_select(at_start, to_start, to_end);
    nearest.corner =
        mask_and(mask_and(nearest.corner, mask_or(at_start, at_end)), is_off_corner(offset.y, axis->separation));
    if (!mask_any(nearest.corner)) return nearest;

    wide distance = wide2_length(offset);
    // Between corners that all but coincide the direction is noise, and the face's normal is steadier.
    wide size =
        wide_add(wide_add(wide_abs(view->base), view->run.y), wide_add(wide_abs(view->start), wide_abs(view->end)));
    wide noise = wide_max(wide_mul(size, wide_splat(CORNER_NOISE)), axis->limits.tolerance);
    wide_mask turned = mask_and(nearest.corner, wide_greater(distance, noise));
    nearest.normal = wide2_select(turned, wide2_rotate(nearest.normal, unit_vector(offset, distance)), nearest.normal);
    nearest.distance = wide_select(nearest.corner, distance, nearest.distance);
    nearest.incident_end = mask_select(nearest.corner, at_start, nearest.incident_end);
    return nearest;
}

// Between opposed faces a point is named by the vertex of each polygon at its end of the overlap, so that its id does
// not depend on which overhangs or on which face is the reference. A lone vertex is named with the face's start.
FORCE_INLINE wide name_point(const best_axis *axis, const edge_view *view, wide_mask reference_end,
                             wide_mask incident_end) {
    wide reference = wide_select(reference_end, view->reference[1], view->reference[0]);
    wide incident = wide_select(incident_end, view->incident[1], view->incident[0]);
    return wide_add_product(wide_select(axis->flipped, incident, reference), wide_splat(ID_STRIDE),
                            wide_select(axis->flipped, reference, incident));
}

FORCE_INLINE wide_row contact_point(const best_axis *axis, const edge_view *view, wide_vec2 normal, wide place,
                                    wide distance, wide id) {
    wide separation = wide_sub(distance, axis->radii);
    wide_vec2 foot = wide2_rotate(axis->normal, (wide_vec2){view->base, place});
    wide_vec2 point = wide2_add_scaled(foot, normal, wide_add(axis->reference_radius, halved(separation)));
    return (wide_row){point.x, point.y, separation, id};
}

FORCE_INLINE wide_row select_row(wide_mask mask, wide_row yes, wide_row no) {
    return (wide_row){wide_select(mask, yes.x, no.x), wide_select(mask, yes.y, no.y), wide_select(mask, yes.z, no.z),
                      wide_select(mask, yes.w, no.w)};
}

FORCE_INLINE void store_head(const best_axis *axis, wide_vec2 outward, wide gap, wide count, wide_manifold *found) {
    found->normal = wide2_select(axis->flipped, reversed(outward), outward);
    found->gap = gap;
    found->count = count;
}

FORCE_INLINE void store_apart(const best_axis *axis, wide_manifold *found) {
    store_head(axis, axis->normal, wide_sub(axis->separation, axis->radii), wide_zero(), found);
    found->points[0] = found->points[1] = no_point();
}

// `overlap` is that of the two edges along the reference face.
FORCE_INLINE wide_mask corners_clip(const best_axis *axis, const edge_view *view, wide overlap) {
    wide most = wide_mul(axis->limits.tolerance, wide_splat(CLIPPING_OVERLAP));
    wide shorter = wide_min(view->run.y, wide_sub(view->end, view->start));
    wide_mask slight = wide_less(wide_max(overlap, wide_negate(axis->separation)), most);
    return mask_and(mask_and(slight, wide_greater(shorter, wide_mul(most, wide_splat(SHORTEST_CLIPPED)))),
                    wide_equal(axis->radii, wide_zero()));
}

FORCE_INLINE void store_edge_contacts(const best_axis *axis, const edge_view *view, wide_manifold *found) {
    nearest_feature nearest = find_nearest(axis, view);
    wide_mask start_lowest = start_is_lowest(view);
    wide rise = wide_abs(view->run.x);
    wide_mask opposed = wide_less_equal(rise, wide_mul(view->run.y, wide_splat(OPPOSED_SLOPE)));
    wide_mask at_end = mask_select(nearest.corner, wide_greater(nearest.place, view->start),
                                   mask_and(opposed, mask_not(start_lowest)));
    wide_row deepest = contact_point(axis, view, nearest.normal, nearest.place, nearest.distance,
                                     name_point(axis, view, at_end, nearest.incident_end));

    // The other end of the overlap.
    wide_vec2 highest = wide2_select(start_lowest, view->over_end, view->over_start);
    wide place = wide_clamp(highest.y, view->start, view->end);
    wide clipped = wide_div(wide_abs(wide_sub(highest.y, place)), wide_max(view->run.y, wide_splat(SHORTEST)));
    wide height = wide_max(wide_sub_product(highest.x, rise, wide_min(clipped, wide_splat(1))), nearest.distance);
    wide id = name_point(axis, view, mask_and(opposed, start_lowest), mask_not(start_lowest));
    // Thousands of vertices, or an edge of no length, can give both the same number.
    id = wide_select(wide_equal(id, deepest.w), wide_sub(wide_splat(-1), id), id);
    wide_row other = contact_point(axis, view, nearest.normal, place, height, id);

    wide_mask one = wide_less_equal(deepest.z, axis->limits.margin);
    wide overlap = wide_abs(wide_sub(place, nearest.place));
    wide_mask distinct = wide_greater(overlap, axis->limits.tolerance);
    wide_mask two = mask_and(mask_and(one, distinct), mask_or(opposed, wide_less_equal(other.z, axis->limits.margin)));
    // The points follow a's outline.
    wide_mask swapped = mask_and(two, mask_select(axis->flipped, start_lowest, mask_not(start_lowest)));
    store_head(axis, nearest.normal, deepest.z,
               wide_select(two, wide_splat_bits(2), wide_keep(one, wide_splat_bits(1))), found);
    wide_row first = select_row(swapped, other, deepest);
    first.w = wide_select(mask_and(opposed, corners_clip(axis, view, overlap)), wide_splat(CLIPPING_ID), first.w);
    found->points[0] = wide_keep_row(one, first);
    found->points[1] = wide_keep_row(two, select_row(swapped, deepest, other));
}
