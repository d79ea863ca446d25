// The sine and cosine of a vector of angles.
#pragma once
#include "base/math.h"
#include "base/simd.h"

// The cosine less one, and the sine, to a float's last bit up to half a radian.
FORCE_INLINE wide_vec2 small_turn(wide angle) {
    wide a2 = wide_square(angle);
    wide cosine = wide_sub_product(wide_splat(1.0F / 24), a2, wide_splat(1.0F / 720));
    wide sine = wide_sub_product(wide_splat(1.0F / 120), a2, wide_splat(1.0F / 5040));
    cosine = wide_add_product(wide_splat(-0.5F), a2, cosine);
    sine = wide_add_product(wide_splat(-1.0F / 6), a2, sine);
    return (wide_vec2){wide_mul(a2, cosine), wide_add_product(angle, wide_mul(angle, a2), sine)};
}

// The same for any angle: an eighth of what is left after whole turns, doubled three times.
FORCE_INLINE wide_vec2 large_turn(wide angle) {
    wide rounder = wide_splat(12582912.0F); // 1.5 * 2^23: a sum of this size has no fraction
    wide turns = wide_sub(wide_add_product(rounder, angle, wide_splat(0.5F / PI)), rounder);
    wide rest = wide_cap(wide_sub_product(angle, turns, wide_splat(2 * PI)), wide_splat(4));
    wide_vec2 turn = small_turn(wide_mul(rest, wide_splat(0.125F)));
    for (int i = 0; i < 3; i++) {
        wide twice_sine = wide_add(turn.y, turn.y);
        turn = (wide_vec2){wide_negate(wide_mul(twice_sine, turn.y)), wide_add_product(twice_sine, twice_sine, turn.x)};
    }
    return turn;
}

// Rotating a vector by this gives its change when it turns through `angle`, with no loss of precision if that is small.
FORCE_INLINE wide_vec2 turn_through(wide angle) {
    wide_vec2 turn = small_turn(angle);
    wide_mask large = wide_greater(wide_abs(angle), wide_splat(0.5F));
    return mask_any(large) ? wide2_select(large, large_turn(angle), turn) : turn;
}
