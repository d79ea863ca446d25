// Watches for balls that the engine or the layout has let down. It frees no stuck ball.
#pragma once
#include "viewer/pinball/machine.h"

typedef struct ball_watch {
    vec2 anchor;       // where it was when it last moved a radius
    int still_frames;  // since then
    int absent_frames; // since it was last near the flippers or out of play
} ball_watch;

typedef struct referee {
    ball_watch watches[BALLS];
    int escaped, stuck;
} referee;

// Whether a ball's centre is somewhere that it cannot roll to on its layer.
bool referee_is_out_of_bounds(const pinball *ball, vec2 position);
// Call it once a frame. A ball that has escaped is counted, and then drains.
void referee_watch(referee *judge, machine *cabinet, happenings *news);
