#include "physics/impacts/huddle_touches.h"

#include "physics/events/events.h"
#include "physics/harvest.h"
#include "physics/impacts/whereabouts.h"
#include "physics/pairs/pairs.h"
#include "solver/collision_contacts.h"
#include "solver/collision_merge.h"

// Up to this many contacts, a touch shares one only if nothing is lost by that.
enum { AMPLE_CONTACTS = 8 };

// A ratio of the force that the main solve left to the one that a local step needed.
#define EXCESSIVE_FORCE 2.0F

static void list_touch(step *now, huddle *group, part_touch found) {
    secure(now, array_append(&now->world->memory, group->touches, found));
}

void crm_add_idle_touch(step *now, huddle *group, uint32_t pair, float gap, float bare_gap) {
    list_touch(now, group,
               (part_touch){.pair = pair, .contact = NO_INDEX, .gap = gap, .bare_gap = bare_gap, .is_buried = true});
}

// The place of a contact that can act for this one too, or else the first free place. A huddle that fills up would miss
// contacts altogether, so well before that it makes do with those that are merely near enough. Between moving bodies
// even those must be parallel, or angular momentum would not be kept.
static uint32_t place_for(const huddle *group, const collision_contact *contact, const contact_source *source) {
    const collision *problem = &group->problem;
    if (source->bend > 0) return problem->contact_count;
    const bool is_filling = problem->contact_count >= AMPLE_CONTACTS;
    const float sine = is_filling && contact->rank != RANK_BETWEEN_BODIES ? GRAZING : PARALLEL;
    for (uint32_t i = 0; i < problem->contact_count; i++) {
        const collision_contact *other = &problem->contacts[i];
        if (!are_parallel(contact, other, sine) || group->sources[i].bend > 0 || contact->rank != other->rank) continue;
        if (crm_are_alike(problem, contact, other) && (is_filling || crm_lie_in_one_plane(problem, contact, other)))
            return i;
    }
    return problem->contact_count;
}

// The nearer pair gives its normal: the other's may be that of a face which has only been carried on past a seam.
static void share_contact(huddle *group, uint32_t place, const collision_contact *contact,
                          const contact_source *source) {
    collision_contact *shared = &group->problem.contacts[place];
    const uint32_t touch_count = group->sources[place].touch_count + 1;
    collision_contact other = *contact;
    if (source->bare_gap < group->sources[place].bare_gap) {
        other = *shared;
        *shared = *contact;
        group->sources[place] = *source;
    }
    crm_absorb_contact(&group->problem, shared, &other);
    group->sources[place].touch_count = touch_count;
}

void crm_add_touch(step *now, huddle *group, part_touch found, const collision_contact *contact,
                   const contact_source *source) {
    collision *problem = &group->problem;
    found.contact = place_for(group, contact, source);
    if (found.contact == COLLISION_CONTACTS) return;
    if (found.contact < problem->contact_count) {
        share_contact(group, found.contact, contact, source);
    } else {
        problem->contacts[problem->contact_count++] = *contact;
        group->sources[found.contact] = *source;
        group->has_bend |= source->bend > 0;
    }
    list_touch(now, group, found);
}

// A face hits all that it lands on, and a point only the nearest thing.
static float impulse_of(const huddle *group, const part_touch *where) {
    const collision_contact *contact = &group->problem.contacts[where->contact];
    const contact_source *source = &group->sources[where->contact];
    if (contact->point_count == 2) return contact->hit_impulse / (float)source->touch_count;
    return where->pair == source->pair ? contact->hit_impulse : 0;
}

static void report_hit(step *now, const huddle *group, const part_touch *where, uint32_t moment) {
    carom_world *world = now->world;
    const collision_contact *contact = &group->problem.contacts[where->contact];
    const part_pair *pair = &world->state.pairs.items[where->pair];
    const contact_source *source = &group->sources[where->contact];
    const float least_speed =
        max_float(world->scale.bounce_speed, max_float(source->grazing_speed, source->turning_speed));
    const float impulse = impulse_of(group, where);
    if (!(contact->bounced || contact->hit_speed > least_speed) || !(impulse > 0)) return;
    const part_hit hit = {pair->a, pair->b, where->point, where->normal, contact->hit_speed, impulse, false};
    secure(now, crm_report_hit(world, hit, moment));
}

void crm_report_touches(step *now, const huddle *group) {
    carom_world *world = now->world;
    const uint32_t moment = event_moment(world);
    for (uint32_t i = 0; i < group->touches->count; i++) {
        const part_touch *where = &group->touches->items[i];
        if (where->contact == NO_INDEX) continue;
        const uint32_t flags = world->state.pairs.items[where->pair].flags;
        if (flags & PAIR_REPORTS) secure(now, crm_begin_touch(world, where->pair, where->point, where->normal));
        if (flags & PAIR_REPORTS_HITS) report_hit(now, group, where, moment);
    }
}

void crm_cap_stored_forces(const step *now, const huddle *group, float inverse_h) {
    world_state *state = &now->world->state;
    for (uint32_t i = 0; i < group->touches->count; i++) {
        const part_touch *where = &group->touches->items[i];
        const part_pair *pair = &state->pairs.items[where->pair];
        // A crowd's load comes from bodies that are not in the huddle.
        const bool in_crowd = (flags_of_row(now, pair->row_a) | flags_of_row(now, pair->row_b)) & MOVER_CROWDED;
        if (where->contact == NO_INDEX || !(pair->flags & PAIR_SOLID) || in_crowd) continue;
        contact_constraint *stored = &state->contacts.items[where->pair];
        const float needed = pressure_of(&group->problem.contacts[where->contact]) * inverse_h;
        if (!(contact_force(stored) > EXCESSIVE_FORCE * needed)) continue;
        const float share = needed / contact_force(stored);
        stored->points[0].normal_force *= share;
        stored->points[1].normal_force *= share;
        stored->friction_force *= share;
    }
}

static uint32_t first_lobe_of(const carom_world *world, uint32_t index) {
    const part_pair *pair = &world->state.pairs.items[index];
    return pair->flags & PAIR_SECOND_LOBE ? pair_between(world, pair->a, pair->b, false) : index;
}

// A key is a pair's first lobe and then the place of its touch.
void crm_index_touches(step *now, const huddle *group) {
    key_array *keys = &now->scratch->keys;
    keys->count = 0;
    if (!group->touches->count || !secure(now, array_reserve(&now->world->memory, keys, group->touches->count))) return;
    for (uint32_t i = 0; i < group->touches->count; i++)
        keys->items[i] = (uint64_t)first_lobe_of(now->world, group->touches->items[i].pair) << 32 | i;
    if (group->touches->count == 1 || sort_keys(now, group->touches->count)) keys->count = group->touches->count;
}

lobe_touches crm_touches_of(const step *now, const huddle *group, uint32_t pair) {
    const key_array *keys = &now->scratch->keys;
    uint32_t first = 0;
    for (uint32_t end = keys->count; first < end;) {
        const uint32_t middle = (first + end) / 2;
        if (keys->items[middle] >> 32 < pair)
            first = middle + 1;
        else
            end = middle;
    }
    lobe_touches found = {{NULL, NULL}};
    for (uint32_t i = 0; i < 2 && first + i < keys->count && keys->items[first + i] >> 32 == pair; i++)
        found.lobes[i] = &group->touches->items[(uint32_t)keys->items[first + i]];
    return found;
}
