// Where a character ends up when it walks, flies or is pushed. Nothing here changes the world.
#pragma once
#include "physics/character/character_overtakers.h"
#include <carom/character.h>

// In skins. Ground this near is underfoot, and a step or a drop goes at least this far.
#define FOOT_REACH 2.0F

typedef struct walker {
    character_senses senses;
    const carom_character *settings;
    dvec2 position;
    vec2 up;
    float least_rise; // the cosine of the steepest walkable slope
    bool grounded, on_wall, on_ceiling, squeezed;
    obstacle ground, wall;
    vec2 ground_face; // the ground's normal, or on a corner that of the ledge
} walker;

// Motion that is not the character's own.
void crm_shove_walker(walker *self, vec2 motion);
// Puts it ahead of a kinematic body that has run through it, or marks it as squeezed.
void crm_keep_walker_ahead(walker *self, last_move last);
// Pushes it out of what has run into it, or marks it as squeezed.
void crm_free_walker(walker *self);
// Its own motion: a walk along the ground, or a flight through the air.
void crm_move_walker(walker *self, vec2 motion, bool was_grounded);
