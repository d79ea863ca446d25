// How far a point is from any piece, in the piece's own frame.
#pragma once
#include "narrowphase/arc.h"
#include "narrowphase/box.h"

FORCE_INLINE clearance piece_clearance(const piece *shape, vec2 point) {
    if (shape->kind == PIECE_CIRCLE) return circle_clearance(point, shape->radius, (vec2){0, 1});
    if (shape->kind == PIECE_BOX) {
        oriented_box box = box_of(shape);
        clearance core = box_clearance(box.half, unrotate(box.axis, sub(point, box.center)));
        return (clearance){rotate(box.axis, core.normal), core.distance - shape->radius};
    }
    if (shape->kind == PIECE_ARC) {
        arc curve = arc_of(shape);
        return arc_clearance(&curve, point);
    }
    if (shape->kind == PIECE_PLANE) {
        const piece_vertex *edge = shape->vertices;
        return (clearance){edge->normal, dot(edge->normal, sub(point, edge->point)) - shape->radius};
    }
    piece_vertex room[2];
    convex hull = convex_of(shape, room);
    return convex_clearance(&hull, point);
}
