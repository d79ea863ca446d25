// Plays through the same controls as a person, with a person's uncertain aim.
#pragma once
#include "viewer/pinball/machine.h"
#include "viewer/pinball/rules.h"

typedef struct finger {
    bool down;
    float wait; // seconds until it lifts, or until it may press again
} finger;

typedef struct autoplayer {
    uint64_t random;
    finger fingers[ACTION_COUNT];
    float aims[HANDS]; // how far from the pivot a ball should be when it flips
    bool cradling[HANDS];
    int shoves_left;
} autoplayer;

autoplayer autoplayer_make(uint64_t seed);
// Writes the next frame's inputs in order of time, and returns their number.
int autoplayer_decide(autoplayer *robot, const machine *cabinet, const rules *game, scene_input inputs[ACTION_COUNT]);
