// Manifolds of two boxes, a vector of pairs at a time. A box has two axes, and its extent along any line is a closed
// form, so nothing here searches among vertices.
#pragma once
#include "narrowphase/manifold_edges.h"

// One face of a box. They are numbered anticlockwise from the one that the axis points out of.
typedef struct box_face {
    wide index;
    wide_vec2 normal;
    wide height, half_length; // from the box's centre, and from the face's middle
} box_face;

// The face across the box's y axis if `across_y`, or else across its x axis, on the side that `toward` has there.
FORCE_INLINE box_face face_of_box(wide_vec2 axis, wide_vec2 half, wide_mask across_y, wide_vec2 toward) {
    wide side = wide_times_sign(wide_splat(1), wide_select(across_y, toward.y, toward.x));
    return (box_face){wide_sub(wide_select(across_y, wide_splat(2), wide_splat(1)), side),
                      wide2_scale(wide2_select(across_y, turned_left(axis), axis), side),
                      wide_select(across_y, half.y, half.x), wide_select(across_y, half.x, half.y)};
}

// `slant` is the magnitudes of the cosine and the sine between the two boxes' axes.
FORCE_INLINE best_face separating_box_face(const wide_box *box, const wide_box *other, wide_vec2 slant,
                                           box_face *face) {
    wide_vec2 toward = wide2_unrotate(box->axis, wide2_sub(other->center, box->center));
    wide_vec2 extent = {wide2_dot(slant, other->half), wide2_dot((wide_vec2){slant.y, slant.x}, other->half)};
    wide_vec2 separation = wide2_sub(wide2_sub(magnitudes(toward), box->half), extent);
    *face = face_of_box(box->axis, box->half, wide_greater(separation.y, separation.x), toward);
    return (best_face){face->index, face->normal, wide_max(separation.x, separation.y)};
}

FORCE_INLINE wide next_corner(wide index) {
    return wide_keep(wide_less(index, wide_splat(3)), wide_add(index, wide_splat(1)));
}

FORCE_INLINE edge_view view_boxes(const best_axis *axis, const wide_box *a, const wide_box *b,
                                  const box_face faces[2]) {
    wide_mask flipped = axis->flipped;
    wide_vec2 center = wide2_unrotate(axis->normal, wide2_select(flipped, b->center, a->center));
    wide half_length = wide_select(flipped, faces[1].half_length, faces[0].half_length);
    wide index = wide_select(flipped, faces[1].index, faces[0].index);
    edge_view view;
    view.base = wide_add(center.x, wide_select(flipped, faces[1].height, faces[0].height));
    view.start = wide_sub(center.y, half_length);
    view.end = wide_add(center.y, half_length);
    view.reference[0] = index;
    view.reference[1] = next_corner(index);

    wide_vec2 turn = wide2_unrotate(axis->normal, wide2_select(flipped, a->axis, b->axis));
    wide_vec2 down = {wide_negate(turn.x), turn.y};
    box_face incident = face_of_box(turn, wide2_select(flipped, a->half, b->half),
                                    wide_greater(wide_abs(down.y), wide_abs(down.x)), down);
    center = wide2_unrotate(axis->normal, wide2_select(flipped, a->center, b->center));
    center.x = wide_sub(center.x, view.base);
    wide_vec2 middle = wide2_add_scaled(center, incident.normal, incident.height);
    wide_vec2 half_run =
        wide2_scale((wide_vec2){incident.normal.y, wide_negate(incident.normal.x)}, incident.half_length);
    view.over_start = wide2_sub(middle, half_run);
    view.over_end = wide2_add(middle, half_run);
    view.run = wide2_add(half_run, half_run);
    view.incident[0] = incident.index;
    view.incident[1] = next_corner(incident.index);
    return view;
}

FORCE_INLINE void boxes_batch(const wide_pair *pairs, wide_manifold *found) {
    wide_box a = load_box(&pairs->a);
    wide_box b = load_box(&pairs->b);
    wide_vec2 slant = magnitudes(wide2_unrotate(a.axis, b.axis));
    box_face faces[2];
    best_face of_a = separating_box_face(&a, &b, slant, &faces[0]);
    best_face of_b = separating_box_face(&b, &a, slant, &faces[1]);
    // A box's faces are too far apart for any but the most opposed to be nearly parallel.
    best_axis axis = choose_axis(&of_a, &of_b, are_parallel(&of_a, &of_b), a.radius, b.radius, pairs->limits);
    if (!mask_any(axis.wanted)) {
        store_apart(&axis, found);
        return;
    }
    edge_view view = view_boxes(&axis, &a, &b, faces);
    store_edge_contacts(&axis, &view, found);
}
