// Boxes that hold a part's path.
#pragma once
#include "physics/step.h"

// A stretch of a body's path, by where it ends.
typedef struct path_end {
    dvec2 center;
    rotation rotation;
    vec2 local_center;
    body_row motion; // with the swing of its surface
    vec2 velocity;
    float duration;
} path_end;

// The box that holds a part all along a path, and far enough beyond that two boxes overlap when their parts are near.
aabb crm_swept_box(const step *now, const proxy_bounds *bounds, const path_end *path);
// The same with room to spare.
aabb crm_roomy_box(const step *now, const proxy_bounds *bounds, const path_end *path);

// Roomy boxes are meant to last a few steps, and snug ones, which make fewer pairs, for one.
typedef enum box_fit { BOXES_ROOMY, BOXES_SNUG } box_fit;

// The most proxies that one call of `find_outgrown` takes.
enum { PROXIES_TO_A_CALL = 128 };

// Both are about the path that each of a range of proxies has just taken.
typedef struct box_kernels {
    // Lists the proxies whose paths have left their boxes, and returns how many there are.
    uint32_t (*find_outgrown)(const step *now, uint32_t begin, uint32_t end, uint64_t *outgrown);
    // Makes new boxes. The first is that of `begin`.
    void (*renew)(const step *now, uint32_t begin, uint32_t end, box_fit fit, aabb *boxes);
} box_kernels;

DECLARE_KERNELS(box_kernels, crm_box_kernels);
