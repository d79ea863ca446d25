// Seeded random numbers for property tests (Vigna's SplitMix64).
#pragma once
#include <carom/types.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct random_source {
    uint64_t state;
} random_source;

static inline uint64_t random_bits(random_source *random) {
    uint64_t z = random->state += 0x9E3779B97F4A7C15U;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9U;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBU;
    return z ^ (z >> 31);
}

static inline uint32_t random_below(random_source *random, uint32_t bound) {
    return (uint32_t)((random_bits(random) >> 32) * bound >> 32);
}

static inline bool random_one_in(random_source *random, uint32_t count) { return random_below(random, count) == 0; }

static inline float random_between(random_source *random, float low, float high) {
    return low + (high - low) * ((float)(random_bits(random) >> 40) / 16777216.0F);
}

// In the box with these opposite corners. It draws x and then y, whereas two draws in one argument list come in an
// order that differs by compiler.
static inline carom_vec2 random_point(random_source *random, carom_vec2 corner, carom_vec2 opposite) {
    const float x = random_between(random, corner.x, opposite.x);
    return (carom_vec2){x, random_between(random, corner.y, opposite.y)};
}

// In the square that reaches so far from the origin.
static inline carom_vec2 random_xy(random_source *random, float reach) {
    return random_point(random, (carom_vec2){-reach, -reach}, (carom_vec2){reach, reach});
}

// Spread evenly over the orders of magnitude.
static inline float random_magnitude(random_source *random, float least, float most) {
    // In doubles, since Clang turns some powers into exp2, whose last bit differs, and a trial must not vary by
    // compiler.
    return least * (float)pow((double)(most / least), (double)random_between(random, 0, 1));
}
