// The rules of bounce.h, a vector of collisions at a time.
#pragma once
#include "base/simd.h"
#include <carom/types.h>

typedef struct wide_mix {
    wide friction, restitution, restitution_falloff;
    wide conveyor_speed, kick_speed, kick_threshold;
} wide_mix;

FORCE_INLINE wide_mix gather_mixes(const void *const *mixes) {
    wide_row head = wide_gather(mixes, offsetof(carom_mix, friction));
    wide_row tail = wide_gather(mixes, offsetof(carom_mix, conveyor_speed));
    return (wide_mix){head.x, head.y, head.z, tail.x, tail.y, tail.z};
}

// See struck_body. The arms are about the normal in x, and about the tangent in y.
typedef struct wide_struck {
    wide_vec2 velocity;
    wide spin, inverse_mass, inverse_inertia;
    wide_vec2 arms;
} wide_struck;

FORCE_INLINE wide_vec2 wide_tangent(wide_vec2 normal) { return (wide_vec2){normal.y, wide_negate(normal.x)}; }

FORCE_INLINE wide wide_parting_speed(const wide_mix *mix, float threshold, wide speed) {
    wide_mask bounces = wide_greater(speed, wide_splat(threshold));
    wide falloff = wide_add_product(wide_splat(1), mix->restitution_falloff, wide_keep(bounces, speed));
    return wide_add(wide_keep(bounces, wide_mul(wide_div(mix->restitution, falloff), speed)),
                    wide_keep(wide_greater(speed, mix->kick_threshold), mix->kick_speed));
}

// How fast b leaves a at the point: along the normal in x, and along the tangent in y.
FORCE_INLINE wide_vec2 speeds_at_point(const wide_struck *a, const wide_struck *b, wide_vec2 normal) {
    wide_vec2 relative = wide2_sub(b->velocity, a->velocity);
    return wide2_add((wide_vec2){wide2_dot(relative, normal), wide2_dot(relative, wide_tangent(normal))},
                     wide2_sub_scaled(wide2_scale(b->arms, b->spin), a->arms, a->spin));
}

// The normal impulse that stops a point, over the one that would with no friction. The point either grips or slides
// against all of the friction. `coupling` and `sliding` are the slip that a unit of normal and of tangential impulse
// makes, where the first parts the surfaces at one.
FORCE_INLINE wide stopping_share(wide speed, wide slip, wide friction, wide coupling, wide sliding) {
    const wide one = wide_splat(1);
    wide_mask is_central = wide_equal(coupling, wide_zero());
    if (!mask_any(mask_not(is_central))) return one;
    wide along = wide_add_product(slip, coupling, speed);
    wide across = wide_add_product(wide_mul(sliding, speed), coupling, slip);
    wide_mask grips = wide_less_equal(wide_abs(along), wide_mul(friction, across));
    wide divisor = wide_select(grips, wide_mul(wide_sub(sliding, wide_square(coupling)), speed),
                               wide_sub_product(one, wide_times_sign(friction, along), coupling));
    return wide_select(is_central, one, wide_div(wide_select(grips, across, one), divisor));
}

typedef struct wide_bounce {
    wide closing, impulse, parting;
    wide_mask is_sound; // elsewhere the numbers mean nothing
} wide_bounce;

FORCE_INLINE wide_bounce bounce_at_point(wide_struck *a, wide_struck *b, wide_vec2 normal, const wide_mix *mix,
                                         float threshold) {
    wide_vec2 speeds = speeds_at_point(a, b, normal);
    wide speed = wide_negate(speeds.x);
    wide slip = wide_sub(speeds.y, mix->conveyor_speed);
    wide linear = wide_add(a->inverse_mass, b->inverse_mass);
    wide_vec2 turn_a = wide2_scale(a->arms, a->inverse_inertia);
    wide_vec2 turn_b = wide2_scale(b->arms, b->inverse_inertia);
    wide mass =
        wide_div(wide_splat(1), wide_add(linear, wide_add_product(wide_mul(turn_a.x, a->arms.x), turn_b.x, b->arms.x)));
    wide coupling = wide_mul(mass, wide_add_product(wide_mul(turn_a.x, a->arms.y), turn_b.x, b->arms.y));
    wide sliding =
        wide_mul(mass, wide_add(linear, wide_add_product(wide_mul(turn_a.y, a->arms.y), turn_b.y, b->arms.y)));

    wide pressure = wide_mul(wide_add(speed, wide_parting_speed(mix, threshold, speed)),
                             stopping_share(speed, slip, mix->friction, coupling, sliding));
    wide grip = wide_div(wide_negate(wide_add_product(slip, coupling, pressure)), sliding);
    wide_vec2 impulse = wide2_scale((wide_vec2){pressure, wide_cap(grip, wide_mul(mix->friction, pressure))}, mass);
    wide_vec2 push = wide2_add_scaled(wide2_scale(normal, impulse.x), wide_tangent(normal), impulse.y);
    a->velocity = wide2_sub_scaled(a->velocity, push, a->inverse_mass);
    b->velocity = wide2_add_scaled(b->velocity, push, b->inverse_mass);
    a->spin = wide_sub(a->spin, wide2_dot(turn_a, impulse));
    b->spin = wide_add(b->spin, wide2_dot(turn_b, impulse));
    return (wide_bounce){speed, impulse.x, speeds_at_point(a, b, normal).x,
                         wide_less(wide_square(coupling), wide_mul(wide_splat(0.999F), sliding))};
}
