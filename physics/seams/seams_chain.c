#include "physics/seams/seams_chain.h"

#include "physics/seams/seams.h"

// The cosine of the sharpest bend that is gentle.
#define GENTLE_BEND 0.8F

// One end of an edge, in that edge's frame.
typedef struct chain_joint {
    vec2 point;
    vec2 outward; // along the edge, and of unit length
    vec2 next;    // from the point to the far end of the next edge
} chain_joint;

static bool is_plain_edge(const part *subject) {
    return subject->vertex_count == 2 && subject->kind == PIECE_BOX && !(subject->flags & PART_HUGE);
}

// A chain's edges are its parts in order, and each runs from its first vertex to its second.
static bool find_joint(const carom_world *world, uint32_t index, uint32_t end, chain_joint *joint) {
    const part *own = part_at(world, index);
    const shape_record *shape = shape_at(world, own->shape);
    const uint32_t next_index = end ? index + 1 : index - 1;
    if (next_index - shape->first_part >= shape->part_count) return false;
    const part *next = part_at(world, next_index);
    if (!is_plain_edge(next)) return false;
    const piece_vertex *ours = piece_of(world, own).vertices;
    const piece_vertex *theirs = piece_of(world, next).vertices;
    const vec2 offset = sub(next->center, own->center);
    *joint = (chain_joint){ours[end].point, turn_right(ours[end].normal), sub(theirs[end].point, theirs[!end].point)};
    return length_squared(sub(add(offset, theirs[!end].point), joint->point)) < square(world->scale.touch);
}

typedef struct disc {
    vec2 center;
    float radius;
} disc;

// A ball, or the end of a capsule if the contact is on that alone.
static bool find_disc(const carom_world *world, const placed_piece *visitor, const manifold *contact, disc *found) {
    const piece *shape = &visitor->piece;
    *found = (disc){visitor->at.position, shape->radius};
    if (shape->kind == PIECE_CIRCLE) return true;
    if (shape->kind != PIECE_BOX || shape->count != 2 || shape->radius == 0 || contact->count != 1) return false;
    const vec2 axis = sub(shape->vertices[1].point, shape->vertices[0].point);
    const bool is_second = dot(rotate(visitor->at.rotation, axis), contact->normal) < 0;
    found->center = to_parent(visitor->at, shape->vertices[is_second].point);
    return fabsf(cross(sub(found->center, contact->points[0].point), contact->normal)) <= world->scale.touch;
}

bool crm_bury_in_chain(const carom_world *world, uint32_t index, const placed_piece *edge, const placed_piece *visitor,
                       float margin, manifold *contact) {
    disc ball;
    if (!is_plain_edge(part_at(world, index)) || contact->gap < -world->scale.slop ||
        !find_disc(world, visitor, contact, &ball))
        return false;
    const vec2 center = to_local(edge->at, ball.center);
    chain_joint joint;
    if (!find_joint(world, index, dot(center, edge->piece.vertices[1].point) > 0, &joint)) return false;

    const float width = seam_width(world);
    const vec2 offset = sub(center, joint.point);
    const vec2 face = scale(turn_left(joint.outward), copysignf(1, cross(joint.outward, offset)));
    const vec2 onward = normalize_or(joint.next, joint.outward);
    const float past_end = dot(offset, joint.outward);
    const float height = dot(offset, face) - edge->piece.radius - ball.radius;
    // The ball must be nearer to the next edge, on the same side of it, and not deep under the line of this one.
    if (dot(onward, joint.outward) < GENTLE_BEND || past_end <= 0 || dot(offset, onward) < width ||
        cross(onward, offset) * cross(joint.outward, offset) <= 0 || height < -world->scale.near)
        return false;

    const float bare_gap = contact->gap;
    const bool falls_away = -dot(onward, face) * past_end > width;
    // On a fine chain a dozen edges are near the ball. The one under it and its two neighbours say all that they could.
    const bool is_remote = dot(sub(offset, joint.next), onward) > width;
    if (falls_away || is_remote || height > margin)
        contact->count = 0;
    else
        *contact = circle_manifold(ball.center, ball.radius, rotate(edge->at.rotation, face), height, margin);
    contact->gap = min_float(contact->gap, bare_gap);
    return true;
}
