// Decoration that the demos share. None of it touches the physics.
#pragma once
#include "viewer/scene.h"

// An evening sky, with hills that pass more slowly than the level.
void draw_sky(const scene_view *view);

// About where a body was at the view's moment: back along its velocity from where it is.
carom_pose pose_in_view(const scene_view *view, carom_body body);

void draw_wheel(canvas *target, carom_pose pose, float radius);

// The `place`th of a row of figures at the top of the view, in screen space.
void draw_figure(const scene_view *view, int place, const char *label, const char *value);
void draw_count(const scene_view *view, int place, const char *label, int32_t value);
carom_aabb area_under_figures(carom_aabb area);

// A flash where something happened. Zeroed ones are over.
typedef struct flash {
    vec2 at;
    float size, life;
    color tint;
} flash;

enum { FLASH_COUNT = 32 };

typedef struct flashes {
    flash items[FLASH_COUNT];
    uint32_t next;
} flashes;

void flashes_add(flashes *all, vec2 at, float size, color tint);
void flashes_age(flashes *all);
void flashes_draw(const flashes *all, canvas *target);
