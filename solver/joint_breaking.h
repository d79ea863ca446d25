// Joints that break. Part of joint_passes.h.
//
// One that passes its threshold has no inverse masses from then on, like an empty lane. Were it to hold until the step
// ends, a thread would stop a cannonball.
#pragma once
#include "solver/joint_impulses.h"

FORCE_INLINE wide_body select_body(wide_mask mask, wide_body yes, wide_body no) {
    return (wide_body){wide2_select(mask, yes.linear, no.linear), wide_select(mask, yes.angular, no.angular)};
}

FORCE_INLINE wide_pair select_pair(wide_mask mask, wide_pair yes, wide_pair no) {
    return (wide_pair){select_body(mask, yes.a, no.a), select_body(mask, yes.b, no.b)};
}

// Sets the thresholds of the lanes that `may_break` to these, and of the rest to what is never passed.
FORCE_INLINE void set_thresholds(joint_batch *batch, wide_mask may_break, wide linear, wide angular) {
    batch->break_impulse = wide_select(may_break, linear, wide_splat(INFINITY));
    batch->break_angular_impulse = wide_select(may_break, angular, wide_splat(INFINITY));
}

// Before the batch is weighed.
FORCE_INLINE void prepare_to_break(joint_batch *batch, const joint_lanes *lanes) {
    const wide features = GATHER_JOINTS(lanes, kind).y;
    const wide_mask is_broken = wide_has_bits(features, FEATURE_OVERLOADED);
    const wide_row row = GATHER_JOINTS(lanes, vector);
    const wide h = wide_splat(lanes->timing->h);
    batch->inverse_mass = select_pair(is_broken, pair_zero(), batch->inverse_mass);
    set_thresholds(batch, mask_and(wide_has_bits(features, FEATURE_BREAKABLE), mask_not(is_broken)), wide_mul(row.z, h),
                   wide_mul(row.w, h));
    if (!trusts_joints(lanes->timing)) batch->features &= ~(uint32_t)FEATURE_BREAKABLE;
}

FORCE_INLINE void add_where(wide_mask mask, const joint_batch *batch, body_row *rows, wide_pair change, wide times) {
    const wide_pair before = gather_pair(batch, rows);
    scatter_pair(batch, rows, select_pair(mask, pair_add_scaled(before, change, times), before));
}

// It gives back only what was beyond its threshold, since the rest balances other constraints, which would fling a
// light body. The next sub-step repeats none of it.
FORCE_INLINE void give_back_excess(joint_kind kind, const joint_batch *batch, wide_mask breaks, wide kept,
                                   solver_rows rows) {
    const wide_pair effect = effect_of(kind, batch);
    add_where(breaks, batch, rows.velocities, effect, wide_sub(kept, wide_splat(1)));
    add_where(breaks, batch, rows.unconstrained, effect, kept);
}

FORCE_INLINE wide share_within(wide load, wide most) {
    return wide_select(wide_greater(load, most), wide_div(most, load), wide_splat(1));
}

static void break_if_overloaded(joint_kind kind, joint_batch *batch, solver_rows rows) {
    const wide_body impulse = impulse_on_b(kind, batch);
    const wide pull = wide2_length(impulse.linear);
    const wide turn = wide_abs(impulse.angular);
    const wide_mask breaks =
        mask_or(wide_greater(pull, batch->break_impulse), wide_greater(turn, batch->break_angular_impulse));
    if (!mask_any(breaks)) return;
    const wide kept =
        wide_min(share_within(pull, batch->break_impulse), share_within(turn, batch->break_angular_impulse));
    if (rows.unconstrained) give_back_excess(kind, batch, breaks, kept, rows);
    batch->inverse_mass = select_pair(breaks, pair_zero(), batch->inverse_mass);
    set_thresholds(batch, mask_not(breaks), batch->break_impulse, batch->break_angular_impulse);
    for (uint32_t lanes = mask_bits(breaks); lanes; lanes &= lanes - 1)
        batch->joints[lowest_bit(lanes)]->features |= FEATURE_OVERLOADED;
}
