// A face that lands across a seam makes a contact with each part. Bounced in turn they would set it spinning, so for
// their impact they are made one.
#pragma once
#include "solver/collision.h"

// A problem's contacts as they were.
typedef struct contact_merger {
    uint32_t count;
    uint8_t leaders[COLLISION_CONTACTS]; // where each has gone
    collision_contact originals[COLLISION_CONTACTS];
} contact_merger;

// Merges the touching contacts that share their bodies, their normal and their material. False, with nothing done, if
// no two do.
bool crm_merge_contacts(collision *problem, contact_merger *merger);
// Puts them back, each with its share of what came of the impacts.
void crm_unmerge_contacts(collision *problem, const contact_merger *merger);
