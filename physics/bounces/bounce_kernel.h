// The arithmetic of lone bounces.
#pragma once
#include "physics/motion/motion.h"

// The one point at which a pair touches, in rows of 16 bytes.
typedef struct first_touch {
    float time;
    float bounce_speed; // see bounce_speed_of
    vec2 normal;
    vec2 arms[2]; // from each centre of mass
    carom_mix mix;
} first_touch;

// A body that has had a lone bounce, and when.
typedef struct bent_path {
    const bounce_side *side;
    float time;
} bent_path;

enum { TOUCHES_TO_A_CALL = 32 };

typedef struct bounce_kernels {
    // Fills in what each touch does, given the rows of its bounce's sides. Returns a bit for each pair that bounces and
    // parts briskly.
    uint32_t (*strike)(const step *now, const first_touch *touches, bounce *planned, uint32_t count);
    // Publishes each body's two legs, and gives the change to its path.
    void (*bend)(const step *now, const bent_path *paths, path_change *changes, uint32_t count);
} bounce_kernels;

DECLARE_KERNELS(bounce_kernels, crm_bounce_kernels);

static inline const bounce_kernels *bounce_kernels_for(const step *now, uint32_t count) {
    return PICK_KERNELS(crm_bounce_kernels, isa_for(now, count));
}
