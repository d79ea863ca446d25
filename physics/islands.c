// Planning the islands of a step. They and their plan follow from the constraints and their stiffness alone, and so
// stand for as long as those do.
#include "physics/islands.h"

enum { ISLANDS_TO_A_TASK = 64 };

// What an island's bodies bring to it from their last step. A heap goes by their mean, weighted by mass: otherwise each
// pebble that came from a hard landing of its own would stiffen the whole of it.
static island_condition survey_island(const step *now, const island *subject) {
    const uint32_t *rows = now->scratch->members.items + subject->first_member;
    island_condition found = {.lightest = FLT_MAX};
    double mass = 0;
    double stress = 0;
    double level = 0;
    for (uint32_t i = 0; i < subject->body_count; i++) {
        const mover *member = &now->world->state.movers.items[rows[i]];
        float own_mass = now->world->state.details.items[rows[i]].mass;
        bool is_veteran = member->flags & MOVER_CONSTRAINED;
        found.stress = max_float(found.stress, member->stress);
        found.last_level = (uint16_t)max_index(found.last_level, member->level);
        found.lightest = min_float(found.lightest, own_mass);
        found.heaviest = max_float(found.heaviest, own_mass);
        found.has_newcomer |= !is_veteran;
        found.has_veteran |= is_veteran;
        found.was_squeezed |= (member->flags & MOVER_SQUEEZED) != 0;
        found.was_crowded |= (member->flags & MOVER_CROWDED) != 0;
        found.has_moved |= member->timer == 0;
        if (!is_heap(subject) || !is_veteran) continue;
        mass += (double)own_mass;
        stress += (double)own_mass * (double)member->stress;
        level += (double)own_mass * member->level;
    }
    if (mass > 0) {
        found.stress = (float)(stress / mass);
        found.last_level = (uint16_t)floor(level / mass + 0.5);
    }
    return found;
}

// One that is too large to stiffen needs no survey.
static void survey_islands(step *now, void *context, uint32_t begin, uint32_t end) {
    (void)context;
    for (island *own = now->scratch->islands.items + begin; own < now->scratch->islands.items + end; own++)
        own->now = may_stiffen(own) ? survey_island(now, own) : (island_condition){.lightest = FLT_MAX};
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
    world->last_step.contacts = (int32_t)scratch->contact_count;
    world->last_step.islands = (int32_t)scratch->islands.count;
    world->last_step.work += scratch->edges.count;
}

uint32_t crm_island_of(const carom_world *world, uint32_t row) {
    const step_scratch *scratch = world->scratch;
    uint32_t index = island_of_row(scratch, row);
    return index == NO_INDEX ? NO_INDEX : scratch->members.items[scratch->islands.items[index].first_member];
}
