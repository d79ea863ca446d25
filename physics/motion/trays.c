// A light body that bears many others shakes under their contacts, as a hub does under its joints (see hubs.c), and
// its mass is split among them likewise. Contacts come and go, so that is worked out at every step.
#include "physics/islands/islands.h"

// As in hubs.c: above the first a body is split, and down to the second. The contacts of a packed heap come to 3.
#define MOST_PULLS 5.0F
#define EASY_PULLS 1.7F

// The share of an overlap that a body gives way by. Both are inverse masses, or else the other's mass and its own. The
// level does not count, since it does not shake.
static float yielding(float own, float other) { return own > 0 && other > 0 ? own / (own + other) : 0; }

// No body has more contacts than its island has colours.
static bool may_have_a_tray(const island *subject) {
    if ((float)subject->contact_count <= MOST_PULLS) return false;
    const float most_contacts = (float)count_bits(subject->colours);
    return may_stiffen(subject) && most_contacts * yielding(subject->now.heaviest, subject->now.lightest) > MOST_PULLS;
}

static void add_pull(const step_scratch *scratch, uint32_t row, float share) {
    scratch->splits.items[row] += share;
    scratch->pull_squares.items[row] += square(share);
}

// A body's contacts come in the order of their colours, so its sums are the same in any group.
static void sum_pulls(const step_scratch *scratch, const island_group *group, const solver_group *problem) {
    for (uint32_t row = group->first_row; row < problem->end_row; row++)
        scratch->splits.items[row] = scratch->pull_squares.items[row] = 0;
    for (row_range i = lanes_in(&problem->contacts, lanes_of(group)); i.begin < i.end; i.begin++) {
        const graph_edge edge = problem->contacts.lanes[i.begin];
        if (edge.tag == NO_INDEX || !(contact_force(&problem->contact_constraints[edge_index(edge)]) > 0)) continue;
        const float a = lightness_of(problem->rows.inverse_masses[edge.a]);
        const float b = lightness_of(problem->rows.inverse_masses[edge.b]);
        add_pull(scratch, edge.a, yielding(a, b));
        add_pull(scratch, edge.b, yielding(b, a));
    }
}

void crm_split_trays(const step_scratch *scratch, const island_group *group, solver_group *problem) {
    const island *islands = scratch->islands.items;
    uint32_t suspect = group->first_island;
    while (suspect < group->end_island && !may_have_a_tray(&islands[scratch->island_order.items[suspect]])) suspect++;
    if (suspect == group->end_island) return;
    sum_pulls(scratch, group, problem);
    float *splits = scratch->splits.items;
    for (uint32_t row = group->first_row; row < problem->end_row; row++) {
        const bool is_tray = splits[row] > MOST_PULLS && may_have_a_tray(&islands[scratch->island_of.items[row]]);
        splits[row] = is_tray ? split_to_ease(splits[row], scratch->pull_squares.items[row], EASY_PULLS) : 1;
        if (is_tray) problem->rows.splits = splits;
    }
}
