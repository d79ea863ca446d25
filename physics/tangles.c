// Two ropes that lie across each other cannot be pushed apart: each link's way out leads into the next. Nor can a plank
// be pushed out of the cliff that it is pinned in. Their contacts would fight their joints with thousands of times
// their weight, and fling them about. Such a contact is told from one that bears a load or a blow by a force that
// nothing explains.
#include "physics/tangles.h"

#include "physics/burden.h"
#include "physics/impact_rules.h"
#include "physics/islands.h"

// A blow may end a step this many times harder than it was on average, if it came in the last sub-step.
#define LATE_BLOW 4.0F

// A share of a pair's thickness. A load can wedge a loose body between two links, so that must be far deeper than they.
#define LOOSE_DEPTH 1.5F

static bool is_caught(const carom_world *world, const part_pair *pair) {
    if (pair->flags & (PAIR_ONE_WAY | PAIR_PRE_SOLVE)) return false;
    const float depth = -pair->gap;
    switch (link_overlap_of(world, pair)) {
    case IN_A_LINK: return depth > DEEPEST_SHARE * pair->thickness;
    case IN_A_LOOSE_BODY: return depth > LOOSE_DEPTH * pair->thickness;
    // Only one that was put there: it is in its first step, or deeper than the replay lets anything be pressed.
    case IN_THE_LEVEL:
        return !(world->state.movers.items[center_row_a(pair)].flags & MOVER_CONSTRAINED) ||
               depth > DEEPEST_SHARE * pair->thickness + world->scale.near;
    default: return false;
    }
}

// Gives each island its `jam_force`. False if none can have a tangle.
static bool find_jam_forces(const step *now, const island_group *group, uint32_t substeps) {
    const step_scratch *scratch = now->scratch;
    bool found = false;
    for (uint32_t i = group->first_island; i < group->end_island; i++) {
        island *own = &scratch->islands.items[scratch->island_order.items[i]];
        own->now.jam_force = INFINITY;
        if (!own->now.link_overlaps || !may_stiffen(own)) continue;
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
        const contact_constraint *contact = &state->contacts.items[edge_index(edge)];
        if (!(contact_force(contact) > condition_at(now->scratch, edge)->jam_force) || !is_caught(now->world, pair))
            continue;
        pair->flags |= PAIR_PASSING | PAIR_STALE;
    }
}

void crm_ease_tangle(const carom_world *world, part_pair *pair, manifold *found) {
    const world_scale *scale = &world->scale;
    if (found->gap >= -(is_let_through(pair) ? scale->touch : scale->near)) {
        pair->flags &= (uint16_t)~PAIR_PASSING;
        return;
    }
    // The jam has stretched the joints, and for one step even the level lets them close. The review moves the last
    // step's travel from the gap to the drift, so their sum is the last gap that was measured.
    if (is_let_through(pair) || pair->gap + pair->drift < -scale->near) found->count = 0;
    found->gap = -scale->touch;
    // A shallow point keeps its depth, without which a load would creep through it.
    for (uint32_t i = 0; i < found->count; i++)
        if (found->points[i].separation < -scale->near) found->points[i].separation = -scale->touch;
}
