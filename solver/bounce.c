// The rules of bounce_lanes.h, in one lane.
#include "solver/bounce.h"

#include "solver/bounce_lanes.h"

static wide_mix lane_of_mix(const void *mix) { return gather_mixes(&mix); }

float crm_parting_speed(const carom_mix *mix, float threshold, float speed) {
    const wide_mix lane = lane_of_mix(mix);
    return wide_parting_speed(&lane, threshold, speed);
}

static wide_struck lane_of_body(const struck_body *body) {
    return (wide_struck){{body->velocity.linear.x, body->velocity.linear.y},
                         body->velocity.angular,
                         body->inverse_mass,
                         body->inverse_inertia,
                         {body->normal_arm, body->tangent_arm}};
}

static body_row velocity_of(const wide_struck *lane) {
    return (body_row){{lane->velocity.x, lane->velocity.y}, lane->spin, 0};
}

float crm_bounce_at_point(struck_body *a, struck_body *b, vec2 normal, const carom_mix *mix, float threshold) {
    const wide_mix material = lane_of_mix(mix);
    wide_struck lanes[2] = {lane_of_body(a), lane_of_body(b)};
    wide_bounce result = bounce_at_point(&lanes[0], &lanes[1], wide2_splat(normal), &material, threshold);
    if (!result.is_sound || !(result.parting > 0)) return 0;
    a->velocity = velocity_of(&lanes[0]);
    b->velocity = velocity_of(&lanes[1]);
    return result.impulse;
}
