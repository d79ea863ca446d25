// The flags of pairs and movers in the lanes of a vector, where they are the bits of a word among floats.
#pragma once
#include "base/simd.h"
#include "physics/records.h"

// The offset of the row that ends with a member's four bytes.
#define ROW_UP_TO(type, member) (offsetof(type, member) - 3 * sizeof(float))

// The word that holds a pair's flags, whatever the order of a processor's bytes.
FORCE_INLINE uint32_t state_of_pair(part_pair pair) {
    uint32_t bits;
    memcpy(&bits, (const char *)&pair + offsetof(part_pair, flags), sizeof bits);
    return bits;
}

FORCE_INLINE uint32_t pair_state(uint32_t flags, uint8_t point_count) {
    return state_of_pair((part_pair){.flags = (uint16_t)flags, .point_count = point_count});
}

// None of these is set in a pair of circles.
FORCE_INLINE uint32_t class_bits(void) { return state_of_pair((part_pair){.pair_class = INT8_MAX}); }

// The word that holds a mover's flags.
FORCE_INLINE uint32_t state_of_mover(mover subject) {
    uint32_t bits;
    memcpy(&bits, (const char *)&subject + offsetof(mover, flags), sizeof bits);
    return bits;
}

FORCE_INLINE uint32_t mover_state(uint32_t flags) { return state_of_mover((mover){.flags = (uint16_t)flags}); }
FORCE_INLINE uint32_t fidget_bit(void) { return state_of_mover((mover){.is_fidget = true}); }
