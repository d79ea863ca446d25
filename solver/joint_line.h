// Sliders and wheels, which keep b's anchor on a line that is fixed in a. Part of joint_passes.h.
//
// Their rows are across the line, turning, and along it. Each one's impulse has an action: the row itself, less
// whatever would disturb the rigid rows before it (Gram-Schmidt). So one pass solves them all as a block.
#pragma once
#include "solver/joint_rows.h"

// A row, an action or an impulse. b has `linear` and `arm_b`, and a the opposites of `linear` and `arm_a`.
typedef struct line_row {
    wide_vec2 linear;
    wide arm_a, arm_b;
} line_row;

// An impulse or a speed for each of the three.
typedef struct line_values {
    wide across, turning, along;
} line_values;

FORCE_INLINE line_row row_toward(const joint_batch *batch, wide_vec2 direction) {
    return (line_row){direction, wide2_cross(wide2_add(batch->now.arm_a, batch->now.gap), direction),
                      wide2_cross(batch->now.arm_b, direction)};
}
FORCE_INLINE line_row row_across(const joint_batch *batch) {
    return row_toward(batch, wide2_turn_left(batch->rows.vector));
}
FORCE_INLINE line_row row_along(const joint_batch *batch) { return row_toward(batch, batch->rows.vector); }

FORCE_INLINE line_row row_less(line_row p, line_row q, wide k) {
    return (line_row){wide2_sub_scaled(p.linear, q.linear, k), wide_sub_product(p.arm_a, q.arm_a, k),
                      wide_sub_product(p.arm_b, q.arm_b, k)};
}

FORCE_INLINE wide row_dot(line_row p, line_row q) {
    return wide_add(wide2_dot(p.linear, q.linear), wide_add_product(wide_mul(p.arm_a, q.arm_a), p.arm_b, q.arm_b));
}

// Its dot product with a row is what a unit of impulse along `action` adds to that row's speed.
FORCE_INLINE line_row line_response(const joint_batch *batch, line_row action) {
    const wide_vec2 inverse_mass = credited_inverse_mass(batch);
    return (line_row){{wide_mul(inverse_mass.x, action.linear.x), wide_mul(inverse_mass.y, action.linear.y)},
                      wide_mul(batch->inverse_mass.a.angular, action.arm_a),
                      wide_mul(batch->inverse_mass.b.angular, action.arm_b)};
}

// A wheel turns freely, so nothing is taken out for that.
static void weigh_line(joint_kind kind, joint_batch *batch) {
    line_weights *weights = &batch->rows.line;
    const line_row across = row_across(batch);
    const line_row along = row_along(batch);
    const line_row by_across = line_response(batch, across);
    weights->across = weight_of_row(row_dot(across, by_across));
    weights->turning_across = wide_mul(wide_add(by_across.arm_a, by_across.arm_b), weights->across.mass);
    weights->along_across = wide_mul(row_dot(along, by_across), weights->across.mass);

    const line_row turning =
        row_less((line_row){wide2_zero(), wide_splat(1), wide_splat(1)}, across, weights->turning_across);
    const line_row by_turning = line_response(batch, turning);
    weights->turning = weight_of_row(row_dot(turning, by_turning));
    weights->coupling = row_dot(along, by_turning);
    weights->along_turning = kind == JOINT_SLIDER ? wide_mul(weights->coupling, weights->turning.mass) : wide_zero();

    line_row action = row_less(along, across, weights->along_across);
    if (kind == JOINT_SLIDER) action = row_less(action, turning, weights->along_turning);
    weights->along = weight_of_row(row_dot(action, line_response(batch, action)));
}

// The part of some impulses that only turns the bodies, once their actions are written out in rows.
FORCE_INLINE wide pure_turn(const joint_batch *batch, line_values impulses) {
    return wide_sub_product(impulses.turning, batch->rows.line.along_turning, impulses.along);
}

FORCE_INLINE wide_pair sum_of_actions(const joint_batch *batch, line_values impulses) {
    const line_weights *weights = &batch->rows.line;
    const wide turn = pure_turn(batch, impulses);
    const wide across = wide_sub_product(wide_sub_product(impulses.across, weights->along_across, impulses.along),
                                         weights->turning_across, turn);
    const wide_vec2 direction = batch->rows.vector;
    const line_row sum =
        row_toward(batch, wide2_add_scaled(wide2_scale(direction, impulses.along), wide2_turn_left(direction), across));
    return (wide_pair){{wide2_negate(sum.linear), wide_negate(wide_add(sum.arm_a, turn))},
                       {sum.linear, wide_add(sum.arm_b, turn)}};
}

FORCE_INLINE line_values line_impulses(const joint_batch *batch) {
    return (line_values){batch->rows.across_impulse, batch->angular.impulse, batch->linear.impulse};
}

FORCE_INLINE line_values line_speeds(const joint_batch *batch, wide_pair v) {
    const wide_vec2 slip = wide2_sub(
        wide2_add_scaled(v.b.linear, wide2_turn_left(batch->now.arm_b), v.b.angular),
        wide2_add_scaled(v.a.linear, wide2_turn_left(wide2_add(batch->now.arm_a, batch->now.gap)), v.a.angular));
    return (line_values){wide2_cross(batch->rows.vector, slip), wide_sub(v.b.angular, v.a.angular),
                         wide2_dot(batch->rows.vector, slip)};
}

// Splits the impulse on b among the actions.
FORCE_INLINE void carry_line_impulses(joint_batch *batch, wide_body carried) {
    const line_weights *weights = &batch->rows.line;
    const wide along = batch->linear.impulse = wide2_dot(carried.linear, batch->rows.vector);
    batch->angular.impulse = wide_add_product(carried.angular, weights->along_turning, along);
    const wide across = wide_add_product(wide2_cross(batch->rows.vector, carried.linear), weights->along_across, along);
    batch->rows.across_impulse = wide_add_product(across, weights->turning_across, batch->angular.impulse);
}

// Moves the line to within a mendable error of b's anchor, or for an impact right onto it.
FORCE_INLINE void defer_far_line(joint_batch *batch, const joint_lanes *lanes) {
    wide error = wide2_cross(batch->rows.vector, batch->start.gap);
    wide size = lanes->impact ? error : deferred_error(error, lanes->timing, lanes->timing->length_unit);
    const wide_vec2 shift = wide2_scale(wide2_turn_left(batch->rows.vector), size);
    batch->start.gap = wide2_sub(batch->start.gap, shift);
    batch->start.arm_a = wide2_add(batch->start.arm_a, shift);
    batch->now = batch->start;
}

static inline void prepare_line(joint_kind kind, joint_batch *batch, const joint_lanes *lanes) {
    open_rows(batch, lanes);
    defer_far_line(batch, lanes);
    weigh_line(kind, batch);
    carry_line_impulses(batch, carried_impulse(lanes));
    const line_weights *weights = &batch->rows.line;
    prepare_angular_axis(batch, lanes, weights->turning.mass, weights->turning.inverse_mass);
    const wide hard_depth = hard_depth_of(batch, lanes, AT_BOUND * lanes->timing->length_unit);
    prepare_linear_axis(batch, lanes, wide2_dot(batch->rows.vector, batch->now.gap),
                        (axis_load){weights->along.mass, weights->along.inverse_mass, hard_depth});
}

FORCE_INLINE void follow_line(joint_kind kind, joint_batch *batch, solver_rows rows) {
    const anchor_travel travel = follow_bodies(batch, rows);
    batch->angle = wide_sub(travel.angle_b, travel.angle_a);
    batch->rows.vector = wide2_add(batch->rows.start_vector, wide2_rotate(travel.turn_a, batch->rows.start_vector));
    weigh_line(kind, batch);
}

// Returns the change of its impulse.
FORCE_INLINE wide solve_across(joint_batch *batch, axis_state state, const substep *timing, bool relax) {
    wide change = wide_negate(wide_mul(state.mass, state.speed));
    if (!relax) {
        const softness soft = timing->joint;
        const wide rigid =
            wide_mul(state.mass, wide_add_product(state.speed, state.position, wide_splat(soft.bias_rate)));
        change = wide_sub_product(wide_mul(batch->rows.across_impulse, wide_splat(-soft.impulse_scale)), rigid,
                                  wide_splat(soft.mass_scale));
    }
    batch->rows.across_impulse = wide_add(batch->rows.across_impulse, change);
    return change;
}

// Returns the changes of the impulses. Only the speeds of the rows are kept up to date meanwhile.
FORCE_INLINE line_values solve_line(joint_batch *batch, line_values speeds, const substep *timing, bool relax) {
    const line_weights *weights = &batch->rows.line;
    line_values changes;
    axis_state across = state_of_row(wide2_cross(batch->rows.vector, batch->now.gap), speeds.across, weights->across);
    changes.across = solve_across(batch, across, timing, relax);
    const wide gain = wide_mul(across.inverse_mass, changes.across);
    across.speed = wide_add(across.speed, gain); // which no later impulse disturbs

    axis_state turning =
        state_of_row(batch->angle, wide_add_product(speeds.turning, weights->turning_across, gain), weights->turning);
    turning = apart_from(&batch->angular, turning, across, weights->turning_across);
    changes.turning = solve_axis(&batch->angular, angular_features(batch), turning, timing, relax);
    turning.speed = wide_add_product(turning.speed, turning.inverse_mass, changes.turning);
    turning.position = wide_keep(is_locked(&batch->angular), wide_sub(turning.position, batch->angular.lower));

    const wide speed = wide_add_product(wide_add_product(speeds.along, weights->along_across, gain), weights->coupling,
                                        changes.turning);
    axis_state along = state_of_row(wide2_dot(batch->rows.vector, batch->now.gap), speed, weights->along);
    along = apart_from(&batch->linear, along, across, weights->along_across);
    along = apart_from(&batch->linear, along, turning, weights->along_turning);
    changes.along = solve_axis(&batch->linear, linear_features(batch), along, timing, relax);
    return changes;
}

FORCE_INLINE void pass_over_line(joint_batch *batch, solver_rows rows, const substep *timing, bool relax) {
    wide_pair v = gather_pair(batch, rows.velocities);
    if (!relax) catch_up(batch, sum_of_actions(batch, line_impulses(batch)), &v);
    const line_values changes = solve_line(batch, line_speeds(batch, credited_pair(batch, v)), timing, relax);
    apply_along(batch, &v, sum_of_actions(batch, changes), wide_splat(1));
    scatter_pair(batch, rows.velocities, v);
}
