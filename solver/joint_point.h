// An impulse between two anchors, for hinges and tethers. Part of joint_passes.h.
#pragma once
#include "solver/joint_batch.h"

FORCE_INLINE bool is_point(joint_kind kind) { return kind == JOINT_HINGE || kind == JOINT_TETHER; }

// The velocity of b's anchor less that of a's.
FORCE_INLINE wide_vec2 anchor_velocity(const joint_batch *batch, wide_pair v) {
    const anchor_layout *now = &batch->now;
    wide_vec2 turning = {wide_sub_product(wide_mul(v.a.angular, now->arm_a.y), v.b.angular, now->arm_b.y),
                         wide_sub_product(wide_mul(v.b.angular, now->arm_b.x), v.a.angular, now->arm_a.x)};
    return wide2_add(credited_velocity(batch, wide2_sub(v.b.linear, v.a.linear), batch->point_impulse), turning);
}

// Gives b an angular impulse, and a the opposite of another.
FORCE_INLINE void twist(const joint_batch *batch, wide_pair *v, wide on_a, wide on_b) {
    v->a.angular = wide_sub_product(v->a.angular, batch->inverse_mass.a.angular, on_a);
    v->b.angular = wide_add_product(v->b.angular, batch->inverse_mass.b.angular, on_b);
}

// Gives b's anchor an impulse, and a's the opposite.
FORCE_INLINE void push_anchors(const joint_batch *batch, wide_pair *v, wide_vec2 impulse) {
    const wide_pair *inverse = &batch->inverse_mass;
    v->a.linear.x = wide_sub_product(v->a.linear.x, inverse->a.linear.x, impulse.x);
    v->a.linear.y = wide_sub_product(v->a.linear.y, inverse->a.linear.y, impulse.y);
    v->b.linear.x = wide_add_product(v->b.linear.x, inverse->b.linear.x, impulse.x);
    v->b.linear.y = wide_add_product(v->b.linear.y, inverse->b.linear.y, impulse.y);
    twist(batch, v, wide2_cross(batch->now.arm_a, impulse), wide2_cross(batch->now.arm_b, impulse));
}

FORCE_INLINE void add_point_impulse(joint_batch *batch, wide_pair *v, wide_vec2 impulse) {
    batch->point_impulse = wide2_add(batch->point_impulse, impulse);
    push_anchors(batch, v, impulse);
}

// The inverse of the matrix that takes an impulse to the change in anchor_velocity, for the inverse masses given. Its
// determinant is written as a sum of terms that are never negative, which keeps it exact for a small body on a long
// arm.
FORCE_INLINE symmetric_matrix point_mass(const anchor_layout *at, wide_vec2 linear, wide angular_a, wide angular_b) {
    wide_vec2 a = wide2_scale(at->arm_a, angular_a);
    wide_vec2 b = wide2_scale(at->arm_b, angular_b);
    wide turning_xx = wide_add_product(wide_mul(a.y, at->arm_a.y), b.y, at->arm_b.y);
    wide yy = wide_add(linear.y, wide_add_product(wide_mul(a.x, at->arm_a.x), b.x, at->arm_b.x));
    wide minus_xy = wide_add_product(wide_mul(a.x, at->arm_a.y), b.x, at->arm_b.y);
    wide skew = wide2_cross(at->arm_a, at->arm_b);
    wide determinant = wide_add_product(wide_add_product(wide_mul(linear.x, yy), linear.y, turning_xx),
                                        wide_mul(angular_a, skew), wide_mul(angular_b, skew));
    wide scale = finite_inverse(determinant);
    return (symmetric_matrix){wide_mul(yy, scale), wide_mul(minus_xy, scale),
                              wide_mul(wide_add(linear.x, turning_xx), scale)};
}

// The change in anchor_velocity for a unit of angular impulse, and so also the change in spin for a point impulse.
FORCE_INLINE wide_vec2 spin_response(const joint_batch *batch) {
    return wide2_turn_left(wide2_add_scaled(wide2_scale(batch->now.arm_a, batch->inverse_mass.a.angular),
                                            batch->now.arm_b, batch->inverse_mass.b.angular));
}

// The Schur complement of the point's matrix, plus `give` for a point that is not rigid. It is summed as squares, since
// the usual difference cancels to nothing for a small body on a long arm.
FORCE_INLINE pivot_weight weigh_pivot(const joint_batch *batch, wide_vec2 coupling, wide give) {
    wide twist_a = wide_sub(wide_splat(1), wide2_cross(batch->now.arm_a, coupling));
    wide twist_b = wide_sub(wide_splat(1), wide2_cross(batch->now.arm_b, coupling));
    wide sum = wide2_dot(credited_inverse_mass(batch), (wide_vec2){wide_square(coupling.x), wide_square(coupling.y)});
    sum = wide_add_product(sum, batch->inverse_mass.a.angular, wide_square(twist_a));
    sum = wide_add(wide_add_product(sum, batch->inverse_mass.b.angular, wide_square(twist_b)), give);
    return (pivot_weight){coupling, sum, finite_inverse(sum)};
}

FORCE_INLINE void turn_about_pivot(joint_batch *batch, wide_pair *v, wide_vec2 coupling, wide impulse) {
    twist(batch, v, impulse, impulse);
    add_point_impulse(batch, v, wide2_scale(coupling, wide_negate(impulse)));
}

// For the turning of the arms since they were as `before`.
FORCE_INLINE void note_what_is_owed(joint_batch *batch, const anchor_layout *before) {
    const anchor_layout *now = &batch->now;
    batch->owed_a = wide_add(batch->owed_a, wide2_cross(wide2_sub(now->arm_a, before->arm_a), batch->point_impulse));
    batch->owed_b = wide_add(batch->owed_b, wide2_cross(wide2_sub(now->arm_b, before->arm_b), batch->point_impulse));
}

FORCE_INLINE void pay_what_is_owed(joint_batch *batch, wide_pair *v) {
    twist(batch, v, batch->owed_a, batch->owed_b);
    batch->owed_a = batch->owed_b = wide_zero();
}

// The impulse on b. A batch with no angular feature never touches its angular axis.
FORCE_INLINE wide_body point_and_angular_impulse(const joint_batch *batch) {
    return (wide_body){batch->point_impulse, batch->features & AXIS_FEATURES ? batch->angular.impulse : wide_zero()};
}

FORCE_INLINE wide_pair warm_start_point(const joint_batch *batch, wide_pair v) {
    wide_body impulse = point_and_angular_impulse(batch);
    push_anchors(batch, &v, impulse.linear);
    twist(batch, &v, impulse.angular, impulse.angular);
    return v;
}
