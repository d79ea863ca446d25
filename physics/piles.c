// Choosing the islands whose rebounds the solver takes back.
#include "physics/islands.h"

// Impulses lag behind a blow by about as many sub-steps as an island outweighs its lightest body. Below this they
// keep up.
#define LAGGING_RATIO 12.0F

// One that is too large to stiffen has no survey, and so seems not to have moved.
static bool may_rebound(const island *subject) {
    const island_condition *found = &subject->now;
    return !subject->joint_count && found->has_moved && !found->restless && !found->is_conveyed &&
           (float)subject->body_count * found->heaviest > LAGGING_RATIO * found->lightest;
}

static uint32_t list_piles(const step_scratch *scratch, const island_group *group, pile *piles) {
    uint32_t count = 0;
    for (uint32_t i = group->first_island; i < group->end_island; i++) {
        const island *own = &scratch->islands.items[scratch->island_order.items[i]];
        if (may_rebound(own)) piles[count++] = (pile){own->first_row, own->first_row + own->body_count};
    }
    return count;
}

static bool mark_conveyed(const step_scratch *scratch, const solver_group *problem, uint32_t lanes) {
    bool found = false;
    for (row_range i = lanes_in(&problem->contacts, lanes); i.begin < i.end; i.begin++) {
        const graph_edge edge = problem->contacts.lanes[i.begin];
        if (edge.tag != NO_INDEX && problem->contact_constraints[edge_index(edge)].conveyor_speed != 0)
            found = condition_at(scratch, edge)->is_conveyed = true;
    }
    return found;
}

void crm_find_piles(const step_scratch *scratch, const island_group *group, solver_group *problem) {
    pile *piles = scratch->piles.items + group->first_island;
    problem->piles = piles;
    problem->pile_count = list_piles(scratch, group, piles);
    if (problem->pile_count && mark_conveyed(scratch, problem, lanes_of(group)))
        problem->pile_count = list_piles(scratch, group, piles);
}
