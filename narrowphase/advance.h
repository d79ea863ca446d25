// How far in time two moving pieces can safely be advanced.
#pragma once
#include "narrowphase/convex.h"

// A swept piece at one instant.
typedef struct mover {
    placed_piece placed;
    vec2 pivot, velocity, acceleration;
    float spin;
} mover;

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
