#include "physics/bodies/moved.h"

#include "physics/bodies/bodies.h"

void crm_list_as_moved(carom_world *world, uint32_t body) {
    if (body_at(world, body)->has_moved) return;
    edit_body(world, body)->has_moved = true;
    array_push(&world->state.moved, body);
}

void crm_list_moving_bodies(carom_world *world) {
    for (row_range rows = awake_rows(world); rows.begin < rows.end; rows.begin++)
        if (!is_still(world->state.motions.items[rows.begin])) crm_list_as_moved(world, body_in_row(world, rows.begin));
}

void crm_clear_moved(carom_world *world) {
    world_state *state = &world->state;
    for (uint32_t i = 0; i < state->moved.count; i++) edit_body(world, state->moved.items[i])->has_moved = false;
    state->moved.count = 0;
}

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
    for (uint32_t i = 0; i < state->moved.count; i++) {
        const uint32_t body = state->moved.items[i];
        // The record of one that has been destroyed is disabled, or else is another body's.
        if (!body_at(world, body)->enabled || !body_at(world, body)->has_moved) continue;
        if (!is_still(state->motions.items[mover_row(world, body)])) continue; // it woke and moved, and is listed
        if (count < capacity) bodies[count] = body_handle(world, body);
        count++;
    }
    return count;
}
