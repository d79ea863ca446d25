#include "solver/rebound.h"

static float momentum_of(float speed, float inverse_mass) { return inverse_mass > 0 ? speed / inverse_mass : 0; }

// With impulses p that change the velocities by d, giving up a share s leaves the work at p . (v - s d).
float crm_rebound_of(pile subject, solver_rows rows, float allowed) {
    float excess = 0;
    float slope = 0;
    for (uint32_t row = subject.first_row; row < subject.end_row; row++) {
        const body_row velocity = rows.velocities[row];
        const body_row inverse = rows.inverse_masses[row];
        const vec2 change = sub(velocity.linear, rows.unconstrained[row].linear);
        const float spin = velocity.angular - rows.unconstrained[row].angular;
        const vec2 push = {momentum_of(change.x, inverse.linear.x), momentum_of(change.y, inverse.linear.y)};
        const float twist = momentum_of(spin, inverse.angular);
        excess += dot(push, velocity.linear) + twist * velocity.angular - allowed * length(push);
        slope += dot(push, change) + twist * spin;
    }
    return excess > 0 && slope > 0 ? min_float(excess / slope, 1) : 0;
}

void crm_take_back(pile subject, solver_rows rows, float share) {
    for (uint32_t row = subject.first_row; row < subject.end_row; row++) {
        rows.velocities[row] = lerp_rows(rows.velocities[row], rows.unconstrained[row], share);
        rows.motions[row].spare = 1 - share;
    }
}
