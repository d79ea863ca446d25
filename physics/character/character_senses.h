// What a character can feel of the world around it.
//
// It rests one skin from surfaces, but what is swept is a shell only half a skin thick. So a shell that slides along a
// floor or a wall passes well clear of the seams in it.
#pragma once
#include "physics/queries/queries.h"

// In length units.
#define CHARACTER_SKIN 0.01F
// In skins. A sweep looks this much farther than it will go, since the skin arrives before the shell.
#define LOOK_AHEAD 4.0F

// The face of a one-way platform that a character has dropped through, for as long as that fall lasts. The platform may
// sink or slope away faster than the character falls, and so come to be under it again.
typedef struct trapdoor {
    uint32_t body; // or NO_INDEX
    dvec2 point;
    vec2 normal;
} trapdoor;

typedef struct character_senses {
    const carom_world *world;
    probe shell;
    vec2 offset; // of the shell from the character's position
    float skin, step_height, dt;
    float age; // seconds that the world has gone on since the last move
    part_filter filter;
    uint32_t carrier;   // a further body to ignore, or NO_INDEX
    uint32_t underfoot; // the shape that it stood on after its last move, or NO_INDEX
    vec2 carried;       // how far that has taken it since
    trapdoor trapdoor;
    bool dropping; // through one-way surfaces
    vec2 lift;     // how far its ground raises it in a step, while it is being carried; else zero
} character_senses;

static inline probe shell_at(const character_senses *senses, dvec2 position) {
    probe shell = senses->shell;
    shell.origin = displace(position, senses->offset);
    return shell;
}

static inline bool follows_a_character(const carom_world *world, const part *subject) {
    return world->state.movers.items[subject->row].flags & MOVER_FOLLOWS;
}

// How far ahead of its pose a part is felt. A character that has moved is felt where its body is yet to arrive. Two
// that went by each other's bodies would take the same room, and then both give it back, for ever.
vec2 crm_sensed_lead(const character_senses *senses, const part *subject);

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
// Whether a dynamic body, or its tangent where it is near the first, lies across the way between two positions.
bool crm_sense_loose_body(const character_senses *senses, dvec2 from, dvec2 to);
// Whether one part stops a probe that moves by `way`, or that starts within it.
bool crm_sense_part(const character_senses *senses, uint32_t index, probe tester, vec2 way, probe_result *met);
// The first thing that a ray meets. It has no normal if the ray starts within it.
bool crm_sense_ray(const character_senses *senses, dvec2 start, vec2 direction, float span, obstacle *found);

// The velocity of the body of a part at a point.
vec2 crm_part_velocity(const carom_world *world, const part *subject, dvec2 point);
// Of that body. Any steps before the last are taken to have been like it.
body_row crm_motion_since_last_move(const character_senses *senses, const part *subject);
// How far that body has brought the point since the character's last move. If the last step records no motion for it,
// it is taken to have been teleported, and its velocity gives the answer.
vec2 crm_part_travel(const character_senses *senses, const part *subject, dvec2 point);
