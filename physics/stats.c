// What a world holds, and what its last step cost.
#include "physics/checks.h"

static int32_t count_in(const carom_world *world, mover_list first, mover_list last) {
    row_range rows = rows_of(world, first, last);
    return (int32_t)(rows.end - rows.begin);
}

carom_stats carom_world_stats(const carom_world *world) {
    if (READ_CALL(world).status) return (carom_stats){0};
    const world_tally *tally = &world->state.tally;
    carom_stats stats = world->state.tally.last_step;
    stats.awake_bodies = count_in(world, LIST_DYNAMIC_AWAKE, LIST_DYNAMIC_AWAKE);
    stats.sleeping_bodies = count_in(world, LIST_DYNAMIC_ASLEEP, LIST_DYNAMIC_ASLEEP);
    stats.kinematic_bodies = count_in(world, LIST_KINEMATIC_ASLEEP, LIST_KINEMATIC_AWAKE);
    stats.static_bodies = (int32_t)tally->enabled_statics;
    stats.disabled_bodies =
        count_in(world, LIST_DISABLED, LIST_DISABLED) + (int32_t)(tally->static_count - tally->enabled_statics);
    stats.shapes = (int32_t)world->state.shapes.used;
    stats.joints = (int32_t)world->state.joints.used;
    stats.pairs = (int32_t)tally->awake_pairs;
    stats.simd = (carom_simd)(world->isa + 1);
    stats.thread_count = (int32_t)crm_pool_thread_count(world->pool);
    stats.bytes = world->memory.bytes;
    stats.allocations = world->memory.allocations;
    return stats;
}

int32_t carom_world_profile(const carom_world *world, carom_phase *phases, int32_t capacity) {
    static const char *const names[PHASE_COUNT] = {"contacts", "islands", "solve", "pairs",
                                                   "impacts",  "events",  "sleep"};
    api_call call = READ_CALL(world);
    crm_check_buffer(&call, "phases", phases, capacity);
    if (call.status) return 0;
    for (int32_t i = 0; i < PHASE_COUNT && i < capacity; i++)
        phases[i] = (carom_phase){
            .name = names[i], .seconds = world->phase_seconds[i], .parallel_seconds = world->parallel_seconds[i]};
    return PHASE_COUNT;
}
