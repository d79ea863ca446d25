// What the rest of the world may do to shapes.
#pragma once
#include "physics/checks.h"
#include "physics/shapes/parts.h"

// The two halves of carom_shape_create, for a call that must check many shapes before it makes any.
void crm_check_geometry_for(api_call *call, carom_world *world, carom_body_type type, const carom_geometry *geometry);
carom_shape crm_make_shape(api_call *call, carom_world *world, uint32_t owner, const carom_geometry *geometry,
                           const carom_shape_def *def);

// Destroys every shape of a body that is itself being destroyed.
void crm_destroy_shapes_of(carom_world *world, uint32_t body);

// Whether all of a body's shapes could be on a body of that type.
bool crm_shapes_suit(const carom_world *world, uint32_t body, carom_body_type type);

// What adding up the masses of a shape's parts counts twice, at unit density and in the body's frame: the rounding that
// they share where they meet.
piece_mass crm_shape_overlap(const carom_world *world, uint32_t shape);

// Sets a part's thickness, and PART_HUGE if it is so, from its piece.
void crm_measure_part(const carom_world *world, part *subject);

// The material of a contact between two traits.
carom_mix crm_mix_traits(const carom_world *world, uint32_t traits_a, uint32_t traits_b);

// The last material that a loop over pairs asked for, which the next pair most often shares.
typedef struct mixing {
    uint32_t traits_a, traits_b;
    carom_mix mix;
} mixing;

#define NO_MIX ((mixing){.traits_a = NO_INDEX})

static inline const carom_mix *recall_mix(const carom_world *world, mixing *last, uint32_t traits_a,
                                          uint32_t traits_b) {
    if (last->traits_a != traits_a || last->traits_b != traits_b)
        *last = (mixing){traits_a, traits_b, crm_mix_traits(world, traits_a, traits_b)};
    return &last->mix;
}
