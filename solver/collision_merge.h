// A face that lands across a seam makes a contact with each part. Bounced in turn they would set it spinning, so for
// their impact they are made one.
#pragma once
#include "solver/collision.h"

// The sine of the angle within which two normals are the same.
#define PARALLEL 1e-3F

// Either way round, and within an angle that has this sine.
static inline bool are_parallel(const collision_contact *contact, const collision_contact *other, float sine) {
    return fabsf(cross(contact->normal, other->normal)) <= sine;
}

// Whether two parallel contacts both touch, push the same bodies the same way, and have the same material.
bool crm_are_alike(const collision *problem, const collision_contact *contact, const collision_contact *other);
// Whether two that are alike touch at all their points, and in one plane. The outermost then say all that they do.
bool crm_lie_in_one_plane(const collision *problem, const collision_contact *contact, const collision_contact *other);
// Leaves a contact with the outermost of its own touching points and those of another that is alike.
void crm_absorb_contact(const collision *problem, collision_contact *contact, const collision_contact *other);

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
