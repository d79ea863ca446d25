// When two moving pieces first come to a given distance.
#pragma once
#include "narrowphase/piece.h"

// A piece on a body whose pivot follows a parabola while it turns at a steady rate. Time starts at 0.
typedef struct swept_piece {
    piece piece;
    vec2 offset; // the piece's origin from the pivot, in the body's frame
    float reach; // crm_piece_reach about the pivot, or more; not read when there is no spin
    vec2 position, velocity, acceleration;
    rotation rotation;
    float spin;
} swept_piece;

typedef enum sweep_outcome {
    SWEEP_CLEAR,     // the distance stays above the target throughout
    SWEEP_HIT,       // at `time` it is at most `tolerance` above the target, and falling; it was not below it before
    SWEEP_UNDECIDED, // it stays above the target until `time`, which is positive, where the work ran out
} sweep_outcome;

typedef struct sweep_result {
    sweep_outcome outcome;
    float time;
} sweep_result;

// Follows the signed distance of any two pieces, planes and two arcs aside, from 0 to `duration`. The target may be
// negative, to find when pieces that already touch sink deeper. A pair that starts at or below the target hits at 0 if
// it is closing; otherwise it hits when it comes back to where it started, less the tolerance. A pair that passes more
// than `tolerance` above the target is never a hit.
sweep_result crm_sweep(const swept_piece *a, const swept_piece *b, float duration, float target, float tolerance);

// The path of a circle's centre, in the frame of a piece that does not turn.
typedef struct parabola {
    vec2 start, velocity, acceleration;
} parabola;

// As crm_sweep, for a circle on such a path and any piece but an arc or a plane.
sweep_result crm_sweep_ball(const piece *shape, float radius, const parabola *center, float duration, float target,
                            float tolerance);
// The same for two circles, whose radii come to `radii`. The frame may have any axes.
sweep_result crm_sweep_balls(float radii, const parabola *center, float duration, float target, float tolerance);
