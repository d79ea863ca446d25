// The rules of a sweep, whatever the pieces: measure, decide whether that is a hit, and take a safe step.
#pragma once
#include "narrowphase/sweep.h"

// Ordinary pairs need under ten. Only long grazes and many turns come near this.
enum { MOST_ROUNDS = 48 };

// In tolerances above the target. A step aims at the middle of the band that counts as a hit.
static const float HIT_BAND = 0.5F;
static const float AIM = 0.25F;
// In tolerances: what a step may use up even at the target, so that it always gets somewhere.
static const float LEAST_HEADROOM = 1.0F / 64;
// In radians. Past this much turning the remainder of a second-order series outweighs its terms.
static const float WIDEST_TURN = 1;
// The factor by which the time that a step looks ahead may shrink, or outgrow the last step.
static const float HORIZON_CHANGE = 4;
// Relative to the pieces' sizes: the rounding error in their distance.
static const float DISTANCE_NOISE = 8 * FLT_EPSILON;

typedef struct search {
    float duration, target, tolerance;
    float time;
} search;

typedef struct measurement {
    float distance;
    bool falling;
} measurement;

static inline bool in_band(const search *state, float distance) {
    return distance <= state->target + HIT_BAND * state->tolerance;
}

// Whether the search ends here without a look ahead. A pair that starts too near without closing gets a new target.
static inline bool has_arrived(search *state, measurement now) {
    if (state->time > 0) return now.falling && in_band(state, now.distance);
    if (now.distance > state->target) return false;
    if (!now.falling) state->target = now.distance - state->tolerance;
    return now.falling;
}

static inline float headroom_at(const search *state, float distance) {
    float above = distance - state->target;
    float headroom = in_band(state, distance) ? (1 - AIM) * above : above - AIM * state->tolerance;
    return max_float(headroom, max_float(LEAST_HEADROOM * state->tolerance, FLT_MIN));
}

// Takes a safe step. False, with the outcome, when that ends the search.
static inline bool take_step(search *state, measurement now, float step, sweep_outcome *outcome) {
    if (step >= state->duration - state->time) {
        state->time = state->duration;
        *outcome = SWEEP_CLEAR;
        return false;
    }
    float next = state->time + step;
    // A hit can be nearer than a float can tell times apart.
    if (now.falling && (next == state->time || in_band(state, now.distance))) {
        *outcome = SWEEP_HIT;
        return false;
    }
    state->time = max_float(next, state->time + max_float(state->time * FLT_EPSILON, FLT_MIN));
    state->time = min_float(state->time, state->duration);
    return true;
}

static inline sweep_result clear_throughout(const search *state) {
    return (sweep_result){SWEEP_CLEAR, state->duration};
}
