// The bench's scenes, opened in a Carom world for a caller that steps and draws it.
//
//     stage *shown = stage_open(stage_find("tumbler"), NULL);
//     for (int32_t frame = 0; playing; frame++) {
//         stage_script(shown, frame);
//         carom_world_step(stage_world(shown), 1.0F / 60);
//     }
//     stage_close(shown);
#pragma once
#include <carom/bulk.h>

typedef struct stage stage;

typedef struct stage_info {
    const char *name;
    const char *summary; // one line
    carom_aabb frame;    // what a camera should show, at scale 1
    bool ignores_seed;   // nothing in it is random
} stage_info;

typedef struct stage_options {
    double scale;          // multiplies the number of bodies; 1 is the bench's size
    uint64_t seed;         // for the scene's random values
    int32_t thread_count;  // for the world
    double (*clock)(void); // NULL, or a clock in seconds, which turns on the world's profile
} stage_options;

int32_t stage_count(void);

// `index` is from 0 to stage_count() - 1.
stage_info stage_describe(int32_t index);

// The index of the scene with this name, or -1.
int32_t stage_find(const char *name);

// Builds a scene, and settles it if it starts at rest. NULL options mean scale 1, seed 1 and one thread.
// Returns NULL if the index or an option is out of range.
stage *stage_open(int32_t index, const stage_options *options);

// The stage owns its world.
carom_world *stage_world(const stage *opened);

// Does what the scene does before the step of `frame`, counted from 0: fires bullets, works flippers, replaces
// ragdolls. After restoring a snapshot that was saved just before the script of some frame, go on from that frame.
void stage_script(stage *opened, int32_t frame);

// The rays that the script of `frame` casts, which last as long as the stage. Most scenes have none.
const carom_ray *stage_rays(const stage *opened, int32_t frame, int32_t *count);

// Destroys the world too. NULL is ignored.
void stage_close(stage *opened);
