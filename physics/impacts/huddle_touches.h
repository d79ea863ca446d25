// The pairs that touch in a huddle. A long body on fine tiles has hundreds, and a solve has room for few contacts, so
// one contact acts for all the touches that push the same two bodies the same way.
#pragma once
#include "physics/impacts/huddle.h"

// One that does not push.
void crm_add_idle_touch(step *now, huddle *group, uint32_t pair, float gap, float bare_gap);
// One that does, with the contact that it would make alone. It is left out if that needs room and there is none.
void crm_add_touch(step *now, huddle *group, part_touch found, const collision_contact *contact,
                   const contact_source *source);

static inline bool is_leaning(const huddle *group, const part_touch *where) {
    return where->contact != NO_INDEX && group->problem.contacts[where->contact].leaning;
}

// Gives the game their begin and hit events, after the impacts.
void crm_report_touches(step *now, const huddle *group);

// After the last local step. The main solve may have ended part-way through a blow that the replay has since dealt
// with. The next step would start from its forces, and give the blow back as a bounce.
void crm_cap_stored_forces(const step *now, const huddle *group, float inverse_h);

// Readies them for crm_touches_of, in the scratch's `keys`.
void crm_index_touches(step *now, const huddle *group);

// The touches of two parts: one for each lobe at most, and then NULL.
typedef struct lobe_touches {
    const part_touch *lobes[2];
} lobe_touches;

// The pair is a first lobe.
lobe_touches crm_touches_of(const step *now, const huddle *group, uint32_t pair);
