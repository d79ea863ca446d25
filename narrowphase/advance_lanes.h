// The safe step of conservative advancement, a vector at a time.
#pragma once
#include "base/simd.h"

// first_root, in each lane.
FORCE_INLINE wide time_to_fall(wide headroom, wide rate, wide curvature, wide limit) {
    const wide room = wide_add(headroom, headroom);
    const wide discriminant = wide_sub_product(wide_square(rate), curvature, room);
    const wide root = wide_sqrt(wide_max(discriminant, wide_zero()));
    const wide_mask closing = wide_less(rate, wide_zero());
    const wide divisor = wide_select(closing, wide_sub(root, rate), wide_negate(curvature));
    const wide time =
        wide_div(wide_select(closing, room, wide_add(rate, root)), wide_max(divisor, wide_splat(FLT_MIN)));
    const wide_mask lands = mask_and(wide_greater(discriminant, wide_zero()), wide_greater(divisor, wide_zero()));
    return wide_select(lands, wide_min(time, limit), limit);
}
