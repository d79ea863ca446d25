// The outline being built, in pixels, and the ways to turn it into triangles. An edge is smooth because its colour
// fades to nothing over one pixel.
#pragma once
#include "viewer/canvas/batch.h"

static inline void path_begin(canvas *target) { target->path_count = 0; }
// Drops a point that is too near the last to give the edge between them a direction.
void path_add(canvas *target, vec2 point);
// Starts a path from points of the current space. Of too many for it, it takes an even selection.
void path_from(canvas *target, const vec2 *points, int32_t count);
// Adds the arc that starts at `center + arm`, ends included, in few enough steps to look round.
void path_arc(canvas *target, vec2 center, vec2 arm, float sweep);
// Replaces a convex path with all that is within `radius` of it.
void path_round(canvas *target, float radius);

// With the canvas's border.
void path_fill_convex(canvas *target, color fill);
void path_fill_concave(canvas *target, color fill);
// From `inner` at `focus` to `outer` at the edge.
void path_fill_radial(canvas *target, vec2 focus, color inner, color outer);

typedef enum stroke_ends { ENDS_SQUARE, ENDS_ROUND, ENDS_JOINED } stroke_ends;
void path_stroke(canvas *target, float width, stroke_ends ends, color ink);
