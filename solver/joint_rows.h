// Joints made of scalar rows: sliders, wheels, distances, pulleys and gears. Part of joint_passes.h.
//
// A row is a Jacobian: its dot product with the two velocities is a speed, and its multiples are impulses.
#pragma once
#include "solver/joint_axis.h"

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

// The change in one row's speed for a unit of impulse along another.
FORCE_INLINE wide row_product(const joint_batch *batch, wide_pair p, wide_pair q) {
    wide credit = wide2_dot(batch->locked_credit, body_product(p.b, q.b).linear);
    return wide_add(pair_dot(p, response_to(batch, q)), credit);
}

// The row for the speed of the point at `arm` along `direction`.
FORCE_INLINE wide_body point_row(wide_vec2 arm, wide_vec2 direction) {
    return (wide_body){direction, wide2_cross(arm, direction)};
}

// The row for b's anchor along a direction that is fixed in a.
FORCE_INLINE wide_pair line_row(const joint_batch *batch, wide_vec2 direction) {
    return (wide_pair){point_row(wide2_add(batch->now.arm_a, batch->now.gap), wide2_negate(direction)),
                       point_row(batch->now.arm_b, direction)};
}

FORCE_INLINE wide_pair turning_row(wide ratio) {
    return (wide_pair){{wide2_zero(), wide_negate(ratio)}, {wide2_zero(), wide_splat(1)}};
}

// A span that is too short to have a direction is taken to hang down the y axis.
FORCE_INLINE wide_vec2 direction_of(wide_vec2 span, wide length) {
    return wide2_select(wide_greater(wide_square(length), wide_splat(FLT_MIN)),
                        wide2_scale(span, finite_inverse(length)), (wide_vec2){wide_zero(), wide_splat(-1)});
}

FORCE_INLINE bool is_line(joint_kind kind) { return kind == JOINT_SLIDER || kind == JOINT_WHEEL; }

// The row of the axis that every such joint has: a gear's angular one, and the others' linear one.
typedef struct main_row {
    wide_pair row;
    wide position;
} main_row;

FORCE_INLINE axis_batch *main_axis(joint_kind kind, joint_batch *batch) {
    return kind == JOINT_GEAR ? &batch->angular : &batch->linear;
}

FORCE_INLINE main_row find_main_row(joint_kind kind, const joint_batch *batch) {
    const anchor_layout *now = &batch->now;
    if (kind == JOINT_GEAR) return (main_row){turning_row(batch->rows.ratio), batch->angle};
    if (is_line(kind)) return (main_row){line_row(batch, batch->rows.vector), wide2_dot(batch->rows.vector, now->gap)};
    wide length = wide2_length(now->gap);
    wide_vec2 direction = direction_of(now->gap, length);
    if (kind == JOINT_DISTANCE)
        return (main_row){{point_row(now->arm_a, wide2_negate(direction)), point_row(now->arm_b, direction)}, length};
    wide length_a = wide2_length(batch->rows.vector);
    return (main_row){{point_row(now->arm_a, direction_of(batch->rows.vector, length_a)),
                       point_row(now->arm_b, wide2_scale(direction, batch->rows.ratio))},
                      wide_add_product(length_a, length, batch->rows.ratio)};
}

// A row with its inverse mass and mass, and the way that its impulses act. That is the row itself, less whatever would
// disturb the rigid rows before it (Gram-Schmidt), so one pass solves them all as a block.
typedef struct weighed_row {
    wide_pair row, action;
    wide inverse_mass, mass;
} weighed_row;

FORCE_INLINE weighed_row weigh_row(const joint_batch *batch, wide_pair row, wide_pair action) {
    wide inverse_mass = row_product(batch, action, action);
    return (weighed_row){row, action, inverse_mass, finite_inverse(inverse_mass)};
}

// How much of `rigid`'s action there is in `row`.
FORCE_INLINE wide share_along(const joint_batch *batch, wide_pair row, const weighed_row *rigid) {
    return wide_mul(row_product(batch, row, rigid->action), rigid->mass);
}

// The rows of a joint. Only a line has the first two. A batch keeps the impulses along their actions.
typedef struct row_system {
    weighed_row across, turning, main;
    wide position;                                  // along the main row
    wide turning_across, main_across, main_turning; // what was taken out of each row to make its action
} row_system;

FORCE_INLINE void form_line(joint_kind kind, const joint_batch *batch, wide_pair along, row_system *system) {
    wide_pair across = line_row(batch, wide2_turn_left(batch->rows.vector));
    wide_pair turning = turning_row(wide_splat(1));
    system->across = weigh_row(batch, across, across);
    system->turning_across = share_along(batch, turning, &system->across);
    system->turning = weigh_row(batch, turning, pair_add_scaled(turning, across, wide_negate(system->turning_across)));
    system->main_across = share_along(batch, along, &system->across);
    system->main_turning = kind == JOINT_SLIDER ? share_along(batch, along, &system->turning) : wide_zero();
    wide_pair action = pair_add_scaled(along, across, wide_negate(system->main_across));
    system->main =
        weigh_row(batch, along, pair_add_scaled(action, system->turning.action, wide_negate(system->main_turning)));
}

static void form_rows(joint_kind kind, const joint_batch *batch, row_system *system) {
    main_row found = find_main_row(kind, batch);
    system->position = found.position;
    if (is_line(kind))
        form_line(kind, batch, found.row, system);
    else
        system->main = weigh_row(batch, found.row, found.row);
}

FORCE_INLINE wide_pair total_impulse(joint_kind kind, const joint_batch *batch, const row_system *system) {
    wide main_impulse = kind == JOINT_GEAR ? batch->angular.impulse : batch->linear.impulse;
    wide_pair total = pair_add_scaled(pair_zero(), system->main.action, main_impulse);
    if (!is_line(kind)) return total;
    total = pair_add_scaled(total, system->turning.action, batch->angular.impulse);
    return pair_add_scaled(total, system->across.action, batch->rows.across_impulse);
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
    batch->rows.start_vector = load_vectors(&spans_a);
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

// Splits the impulse on b among the actions.
FORCE_INLINE void carry_impulses(joint_kind kind, joint_batch *batch, const row_system *system, wide_body carried) {
    batch->angular.impulse = carried.angular;
    if (kind == JOINT_GEAR) return;
    wide_vec2 direction = system->main.row.b.linear;
    wide along = wide_mul(wide2_dot(carried.linear, direction), finite_inverse(wide2_dot(direction, direction)));
    batch->linear.impulse = along;
    if (!is_line(kind)) return;
    batch->angular.impulse = wide_add_product(carried.angular, system->main_turning, along);
    wide across = wide_add_product(wide2_cross(direction, carried.linear), system->main_across, along);
    batch->rows.across_impulse = wide_add_product(across, system->turning_across, batch->angular.impulse);
}

// Brings b's anchor to within a mendable error of its line, or for an impact right onto it.
FORCE_INLINE void defer_far_line(joint_batch *batch, const joint_lanes *lanes) {
    wide error = wide2_cross(batch->rows.vector, batch->start.gap);
    wide shift = lanes->impact ? error : deferred_error(error, lanes->timing, lanes->timing->length_unit);
    batch->now.gap = batch->start.gap = wide2_sub_scaled(batch->start.gap, wide2_turn_left(batch->rows.vector), shift);
}

static inline void prepare_rows(joint_kind kind, joint_batch *batch, const joint_lanes *lanes) {
    batch->rows.ratio = GATHER_JOINTS(lanes, force).w;
    batch->rows.start_vector = world_vector(lanes);
    if (kind == JOINT_PULLEY) place_pulleys(batch, lanes);
    batch->rows.vector = batch->rows.start_vector;
    if (is_line(kind)) defer_far_line(batch, lanes);
    batch->rows.applied = pair_zero();
    batch->angle = wide_zero();

    row_system system;
    form_rows(kind, batch, &system);
    carry_impulses(kind, batch, &system, carried_impulse(lanes));
    if (kind == JOINT_GEAR || is_line(kind)) {
        const weighed_row *turning = kind == JOINT_GEAR ? &system.main : &system.turning;
        prepare_angular_axis(batch, lanes, turning->mass, turning->inverse_mass);
    }
    if (kind == JOINT_GEAR) return;
    float tolerance = AT_BOUND * lanes->timing->length_unit;
    axis_load load =
        is_line(kind) ? (axis_load){system.main.mass, system.main.inverse_mass, hard_depth_of(batch, lanes, tolerance)}
                      : rope_load(batch);
    prepare_axis(&batch->linear, lanes, offsetof(joint_constraint, linear), linear_features(batch), wide_zero(),
                 wide_zero(), load);
    if (lanes->impact)
        close_near_bounds(&batch->linear, system.position, tolerance);
    else
        defer_far_bounds(&batch->linear, system.position, lanes->timing, lanes->timing->length_unit);
}

FORCE_INLINE void follow_rows(joint_kind kind, joint_batch *batch, solver_rows rows) {
    anchor_travel travel = follow_bodies(batch, rows);
    wide_vec2 vector = batch->rows.start_vector;
    batch->angle = wide_sub_product(travel.angle_b, batch->rows.ratio, travel.angle_a);
    batch->rows.vector = wide2_add(vector, kind == JOINT_PULLEY ? travel.a : wide2_rotate(travel.turn_a, vector));
    if (kind == JOINT_PULLEY) batch->now.gap = wide2_add(batch->start.gap, travel.b);
}

FORCE_INLINE void apply_along(joint_batch *batch, wide_pair *v, wide_pair action, wide impulse) {
    *v = pair_add_scaled(*v, response_to(batch, action), impulse);
    batch->rows.applied = pair_add_scaled(batch->rows.applied, action, impulse);
}

// The difference between the impulses along the rows as they are now, and what has been applied already.
FORCE_INLINE wide_pair impulse_owed(joint_kind kind, const joint_batch *batch, const row_system *system) {
    return pair_add_scaled(total_impulse(kind, batch, system), batch->rows.applied, wide_splat(-1));
}

FORCE_INLINE void catch_up(joint_kind kind, joint_batch *batch, const row_system *system, wide_pair *v) {
    apply_along(batch, v, impulse_owed(kind, batch, system), wide_splat(1));
}

FORCE_INLINE wide row_speed(const joint_batch *batch, wide_pair row, wide_pair v) {
    v.b.linear = credited_velocity(batch, v.b.linear, batch->rows.applied.b.linear);
    return pair_dot(row, v);
}

FORCE_INLINE void solve_across(joint_batch *batch, const weighed_row *across, wide_pair *v, const substep *timing,
                               bool relax) {
    softness soft = relax ? (softness){0, 1, 0} : timing->joint;
    wide error = wide2_cross(batch->rows.vector, batch->now.gap);
    wide rigid =
        wide_mul(across->mass, wide_add_product(row_speed(batch, across->row, *v), error, wide_splat(soft.bias_rate)));
    wide change = wide_sub_product(wide_mul(batch->rows.across_impulse, wide_splat(-soft.impulse_scale)), rigid,
                                   wide_splat(soft.mass_scale));
    batch->rows.across_impulse = wide_add(batch->rows.across_impulse, change);
    apply_along(batch, v, across->action, change);
}

FORCE_INLINE axis_state row_state(const joint_batch *batch, const weighed_row *row, wide position, wide_pair v) {
    return (axis_state){position, row_speed(batch, row->row, v), row->inverse_mass, row->mass};
}

// Solves the rows that keep b on its line, and returns the state of the axis along it.
FORCE_INLINE axis_state solve_line(joint_batch *batch, const row_system *system, wide_pair *v, const substep *timing,
                                   bool relax) {
    solve_across(batch, &system->across, v, timing, relax);
    // No later impulse disturbs this row.
    const axis_state across = row_state(batch, &system->across, wide2_cross(batch->rows.vector, batch->now.gap), *v);
    axis_state turning = apart_from(&batch->angular, row_state(batch, &system->turning, batch->angle, *v), across,
                                    system->turning_across);
    const wide change = solve_axis(&batch->angular, angular_features(batch), turning, timing, relax);
    apply_along(batch, v, system->turning.action, change);
    turning.speed = wide_add_product(turning.speed, turning.inverse_mass, change);
    turning.position = wide_keep(is_locked(&batch->angular), wide_sub(turning.position, batch->angular.lower));
    const axis_state along = row_state(batch, &system->main, system->position, *v);
    return apart_from(&batch->linear, apart_from(&batch->linear, along, across, system->main_across), turning,
                      system->main_turning);
}

static void pass_over_rows(joint_kind kind, joint_batch *batch, solver_rows rows, const substep *timing, bool relax) {
    row_system system;
    form_rows(kind, batch, &system);
    wide_pair v = gather_pair(batch, rows.velocities);
    if (!relax) catch_up(kind, batch, &system, &v);
    const axis_state state = is_line(kind) ? solve_line(batch, &system, &v, timing, relax)
                                           : row_state(batch, &system.main, system.position, v);
    uint32_t features = kind == JOINT_GEAR ? angular_features(batch) : linear_features(batch);
    apply_along(batch, &v, system.main.action, solve_axis(main_axis(kind, batch), features, state, timing, relax));
    scatter_pair(batch, rows.velocities, v);
}

FORCE_INLINE wide_pair warm_start_rows(joint_kind kind, joint_batch *batch, wide_pair v) {
    row_system system;
    form_rows(kind, batch, &system);
    catch_up(kind, batch, &system, &v);
    return v;
}

// The impulse on b's anchor, and the angular impulse apart from that.
FORCE_INLINE wide_body rows_impulse(joint_kind kind, const joint_batch *batch) {
    row_system system;
    form_rows(kind, batch, &system);
    wide_vec2 linear = total_impulse(kind, batch, &system).b.linear;
    if (is_line(kind))
        return (wide_body){linear,
                           wide_sub_product(batch->angular.impulse, system.main_turning, batch->linear.impulse)};
    return (wide_body){linear, kind == JOINT_GEAR ? batch->angular.impulse : wide_zero()};
}
