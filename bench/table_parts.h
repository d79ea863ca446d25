// Pinball parts at real size, for the pinball scene and the cases that are played on a table.
#pragma once
#include "bench/rig.h"

#define TABLE_UNIT 0.03F
#define TABLE_GRAVITY 1.1F // m/s², down a playfield sloped 6.5 degrees
#define BALL_RADIUS 0.0135F
#define FLIPPER_LENGTH 0.07F
#define FLIPPER_RADIUS 0.009F
#define FLIPPER_DROOP (30 * DEGREE) // below level, at rest
#define FLIPPER_STROKE (55 * DEGREE)
#define COIL_TORQUE 0.5F // N·m

typedef struct flipper {
    engine_body body; // at the pivot, with its x axis level when the flipper is
    engine_joint hinge;
    float side; // 1 if it points right, -1 if left
} flipper;

// A ball of 80 g.
engine_body add_pinball(const rig *bench, body_spec spec);

flipper add_flipper(const rig *bench, engine_body table, carom_vec2 pivot, float side);
void raise_flipper(const rig *bench, flipper bat, float speed);
void release_flipper(const rig *bench, flipper bat);
