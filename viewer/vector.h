// The little vector arithmetic that drawing and games need.
#pragma once
#include <carom/types.h>
#include <math.h>

typedef carom_vec2 vec2;

#define PI 3.14159265358979323846F

static inline float least(float a, float b) { return a < b ? a : b; }
static inline float most(float a, float b) { return a > b ? a : b; }
static inline float clamp(float x, float low, float high) { return least(most(x, low), high); }

static inline vec2 xy(float x, float y) { return (vec2){x, y}; }
static inline vec2 plus(vec2 a, vec2 b) { return xy(a.x + b.x, a.y + b.y); }
static inline vec2 minus(vec2 a, vec2 b) { return xy(a.x - b.x, a.y - b.y); }
static inline vec2 times(vec2 a, float k) { return xy(a.x * k, a.y * k); }
static inline vec2 along(vec2 from, vec2 direction, float k) { return plus(from, times(direction, k)); }
static inline vec2 between(vec2 a, vec2 b, float t) { return along(a, minus(b, a), t); }
static inline vec2 leftward(vec2 a) { return xy(-a.y, a.x); }
static inline float dot(vec2 a, vec2 b) { return a.x * b.x + a.y * b.y; }
static inline float cross(vec2 a, vec2 b) { return a.x * b.y - a.y * b.x; }
static inline float length(vec2 a) { return sqrtf(dot(a, a)); }
static inline float distance(vec2 a, vec2 b) { return length(minus(a, b)); }
static inline vec2 heading(float angle) { return xy(cosf(angle), sinf(angle)); }
static inline float angle_of(vec2 a) { return atan2f(a.y, a.x); }
// `a` turned by the angle of the unit vector `by`.
static inline vec2 turned(vec2 a, vec2 by) { return xy(by.x * a.x - by.y * a.y, by.y * a.x + by.x * a.y); }

// The unit vector along `a`, or (1, 0) when it has no direction.
static inline vec2 unit(vec2 a) {
    float size = length(a);
    return size > 1e-18F ? times(a, 1 / size) : xy(1, 0);
}

// Turns the shorter way round.
static inline carom_pose pose_between(carom_pose a, carom_pose b, float t) {
    return (carom_pose){between(a.position, b.position, t), a.angle + t * remainderf(b.angle - a.angle, 2 * PI)};
}

static inline carom_aabb box_at(vec2 corner, float width, float height) {
    return (carom_aabb){corner, {corner.x + width, corner.y + height}};
}
static inline carom_aabb box_around(vec2 center, float width, float height) {
    return box_at(xy(center.x - width / 2, center.y - height / 2), width, height);
}
static inline carom_aabb box_grown(carom_aabb box, float by) {
    return (carom_aabb){minus(box.min, xy(by, by)), plus(box.max, xy(by, by))};
}
static inline vec2 box_center(carom_aabb box) { return between(box.min, box.max, 0.5F); }
static inline vec2 box_size(carom_aabb box) { return minus(box.max, box.min); }
static inline bool box_has(carom_aabb box, vec2 point) {
    return point.x >= box.min.x && point.x <= box.max.x && point.y >= box.min.y && point.y <= box.max.y;
}
