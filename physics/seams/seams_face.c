#include "physics/seams/seams_face.h"

vec2 crm_middle_of(const placed_piece *placed) {
    piece_vertex room[2];
    convex hull = convex_of(&placed->piece, room);
    vec2 sum = {0, 0};
    for (uint32_t i = 0; i < hull.count; i++) sum = add(sum, hull.vertices[i].point);
    return to_parent(placed->at, scale(sum, 1 / (float)hull.count));
}

facing_side crm_facing_side(const placed_piece *visitor, const face *flat) {
    piece_vertex room[2];
    const convex hull = convex_of(&visitor->piece, room);
    const vec2 down = negate(flat->normal);
    facing_side side;
    side.ids[1] = convex_face_toward(&hull, unrotate(visitor->at.rotation, down));
    side.ids[0] = convex_next(&hull, side.ids[1]);
    for (uint32_t i = 0; i < 2; i++) side.ends[i] = over_face(flat, rim_point(visitor, &hull, side.ids[i], down));
    return side;
}

static void add_point(manifold *contact, const face *flat, vec2 at, uint32_t id) {
    contact->points[contact->count++] = (manifold_point){face_point(flat, at.x, at.y / 2), at.y, id};
    contact->gap = min_float(at.y, contact->gap);
}

manifold crm_meet_face(const face *flat, const facing_side *side, float width, float margin, bool *is_past_end) {
    manifold contact = {.normal = flat->normal, .gap = FLT_MAX};
    const vec2 *ends = side->ends;
    *is_past_end = false;
    if (lowest_end(side).y > margin) return contact;
    const float low = -width, high = flat->length + width, span = ends[1].x - ends[0].x;
    if (span > width && ends[0].x < high && ends[1].x > low) {
        for (uint32_t i = 0; i < 2; i++)
            add_point(&contact, flat, lerp(ends[0], ends[1], (clamp_float(ends[i].x, low, high) - ends[0].x) / span),
                      side->ids[i]);
    } else {
        const uint32_t nearer = span > width ? ends[1].x < low : ends[1].y < ends[0].y;
        *is_past_end = ends[nearer].x < low || ends[nearer].x > high;
        add_point(&contact, flat, ends[nearer], side->ids[nearer]);
    }
    if (contact.gap > margin) contact.count = 0;
    return contact;
}
