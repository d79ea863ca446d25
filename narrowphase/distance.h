// Exact distances and straight casts, for queries.
#pragma once
#include "narrowphase/piece.h"

typedef struct closest_points {
    vec2 on_a, on_b;
    vec2 normal;    // from a to b; always of unit length
    float distance; // negative when they overlap: how far b must move along the normal to be free
} closest_points;

// Any two pieces, two arcs included, planes aside.
closest_points crm_distance(const placed_piece *a, const placed_piece *b);
// Whether their distance is at most `reach`, which is not negative. It is quicker to tell than to find.
// Within `tolerance` of the edge crm_distance decides, so that rounding cannot make the two disagree.
bool crm_lie_within(const placed_piece *a, const placed_piece *b, float reach, float tolerance);
// Any piece, as a, and a point, as b.
closest_points crm_point_distance(const placed_piece *a, vec2 point);

typedef struct cast_hit {
    vec2 point;
    vec2 normal;     // out of the target
    float fraction;  // of the delta
    bool overlapped; // it began inside or overlapping: the fraction is 0
} cast_hit;

// The first point of any piece on origin + fraction * delta, up to `max_fraction`. The delta may be zero, or up to
// 1e30.
bool crm_cast_ray(const placed_piece *target, vec2 origin, vec2 delta, float max_fraction, cast_hit *hit);
// The same for a piece that moves without turning, planes aside. It stops within `tolerance` short of touching. One
// that begins within `tolerance` of touching, on either side, hits only if it moves inward.
bool crm_cast_piece(const placed_piece *target, const placed_piece *moving, vec2 delta, float max_fraction,
                    float tolerance, cast_hit *hit);
