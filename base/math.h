// Scalar geometry. Everything here is built from operations that IEEE 754 defines exactly, so it gives the same bits
// on every platform.
#pragma once
#include <carom/types.h>
#include <float.h>
#include <math.h>
#include <string.h>

typedef carom_vec2 vec2;
typedef carom_dvec2 dvec2;
typedef carom_aabb aabb;

// A rotation as its cosine and sine.
typedef struct rotation {
    float c, s;
} rotation;

typedef struct transform {
    vec2 position;
    rotation rotation;
} transform;

#define PI 3.14159265358979323846F
#define PRECISE_PI 3.14159265358979323846
#define NO_ROTATION ((rotation){1, 0})

// The second argument wins on a tie or a NaN, as in the vector kernels; fminf and fmaxf promise neither.
static inline float min_float(float a, float b) { return a < b ? a : b; }
static inline float max_float(float a, float b) { return a > b ? a : b; }
static inline float clamp_float(float x, float low, float high) { return min_float(max_float(x, low), high); }
static inline uint32_t min_index(uint32_t a, uint32_t b) { return a < b ? a : b; }
static inline uint32_t max_index(uint32_t a, uint32_t b) { return a > b ? a : b; }
static inline float square(float x) { return x * x; }

static inline uint32_t bits_of_float(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float float_of_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline vec2 add(vec2 a, vec2 b) { return (vec2){a.x + b.x, a.y + b.y}; }
static inline vec2 sub(vec2 a, vec2 b) { return (vec2){a.x - b.x, a.y - b.y}; }
static inline vec2 negate(vec2 a) { return (vec2){-a.x, -a.y}; }
static inline vec2 scale(vec2 a, float k) { return (vec2){a.x * k, a.y * k}; }
static inline vec2 add_scaled(vec2 a, vec2 b, float k) { return (vec2){a.x + b.x * k, a.y + b.y * k}; }
static inline vec2 lerp(vec2 a, vec2 b, float t) { return add_scaled(a, sub(b, a), t); }
static inline float dot(vec2 a, vec2 b) { return a.x * b.x + a.y * b.y; }
static inline float cross(vec2 a, vec2 b) { return a.x * b.y - a.y * b.x; }
static inline vec2 turn_left(vec2 a) { return (vec2){-a.y, a.x}; }
static inline vec2 turn_right(vec2 a) { return (vec2){a.y, -a.x}; }
static inline float length_squared(vec2 a) { return dot(a, a); }
static inline float length(vec2 a) { return sqrtf(dot(a, a)); }
static inline bool same_vec2(vec2 a, vec2 b) { return a.x == b.x && a.y == b.y; }

// The unit vector along `a`, or `fallback` when it is too short to have a direction.
static inline vec2 normalize_or(vec2 a, vec2 fallback) {
    float squared = dot(a, a);
    return squared >= FLT_MIN ? scale(a, 1 / sqrtf(squared)) : fallback;
}

static inline dvec2 widen(vec2 a) { return (dvec2){a.x, a.y}; }
static inline vec2 narrow(dvec2 a) { return (vec2){(float)a.x, (float)a.y}; }
static inline dvec2 displace(dvec2 a, vec2 by) { return (dvec2){a.x + (double)by.x, a.y + (double)by.y}; }
// a - b, rounded only after the subtraction.
static inline vec2 difference(dvec2 a, dvec2 b) { return (vec2){(float)(a.x - b.x), (float)(a.y - b.y)}; }

static inline vec2 rotate(rotation q, vec2 a) { return (vec2){q.c * a.x - q.s * a.y, q.s * a.x + q.c * a.y}; }
static inline vec2 unrotate(rotation q, vec2 a) { return (vec2){q.c * a.x + q.s * a.y, q.c * a.y - q.s * a.x}; }
static inline rotation compose(rotation p, rotation q) {
    return (rotation){p.c * q.c - p.s * q.s, p.s * q.c + p.c * q.s};
}
// The rotation that takes `from` to `to`.
static inline rotation rotation_between(rotation from, rotation to) {
    return (rotation){from.c * to.c + from.s * to.s, from.c * to.s - from.s * to.c};
}
static inline vec2 to_parent(transform t, vec2 a) { return add(t.position, rotate(t.rotation, a)); }
static inline vec2 to_local(transform t, vec2 a) { return unrotate(t.rotation, sub(a, t.position)); }

// The same in double precision.
static inline dvec2 dvec_sub(dvec2 a, dvec2 b) { return (dvec2){a.x - b.x, a.y - b.y}; }
static inline dvec2 dvec_scale(dvec2 a, double k) { return (dvec2){a.x * k, a.y * k}; }
static inline dvec2 dvec_add_scaled(dvec2 a, dvec2 b, double k) { return (dvec2){a.x + b.x * k, a.y + b.y * k}; }
static inline dvec2 dvec_lerp(dvec2 a, dvec2 b, double t) { return dvec_add_scaled(a, dvec_sub(b, a), t); }
static inline double dvec_dot(dvec2 a, dvec2 b) { return a.x * b.x + a.y * b.y; }
static inline double dvec_cross(dvec2 a, dvec2 b) { return a.x * b.y - a.y * b.x; }
static inline double dvec_length(dvec2 a) { return sqrt(dvec_dot(a, a)); }
static inline dvec2 dvec_rotate(rotation q, dvec2 a) {
    return (dvec2){(double)q.c * a.x - (double)q.s * a.y, (double)q.s * a.x + (double)q.c * a.y};
}

// Accurate to a float's last bit or two for any finite angle up to 1e9.
rotation crm_rotation(float angle);
// The same angle in [-pi, pi].
float crm_wrap_angle(double angle);
// The angle of (x, y) in [-pi, pi]; 0 for the zero vector.
float crm_atan2(float y, float x);
static inline float rotation_angle(rotation q) { return crm_atan2(q.s, q.c); }

// `q` turned on by `angle`, and kept at unit length.
static inline rotation advance_rotation(rotation q, float angle) {
    if (angle == 0) return q;
    // Below a quarter of a radian these terms of the series are exact to a float's last bit.
    float a2 = angle * angle;
    rotation by = a2 < 0.0625F ? (rotation){1 + a2 * (-0.5F + a2 * (1.0F / 24 - a2 * (1.0F / 720))),
                                            angle + angle * a2 * (-1.0F / 6 + a2 * (1.0F / 120))}
                               : crm_rotation(angle);
    rotation r = compose(q, by);
    float correction = 1.5F - 0.5F * (r.c * r.c + r.s * r.s);
    return (rotation){r.c * correction, r.s * correction};
}

static inline bool aabb_overlaps(aabb a, aabb b) {
    return (a.min.x <= b.max.x) & (b.min.x <= a.max.x) & (a.min.y <= b.max.y) & (b.min.y <= a.max.y);
}
static inline bool aabb_contains(aabb outer, aabb inner) {
    return (outer.min.x <= inner.min.x) & (outer.min.y <= inner.min.y) & (inner.max.x <= outer.max.x) &
           (inner.max.y <= outer.max.y);
}
static inline aabb aabb_union(aabb a, aabb b) {
    return (aabb){{min_float(a.min.x, b.min.x), min_float(a.min.y, b.min.y)},
                  {max_float(a.max.x, b.max.x), max_float(a.max.y, b.max.y)}};
}
static inline aabb aabb_grow(aabb a, float by) {
    return (aabb){{a.min.x - by, a.min.y - by}, {a.max.x + by, a.max.y + by}};
}
// A box given relative to `origin`, in world coordinates, with room for the rounding to floats.
static inline aabb aabb_at(aabb a, dvec2 origin) {
    vec2 at = narrow(origin);
    vec2 slack = {fabsf(at.x) * (2 * FLT_EPSILON), fabsf(at.y) * (2 * FLT_EPSILON)};
    return (aabb){add(at, sub(a.min, slack)), add(at, add(a.max, slack))};
}
