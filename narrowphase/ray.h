// Rays against the parts of pieces, in the piece's own frame.
#pragma once
#include "narrowphase/convex.h"

typedef struct ray {
    vec2 origin;
    vec2 direction; // of unit length
    float length;
} ray;

// A displacement of any size as a direction and a length. Its square may not fit a float.
typedef struct travel {
    vec2 direction;
    float length;      // up to the greatest fraction
    double per_length; // the fraction that a unit of length is
} travel;

static inline travel travel_of(vec2 delta, float max_fraction) {
    dvec2 whole = widen(delta);
    double span = sqrt(whole.x * whole.x + whole.y * whole.y);
    if (span == 0) return (travel){{1, 0}, 0, 0};
    double inverse = 1 / span;
    double wanted = span * (double)max_fraction;
    return (travel){narrow((dvec2){whole.x * inverse, whole.y * inverse}),
                    wanted < (double)FLT_MAX ? (float)wanted : FLT_MAX, inverse};
}

static inline float fraction_of(const travel *way, float distance, float max_fraction) {
    return min_float((float)((double)distance * way->per_length), max_fraction);
}

// Where a line is within a circle, as distances along it.
typedef struct chord {
    float entry, exit;
    vec2 normal; // out of the circle at the entry
} chord;

// Measured from the line's nearest point to the centre, which keeps a small circle precise from far away.
static inline bool circle_chord(const ray *line, vec2 center, float radius, chord *inside) {
    vec2 offset = sub(line->origin, center);
    float aside = cross(line->direction, offset);
    float half_squared = (radius - aside) * (radius + aside);
    if (!(half_squared >= 0)) return false;
    float half = sqrtf(half_squared);
    float middle = -dot(line->direction, offset);
    vec2 outward = add_scaled(scale(turn_left(line->direction), aside), line->direction, -half);
    *inside = (chord){middle - half, middle + half,
                      square(radius) >= FLT_MIN ? scale(outward, 1 / radius) : negate(line->direction)};
    return true;
}

// A ray that starts outside a circle, or within rounding error of it, and heads in.
static inline bool ray_enters_circle(const ray *line, vec2 center, float radius, clearance *hit) {
    chord inside;
    if (!circle_chord(line, center, radius, &inside)) return false;
    *hit = (clearance){inside.normal, max_float(inside.entry, 0)};
    return inside.entry + inside.exit > 0 && inside.entry <= line->length;
}

// The same for a polygon or a taper. The hit's distance is along the ray.
bool crm_ray_enters_convex(const ray *line, const convex *shape, clearance *hit);
