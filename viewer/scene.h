// What the viewer asks of anything that it shows: a bench scene, a demo or a game. Nothing here needs SDL.
//
// The viewer gives a scene `state_size` zeroed bytes, which stay at one address and are passed to each of its
// functions. It saves them beside each snapshot of the world and copies them back when the user scrubs, so all that
// changes in play must be in them. They may point to things that last until `close`, such as the world.
#pragma once
#include "viewer/canvas/canvas.h"
#include <carom/carom.h>
#include <stdio.h>

enum { FRAME_RATE = 60 };
#define FRAME_SECONDS (1.0F / FRAME_RATE)

typedef struct scene_options {
    const char *name;
    uint64_t seed;
    bool autoplay;         // as it is at the start; see scene_frame
    double scale;          // of a bench scene's number of bodies
    double (*clock)(void); // the viewer's, in seconds, or NULL
    // The defaults with the viewer's clock and thread count. Create the world from a copy.
    carom_world_def world;
} scene_options;

// Input

// What a key or a control of a game controller means.
typedef enum scene_action {
    ACTION_LEFT,       // Left, A; the pad or stick
    ACTION_RIGHT,      // Right, D
    ACTION_UP,         // Up, W
    ACTION_DOWN,       // Down, S
    ACTION_LEFT_HAND,  // Left Shift, Z; the left shoulder or trigger
    ACTION_RIGHT_HAND, // Right Shift, /, M; the right shoulder or trigger
    ACTION_PRIMARY,    // Space; button A
    ACTION_SECONDARY,  // X; button B or X
    ACTION_START,      // Enter; Start
    ACTION_COUNT
} scene_action;

// An action's presses and releases alternate, however many keys mean it.
typedef struct scene_input {
    scene_action action;
    bool pressed;
    float time; // seconds into the frame, from 0 to below FRAME_SECONDS
} scene_input;

// Sound

enum { SOUND_RATE = 48000 };

// Something to be heard. The viewer hands it to the scene's synthesiser without reading it.
typedef struct sound_cue {
    int32_t kind;
    float volume, pitch, pan;
    float time; // seconds into the frame
} sound_cue;

// A synthesiser has `state_size` zeroed bytes of its own. Its functions may run on another thread, one at a time.
typedef struct scene_sound {
    size_t state_size;
    void (*play)(void *synthesiser, sound_cue cue);
    // Writes `count` pairs of left and right samples, from -1 to 1.
    void (*render)(void *synthesiser, float *samples, int32_t count);
} scene_sound;

// A frame

enum { MOST_INPUTS = 32, MOST_CUES = 32, MOST_PHASES = 12 };

// What a frame's steps took.
typedef struct physics_cost {
    double seconds;
    carom_phase phases[MOST_PHASES];
    int32_t phase_count;
} physics_cost;

// A zeroed frame with a world is one in which nobody touches the controls.
typedef struct scene_frame {
    carom_world *world;
    int32_t number; // counted from 0
    bool autoplay;  // the scene should play itself

    scene_input inputs[MOST_INPUTS]; // in order of time
    int32_t input_count;
    bool held[ACTION_COUNT]; // at the end of the frame
    vec2 pointer;            // the mouse, in the world
    bool has_pointer;        // it has moved since the scene opened

    // What scene_step and scene_cue use and leave for the viewer.
    double (*clock)(void);
    physics_cost cost;
    sound_cue cues[MOST_CUES];
    int32_t cue_count;
} scene_frame;

// carom_world_step, timed for the plot. A scene may split its frame into several, at the times of its inputs.
void scene_step(scene_frame *frame, float seconds);
// Whether the action was pressed within the frame.
bool scene_pressed(const scene_frame *frame, scene_action action);
// 1, -1 or 0, as one action is held, or the other, or both or neither.
float scene_axis(const scene_frame *frame, scene_action negative, scene_action positive);
void scene_cue(scene_frame *frame, sound_cue cue);

// Drawing

typedef struct scene_view {
    canvas *canvas;
    const carom_world *world;
    float fraction;  // the moment to show, from 0 at the start of the last frame to 1 at its end
    carom_aabb area; // of the screen, in points, that the viewer's bars leave free
    bool autoplay;
} scene_view;

// Draws each shape whose user data is a colour in that colour, at the view's fraction of the last step.
void scene_draw_shapes(const scene_view *view);

// A scene

// A line of help, such as {"Z /", "Flippers"}. Each word of `keys` is drawn as a key.
typedef struct scene_help {
    const char *keys, *meaning;
} scene_help;

// All but `name`, `summary`, `open` and `advance` may be zero.
typedef struct scene_type {
    const char *name;
    const char *summary; // one short line
    scene_help help[8];  // shown along the foot of the window, up to the first without keys
    size_t state_size;
    // What the camera fits into the view's area, until the user pans or zooms.
    carom_aabb frame;
    bool ignores_seed; // nothing in it is random

    // Returns the scene's world, or NULL having freed all that it made.
    carom_world *(*open)(void *state, const scene_options *options);
    // Frees everything, the world included. Without it the viewer destroys the world.
    void (*close)(void *state);
    // Moves on by FRAME_SECONDS, through scene_step.
    void (*advance)(void *state, scene_frame *frame);
    // Where the middle of `frame` should be, for a camera that follows something.
    vec2 (*focus)(const void *state, float fraction);
    // Starts in world space. Without it the viewer draws the world's shapes.
    void (*draw)(const void *state, const scene_view *view);
    // Starts in screen space, over the overlays: scores, messages and marks.
    void (*draw_display)(const void *state, const scene_view *view);
    // The part of the view's area that the display leaves clear, for the camera to fit `frame` into.
    carom_aabb (*clear_area)(carom_aabb area);
    // A few words on how the game stands, for the window's title, such as "score 1200, ball 2".
    void (*status)(const void *state, char *text, size_t size);
    // Prints `name: value` lines at the end of a headless run. The viewer adds its own, such as physics_ms.
    void (*report)(const void *state, FILE *output);
    scene_sound sound;
} scene_type;
