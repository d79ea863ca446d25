// Boxes that hold a part's path, and finding pairs through the hashes.
#pragma once
#include "physics/step.h"

// A box's spare room, as shares of its part's half size: all round, and ahead at most.
#define SPARE_ROOM 0.06F
#define MOST_ROOM_AHEAD 0.5F
// The room ahead is for this many steps.
#define STEPS_AHEAD 1.5F

// A stretch of a body's path, by where it ends.
typedef struct path_end {
    const body_pose *pose;
    body_row motion; // with the swing of its surface
    vec2 velocity;
    float duration;
} path_end;

// The box that holds a part all along a path, and `margin` beyond.
FORCE_INLINE aabb swept_box(const proxy_bounds *bounds, path_end path, float margin) {
    const body_pose *pose = path.pose;
    vec2 center = rotate(pose->rotation, sub(bounds->center, pose->local_center));
    float c = fabsf(pose->rotation.c);
    float s = fabsf(pose->rotation.s);
    float skin = bounds->radius + margin + path.motion.spare;
    // A parabola strays from its chord by a quarter of what its last velocity would have overshot.
    vec2 bulge = add_scaled(path.motion.linear, path.velocity, -path.duration);
    vec2 half = {c * bounds->half_size.x + s * bounds->half_size.y + skin + 0.25F * fabsf(bulge.x),
                 s * bounds->half_size.x + c * bounds->half_size.y + skin + 0.25F * fabsf(bulge.y)};
    vec2 behind = {max_float(path.motion.linear.x, 0), max_float(path.motion.linear.y, 0)};
    vec2 before = sub(behind, path.motion.linear);
    return aabb_at((aabb){sub(sub(center, half), behind), add(add(center, half), before)}, pose->center);
}

// The same with room to spare, for steps of `dt`.
FORCE_INLINE aabb roomy_box(const proxy_bounds *bounds, path_end path, float margin, float dt) {
    float size = min_float(bounds->half_size.x, bounds->half_size.y) + bounds->radius;
    aabb box = swept_box(bounds, path, margin + SPARE_ROOM * size);
    vec2 ahead = scale(path.velocity, STEPS_AHEAD * dt);
    float most = MOST_ROOM_AHEAD * size;
    ahead = (vec2){clamp_float(ahead.x, -most, most), clamp_float(ahead.y, -most, most)};
    return (aabb){{box.min.x + min_float(ahead.x, 0), box.min.y + min_float(ahead.y, 0)},
                  {box.max.x + max_float(ahead.x, 0), box.max.y + max_float(ahead.y, 0)}};
}

// With this margin on each, two boxes overlap whenever their parts are near.
static inline float box_margin(const carom_world *world) { return world->scale.near / 2; }
