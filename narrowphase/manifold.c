#include "narrowphase/manifold.h"

#include "narrowphase/clearance.h"
#include "narrowphase/curved.h"
#include "narrowphase/distance.h"

// No contact, in a pair whose distance is `gap`.
static manifold empty_manifold(vec2 normal, float gap, float margin) {
    float just_beyond = margin + max_float(fabsf(margin) * FLT_EPSILON, FLT_MIN);
    return (manifold){.normal = normal, .gap = max_float(gap, just_beyond)};
}

static manifold against_circle(const piece_pair *pair) {
    clearance near = piece_clearance(&pair->a.piece, to_local(pair->a.at, pair->b.at.position));
    return circle_manifold(pair->b.at.position, pair->b.piece.radius, rotate(pair->a.at.rotation, near.normal),
                           near.distance - pair->b.piece.radius, pair->margin);
}

static manifold arc_lobe(const piece_pair *pair, const convex *other, transform other_at) {
    arc curve = arc_of(&pair->a.piece);
    arc_contacts contacts = crm_arc_contacts(&curve, other, other_at, pair->is_within);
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

// A window on an arc can be a polygon, which leaves the pair's second lobe with nothing.
static manifold missing_lobe(const piece_pair *pair) {
    closest_points closest = crm_distance(&pair->a, &pair->b);
    return empty_manifold(closest.normal, closest.distance, pair->margin);
}

// By a's kind and then b's, which is no greater.
static manifold (*const COLLIDERS[PIECE_PLANE][PIECE_PLANE])(const piece_pair *) = {
    [PIECE_CIRCLE] = {[PIECE_CIRCLE] = crm_collide_circles},
    [PIECE_BOX] = {[PIECE_CIRCLE] = crm_collide_box_circle, crm_collide_boxes},
    [PIECE_POLYGON] = {[PIECE_CIRCLE] = crm_collide_polygon_circle, crm_collide_polygons, crm_collide_polygons},
    [PIECE_TAPER] = {[PIECE_CIRCLE] = against_circle, against_convex, against_convex, against_convex},
    [PIECE_ARC] = {[PIECE_CIRCLE] = against_circle, against_convex, against_convex, against_convex}};

static manifold exchanged(const piece_pair *pair) {
    piece_pair in_order = {pair->b, pair->a, pair->margin, pair->tolerance, pair->lobe, pair->is_within};
    manifold result = COLLIDERS[in_order.a.piece.kind][in_order.b.piece.kind](&in_order);
    result.normal = negate(result.normal);
    return result;
}

manifold crm_collide(const piece_pair *pair) {
    piece_kind a = pair->a.piece.kind;
    piece_kind b = pair->b.piece.kind;
    return (pair->lobe > 0 && lobe_count(a, b) == 1 ? missing_lobe : a < b ? exchanged : COLLIDERS[a][b])(pair);
}
