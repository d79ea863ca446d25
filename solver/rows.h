// What all constraints share: the bodies as the solver sees them, and the length and stiffness of a sub-step.
#pragma once
#include "base/math.h"

// Two linear components and an angular one, in the 16 bytes that a vector kernel loads at once.
typedef struct body_row {
    vec2 linear;
    float angular;
    float spare; // kernels may overwrite it in the solver's own rows
} body_row;

#define ZERO_ROW ((body_row){{0, 0}, 0, 0})

static inline bool is_still(body_row velocity) {
    return velocity.linear.x == 0 && velocity.linear.y == 0 && velocity.angular == 0;
}

// The larger of a body's two linear inverse masses.
static inline float lightness_of(body_row inverse_mass) {
    return max_float(inverse_mass.linear.x, inverse_mass.linear.y);
}

static inline body_row lerp_rows(body_row from, body_row to, float share) {
    return (body_row){lerp(from.linear, to.linear, share), from.angular + share * (to.angular - from.angular), 0};
}

// A body that is locked along an axis has next to no inverse mass there. Below this share of its linear inverse masses,
// only rounding would decide an impulse.
#define LOCKED_RESPONSE 1e-6F

// Two bodies that are locked along the same axis give way along it only by gearing, which has no bound. A push is at
// their dead centre, and moves nothing, if they answer it with less than this share of their answer to one across it.
#define DEAD_CENTRE 1e-3F

// `response` is to the push, and the arms are across it. A deep point may lie on the very centre, and have neither arm.
static inline bool is_at_dead_centre(body_row a, body_row b, float response, vec2 arms, float separation) {
    const vec2 linear = add(a.linear, b.linear);
    return min_float(linear.x, linear.y) == 0 &&
           response < DEAD_CENTRE * (linear.x + linear.y + a.angular * (square(arms.x) + square(separation)) +
                                     b.angular * (square(arms.y) + square(separation)));
}

// The most force or torque that is kept from step to step. An impulse over a very short sub-step can be more than a
// float holds, and two of these must still add up.
#define MOST_KEPT_FORCE 1e38F

// Parallel arrays. A side of a constraint that is static or kinematic has a row of its own, with no inverse mass, so
// every row that a kernel reads it may also write.
typedef struct solver_rows {
    body_row *velocities;
    body_row *motions;        // how far each centre has moved, and turned, since the constraints were prepared
    body_row *inverse_masses; // one for each axis, since either may be locked
    // The velocities before this sub-step's constraints, whose change the next repeats. NULL if there is no next.
    body_row *unconstrained;
    const float *splits; // how many times lighter than it is a body seems to its contacts; NULL if all are 1
} solver_rows;

// How many times lighter a body must seem for its constraints to move it `most` times the way that each would, given
// the sums of the shares that it gives way by, and of their squares. At s times, a share y becomes y / (1 + (s - 1) y).
static inline float split_to_ease(float sum, float squares, float most) { return 1 + (sum / most - 1) * sum / squares; }

// A constraint as a damped spring, in the form of Catto's Soft Step:
//   impulse = -mass_scale * mass * (speed + bias_rate * error) - impulse_scale * accumulated impulse
typedef struct softness {
    float bias_rate, mass_scale, impulse_scale;
} softness;

static inline softness make_softness(float hertz, float damping_ratio, float h) {
    float omega = 2 * PI * hertz;
    float damped = 2 * damping_ratio + h * omega;
    float stiff = h * omega * damped;
    return (softness){omega / damped, stiff / (1 + stiff), 1 / (1 + stiff)};
}

typedef struct substep {
    float h, inverse_h; // seconds
    softness contact, joint;
    float push_speed;    // the fastest that an overlap is pushed apart, in lengths a second
    float mending_speed; // the fastest that a joint sets out to mend an error, in length units or radians a second
    float length_unit;
    // The share of the forces found that replaces those from before. A step far shorter than its neighbours stops any
    // tremor with a huge force, which would be a blow if a long step started from it.
    float trust;
} substep;
