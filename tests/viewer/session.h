// A viewer without a window, to which a test sends SDL's events and the passing of time.
#pragma once
#include "tests/support/suite.h"
#include "viewer/viewer.h"

// `arguments` is a command line, with single spaces.
viewer *open_viewer(const char *arguments);
// Parses one, and leaves what it complained of in `complaint`.
bool parse_arguments(const char *arguments, options *parsed, char *complaint, size_t size);
const catalog *all_scenes(void);

void play_frames(viewer *app, int32_t count);
// Draws a picture, which is what lays out the camera and the panels.
void lay_out(viewer *app);

void set_key(viewer *app, SDL_Keycode key, bool down);
void tap_key(viewer *app, SDL_Keycode key);
void move_mouse(viewer *app, vec2 at);
void set_button(viewer *app, Uint8 button, bool down);
vec2 on_screen(const viewer *app, vec2 in_world);

// The number on the report's line of that name.
double reported(const viewer *app, const char *name);
