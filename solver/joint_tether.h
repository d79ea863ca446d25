// Drives and soft welds: a point that follows a spring or a velocity, and an angular axis. Part of joint_passes.h.
#pragma once
#include "solver/joint_axis.h"
#include "solver/joint_point.h"

FORCE_INLINE wide spin_inverse_mass(const joint_batch *batch) {
    return wide_add(batch->inverse_mass.a.angular, batch->inverse_mass.b.angular);
}

// The point seeks  sprung * impulse + stiffness * gap + damping * velocity = 0,  which with no stiffness, a damping of
// one and `sprung` at zero is a velocity constraint. This inverts its derivative by the impulse.
FORCE_INLINE void weigh_tether(joint_batch *batch) {
    wide damping = batch->tether.spring.damping;
    wide_vec2 diagonal = {batch->tether.sprung, batch->tether.sprung};
    batch->point_mass =
        point_mass(&batch->now, wide2_add_scaled(diagonal, credited_inverse_mass(batch), damping),
                   wide_mul(batch->inverse_mass.a.angular, damping), wide_mul(batch->inverse_mass.b.angular, damping));
}

// Body a takes its reaction where b's anchor is, not at its own. The two impulses then have no moment however far apart
// the anchors are, and friction acts against the bit of a that b is over.
FORCE_INLINE void reach_across_gap(joint_batch *batch) {
    batch->now.arm_a = wide2_add(batch->now.arm_a, batch->now.gap);
}

FORCE_INLINE wide most_point_inverse_mass(const joint_batch *batch) {
    return wide_add(pair_lightness(batch), arms_lightness(batch));
}

FORCE_INLINE void prepare_tether(joint_batch *batch, const joint_lanes *lanes) {
    wide h = wide_splat(lanes->impact ? 0 : lanes->timing->h);
    wide_body carried = carried_impulse(lanes);
    batch->point_impulse = carried.linear;
    batch->angular.impulse = carried.angular;
    batch->owed_a = batch->owed_b = wide_zero();
    reach_across_gap(batch);

    wide_row linear = GATHER_JOINTS(lanes, linear.hertz);
    wide_mask sprung = wide_greater(linear.x, wide_zero());
    axis_load load = {finite_inverse(pair_lightness(batch)), most_point_inverse_mass(batch), wide_zero()};
    wide_spring spring = make_spring(linear.x, linear.y, load, lanes->timing);
    batch->tether.sprung = wide_keep(sprung, wide_splat(1));
    batch->tether.spring = (wide_spring){spring.stiffness, wide_select(sprung, spring.damping, wide_splat(1))};
    batch->tether.max_impulse = wide_mul(linear.w, h);
    batch->tether.velocity = batch->tether.start_velocity = world_vector(lanes);
    weigh_tether(batch);

    // The axis works on the spin relative to the one asked for, so that a spring's damper does too.
    prepare_angular_axis(batch, lanes, finite_inverse(spin_inverse_mass(batch)), spin_inverse_mass(batch));
    batch->tether.spin = batch->angular.speed;
    batch->angular.speed = wide_zero();
    // The only limit that a tether has is a weld's lock, which has no cap.
    batch->tether.max_angular_impulse = wide_select(is_locked(&batch->angular), wide_splat(FLT_MAX),
                                                    wide_mul(GATHER_JOINTS(lanes, angular.hertz).w, h));
}

FORCE_INLINE void follow_tether(joint_batch *batch, solver_rows rows) {
    const anchor_layout before = batch->now;
    anchor_travel travel = follow_bodies(batch, rows);
    reach_across_gap(batch);
    note_what_is_owed(batch, &before);
    wide_vec2 velocity = batch->tether.start_velocity;
    batch->tether.velocity = wide2_add(velocity, wide2_rotate(travel.turn_a, velocity));
    batch->angle = wide_sub(travel.angle_b, travel.angle_a);
    weigh_tether(batch);
}

// Cutting the exact impulse down to the cap would leave it askew when the anchor is off centre. A step straight down
// the residual settles where the force opposes the slip, as friction does.
FORCE_INLINE wide_vec2 capped_impulse(const joint_batch *batch, wide_vec2 residual) {
    wide slope = wide_add_product(batch->tether.sprung, batch->tether.spring.damping, most_point_inverse_mass(batch));
    wide_vec2 impulse = wide2_sub_scaled(batch->point_impulse, residual, finite_inverse(slope));
    wide share = wide_mul(batch->tether.max_impulse, finite_inverse(wide2_length(impulse)));
    return wide2_scale(impulse, wide_min(share, wide_splat(1)));
}

// Returns the lanes in which the point is free to answer an angular impulse.
FORCE_INLINE wide_mask solve_tether_point(joint_batch *batch, wide_pair *v, bool relax) {
    wide_vec2 before = batch->point_impulse;
    wide_vec2 slip = wide2_sub(anchor_velocity(batch, *v), batch->tether.velocity);
    wide_vec2 residual =
        wide2_add_scaled(wide2_scale(before, batch->tether.sprung), slip, batch->tether.spring.damping);
    residual = wide2_add_scaled(residual, batch->now.gap, batch->tether.spring.stiffness);
    wide_vec2 impulse = wide2_sub(before, matrix_times(batch->point_mass, residual));
    wide_mask within = wide_less(wide2_length(impulse), batch->tether.max_impulse);
    impulse = wide2_select(within, impulse, capped_impulse(batch, residual));
    if (relax) {
        // A spring acts once in a sub-step.
        wide_mask sprung = wide_greater(batch->tether.sprung, wide_zero());
        impulse = wide2_select(sprung, before, impulse);
        within = mask_and(within, mask_not(sprung));
    }
    add_point_impulse(batch, v, wide2_sub(impulse, before));
    return within;
}

// As one block with the point in the lanes that are `joined`, and alone in the others.
FORCE_INLINE pivot_weight weigh_tether_pivot(const joint_batch *batch, wide_mask joined) {
    wide_vec2 answer = matrix_times(batch->point_mass, spin_response(batch));
    wide_vec2 coupling = wide2_scale(answer, wide_keep(joined, batch->tether.spring.damping));
    return weigh_pivot(batch, coupling, wide_mul(batch->tether.sprung, wide2_dot(coupling, answer)));
}

// Solves `axis`, which is the batch's or a copy, and returns the change in its impulse.
FORCE_INLINE wide turn_tether(const joint_batch *batch, axis_batch *axis, wide spin, pivot_weight pivot,
                              const substep *timing, bool relax) {
    wide before = axis->impulse;
    solve_axis(axis, angular_features(batch), (axis_state){batch->angle, spin, pivot.inverse_inertia, pivot.inertia},
               timing, relax);
    axis->impulse = wide_cap(axis->impulse, batch->tether.max_angular_impulse);
    return wide_sub(axis->impulse, before);
}

// The block holds only if the point's answer is within its cap, which takes a trial to find out.
FORCE_INLINE void solve_tether_angle(joint_batch *batch, wide_pair *v, wide_mask joined, const substep *timing,
                                     bool relax) {
    wide spin = wide_sub(wide_sub(v->b.angular, v->a.angular), batch->tether.spin);
    axis_batch trial = batch->angular;
    pivot_weight pivot = weigh_tether_pivot(batch, joined);
    wide_vec2 answer =
        wide2_sub_scaled(batch->point_impulse, pivot.coupling, turn_tether(batch, &trial, spin, pivot, timing, relax));
    pivot = weigh_tether_pivot(batch, mask_and(joined, wide_less(wide2_length(answer), batch->tether.max_impulse)));
    turn_about_pivot(batch, v, pivot.coupling, turn_tether(batch, &batch->angular, spin, pivot, timing, relax));
}

static void pass_over_tether(joint_batch *batch, solver_rows rows, const substep *timing, bool relax) {
    wide_pair v = gather_pair(batch, rows.velocities);
    if (!relax) pay_what_is_owed(batch, &v);
    wide_mask joined = solve_tether_point(batch, &v, relax);
    if (angular_features(batch)) solve_tether_angle(batch, &v, joined, timing, relax);
    scatter_pair(batch, rows.velocities, v);
}
