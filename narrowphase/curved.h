// The manifolds that have no vector kernel. Each works in the frame of its first piece.
#pragma once
#include "narrowphase/arc.h"
#include "narrowphase/manifold.h"

// A taper against a polygon or another taper. The points are filled in whatever the gap.
manifold crm_taper_manifold(const convex *taper, const convex *other, transform other_at, float margin,
                            float tolerance);

typedef struct arc_contact {
    vec2 normal; // out of the arc
    manifold_point at;
} arc_contact;

// The two nearest contacts of an arc with a polygon or a taper, the nearest first.
typedef struct arc_contacts {
    arc_contact nearest[2];
    uint32_t count;      // 1 or 2
    uint32_t first_lobe; // the lobe of the nearest
} arc_contacts;

// See piece_pair for `is_within`.
arc_contacts crm_arc_contacts(const arc *curve, const convex *other, transform other_at, bool is_within);
