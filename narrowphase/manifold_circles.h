// Manifolds of circles with circles, boxes and polygons, a vector of pairs at a time.
#pragma once
#include "narrowphase/manifold_lanes.h"

// A circle has one contact with anything convex, so its id never changes.
FORCE_INLINE void store_circle_contact(const wide_pair *pairs, wide_vec2 normal, wide gap, wide_manifold *found) {
    wide_mask near = wide_less_equal(gap, pairs->limits.margin);
    wide_vec2 point = wide2_sub_scaled(pairs->b.position, normal, wide_add(pairs->b.radius, halved(gap)));
    wide_row contact = wide_keep_row(near, (wide_row){point.x, point.y, gap, wide_zero()});
    *found = (wide_manifold){normal, gap, wide_keep(near, wide_splat_bits(1)), {contact, no_point()}};
}

FORCE_INLINE void circles_batch(const wide_pair *pairs, wide_manifold *found) {
    const wide_piece *a = &pairs->a;
    const wide_piece *b = &pairs->b;
    wide_vec2 offset = wide2_sub(b->position, a->position);
    wide distance = wide2_length(offset);
    wide_vec2 normal = wide2_select(wide_greater(distance, wide_splat(SHORTEST)), unit_vector(offset, distance),
                                    (wide_vec2){wide_zero(), wide_splat(1)});
    store_circle_contact(pairs, normal, wide_sub(distance, wide_add(a->radius, b->radius)), found);
}

// A box is symmetrical, so the centre is folded into its first quadrant.
FORCE_INLINE void box_circle_batch(const wide_pair *pairs, wide_manifold *found) {
    wide_box a = load_box(&pairs->a);
    const wide_piece *b = &pairs->b;
    wide_vec2 center = wide2_unrotate(a.axis, wide2_sub(b->position, a.center));
    wide_vec2 beyond = wide2_sub(magnitudes(center), a.half);
    wide height = wide_max(beyond.x, beyond.y);
    wide over_end = wide_keep(wide_greater(beyond.y, beyond.x), wide_splat(1));
    wide_vec2 normal = {wide_sub(wide_splat(1), over_end), over_end};
    wide_mask corner = wide_greater(wide_min(beyond.x, beyond.y), wide_splat(SHORTEST));
    if (mask_any(corner)) {
        wide distance = wide2_length(beyond);
        normal = wide2_select(corner, unit_vector(beyond, distance), normal);
        height = wide_select(corner, distance, height);
    }
    normal = (wide_vec2){wide_times_sign(normal.x, center.x), wide_times_sign(normal.y, center.y)};
    wide gap = wide_sub(height, wide_add(a.radius, b->radius));
    store_circle_contact(pairs, wide2_rotate(a.axis, normal), gap, found);
}

// The nearest point is on the face that the centre is highest above, or on one of its corners.
FORCE_INLINE void polygon_circle_batch(const wide_pair *pairs, wide_manifold *found) {
    polygon_lanes lanes = polygons_of(&pairs->a);
    const wide_piece *a = &pairs->a;
    const wide_piece *b = &pairs->b;
    wide_vec2 center = wide2_unrotate(a->rotation, wide2_sub(b->position, a->position));

    wide_vertex first = load_vertex(&lanes, 0);
    wide_vertex vertex = load_vertex(&lanes, 1);
    wide_vertex face = first;
    wide_vec2 face_end = vertex.point;
    wide height = wide2_dot(first.normal, wide2_sub(center, first.point));
    for (uint32_t i = 2; i <= lanes.most; i++) {
        wide_vertex next = i < lanes.most ? load_vertex(&lanes, i) : first;
        wide above = wide2_dot(vertex.normal, wide2_sub(center, vertex.point));
        wide_mask higher = wide_greater(above, height);
        face.point = wide2_select(higher, vertex.point, face.point);
        face.normal = wide2_select(higher, vertex.normal, face.normal);
        face_end = wide2_select(higher, next.point, face_end);
        height = wide_max(above, height);
        vertex = next;
    }

    wide overhang = wide_add(wide_min(wide2_cross(face.normal, wide2_sub(center, face.point)), wide_zero()),
                             wide_max(wide2_cross(face.normal, wide2_sub(center, face_end)), wide_zero()));
    wide_mask corner = is_off_corner(overhang, height);
    if (mask_any(corner)) {
        wide_vec2 offset = {height, overhang};
        wide distance = wide2_length(offset);
        face.normal = wide2_select(corner, wide2_rotate(face.normal, unit_vector(offset, distance)), face.normal);
        height = wide_select(corner, distance, height);
    }
    wide gap = wide_sub(height, wide_add(a->radius, b->radius));
    store_circle_contact(pairs, wide2_rotate(a->rotation, face.normal), gap, found);
}
