// A ball, and where in the machine it is.
#pragma once
#include "viewer/pinball/layout.h"
#include <carom/carom.h>

enum { BALLS = 3 };

#define BALL_MASS 0.08F // kilograms

// In the first three it is out of sight under the playfield, and its body is disabled.
typedef enum ball_place {
    IN_TROUGH,
    IN_LOCK,
    IN_SAUCER, // waiting to be kicked out
    ON_FIELD,
    ON_RAMP_FOOT, // where it can meet balls of either layer
    ON_RAMP_RUN,
    AT_RAMP_END // waiting for room to drop
} ball_place;

typedef struct pinball {
    carom_body body;
    carom_shape shape;
    ball_place place;
    double orbit_start; // the world's time when it last went up the left lane
} pinball;

static inline bool ball_is_rolling(const pinball *ball) { return ball->place >= ON_FIELD; }
static inline bool ball_is_raised(const pinball *ball) { return ball->place >= ON_RAMP_FOOT; }

// They start in the trough. Each body's user data is its index plus one.
void balls_build(carom_world *world, pinball balls[BALLS]);
// Changes its layer, or takes it off the table. It stays where it is.
void ball_set_place(carom_world *world, pinball *ball, ball_place place);
// Puts it on the playfield at rest. Nothing else in the game sets a ball's position or velocity.
void ball_serve(carom_world *world, pinball *ball, vec2 position);
// Whether a ball on the playfield overlaps the geometry.
bool balls_cover(const carom_world *world, carom_geometry geometry);
