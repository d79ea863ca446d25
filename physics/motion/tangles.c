// Two ropes or two chairs that are made across each other cannot be pushed apart: each part's way out leads into the
// next. Nor can a plank be pushed out of the cliff that it is pinned in. Their contacts would fight with thousands of
// times their weight, fling them about and be replayed without end. Such a contact is told from one that bears a load
// or a blow by a force that nothing explains.
#include "physics/motion/tangles.h"

#include "physics/contacts/admission.h"
#include "physics/impacts/impact_rules.h"
#include "physics/islands/islands.h"
#include "physics/motion/burden.h"

// A blow may end a step this many times harder than it was on average, if it came in the last sub-step.
#define LATE_BLOW 4.0F
// The same in a stiffened island, which must be ruled out where there is no deep overlap to go by.
#define LATEST_BLOW 16.0F

// A share of a pair's thickness. A load can wedge a plain body between two links, so that must be far deeper than they.
#define PLAIN_DEPTH 1.5F

static bool is_hook(const carom_world *world, uint32_t index) {
    const part *subject = part_at(world, index);
    const shape_record *shape = shape_at(world, subject->shape);
    return body_has_joint(world, subject->body) || shape->part_count > 1 || shape->next != NO_INDEX ||
           shape->previous != NO_INDEX;
}

uint32_t crm_deep_overlap_of(const carom_world *world, const part_pair *pair) {
    if (is_with_level(pair)) return BODY_IN_LEVEL;
    if (!joins_dynamic_bodies(world, pair)) return BODY_IN_KINEMATIC;
    const bool is_hook_a = is_hook(world, pair->a);
    if (is_hook_a != is_hook(world, pair->b)) return HOOK_IN_PLAIN_BODY;
    return is_hook_a ? HOOK_IN_HOOK : 0;
}

// The replay lets nothing be pressed so deep.
static bool is_sunk(const carom_world *world, const part_pair *pair) {
    return -pair->gap > DEEPEST_SHARE * pair->thickness + world->scale.near;
}

static bool has_had_a_try(const carom_world *world, uint32_t row) {
    return world->state.movers.items[row].flags & (MOVER_REPLAYED | MOVER_CROWDED);
}

bool crm_must_be_prised(const carom_world *world, const part_pair *pair, uint32_t overlap) {
    switch (overlap) {
    case HOOK_IN_HOOK: return true;
    // The replay mostly can, and a fast machine is better off with it.
    case HOOK_IN_PLAIN_BODY:
        return is_sunk(world, pair) && has_had_a_try(world, pair->row_a) && has_had_a_try(world, pair->row_b);
    case BODY_IN_LEVEL: return !is_tangled(pair) && body_has_joint(world, body_in_row(world, center_row_a(pair)));
    default: return false;
    }
}

// It is in its first contact or joint. One that has slept counts too, unless it was in a mechanism or a crowd.
static bool is_new(const carom_world *world, uint32_t row) {
    return !(world->state.movers.items[row].flags & (MOVER_CONSTRAINED | MOVER_JOINTED | MOVER_CROWDED));
}

static bool is_caught(const carom_world *world, const part_pair *pair, bool is_crushed) {
    if (pair->flags & (PAIR_ONE_WAY | PAIR_PRE_SOLVE)) return false;
    const float depth = -pair->gap;
    switch (overlap_of(world, pair)) {
    case HOOK_IN_HOOK: return depth > DEEPEST_SHARE * pair->thickness;
    case HOOK_IN_PLAIN_BODY: return depth > PLAIN_DEPTH * pair->thickness;
    // Only one that was put there.
    case BODY_IN_LEVEL: return !is_crushed && (is_new(world, center_row_a(pair)) || is_sunk(world, pair));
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
        const bool is_only_crushed = own->now.overlaps == BODY_IN_KINEMATIC && own->now.restless;
        if (!(own->now.overlaps || own->now.is_strained) || is_only_crushed || !may_stiffen(own)) continue;
        const burden borne = crm_burden_of(now, own, substeps);
        own->now.jam_force =
            (own->now.overlaps ? LATE_BLOW : LATEST_BLOW) * borne.most + borne.net + LEVERAGE * borne.driven;
        found = true;
    }
    return found;
}

// A tangle with the level that has jammed again gives up what it has been pressed in by.
static void relieve(const carom_world *world, const part_pair *pair, contact_constraint *contact) {
    for (uint32_t i = 0; i < pair->point_count; i++)
        contact->points[i].separation = max_float(contact->points[i].separation, -world->scale.touch);
}

// False if there are none.
static bool mark_tangles(const step *now, const batch_span *contacts, uint32_t lanes) {
    const world_state *state = &now->world->state;
    bool found = false;
    for (row_range i = lanes_in(contacts, lanes); i.begin < i.end; i.begin++) {
        const graph_edge edge = contacts->lanes[i.begin];
        if (edge.tag == NO_INDEX) continue;
        part_pair *pair = &state->pairs.items[edge_index(edge)];
        island_condition *own = condition_at(now->scratch, edge);
        contact_constraint *contact = &state->contacts.items[edge_index(edge)];
        if (!(contact_force(contact) > own->jam_force)) continue;
        if (is_tangled(pair)) {
            relieve(now->world, pair, contact);
            continue;
        }
        if (contacts->loads[i.begin] < LEAST_JAM_LOAD * now->world->scale.unit) continue;
        own->is_jammed = true;
        if (!is_caught(now->world, pair, own->overlaps & BODY_IN_KINEMATIC)) continue;
        pair->flags |= PAIR_PASSING | PAIR_STALE;
        own->has_new_tangle = found = true;
    }
    return found;
}

// The contacts that a tangle was fighting would start the next step from that force, with nothing against it.
static void forget_jams(const step *now, const batch_span *contacts, uint32_t lanes) {
    for (row_range i = lanes_in(contacts, lanes); i.begin < i.end; i.begin++) {
        const graph_edge edge = contacts->lanes[i.begin];
        if (edge.tag != NO_INDEX && condition_at(now->scratch, edge)->has_new_tangle)
            forget_contact_force(&now->world->state.contacts.items[edge_index(edge)]);
    }
}

void crm_find_tangles(const step *now, const island_group *group, const solver_group *solved) {
    if (find_jam_forces(now, group, solved->substeps) && mark_tangles(now, &solved->contacts, lanes_of(group)))
        forget_jams(now, &solved->contacts, lanes_of(group));
}

// How far the last solve left a contact pressed in. That carries on, or a load would creep through.
static float give_of(const carom_world *world, const part_pair *pair) {
    const contact_constraint *last = &world->state.contacts.items[pair - world->state.pairs.items];
    const float sunk = pair->flags & PAIR_SOLID ? -last->points[nearest_point(pair, last)].separation : 0;
    return clamp_float(sunk, world->scale.touch, world->scale.near);
}

void crm_ease_tangle(const carom_world *world, part_pair *pair, manifold *found) {
    const world_scale *scale = &world->scale;
    if (found->gap >= -(is_let_through(pair) ? scale->touch : scale->near)) {
        pair->flags &= (uint16_t)~PAIR_PASSING;
        return;
    }
    // The jam has stretched any joints, and for one step even the level lets them close. The review moves the last
    // step's travel from the gap to the drift, so their sum is the last gap that was measured.
    if (is_let_through(pair) || pair->gap + pair->drift < -scale->near) found->count = 0;
    found->gap = -scale->touch;
    for (uint32_t i = 0; i < found->count; i++)
        if (found->points[i].separation < -scale->near) found->points[i].separation = -give_of(world, pair);
}

void crm_retry_tangle(const carom_world *world, part_pair *pair) {
    const part *moving = part_at(world, pair->row_a != STILL_ROW ? pair->a : pair->b);
    if (!is_let_through(pair) && is_new(world, moving->row))
        pair->flags = (uint16_t)((pair->flags & ~PAIR_PASSING) | PAIR_STALE);
}
