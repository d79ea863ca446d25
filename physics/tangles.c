// Two ropes that lie across each other cannot be pushed apart: each link's way out leads into the next. Their contacts
// would fight their joints with thousands of times their weight, and fling them about. Such a contact is told from one
// that bears a load or a blow by a force that nothing explains.
#include "physics/tangles.h"

#include "physics/burden.h"
#include "physics/impact_rules.h"
#include "physics/islands.h"

// A blow may end a step this many times harder than it was on average, if it came in the last sub-step.
#define LATE_BLOW 4.0F

// Shares of a pair's thickness. A load can wedge a loose body between two links, so that must be far deeper.
#define LINK_DEPTH DEEPEST_SHARE
#define LOOSE_DEPTH 1.5F

static bool is_caught(const carom_world *world, const part_pair *pair) {
    const uint32_t links = links_in_overlap(world, pair);
    return links && !(pair->flags & (PAIR_ONE_WAY | PAIR_PRE_SOLVE)) &&
           pair->gap < -(links == 2 ? LINK_DEPTH : LOOSE_DEPTH) * pair->thickness;
}

// Gives each island its `jam_force`. False if none can have a tangle.
static bool find_jam_forces(const step *now, const island_group *group, uint32_t substeps) {
    const step_scratch *scratch = now->scratch;
    bool found = false;
    for (uint32_t i = group->first_island; i < group->end_island; i++) {
        island *own = &scratch->islands.items[scratch->island_order.items[i]];
        own->now.jam_force = INFINITY;
        if (!own->now.overlapping_links || !may_stiffen(own)) continue;
        const burden borne = crm_burden_of(now, own, substeps);
        own->now.jam_force = LATE_BLOW * borne.most + borne.net + LEVERAGE * borne.driven;
        found = true;
    }
    return found;
}

void crm_find_tangles(const step *now, const island_group *group, const solver_group *solved) {
    const world_state *state = &now->world->state;
    if (!find_jam_forces(now, group, solved->substeps)) return;
    for (row_range i = lanes_in(&solved->contacts, lanes_of(group)); i.begin < i.end; i.begin++) {
        const graph_edge edge = solved->contacts.lanes[i.begin];
        if (edge.tag == NO_INDEX) continue;
        part_pair *pair = &state->pairs.items[edge_index(edge)];
        if (contact_force(&state->contacts.items[edge_index(edge)]) > condition_at(now->scratch, edge)->jam_force &&
            is_caught(now->world, pair))
            pair->flags |= PAIR_PASSING | PAIR_STALE;
    }
}
