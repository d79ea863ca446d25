// Telling a step that a character may climb from a wall.
#pragma once
#include "physics/character/character_senses.h"

// The normal of the surface on top of a corner. False, or zero, if it has none.
bool crm_sense_ledge(const character_senses *senses, const obstacle *corner, vec2 up, vec2 *normal);
// Whether a surface that faces up by less than `least_rise` is steep for no more than a step above a floor.
bool crm_sense_riser(const character_senses *senses, const obstacle *steep, vec2 up, float least_rise);
