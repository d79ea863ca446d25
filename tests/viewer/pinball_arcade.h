// A game of pinball that a test plays.
#pragma once
#include "tests/support/suite.h"
#include "viewer/pinball/game.h"

// With its first ball asleep on the plunger.
pinball_game arcade_open(uint64_t seed);
void arcade_close(pinball_game *game);
// An independent game in the same state.
pinball_game arcade_copy(const pinball_game *game);

// Returns the last of the frames.
scene_frame arcade_run(pinball_game *game, int frames);
// Waits `delay` seconds, changes the control, and finishes that frame.
scene_frame arcade_control(pinball_game *game, scene_action action, bool pressed, float delay);
// Whether the feature happens within `seconds`. It stops there if so.
bool arcade_await(pinball_game *game, feature which, float seconds);

// Puts a ball that is rolling somewhere else, and returns its body.
carom_body arcade_throw(pinball_game *game, vec2 position, vec2 velocity);
// Rolls the ball down the inlane onto a raised flipper, and waits for it to settle.
carom_body arcade_cradle(pinball_game *game, int which);

static inline scene_action button_of(int which) { return which == LEFT ? ACTION_LEFT_HAND : ACTION_RIGHT_HAND; }
