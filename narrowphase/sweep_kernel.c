// Sweeping two small hulls, with a corner in each lane. It is the advancement of advance.c, with the separating line
// fixed to each piece in turn. Lanes meet only in least values, which are the same for any width.
#include "base/simd.h"
#include "narrowphase/sweep_rounds.h"

enum { VECTORS = MOST_SWEPT_CORNERS / LANES };

// Lanes beyond the last corner repeat it. A circle has one corner and no face.
typedef struct hull {
    uint32_t count, vectors;
    wide_row local[VECTORS]; // each corner from the pivot, and the normal of the face after it
    // As last placed.
    wide_vec2 arms[VECTORS], corners[VECTORS], normals[VECTORS];
    // As last seen from the other piece, along the line's normal: how far above the lowest, and how that changes.
    wide heights[VECTORS], rates[VECTORS], curvatures[VECTORS];
} hull;

typedef struct hull_pair {
    hull a, b;
    float rounding; // of both
    float noise;    // in a height
} hull_pair;

// Counts `i` through the vectors that hold a hull's corners.
#define FOR_EACH_VECTOR(shape) for (size_t i = 0; i < VECTORS && (i == 0 || i < (shape)->vectors); i++)

FORCE_INLINE void open_hull(const swept_piece *swept, hull *shape) {
    static const piece_vertex middle = {{0, 0}, {0, 1}};
    bool is_circle = swept->piece.kind == PIECE_CIRCLE;
    const piece_vertex *vertices = is_circle ? &middle : swept->piece.vertices;
    shape->count = is_circle ? 1 : swept->piece.count;
    shape->vectors = (shape->count + LANES - 1) / LANES;
    FOR_EACH_VECTOR(shape) {
        uint32_t places[LANES];
        fill_lanes(places, shape->count - (uint32_t)i * LANES);
        wide_row row = WIDE_GATHER(vertices + i * LANES, 0, places);
        shape->local[i] = (wide_row){wide_add(row.x, wide_splat(swept->offset.x)),
                                     wide_add(row.y, wide_splat(swept->offset.y)), row.z, row.w};
    }
}

FORCE_INLINE void place_hull(hull *shape, const mover *at) {
    wide_vec2 turned = {wide_splat(at->placed.at.rotation.c), wide_splat(at->placed.at.rotation.s)};
    FOR_EACH_VECTOR(shape) {
        shape->arms[i] = wide2_rotate(turned, (wide_vec2){shape->local[i].x, shape->local[i].y});
        shape->corners[i] = wide2_add(wide2_splat(at->pivot), shape->arms[i]);
        shape->normals[i] = wide2_rotate(turned, (wide_vec2){shape->local[i].z, shape->local[i].w});
    }
}

FORCE_INLINE vec2 item_of(const wide_vec2 *vectors, uint32_t index) {
    vec2 item;
    memcpy(&item.x, (const char *)&vectors[index / LANES].x + index % LANES * sizeof(float), sizeof(float));
    memcpy(&item.y, (const char *)&vectors[index / LANES].y + index % LANES * sizeof(float), sizeof(float));
    return item;
}

// The sum makes a zero positive, whichever lane it came from.
FORCE_INLINE float least_of(const hull *shape, const wide *values) {
    wide least = values[0];
    FOR_EACH_VECTOR(shape) least = i ? wide_min(values[i], least) : least;
    return wide_least(least) + 0;
}

// The first corner that has a value.
FORCE_INLINE uint32_t index_of(const hull *shape, const wide *values, float value) {
    uint32_t bits = (1U << shape->count) / 2; // the last, should the value be NaN
    FOR_EACH_VECTOR(shape) bits |= mask_bits(wide_equal(values[i], wide_splat(value))) << i * LANES;
    return lowest_bit(bits);
}

// The face that the other hull is highest above.
FORCE_INLINE clearance best_face(const hull *shape, const hull *other) {
    wide depths[VECTORS] = {0};
    FOR_EACH_VECTOR(shape) {
        wide lowest = wide_splat(FLT_MAX);
        for (uint32_t k = 0; k < other->count; k++)
            lowest = wide_min(wide2_dot(shape->normals[i], wide2_splat(item_of(other->corners, k))), lowest);
        depths[i] = wide_sub(wide2_dot(shape->normals[i], shape->corners[i]), lowest);
    }
    float depth = least_of(shape, depths);
    return (clearance){item_of(shape->normals, index_of(shape, depths, depth)), -depth};
}

FORCE_INLINE float lowest_along(const hull *shape, vec2 direction) {
    wide heights[VECTORS] = {0};
    FOR_EACH_VECTOR(shape) heights[i] = wide2_dot(wide2_splat(direction), shape->corners[i]);
    return least_of(shape, heights);
}

// Along the line through the nearest two corners. Where no face gives the distance, this does.
FORCE_INLINE clearance between_corners(const hull *a, const hull *b, vec2 fallback) {
    wide squares[VECTORS] = {0};
    wide_vec2 offsets[VECTORS] = {0};
    FOR_EACH_VECTOR(a) {
        squares[i] = wide_splat(FLT_MAX);
        for (uint32_t k = 0; k < b->count; k++) {
            wide_vec2 offset = wide2_sub(wide2_splat(item_of(b->corners, k)), a->corners[i]);
            wide squared = wide2_dot(offset, offset);
            offsets[i] = wide2_select(wide_less(squared, squares[i]), offset, offsets[i]);
            squares[i] = wide_min(squared, squares[i]);
        }
    }
    vec2 normal = normalize_or(item_of(offsets, index_of(a, squares, least_of(a, squares))), fallback);
    return (clearance){normal, lowest_along(b, normal) + lowest_along(a, negate(normal))};
}

// Returns whether a corner within `tie` of the lowest is coming down.
FORCE_INLINE bool follow_corners(hull *shape, const mover *moving, const mover *frame, vec2 normal, float horizon,
                                 float tie) {
    const relative_motion motion = motion_of(moving, frame, horizon);
    wide_vec2 up = wide2_splat(normal);
    FOR_EACH_VECTOR(shape) shape->heights[i] = wide2_dot(up, shape->arms[i]);
    wide lowest = wide_splat(least_of(shape, shape->heights));
    bool falling = false;
    FOR_EACH_VECTOR(shape) {
        wide_vec2 arm = shape->arms[i];
        wide stray = wide_mul(wide_splat(motion.stray_per_arm), wide_add(wide_abs(arm.x), wide_abs(arm.y)));
        wide pull = wide_sub(wide_splat(dot(normal, motion.pivot.acceleration) - motion.pivot.stray), stray);
        shape->curvatures[i] = wide_sub_product(pull, wide_splat(square(motion.spin)), shape->heights[i]);
        shape->rates[i] = wide_add_product(wide_splat(dot(normal, motion.pivot.velocity)), wide_splat(motion.spin),
                                           wide2_cross(arm, up));
        shape->heights[i] = wide_sub(shape->heights[i], lowest);
        falling |= mask_any(
            mask_and(wide_less_equal(shape->heights[i], wide_splat(tie)), wide_less(shape->rates[i], wide_zero())));
    }
    return falling;
}

// Far from the target any separating line will do. Seen from either piece, the line's gap never rises faster than the
// distance, and from one of them it rises as fast.
FORCE_INLINE survey measure(void *context, const search *state, const mover *a, const mover *b, float horizon) {
    hull_pair *pair = context;
    place_hull(&pair->a, a);
    place_hull(&pair->b, b);
    clearance line = best_face(&pair->a, &pair->b);
    if (pair->b.count > 1) {
        clearance other = best_face(&pair->b, &pair->a);
        const clearance lines[] = {line, {negate(other.normal), other.distance}};
        line = lines[other.distance > line.distance];
    }
    if (pair->rounding > 0 || line.distance <= state->target + state->tolerance) {
        const clearance lines[] = {line, between_corners(&pair->a, &pair->b, line.normal)};
        line = lines[lines[1].distance > line.distance];
    }
    float tie = LEAST_HEADROOM * state->tolerance + pair->noise;
    bool falling = follow_corners(&pair->b, b, a, line.normal, horizon, tie);
    falling &= follow_corners(&pair->a, a, b, negate(line.normal), horizon, tie);
    return (survey){{line.distance - pair->rounding, falling}, line.normal};
}

// first_root, for the corner that comes down soonest.
FORCE_INLINE float time_above_line(const hull *shape, float headroom, float horizon) {
    wide times[VECTORS] = {0};
    FOR_EACH_VECTOR(shape) {
        wide room = wide_mul(wide_splat(2), wide_add(shape->heights[i], wide_splat(headroom)));
        wide rate = shape->rates[i];
        wide curvature = shape->curvatures[i];
        wide discriminant = wide_sub_product(wide_square(rate), curvature, room);
        wide root = wide_sqrt(wide_max(discriminant, wide_zero()));
        wide_mask closing = wide_less(rate, wide_zero());
        wide divisor = wide_select(closing, wide_sub(root, rate), wide_negate(curvature));
        wide time = wide_div(wide_select(closing, room, wide_add(rate, root)), wide_max(divisor, wide_splat(FLT_MIN)));
        wide_mask lands = mask_and(wide_greater(discriminant, wide_zero()), wide_greater(divisor, wide_zero()));
        times[i] = wide_select(lands, wide_min(time, wide_splat(horizon)), wide_splat(horizon));
    }
    return least_of(shape, times);
}

FORCE_INLINE float advance(void *context, const mover *a, const mover *b, survey now, float headroom,
                           step_limits limits) {
    const hull_pair *pair = context;
    (void)a, (void)b, (void)now;
    return max_float(time_above_line(&pair->a, headroom, limits.horizon),
                     time_above_line(&pair->b, headroom, limits.horizon));
}

static sweep_result sweep_hulls(const search *state, const swept_pair *pair) {
    hull_pair hulls;
    search own = *state;
    open_hull(pair->a, &hulls.a);
    open_hull(pair->b, &hulls.b);
    hulls.rounding = pair->a->piece.radius + pair->b->piece.radius;
    hulls.noise = DISTANCE_NOISE * pair->radii;
    return take_rounds(&own, pair, measure, advance, &hulls);
}

const sweep_kernels KERNEL(crm_sweep_kernels) = {sweep_hulls};
