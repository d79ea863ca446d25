// Joints of a single row: distances, pulleys and gears. Part of joint_passes.h.
#pragma once
#include "solver/joint_rows.h"

// The row for the speed of the point at `arm` along `direction`.
FORCE_INLINE wide_body point_row(wide_vec2 arm, wide_vec2 direction) {
    return (wide_body){direction, wide2_cross(arm, direction)};
}

// A span that is too short to have a direction is taken to hang down the y axis.
FORCE_INLINE wide_vec2 direction_of(wide_vec2 span, wide length) {
    return wide2_select(wide_greater(wide_square(length), wide_splat(FLT_MIN)),
                        wide2_scale(span, finite_inverse(length)), (wide_vec2){wide_zero(), wide_splat(-1)});
}

FORCE_INLINE void find_single_row(joint_kind kind, const joint_batch *batch, single_row *found) {
    const anchor_layout *now = &batch->now;
    const wide ratio = batch->rows.ratio;
    if (kind == JOINT_GEAR) {
        found->row = (wide_pair){{wide2_zero(), wide_negate(ratio)}, {wide2_zero(), wide_splat(1)}};
        found->position = batch->angle;
        return;
    }
    const wide length = wide2_length(now->gap);
    const wide_vec2 direction = direction_of(now->gap, length);
    if (kind == JOINT_DISTANCE) {
        found->row = (wide_pair){point_row(now->arm_a, wide2_negate(direction)), point_row(now->arm_b, direction)};
        found->position = length;
        return;
    }
    const wide length_a = wide2_length(batch->rows.vector);
    found->row = (wide_pair){point_row(now->arm_a, direction_of(batch->rows.vector, length_a)),
                             point_row(now->arm_b, wide2_scale(direction, ratio))};
    found->position = wide_add_product(length_a, length, ratio);
}

static void weigh_single(joint_kind kind, joint_batch *batch) {
    single_row *single = &batch->rows.single;
    find_single_row(kind, batch, single);
    const wide credit = wide2_dot(batch->locked_credit, body_product(single->row.b, single->row.b).linear);
    single->weight = weight_of_row(wide_add(pair_dot(single->row, response_to(batch, single->row)), credit));
}

FORCE_INLINE wide_pair single_total(joint_kind kind, const joint_batch *batch) {
    return pair_add_scaled(pair_zero(), batch->rows.single.row,
                           kind == JOINT_GEAR ? batch->angular.impulse : batch->linear.impulse);
}

// For a pulley, the gap runs from b's pulley to its anchor.
FORCE_INLINE void place_pulleys(joint_batch *batch, const joint_lanes *lanes) {
    lane_vectors arms_a, arms_b, spans_a, spans_b;
    spill_vectors(&arms_a, batch->start.arm_a);
    spill_vectors(&arms_b, batch->start.arm_b);
    for (size_t lane = 0; lane < LANES; lane++) {
        const joint_constraint *joint = lanes->joints[lane];
        set_lane(&spans_a, lane, difference(lane_anchor(lanes->poses_a, &arms_a, lane), joint->pulleys[0]));
        set_lane(&spans_b, lane, difference(lane_anchor(lanes->poses_b, &arms_b, lane), joint->pulleys[1]));
    }
    batch->rows.vector = batch->rows.start_vector = load_vectors(&spans_a);
    batch->now.gap = batch->start.gap = load_vectors(&spans_b);
}

// The mass along a rope varies as the bodies turn, so its spring goes by the mass of their centres. Its stop has no
// rigid part, which would add up along a chain of ropes.
FORCE_INLINE axis_load rope_load(const joint_batch *batch) {
    const wide_pair *inverse = &batch->inverse_mass;
    wide weight_b = wide_square(batch->rows.ratio);
    wide centres = wide_add_product(lightness(inverse->a), weight_b, lightness(inverse->b));
    wide arms = wide_add_product(arm_lightness(inverse->a, batch->now.arm_a), weight_b,
                                 arm_lightness(inverse->b, batch->now.arm_b));
    return (axis_load){finite_inverse(wide_select(wide_greater(centres, wide_zero()), centres, arms)),
                       wide_add(centres, arms), wide_zero()};
}

static inline void prepare_single(joint_kind kind, joint_batch *batch, const joint_lanes *lanes) {
    open_rows(batch, lanes);
    if (kind == JOINT_PULLEY) place_pulleys(batch, lanes);
    weigh_single(kind, batch);
    const single_row *single = &batch->rows.single;
    const wide_body carried = carried_impulse(lanes);
    batch->angular.impulse = carried.angular;
    if (kind == JOINT_GEAR) {
        prepare_angular_axis(batch, lanes, single->weight.mass, single->weight.inverse_mass);
        return;
    }
    const wide_vec2 direction = single->row.b.linear;
    batch->linear.impulse =
        wide_mul(wide2_dot(carried.linear, direction), finite_inverse(wide2_dot(direction, direction)));
    prepare_linear_axis(batch, lanes, single->position, rope_load(batch));
}

FORCE_INLINE void follow_single(joint_kind kind, joint_batch *batch, solver_rows rows) {
    const anchor_travel travel = follow_bodies(batch, rows);
    batch->angle = wide_sub_product(travel.angle_b, batch->rows.ratio, travel.angle_a);
    if (kind == JOINT_PULLEY) {
        batch->rows.vector = wide2_add(batch->rows.start_vector, travel.a);
        batch->now.gap = wide2_add(batch->start.gap, travel.b);
    }
    weigh_single(kind, batch);
}

static void pass_over_single(joint_kind kind, joint_batch *batch, solver_rows rows, const substep *timing, bool relax) {
    const single_row *single = &batch->rows.single;
    wide_pair v = gather_pair(batch, rows.velocities);
    if (!relax) catch_up(batch, single_total(kind, batch), &v);
    const axis_state state =
        state_of_row(single->position, pair_dot(single->row, credited_pair(batch, v)), single->weight);
    axis_batch *axis = kind == JOINT_GEAR ? &batch->angular : &batch->linear;
    const uint32_t features = kind == JOINT_GEAR ? angular_features(batch) : linear_features(batch);
    apply_along(batch, &v, single->row, solve_axis(axis, features, state, timing, relax));
    scatter_pair(batch, rows.velocities, v);
}
