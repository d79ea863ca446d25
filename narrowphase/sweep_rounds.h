// The rounds of a sweep by conservative advancement, given a way to measure the pieces and a way to find a safe step.
#pragma once
#include "narrowphase/advance.h"
#include "narrowphase/sweep_search.h"

// In radians. Past this much turning the remainder of a second-order series outweighs its terms.
static const float WIDEST_TURN = 1;
// The factor by which the time that a step looks ahead may shrink, or outgrow the last step.
static const float HORIZON_CHANGE = 4;

// Relative to the pieces' sizes: the rounding error in their distance.
static const float DISTANCE_NOISE = 8 * FLT_EPSILON;

// A measurement with its normal, from a to b.
typedef struct survey {
    measurement gap;
    vec2 normal;
} survey;

// The kind of a is at least that of b.
typedef struct swept_pair {
    const swept_piece *a, *b;
    float spin_a, spin_b; // zero where turning moves nothing
    float radii;          // of the circles that they turn within, together
} swept_pair;

// In seconds: a step is worked out for no more than the horizon, and one of all that is left ends the sweep.
typedef struct step_limits {
    float horizon, left;
} step_limits;

typedef survey pair_measure(void *context, const search *state, const mover *a, const mover *b, float horizon);
// A time in which the distance just measured cannot fall by more than `headroom`.
typedef float pair_advance(void *context, const mover *a, const mover *b, survey now, float headroom,
                           step_limits limits);

FORCE_INLINE mover mover_at(const swept_piece *swept, float spin, float time) {
    vec2 pivot = add_scaled(swept->position, add_scaled(swept->velocity, swept->acceleration, 0.5F * time), time);
    rotation turned = advance_rotation(swept->rotation, spin * time);
    return (mover){{swept->piece, {add(pivot, rotate(turned, swept->offset)), turned}},
                   pivot,
                   add_scaled(swept->velocity, swept->acceleration, time),
                   swept->acceleration,
                   spin};
}

// Beside a very large piece a step can overshoot by rounding error, and one thinner than that comes out on the far
// side.
static inline bool slipped_through(const search *state, survey before, survey now, float radii) {
    float noise = DISTANCE_NOISE * radii;
    return before.gap.falling && dot(before.normal, now.normal) < 0 && in_band(state, now.gap.distance - noise);
}

FORCE_INLINE sweep_result take_rounds(search *state, const swept_pair *pair, pair_measure *measure,
                                      pair_advance *advance, void *context) {
    float spin = max_float(fabsf(pair->spin_a), fabsf(pair->spin_b));
    float horizon = spin * state->duration > WIDEST_TURN ? WIDEST_TURN / spin : state->duration;
    survey before = {{0, false}, {0, 0}};
    sweep_outcome outcome = SWEEP_UNDECIDED;
    for (uint32_t round = 0; round < MOST_ROUNDS; round++) {
        mover a = mover_at(pair->a, pair->spin_a, state->time);
        mover b = mover_at(pair->b, pair->spin_b, state->time);
        float left = state->duration - state->time;
        horizon = min_float(horizon, left);
        survey now = measure(context, state, &a, &b, horizon);
        if (has_arrived(state, now.gap) || slipped_through(state, before, now, pair->radii))
            return (sweep_result){SWEEP_HIT, state->time};
        before = now;
        float step = advance(context, &a, &b, now, headroom_at(state, now.gap.distance), (step_limits){horizon, left});
        if (!take_step(state, now.gap, step, &outcome)) break;
        if (spin > 0) horizon = max_float(HORIZON_CHANGE * step, horizon / HORIZON_CHANGE);
    }
    return (sweep_result){outcome, state->time};
}

enum { MOST_SWEPT_CORNERS = 8 };

typedef struct sweep_kernels {
    // For a polygon and a polygon or circle, with no more corners than that.
    sweep_result (*hulls)(const search *state, const swept_pair *pair);
} sweep_kernels;

DECLARE_KERNELS(sweep_kernels, crm_sweep_kernels);
