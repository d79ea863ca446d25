// Rings: closed outlines as the game gives them.
#pragma once
#include "base/math.h"

// The largest coordinate that the outline tools take.
#define MOST_COORDINATE 1e9F

// Twice the area of a triangle: positive when a, b, c turn left.
static inline double turn_of(vec2 a, vec2 b, vec2 c) {
    return dvec_cross(dvec_sub(widen(b), widen(a)), dvec_sub(widen(c), widen(a)));
}

static inline uint32_t ring_next(uint32_t index, uint32_t count) { return index + 1 < count ? index + 1 : 0; }

// Whether there are points to read, all finite and within MOST_COORDINATE.
bool crm_points_are_usable(const vec2 *points, int32_t count);
// There is at least one point.
aabb crm_points_bounds(const vec2 *points, uint32_t count);
void crm_reverse_points(vec2 *points, uint32_t count);

// Drops, in place, each point that is in line with its neighbours to within the rounding of the coordinates, or to
// within `least`: repeats, points on an edge, and spikes of no width. Returns how many are left.
uint32_t crm_tidy_ring(vec2 *points, uint32_t count, float least);
// Positive when it runs anticlockwise.
double crm_ring_area(const vec2 *points, uint32_t count);
// Whether a tidy ring turns left at every point, and goes round once.
bool crm_ring_is_convex(const vec2 *points, uint32_t count);
