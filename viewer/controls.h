// Turns keys and game controllers into a scene's actions, each at its own time.
#pragma once
#include "viewer/player.h"
#include <SDL.h>

enum { MOST_BINDINGS = 48, MOST_WAITING = MOST_INPUTS - ACTION_COUNT };

// Zeroed, nothing is held.
typedef struct controls {
    bool down[MOST_BINDINGS];
    scene_input waiting[MOST_WAITING]; // their times count from the start of the next frame, and may pass its end
    int32_t waiting_count;
} controls;

// Takes note of an event that happened `time` seconds of play after the start of the next frame.
void controls_handle(controls *hands, const SDL_Event *event, float time);
// Forgets what happened while the scene was not running. What is still held arrives at the start of the next frame.
void controls_forget(controls *hands);
// Sets the inputs of the player's next frame.
void controls_take(controls *hands, const player *playing, scene_frame *frame);
// Brings what is waiting forward, when that many seconds of play are skipped.
void controls_hurry(controls *hands, float seconds);
