// What the impulses of a batch come to, whatever its kind. Part of joint_passes.h.
#pragma once
#include "solver/joint_line.h"
#include "solver/joint_point.h"
#include "solver/joint_single.h"

// Of a joint that is made of rows, along them as they are now.
FORCE_INLINE wide_pair total_impulse(joint_kind kind, const joint_batch *batch) {
    return is_line(kind) ? sum_of_actions(batch, line_impulses(batch)) : single_total(kind, batch);
}

// The impulse on b's anchor, and the angular impulse apart from that.
FORCE_INLINE wide_body impulse_on_b(joint_kind kind, const joint_batch *batch) {
    if (is_point(kind)) return point_and_angular_impulse(batch);
    const wide_vec2 linear = total_impulse(kind, batch).b.linear;
    if (is_line(kind)) return (wide_body){linear, pure_turn(batch, line_impulses(batch))};
    return (wide_body){linear, kind == JOINT_GEAR ? batch->angular.impulse : wide_zero()};
}

// What they have done to the velocities.
FORCE_INLINE wide_pair effect_of(joint_kind kind, const joint_batch *batch) {
    if (!is_point(kind)) return response_to(batch, batch->rows.applied);
    wide_pair effect = warm_start_point(batch, pair_zero());
    twist(batch, &effect, wide_negate(batch->owed_a), wide_negate(batch->owed_b));
    return effect;
}
