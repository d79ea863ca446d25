// Which bodies the last call moved.
#include "physics/bodies.h"

int32_t carom_world_moved_bodies(const carom_world *world, carom_body *bodies, int32_t capacity) {
    IN_DEFAULT_MODE(int32_t, carom_world_moved_bodies, world, bodies, capacity);
    api_call call = READ_CALL(world);
    crm_check_buffer(&call, "bodies", bodies, capacity);
    if (call.status) return 0;
    const world_state *state = &world->state;
    row_range rows = awake_rows(world);
    int32_t count = 0;
    for (uint32_t row = rows.begin; row < rows.end; row++) {
        if (is_still(state->motions.items[row])) continue;
        if (count < capacity) bodies[count] = body_handle(world, body_in_row(world, row));
        count++;
    }
    for (uint32_t i = 0; i < state->rested.count; i++) {
        uint32_t body = handle_index(&state->bodies, HANDLE_BODY, state->rested.items[i].id);
        if (body == NO_INDEX || !body_at(world, body)->enabled) continue;
        if (!is_still(state->motions.items[mover_row(world, body)])) continue; // it woke and moved, and is listed
        if (count < capacity) bodies[count] = state->rested.items[i];
        count++;
    }
    return count;
}
