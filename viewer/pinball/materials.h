// What the table's parts are made of, and which layer of the table they are on.
#pragma once
#include "viewer/pinball/features.h"
#include <carom/carom.h>

// Metres a second.
#define SLING_THRESHOLD 0.08F

// The categories of the collision filter.
enum { ON_PLAYFIELD = 1, ON_RAMP = 2, BALL_ON_PLAYFIELD = 4, BALL_ON_RAMP = 8 };

typedef enum stuff {
    STUFF_STEEL,
    STUFF_PLASTIC,
    STUFF_FELT,
    STUFF_POST_RUBBER,
    STUFF_FLIPPER_RUBBER,
    STUFF_SLING,
    STUFF_BUMPER,
    STUFF_BALL
} stuff;

// A part of the playfield that meets only balls, and reports its hits as `which`.
carom_shape_def made_of(stuff kind, feature which);
