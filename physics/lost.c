// A body that leaves the supported range is disabled and reported, before it can spoil another.
#include "physics/bodies.h"
#include "physics/events.h"
#include "physics/step.h"

void crm_retire_lost_bodies(step *now) {
    carom_world *world = now->world;
    if (!now->lost.value) return;
    // Disabling moves rows, so the bodies are listed first.
    key_array *lost = &now->scratch->keys;
    row_range rows = awake_rows(world);
    lost->count = 0;
    if (!secure(now,
                array_reserve(&world->memory, lost, now->lost.value) && crm_reserve_events(world, now->lost.value)))
        return;
    for (uint32_t row = rows.begin; row < rows.end && lost->count < now->lost.value; row++) {
        const mover *own = &world->state.movers.items[row];
        if (own->flags & MOVER_LOST) array_push(lost, own->body);
    }
    for (uint32_t i = 0; i < lost->count; i++) {
        uint32_t body = (uint32_t)lost->items[i];
        crm_report_body(world, CAROM_BODY_LOST, body);
        crm_set_enabled(world, body, false);
        api_call call = {.world = world, .function = "carom_world_step"};
        crm_fail(&call, CAROM_ERROR_LIMIT, "body %.0f left the supported range of position or speed, and was disabled",
                 (double)body_handle(world, body).id);
    }
}
