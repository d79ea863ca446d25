// A one-way surface stops what lands on its face, and lets all else through until it is clear.
#pragma once
#include "physics/shapes/parts.h"

// A one-way surface stops what meets it within 75 degrees of its direction.
#define ONE_WAY_COSINE 0.25F

// That direction in world space, as its body stands now; zero for any other surface.
static inline vec2 one_way_of(const carom_world *world, const part *subject) {
    return rotate(pose_of(world, subject->body).rotation, traits_at(world, subject->traits)->surface.one_way);
}

// Whether a one-way surface lets the pair through, given its manifold at these poses and whether a seam had buried
// that. Keeps PAIR_PASSING. It reads no other pair, so it is safe on many threads.
bool crm_passes_one_way(const carom_world *world, part_pair *pair, const body_pose *const poses[2],
                        const manifold *contact, bool is_buried);
