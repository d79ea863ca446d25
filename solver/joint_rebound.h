// What joints do toward taking back a rebound: see rebound.h. Part of joint_kernel.c.
#pragma once
#include "solver/joint_impulses.h"

// Of an axis's spring and motor, without its limit.
FORCE_INLINE wide work_along(const axis_batch *axis, uint32_t features, wide speed) {
    const wide spring = features & FEATURE_SPRING ? axis->spring_impulse : wide_zero();
    return wide_mul(wide_add(spring, wide_cap(wide_sub(axis->impulse, spring), axis->max_impulse)), speed);
}

FORCE_INLINE wide work_of(joint_kind kind, const joint_batch *batch, wide_pair v) {
    const wide spin = wide_sub(v.b.angular, v.a.angular);
    if (kind == JOINT_TETHER)
        return wide_add_product(wide2_dot(batch->point_impulse, anchor_velocity(batch, v)), batch->angular.impulse,
                                spin);
    if (kind == JOINT_HINGE) return work_along(&batch->angular, angular_features(batch), spin);
    const wide speed = is_line(kind) ? line_speeds(batch, v).along : pair_dot(batch->rows.single.row, v);
    if (kind == JOINT_GEAR) return work_along(&batch->angular, angular_features(batch), speed);
    const wide work = work_along(&batch->linear, linear_features(batch), speed);
    return is_line(kind) ? wide_add(work, work_along(&batch->angular, angular_features(batch), spin)) : work;
}

FORCE_INLINE void add_to_spares(body_row *rows, const uint32_t *offsets, wide more) {
    wide_row row = wide_gather_at(rows, offsets);
    row.w = wide_add(row.w, more);
    wide_scatter_at(rows, offsets, row);
}

static void note_supply(joint_kind kind, const void *memory, uint32_t count, solver_rows rows) {
    for (const joint_batch *batch = memory; count--; batch++) {
        const uint32_t features = angular_features(batch) | (is_point(kind) ? 0 : linear_features(batch));
        if (kind != JOINT_TETHER && !(features & (FEATURE_MOTOR | FEATURE_SPRING))) continue;
        const wide work = wide_max(work_of(kind, batch, gather_pair(batch, rows.velocities)), wide_zero());
        add_to_spares(rows.motions, batch->offsets_a, work);
        add_to_spares(rows.motions, batch->offsets_b, work);
    }
}

FORCE_INLINE void ease_axis(axis_batch *axis, uint32_t features, wide kept) {
    axis->impulse = wide_mul(axis->impulse, kept);
    if (features & FEATURE_SPRING) axis->spring_impulse = wide_mul(axis->spring_impulse, kept);
}

// The bodies have moved since they got the impulses that they have given up. Were those not brought into line with the
// joints as they are now, they would have a moment, and a whirling linkage would run down. Returns the share of what is
// owed that does so. A long arm gets none: the twist would spin its small body up to far more energy than was given up.
FORCE_INLINE wide realignment(const joint_batch *batch, wide kept) {
    const wide change = wide_sub(kept, wide_splat(1));
    if (!(batch->features & FEATURE_LONG_ARM)) return change;
    return wide_keep(wide_equal(wide_add(batch->watched_a, batch->watched_b), wide_zero()), change);
}

FORCE_INLINE void ease_point(joint_batch *batch, wide_pair *v, wide kept) {
    const wide change = realignment(batch, kept);
    twist(batch, v, wide_mul(batch->owed_a, change), wide_mul(batch->owed_b, change));
    batch->owed_a = wide_mul(batch->owed_a, wide_sub(kept, change));
    batch->owed_b = wide_mul(batch->owed_b, wide_sub(kept, change));
    batch->point_impulse = wide2_scale(batch->point_impulse, kept);
}

static void ease_rows(joint_kind kind, joint_batch *batch, wide_pair *v, wide kept) {
    const wide_pair owed = impulse_owed(batch, total_impulse(kind, batch));
    batch->rows.applied = pair_add_scaled(pair_zero(), batch->rows.applied, kept);
    apply_along(batch, v, owed, realignment(batch, kept));
    if (kind != JOINT_GEAR) ease_axis(&batch->linear, linear_features(batch), kept);
    if (is_line(kind)) batch->rows.across_impulse = wide_mul(batch->rows.across_impulse, kept);
}

static void ease(joint_kind kind, void *memory, uint32_t count, solver_rows rows) {
    for (joint_batch *batch = memory; count--; batch++) {
        const wide kept = wide_min(wide_gather_at(rows.motions, batch->offsets_a).w,
                                   wide_gather_at(rows.motions, batch->offsets_b).w);
        if (!mask_any(wide_less(kept, wide_splat(1)))) continue;
        wide_pair v = gather_pair(batch, rows.velocities);
        if (is_point(kind))
            ease_point(batch, &v, kept);
        else
            ease_rows(kind, batch, &v, kept);
        if (angular_features(batch)) ease_axis(&batch->angular, angular_features(batch), kept);
        scatter_pair(batch, rows.velocities, v);
    }
}
