// Kinematic bodies that have run far into a character since its last move, or right through it.
#pragma once
#include "physics/character/character_senses.h"

// Where a character was left, and the body that has carried it since or NO_INDEX.
typedef struct last_move {
    dvec2 position;
    uint32_t ground;
} last_move;

// A part that turns may push a character round a bend, which its last contact alone does not tell of.
typedef struct overtaker {
    obstacle contact;  // the last
    vec2 earlier_push; // the sum of those before it
} overtaker;

// The kinematic part that has run farthest into or through it since then. One that has moved too little to pass its
// middle is left to be found as an intruder.
bool crm_sense_overtaker(const character_senses *senses, last_move last, dvec2 position, overtaker *found);
