// What the rest of the world may do to shapes.
#pragma once
#include "physics/parts.h"

// Destroys every shape of a body that is itself being destroyed.
void crm_destroy_shapes_of(carom_world *world, uint32_t body);

// Whether all of a body's shapes could be on a body of that type.
bool crm_shapes_suit(const carom_world *world, uint32_t body, carom_body_type type);

// The material of a contact between two traits.
carom_mix crm_mix_traits(const carom_world *world, uint32_t traits_a, uint32_t traits_b);
