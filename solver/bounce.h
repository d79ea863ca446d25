// How hard surfaces bounce, and the whole of a collision between two balls.
#pragma once
#include "solver/rows.h"
#include <carom/types.h>

// How fast surfaces part after closing at `speed`. Restitution sets in above `threshold`, and falls with speed.
static inline float parting_speed(const carom_mix *mix, float threshold, float speed) {
    float restitution = speed > threshold ? mix->restitution / (1 + mix->restitution_falloff * speed) : 0;
    return restitution * speed + (speed > mix->kick_threshold ? mix->kick_speed : 0);
}

// A body with no lock whose centre lies on the normal, or one that nothing can move.
typedef struct ball {
    body_row velocity;
    float inverse_mass, inverse_inertia;
    float arm; // from its centre to the point, crossed with the normal turned right
} ball;

// Friction cannot disturb such a normal impulse, so this needs no iteration. Returns that impulse.
static inline float bounce_balls(ball *a, ball *b, vec2 normal, const carom_mix *mix, float threshold) {
    vec2 tangent = turn_right(normal);
    vec2 relative = sub(b->velocity.linear, a->velocity.linear);
    float speed = -dot(relative, normal);
    float inverse_mass = a->inverse_mass + b->inverse_mass;
    float pressure = (speed + parting_speed(mix, threshold, speed)) / inverse_mass;
    float slip =
        dot(relative, tangent) + (b->velocity.angular * b->arm - a->velocity.angular * a->arm) - mix->conveyor_speed;
    float turning = a->inverse_inertia * square(a->arm) + b->inverse_inertia * square(b->arm);
    float friction = clamp_float(-slip / (inverse_mass + turning), -mix->friction * pressure, mix->friction * pressure);
    vec2 impulse = add_scaled(scale(normal, pressure), tangent, friction);
    a->velocity.linear = add_scaled(a->velocity.linear, impulse, -a->inverse_mass);
    b->velocity.linear = add_scaled(b->velocity.linear, impulse, b->inverse_mass);
    a->velocity.angular -= a->inverse_inertia * a->arm * friction;
    b->velocity.angular += b->inverse_inertia * b->arm * friction;
    return pressure;
}
