// The picture of the game. It reads the game's state and changes nothing.
#pragma once
#include "viewer/pinball/game.h"

// In world space.
void art_draw_table(const pinball_game *game, const scene_view *view);
// The score and the rules, in screen space.
void art_draw_display(const pinball_game *game, const scene_view *view);
// The part of an area that the display leaves to the table.
carom_aabb art_table_area(carom_aabb area);
