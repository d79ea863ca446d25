// The list of pairs. A pair exists only while the boxes of its parts overlap in the hashes, so a query with a part's
// box finds all of its pairs, and no part keeps a list of its own.
#pragma once
#include "physics/shapes/shapes.h"

#define SECOND_LOBE_KEY 0x80000000U

// The higher part comes first. It is seldom the level's, so keys sort by what moves, and are evenly spread.
static inline uint64_t pair_key(uint32_t a, uint32_t b, bool second_lobe) {
    const uint32_t higher = max_index(a, b);
    return (uint64_t)higher << 32 | (a ^ b ^ higher) | (second_lobe ? SECOND_LOBE_KEY : 0U);
}

// The index of the pair of two parts, or NO_INDEX.
static inline uint32_t pair_between(const carom_world *world, uint32_t a, uint32_t b, bool second_lobe) {
    return map_get(&world->state.pair_index, pair_key(a, b, second_lobe));
}

static inline bool has_awake_part(const carom_world *world, uint32_t index) {
    const part_pair *pair = &world->state.pairs.items[index];
    return part_at(world, pair->a)->place == PLACE_AWAKE || part_at(world, pair->b)->place == PLACE_AWAKE;
}

// Whether a sleeper on one side may be held up by the other.
static inline bool may_bear_load(const part_pair *pair) {
    return (pair->flags & PAIR_SOLID) || pair->drift == PRESUMED_SOLID;
}

static inline void refresh_rows_of(const carom_world *world, part_pair *pair) {
    pair->row_a = part_at(world, pair->a)->row;
    pair->row_b = part_at(world, pair->b)->row;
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
} pair_verdict;

#define NO_VERDICT ((pair_verdict){.mixed.traits_a = NO_INDEX})

// Makes the pair, or both lobes, for two parts that may pair and have none. False when memory runs out.
bool crm_add_pair(carom_world *world, uint32_t a, uint32_t b, pair_verdict *last);
// The same for any two parts, unless they have one or may not.
bool crm_ensure_pair(carom_world *world, uint32_t a, uint32_t b, pair_verdict *last);
// As crm_add_pair for many pairs, by their keys and in stages. The first makes room: the indices of awake pairs, which
// end and give up their keys, or new ones within reserved room.
void crm_vacate_pairs(carom_world *world, const uint64_t *indices, uint32_t count, uint64_t *old_keys);
void crm_append_pairs(carom_world *world, uint64_t *indices, uint32_t count);
// The next two may run together. One writes only the map, and takes out any `old_keys`. The other writes only those
// pairs, and returns how many of them the tally is to count as reporting.
void crm_index_pairs(carom_world *world, const uint64_t *old_keys, const uint64_t *keys, const uint64_t *indices,
                     uint32_t count);
uint32_t crm_fill_pairs(carom_world *world, const uint64_t *keys, const uint64_t *indices, uint32_t count);
// The last asks the game's filter, which may read the world, and so waits until every pair is filled in.
void crm_filter_pair(carom_world *world, uint32_t index);

// The parts of the pair that crm_add_pair would make, and its flags for sensors, events and the game's veto.
part_pair crm_foresee_pair(carom_world *world, uint32_t a, uint32_t b);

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
