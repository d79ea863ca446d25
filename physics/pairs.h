// The list of pairs. A pair exists only while the boxes of its parts overlap in the hashes, so a query with a part's
// box finds all of its pairs, and no part needs a list of its own.
#pragma once
#include "physics/shapes.h"

static inline uint64_t pair_key(uint32_t a, uint32_t b, bool second_lobe) {
    return unordered_key(a, b) | (uint64_t)second_lobe << 31;
}

// The index of the pair of two parts, or NO_INDEX.
static inline uint32_t pair_between(const carom_world *world, uint32_t a, uint32_t b, bool second_lobe) {
    return map_get(&world->state.pair_index, pair_key(a, b, second_lobe));
}

static inline bool filters_agree(const shape_traits *a, const shape_traits *b) {
    if (a->group == b->group && a->group != 0) return a->group > 0;
    return (a->mask & b->category) && (b->mask & a->category);
}

// Whether two parts should have a pair when they are near, by their bodies, filters and joints.
bool crm_parts_may_pair(const carom_world *world, uint32_t a, uint32_t b);

bool crm_reserve_pairs(carom_world *world, uint32_t total);

// What the traits of the last pair made of it. A loop that adds pairs keeps one, since the next most often shares it.
typedef struct pair_verdict {
    mixing mixed;
    uint32_t flags;
    bool asks_game;
} pair_verdict;

#define NO_VERDICT ((pair_verdict){.mixed.traits_a = NO_INDEX})

// Makes the pair, or both lobes, for two parts that may pair and have none. False when memory runs out.
bool crm_add_pair(carom_world *world, uint32_t a, uint32_t b, pair_verdict *last);
// Ends its touch if it has one. Other pairs change index.
void crm_remove_pair(carom_world *world, uint32_t index);
// Sets a pair's flags and material from its parts, and marks it stale.
void crm_judge_pair(carom_world *world, uint32_t index);
// The most torque against rolling, over the normal force.
float crm_rolling_arm(const carom_world *world, const part_pair *pair, const carom_mix *mix);
void crm_set_contact_material(const carom_world *world, const part_pair *pair, const carom_mix *mix,
                              contact_constraint *contact);
// Brings the rows of the awake pairs up to date, if any body has changed row.
void crm_refresh_pair_rows(carom_world *world);
// Moves a pair into or out of the awake ones. Other pairs change index.
void crm_set_pair_awake(carom_world *world, uint32_t index, bool awake);

// Visits each pair of a part, as the other part and the lobe. The visitor may add, remove and move pairs, but must not
// change the hashes.
typedef void pair_visitor(void *context, uint32_t pair, uint32_t other);
void crm_visit_pairs_of(const carom_world *world, uint32_t index, pair_visitor *visit, void *context);
