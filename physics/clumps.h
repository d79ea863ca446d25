// What the rest of a step leaves out for buried bodies.
#pragma once
#include "physics/events.h"

// Buried bodies keep one in this many of their pairs with each other, and draw them afresh after this many steps.
enum { CLUMP_SAMPLING = 8, STEPS_TO_A_SAMPLE = 8 };

static inline bool part_is_buried(const carom_world *world, uint32_t index) {
    return world->state.tally.has_buried &&
           (world->state.movers.items[part_at(world, index)->row].flags & MOVER_BURIED);
}

static inline bool is_thinned_out(const carom_world *world, uint32_t a, uint32_t b) {
    if (!part_is_buried(world, a) || !part_is_buried(world, b)) return false;
    uint64_t sample = world->state.tally.step_count / STEPS_TO_A_SAMPLE;
    return mix_bits(unordered_key(a, b) + sample * 0x9E3779B97F4A7C15U) % CLUMP_SAMPLING != 0 &&
           !part_is_sensor(world, part_at(world, a)) && !part_is_sensor(world, part_at(world, b));
}
