// The table with its balls, coils and switches. It knows nothing of scores: it reports what happens and takes orders.
#pragma once
#include "viewer/pinball/balls.h"
#include "viewer/pinball/mechanisms.h"
#include "viewer/pinball/orders.h"
#include "viewer/pinball/table.h"
#include "viewer/scene.h"

typedef struct machine {
    carom_world *world;
    table parts;
    mechanism flippers[HANDS], plunger, flap, spinner;
    pinball balls[BALLS];

    bool powered;
    bool buttons[HANDS], pulling;
    int serves_owed;
    bool launch_itself; // the balls that it serves are not the player's to launch
    float saucer_delay; // seconds until it may kick or catch again
    bool raise_targets; // as soon as no ball is over them
    float target_delay; // seconds
    int32_t spinner_half_turns;
    vec2 nudge_direction;
    float nudge_left, twitch_left; // seconds
} machine;

// False when there is no memory for a world.
bool machine_open(machine *cabinet, carom_world_def def);
void machine_input(machine *cabinet, scene_input input, happenings *news);
void machine_obey(machine *cabinet, orders given);
// `seconds` is positive.
void machine_step(machine *cabinet, scene_frame *frame, float seconds, happenings *news);

int machine_count_balls(const machine *cabinet, ball_place place);
bool machine_has_ball_on_plunger(const machine *cabinet);
bool is_on_plunger(vec2 position);
// How far a nudge has moved the cabinet.
vec2 machine_sway(const machine *cabinet);
