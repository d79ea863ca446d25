// Moving the world's origin.
#include "physics/checks.h"
#include "physics/fields/fields.h"
#include "physics/joints/joints.h"
#include "physics/pairs/proxies.h"

static void check_stays_in_range(api_call *call, dvec2 origin) {
    const store *bodies = &call->world->state.bodies;
    for (uint32_t body = 0; body < bodies->count && !call->status; body++)
        if (slot_in_use(bodies, body))
            crm_check_point(call, "a body's new position", dvec_sub(pose_of(call->world, body).center, origin));
}

carom_status carom_world_shift_origin(carom_world *world, carom_dvec2 origin) {
    IN_DEFAULT_MODE(carom_status, carom_world_shift_origin, world, origin);
    api_call call = CHANGE_CALL(world);
    crm_check_point(&call, "origin", origin);
    if (!call.status) check_stays_in_range(&call, origin);
    if (call.status || (origin.x == 0 && origin.y == 0)) return call.status;
    world_state *state = &world->state;
    for (uint32_t row = 0; row < state->tally.static_count; row++)
        edit_static(world, row)->position = dvec_sub(static_at(world, row)->position, origin);
    for (uint32_t row = STILL_ROW + 1; row < state->poses.count; row++)
        state->poses.items[row].center = dvec_sub(state->poses.items[row].center, origin);
    for (uint32_t i = 0; i < state->fidgets.count; i++)
        state->fidgets.items[i].center = dvec_sub(state->fidgets.items[i].center, origin);
    state->tally.last_shift = origin;
    state->tally.shift_count++;
    crm_shift_proxies(world, origin);
    crm_shift_joints(world, origin);
    crm_shift_fields(world, origin);
    return CAROM_OK;
}
