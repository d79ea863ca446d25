// Snapshots and clones: copies of a world's state.
#include "physics/bodies/lists.h"
#include "physics/checks.h"
#include "physics/family.h"
#include "physics/pairs/proxies.h"
#include "physics/step.h"
#include <carom/snapshot.h>

struct carom_snapshot {
    world_state state;
    heap memory;
    world_family *family;
    bool filled;
};

carom_snapshot *carom_snapshot_create(const carom_world *world) {
    api_call call = READ_CALL(world);
    if (call.status) return NULL;
    heap memory = crm_heap_make(world->def.allocator);
    carom_snapshot *snapshot = crm_heap_allocate(&memory, sizeof *snapshot);
    if (!snapshot) {
        crm_fail_memory(&call);
        return NULL;
    }
    *snapshot = (carom_snapshot){.memory = memory, .family = world->family};
    crm_state_init(&snapshot->state, 0); // it is never edited, so it stamps nothing
    crm_counter_add(&world->family->members, 1);
    return snapshot;
}

void carom_snapshot_destroy(carom_snapshot *snapshot) {
    if (!snapshot) return;
    heap memory = snapshot->memory;
    crm_state_release(&snapshot->state, &memory);
    crm_leave_family(snapshot->family, memory.allocator);
    crm_heap_release(&memory, snapshot, sizeof *snapshot);
}

size_t carom_snapshot_size(const carom_snapshot *snapshot) {
    return snapshot && snapshot->filled ? crm_state_size(&snapshot->state) : 0;
}

static void check_snapshot(api_call *call, const carom_snapshot *snapshot) {
    crm_check_pointer(call, "snapshot", snapshot);
    if (!call->status && snapshot->family != call->world->family)
        crm_fail(call, CAROM_ERROR_ARGUMENT, "snapshot was created for another world");
}

carom_status carom_world_save(const carom_world *world, carom_snapshot *snapshot) {
    api_call call = COPY_CALL(world);
    check_snapshot(&call, snapshot);
    if (call.status) return call.status;
    if (!crm_state_reserve_copy(&snapshot->state, &snapshot->memory, &world->state)) return crm_fail_memory(&call);
    crm_state_copy(&snapshot->state, &world->state);
    snapshot->filled = true;
    return CAROM_OK;
}

// The world also needs the room that it promises to bodies and parts for wherever they may go.
static bool adopt(carom_world *world, const world_state *from) {
    world_state *state = &world->state;
    heap *memory = &world->memory;
    uint32_t moving = from->tally.moving_parts;
    uint32_t fixed = from->tally.static_parts;
    if (!crm_state_reserve_copy(state, memory, from) || !crm_reserve_movers(world, from->movers.count - 1) ||
        !crm_reserve_proxies(world, false, moving - min_index(moving, state->tally.moving_parts)) ||
        !crm_reserve_proxies(world, true, fixed - min_index(fixed, state->tally.static_parts)))
        return false;
    crm_state_copy(state, from);
    forget_plan(world->scratch);
    return true;
}

carom_status carom_world_restore(carom_world *world, const carom_snapshot *snapshot) {
    IN_DEFAULT_MODE(carom_status, carom_world_restore, world, snapshot);
    api_call call = CHANGE_CALL(world);
    check_snapshot(&call, snapshot);
    if (!call.status && !snapshot->filled) crm_fail(&call, CAROM_ERROR_ARGUMENT, "snapshot has nothing saved in it");
    if (call.status) return call.status;
    return adopt(world, &snapshot->state) ? CAROM_OK : crm_fail_memory(&call);
}

carom_world *carom_world_clone(const carom_world *world) {
    IN_DEFAULT_MODE(carom_world *, carom_world_clone, world);
    api_call call = COPY_CALL(world);
    if (call.status) return NULL;
    carom_world *clone = crm_make_world(&world->def, world->family);
    if (clone && adopt(clone, &world->state)) return clone;
    carom_world_destroy(clone);
    crm_fail_memory(&call);
    return NULL;
}
