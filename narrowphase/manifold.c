#include "narrowphase/manifold.h"

#include "narrowphase/curved.h"
#include "narrowphase/distance.h"

// No contact, in a pair whose distance is `gap`.
static manifold empty_manifold(vec2 normal, float gap, float margin) {
    float just_beyond = margin + max_float(fabsf(margin) * FLT_EPSILON, FLT_MIN);
    return (manifold){.normal = normal, .gap = max_float(gap, just_beyond)};
}

static manifold against_circle(const piece_pair *pair) {
    closest_points closest = crm_point_distance(&pair->a, pair->b.at.position);
    float gap = closest.distance - pair->b.piece.radius;
    if (gap > pair->margin) return empty_manifold(closest.normal, gap, pair->margin);
    vec2 point = add_scaled(pair->b.at.position, closest.normal, -pair->b.piece.radius - 0.5F * gap);
    return (manifold){closest.normal, gap, 1, {{point, gap, 0}}};
}

static manifold arc_lobe(const piece_pair *pair, const convex *other, transform other_at) {
    arc curve = arc_of(&pair->a.piece);
    arc_contacts contacts = crm_arc_contacts(&curve, other, other_at);
    uint32_t rank = pair->lobe != contacts.first_lobe;
    const arc_contact *contact = &contacts.nearest[rank];
    if (rank == contacts.count || contact->at.separation > pair->margin) {
        return empty_manifold(contacts.nearest[0].normal, contacts.nearest[0].at.separation, pair->margin);
    }
    return (manifold){contact->normal, contact->at.separation, 1, {contact->at}};
}

static manifold against_convex(const piece_pair *pair) {
    piece_vertex rooms[2][2];
    convex other = convex_of(&pair->b.piece, rooms[1]);
    transform other_at = transform_between(pair->a.at, pair->b.at);
    manifold result;
    if (pair->a.piece.kind == PIECE_ARC) {
        result = arc_lobe(pair, &other, other_at);
    } else {
        convex taper = convex_of(&pair->a.piece, rooms[0]);
        result = crm_taper_manifold(&taper, &other, other_at, pair->margin, pair->tolerance);
        if (result.gap > pair->margin) result = empty_manifold(result.normal, result.gap, pair->margin);
    }
    result.normal = rotate(pair->a.at.rotation, result.normal);
    for (uint32_t i = 0; i < result.count; i++) result.points[i].point = to_parent(pair->a.at, result.points[i].point);
    return result;
}

// a's kind is at least b's.
static manifold collide_in_order(const piece_pair *pair) {
    pair_class group = pair_class_of(pair->a.piece.kind, pair->b.piece.kind);
    manifold result;
    if (group != PAIR_OTHER) {
        crm_manifold_kernels_scalar.collide[group](pair, 1, &result);
    } else {
        result = pair->b.piece.kind == PIECE_CIRCLE ? against_circle(pair) : against_convex(pair);
    }
    // A window on an arc can be a polygon, which leaves the pair's second lobe with nothing.
    if (pair->lobe >= lobe_count(pair->a.piece.kind, pair->b.piece.kind)) {
        return empty_manifold(result.normal, result.gap, pair->margin);
    }
    return result;
}

manifold crm_collide(const piece_pair *pair) {
    if (pair->a.piece.kind >= pair->b.piece.kind) return collide_in_order(pair);
    piece_pair swapped = {pair->b, pair->a, pair->margin, pair->tolerance, pair->lobe};
    manifold result = collide_in_order(&swapped);
    result.normal = negate(result.normal);
    return result;
}
