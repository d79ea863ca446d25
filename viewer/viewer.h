// The viewer's state, and everything that the user can tell it to do.
#pragma once
#include "viewer/camera.h"
#include "viewer/controls.h"
#include "viewer/grip.h"
#include "viewer/history.h"
#include "viewer/options.h"
#include "viewer/overlays.h"
#include "viewer/speaker.h"
#include "viewer/trails.h"

typedef enum command_kind {
    COMMAND_NONE,
    COMMAND_QUIT,
    COMMAND_ESCAPE, // closes what is open, or else quits
    COMMAND_MENU,
    COMMAND_HELP,
    COMMAND_OPEN,      // the value is a scene
    COMMAND_NEIGHBOUR, // the value is added to the scene
    COMMAND_RESTART,
    COMMAND_PAUSE,
    COMMAND_STEP,
    COMMAND_STEP_BACK,
    COMMAND_SKIP,  // by the value, in frames
    COMMAND_SCRUB, // to the value, which is a frame
    COMMAND_SLOW,
    COMMAND_AUTOPLAY,
    COMMAND_OVERLAY, // the value is an overlay
    COMMAND_ZOOM,    // by the value, in notches of the mouse's wheel
    COMMAND_FIT,
    COMMAND_MUTE,
    COMMAND_FULL_SCREEN
} command_kind;

typedef struct command {
    command_kind kind;
    int32_t value;
} command;

// A part of the screen that does something when clicked.
typedef struct hot_spot {
    carom_aabb box;
    command action;
} hot_spot;

enum { MOST_HOT_SPOTS = CATALOG_CAPACITY + 48, TIMING_FRAMES = 3 * FRAME_RATE };

// What a frame took, in seconds.
typedef struct timing {
    physics_cost physics;
    double scene; // the rest of its advance: rules, queries and edits
    double render;
} timing;

typedef enum sheet { SHEET_NONE, SHEET_MENU, SHEET_HELP } sheet;
typedef enum mouse_job { MOUSE_IDLE, MOUSE_PANS, MOUSE_DRAGS, MOUSE_SCRUBS } mouse_job;

typedef struct viewer {
    const catalog *scenes;
    options chosen; // the user's later choices replace those of the command line
    player playing;
    history past;
    trails impacts;
    camera lens;
    grip hand;
    controls hands;
    speaker output;

    bool paused, full_screen, quitting;
    bool failed;      // a scene would not open
    int32_t slowdown; // 1, or how many times slower than life
    float owed;       // seconds of play that real time has paid for, since the start of the next frame
    bool settled;     // it shows the end of the last frame rather than a moment within it
    carom_body selected;

    sheet sheet; // over everything
    int32_t menu_choice;
    vec2 mouse; // on the screen
    bool has_mouse;
    mouse_job mouse_job;
    hot_spot hot_spots[MOST_HOT_SPOTS]; // as last drawn; later ones lie over earlier
    int32_t hot_spot_count;
    carom_aabb timeline;
    overlay_inks inks[OVERLAY_COUNT]; // as last drawn

    timing timings[TIMING_FRAMES]; // a ring, for this scene
    uint32_t timing_count;
    int64_t frames_run; // these are for all scenes together
    double physics_seconds, render_seconds;
} viewer;

// Seconds, from any start.
double viewer_clock(void);

// Opens the chosen scene. Returns NULL having said why.
viewer *viewer_create(const catalog *scenes, const options *chosen);
void viewer_destroy(viewer *app);

void viewer_command(viewer *app, command order);

// Whether time is passing in the scene.
bool viewer_is_running(const viewer *app);
// Whether the user has quit, or the frames that they asked for have run.
bool viewer_is_done(const viewer *app);
// Runs one frame.
void viewer_advance(viewer *app);
// Runs the frames that `elapsed` more seconds of real time pay for, or as many as it can afford.
void viewer_catch_up(viewer *app, float elapsed);
// The moment of the last frame to show, from 0 to 1.
float viewer_fraction(const viewer *app);
void viewer_note_render(viewer *app, double seconds);

// How things stand, in a line.
void viewer_title(const viewer *app, char *text, size_t size);
void viewer_report(const viewer *app, FILE *output);
