#include "physics/split_steps.h"

#include "physics/bodies/moved.h"
#include "physics/motion/motion.h"

static body_row joined(body_row first, body_row second) {
    return (body_row){add(first.linear, second.linear), first.angular + second.angular, first.spare + second.spare};
}

// Among the `early_motions`, or NO_INDEX.
static uint32_t early_index_of(const carom_world *world, uint32_t body) {
    return map_get(&world->state.early_index, body_handle(world, body).id);
}

static body_row *find_or_add_early_motion(carom_world *world, uint32_t body) {
    world_state *state = &world->state;
    uint32_t index = early_index_of(world, body);
    if (index == NO_INDEX) {
        const carom_body handle = body_handle(world, body);
        index = state->early_motions.count;
        map_set(&state->early_index, handle.id, index);
        array_push(&state->early_motions, (early_motion){handle, ZERO_ROW});
    }
    return &state->early_motions.items[index].motion;
}

bool crm_reserve_early_motions(carom_world *world, uint32_t total) {
    world_state *state = &world->state;
    return array_reserve(&world->memory, &state->early_motions, total) &&
           crm_map_reserve(&state->early_index, &world->memory, total);
}

void crm_note_early_motions(carom_world *world) {
    world_state *state = &world->state;
    const row_range rows = awake_rows(world);
    for (uint32_t row = rows.begin; row < rows.end; row++) {
        if (is_still(state->motions.items[row])) continue;
        body_row *sum = find_or_add_early_motion(world, body_in_row(world, row));
        *sum = joined(*sum, state->motions.items[row]);
        const float range = length(sum->linear) + sum->spare;
        state->tally.whole_early_range = max_float(state->tally.whole_early_range, range);
        if (!row_is_dynamic(world, row)) state->tally.early_range = max_float(state->tally.early_range, range);
    }
}

void crm_clear_early_motions(carom_world *world) {
    world_state *state = &world->state;
    for (uint32_t i = 0; i < state->early_motions.count; i++)
        crm_map_remove(&state->early_index, state->early_motions.items[i].body.id);
    state->early_motions.count = 0;
    state->tally.early_range = state->tally.whole_early_range = 0;
}

body_row crm_whole_motion(const carom_world *world, uint32_t body) {
    const body_row last = world->state.motions.items[mover_row(world, body)];
    const uint32_t early = early_index_of(world, body);
    return early == NO_INDEX ? last : joined(world->state.early_motions.items[early].motion, last);
}

void crm_forget_motion(carom_world *world, uint32_t body) {
    if (!is_still(crm_whole_motion(world, body))) crm_list_as_moved(world, body);
    world->state.motions.items[body_at(world, body)->row] = ZERO_ROW;
    const uint32_t early = early_index_of(world, body);
    if (early != NO_INDEX) world->state.early_motions.items[early].motion = ZERO_ROW;
}
