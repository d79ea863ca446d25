// Planning the islands of a step. They and their plan follow from the constraints and their stiffness alone, and so
// stand for as long as those do.
#include "physics/islands/islands.h"

#include "physics/motion/tangles.h"

enum { ISLANDS_TO_A_TASK = 64 };

// A heap goes by its bodies' mean, weighted by mass: otherwise each pebble that came from a hard landing of its own
// would stiffen the whole of it.
static void average_heap(const world_state *state, const uint32_t *rows, island *subject) {
    double mass = 0;
    double stress = 0;
    double level = 0;
    for (uint32_t i = 0; i < subject->body_count; i++) {
        const mover *member = &state->movers.items[rows[i]];
        if (!(member->flags & MOVER_CONSTRAINED)) continue;
        const double own_mass = (double)state->details.items[rows[i]].mass;
        mass += own_mass;
        stress += own_mass * (double)member->stress;
        level += own_mass * member->level;
    }
    if (!(mass > 0)) return;
    subject->now.stress = (float)(stress / mass);
    subject->now.last_level = (uint16_t)floor(level / mass + 0.5);
}

// What an island's bodies bring to it from their last step.
static void survey_island(const world_state *state, const uint32_t *rows, island *subject) {
    float stress = 0;
    float lightest = FLT_MAX;
    float heaviest = 0;
    float least_rest = FLT_MAX;
    uint32_t level = 0;
    uint32_t some_have = 0;
    uint32_t all_have = UINT32_MAX;
    for (uint32_t i = 0; i < subject->body_count; i++) {
        const mover *member = &state->movers.items[rows[i]];
        const float mass = state->details.items[rows[i]].mass;
        stress = max_float(stress, member->stress);
        level = max_index(level, member->level);
        lightest = min_float(lightest, mass);
        heaviest = max_float(heaviest, mass);
        least_rest = min_float(least_rest, member->timer);
        some_have |= member->flags;
        all_have &= member->flags;
    }
    subject->now = (island_condition){.stress = stress,
                                      .lightest = lightest,
                                      .heaviest = heaviest,
                                      .last_level = (uint16_t)level,
                                      .has_newcomer = !(all_have & MOVER_CONSTRAINED),
                                      .has_veteran = some_have & (MOVER_CONSTRAINED | MOVER_JOINTED),
                                      .has_moved = least_rest == 0,
                                      .was_crowded = some_have & MOVER_CROWDED,
                                      .was_squeezed = some_have & MOVER_SQUEEZED,
                                      .may_hide_a_jam = may_hide_a_jam(subject, some_have)};
    if (is_heap(subject)) average_heap(state, rows, subject);
}

// One that is too large to stiffen needs no survey.
static void survey_islands(step *now, void *context, uint32_t begin, uint32_t end) {
    (void)context;
    const step_scratch *scratch = now->scratch;
    for (island *own = scratch->islands.items + begin; own < scratch->islands.items + end; own++) {
        if (may_stiffen(own))
            survey_island(&now->world->state, scratch->members.items + own->first_member, own);
        else
            own->now = (island_condition){.lightest = FLT_MAX};
    }
}

static bool plan_islands(step *now) {
    step_scratch *scratch = now->scratch;
    row_range dynamic = rows_of(now->world, LIST_DYNAMIC_AWAKE, LIST_DYNAMIC_AWAKE);
    bool changed;
    if (!crm_list_constraints(now, &changed)) return false;
    bool same_rows = scratch->island_rows.begin == dynamic.begin && scratch->island_rows.end == dynamic.end;
    changed |= !same_rows;
    if (changed) {
        crm_clear_islands(scratch, dynamic, same_rows);
        if (!crm_find_islands(now)) return false;
    }
    crm_split_work((task_split){now, 0, scratch->islands.count, ISLANDS_TO_A_TASK, survey_islands, NULL});
    if (!crm_choose_stiffness(now) && !changed) return true;
    if (!changed) crm_colour_constraints(scratch);
    return crm_group_islands(now) && crm_plan_batches(now);
}

void crm_build_islands(step *now) {
    carom_world *world = now->world;
    step_scratch *scratch = now->scratch;
    scratch->has_plan = secure(now, plan_islands(now));
    if (!scratch->has_plan) {
        forget_plan(scratch);
        return;
    }
    world->state.tally.last_step.contacts = (int32_t)scratch->contact_count;
    world->state.tally.last_step.islands = (int32_t)scratch->islands.count;
    world->state.tally.last_step.work += scratch->edges.count;
}

uint32_t crm_island_of(const carom_world *world, uint32_t row) {
    const step_scratch *scratch = world->scratch;
    uint32_t index = island_of_row(scratch, row);
    return index == NO_INDEX ? NO_INDEX : scratch->members.items[scratch->islands.items[index].first_member];
}
