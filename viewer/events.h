// What keys, the mouse and game controllers do to the viewer.
#pragma once
#include "viewer/viewer.h"

// `late` is how many seconds of real time after the last viewer_catch_up it happened. Mouse positions are in points.
void events_handle(viewer *app, const SDL_Event *event, float late);
