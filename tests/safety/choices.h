// Where a random game's decisions come from: a seed, or the bytes of a fuzzer. A copy goes on to make the same ones.
#pragma once
#include "tests/support/random.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct choices {
    random_source random;
    const uint8_t *bytes; // NULL to use `random`
    size_t left;          // bytes, of either kind; after them every choice is 0
    uint32_t wildness;    // of every 32 numbers, this many may be of any size that a float has
} choices;

// Below `bound`, which is at most 65,536.
static inline uint32_t choose(choices *source, uint32_t bound) {
    uint32_t bits = 0;
    for (uint32_t shift = 0; (bound - 1) >> shift && source->left; shift += 8, source->left--)
        bits |= (source->bytes ? *source->bytes++ : random_below(&source->random, 256)) << shift;
    return bits % bound;
}

static inline bool one_in(choices *source, uint32_t odds) { return choose(source, odds) == odds - 1; }

// Often a round number, so that things line up exactly.
static inline float choose_number(choices *source, float low, float high) {
    static const float sizes[] = {0,   1e-42F, 1e-30F, 1e-12F, 1e-6F, 1e-4F, 0.01F, 30,
                                  300, 1e4F,   1e5F,   9e5F,   9e6F,  9e8F,  1e13F, 1e18F};
    uint32_t manner = choose(source, 32);
    if (manner + source->wildness >= 32) {
        float size = sizes[choose(source, 16)];
        return low < 0 && one_in(source, 2) ? -size : size;
    }
    uint32_t steps = manner < 8 ? 8 : 65535;
    return low + (high - low) * (float)choose(source, steps + 1) / (float)steps;
}
