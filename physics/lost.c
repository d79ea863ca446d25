// A body that leaves the supported range is disabled and reported, before it can spoil another.
#include "physics/bodies.h"
#include "physics/events.h"
#include "physics/joints.h"
#include "physics/step.h"

// It is disabled even if there is no room for its event, since its contacts and joints may hold anything.
static void retire(step *now, uint32_t body) {
    carom_world *world = now->world;
    if (secure(now, crm_reserve_events(world, 1))) crm_report_body(world, CAROM_BODY_LOST, body);
    crm_set_enabled(world, body, false);
    crm_unload_joints_of(world, body);
    api_call call = {.world = world, .function = "carom_world_step"};
    crm_fail(&call, CAROM_ERROR_LIMIT, "body %.0f left the supported range of position or speed, and was disabled",
             (double)body_handle(world, body).id);
}

void crm_retire_lost_bodies(step *now) {
    const carom_world *world = now->world;
    if (!now->lost.value) return;
    // Disabling a body fills its row from a later one.
    for (uint32_t row = awake_rows(world).begin; row < awake_rows(world).end;) {
        const mover *own = &world->state.movers.items[row];
        if (own->flags & MOVER_LOST)
            retire(now, own->body);
        else
            row++;
    }
}
