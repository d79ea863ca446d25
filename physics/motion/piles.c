// Choosing the islands whose rebounds the solver takes back.
#include "physics/islands/islands.h"
#include "physics/motion/tangles.h"

// Impulses lag behind a blow by about as many sub-steps as an island outweighs its lightest body. Below this they
// keep up. Joints have less damping than contacts, and show a shorter lag.
#define LAGGING_RATIO 12.0F
#define JOINTED_LAGGING_RATIO 4.0F

// One that is too large to stiffen has no survey, and so seems not to have moved.
static bool may_rebound(const island *subject) {
    const island_condition *found = &subject->now;
    const float ratio = subject->joint_count ? JOINTED_LAGGING_RATIO : LAGGING_RATIO;
    return found->has_moved && !found->is_worked_on &&
           (float)subject->body_count * found->heaviest > ratio * found->lightest;
}

static pile pile_of(const island *subject, const solver_group *problem) {
    const uint32_t first = subject->first_row;
    const uint32_t end = first + subject->body_count;
    pile made = {.first_row = first, .end_row = end, .carriage = subject->now.carriage, .heaviest_row = NO_INDEX};
    if (!subject->joint_count) return made;
    const body_row *inverse = problem->rows.inverse_masses;
    uint32_t heaviest = first;
    for (uint32_t row = first + 1; row < end; row++)
        if (lightness_of(inverse[row]) < lightness_of(inverse[heaviest])) heaviest = row;
    made.heaviest_row = heaviest;
    made.least_jolt = crm_least_jolt(problem->forces.gains[heaviest].linear, &problem->timing);
    return made;
}

static void list_piles(const step_scratch *scratch, const island_group *group, solver_group *problem) {
    problem->pile_count = 0;
    for (uint32_t i = group->first_island; i < group->end_island; i++) {
        const island *own = &scratch->islands.items[scratch->island_order.items[i]];
        if (may_rebound(own)) problem->piles[problem->pile_count++] = pile_of(own, problem);
    }
}

// A mechanism with a deep overlap may be jammed, and would spring shut if the impulses of the jam were taken away.
static bool does_work(const step *now, const solver_group *problem, graph_edge edge) {
    const step_scratch *scratch = now->scratch;
    if (problem->contact_constraints[edge_index(edge)].conveyor_speed != 0) return true;
    return problem->joints.run_count && overlap_of(now->world, &now->world->state.pairs.items[edge_index(edge)]) &&
           scratch->islands.items[scratch->island_of.items[edge.a]].joint_count;
}

static bool mark_worked_on(const step *now, const solver_group *problem, uint32_t lanes) {
    bool found = false;
    for (row_range i = lanes_in(&problem->contacts, lanes); i.begin < i.end; i.begin++) {
        const graph_edge edge = problem->contacts.lanes[i.begin];
        if (edge.tag != NO_INDEX && does_work(now, problem, edge))
            found = condition_at(now->scratch, edge)->is_worked_on = true;
    }
    return found;
}

// Anchors that all move alike, as a lift or a crane does, do no work in their own frame.
static void mark_stirred(const step_scratch *scratch, const island_group *group) {
    for (uint32_t anchor = group->first_anchor; anchor < group->spare_row; anchor++) {
        island_condition *own = &scratch->islands.items[scratch->island_of.items[anchor]].now;
        const body_row velocity = scratch->velocities.items[anchor];
        own->is_worked_on |= !is_still((body_row){sub(velocity.linear, own->carriage), velocity.angular, 0});
    }
}

void crm_find_piles(const step *now, const island_group *group, solver_group *problem) {
    problem->piles = now->scratch->piles.items + group->first_island;
    if (problem->anchors_may_move && !is_giant(group)) mark_stirred(now->scratch, group);
    list_piles(now->scratch, group, problem);
    if (problem->pile_count && mark_worked_on(now, problem, lanes_of(group))) list_piles(now->scratch, group, problem);
}
