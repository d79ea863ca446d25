// A batch of joints, and the geometry that every kind shares. Part of joint_passes.h.
#pragma once
#include "base/simd_turn.h"
#include "solver/joint.h"

// A joint treats an axis along which both of its bodies are locked as if it gave way, with this share of the inverse
// mass of a free one. Its matrix then always has an inverse, and at a dead centre its impulse stays bounded.
#define LOCKED_SHARE 1e-3F

// A velocity, an impulse, an inverse mass or a Jacobian.
typedef struct wide_body {
    wide_vec2 linear;
    wide angular;
} wide_body;

typedef struct wide_pair {
    wide_body a, b;
} wide_pair;

typedef struct symmetric_matrix {
    wide xx, xy, yy;
} symmetric_matrix;

// From each centre of mass to its anchor, and from a's anchor to b's.
typedef struct anchor_layout {
    wide_vec2 arm_a, arm_b, gap;
} anchor_layout;

// A spring whose impulse over a sub-step is -(stiffness * stretch + damping * speed after the impulse).
typedef struct wide_spring {
    wide stiffness, damping;
} wide_spring;

// How two bodies turn about their anchors. An angular impulse times minus `coupling` is the point impulse that goes
// with it.
typedef struct pivot_weight {
    wide_vec2 coupling;
    wide inverse_inertia, inertia;
} pivot_weight;

typedef struct row_weight {
    wide inverse_mass, mass;
} row_weight;

// The one row of a distance, a pulley or a gear.
typedef struct single_row {
    wide_pair row;
    wide position;
    row_weight weight;
} single_row;

// Of the actions of a slider or a wheel: see joint_line.h.
typedef struct line_weights {
    row_weight across, turning, along;
    wide turning_across, along_across, along_turning; // what is taken out of each row to make its action
    wide coupling;                                    // what a unit of turning impulse adds to the speed along the line
} line_weights;

// A limit, a motor and a spring along one axis.
typedef struct axis_batch {
    wide impulse; // of all three
    wide lower, upper;
    wide hard_depth; // see AT_BOUND
    wide stop;       // the limit's part of the last `solve`
    wide speed, max_impulse;
    wide spring_impulse, target;
    wide_spring spring;
} axis_batch;

// Members are in the order of how many joints need them: a plain hinge stops at `joints`.
typedef struct joint_batch {
    uint32_t offsets_a[LANES], offsets_b[LANES]; // of the rows, in bytes
    wide_pair inverse_mass;
    anchor_layout now;
    wide_vec2 locked_credit; // see LOCKED_SHARE; zero along a free axis
    wide_vec2 point_impulse;
    symmetric_matrix point_mass;
    wide owed_a, owed_b; // angular impulse that the integrator's repeat leaves out, since the arms have turned
    uint32_t features;   // of all lanes together
    anchor_layout start;
    joint_constraint *joints[LANES];

    wide break_impulse, break_angular_impulse; // only with FEATURE_BREAKABLE
    wide angle; // turned since `prepare`. Angular bounds and targets count from there too
    union {
        pivot_weight hinge;
        struct {
            wide_vec2 start_velocity, velocity;
            wide spin, max_impulse, max_angular_impulse;
            wide sprung; // 1 for a spring, 0 for a velocity
            wide_spring spring;
        } tether;
        struct {
            wide_vec2 start_vector, vector; // a line's direction, or from a's pulley to its anchor
            wide ratio, across_impulse;
            wide_pair applied; // the impulse that the integrator will repeat
            union {            // as of the bodies' last move
                single_row single;
                line_weights line;
            };
        } rows;
    };
    axis_batch angular, linear;
    wide share_a, share_b;     // the true inverse masses over those above; only with SPLIT_FEATURES
    wide watched_a, watched_b; // a long arm's length times the sub-step's, or zero; only with FEATURE_LONG_ARM
} joint_batch;

// The inputs of `prepare`, with stand-ins for the empty lanes.
typedef struct joint_lanes {
    const void *joints[LANES], *poses_a[LANES], *poses_b[LANES];
    const substep *timing;
    bool impact;
} joint_lanes;

FORCE_INLINE wide_vec2 wide2_zero(void) { return (wide_vec2){wide_zero(), wide_zero()}; }
FORCE_INLINE wide_vec2 wide2_negate(wide_vec2 a) { return (wide_vec2){wide_negate(a.x), wide_negate(a.y)}; }
FORCE_INLINE wide_vec2 wide2_turn_left(wide_vec2 a) { return (wide_vec2){wide_negate(a.y), a.x}; }

// 1 / a, or 0 where that would overflow.
FORCE_INLINE wide finite_inverse(wide a) {
    wide least = wide_splat(FLT_MIN);
    return wide_keep(wide_greater(a, least), wide_div(wide_splat(1), wide_max(a, least)));
}

FORCE_INLINE wide_vec2 matrix_times(symmetric_matrix m, wide_vec2 a) {
    return (wide_vec2){wide2_dot((wide_vec2){m.xx, m.xy}, a), wide2_dot((wide_vec2){m.xy, m.yy}, a)};
}

FORCE_INLINE wide_pair gather_pair(const joint_batch *batch, const body_row *rows) {
    wide_row a = wide_gather_at(rows, batch->offsets_a);
    wide_row b = wide_gather_at(rows, batch->offsets_b);
    return (wide_pair){{{a.x, a.y}, a.z}, {{b.x, b.y}, b.z}};
}

FORCE_INLINE wide part_way(wide from, wide to, wide share) {
    return wide_select(wide_less(share, wide_splat(1)), wide_add_product(from, wide_sub(to, from), share), to);
}

FORCE_INLINE wide_body body_part_way(wide_body from, wide_body to, wide share) {
    return (wide_body){{part_way(from.linear.x, to.linear.x, share), part_way(from.linear.y, to.linear.y, share)},
                       part_way(from.angular, to.angular, share)};
}

// A body that was taken for lighter than it is gets only its true share of the change.
FORCE_INLINE void scatter_pair(const joint_batch *batch, body_row *rows, wide_pair v) {
    if (UNLIKELY((batch->features & SPLIT_FEATURES) != 0)) {
        const wide_pair before = gather_pair(batch, rows);
        v = (wide_pair){body_part_way(before.a, v.a, batch->share_a), body_part_way(before.b, v.b, batch->share_b)};
    }
    wide_scatter_at(rows, batch->offsets_a, (wide_row){v.a.linear.x, v.a.linear.y, v.a.angular, v.a.angular});
    wide_scatter_at(rows, batch->offsets_b, (wide_row){v.b.linear.x, v.b.linear.y, v.b.angular, v.b.angular});
}

// What `follow_bodies` finds on its way.
typedef struct anchor_travel {
    wide_vec2 turn_a; // see turn_through
    wide_vec2 a, b;   // how far each anchor has moved
    wide angle_a, angle_b;
} anchor_travel;

// Brings the arms and the gap up to date with the bodies' motions.
FORCE_INLINE anchor_travel follow_bodies(joint_batch *batch, solver_rows rows) {
    wide_pair motion = gather_pair(batch, rows.motions);
    wide_vec2 turn_a = turn_through(motion.a.angular);
    wide_vec2 swing_a = wide2_rotate(turn_a, batch->start.arm_a);
    wide_vec2 swing_b = wide2_rotate(turn_through(motion.b.angular), batch->start.arm_b);
    anchor_travel travel = {turn_a, wide2_add(motion.a.linear, swing_a), wide2_add(motion.b.linear, swing_b),
                            motion.a.angular, motion.b.angular};
    batch->now.arm_a = wide2_add(batch->start.arm_a, swing_a);
    batch->now.arm_b = wide2_add(batch->start.arm_b, swing_b);
    batch->now.gap = wide2_add(batch->start.gap, wide2_sub(travel.b, travel.a));
    return travel;
}

// The larger of a body's two linear inverse masses.
FORCE_INLINE wide lightness(wide_body inverse_mass) { return wide_max(inverse_mass.linear.x, inverse_mass.linear.y); }
FORCE_INLINE wide pair_lightness(const joint_batch *batch) {
    return wide_add(lightness(batch->inverse_mass.a), lightness(batch->inverse_mass.b));
}

// The most that turning adds to the inverse mass of a body's anchor.
FORCE_INLINE wide arm_lightness(wide_body inverse_mass, wide_vec2 arm) {
    return wide_mul(inverse_mass.angular, wide2_dot(arm, arm));
}
FORCE_INLINE wide arms_lightness(const joint_batch *batch) {
    return wide_add(arm_lightness(batch->inverse_mass.a, batch->now.arm_a),
                    arm_lightness(batch->inverse_mass.b, batch->now.arm_b));
}

// The velocity that an impulse on b would give it if the locked axes did give way.
FORCE_INLINE wide_vec2 credited_velocity(const joint_batch *batch, wide_vec2 velocity, wide_vec2 impulse) {
    return (wide_vec2){wide_add_product(velocity.x, batch->locked_credit.x, impulse.x),
                       wide_add_product(velocity.y, batch->locked_credit.y, impulse.y)};
}

// The inverse mass of the two centres along each axis, never zero while either body can move at all.
FORCE_INLINE wide_vec2 credited_inverse_mass(const joint_batch *batch) {
    return wide2_add(wide2_add(batch->inverse_mass.a.linear, batch->inverse_mass.b.linear), batch->locked_credit);
}
