// The whole game, as plain bytes: a copy of it and a snapshot of its world are all there is to save.
#pragma once
#include "viewer/pinball/autoplayer.h"
#include "viewer/pinball/referee.h"
#include "viewer/pinball/show.h"

typedef struct pinball_game {
    machine cabinet;
    rules rules;
    referee judge;
    show lights;
    autoplayer robot;
    bool robot_playing;
    int32_t games; // begun
    int64_t total_score;
    int32_t counts[FEATURE_COUNT];
} pinball_game;

extern const scene_type pinball_scene;

// False when there is no memory for a world. The caller destroys the cabinet's world.
bool game_open(pinball_game *game, const scene_options *options);
void game_advance(pinball_game *game, scene_frame *frame);
