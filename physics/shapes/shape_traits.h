// A shape's material, filter and flags, which all its parts share.
#pragma once
#include "physics/checks.h"

static inline uint32_t traits_index_of(const carom_world *world, uint32_t shape) {
    return part_at(world, shape_at(world, shape)->first_part)->traits;
}

void crm_check_surface(api_call *call, const carom_surface *surface);
// Checks a definition, which may be NULL, and turns it into traits. Returns its user data.
uint64_t crm_read_shape_def(api_call *call, const carom_shape_def *given, shape_traits *traits);
// Interns a shape's traits, within reserved room.
uint32_t crm_add_traits(carom_world *world, const shape_traits *traits);
