#include "physics/seams/seams_flush.h"

#include "physics/seams/seams.h"
#include "physics/seams/seams_face.h"

enum { CORNERS = 4 };

// Face i of a rectangle starts at its corner i.
static uint32_t nearest_corner(const placed_piece *own, vec2 point) {
    static const uint32_t corners[2][2] = {{3, 2}, {0, 1}};
    const vec2 local = to_local(own->at, point);
    const piece_vertex *vertices = own->piece.vertices;
    return corners[dot(local, vertices[0].normal) > 0][dot(local, vertices[1].normal) > 0];
}

// Where a floor meets a wall, the part behind both is hidden, and they make the only contacts that are needed.
static bool is_in_a_nook(surround *around, const face *after, vec2 middle, const manifold *contact) {
    const float near = around->world->scale.near;
    const vec2 seen = over_face(after, middle);
    if (seen.x >= 0 || seen.y <= 0) return false;
    for (uint32_t i = 0; i < contact->count; i++)
        if (length_squared(sub(on_surface(contact, i), after->start)) > square(near)) return false;
    return crm_neighbours_lie_flush(around, after->start, after->normal, (vec2){near, near});
}

// The open face of a corner is carried on by the neighbour, and the visitor meets that line. The corner is at the
// face's start, or else at its end.
static bool meet_level_surface(surround *around, const face *open, bool at_start, const placed_piece *visitor,
                               float margin, manifold *contact) {
    const facing_side side = crm_facing_side(visitor, open);
    const vec2 lowest = lowest_end(&side);
    const float reach = CORNER_REACH * around->width;
    if (lowest.y < -around->world->scale.slop || (at_start ? lowest.x : open->length - lowest.x) > reach) return false;
    bool is_past_end;
    const manifold met = crm_meet_face(open, &side, around->width, margin, &is_past_end);
    if (!met.count) return false;
    const float along = over_face(open, met.points[0].point).x;
    const float run = reach + (is_past_end ? max_float(-along, along - open->length) : 0);
    const bool is_level = at_start ? crm_neighbours_lie_flush(around, open->start, open->normal, (vec2){run, 0})
                                   : crm_neighbours_lie_flush(around, face_point(open, open->length, 0),
                                                              turn_left(open->normal), (vec2){0, run});
    if (!is_level) return false;
    const float bare_gap = contact->gap;
    *contact = met;
    contact->gap = min_float(met.gap, bare_gap);
    return true;
}

bool crm_bury_flush_corner(surround *around, const placed_piece *visitor, float margin, manifold *contact) {
    const placed_piece *own = around->placed;
    const uint32_t hints = part_at(around->world, around->own)->flags;
    if (!is_sharp_rectangle(&own->piece) || contact->gap < -around->world->scale.slop) return false;
    const uint32_t after = nearest_corner(own, on_surface(contact, nearest_of(contact)));
    const uint32_t before = (after + CORNERS - 1) % CORNERS;
    const bool covers_after = hints & covered_flag(after);
    const bool covers_before = hints & covered_flag(before);
    if (!covers_after && !covers_before) return false;

    const convex hull = {own->piece.vertices, CORNERS, {0, 0}};
    const face flat = face_of(own, &hull, covers_before ? after : before);
    const vec2 middle = crm_middle_of(visitor);
    if (covers_after != covers_before)
        return over_face(&flat, middle).y > 0 &&
               meet_level_surface(around, &flat, covers_before, visitor, margin, contact);
    if (!is_in_a_nook(around, &flat, middle, contact)) return false;
    contact->count = 0;
    return true;
}
