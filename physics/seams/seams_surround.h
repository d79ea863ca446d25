// What surrounds a part that is in contact with something: questions about the neighbours that would stop that thing
// too. Points and directions are in the frame of the meeting.
#pragma once
#include "narrowphase/convex.h"
#include "physics/shapes/parts.h"

// In seam widths: the least that one part must stand above another to count as the higher. Without it, each of two
// parts that meet at a peak could give way to the other.
#define LEAST_RISE 0.1F

typedef struct surround {
    const carom_world *world;
    uint32_t own, visitor; // parts; the visitor may be NO_INDEX
    const part_meeting *meeting;
    const placed_piece *placed; // its own piece
    float width;                // of a seam
    vec2 face_normal;           // of its face that the contact is on, or zero

    // The neighbour that gave the last yes. The next question is mostly about the same spot, so it is asked first.
    placed_piece witness;
    bool has_witness;
} surround;

static inline bool is_sharp_rectangle(const piece *shape) {
    return shape->kind == PIECE_BOX && shape->count == 4 && shape->radius == 0;
}

static inline bool has_inside(const piece *shape) { return is_polygon(shape->kind) && shape->count > 2; }

// The bounds of a piece from `origin`, with x along a unit direction and y to the left of it.
static inline aabb extent_along(const placed_piece *shape, vec2 origin, vec2 direction) {
    rotation axis = {direction.x, direction.y};
    placed_piece turned = {
        shape->piece, {unrotate(axis, sub(shape->at.position, origin)), rotation_between(axis, shape->at.rotation)}};
    return crm_piece_bounds(&turned);
}

// A capsule that follows an arc near a point, to within `error`, and stops where the arc does. It borrows `room`.
placed_piece crm_flatten_arc(const placed_piece *curved, vec2 near, float error, piece_vertex room[2]);

// Whether a neighbour that touches a point of the surface stands higher along `normal`, which then points into it.
bool crm_neighbour_rises(surround *around, vec2 point, vec2 normal);
// From the nearest of those neighbours to the visitor's piece; FLT_MAX away if there is none.
clearance crm_clearance_of_risers(const surround *around, vec2 point, vec2 normal, const placed_piece *visitor);
// Whether a neighbour lies on a face at `point`, or stands between that and `viewpoint`.
bool crm_neighbour_covers(surround *around, vec2 point, vec2 normal, vec2 viewpoint);
// Whether a neighbour carries the surface on to `point`, level or higher. The point is on the line of a face, at most
// `beyond` past its end.
bool crm_neighbour_continues(surround *around, vec2 point, vec2 normal, float beyond);
// Whether a point is within a neighbour that has an inside.
bool crm_neighbour_holds(surround *around, vec2 point);
// Whether sharp rectangles carry on, past a right-angled corner, the face that starts there and has `normal` for
// `runs.x`, and the face that ends there for `runs.y`. A run of zero is not asked for.
bool crm_neighbours_lie_flush(surround *around, vec2 corner, vec2 normal, vec2 runs);
// How far it is from a point within the part to the open air, along a unit direction. It gives up, with FLT_MAX, past
// `limit` or a few dozen parts.
float crm_distance_to_air(surround *around, vec2 point, vec2 direction, float limit);
