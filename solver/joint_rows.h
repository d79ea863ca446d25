// What the joints that are made of scalar rows share: see joint_single.h and joint_line.h. Part of joint_passes.h.
//
// A row is a Jacobian: its dot product with the two velocities is a speed, and its multiples are impulses.
#pragma once
#include "solver/joint_axis.h"

FORCE_INLINE bool is_line(joint_kind kind) { return kind == JOINT_SLIDER || kind == JOINT_WHEEL; }

FORCE_INLINE wide body_dot(wide_body a, wide_body b) {
    return wide_add_product(wide2_dot(a.linear, b.linear), a.angular, b.angular);
}
FORCE_INLINE wide_body body_product(wide_body a, wide_body b) {
    return (wide_body){{wide_mul(a.linear.x, b.linear.x), wide_mul(a.linear.y, b.linear.y)},
                       wide_mul(a.angular, b.angular)};
}
FORCE_INLINE wide_body body_add_scaled(wide_body a, wide_body b, wide k) {
    return (wide_body){wide2_add_scaled(a.linear, b.linear, k), wide_add_product(a.angular, b.angular, k)};
}

FORCE_INLINE wide_pair pair_zero(void) { return (wide_pair){{wide2_zero(), wide_zero()}, {wide2_zero(), wide_zero()}}; }
FORCE_INLINE wide pair_dot(wide_pair p, wide_pair q) { return wide_add(body_dot(p.a, q.a), body_dot(p.b, q.b)); }
FORCE_INLINE wide_pair pair_add_scaled(wide_pair p, wide_pair q, wide k) {
    return (wide_pair){body_add_scaled(p.a, q.a, k), body_add_scaled(p.b, q.b, k)};
}

// The change of velocity for an impulse.
FORCE_INLINE wide_pair response_to(const joint_batch *batch, wide_pair impulse) {
    return (wide_pair){body_product(batch->inverse_mass.a, impulse.a), body_product(batch->inverse_mass.b, impulse.b)};
}

FORCE_INLINE row_weight weight_of_row(wide inverse_mass) {
    return (row_weight){inverse_mass, finite_inverse(inverse_mass)};
}

FORCE_INLINE axis_state state_of_row(wide position, wide speed, row_weight weight) {
    return (axis_state){position, speed, weight.inverse_mass, weight.mass};
}

FORCE_INLINE void open_rows(joint_batch *batch, const joint_lanes *lanes) {
    batch->rows.ratio = GATHER_JOINTS(lanes, force).w;
    batch->rows.vector = batch->rows.start_vector = world_vector(lanes);
    batch->rows.applied = pair_zero();
    batch->angle = wide_zero();
}

FORCE_INLINE void prepare_linear_axis(joint_batch *batch, const joint_lanes *lanes, wide position, axis_load load) {
    const substep *timing = lanes->timing;
    prepare_axis(&batch->linear, lanes, offsetof(joint_constraint, linear), linear_features(batch), wide_zero(),
                 wide_zero(), load);
    if (lanes->impact)
        close_near_bounds(&batch->linear, position, AT_BOUND * timing->length_unit);
    else
        defer_far_bounds(&batch->linear, position, timing, timing->length_unit);
}

FORCE_INLINE void apply_along(joint_batch *batch, wide_pair *v, wide_pair action, wide impulse) {
    *v = pair_add_scaled(*v, response_to(batch, action), impulse);
    batch->rows.applied = pair_add_scaled(batch->rows.applied, action, impulse);
}

// The difference between the `total` of the impulses along the rows as they are now, and what has been applied already.
FORCE_INLINE wide_pair impulse_owed(const joint_batch *batch, wide_pair total) {
    return pair_add_scaled(total, batch->rows.applied, wide_splat(-1));
}

FORCE_INLINE void catch_up(joint_batch *batch, wide_pair total, wide_pair *v) {
    *v = pair_add_scaled(*v, response_to(batch, impulse_owed(batch, total)), wide_splat(1));
    batch->rows.applied = total;
}

// The velocities that a row's speed is read from.
FORCE_INLINE wide_pair credited_pair(const joint_batch *batch, wide_pair v) {
    v.b.linear = credited_velocity(batch, v.b.linear, batch->rows.applied.b.linear);
    return v;
}
