#include "physics/pairs/pairs.h"

#include "physics/events/events.h"
#include "physics/impacts/impact_rules.h"
#include "physics/joints/joints.h"
#include "physics/motion/tangles.h"
#include "physics/seams/passages.h"

enum { KEYS_AHEAD = 16 };

bool crm_parts_may_pair(const carom_world *world, uint32_t a, uint32_t b) {
    const part *first = part_at(world, a);
    const part *second = part_at(world, b);
    if (first->body == second->body || (first->kind == PIECE_ARC && second->kind == PIECE_ARC)) return false;
    const shape_traits *traits_a = traits_at(world, first->traits);
    const shape_traits *traits_b = traits_at(world, second->traits);
    if (!filters_agree(traits_a, traits_b)) return false;
    if ((traits_a->flags | traits_b->flags) & SHAPE_SENSOR)
        return !(traits_a->flags & traits_b->flags & SHAPE_SENSOR) && (first->row | second->row) != STILL_ROW;
    return either_of(row_is_dynamic(world, first->row), row_is_dynamic(world, second->row)) &&
           !bodies_are_excluded(world, first->body, second->body);
}

bool crm_reserve_pairs(carom_world *world, uint32_t total) {
    world_state *state = &world->state;
    return total <= STORE_MOST_ITEMS && array_reserve(&world->memory, &state->pairs, total) &&
           array_reserve(&world->memory, &state->contacts, total) &&
           crm_map_reserve(&state->pair_index, &world->memory, total);
}

static uint64_t key_of(const part_pair *pair) { return pair_key(pair->a, pair->b, pair->flags & PAIR_SECOND_LOBE); }

static void move_pair(world_state *state, uint32_t to, uint32_t from) {
    if (to == from) return;
    state->pairs.items[to] = state->pairs.items[from];
    state->contacts.items[to] = state->contacts.items[from];
    map_set(&state->pair_index, key_of(&state->pairs.items[to]), to);
}

static uint32_t counts_as_reporting(uint16_t flags) { return (flags & (PAIR_REPORTS | PAIR_BEGUN)) != 0; }

// The thickness that bounds how deep a pair may sink.
static float thickness_of(const carom_world *world, const part *a, const part *b) {
    const float thinner = min_float(a->thickness, b->thickness);
    const float thicker = max_float(a->thickness, b->thickness);
    // A thin piece cannot pass through a thick one.
    const float least = min_float(thicker, world->scale.slop / DEEPEST_SHARE);
    const float shared = thinner > world->scale.slop ? thinner : thicker;
    const float by_movers[2][2] = {{shared, b->thickness}, {a->thickness, shared}};
    return max_float(by_movers[row_is_dynamic(world, a->row)][row_is_dynamic(world, b->row)], least);
}

static bool asks_game(const carom_world *world, const part_pair *pair) {
    if (!world->def.filter_pair) return false;
    const shape_traits *a = traits_at(world, part_at(world, pair->a)->traits);
    return (a->flags | traits_at(world, part_at(world, pair->b)->traits)->flags) & CAROM_CALL_FILTER;
}

static bool game_vetoes(carom_world *world, const part_pair *pair) {
    carom_side a = crm_side_of_part(world, pair->a);
    carom_side b = crm_side_of_part(world, pair->b);
    bool was_busy = world->busy;
    world->busy = true;
    bool allowed = world->def.filter_pair(world->def.callback_context, &a, &b);
    world->busy = was_busy;
    return !allowed;
}

static uint32_t flags_from_traits(const carom_world *world, const shape_traits *a, const shape_traits *b) {
    uint32_t either = a->flags | b->flags;
    if (either & SHAPE_SENSOR) return PAIR_SENSOR | PAIR_REPORTS;
    return (either & CAROM_REPORT_CONTACTS ? PAIR_REPORTS : 0U) |
           (either & CAROM_REPORT_HITS ? PAIR_REPORTS_HITS : 0U) |
           ((either & CAROM_CALL_PRE_SOLVE) && world->def.pre_solve ? PAIR_PRE_SOLVE : 0U) |
           (is_one_way(a) || is_one_way(b) ? PAIR_ONE_WAY : 0U);
}

void crm_set_contact_material(const carom_world *world, const part_pair *pair, const carom_mix *mix,
                              contact_constraint *contact) {
    contact->friction = mix->friction;
    contact->restitution = copysignf(mix->restitution, mix->kick_speed > 0 ? -1.0F : 1.0F);
    contact->conveyor_speed = mix->conveyor_speed;
    contact->rolling_arm = mix->rolling_resistance > 0 ? crm_rolling_arm(world, pair, mix) : 0;
    if (contact->rolling_arm == 0) contact->rolling_torque = 0;
}

float crm_rolling_arm(const carom_world *world, const part_pair *pair, const carom_mix *mix) {
    const part *a = part_at(world, pair->a);
    const part *b = part_at(world, pair->b);
    float radius_a = row_is_dynamic(world, a->row) ? a->radius : 0;
    float radius_b = row_is_dynamic(world, b->row) ? b->radius : 0;
    return mix->rolling_resistance * max_float(radius_a, radius_b);
}

// The flags that follow from a pair's parts. It also sets what else does: its thickness and its material.
FORCE_INLINE uint32_t read_parts(carom_world *world, part_pair *pair, contact_constraint *contact, pair_verdict *last) {
    const part *a = part_at(world, pair->a);
    const part *b = part_at(world, pair->b);
    if (last->mixed.traits_a != a->traits || last->mixed.traits_b != b->traits) {
        const shape_traits *traits_a = traits_at(world, a->traits);
        const shape_traits *traits_b = traits_at(world, b->traits);
        const carom_mix *mix = recall_mix(world, &last->mixed, a->traits, b->traits);
        last->flags = flags_from_traits(world, traits_a, traits_b) |
                      (mix->restitution > 0 || mix->kick_speed > 0 ? PAIR_BOUNCY : 0U);
    }
    crm_set_contact_material(world, pair, &last->mixed.mix, contact);
    pair->thickness = thickness_of(world, a, b);
    return last->flags | PAIR_STALE | (a->kind == PIECE_ARC ? PAIR_ARC : 0U) |
           ((a->flags | b->flags) & (PART_HUGE | PART_ABUTS) ? PAIR_AWKWARD : 0U);
}

void crm_judge_pair(carom_world *world, uint32_t index) {
    world_state *state = &world->state;
    part_pair *pair = &state->pairs.items[index];
    uint32_t flags = read_parts(world, pair, &state->contacts.items[index], &NO_VERDICT);
    forget_passage(world, pair);
    if (asks_game(world, pair) && game_vetoes(world, pair)) flags = PAIR_VETOED | (flags & PAIR_ARC);
    if ((pair->flags & PAIR_BEGUN) && !(flags & PAIR_REPORTS)) crm_end_touch(world, index);
    const bool may_pass = (flags & (PAIR_ONE_WAY | PAIR_PRE_SOLVE)) || (is_tangled(pair) && !(flags & PAIR_SENSOR));
    if (!(flags & PAIR_VETOED)) flags |= pair->flags & (PAIR_SOLID | (may_pass ? PAIR_PASSING : 0U));

    state->tally.reporting_pairs -= counts_as_reporting(pair->flags);
    pair->flags = (uint16_t)(flags | (pair->flags & (PAIR_BEGUN | PAIR_SECOND_LOBE | PAIR_SEEN)));
    state->tally.reporting_pairs += counts_as_reporting(pair->flags);
    if (!(flags & PAIR_SOLID)) pair->point_count = 0;
}

void crm_filter_pair(carom_world *world, uint32_t index) {
    if (asks_game(world, &world->state.pairs.items[index])) crm_judge_pair(world, index);
}

// With no flags yet.
FORCE_INLINE part_pair pair_of_key(const carom_world *world, uint64_t key) {
    const uint32_t parts[2] = {(uint32_t)key & ~SECOND_LOBE_KEY, (uint32_t)(key >> 32)};
    const size_t first = part_at(world, parts[0])->kind < part_at(world, parts[1])->kind;
    const part *a = part_at(world, parts[first]);
    const part *b = part_at(world, parts[!first]);
    return (part_pair){.a = parts[first],
                       .b = parts[!first],
                       .row_a = a->row,
                       .row_b = b->row,
                       .pair_class = (uint8_t)pair_class_of((piece_kind)a->kind, (piece_kind)b->kind)};
}

part_pair crm_foresee_pair(carom_world *world, uint32_t a, uint32_t b) {
    part_pair pair = pair_of_key(world, pair_key(a, b, false));
    pair.flags = (uint16_t)flags_from_traits(world, traits_at(world, part_at(world, a)->traits),
                                             traits_at(world, part_at(world, b)->traits));
    if (asks_game(world, &pair) && game_vetoes(world, &pair)) pair.flags |= PAIR_VETOED;
    return pair;
}

static uint32_t append_pair(world_state *state) {
    uint32_t index = state->tally.awake_pairs++;
    if (index != state->pairs.count) move_pair(state, state->pairs.count, index);
    state->contacts.count = ++state->pairs.count;
    return index;
}

// Returns whether it counts as reporting.
FORCE_INLINE uint32_t fill_pair(carom_world *world, uint64_t key, uint32_t index, pair_verdict *last) {
    part_pair *pair = &world->state.pairs.items[index];
    contact_constraint *contact = &world->state.contacts.items[index];
    *pair = pair_of_key(world, key);
    *contact = (contact_constraint){.friction = 0};
    pair->flags = (uint16_t)(read_parts(world, pair, contact, last) | (key & SECOND_LOBE_KEY ? PAIR_SECOND_LOBE : 0U));
    return counts_as_reporting(pair->flags);
}

bool crm_add_pair(carom_world *world, uint32_t a, uint32_t b, pair_verdict *last) {
    world_state *state = &world->state;
    const uint32_t lobes = lobe_count(part_at(world, a)->kind, part_at(world, b)->kind);
    if (!crm_reserve_pairs(world, state->pairs.count + lobes)) return false;
    for (uint32_t lobe = 0; lobe < lobes; lobe++) {
        const uint64_t key = pair_key(a, b, lobe);
        const uint32_t index = append_pair(state);
        map_set(&state->pair_index, key, index);
        state->tally.reporting_pairs += fill_pair(world, key, index, last);
        crm_filter_pair(world, index);
    }
    return true;
}

bool crm_ensure_pair(carom_world *world, uint32_t a, uint32_t b, pair_verdict *last) {
    return pair_between(world, a, b, false) != NO_INDEX || !crm_parts_may_pair(world, a, b) ||
           crm_add_pair(world, a, b, last);
}

// Takes a pair out of all but the list and the map, and returns its key.
FORCE_INLINE uint64_t end_pair(carom_world *world, uint32_t index) {
    world_state *state = &world->state;
    if (state->pairs.items[index].flags & PAIR_BEGUN) crm_end_touch(world, index);
    state->tally.reporting_pairs -= counts_as_reporting(state->pairs.items[index].flags);
    forget_passage(world, &state->pairs.items[index]);
    return key_of(&state->pairs.items[index]);
}

void crm_vacate_pairs(carom_world *world, const uint64_t *indices, uint32_t count, uint64_t *old_keys) {
    for (uint32_t i = 0; i < count; i++) {
        const part_pair *coming = &world->state.pairs.items[indices[min_index(i + 2 * KEYS_AHEAD, count - 1)]];
        PREFETCH(coming);
        PREFETCH(&coming->flags);
        old_keys[i] = end_pair(world, (uint32_t)indices[i]);
    }
}

void crm_append_pairs(carom_world *world, uint64_t *indices, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) indices[i] = append_pair(&world->state);
}

void crm_index_pairs(carom_world *world, const uint64_t *old_keys, const uint64_t *keys, const uint64_t *indices,
                     uint32_t count) {
    index_map map = world->state.pair_index; // a copy, so that its count is not among what other threads read
    for (uint32_t i = 0; old_keys && i < count; i++) {
        claim_key(&map, old_keys[min_index(i + KEYS_AHEAD, count - 1)]);
        crm_map_remove(&map, old_keys[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        claim_key(&map, keys[min_index(i + KEYS_AHEAD, count - 1)]);
        map_set(&map, keys[i], (uint32_t)indices[i]);
    }
    world->state.pair_index = map;
}

uint32_t crm_fill_pairs(carom_world *world, const uint64_t *keys, const uint64_t *indices, uint32_t count) {
    pair_verdict last = NO_VERDICT;
    uint32_t reporting = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t coming = min_index(i + KEYS_AHEAD, count - 1);
        PREFETCH(part_at(world, (uint32_t)(keys[coming] >> 32)));
        PREFETCH(part_at(world, (uint32_t)keys[coming] & ~SECOND_LOBE_KEY));
        PREFETCH(&world->state.contacts.items[indices[coming]]);
        reporting += fill_pair(world, keys[i], (uint32_t)indices[i], &last);
    }
    return reporting;
}

void crm_remove_pair(carom_world *world, uint32_t index) {
    world_state *state = &world->state;
    crm_map_remove(&state->pair_index, end_pair(world, index));
    if (index < state->tally.awake_pairs) {
        move_pair(state, index, --state->tally.awake_pairs);
        index = state->tally.awake_pairs;
    }
    state->contacts.count = --state->pairs.count;
    move_pair(state, index, state->pairs.count);
}

void crm_set_pair_awake(carom_world *world, uint32_t index, bool awake) {
    world_state *state = &world->state;
    if (awake == (index < state->tally.awake_pairs)) return;
    // The replay takes up a pair as soon as it wakes, and the rows that it slept with may be long gone.
    if (awake) refresh_rows_of(world, &state->pairs.items[index]);
    if (awake && is_tangled(&state->pairs.items[index])) crm_retry_tangle(world, &state->pairs.items[index]);
    uint32_t boundary = awake ? state->tally.awake_pairs++ : --state->tally.awake_pairs;
    state->tally.rows_changed = true;
    if (boundary == index) return;
    part_pair pair = state->pairs.items[index];
    contact_constraint contact = state->contacts.items[index];
    move_pair(state, index, boundary);
    state->pairs.items[boundary] = pair;
    state->contacts.items[boundary] = contact;
    map_set(&state->pair_index, key_of(&pair), boundary);
}

void crm_refresh_pair_rows(carom_world *world) {
    world_state *state = &world->state;
    if (!state->tally.rows_changed) return;
    state->tally.rows_changed = false;
    for (uint32_t i = 0; i < state->tally.awake_pairs; i++) refresh_rows_of(world, &state->pairs.items[i]);
}
