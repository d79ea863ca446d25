// How fast contacts close, a vector of them at a time. It gives the bits of closing_speed.
#pragma once
#include "base/simd.h"
#include "physics/tolerances.h"

FORCE_INLINE wide_vec2 velocity_at_arm(wide_row velocity, wide_vec2 arm) {
    return (wide_vec2){wide_sub_product(velocity.x, arm.y, velocity.z),
                       wide_add_product(velocity.y, arm.x, velocity.z)};
}

// The velocity of a's surface less that of b's, at an anchor from a's centre.
FORCE_INLINE wide_vec2 velocity_at_anchor(wide_row a, wide_row b, wide_vec2 anchor, wide_vec2 offset) {
    return wide2_sub(velocity_at_arm(a, anchor), velocity_at_arm(b, wide2_sub(anchor, offset)));
}

// The faster of the first point and, where there are `two`, the second.
FORCE_INLINE wide fastest_closing(wide_row a, wide_row b, wide_vec2 normal, wide_vec2 offset,
                                  const wide_vec2 anchors[2], wide_mask two) {
    wide speed = wide2_dot(velocity_at_anchor(a, b, anchors[0], offset), normal);
    if (!mask_any(two)) return speed;
    return wide_select(two, wide_max(speed, wide2_dot(velocity_at_anchor(a, b, anchors[1], offset), normal)), speed);
}

// A contact that closes no faster than this neither bounces nor kicks. See contact_kicks.
FORCE_INLINE wide least_bounce_speed(const world_scale *scale, wide restitution) {
    return wide_select(wide_less_bits(restitution, wide_zero()),
                       wide_splat(min_float(scale->slop, scale->bounce_speed)), wide_splat(scale->bounce_speed));
}
