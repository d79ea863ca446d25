#include "physics/pairs.h"

#include "physics/events.h"
#include "physics/joints.h"
#include "physics/proxies.h"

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
    // A thin piece cannot pass through a thick one.
    float thinner = min_float(a->thickness, b->thickness);
    float shared = thinner > world->scale.slop ? thinner : max_float(a->thickness, b->thickness);
    const float by_movers[2][2] = {{shared, b->thickness}, {a->thickness, shared}};
    return by_movers[row_is_dynamic(world, a->row)][row_is_dynamic(world, b->row)];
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
    static const vec2 both_ways = {0, 0};
    uint32_t either = a->flags | b->flags;
    if (either & SHAPE_SENSOR) return PAIR_SENSOR | PAIR_REPORTS;
    bool one_way = !same_vec2(a->surface.one_way, both_ways) || !same_vec2(b->surface.one_way, both_ways);
    return (either & CAROM_REPORT_CONTACTS ? PAIR_REPORTS : 0U) |
           (either & CAROM_REPORT_HITS ? PAIR_REPORTS_HITS : 0U) |
           ((either & CAROM_CALL_PRE_SOLVE) && world->def.pre_solve ? PAIR_PRE_SOLVE : 0U) |
           (one_way ? PAIR_ONE_WAY : 0U);
}

void crm_set_contact_material(const carom_world *world, const part_pair *pair, const carom_mix *mix,
                              contact_constraint *contact) {
    contact->friction = mix->friction;
    contact->restitution = mix->restitution;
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
        last->asks_game = ((traits_a->flags | traits_b->flags) & CAROM_CALL_FILTER) && world->def.filter_pair;
    }
    crm_set_contact_material(world, pair, &last->mixed.mix, contact);
    pair->thickness = thickness_of(world, a, b);
    uint32_t arc = a->kind == PIECE_ARC ? PAIR_ARC : 0U;
    if (last->asks_game && game_vetoes(world, pair)) return PAIR_VETOED | arc;
    return last->flags | PAIR_STALE | arc | ((a->flags | b->flags) & (PART_HUGE | PART_ABUTS) ? PAIR_AWKWARD : 0U);
}

void crm_judge_pair(carom_world *world, uint32_t index) {
    world_state *state = &world->state;
    part_pair *pair = &state->pairs.items[index];
    uint32_t flags = read_parts(world, pair, &state->contacts.items[index], &NO_VERDICT);
    if ((pair->flags & PAIR_BEGUN) && !(flags & PAIR_REPORTS)) crm_end_touch(world, index);
    if (!(flags & PAIR_VETOED)) flags |= pair->flags & (PAIR_SOLID | (flags & PAIR_ONE_WAY ? PAIR_PASSING : 0U));

    state->tally.reporting_pairs -= counts_as_reporting(pair->flags);
    pair->flags = (uint16_t)(flags | (pair->flags & (PAIR_BEGUN | PAIR_SECOND_LOBE | PAIR_SEEN)));
    state->tally.reporting_pairs += counts_as_reporting(pair->flags);
    if (!(flags & PAIR_SOLID)) pair->point_count = 0;
}

bool crm_add_pair(carom_world *world, uint32_t a, uint32_t b, pair_verdict *last) {
    world_state *state = &world->state;
    const piece_kind kinds[2] = {(piece_kind)part_at(world, a)->kind, (piece_kind)part_at(world, b)->kind};
    const uint32_t parts[2] = {a, b};
    const size_t first = (kinds[0] < kinds[1]) | ((kinds[0] == kinds[1]) & (a > b));
    const uint32_t lobes = lobe_count(kinds[0], kinds[1]);
    if (!crm_reserve_pairs(world, state->pairs.count + lobes)) return false;
    for (uint32_t lobe = 0; lobe < lobes; lobe++) {
        uint32_t index = state->tally.awake_pairs++;
        if (index != state->pairs.count) move_pair(state, state->pairs.count, index);
        state->contacts.count = ++state->pairs.count;
        part_pair *pair = &state->pairs.items[index];
        *pair = (part_pair){.a = parts[first],
                            .b = parts[!first],
                            .row_a = part_at(world, parts[first])->row,
                            .row_b = part_at(world, parts[!first])->row,
                            .pair_class = (uint8_t)pair_class_of(kinds[first], kinds[!first])};
        state->contacts.items[index] = (contact_constraint){.friction = 0};
        map_set(&state->pair_index, pair_key(a, b, lobe), index);
        uint32_t flags = read_parts(world, pair, &state->contacts.items[index], last);
        pair->flags = (uint16_t)(flags | (lobe ? PAIR_SECOND_LOBE : 0U));
        state->tally.reporting_pairs += counts_as_reporting((uint16_t)flags);
    }
    return true;
}

void crm_remove_pair(carom_world *world, uint32_t index) {
    world_state *state = &world->state;
    if (state->pairs.items[index].flags & PAIR_BEGUN) crm_end_touch(world, index);
    state->tally.reporting_pairs -= counts_as_reporting(state->pairs.items[index].flags);
    crm_map_remove(&state->pair_index, key_of(&state->pairs.items[index]));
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
    for (uint32_t i = 0; i < state->tally.awake_pairs; i++) {
        part_pair *pair = &state->pairs.items[i];
        pair->row_a = part_at(world, pair->a)->row;
        pair->row_b = part_at(world, pair->b)->row;
    }
}

typedef struct pair_walk {
    const carom_world *world;
    uint32_t index;
    pair_visitor *visit;
    void *context;
} pair_walk;

static bool visit_neighbour(void *context, uint32_t other) {
    const pair_walk *walk = context;
    for (uint32_t lobe = 0; lobe < 2 && other != walk->index; lobe++) {
        uint32_t pair = pair_between(walk->world, walk->index, other, lobe);
        if (pair == NO_INDEX) break;
        bool may_have_second = walk->world->state.pairs.items[pair].flags & PAIR_ARC;
        walk->visit(walk->context, pair, other);
        if (!may_have_second) break;
    }
    return true;
}

void crm_visit_pairs_of(const carom_world *world, uint32_t index, pair_visitor *visit, void *context) {
    const part *subject = part_at(world, index);
    if (subject->place == PLACE_NOWHERE || !world->state.pairs.count) return;
    pair_walk walk = {world, index, visit, context};
    crm_query_parts(world, crm_proxy_box(world, subject), visit_neighbour, &walk);
}
