// Forces, not impulses, carry over from step to step.
#pragma once
#include "base/simd.h"
#include "solver/rows.h"

FORCE_INLINE wide kept_force(wide impulse, wide inverse_h) {
    return wide_cap(wide_mul(impulse, inverse_h), wide_splat(MOST_KEPT_FORCE));
}
