// How hard surfaces bounce, and the whole of a collision at one point.
#pragma once
#include "solver/rows.h"
#include <carom/types.h>

// How fast surfaces part after closing at `speed`. Restitution sets in above `threshold`, and falls with speed.
static inline float parting_speed(const carom_mix *mix, float threshold, float speed) {
    float restitution = speed > threshold ? mix->restitution / (1 + mix->restitution_falloff * speed) : 0;
    return restitution * speed + (speed > mix->kick_threshold ? mix->kick_speed : 0);
}

// A body that is as free along one axis as along the other, or one that nothing can move.
typedef struct struck_body {
    body_row velocity;
    float inverse_mass, inverse_inertia;
    float normal_arm, tangent_arm; // from its centre to the point, crossed with the normal and with it turned right
} struck_body;

// How fast b leaves a at the point: along the normal in x, and along the tangent in y.
static inline vec2 speeds_at_point(const struck_body *a, const struck_body *b, vec2 normal) {
    vec2 relative = sub(b->velocity.linear, a->velocity.linear);
    return (vec2){dot(relative, normal) + (b->velocity.angular * b->normal_arm - a->velocity.angular * a->normal_arm),
                  dot(relative, turn_right(normal)) +
                      (b->velocity.angular * b->tangent_arm - a->velocity.angular * a->tangent_arm)};
}

// The normal impulse that stops a point, over the one that would with no friction. The point either grips or slides
// against all of the friction. `coupling` and `sliding` are the slip that a unit of normal and of tangential impulse
// makes, where the first parts the surfaces at one.
static inline float stopping_share(float speed, float slip, float friction, float coupling, float sliding) {
    float along = slip + coupling * speed;
    float across = sliding * speed + coupling * slip;
    if (fabsf(along) <= friction * across) return across / ((sliding - square(coupling)) * speed);
    return 1 / (1 - copysignf(friction, along) * coupling);
}

// Poisson's rule with Coulomb's friction, for a point that is closing. Returns the normal impulse; or zero, with
// nothing done, where turning is so much easier than moving that rounding would decide it.
static inline float bounce_at_point(struck_body *a, struck_body *b, vec2 normal, const carom_mix *mix,
                                    float threshold) {
    vec2 speeds = speeds_at_point(a, b, normal);
    float speed = -speeds.x;
    float slip = speeds.y - mix->conveyor_speed;
    float linear = a->inverse_mass + b->inverse_mass;
    vec2 turn_a = scale((vec2){a->normal_arm, a->tangent_arm}, a->inverse_inertia);
    vec2 turn_b = scale((vec2){b->normal_arm, b->tangent_arm}, b->inverse_inertia);
    float mass = 1 / (linear + (turn_a.x * a->normal_arm + turn_b.x * b->normal_arm));
    float coupling = mass * (turn_a.x * a->tangent_arm + turn_b.x * b->tangent_arm);
    float sliding = mass * (linear + (turn_a.y * a->tangent_arm + turn_b.y * b->tangent_arm));
    if (!(square(coupling) < 0.999F * sliding)) return 0;

    float pressure = speed + parting_speed(mix, threshold, speed);
    if (coupling != 0) pressure *= stopping_share(speed, slip, mix->friction, coupling, sliding);
    float limit = mix->friction * pressure;
    vec2 impulse = scale((vec2){pressure, clamp_float(-(slip + coupling * pressure) / sliding, -limit, limit)}, mass);
    vec2 push = add_scaled(scale(normal, impulse.x), turn_right(normal), impulse.y);
    a->velocity.linear = add_scaled(a->velocity.linear, push, -a->inverse_mass);
    b->velocity.linear = add_scaled(b->velocity.linear, push, b->inverse_mass);
    a->velocity.angular -= dot(turn_a, impulse);
    b->velocity.angular += dot(turn_b, impulse);
    return impulse.x;
}
