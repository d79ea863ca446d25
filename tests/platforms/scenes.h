// Scenes that between them use every feature that affects motion.
#pragma once
#include "tests/support/random.h"

#include <carom/carom.h>

#define STEP_SECONDS (1.0F / 60)

// One run of a scene.
typedef struct scene_run {
    carom_world *world;
    random_source random;
    uint64_t digest; // of everything observed so far
    // What a scene keeps from its building for its playing.
    carom_body actor;
    carom_shape tiles;
    carom_joint joint;
    carom_character character;
} scene_run;

typedef struct platform_scene {
    const char *name;
    int steps;
    void (*build)(scene_run *run);
    void (*play)(scene_run *run, int step); // before each step; may be NULL
} platform_scene;

enum { SCENE_COUNT = 8, MOST_STEPS = 180 };
extern const platform_scene SCENES[SCENE_COUNT];

// FNV-1a. The bytes must not include padding.
static inline void observe(scene_run *run, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) run->digest = (run->digest ^ ((const uint8_t *)bytes)[i]) * 0x100000001B3U;
}
#define OBSERVE(run, value) observe(run, &(value), sizeof(value))
