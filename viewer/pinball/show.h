// What the picture needs to remember: where things were a frame ago, and what happened lately.
#pragma once
#include "viewer/pinball/machine.h"

enum { TRAIL_FRAMES = 7, MOST_AWARDS = 8 };

// The moving parts at the end of a frame.
typedef struct still {
    carom_pose balls[BALLS];
    ball_place places[BALLS];
    carom_pose flippers[HANDS], plunger, flap;
    float spinner;
    vec2 sway;
} still;

// Points that float up from where they were scored.
typedef struct award {
    vec2 point;
    int64_t points;
    float age;
} award;

typedef struct show {
    still stills[TRAIL_FRAMES]; // newest first
    int32_t frames;
    float ages[FEATURE_COUNT]; // seconds since each last happened
    feature headline;          // the last that was worth announcing
    award awards[MOST_AWARDS];
    int next_award;
} show;

void show_open(show *lights, const machine *cabinet);
void show_notice(show *lights, happening event, int64_t points);
void show_end_frame(show *lights, const machine *cabinet);

// Between the last two frames.
still show_moment(const show *lights, float fraction);
// 1 as the feature happens, fading to 0 over `seconds`.
float show_flash(const show *lights, feature which, float seconds);
// Runs from 0 to 1, and again.
float show_cycle(const show *lights, float hertz);
// Swings between 0 and 1. `lag` is in cycles.
float show_pulse(const show *lights, float hertz, float lag);
