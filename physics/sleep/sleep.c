// Falling asleep and waking. Bodies that fall asleep together form a ring, and wake together.
#include "physics/bodies/lists.h"
#include "physics/bodies/moved.h"
#include "physics/events/events.h"
#include "physics/impacts/whereabouts.h"
#include "physics/islands/islands.h"
#include "physics/joints/joints.h"
#include "physics/motion/motion.h"
#include "physics/pairs/pair_walks.h"
#include "physics/pairs/proxies.h"
#include "physics/sleep/driven.h"
#include "physics/sleep/fidgets.h"
#include "physics/sleep/rest.h"

static mover *mover_of(const carom_world *world, uint32_t body) {
    return &world->state.movers.items[body_at(world, body)->row];
}

static void change_list(carom_world *world, uint32_t body, mover_list list) {
    crm_move_to_list(world, body, list);
    crm_sort_joints_of(world, body);
    bool dynamic = list == LIST_DYNAMIC_AWAKE || list == LIST_DYNAMIC_ASLEEP;
    if (dynamic && (settings_of(world, body).flags & CAROM_REPORT_SLEEP))
        crm_report_body(world, list == LIST_DYNAMIC_AWAKE ? CAROM_BODY_WAKE : CAROM_BODY_SLEEP, body);
}

// A kinematic body sleeps alone.
static uint32_t next_in_ring(const carom_world *world, uint32_t body) {
    const body_record *record = body_at(world, body);
    return record->type == CAROM_DYNAMIC ? world->state.details.items[record->row].next_sleeper : body;
}

static void wake_pair(void *context, uint32_t pair, uint32_t other) {
    (void)other;
    crm_set_pair_awake(context, pair, true);
}

// Going through all the pairs that sleep is quicker than a search for each body, unless they are very many.
static void wake_pairs_of_ring(carom_world *world, uint32_t body, uint32_t size) {
    const world_state *state = &world->state;
    if ((state->pairs.count - state->tally.awake_pairs) / PAIRS_TO_A_SEARCH < size) {
        for (uint32_t index = state->tally.awake_pairs; index < state->pairs.count; index++)
            if (has_awake_part(world, index)) crm_set_pair_awake(world, index, true);
        return;
    }
    for (; size; size--, body = next_in_ring(world, body))
        FOR_EACH_PART(world, body, index) crm_visit_pairs_of(world, index, wake_pair, world);
}

static void wake_ring(carom_world *world, uint32_t body) {
    const mover_list list = body_at(world, body)->type == CAROM_DYNAMIC ? LIST_DYNAMIC_AWAKE : LIST_KINEMATIC_AWAKE;
    uint32_t size = 1;
    for (uint32_t member = next_in_ring(world, body); member != body; member = next_in_ring(world, member)) size++;
    const bool in_bulk = size > crm_grid_moves_left(&world->state.grid);
    for (uint32_t i = 0; i < size; i++, body = next_in_ring(world, body)) {
        if (list == LIST_DYNAMIC_AWAKE) mover_of(world, body)->timer = 0;
        change_list(world, body, list);
        FOR_EACH_PART(world, body, index) crm_part_wake(world, index, in_bulk);
    }
    if (in_bulk) crm_grid_rebuild(&world->state.grid, NULL);
    wake_pairs_of_ring(world, body, size);
}

void crm_wake_body(carom_world *world, uint32_t body) {
    const body_record *record = body_at(world, body);
    if (record->type == CAROM_STATIC || !record->enabled) return;
    mover *own = mover_of(world, body);
    if (!(own->flags & MOVER_TIMED)) own->timer = 0;
    own->is_fidget = false;
    if (!row_is_awake(world, record->row)) wake_ring(world, body);
}

void crm_wake_later(carom_world *world, uint32_t body) {
    if (body_at(world, body)->type == CAROM_STATIC) return;
    if (!world->def.allow_sleep) {
        crm_wake_body(world, body); // which then moves nothing
        return;
    }
    mover *own = mover_of(world, body);
    if (own->flags & MOVER_WAKING) return;
    own->flags |= MOVER_WAKING;
    array_push(&world->waking, body);
}

void crm_wake_pending(carom_world *world) {
    for (uint32_t i = 0; i < world->waking.count; i++) {
        uint32_t body = world->waking.items[i];
        mover_of(world, body)->flags &= (uint16_t)~MOVER_WAKING;
        crm_wake_body(world, body);
    }
    world->waking.count = 0;
}

// The timer knows only of the main solve, and an impact may since have set the body moving.
static bool is_left_at_rest(const step *now, uint32_t row) {
    const world_state *state = &now->world->state;
    const body_row velocity = state->velocities.items[row];
    const body_row motion = state->motions.items[row];
    const float reach = state->inverse_masses.items[row].spare;
    const float pace =
        max_float(length(velocity.linear) + fabsf(velocity.angular) * reach, length(motion.linear) / now->dt);
    return (flags_of_row(now, row) & MOVER_CONSTRAINED) && pace < RESTING_SPEED * now->world->scale.unit;
}

static bool is_ready(const step *now, uint32_t row) {
    const carom_world *world = now->world;
    const mover *own = &world->state.movers.items[row];
    return own->timer >= TIME_TO_SLEEP && !(own->flags & (MOVER_UNPAIRED | MOVER_TIMED)) &&
           (!(own->flags & MOVER_HAS_LEGS) || is_left_at_rest(now, row)) &&
           !(row_is_dynamic(world, row) && (settings_at(world, own->settings)->flags & CAROM_NEVER_SLEEP));
}

static bool are_ready(const step *now, const uint32_t *rows, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (!is_ready(now, rows[i])) return false;
    return true;
}

// Makes the bodies in these rows a ring, and lists them.
static void list_ring(step *now, const uint32_t *rows, uint32_t count) {
    mover_detail *details = now->world->state.details.items;
    for (uint32_t i = 0; i < count; i++) {
        details[rows[i]].next_sleeper = details[rows[(i + 1) % count]].body;
        array_push(&now->world->waking, details[rows[i]].body);
    }
}

// Lists the bodies that will fall asleep in the world's `waking`, which is empty now and has room for them all.
static void choose_sleepers(step *now) {
    const step_scratch *scratch = now->scratch;
    row_range kinematic = rows_of(now->world, LIST_KINEMATIC_AWAKE, LIST_KINEMATIC_AWAKE);
    for (uint32_t i = 0; i < scratch->islands.count; i++) {
        const island *own = &scratch->islands.items[i];
        const uint32_t *rows = scratch->mover_rows.items + own->first_row;
        if (are_ready(now, rows, own->body_count) && !crm_is_setting_off(now, own))
            list_ring(now, rows, own->body_count);
    }
    for (uint32_t row = scratch->island_rows.begin; row < scratch->island_rows.end; row++)
        if (scratch->parents.items[row] == NO_INDEX && is_ready(now, row)) list_ring(now, &row, 1);
    for (uint32_t row = kinematic.begin; row < kinematic.end; row++)
        if (is_ready(now, row)) list_ring(now, &row, 1);
}

void crm_put_to_sleep(carom_world *world, uint32_t body) {
    world_state *state = &world->state;
    const body_record *record = body_at(world, body);
    state->velocities.items[record->row] = state->motions.items[record->row] = ZERO_ROW;
    state->movers.items[record->row].is_fidget = false;
    state->movers.items[record->row].flags &= (uint16_t) ~(MOVER_CONSTRAINED | MOVER_ERRATIC | MOVER_HAS_LEGS);
    change_list(world, body, record->type == CAROM_DYNAMIC ? LIST_DYNAMIC_ASLEEP : LIST_KINEMATIC_ASLEEP);
    FOR_EACH_PART(world, body, index) crm_part_fall_asleep(world, index);
}

// The members of a ring are listed together and in order, and its last stands for it.
static void put_rings_to_sleep(carom_world *world, const index_array *sleepers) {
    for (uint32_t i = sleepers->count, later = NO_INDEX, leader = NO_INDEX; i-- > 0;) {
        const uint32_t body = sleepers->items[i];
        if (next_in_ring(world, body) != later) leader = body;
        later = body;
        crm_put_to_sleep(world, body);
        if (body_at(world, body)->type != CAROM_DYNAMIC) continue;
        mover_of(world, body)->leader = leader;
        crm_list_as_moved(world, body);
    }
}

static void put_pairs_to_sleep(carom_world *world) {
    for (uint32_t index = world->state.tally.awake_pairs; index-- > 0;)
        if (!has_awake_part(world, index)) crm_set_pair_awake(world, index, false);
}

void crm_put_islands_to_sleep(step *now) {
    carom_world *world = now->world;
    world_state *state = &world->state;
    // Disabling a lost body has moved the rows that the islands name.
    if (!world->def.allow_sleep || !now->rested.value || now->lost.value || now->failed) return;
    crm_watch_fidgets(now);
    choose_sleepers(now);
    index_array *sleepers = &world->waking;
    if (sleepers->count && crm_rouse_driven_bodies(now)) {
        sleepers->count = 0;
        choose_sleepers(now);
    }
    if (sleepers->count &&
        secure(now, crm_reserve_events(world, min_index(sleepers->count, state->tally.sleep_reporters)))) {
        put_rings_to_sleep(world, sleepers);
        put_pairs_to_sleep(world);
    }
    sleepers->count = 0;
}
