// The camera fits what the scene asks for, under the user's own pan and zoom.
#pragma once
#include "viewer/canvas/surface.h"

typedef struct camera {
    vec2 pan;   // from where the scene would have it
    float zoom; // 1 fits the scene
    projection seen;
} camera;

void camera_reset(camera *lens);
// Updates `seen`, to fit a box of the world into an area of the screen.
void camera_fit(camera *lens, carom_aabb wanted, carom_aabb area);

vec2 camera_to_world(const camera *lens, vec2 on_screen);
// Moves the picture by this many points.
void camera_drag(camera *lens, vec2 by);
// Keeps what is at that point of the screen there.
void camera_zoom(camera *lens, vec2 on_screen, float factor);
