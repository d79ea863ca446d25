// A ball in each lane, as it flies past another or past a polygon that stands still. Time runs from 0 to 1 here.
#pragma once
#include "narrowphase/advance_lanes.h"
#include "narrowphase/hull_sweep.h"
#include "narrowphase/manifold_lanes.h"
#include "narrowphase/sweep_search.h"

// The ball's centre is at start + (motion - bend) t + bend t^2 from the obstacle's.
typedef struct wide_throw {
    wide_vec2 start, motion, bend;
    wide radii; // of both
} wide_throw;

// A line between the obstacle and the chord of the ball's path.
typedef struct wide_divide {
    wide_vec2 normal;
    wide first_gap, least_gap;
} wide_divide;

// Where the ball first touches. It is known only where it has `met`, which leaves out grazes.
typedef struct wide_arrival {
    wide time, gap;
    wide_vec2 normal;
    wide_mask met;
} wide_arrival;

FORCE_INLINE wide_vec2 point_of_throw(const wide_throw *path, wide time) {
    return wide2_add_scaled(path->start, wide2_add_scaled(wide2_sub(path->motion, path->bend), path->bend, time), time);
}

FORCE_INLINE wide_vec2 pull_of_throw(const wide_throw *path) { return wide2_add(path->bend, path->bend); }

FORCE_INLINE wide_vec2 velocity_of_throw(const wide_throw *path, wide time) {
    return wide2_add_scaled(wide2_sub(path->motion, path->bend), pull_of_throw(path), time);
}

FORCE_INLINE wide_throw throw_in_frame(const wide_throw *path, wide_vec2 frame) {
    return (wide_throw){wide2_unrotate(frame, path->start), wide2_unrotate(frame, path->motion),
                        wide2_unrotate(frame, path->bend), path->radii};
}

// `outward` is the way from the obstacle's core to the ball's centre.
FORCE_INLINE wide_arrival arrival_at(const wide_throw *path, wide time, wide_vec2 outward, wide_mask is_closing,
                                     float tolerance) {
    const wide distance = wide2_length(outward);
    const wide gap = wide_sub(distance, path->radii);
    const wide_mask is_there =
        mask_and(wide_greater(distance, wide_splat(tolerance)), wide_less_equal(gap, wide_splat(HIT_BAND * tolerance)));
    return (wide_arrival){time, gap, unit_vector(outward, distance),
                          mask_and(mask_and(is_closing, wide_less(time, wide_splat(1))), is_there)};
}

FORCE_INLINE wide_divide pass_ball(const wide_throw *path) {
    const wide when = wide_div(wide_negate(wide2_dot(path->start, path->motion)),
                               wide_max(wide2_dot(path->motion, path->motion), wide_splat(FLT_MIN)));
    const wide_vec2 nearest = wide2_add_scaled(path->start, path->motion, wide_clamp(when, wide_zero(), wide_splat(1)));
    const wide distance = wide2_length(nearest);
    const wide_vec2 normal = unit_vector(nearest, distance);
    return (wide_divide){normal, wide_sub(wide2_dot(path->start, normal), path->radii),
                         wide_sub(distance, path->radii)};
}

// Two of the steps of crm_sweep_balls.
FORCE_INLINE wide_arrival meet_ball(const wide_throw *path, float tolerance) {
    const wide aim = wide_square(wide_add(path->radii, wide_splat(AIM * tolerance)));
    const wide_vec2 pull = pull_of_throw(path);
    wide_mask closing = wide_equal(wide_zero(), wide_zero());
    wide time = wide_zero();
    wide_vec2 point = path->start;
    UNROLL for (int round = 0; round < 2; round++) {
        const wide_vec2 velocity = velocity_of_throw(path, time);
        const wide excess = wide_max(wide_sub(wide2_dot(point, point), aim), wide_zero());
        const wide bend = wide_add_product(wide2_dot(point, pull), wide_min(wide2_dot(velocity, pull), wide_zero()),
                                           wide_sub(wide_splat(1), time));
        const wide toward = wide_negate(wide2_dot(point, velocity));
        const wide discriminant = wide_sub_product(
            wide_sub(wide_mul(aim, wide2_dot(velocity, velocity)), wide_square(wide2_cross(point, velocity))), bend,
            excess);
        closing =
            mask_and(closing, mask_and(wide_greater(discriminant, wide_zero()), wide_greater(toward, wide_zero())));
        const wide divisor =
            wide_select(closing, wide_add(toward, wide_sqrt(wide_keep(closing, discriminant))), wide_splat(1));
        time = wide_min(wide_add(time, wide_div(excess, divisor)), wide_splat(1));
        point = point_of_throw(path, time);
    }
    return arrival_at(path, time, point, closing, tolerance);
}

// It runs from its corner along its normal turned left.
typedef struct wide_face {
    wide_vec2 corner, normal;
    wide length;
} wide_face;

// Up to MOST_SWEPT_CORNERS, in the frame that the ball's path is in. A lane with fewer faces than the others repeats
// its first, which wins every tie.
typedef struct wide_obstacle {
    uint32_t count;
    wide_face faces[MOST_SWEPT_CORNERS];
} wide_obstacle;

FORCE_INLINE void load_obstacle(const wide_piece *pieces, wide_obstacle *core) {
    const polygon_lanes lanes = polygons_of(pieces);
    const wide_vertex first = load_vertex(&lanes, 0);
    wide_vertex vertex = first;
    for (uint32_t i = 0; i < lanes.most; i++) {
        const wide_vertex next = i + 1 < lanes.most ? load_vertex(&lanes, i + 1) : first;
        core->faces[i] =
            (wide_face){vertex.point, vertex.normal, wide2_cross(vertex.normal, wide2_sub(next.point, vertex.point))};
        vertex = next;
    }
    core->count = lanes.most;
}

// The way from a polygon to a point, which is none from within. The nearest point is on the face that it is highest
// above, or on one of that one's corners.
FORCE_INLINE wide_vec2 way_from(const wide_obstacle *core, wide_vec2 point) {
    wide_vec2 normal = core->faces[0].normal;
    wide height = wide_splat(-FLT_MAX);
    wide overhang = wide_zero();
    for (const wide_face *face = core->faces; face < core->faces + core->count; face++) {
        const wide_vec2 place = wide2_unrotate(face->normal, wide2_sub(point, face->corner));
        const wide_mask higher = wide_greater(place.x, height);
        normal = wide2_select(higher, face->normal, normal);
        overhang = wide_select(higher, wide_sub(place.y, wide_clamp(place.y, wide_zero(), face->length)), overhang);
        height = wide_max(place.x, height);
    }
    return wide2_rotate(normal, (wide_vec2){wide_max(height, wide_zero()), overhang});
}

FORCE_INLINE wide_divide divide_along(const wide_throw *path, const wide_obstacle *core, wide_vec2 way) {
    const wide_vec2 normal = unit_vector(way, wide2_length(way));
    wide extent = wide_splat(-FLT_MAX);
    for (uint32_t i = 0; i < core->count; i++) extent = wide_max(wide2_dot(normal, core->faces[i].corner), extent);
    const wide first_gap = wide_sub(wide2_dot(normal, path->start), wide_add(extent, path->radii));
    return (wide_divide){normal, first_gap,
                         wide_add(first_gap, wide_min(wide2_dot(normal, path->motion), wide_zero()))};
}

FORCE_INLINE wide_divide wider_divide(wide_divide a, wide_divide b) {
    const wide_mask wins = wide_greater(b.least_gap, a.least_gap);
    return (wide_divide){wide2_select(wins, b.normal, a.normal), wide_select(wins, b.first_gap, a.first_gap),
                         wide_select(wins, b.least_gap, a.least_gap)};
}

// A chord is nearest to a polygon at one of its ends, or where it passes a corner.
FORCE_INLINE wide_divide pass_polygon(const wide_throw *path, const wide_obstacle *core) {
    const wide_vec2 left = turned_left(path->motion);
    const wide side = wide2_dot(left, wide2_sub(path->start, core->faces[0].corner));
    const wide_vec2 aside = {wide_times_sign(left.x, side), wide_times_sign(left.y, side)};
    const wide_divide at_ends =
        wider_divide(divide_along(path, core, way_from(core, wide2_add(path->start, path->motion))),
                     divide_along(path, core, way_from(core, path->start)));
    return wider_divide(at_ends, divide_along(path, core, aside));
}

// Each step goes up to the tangent at the nearest point, as in follow_center. One reaches a face from in front of it.
FORCE_INLINE wide_arrival meet_polygon(const wide_throw *path, const wide_obstacle *core, float tolerance) {
    enum { STEPS = 3 };
    const wide aim = wide_add(path->radii, wide_splat(AIM * tolerance));
    wide time = wide_zero();
    wide_vec2 outward = way_from(core, path->start);
    for (int round = 0; round < STEPS; round++) {
        const wide distance = wide2_length(outward);
        const wide_vec2 normal = unit_vector(outward, distance);
        const wide wait = time_to_fall(wide_max(wide_sub(distance, aim), wide_zero()),
                                       wide2_dot(normal, velocity_of_throw(path, time)),
                                       wide2_dot(normal, pull_of_throw(path)), wide_splat(1));
        time = wide_min(wide_add(time, wait), wide_splat(1));
        outward = way_from(core, point_of_throw(path, time));
    }
    const wide_mask closing = wide_less(wide2_dot(outward, velocity_of_throw(path, time)), wide_zero());
    return arrival_at(path, time, outward, closing, tolerance);
}
