// Seeded random values (O'Neill's PCG, with the RXS-M-XS output), the same for every engine.
#pragma once
#include <carom/types.h>

typedef struct dice {
    uint64_t state;
} dice;

static inline uint64_t roll_bits(dice *source) {
    source->state = source->state * 6364136223846793005U + 1442695040888963407U;
    const uint64_t word = ((source->state >> ((source->state >> 59) + 5)) ^ source->state) * 12605985483714917081U;
    return (word >> 43) ^ word;
}

// Each stream of a seed is a sequence of its own: one for each frame, or for each trial.
static inline dice seeded_dice(uint64_t seed, uint64_t stream) {
    dice source = {seed};
    source.state = roll_bits(&source) + stream;
    source.state = roll_bits(&source);
    return source;
}

static inline int32_t roll_below(dice *source, int32_t bound) { return (int32_t)(roll_bits(source) % (uint64_t)bound); }

static inline float roll(dice *source, float low, float high) {
    return low + (high - low) * (float)(roll_bits(source) >> 40) * 0x1p-24F;
}

// Up to `reach` either way on each axis.
static inline carom_vec2 roll_vector(dice *source, float reach) {
    const float x = roll(source, -reach, reach);
    return (carom_vec2){x, roll(source, -reach, reach)};
}
