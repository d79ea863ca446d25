#include "physics/motion/overshoot.h"

#include "physics/motion/motion.h"

// Shares of a step's gain in speed: a push that is not worth heeding, and one that is only rounding.
#define SLIGHT_PUSH 1e-2
#define ROUNDING 1e-5
// Length units a second. Bodies in a settled pile tremble by less.
#define SLIGHT_SPEED 0.005F

// Radians. A lever that overshoots by less may only be swinging under its weight.
#define LEAST_OVERSHOOT 0.005F
// One that ends with less than this share of the spin that it gained may have come back off a stop.
#define LEAST_KEPT_SPIN 0.25F
// Its weight may add this much to what its motor gives.
#define STOP_MARGIN 1.05F

// Whether its bodies began the step with one velocity, and their forces keep them so.
static bool falls_as_one(const step *now, const island *subject) {
    const step_scratch *scratch = now->scratch;
    const body_row *velocities = scratch->start_velocities.items;
    const body_row *gains = scratch->gains.items;
    const body_row *decays = scratch->decays.items;
    const uint32_t first = subject->first_row;
    const float slight = SLIGHT_SPEED * now->world->scale.unit;
    for (uint32_t i = first; i < first + subject->body_count; i++) {
        const float rim_speed = fabsf(velocities[i].angular) * scratch->inverse_masses.items[i].spare;
        if (rim_speed > slight || gains[i].angular != 0 ||
            length_squared(sub(velocities[i].linear, velocities[first].linear)) > square(slight) ||
            !same_vec2(gains[i].linear, gains[first].linear) || !same_vec2(decays[i].linear, decays[first].linear))
            return false;
    }
    return true;
}

// A stack that has lost its support opens its overlaps, and the relaxing pass cannot take all that speed back.
static void release_bodies(const step *now, const island *subject) {
    const step_scratch *scratch = now->scratch;
    for (uint32_t i = subject->first_row; i < subject->first_row + subject->body_count; i++)
        scratch->velocities.items[i] = velocity_after_flight(now->world, scratch->mover_rows.items[i],
                                                             scratch->start_velocities.items[i], now->dt);
}

void crm_correct_flight(const step *now, const island *subject, const solver_group *problem) {
    const step_scratch *scratch = now->scratch;
    dvec2 forced = {0, 0};
    dvec2 pushed = {0, 0};
    double total = 0;
    double momentum = 0;
    for (uint32_t i = subject->first_row; i < subject->first_row + subject->body_count; i++) {
        const double mass = (double)now->world->state.details.items[scratch->mover_rows.items[i]].mass;
        const vec2 start = scratch->start_velocities.items[i].linear;
        const vec2 gain = scale(scratch->gains.items[i].linear, (float)problem->substeps);
        total += mass;
        momentum += mass * (double)(fabsf(start.x) + fabsf(start.y));
        forced = dvec_add_scaled(forced, widen(gain), mass);
        pushed = dvec_add_scaled(pushed, widen(sub(sub(scratch->velocities.items[i].linear, start), gain)), mass);
    }
    // A pendulum is all but falling at each end of its swing, and would gain energy from every such spell.
    const double share = subject->joint_count && subject->anchor_count ? ROUNDING : SLIGHT_PUSH;
    const double size_squared = dvec_dot(forced, forced);
    const double excess = fabs(dvec_dot(pushed, forced)) - share * size_squared;
    const double noise = ROUNDING * momentum;
    if (!(size_squared > 0) || (excess > 0 && excess * excess > size_squared * noise * noise)) return;
    const bool is_untouched = dvec_dot(pushed, pushed) <= SLIGHT_PUSH * SLIGHT_PUSH * size_squared;
    if (is_untouched && !subject->joint_count && subject->body_count > 1 && falls_as_one(now, subject))
        release_bodies(now, subject);
    const vec2 shift = scale(narrow((dvec2){forced.x / total, forced.y / total}), -problem->timing.h / 2);
    for (uint32_t i = subject->first_row; i < subject->first_row + subject->body_count; i++) {
        body_row inverse_mass = scratch->inverse_masses.items[i];
        vec2 *motion = &scratch->motions.items[i].linear;
        *motion =
            add(*motion, (vec2){inverse_mass.linear.x > 0 ? shift.x : 0, inverse_mass.linear.y > 0 ? shift.y : 0});
    }
}

// NULL unless it has the motor of a lever that is running free.
static const joint_axis *motor_of(const world_state *state, const island *subject) {
    const graph_edge edge = {.tag = subject->joint_tags};
    const joint_constraint *joint = &state->joint_constraints.items[edge_index(edge)];
    const bool is_running =
        joint->kind == JOINT_HINGE && (joint->features & FEATURE_MOTOR) && joint->angular.speed != 0;
    return is_running && !subject->contact_count && !subject->now.restless ? &joint->angular : NULL;
}

// The share of the usual overshoot, where a steady gain in speed ends after so many sub-steps.
static float share_of_overshoot(float substeps) {
    const float whole = floorf(substeps);
    return whole < 1 ? substeps : substeps - 2 * whole + whole * (whole + 1) / substeps;
}

void crm_correct_lever(const step *now, const island *subject, const solver_group *problem) {
    const step_scratch *scratch = now->scratch;
    const uint32_t row = subject->first_row;
    const float h = problem->timing.h;
    const body_row last = scratch->velocities.items[row];
    const float gain = last.angular - scratch->start_velocities.items[row].angular;
    if (!(fabsf(gain) * h / 2 > LEAST_OVERSHOOT && last.angular / gain > LEAST_KEPT_SPIN)) return;
    const joint_axis *motor = motor_of(&now->world->state, subject);
    if (!motor) return;

    const mover_detail *own = &now->world->state.details.items[scratch->mover_rows.items[row]];
    const vec2 arm = scale(turn_right(last.linear), 1 / last.angular); // from the pivot
    const float gain_a_substep = motor->max_force * h / (own->inertia + own->mass * length_squared(arm));
    if (!(gain_a_substep > 0)) return;
    const float most = gain_a_substep * (float)problem->substeps;
    // What the motor cannot have given it came from a stop, at once.
    const float driven = fabsf(gain) > STOP_MARGIN * most ? min_float(fabsf(last.angular), most) : fabsf(gain);
    const float turn = -copysignf(driven, gain) * h / 2 * share_of_overshoot(driven / gain_a_substep);
    body_row *motion = &scratch->motions.items[row];
    motion->linear = add(motion->linear, sub(rotate(advance_rotation(NO_ROTATION, turn), arm), arm));
    motion->angular += turn;
}
