// Scores, modes and the course of a game. They see only what happens, and touch no world.
#pragma once
#include "viewer/pinball/features.h"
#include "viewer/pinball/orders.h"

enum { BALLS_PER_GAME = 3, MOST_MULTIPLIER = 5, LOCKS_FOR_MULTIBALL = 2, MOST_COMETS = 4 };

#define BALL_SAVE_SECONDS 10.0F
#define BETWEEN_BALLS_SECONDS 1.6F

typedef enum game_phase { PHASE_PLAYING, PHASE_BETWEEN_BALLS, PHASE_OVER } game_phase;

typedef struct rules {
    game_phase phase;
    float pause; // seconds until the next ball
    int64_t score, best_score;
    int ball;       // from 1
    int live_balls; // on the table or owed to it, and not locked
    int multiplier;
    unsigned lanes;   // a bit for each top lane that is lit
    unsigned targets; // a bit for each that is down
    int comets;       // ramp shots with this ball
    int skill_lane;   // worth a skill shot, or -1
    bool lock_lit;
    int locks;
    bool multiball;
    bool save_waiting; // the ball save starts when the ball leaves the launch lane
    float save_left;   // seconds
    float bob;         // how far nudges have set the tilt bob swinging
    bool tilted;
    orders wanted;
} rules;

// Starts a game, keeping the best score.
void rules_start(rules *game);
// Returns the points scored. What it leads to, such as a lock, is added to `news`.
int64_t rules_notice(rules *game, happening event, happenings *news);
void rules_pass_time(rules *game, float seconds);
// Each order is given once.
orders rules_take_orders(rules *game);
