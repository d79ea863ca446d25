// Folding values into a 64-bit digest, by value and never by layout, so that it is the same on every platform.
#pragma once
#include "base/map.h"
#include "base/math.h"
#include <string.h>

static inline uint64_t digest_bits(uint64_t digest, uint64_t bits) {
    return mix_bits(digest + bits + 0x9E3779B97F4A7C15U);
}

// Zero has two signs, which behave alike.
static inline uint64_t digest_number(uint64_t digest, double value) {
    uint64_t bits = 0;
    if (value != 0) memcpy(&bits, &value, sizeof bits);
    return digest_bits(digest, bits);
}

static inline uint64_t digest_float(uint64_t digest, float value) { return digest_number(digest, (double)value); }
static inline uint64_t digest_vec2(uint64_t digest, vec2 value) {
    return digest_float(digest_float(digest, value.x), value.y);
}
static inline uint64_t digest_floats(uint64_t digest, const float *values, size_t count) {
    for (size_t i = 0; i < count; i++) digest = digest_float(digest, values[i]);
    return digest;
}
