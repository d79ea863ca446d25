// Hinges and rigid welds. Part of joint_passes.h.
//
// The angular axis is solved as one block with the point. Each angular impulse comes with the point impulse that keeps
// the anchors together, so it meets the true inertia about the pivot, and
// the two do not disturb each other.
#pragma once
#include "solver/joint_axis.h"
#include "solver/joint_point.h"

// In radii of gyration: see reach_across.
#define WIDEST_REACH 1.0F

FORCE_INLINE void weigh_hinge(joint_batch *batch) {
    batch->point_mass = point_mass(&batch->now, credited_inverse_mass(batch), batch->inverse_mass.a.angular,
                                   batch->inverse_mass.b.angular);
    if (angular_features(batch))
        batch->hinge = weigh_pivot(batch, matrix_times(batch->point_mass, spin_response(batch)), wide_zero());
}

// Between two free bodies the inertia about the pivot varies with the angle, so the spring goes by that at its target.
static void tune_hinge_spring(joint_batch *batch, const joint_lanes *lanes) {
    wide_vec2 arm = batch->now.arm_b;
    batch->now.arm_b = wide2_add(arm, wide2_rotate(turn_through(batch->angular.target), arm));
    weigh_hinge(batch);
    wide inertia = batch->hinge.inertia;
    batch->now.arm_b = arm;
    weigh_hinge(batch);
    wide_row row = GATHER_JOINTS(lanes, angular.hertz);
    batch->angular.spring =
        make_spring(row.x, row.y, (axis_load){inertia, batch->hinge.inverse_inertia, wide_zero()}, lanes->timing);
}

// Both bodies take the impulse at one anchor. At two it would have a moment, and a linkage would spin itself up. The
// body that is harder to turn reaches across, unless the gap is so wide that the longer arm would shake it.
FORCE_INLINE void reach_across(const joint_batch *batch, anchor_layout *at, wide_vec2 gap) {
    const wide a = batch->inverse_mass.a.angular;
    const wide b = batch->inverse_mass.b.angular;
    const wide_mask is_narrow =
        wide_less_equal(wide_mul(wide_min(a, b), wide2_dot(gap, gap)),
                        wide_mul(pair_lightness(batch), wide_splat(WIDEST_REACH * WIDEST_REACH)));
    const wide_mask by_a = wide_less_equal(a, b);
    at->arm_a = wide2_select(mask_and(is_narrow, by_a), wide2_add(at->arm_a, gap), at->arm_a);
    at->arm_b = wide2_select(mask_and(is_narrow, mask_not(by_a)), wide2_sub(at->arm_b, gap), at->arm_b);
}

// Narrows a gap to a mendable error.
FORCE_INLINE void defer_wide_gap(joint_batch *batch, const substep *timing) {
    wide mendable = mendable_error(timing, timing->length_unit);
    wide_vec2 gap = batch->start.gap;
    wide_mask too_wide = wide_greater(wide2_dot(gap, gap), wide_square(mendable));
    if (!mask_any(too_wide)) return;
    wide size = wide2_length(gap);
    wide share = wide_mul(wide_sub(size, deferred_error(size, timing, timing->length_unit)), finite_inverse(size));
    batch->start.gap = wide2_select(too_wide, wide2_scale(gap, share), gap);
    reach_across(batch, &batch->start, wide2_sub(gap, batch->start.gap));
    batch->now = batch->start;
}

FORCE_INLINE void prepare_hinge(joint_batch *batch, const joint_lanes *lanes) {
    wide_body carried = carried_impulse(lanes);
    batch->point_impulse = carried.linear;
    batch->owed_a = batch->owed_b = wide_zero();
    if (lanes->impact)
        batch->now.gap = batch->start.gap = wide2_zero(); // it would only blur whether the joint is at a stop
    else
        defer_wide_gap(batch, lanes->timing);
    reach_across(batch, &batch->now, batch->now.gap);
    weigh_hinge(batch);
    if (!angular_features(batch)) return;
    batch->angular.impulse = carried.angular;
    prepare_angular_axis(batch, lanes, batch->hinge.inertia, batch->hinge.inverse_inertia);
    if (batch->features & FEATURE_SPRING) tune_hinge_spring(batch, lanes);
}

FORCE_INLINE void follow_hinge(joint_batch *batch, solver_rows rows) {
    const anchor_layout before = batch->now;
    anchor_travel travel = follow_bodies(batch, rows);
    reach_across(batch, &batch->now, batch->now.gap);
    note_what_is_owed(batch, &before);
    if (angular_features(batch)) batch->angle = wide_sub(travel.angle_b, travel.angle_a);
    weigh_hinge(batch);
}

// The point impulse that its softness acts on. That leaves out what goes with the angular impulse, so a motor does not
// open the gap. On a hard stop the bodies cannot turn, so the point gives only as their centres would, and a torque
// into the stop does not open it either.
FORCE_INLINE wide_vec2 yielding_impulse(const joint_batch *batch) {
    wide_vec2 impulse = batch->point_impulse;
    if (!angular_features(batch)) return impulse;
    wide_vec2 uncoupled = wide2_add_scaled(impulse, batch->hinge.coupling, batch->angular.impulse);
    wide_mask stopped = is_at_hard_stop(&batch->angular, batch->angle);
    if (!mask_any(stopped)) return uncoupled;
    wide_vec2 inverse_mass = credited_inverse_mass(batch);
    wide_vec2 sliding = {wide_mul(inverse_mass.x, impulse.x), wide_mul(inverse_mass.y, impulse.y)};
    return wide2_select(stopped, matrix_times(batch->point_mass, sliding), uncoupled);
}

FORCE_INLINE void solve_hinge_angle(joint_batch *batch, wide_pair *v, wide_vec2 yielding, const substep *timing,
                                    bool relax) {
    const wide_mask apart = is_measured_apart(&batch->angular);
    const wide given = wide2_dot(batch->hinge.coupling, batch->now.gap);
    wide lost_spin = wide2_dot(batch->hinge.coupling, anchor_velocity(batch, *v));
    if (!relax && mask_any(mask_not(apart))) {
        // The point is solved next, so a hard stop works on the spin that that will leave.
        const softness soft = timing->joint;
        const wide mending =
            wide_mul(wide_add_product(lost_spin, given, wide_splat(soft.bias_rate)), wide_splat(soft.mass_scale));
        lost_spin = wide_select(
            apart, lost_spin,
            wide_add_product(mending, wide2_dot(spin_response(batch), yielding), wide_splat(soft.impulse_scale)));
    }
    axis_state state = {wide_sub(batch->angle, wide_keep(apart, given)),
                        wide_sub(wide_sub(v->b.angular, v->a.angular), lost_spin), batch->hinge.inverse_inertia,
                        batch->hinge.inertia};
    turn_about_pivot(batch, v, batch->hinge.coupling,
                     solve_axis(&batch->angular, angular_features(batch), state, timing, relax));
}

// An anchor moves on a circle, and so in a sub-step falls inside its tangent at this rate times its arm. Without it a
// flipper's pivot would open by a tenth of its arm. The series holds up to a radian.
FORCE_INLINE wide curving_rate(wide spin, const substep *timing) {
    return wide_min(wide_mul(wide_square(spin), wide_splat(0.5F * timing->h)), wide_splat(0.5F * timing->inverse_h));
}

FORCE_INLINE void solve_hinge_point(joint_batch *batch, wide_pair *v, wide_vec2 yielding, const substep *timing) {
    const anchor_layout *now = &batch->now;
    wide mass_scale = wide_splat(timing->joint.mass_scale);
    wide_vec2 drift = wide2_add_scaled(anchor_velocity(batch, *v), now->gap, wide_splat(timing->joint.bias_rate));
    wide_vec2 leak = wide2_scale(yielding, wide_splat(-timing->joint.impulse_scale));
    wide_vec2 impulse = wide2_sub_scaled(leak, matrix_times(batch->point_mass, drift), mass_scale);
    // The curve goes by the spins after that impulse: before it, a small body on a long arm may have any spin at all.
    wide_pair next = *v;
    twist(batch, &next, wide2_cross(now->arm_a, impulse), wide2_cross(now->arm_b, impulse));
    wide_vec2 curving = wide2_sub(wide2_scale(now->arm_a, curving_rate(next.a.angular, timing)),
                                  wide2_scale(now->arm_b, curving_rate(next.b.angular, timing)));
    add_point_impulse(batch, v, wide2_sub_scaled(impulse, matrix_times(batch->point_mass, curving), mass_scale));
}

FORCE_INLINE void relax_hinge_point(joint_batch *batch, wide_pair *v) {
    add_point_impulse(batch, v, wide2_negate(matrix_times(batch->point_mass, anchor_velocity(batch, *v))));
}

// One or two batches, stage by stage: one alone is a single chain of dependent operations.
FORCE_INLINE void pass_over_hinges(joint_batch *batches, uint32_t count, solver_rows rows, const substep *timing,
                                   bool follows, bool relax) {
    wide_pair v[2];
    wide_vec2 yielding[2];
    UNROLL
    for (uint32_t i = 0; i < count; i++)
        if (follows) follow_hinge(&batches[i], rows);
    UNROLL
    for (uint32_t i = 0; i < count; i++) {
        v[i] = gather_pair(&batches[i], rows.velocities);
        yielding[i] = relax ? wide2_zero() : yielding_impulse(&batches[i]);
        if (!relax) pay_what_is_owed(&batches[i], &v[i]);
    }
    UNROLL
    for (uint32_t i = 0; i < count; i++)
        if (angular_features(&batches[i])) solve_hinge_angle(&batches[i], &v[i], yielding[i], timing, relax);
    UNROLL
    for (uint32_t i = 0; i < count; i++) {
        if (relax)
            relax_hinge_point(&batches[i], &v[i]);
        else
            solve_hinge_point(&batches[i], &v[i], yielding[i], timing);
    }
    UNROLL
    for (uint32_t i = 0; i < count; i++) scatter_pair(&batches[i], rows.velocities, v[i]);
}
