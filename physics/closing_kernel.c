#include "physics/closing.h"
#include "physics/closing_lanes.h"
#include "physics/record_lanes.h"

FORCE_INLINE wide_vec2 gather_vectors(const contact_constraint *contacts, size_t offset, const uint32_t *indices) {
    wide_row row = WIDE_GATHER(contacts, offset, indices);
    return (wide_vec2){row.x, row.y};
}

FORCE_INLINE void find_in_block(const carom_world *world, const graph_edge *edges, uint32_t flag, uint32_t *found,
                                uint32_t first, uint32_t count) {
    const world_state *state = &world->state;
    const contact_constraint *contacts = state->contacts.items;
    uint32_t indices[LANES];
    uint32_t rows[2][LANES];
    UNROLL for (uint32_t lane = 0; lane < LANES; lane++) indices[lane] =
        edge_index(edges[first + min_index(lane, count - 1)]);
    const wide states = WIDE_GATHER(state->pairs.items, ROW_UP_TO(part_pair, flags), indices).w;
    const wide_mask wanted = wide_has_bits(states, pair_state(flag, 0));
    if (!mask_any(wanted)) return;
    UNROLL for (uint32_t lane = 0; lane < LANES; lane++) {
        rows[0][lane] = edges[first + min_index(lane, count - 1)].a;
        rows[1][lane] = edges[first + min_index(lane, count - 1)].b;
    }
    const size_t points = offsetof(contact_constraint, points);
    const wide_vec2 anchors[2] = {gather_vectors(contacts, points, indices),
                                  gather_vectors(contacts, points + sizeof(contact_point), indices)};
    wide speed = fastest_closing(WIDE_GATHER(state->velocities.items, 0, rows[0]),
                                 WIDE_GATHER(state->velocities.items, 0, rows[1]),
                                 gather_vectors(contacts, offsetof(contact_constraint, normal), indices),
                                 gather_vectors(contacts, offsetof(contact_constraint, offset), indices), anchors,
                                 wide_has_bits(states, pair_state(0, 2)));
    wide restitution = WIDE_GATHER(contacts, offsetof(contact_constraint, conveyor_speed), indices).y;
    wide_mask fast = wide_greater(speed, least_bounce_speed(&world->scale, restitution));
    *found |= (mask_bits(mask_and(wanted, fast)) & first_lanes(count)) << first;
}

static uint32_t find(const carom_world *world, const graph_edge *edges, uint32_t count, uint32_t flag) {
    uint32_t found = 0;
    FOR_EACH_BLOCK(0, count, find_in_block, world, edges, flag, &found);
    return found;
}

const closing_kernels KERNEL(crm_closing_kernels) = {find};
