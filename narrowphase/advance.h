// How far in time two moving pieces can safely be advanced.
#pragma once
#include "narrowphase/convex.h"

// A swept piece at one instant.
typedef struct mover {
    placed_piece placed;
    vec2 pivot, velocity, acceleration;
    float spin;
} mover;

// A point's motion in a turning frame, in the axes that the frame has now. Up to the horizon it strays from this
// parabola by less than stray t^2 / 2.
typedef struct point_path {
    vec2 position; // from the origin of the frame's piece
    vec2 velocity, acceleration;
    float stray;
} point_path;

// One body as the other sees it.
typedef struct relative_motion {
    point_path pivot;
    float spin;
    float stray_per_arm;
    float horizon;
    vec2 origin; // of the moving piece, from its pivot
    rotation turned;
} relative_motion;

FORCE_INLINE relative_motion motion_of(const mover *moving, const mover *frame, float horizon) {
    vec2 offset = sub(moving->pivot, frame->pivot);
    vec2 velocity = sub(moving->velocity, frame->velocity);
    vec2 acceleration = sub(moving->acceleration, frame->acceleration);
    float spin = moving->spin - frame->spin;
    relative_motion motion = {{sub(moving->pivot, frame->placed.at.position), velocity, acceleration, 0},
                              spin,
                              fabsf(spin) * square(spin) * horizon * (1.0F / 3),
                              horizon,
                              sub(moving->placed.at.position, moving->pivot),
                              moving->placed.at.rotation};
    if (frame->spin == 0) return motion;

    // The Coriolis and centrifugal terms, and the most that the third derivative can be.
    float turn = fabsf(frame->spin);
    float pull = length(acceleration);
    float speed = length(velocity) + pull * horizon;
    float jerk = turn * (3 * pull + turn * (3 * speed + turn * (length(offset) + speed * horizon)));
    motion.pivot.velocity = add_scaled(velocity, turn_left(offset), -frame->spin);
    motion.pivot.acceleration =
        add_scaled(add_scaled(acceleration, turn_left(velocity), -2 * frame->spin), offset, -square(turn));
    motion.pivot.stray = jerk * horizon * (1.0F / 3);
    return motion;
}

// When headroom + rate t + curvature t^2 / 2 first comes to zero, or `limit` if that is sooner.
static inline float first_root(float headroom, float rate, float curvature, float limit) {
    if (headroom + limit * (min_float(rate, 0) + 0.5F * limit * min_float(curvature, 0)) > 0) return limit;
    float discriminant = rate * rate - 2 * curvature * headroom;
    if (!(discriminant > 0) || (rate >= 0 && curvature >= 0)) return limit;
    float root = sqrtf(discriminant);
    return min_float(rate < 0 ? 2 * headroom / (root - rate) : (rate + root) / -curvature, limit);
}

// A time, at most `horizon`, in which the pieces' distance cannot fall by more than `headroom`, which is positive.
// `apart` is their distance now and the normal from a to b. The kind of a is at least that of b, which is not an arc.
float crm_safe_advance(const mover *a, const mover *b, clearance apart, float headroom, float horizon);
