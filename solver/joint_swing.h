// Keeping a joint's pull from swinging a body faster than a sub-step can follow. Part of joint_kernel.c.
//
// A pull T on an arm r is a spring of stiffness T r against turning, which sub-steps take explicitly. Once T r h^2 / I
// is large, each one overshoots by more than the last. The arm alone does not tell when, nor does the last step's pull,
// since a blow builds up within a step. So the pull is watched in every sub-step, and a body that it would swing too
// fast gets more inertia for the rest of the step, as it would from an implicit method. That comes before the solve:
// after it, the body would move off with a spin that its joints had not asked for.
#pragma once
#include "solver/joint_passes.h"

// The most that T r h^2 / I may be. One spring is stable up to 4, but a link has two.
#define MOST_SWING 2.0F
// In radii of gyration. A shorter arm is not worth watching: its pull would have to move the body by a fifth of the arm
// in one sub-step.
#define LONG_ARM 3.0F
// Of its inverse inertia, at a time. A pull that overflows would otherwise leave none.
#define LEAST_SHARE_KEPT 1e-6F

FORCE_INLINE wide_mask is_long_arm(wide_body inverse_mass, wide_vec2 arm) {
    return wide_greater(arm_lightness(inverse_mass, arm),
                        wide_mul(lightness(inverse_mass), wide_splat(LONG_ARM * LONG_ARM)));
}

FORCE_INLINE wide watched_arm(wide_mask is_long, wide_vec2 arm, const substep *timing) {
    const wide size = wide2_length(arm);
    return wide_keep(mask_and(is_long, wide_less(size, wide_splat(HOPELESS_SIZE * timing->length_unit))),
                     wide_mul(size, wide_splat(timing->h)));
}

// Returns whether the batch has any.
FORCE_INLINE bool note_long_arms(joint_kind kind, joint_batch *batch, const substep *timing) {
    const anchor_layout *now = &batch->now;
    const wide_vec2 arm_a = is_line(kind) ? wide2_add(now->arm_a, now->gap) : now->arm_a;
    const wide_mask long_a = is_long_arm(batch->inverse_mass.a, arm_a);
    const wide_mask long_b = is_long_arm(batch->inverse_mass.b, now->arm_b);
    if (!mask_any(mask_or(long_a, long_b))) return false;
    batch->features |= FEATURE_LONG_ARM;
    batch->watched_a = watched_arm(long_a, arm_a, timing);
    batch->watched_b = watched_arm(long_b, now->arm_b, timing);
    return true;
}

// The square of T r h^2 / I for each side.
typedef struct swings {
    wide a, b;
} swings;

FORCE_INLINE wide squared_swing(wide_vec2 impulse, wide watched, wide inverse_inertia) {
    const wide_vec2 swing = wide2_scale(impulse, wide_mul(watched, inverse_inertia));
    return wide2_dot(swing, swing);
}

FORCE_INLINE swings swings_of(joint_kind kind, const joint_batch *batch, const wide_pair *inverse_mass) {
    const wide_vec2 on_a = is_point(kind) ? batch->point_impulse : batch->rows.applied.a.linear;
    const wide_vec2 on_b = is_point(kind) ? batch->point_impulse : batch->rows.applied.b.linear;
    return (swings){squared_swing(on_a, batch->watched_a, inverse_mass->a.angular),
                    squared_swing(on_b, batch->watched_b, inverse_mass->b.angular)};
}

// It goes by the batch's own inverse masses, which are never less than those of its rows.
FORCE_INLINE bool may_swing_too_fast(joint_kind kind, const joint_batch *batch) {
    if (!(batch->features & FEATURE_LONG_ARM)) return false;
    const swings found = swings_of(kind, batch, &batch->inverse_mass);
    const wide most = wide_splat(MOST_SWING * MOST_SWING);
    return mask_any(mask_or(wide_greater(found.a, most), wide_greater(found.b, most)));
}

static bool watch_swings(joint_kind kind, const void *memory, uint32_t count) {
    for (const joint_batch *batch = memory; count--; batch++)
        if (may_swing_too_fast(kind, batch)) return true;
    return false;
}

static void slow_side(wide swing, const uint32_t *offsets, const solver_rows *rows, const substep_forces *forces) {
    float squares[LANES];
    wide_store(squares, swing);
    for (size_t lane = 0; lane < LANES; lane++)
        if (squares[lane] > MOST_SWING * MOST_SWING)
            raise_inertia(rows, forces, offsets[lane] / (uint32_t)sizeof(body_row),
                          max_float(MOST_SWING / sqrtf(squares[lane]), LEAST_SHARE_KEPT));
}

// Inertias only rise within a step, and a joint that has broken has no inverse masses, whatever its bodies have.
FORCE_INLINE void keep_within_batch(const joint_batch *batch, wide_pair *inverse_mass) {
    inverse_mass->a.angular = wide_min(inverse_mass->a.angular, batch->inverse_mass.a.angular);
    inverse_mass->b.angular = wide_min(inverse_mass->b.angular, batch->inverse_mass.b.angular);
}

static void slow_swings(joint_kind kind, const void *memory, uint32_t count, solver_rows rows,
                        const substep_forces *forces) {
    for (const joint_batch *batch = memory; count--; batch++) {
        if (!may_swing_too_fast(kind, batch)) continue;
        wide_pair inverse_mass = gather_pair(batch, rows.inverse_masses);
        keep_within_batch(batch, &inverse_mass);
        const swings found = swings_of(kind, batch, &inverse_mass);
        slow_side(found.a, batch->offsets_a, &rows, forces);
        slow_side(found.b, batch->offsets_b, &rows, forces);
    }
}

static wide splits_of(const joint_batch *batch, uint32_t side) {
    float splits[LANES];
    for (size_t lane = 0; lane < LANES; lane++)
        splits[lane] = batch->joints[lane] ? split_of_side(batch->joints[lane]->features, side) : 1;
    return wide_load(splits);
}

// A line's actions depend on the inertias, so the same impulse is split among them afresh.
static void reweigh_line(joint_kind kind, joint_batch *batch, wide_mask changed) {
    const line_values before = line_impulses(batch);
    const wide_body impulse = impulse_on_b(kind, batch);
    weigh_line(kind, batch);
    carry_line_impulses(batch, impulse);
    batch->rows.across_impulse = wide_select(changed, batch->rows.across_impulse, before.across);
    batch->angular.impulse = wide_select(changed, batch->angular.impulse, before.turning);
    batch->linear.impulse = before.along;
}

// A lane that has not `changed` keeps its bits.
static void reweigh(joint_kind kind, joint_batch *batch, wide_mask changed) {
    if (kind == JOINT_HINGE)
        weigh_hinge(batch);
    else if (kind == JOINT_TETHER)
        weigh_tether(batch);
    else if (is_line(kind))
        reweigh_line(kind, batch, changed);
    else
        weigh_single(kind, batch);
}

static void take_inertias(joint_kind kind, void *memory, uint32_t count, solver_rows rows) {
    for (joint_batch *batch = memory; count--; batch++) {
        wide_pair now = gather_pair(batch, rows.inverse_masses);
        if (batch->features & SPLIT_FEATURES) {
            now.a.angular = wide_mul(now.a.angular, splits_of(batch, 0));
            now.b.angular = wide_mul(now.b.angular, splits_of(batch, 1));
        }
        keep_within_batch(batch, &now);
        const wide_mask changed = mask_or(wide_less(now.a.angular, batch->inverse_mass.a.angular),
                                          wide_less(now.b.angular, batch->inverse_mass.b.angular));
        batch->inverse_mass.a.angular = now.a.angular;
        batch->inverse_mass.b.angular = now.b.angular;
        if (mask_any(changed)) reweigh(kind, batch, changed);
    }
}
