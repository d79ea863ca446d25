// Hits among the pairs that the main solve takes: their bounces and their events.
#pragma once
#include "physics/shapes/shapes.h"
#include "physics/step.h"

// How fast a solid pair is closing, at the faster of its points.
float crm_fastest_point(const world_state *state, uint32_t index);

// A collision of two bodies alone, which can never gain energy. It acts between the points that are touching and
// closing. False if they do not bounce.
bool crm_bounce_pair(step *now, uint32_t index, mixing *memo);
