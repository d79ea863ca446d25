// Where a canvas's triangles go: a window's renderer, or a picture in memory.
#pragma once
#include "viewer/canvas/canvas.h"
#include <SDL.h>

// How the world is laid on the screen.
typedef struct projection {
    vec2 center; // a point of the world
    vec2 anchor; // where it is on the screen
    float zoom;  // points to a unit of length
} projection;

// With a NULL renderer it draws in memory alone, and needs no display. Returns NULL with SDL's error set.
canvas *canvas_create(SDL_Renderer *renderer);
void canvas_destroy(canvas *target);

// Starts a frame of this many pixels, `density` of them to a point, in screen space. False with SDL's error set.
bool canvas_begin(canvas *target, int width, int height, float density, color backdrop);
void canvas_set_projection(canvas *target, projection seen);
// Sends what is still batched. The caller presents the frame.
void canvas_end(canvas *target);

// After canvas_end, a copy of the frame as RGBA32 that the caller frees, or NULL.
SDL_Surface *canvas_read(const canvas *target);
