// A scene is a recipe. A play is one scene built in one engine's world.
#pragma once
#include "bench/dice.h"
#include "bench/rig.h"

#define MIN_SCALE 0.001
#define MAX_SCALE 100.0

typedef struct play play;

typedef enum quality_sense { LOWER_IS_BETTER, HIGHER_IS_BETTER, SHOULD_AGREE } quality_sense;

// The figure that shows whether an engine did the work it was timed on.
typedef struct quality_figure {
    const char *name;
    quality_sense sense;
    double (*measure)(const play *played);
} quality_figure;

typedef struct scene {
    const char *name;
    const char *summary;
    carom_aabb frame;
    world_spec world;       // its hash is the best of a sweep over both numbers, at scale 1
    int32_t warm_up_frames; // run before the timed ones, script included
    int32_t timed_frames;
    int32_t peer_steps; // a frame, where the peers need more than one to keep their bodies
    bool rolls_back;    // saving and restoring are timed, and the step between them is not
    bool ignores_seed;  // with its own shapes, nothing in it is random
    void (*build)(play *played);
    // May be NULL. What it does depends on the frame and the world alone, so that a play can be rewound.
    void (*script)(play *played, int32_t frame);
    // May be NULL. The rays that the script casts in a frame, for a viewer.
    const carom_ray *(*rays)(const play *played, int32_t frame, int32_t *count);
    const quality_figure *quality;
} scene;

// What the loose bodies and the obstacles of a scene are. Stacks, nets, ragdolls and compounds keep their own shapes.
typedef enum shape_mix { OWN_SHAPES, CIRCLES, BOXES, CAPSULES, POLYGONS, MIXED_SHAPES, SHAPE_MIX_COUNT } shape_mix;
extern const char *const shape_mix_names[SHAPE_MIX_COUNT];

typedef struct play_options {
    double scale;
    uint64_t seed;
    int32_t thread_count;
    double (*profile_clock)(void);
    shape_mix shapes;
} play_options;

typedef struct watched_body {
    engine_body body;
    carom_vec2 start;
} watched_body;

struct play {
    const scene *scene;
    play_options options;
    rig rig;
    dice dice;                               // for building
    dice shape_dice;                         // apart, so that the shapes do not change where things go
    carom_vec2 corners[MAX_POLYGON_CORNERS]; // of the last polygon made
    pen pen;
    int32_t body_count;    // the number that the scale multiplies
    watched_body *watched; // the bodies that the quality figure or the script looks at
    int32_t watched_count;
    size_t watched_capacity;
    void *props;      // whatever else the scene keeps: one block, freed with the play
    double reference; // what the quality figure is relative to
    double tally;     // what the script has counted towards the quality figure
};

int32_t scene_count(void);
const scene *scene_at(int32_t index);
int32_t scene_index(const char *name); // or -1

// Builds the scene and runs its warm-up. Frames are then counted from 0.
play open_play(const scene *recipe, const engine *chosen, play_options options);
void script_play(play *played, int32_t frame);
void step_play(const play *played);
size_t close_play(play *played); // returns what the engine's `close` does

// For scenes

// `count` times the scale, and at least `minimum`. It becomes the play's body count.
int32_t scale_bodies(play *played, int32_t count, int32_t minimum);
// The side of the smallest square grid with `count` places.
int32_t grid_side(int32_t count);
// Place `index` of a grid that is filled row by row upwards from `base`, the middle of its bottom row.
carom_vec2 grid_place(int32_t index, int32_t columns, float spacing, carom_vec2 base);
// Place `index` of a square grid of `count` places around the origin.
carom_vec2 square_place(int32_t index, int32_t count, float spacing);
// A shape of one kind within `radius` of its origin. A polygon lasts until the next is made.
form round_form(play *played, shape_mix kind, float radius, int32_t corners);
// A ball or a square as it is, or else a shape of the play's mix that fits inside it.
form loose_form(play *played, form own);
// Adds and watches a circle, a capsule, or a polygon of 3 to 8 corners, about 0.75 m across.
void add_junk(play *played, carom_vec2 place);
#define JUNK_SPACING 0.8F
void watch(play *played, engine_body body);

// How many watched bodies are outside the pen.
double count_lost(const play *played);
extern const quality_figure bodies_lost;
