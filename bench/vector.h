// The little plane geometry that scenes and cases need.
#pragma once
#include <carom/types.h>
#include <math.h>

#define HALF_TURN 3.14159265F
#define DEGREE (HALF_TURN / 180)

static inline carom_vec2 at(float x, float y) { return (carom_vec2){x, y}; }
static inline carom_vec2 plus(carom_vec2 a, carom_vec2 b) { return at(a.x + b.x, a.y + b.y); }
static inline carom_vec2 minus(carom_vec2 a, carom_vec2 b) { return at(a.x - b.x, a.y - b.y); }
static inline carom_vec2 times(carom_vec2 a, float factor) { return at(a.x * factor, a.y * factor); }
static inline float magnitude(carom_vec2 a) { return sqrtf(a.x * a.x + a.y * a.y); }
static inline float distance_between(carom_vec2 a, carom_vec2 b) { return magnitude(minus(a, b)); }
static inline carom_vec2 polar(float radius, float angle) { return at(radius * cosf(angle), radius * sinf(angle)); }

static inline carom_vec2 turned(carom_vec2 a, float angle) {
    const carom_vec2 axis = polar(1, angle);
    return at(axis.x * a.x - axis.y * a.y, axis.y * a.x + axis.x * a.y);
}
