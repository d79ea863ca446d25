// Moving bodies under their forces: exactly when they are free, and a sub-step at a time when they are not.
#pragma once
#include "base/cpu.h"
#include "solver/rows.h"

// What `duration` seconds do to a velocity v under an acceleration a and damping c, by dv/dt = a - c v.
typedef struct flight {
    float decay, coasting; // v becomes v * decay + a * coasting
} flight;

static inline flight make_flight(float damping, float duration) {
    if (damping == 0) return (flight){1, duration};
    // With x = c t, these are (e^x - 1 - x) / x^2 and (e^x - 1) / x by their series. Any x gives a stable decay.
    float x = min_float(damping * duration, 1e6F);
    float second = 0.5F + x * (1.0F / 6 + x * (1.0F / 24 + x * (1.0F / 120)));
    float first = 1 + x * second;
    float decay = 1 / (1 + x * first);
    return (flight){decay, duration * (first * decay)};
}

static inline body_row flight_velocity(flight linear, flight angular, body_row v, body_row a) {
    return (body_row){add_scaled(scale(v.linear, linear.decay), a.linear, linear.coasting),
                      v.angular * angular.decay + a.angular * angular.coasting, 0};
}

// What a sub-step does to each row, apart from its constraints: v becomes v * decay + gain.
typedef struct substep_forces {
    body_row *gains;
    const body_row *decays;
} substep_forces;

// Leaves a row a `share` of its inverse inertia for the rest of the step, as if it had had that since this sub-step
// began.
static inline void raise_inertia(const solver_rows *rows, const substep_forces *forces, uint32_t row, float share) {
    float *gain = &forces->gains[row].angular;
    float *unconstrained = &rows->unconstrained[row].angular;
    const float change = rows->velocities[row].angular - *unconstrained;
    *unconstrained -= (1 - share) * *gain;
    *gain *= share;
    rows->velocities[row].angular = *unconstrained + share * change;
    rows->inverse_masses[row].angular *= share;
}

// Both take the rows from `begin` to `end`, which are even.
typedef struct integrator_kernels {
    // After the first sub-step this also repeats the change that the constraints made in the one before, which is the
    // same as warm starting each of them and far cheaper.
    void (*accelerate)(const solver_rows *rows, const substep_forces *forces, uint32_t begin, uint32_t end, bool first);
    void (*move)(const solver_rows *rows, uint32_t begin, uint32_t end, float h);
} integrator_kernels;

DECLARE_KERNELS(integrator_kernels, crm_integrator_kernels);
