// A character, driven as a game would.
#pragma once
#include "tests/physics/yard.h"

// Of the default character at rest: half its height, and its skin.
#define STANDING 0.76F
#define FLANK 0.26F

// What a game keeps beside its character. Directions are in a frame that is turned by `tilt`.
typedef struct player {
    carom_character character;
    float rise, tilt;
} player;

static inline carom_vec2 tilted(carom_vec2 v, float tilt) {
    return xy(cosf(tilt) * v.x - sinf(tilt) * v.y, sinf(tilt) * v.x + cosf(tilt) * v.y);
}

static inline carom_vec2 place_of(const player *hero) {
    return tilted(xy((float)hero->character.position.x, (float)hero->character.position.y), -hero->tilt);
}

static inline carom_shape_def one_way_def(void) {
    carom_shape_def def = carom_shape_defaults();
    def.surface.one_way = xy(0, 1);
    return def;
}

static inline player spawn(carom_vec2 position, bool boxy, float tilt) {
    player hero = {carom_character_defaults(), 0, tilt};
    if (boxy) hero.character.geometry = carom_box(xy(0, 0), 0.5F, 1.5F);
    hero.character.geometry = carom_placed(hero.character.geometry, (carom_pose){{0, 0}, tilt});
    hero.character.up = tilted(xy(0, 1), tilt);
    position = tilted(position, tilt);
    hero.character.position = (carom_dvec2){position.x, position.y};
    return hero;
}

static inline void steer(carom_world *world, player *hero, float speed) {
    hero->rise -= 10 * TICK;
    carom_character_move(world, &hero->character, tilted(xy(speed * TICK, hero->rise * TICK), hero->tilt), TICK);
    if (hero->character.grounded || hero->character.on_ceiling) hero->rise = 0;
}

static inline void play(carom_world *world, player *hero, float speed, int ticks) {
    for (int i = 0; i < ticks; i++) {
        steer(world, hero, speed);
        carom_world_step(world, TICK);
    }
}
