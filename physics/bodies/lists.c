#include "physics/bodies/lists.h"

#include "physics/split_steps.h"

bool crm_reserve_movers(carom_world *world, uint32_t total) {
    world_state *state = &world->state;
    heap *memory = &world->memory;
    uint32_t rows = total + 1;
#define RESERVE_ROWS(type, name) array_reserve_tight(memory, &state->name, rows) &&
    return STATE_MOVER_ARRAYS(RESERVE_ROWS) array_reserve_tight(memory, &state->moved, total) &&
           (!world->def.allow_sleep || array_reserve_tight(memory, &world->waking, total)) &&
           (world->def.fixed_step <= LONGEST_STEP || crm_reserve_early_motions(world, total));
}

bool crm_reserve_static(carom_world *world) {
    store *statics = &world->state.statics;
    return world->state.tally.static_count < statics->count || crm_store_reserve(statics, &world->memory, 1, 1);
}

// One row of each of the movers' arrays.
typedef struct whole_row {
#define DECLARE_ITEM(type, name) type name;
    STATE_MOVER_ARRAYS(DECLARE_ITEM)
} whole_row;

static whole_row read_row(const world_state *state, uint32_t row) {
#define READ_ITEM(type, name) state->name.items[row],
    return (whole_row){STATE_MOVER_ARRAYS(READ_ITEM)};
}

static void write_row(world_state *state, uint32_t row, const whole_row *contents) {
#define WRITE_ITEM(type, name) state->name.items[row] = contents->name;
    STATE_MOVER_ARRAYS(WRITE_ITEM)
}

static void set_row_count(world_state *state, uint32_t count) {
#define SET_COUNT(type, name) state->name.count = count;
    STATE_MOVER_ARRAYS(SET_COUNT)
    state->tally.list_starts[LIST_COUNT] = count;
}

// Writes a row and tells its body, parts and proxies where it is.
static void settle_row(carom_world *world, uint32_t row, const whole_row *contents) {
    world_state *state = &world->state;
    uint32_t body = contents->details.body;
    write_row(state, row, contents);
    edit_body(world, body)->row = row;
    FOR_EACH_PART(world, body, index) {
        part *subject = edit_part(world, index);
        subject->row = row;
        if (subject->place != PLACE_AWAKE) continue;
        uint32_t *owner = &state->proxies.items[subject->proxy].owner;
        *owner = row | (*owner & PROXY_BOUNCY);
    }
    state->tally.rows_changed = true;
}

static void copy_row(carom_world *world, uint32_t to, uint32_t from) {
    if (to == from) return;
    whole_row contents = read_row(&world->state, from);
    settle_row(world, to, &contents);
}

void crm_start_lists(carom_world *world) {
    whole_row still = {.poses = {.rotation = NO_ROTATION}, .details = {.body = GROUND_BODY}};
    write_row(&world->state, STILL_ROW, &still);
    set_row_count(&world->state, STILL_ROW + 1);
    for (uint32_t list = 0; list < LIST_COUNT; list++) world->state.tally.list_starts[list] = STILL_ROW + 1;
}

void crm_move_to_list(carom_world *world, uint32_t body, mover_list list) {
    uint32_t *starts = world->state.tally.list_starts;
    uint32_t row = body_at(world, body)->row;
    whole_row contents = read_row(&world->state, row);
    uint32_t hole = row;
    uint32_t now = 0;
    while (row >= starts[now + 1]) now++;
    for (; now < (uint32_t)list; now++) {
        uint32_t last = --starts[now + 1];
        copy_row(world, hole, last);
        hole = last;
    }
    for (; now > (uint32_t)list; now--) {
        uint32_t first = starts[now]++;
        copy_row(world, hole, first);
        hole = first;
    }
    if (hole != row) settle_row(world, hole, &contents);
}

static void swap_statics(carom_world *world, uint32_t first, uint32_t second) {
    if (first == second) return;
    static_body one = *static_at(world, first);
    static_body other = *static_at(world, second);
    *edit_static(world, first) = other;
    *edit_static(world, second) = one;
    edit_body(world, one.body)->row = second;
    edit_body(world, other.body)->row = first;
}

void crm_set_static_enabled(carom_world *world, uint32_t body, bool enabled) {
    world_tally *tally = &world->state.tally;
    uint32_t boundary = enabled ? tally->enabled_statics++ : --tally->enabled_statics;
    swap_statics(world, body_at(world, body)->row, boundary);
}

void crm_add_row(carom_world *world, uint32_t body, dvec2 position, double angle) {
    world_state *state = &world->state;
    float wrapped = crm_wrap_angle(angle);
    if (body_at(world, body)->type == CAROM_STATIC) {
        uint32_t row = state->tally.static_count++;
        if (row == state->statics.count) crm_store_take(&state->statics, 1);
        *edit_static(world, row) = (static_body){position, crm_rotation(wrapped), (float)angle, body};
        edit_body(world, body)->row = row;
        FOR_EACH_PART(world, body, index) edit_part(world, index)->row = STILL_ROW;
        return;
    }
    whole_row contents = {.poses = {position, angle, crm_rotation(wrapped), {0, 0}},
                          .movers = {.settings = body_at(world, body)->settings},
                          .details = {.body = body}};
    set_row_count(state, state->movers.count + 1);
    settle_row(world, state->movers.count - 1, &contents);
}

void crm_remove_row(carom_world *world, uint32_t body) {
    world_state *state = &world->state;
    const body_record *record = body_at(world, body);
    if (record->type == CAROM_STATIC) {
        swap_statics(world, record->row, --state->tally.static_count);
        return;
    }
    copy_row(world, record->row, state->movers.count - 1);
    set_row_count(state, state->movers.count - 1);
}
