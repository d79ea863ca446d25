// The picture of the game. It reads the game's state and changes nothing.
#pragma once
#include "viewer/pinball/game.h"

// In world space.
void art_draw_table(const pinball_game *game, const scene_view *view);
// The score and the rules, in screen space.
void art_draw_display(const pinball_game *game, const scene_view *view);
// What the display needs under the table in an area of this size: 0 when it fits beside it.
float art_display_height(vec2 room);
