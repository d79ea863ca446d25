#include "solver/rebound.h"

// Length units, or in a mechanism radians, a second. A pile that could not rebound at all would take seconds to rise
// out of an overlap.
#define ALLOWED_REBOUND 0.25F
// Length units a second squared, beyond what bears its weight. Unless a mechanism's heaviest body is being stopped or
// thrown so hard, nothing in it can rebound for long.
#define JOLT 15.0F

// Without joints, a rebound takes more sub-steps than these to build up.
enum { SUBSTEPS_TO_CALM = 2 };

float crm_least_jolt(vec2 gain, const substep *timing) { return length(gain) + JOLT * timing->length_unit * timing->h; }

static bool is_mechanism(const pile *subject) { return subject->heaviest_row != NO_INDEX; }

static bool is_jolted(const pile *subject, solver_rows rows) {
    const vec2 change =
        sub(rows.velocities[subject->heaviest_row].linear, rows.unconstrained[subject->heaviest_row].linear);
    return length_squared(change) > square(subject->least_jolt);
}

static float momentum_of(float speed, float inverse_mass) { return inverse_mass > 0 ? speed / inverse_mass : 0; }

static void measure_work(pile *subject, solver_rows rows, const substep *timing) {
    const float allowed_speed = ALLOWED_REBOUND * timing->length_unit;
    const float allowed_spin = is_mechanism(subject) ? ALLOWED_REBOUND : 0;
    float excess = 0;
    float slope = 0;
    for (uint32_t row = subject->first_row; row < subject->end_row; row++) {
        const body_row velocity = rows.velocities[row];
        const body_row inverse = rows.inverse_masses[row];
        const vec2 change = sub(velocity.linear, rows.unconstrained[row].linear);
        const float spin = velocity.angular - rows.unconstrained[row].angular;
        const vec2 push = {momentum_of(change.x, inverse.linear.x), momentum_of(change.y, inverse.linear.y)};
        const float twist = momentum_of(spin, inverse.angular);
        const float allowed = allowed_speed * length(push) + allowed_spin * fabsf(twist);
        excess += dot(push, sub(velocity.linear, subject->carriage)) + twist * velocity.angular - allowed;
        slope += dot(push, change) + twist * spin;
    }
    subject->excess = excess;
    subject->slope = slope;
}

// Giving up a share s leaves the work at p . (v - s d). But joints that only swing their bodies round have a p . v of
// half the slope, so unless a mechanism has just been stopping something, it gives up only what adds to its energy.
static float share_to_give_up(const pile *subject) {
    if (!(subject->excess > 0 && subject->slope > 0)) return 0;
    const float share = subject->excess / subject->slope;
    return clamp_float(is_mechanism(subject) && !subject->was_absorbing ? 2 * share - 1 : share, 0, 1);
}

rebound_findings crm_find_rebounds(pile *piles, uint32_t count, solver_rows rows, const substep *timing,
                                   uint32_t substeps_left) {
    rebound_findings found = {false, false};
    for (pile *own = piles; own < piles + count; own++) {
        own->was_absorbing = own->excess < 0;
        own->excess = 0;
        if (is_mechanism(own) ? !is_jolted(own, rows) : substeps_left % SUBSTEPS_TO_CALM != 0) continue;
        measure_work(own, rows, timing);
        if (share_to_give_up(own) > 0) found = (rebound_findings){true, found.in_mechanism || is_mechanism(own)};
    }
    return found;
}

void crm_excuse_supplies(pile *piles, uint32_t count, solver_rows rows) {
    for (pile *own = piles; own < piles + count; own++) {
        if (!is_mechanism(own) || share_to_give_up(own) == 0) continue;
        float supply = 0;
        for (uint32_t row = own->first_row; row < own->end_row; row++) supply += rows.motions[row].spare;
        own->excess = max_float(own->excess - supply, 0);
    }
}

bool crm_take_back_rebounds(const pile *piles, uint32_t count, solver_rows rows) {
    bool found = false;
    for (const pile *own = piles; own < piles + count; own++) {
        const float share = share_to_give_up(own);
        if (share == 0) continue;
        for (uint32_t row = own->first_row; row < own->end_row; row++) {
            rows.velocities[row] = lerp_rows(rows.velocities[row], rows.unconstrained[row], share);
            rows.motions[row].spare = 1 - share;
        }
        found = true;
    }
    return found;
}
