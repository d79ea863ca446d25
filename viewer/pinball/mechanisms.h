// The parts of the table that move on joints.
#pragma once
#include "viewer/pinball/layout.h"
#include <carom/carom.h>

typedef struct mechanism {
    carom_body body;
    carom_joint joint;
} mechanism;

mechanism flipper_build(carom_world *world, int which);
// From 0 at rest to 1 at the top.
float flipper_lift(const carom_world *world, mechanism flipper);
// Call it before each step: the coil has a weaker winding that takes over at the top.
void flipper_drive(carom_world *world, mechanism flipper, int which, bool energised);

mechanism plunger_build(carom_world *world);
// From 0 at rest to 1 when fully drawn.
float plunger_draw(const carom_world *world, mechanism plunger);
void plunger_drive(carom_world *world, mechanism plunger, bool pulled);

// A sprung flap at the top of the arch, which lets a ball by only clockwise.
mechanism flap_build(carom_world *world);

// A spinner turns about an axle that lies across its lane, out of the plane, so it is a flywheel with no shape.
mechanism spinner_build(carom_world *world);
// A ball passes under it at this speed up the table.
void spinner_strike(carom_world *world, mechanism spinner, float speed);
