// The material of a contact, and the table that overrides it for pairs of materials.
#include "physics/bodies/bodies.h"
#include "physics/pairs/pairs.h"
#include "physics/shapes/shape_traits.h"
#include "physics/shapes/shapes.h"

#include <string.h>

static uint64_t mix_key(const shape_traits *a, const shape_traits *b) {
    return unordered_key(a->surface.material, b->surface.material);
}

carom_mix crm_mix_traits(const carom_world *world, uint32_t traits_a, uint32_t traits_b) {
    const shape_traits *a = traits_at(world, traits_a), *b = traits_at(world, traits_b);
    const carom_surface *first = &a->surface, *second = &b->surface;
    uint32_t entry = map_get(&world->state.mix_index, mix_key(a, b));
    if (entry != NO_INDEX) return world->state.mixes.items[entry];
    // A tie goes to the livelier surface, so the order of the two never matters.
    bool first_bounces = a->restitution != b->restitution ? a->restitution > b->restitution
                                                          : first->restitution_falloff < second->restitution_falloff;
    bool first_kicks = first->kick_speed != second->kick_speed ? first->kick_speed > second->kick_speed
                                                               : first->kick_threshold < second->kick_threshold;
    const shape_traits *bouncer = first_bounces ? a : b;
    const carom_surface *kicker = first_kicks ? first : second;
    return (carom_mix){.friction = a->friction == b->friction ? a->friction : sqrtf(a->friction * b->friction),
                       .restitution = bouncer->restitution,
                       .restitution_falloff = bouncer->surface.restitution_falloff,
                       .rolling_resistance = max_float(first->rolling_resistance, second->rolling_resistance),
                       .conveyor_speed = first->conveyor_speed + second->conveyor_speed,
                       .kick_speed = kicker->kick_speed,
                       .kick_threshold = kicker->kick_threshold};
}

static void check_mix(api_call *call, const carom_mix *mix) {
    crm_check_not_negative(call, "friction", mix->friction);
    crm_check_between(call, "restitution", (double)mix->restitution, 0, 1);
    crm_check_surface(call, &(carom_surface){.rolling_resistance = mix->rolling_resistance,
                                             .conveyor_speed = mix->conveyor_speed,
                                             .restitution_falloff = mix->restitution_falloff,
                                             .kick_speed = mix->kick_speed,
                                             .kick_threshold = mix->kick_threshold});
    for (size_t i = 0; i < COUNT_OF(mix->reserved); i++)
        crm_check_between(call, "the mix's reserved field", (double)mix->reserved[i], 0, 0);
}

static bool add_override(carom_world *world, uint64_t key, const carom_mix *mix) {
    world_state *state = &world->state;
    uint32_t entry = state->mixes.count;
    if (!array_reserve(&world->memory, &state->mixes, entry + 1) ||
        !array_reserve(&world->memory, &state->mix_keys, entry + 1) ||
        !crm_map_reserve(&state->mix_index, &world->memory, entry + 1))
        return false;
    array_push(&state->mixes, *mix);
    array_push(&state->mix_keys, key);
    map_set(&state->mix_index, key, entry);
    return true;
}

static void remove_override(world_state *state, uint64_t key, uint32_t entry) {
    state->mixes.items[entry] = state->mixes.items[--state->mixes.count];
    state->mix_keys.items[entry] = state->mix_keys.items[--state->mix_keys.count];
    map_set(&state->mix_index, state->mix_keys.items[entry], entry);
    crm_map_remove(&state->mix_index, key);
}

static void judge_pairs_with(carom_world *world, uint64_t key) {
    for (uint32_t index = 0; index < world->state.pairs.count; index++) {
        const part_pair *pair = &world->state.pairs.items[index];
        const part *a = part_at(world, pair->a), *b = part_at(world, pair->b);
        if (mix_key(traits_at(world, a->traits), traits_at(world, b->traits)) != key) continue;
        if (may_bear_load(pair)) {
            crm_wake_later(world, a->body);
            crm_wake_later(world, b->body);
        }
        crm_judge_pair(world, index);
    }
    crm_wake_pending(world);
}

carom_status carom_world_set_mix(carom_world *world, uint32_t material_a, uint32_t material_b, const carom_mix *mix) {
    IN_DEFAULT_MODE(carom_status, carom_world_set_mix, world, material_a, material_b, mix);
    api_call call = CHANGE_CALL(world);
    if (mix) check_mix(&call, mix);
    if (call.status) return call.status;
    world_state *state = &world->state;
    uint64_t key = unordered_key(material_a, material_b);
    uint32_t entry = map_get(&state->mix_index, key);
    if (entry == NO_INDEX) {
        if (!mix) return CAROM_OK;
        if (!add_override(world, key, mix)) return crm_fail_memory(&call);
    } else if (!mix) {
        remove_override(state, key, entry);
    } else {
        if (memcmp(&state->mixes.items[entry], mix, sizeof *mix) == 0) return CAROM_OK;
        state->mixes.items[entry] = *mix;
    }
    judge_pairs_with(world, key);
    return CAROM_OK;
}
