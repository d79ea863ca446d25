// Where two pieces touch, or nearly do.
#pragma once
#include "base/cpu.h"
#include "narrowphase/piece.h"

typedef struct manifold_point {
    vec2 point;       // midway between the surfaces
    float separation; // along the normal; negative when they overlap
    uint32_t id;      // the same from step to step while the same features touch, and unlike the other point's
} manifold_point;

// Two faces are opposed while one slopes against the other by no more than this, which is 27 degrees.
#define OPPOSED_SLOPE 0.5F

typedef struct manifold {
    vec2 normal;    // from a to b; always of unit length
    float gap;      // the signed distance. Beyond the margin it may be only a lower bound.
    uint32_t count; // 0 exactly when the gap is beyond the margin
    // With two faces opposed both ends of their overlap are given, even when one is beyond the margin.
    manifold_point points[2];
} manifold;

// The id of the first point where two sharp faces are opposed, but overlap by less than so many tolerances, both along
// them and in depth. Their corners then only clip each other, as when a box slides from one crate to the next.
#define CLIPPING_ID (-0.5F)
#define CLIPPING_OVERLAP 5.0F

static inline size_t nearest_of(const manifold *contact) {
    return contact->count == 2 && contact->points[1].separation < contact->points[0].separation;
}

// Whether it has two points within this distance.
static inline bool touches_twice(const manifold *contact, float distance) {
    return contact->count == 2 && max_float(contact->points[0].separation, contact->points[1].separation) <= distance;
}

// Pairs that the vector kernels take, with `a` the first kind named. The rest go one at a time.
typedef enum pair_class {
    PAIR_CIRCLES,
    PAIR_BOX_CIRCLE,
    PAIR_BOXES,
    PAIR_POLYGON_CIRCLE,
    PAIR_POLYGON_BOX,
    PAIR_POLYGONS,
    PAIR_OTHER
} pair_class;

// The class of a pair, given a's kind >= b's.
static inline pair_class pair_class_of(piece_kind a, piece_kind b) {
    if (a > PIECE_POLYGON) return PAIR_OTHER;
    pair_class with_circle = a == PIECE_CIRCLE ? PAIR_CIRCLES : a == PIECE_BOX ? PAIR_BOX_CIRCLE : PAIR_POLYGON_CIRCLE;
    return (pair_class)((int)with_circle + ((int)b - (int)PIECE_CIRCLE));
}

// As b.
static inline bool has_circle(pair_class kind) {
    return (1U << PAIR_CIRCLES | 1U << PAIR_BOX_CIRCLE | 1U << PAIR_POLYGON_CIRCLE) >> kind & 1;
}

typedef struct piece_pair {
    placed_piece a, b;
    float margin;    // how far apart they may be and still get points
    float tolerance; // a length too small to matter, for breaking ties between features the same way every step
    uint32_t lobe;   // 0, or 1 for the second contact of a pair that has two
    bool is_within;  // it came from the hollow side of an arc, and goes back there even from beyond it
} piece_pair;

// A piece inside an arc can touch it in two places with different normals, and so can one that spans its two ends.
// Such a pair has two manifolds. Lobe 0 and lobe 1 each stay with the same end of the piece while it slides.
// Either may be the empty one, and the pair's distance is the lesser of their gaps. An arc meets a half-plane only
// where one is a sensor, which needs no manifold.
static inline uint32_t lobe_count(piece_kind a, piece_kind b) {
    const piece_kind other = a == PIECE_ARC ? b : a;
    return (a == PIECE_ARC || b == PIECE_ARC) && other != PIECE_CIRCLE && other != PIECE_PLANE ? 2 : 1;
}

// A circle, as b, against any surface that is `gap` from it.
static inline manifold circle_manifold(vec2 center, float radius, vec2 normal, float gap, float margin) {
    if (gap > margin) return (manifold){.normal = normal, .gap = gap};
    return (manifold){normal, gap, 1, {{add_scaled(center, normal, -radius - 0.5F * gap), gap, 0}}};
}

// The scalar kernels, for one pair of their class.
manifold crm_collide_circles(const piece_pair *pair);
manifold crm_collide_box_circle(const piece_pair *pair);
manifold crm_collide_boxes(const piece_pair *pair);
manifold crm_collide_polygon_circle(const piece_pair *pair);
manifold crm_collide_polygons(const piece_pair *pair);

// One pair of any kinds, in either order, planes and two arcs aside.
manifold crm_collide(const piece_pair *pair);

typedef struct manifold_kernels {
    // Many pairs of one class below PAIR_OTHER. Each gets the same bits as crm_collide gives.
    void (*collide)(pair_class kind, const piece_pair *pairs, uint32_t count, manifold *manifolds);
} manifold_kernels;

DECLARE_KERNELS(manifold_kernels, crm_manifold_kernels);
