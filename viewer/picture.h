// One picture of the viewer: the scene, its overlays and the panels.
#pragma once
#include "viewer/viewer.h"

// The size is in pixels. False with SDL's error set.
bool picture_draw(viewer *app, canvas *target, int width, int height, float density);
// Writes what was last drawn as a PNG. False having said why.
bool picture_save(const canvas *target, const char *path);
