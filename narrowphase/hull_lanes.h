// A small hull in each lane: the line that best separates two of them, and how long each stays above it.
#pragma once
#include "base/simd_turn.h"
#include "narrowphase/advance_lanes.h"
#include "narrowphase/hull_sweep.h"
#include "narrowphase/manifold_lanes.h"

// A lane with fewer corners than the others repeats its first, which wins every tie and so changes nothing.
typedef struct wide_hull {
    uint32_t most; // corners
    wide_mask has_faces;
    wide spin, radius, reach;
    wide_vec2 arms[MOST_SWEPT_CORNERS], normals[MOST_SWEPT_CORNERS]; // of each corner, and of the face after it
    // Along the line's normal, as the other hull sees it: the lowest arm, how far above it each is, and how that
    // changes.
    wide lowest, heights[MOST_SWEPT_CORNERS], rates[MOST_SWEPT_CORNERS], curvatures[MOST_SWEPT_CORNERS];
} wide_hull;

// b's pivot from a's, at one moment.
typedef struct wide_pivot {
    wide_vec2 position, velocity, acceleration;
} wide_pivot;

// The normal is from a to b, and the distance is between the corners, without their rounding.
typedef struct wide_line {
    wide_vec2 normal;
    wide distance;
} wide_line;

// Each of `hulls` is a swept_hull.
FORCE_INLINE void place_hull(const void *const *hulls, wide time, wide_hull *shape) {
    const wide_row where = wide_gather(hulls, offsetof(swept_hull, offset));
    const wide_row how = wide_gather(hulls, offsetof(swept_hull, turn));
    wide_vec2 turned = {where.z, where.w};
    turned = wide2_add(turned, wide2_rotate(turn_through(wide_add_product(how.x, how.y, time)), turned));
    wide_piece pieces;
    UNROLL for (uint32_t lane = 0; lane < LANES; lane++) {
        pieces.vertices[lane] = ((const swept_hull *)hulls[lane])->vertices;
        pieces.counts[lane] = ((const swept_hull *)hulls[lane])->count;
    }
    const polygon_lanes polygons = polygons_of(&pieces);
    wide farthest = wide_zero();
    for (uint32_t i = 0; i < polygons.most; i++) {
        const wide_vertex vertex = load_vertex(&polygons, i);
        shape->arms[i] = wide2_rotate(turned, wide2_add(vertex.point, (wide_vec2){where.x, where.y}));
        shape->normals[i] = wide2_rotate(turned, vertex.normal);
        farthest = wide_max(wide2_dot(shape->arms[i], shape->arms[i]), farthest);
    }
    shape->most = polygons.most;
    shape->has_faces = wide_less_bits(wide_splat_bits(1), how.w);
    shape->spin = how.y;
    shape->radius = how.z;
    shape->reach = wide_sqrt(farthest);
}

FORCE_INLINE wide lowest_along(const wide_hull *shape, wide_vec2 up) {
    wide lowest = wide_splat(FLT_MAX);
    for (uint32_t i = 0; i < shape->most; i++) lowest = wide_min(wide2_dot(up, shape->arms[i]), lowest);
    return lowest;
}

FORCE_INLINE wide_line better_line(wide_line line, wide_line other, wide_mask allowed) {
    const wide_mask wins = mask_and(allowed, wide_greater(other.distance, line.distance));
    return (wide_line){wide2_select(wins, other.normal, line.normal), wide_select(wins, other.distance, line.distance)};
}

// The face that the other hull, whose pivot is at `offset`, is highest above.
FORCE_INLINE wide_line best_face(const wide_hull *shape, const wide_hull *other, wide_vec2 offset) {
    wide_line best = {shape->normals[0], wide_splat(-FLT_MAX)};
    for (uint32_t i = 0; i < shape->most; i++) {
        const wide_vec2 normal = shape->normals[i];
        const wide height = wide_add(wide2_dot(normal, wide2_sub(offset, shape->arms[i])), lowest_along(other, normal));
        best = better_line(best, (wide_line){normal, height}, shape->has_faces);
    }
    return best;
}

// Tries the line through the nearest two corners. Where no face gives the distance, this does.
FORCE_INLINE wide_line try_corners(const wide_hull *a, const wide_hull *b, wide_vec2 offset, wide_line line,
                                   wide_mask wanted) {
    wide least = wide_splat(FLT_MAX);
    wide_vec2 nearest = line.normal;
    for (uint32_t i = 0; i < a->most; i++) {
        const wide_vec2 from_corner = wide2_sub(offset, a->arms[i]);
        for (uint32_t k = 0; k < b->most; k++) {
            const wide_vec2 between = wide2_add(from_corner, b->arms[k]);
            const wide squared = wide2_dot(between, between);
            nearest = wide2_select(wide_less(squared, least), between, nearest);
            least = wide_min(squared, least);
        }
    }
    const wide span = wide2_length(nearest);
    const wide_vec2 normal = unit_vector(nearest, span);
    const wide distance =
        wide_add(wide_add(wide2_dot(normal, offset), lowest_along(a, reversed(normal))), lowest_along(b, normal));
    return better_line(line, (wide_line){normal, distance}, mask_and(wanted, wide_greater(span, wide_splat(SHORTEST))));
}

// Any separating line will do for hulls that are farther apart than `near`, and have no rounding.
FORCE_INLINE wide_line separate(const wide_hull *a, const wide_hull *b, wide_vec2 offset, wide near) {
    wide_line line = best_face(a, b, offset);
    if (b->most > 1) {
        const wide_line other = best_face(b, a, reversed(offset));
        line = better_line(line, (wide_line){reversed(other.normal), other.distance}, b->has_faces);
    }
    const wide_mask wanted =
        mask_or(wide_greater(wide_add(a->radius, b->radius), wide_zero()), wide_less_equal(line.distance, near));
    return mask_any(wanted) ? try_corners(a, b, offset, line, wanted) : line;
}

// How the pivots part along a normal, and bounds on their relative motion up to a horizon.
typedef struct wide_parting {
    wide height, rate, pull; // the pivot's position, velocity and acceleration along the normal
    wide beside, slide;      // the first two, crossed with it
    wide span, speed, force; // the most that their lengths come to
    wide horizon;
} wide_parting;

FORCE_INLINE wide_parting parting_of(const wide_pivot *pivot, wide_vec2 normal, wide horizon) {
    const wide force = wide2_length(pivot->acceleration);
    const wide speed = wide_add_product(wide2_length(pivot->velocity), force, horizon);
    return (wide_parting){wide2_dot(normal, pivot->position),
                          wide2_dot(normal, pivot->velocity),
                          wide2_dot(normal, pivot->acceleration),
                          wide2_cross(pivot->position, normal),
                          wide2_cross(pivot->velocity, normal),
                          wide_add_product(wide2_length(pivot->position), speed, horizon),
                          speed,
                          force,
                          horizon};
}

// Gives each corner a parabola that it stays above, in a frame that turns with the other hull: see motion_of in
// advance.c. Returns where a corner within `tie` of the lowest is coming down.
FORCE_INLINE wide_mask follow_corners(wide_hull *shape, wide frame_spin, wide_vec2 up, const wide_parting *parting,
                                      wide tie) {
    const wide three = wide_splat(3);
    const wide third = wide_mul(parting->horizon, wide_splat(1.0F / 3));
    const wide turn = wide_abs(frame_spin);
    const wide spin = wide_sub(shape->spin, frame_spin);
    const wide jerk =
        wide_mul(turn, wide_add_product(wide_mul(three, parting->force), turn,
                                        wide_add_product(wide_mul(three, parting->speed), turn, parting->span)));
    const wide whirl = wide_add_product(wide_add(parting->slide, parting->slide), frame_spin, parting->height);
    const wide pull = wide_sub_product(wide_sub_product(parting->pull, frame_spin, whirl), jerk, third);
    const wide rate = wide_sub_product(parting->rate, frame_spin, parting->beside);
    const wide stray = wide_mul(wide_mul(wide_abs(spin), wide_square(spin)), third);
    wide_mask falling = wide_less(wide_zero(), wide_zero());
    shape->lowest = lowest_along(shape, up);
    for (uint32_t i = 0; i < shape->most; i++) {
        const wide_vec2 arm = shape->arms[i];
        const wide height = wide2_dot(up, arm);
        shape->curvatures[i] = wide_sub_product(
            wide_sub_product(pull, stray, wide_add(wide_abs(arm.x), wide_abs(arm.y))), wide_square(spin), height);
        shape->rates[i] = wide_add_product(rate, spin, wide2_cross(arm, up));
        shape->heights[i] = wide_sub(height, shape->lowest);
        falling = mask_or(falling,
                          mask_and(wide_less_equal(shape->heights[i], tie), wide_less(shape->rates[i], wide_zero())));
    }
    return falling;
}

// Until the first of its corners has come down to `headroom` below where the lowest is.
FORCE_INLINE wide time_above_line(const wide_hull *shape, wide headroom, wide horizon) {
    wide soonest = horizon;
    for (uint32_t i = 0; i < shape->most; i++)
        soonest = time_to_fall(wide_add(shape->heights[i], headroom), shape->rates[i], shape->curvatures[i], soonest);
    return soonest;
}

// How much lower than now a hull can get by turning, however long it does.
FORCE_INLINE wide deepest_dip(const wide_hull *shape) {
    return wide_keep(wide_greater(wide_abs(shape->spin), wide_zero()), wide_add(shape->reach, shape->lowest));
}
