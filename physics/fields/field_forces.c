// The stage that applies fields: it finds the bodies that they may reach, and shares those among threads.
//
// Forces are worked out where a body will be halfway through the step. With the integrator's parabola that is the
// drift-kick-drift leapfrog, which is symplectic: an orbit neither decays nor flies apart.
#include "physics/fields/field_batch.h"
#include "physics/islands/islands.h"

enum {
    ROWS_TO_A_TASK = 512,
    // A field's search of the grid costs about as much as this many bodies' searches for their fields.
    PARTS_TO_A_SEARCH = 2,
    // Where fields find each part more often than this, looking at every body is cheaper.
    MOST_FINDS_TO_A_PART = 2,
};

// Marking the bodies in reach

typedef struct reach_search {
    world_state *state;
    float dt;
    row_range rows;
    aabb field_box;
    uint32_t finds_left;
    row_range marked; // spans the rows marked so far
} reach_search;

static bool mark_if_in_reach(void *context, uint32_t index) {
    reach_search *search = context;
    world_state *state = search->state;
    const part *subject = (const part *)state->parts.items + index;
    const uint32_t row = subject->row;
    if (range_has(search->rows, row) &&
        aabb_overlaps(aabb_grow(state->grid.boxes.items[subject->proxy], stray_of(state, row, search->dt)),
                      search->field_box)) {
        state->movers.items[row].flags |= MOVER_FIELDED;
        search->marked = (row_range){min_index(search->marked.begin, row), max_index(search->marked.end, row + 1)};
    }
    return --search->finds_left > 0;
}

static aabb box_of_field(const carom_world *world, uint32_t index) {
    return crm_hash_box(&world->state.field_hash, field_at(world, index)->entry);
}

static bool is_search_worthwhile(const carom_world *world) {
    const store *fields = &world->state.fields;
    if (fields->count > world->state.grid.count / PARTS_TO_A_SEARCH) return false;
    for (uint32_t i = 0; i < fields->count; i++)
        if (slot_in_use(fields, i) && aabb_contains(box_of_field(world, i), EVERYWHERE)) return false;
    return true;
}

// Gives MOVER_FIELDED to the bodies that a field may reach, and narrows `rows` to them. False if it gave up.
static bool mark_bodies_in_reach(const step *now, row_range *rows) {
    world_state *state = &now->world->state;
    const float stray = PICK_KERNELS(crm_field_kernels, isa_for_bodies(now))->most_stray(state, *rows, now->dt);
    reach_search search = {.state = state,
                           .dt = now->dt,
                           .rows = *rows,
                           .finds_left = MOST_FINDS_TO_A_PART * state->grid.count,
                           .marked = {rows->end, rows->begin}};
    for (uint32_t i = 0; i < state->fields.count; i++) {
        if (!slot_in_use(&state->fields, i)) continue;
        search.field_box = box_of_field(now->world, i);
        if (!crm_grid_query(&state->grid, aabb_grow(search.field_box, stray), mark_if_in_reach, &search)) return false;
    }
    *rows = search.marked;
    return true;
}

// Pushing them

typedef struct field_pass {
    bool is_marked; // only the bodies with MOVER_FIELDED need be looked at
    shared_counter work;
    shared_flag adds_mass;
} field_pass;

// Returns how many rows it has listed.
static uint32_t take_marks(mover *movers, row_range from, bool takes_all, uint32_t *rows) {
    uint32_t count = 0;
    for (uint32_t row = from.begin; row < from.end; row++) {
        if (!takes_all && !(movers[row].flags & MOVER_FIELDED)) continue;
        movers[row].flags &= (uint16_t)~MOVER_FIELDED;
        rows[count++] = row;
    }
    return count;
}

// The order in which a body's fields add up can depend on its batch, so one thread cuts the rows just as many would.
static void push_rows(step *now, void *context, uint32_t begin, uint32_t end) {
    field_pass *pass = context;
    uint32_t rows[ROWS_TO_A_TASK];
    for (; begin < end; begin += ROWS_TO_A_TASK) {
        const row_range task = {begin, min_index(begin + ROWS_TO_A_TASK, end)};
        const uint32_t count = take_marks(now->world->state.movers.items, task, !pass->is_marked, rows);
        if (count == 0) continue;
        const field_report report = crm_push_by_fields(now, rows, count);
        crm_counter_add(&pass->work, report.work);
        if (report.adds_mass) raise_flag(&pass->adds_mass);
    }
}

static void reset_mobilities(step_scratch *scratch) {
    for (uint32_t i = 0; i < scratch->constrained.count; i++)
        scratch->mobilities.items[scratch->solver_row_of.items[scratch->constrained.items[i]]] = (mobility){1, 1};
}

// Adds each field's force to the `force` and `torque` of the awake dynamic movers within it.
void crm_apply_fields(step *now) {
    carom_world *world = now->world;
    row_range rows = rows_of(world, LIST_DYNAMIC_AWAKE, LIST_DYNAMIC_AWAKE);
    if (world->state.fields.used == 0 || row_count(rows) == 0) return;
    field_pass pass = {.is_marked = is_search_worthwhile(world) && mark_bodies_in_reach(now, &rows)};
    if (rows.begin >= rows.end) return;
    reset_mobilities(now->scratch);
    crm_split_work((task_split){now, rows.begin, rows.end, ROWS_TO_A_TASK, push_rows, &pass});
    now->has_added_mass = pass.adds_mass.value;
    world->state.tally.last_step.work += pass.work.value;
}

void crm_apply_fields_if_woken(step *now, uint32_t row) {
    carom_world *world = now->world;
    if (world->state.fields.used && began_asleep(now, row))
        world->state.tally.last_step.work += crm_push_by_fields(now, &row, 1).work;
}
