// What a character can feel of the world around it.
//
// It rests one skin from surfaces, but what is swept is a shell only half a skin thick. So a shell that slides along a
// floor or a wall passes well clear of the seams in it.
#pragma once
#include "physics/queries.h"

// In length units.
#define CHARACTER_SKIN 0.01F

typedef struct character_senses {
    const carom_world *world;
    probe shell;
    vec2 offset; // of the shell from the character's position
    float skin, dt;
    part_filter filter;
    uint32_t carrier; // a further body to ignore, or NO_INDEX
    bool dropping;    // through one-way surfaces
} character_senses;

typedef struct obstacle {
    uint32_t part;
    dvec2 point;
    vec2 normal;
    float distance; // that the character can go before it rests on this; negative if it is too close already
} obstacle;

// The first thing that stops the character on its way from `position` along a unit direction.
bool crm_sense_ahead(const character_senses *senses, dvec2 position, vec2 direction, float distance, obstacle *found);
// The thing that reaches deepest into its skin. A dynamic body counts only if its normal is at least `least_rise` along
// `up`: it may hold a character up, but not push it about.
bool crm_sense_intruder(const character_senses *senses, dvec2 position, vec2 up, float least_rise, obstacle *found);
// The normal of the surface on top of a corner. False if it has none.
bool crm_sense_ledge(const character_senses *senses, const obstacle *corner, vec2 up, vec2 *normal);

// The velocity of the body of a part at a point.
vec2 crm_part_velocity(const carom_world *world, const part *subject, dvec2 point);
