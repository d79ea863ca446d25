// The material of a contact, and the table that overrides it for pairs of materials.
#include "physics/checks.h"
#include "physics/proxies.h"
#include "physics/shapes.h"

#include <string.h>

carom_mix crm_mix_traits(const carom_world *world, uint32_t traits_a, uint32_t traits_b) {
    const shape_traits *a = traits_at(world, traits_a), *b = traits_at(world, traits_b);
    const carom_surface *first = &a->surface, *second = &b->surface;
    uint32_t entry = map_get(&world->state.mix_index, unordered_key(first->material, second->material));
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
