// Puts the fixed parts of the layout into a world.
#pragma once
#include "viewer/pinball/layout.h"
#include "viewer/pinball/materials.h"

// The user data of the shapes whose events mean more than one feature.
enum { SWITCH_LEFT_ORBIT = FEATURE_COUNT, SWITCH_RIGHT_ORBIT, SWITCH_RAMP_END };

// The parts that change in play.
typedef struct table {
    carom_shape slings[HANDS], bumpers[BUMPERS];
    carom_body targets[TARGETS];
} table;

// Of a ball that rolls down the slope: two sevenths of its energy go into its turning.
vec2 table_gravity(void);
table table_build(carom_world *world);
// Without power, slingshots and bumpers do not kick.
void table_set_power(const table *parts, carom_world *world, bool on);
