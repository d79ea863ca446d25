// Finding the pairs of a part, a shape or a body.
#pragma once
#include "physics/pairs/pairs.h"

// A search for the pairs of one part costs as much as looking at this many in the list.
enum { PAIRS_TO_A_SEARCH = 32 };

// The parts of one of a body's shapes, or of them all.
typedef struct part_set {
    uint32_t body;
    uint32_t shape; // or NO_INDEX
} part_set;

static inline part_set parts_of_body(uint32_t body) { return (part_set){body, NO_INDEX}; }

static inline part_set parts_of_shape(const carom_world *world, uint32_t shape) {
    return (part_set){shape_at(world, shape)->body, shape};
}

static inline bool has_more_parts_than(const carom_world *world, part_set set, uint32_t most) {
    if (set.shape != NO_INDEX) return shape_at(world, set.shape)->part_count > most;
    uint32_t count = 0;
    for (uint32_t shape = body_at(world, set.body)->first_shape; shape != NO_INDEX && count <= most;
         shape = shape_at(world, shape)->next)
        count += shape_at(world, shape)->part_count;
    return count > most;
}

// As FOR_EACH_PART.
#define FOR_EACH_PART_IN(world, set, index)                                                                            \
    for (uint32_t shape_ = (set).shape == NO_INDEX ? body_at(world, (set).body)->first_shape : (set).shape;            \
         shape_ != NO_INDEX; shape_ = (set).shape == NO_INDEX ? shape_at(world, shape_)->next : NO_INDEX)              \
        for (uint32_t(index) = shape_at(world, shape_)->first_part,                                                    \
            end_ = (index) + shape_at(world, shape_)->part_count;                                                      \
             (index) < end_; (index)++)

// Gets one lobe, and the part on its far side. It must not change the hashes.
typedef void pair_visitor(void *context, uint32_t pair, uint32_t other);

static inline uint32_t near_side_of(const carom_world *world, uint32_t pair, uint32_t other) {
    return world->state.pairs.items[pair].a ^ world->state.pairs.items[pair].b ^ other;
}

// The visitor may add, remove and move pairs.
void crm_visit_pairs_of(const carom_world *world, uint32_t index, pair_visitor *visit, void *context);
// The same for those of the tally's placed sensors.
void crm_visit_placed_pairs(const carom_world *world, pair_visitor *visit, void *context);
// This one may only remove the pair that it is given. It takes time in proportion to the set's parts or to the world's
// pairs, whichever is quicker.
void crm_visit_pairs_in(const carom_world *world, part_set set, pair_visitor *visit, void *context);
