// Finding the few contacts that are closing fast enough to bounce or to make a hit event.
#pragma once
#include "physics/step.h"

typedef struct closing_kernels {
    // Of at most MARKS_TO_A_WORD contacts' edges, a bit for each whose pair has `flag`, and that is closing at some
    // point faster than the world's bounce speed; or than the slop, if it kicks.
    uint32_t (*find)(const carom_world *world, const graph_edge *edges, uint32_t count, uint32_t flag);
} closing_kernels;

DECLARE_KERNELS(closing_kernels, crm_closing_kernels);

// Sets the scratch's `marks` for those among its edges, once the islands are built. Returns whether there are any.
bool crm_mark_closing(step *now, uint32_t flag);

// How fast b closes on a at one point of a contact.
static inline float closing_speed(const contact_constraint *contact, uint32_t point, body_row a, body_row b) {
    vec2 anchor = contact->points[point].anchor;
    return dot(sub(velocity_at(a, anchor), velocity_at(b, sub(anchor, contact->offset))), contact->normal);
}
