// The viewer's own furniture, drawn over the scene. Drawing it also lists what can be clicked.
#pragma once
#include "viewer/viewer.h"

// What the scene may use of the canvas, in points.
carom_aabb panels_free_area(viewer *app, canvas *target);
void panels_draw(viewer *app, canvas *target);

// The scenes in a column of the menu.
int32_t menu_rows(const viewer *app);
// The frame under this x of the timeline.
int32_t timeline_frame_at(const viewer *app, float x);
