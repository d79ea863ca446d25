// Free flight, a vector of bodies at a time. The equations are those of make_flight. Angular parts are in z.
#pragma once
#include "base/intern.h"
#include "physics/record_lanes.h"
#include "physics/tolerances.h"

// The body moves v * coasting + a * falling.
typedef struct wide_flight {
    wide decay, coasting, falling;
} wide_flight;

// What the settings of some bodies do in a span of time.
typedef struct wide_settings {
    wide indices;
    wide_vec2 gravity;
    wide_flight linear, angular;
} wide_settings;

FORCE_INLINE wide_flight flight_under(wide damping, wide t) {
    if (!mask_any(wide_greater(damping, wide_zero())))
        return (wide_flight){wide_splat(1), t, wide_mul(wide_square(t), wide_splat(0.5F))};
    wide x = wide_min(wide_mul(damping, t), wide_splat(1e6F));
    wide second = wide_add_product(wide_splat(1.0F / 24), x, wide_splat(1.0F / 120));
    second = wide_add_product(wide_splat(0.5F), x, wide_add_product(wide_splat(1.0F / 6), x, second));
    wide first = wide_add_product(wide_splat(1), x, second);
    wide decay = wide_div(wide_splat(1), wide_add_product(wide_splat(1), x, first));
    return (wide_flight){decay, wide_mul(t, wide_mul(first, decay)),
                         wide_mul(wide_square(t), wide_mul(wide_sub(first, second), decay))};
}

FORCE_INLINE wide_settings gather_settings(const intern_table *table, const uint32_t *indices, vec2 gravity,
                                           wide duration) {
    const void *settings[LANES];
    for (uint32_t lane = 0; lane < LANES; lane++)
        settings[lane] = intern_value(table, indices[lane], sizeof(body_settings));
    wide_row given = wide_gather(settings, offsetof(body_settings, linear_damping));
    return (wide_settings){wide_load(indices), wide2_scale(wide2_splat(gravity), given.z),
                           flight_under(given.x, duration), flight_under(given.y, duration)};
}

FORCE_INLINE wide_row gather_accelerations(const mover_detail *details, const uint32_t *rows, bool has_forces,
                                           wide_vec2 gravity, wide_row inverse_mass) {
    // A locked axis has no inverse mass.
    wide_row acceleration = {wide_keep(wide_greater(inverse_mass.x, wide_zero()), gravity.x),
                             wide_keep(wide_greater(inverse_mass.y, wide_zero()), gravity.y), wide_zero(), wide_zero()};
    if (!has_forces) return acceleration;
    wide_row force = WIDE_GATHER(details, offsetof(mover_detail, force), rows);
    return (wide_row){wide_add_product(acceleration.x, inverse_mass.x, force.x),
                      wide_add_product(acceleration.y, inverse_mass.y, force.y), wide_mul(inverse_mass.z, force.z),
                      wide_zero()};
}

// v p + a q, with one pair of factors for the linear parts and one for the angular.
FORCE_INLINE wide_row combine(wide_row v, wide p, wide angular_p, wide_row a, wide q, wide angular_q) {
    return (wide_row){wide_add_product(wide_mul(v.x, p), a.x, q), wide_add_product(wide_mul(v.y, p), a.y, q),
                      wide_add_product(wide_mul(v.z, angular_p), a.z, angular_q), wide_zero()};
}

FORCE_INLINE wide_row velocity_after(const wide_settings *known, wide_row velocity, wide_row acceleration) {
    return combine(velocity, known->linear.decay, known->angular.decay, acceleration, known->linear.coasting,
                   known->angular.coasting);
}

FORCE_INLINE wide_mask within(wide value, float most) { return wide_less_equal(wide_abs(value), wide_splat(most)); }

FORCE_INLINE wide_mask speed_in_range(wide_row velocity, float unit) {
    float most = MOST_SPEED * unit;
    return mask_and(mask_and(within(velocity.x, most), within(velocity.y, most)), within(velocity.z, MOST_SPIN));
}

// See swing_of.
FORCE_INLINE wide wide_swing(wide turn, wide reach) { return wide_mul(wide_min(wide_abs(turn), wide_splat(2)), reach); }
