#include "narrowphase/convex.h"

// The cosine of an eighth of a turn. After a sharper turn the last support may be on the far side, where a walk could
// stall on a level edge; a polygon has at most eight such turns.
static const float GENTLE_TURN = 0.7071F;

static uint32_t lowest_vertex(const convex *shape, vec2 up) {
    uint32_t lowest = 0;
    for (uint32_t i = 1; i < shape->count; i++) {
        if (dot(up, shape->vertices[i].point) < dot(up, shape->vertices[lowest].point)) lowest = i;
    }
    return lowest;
}

static uint32_t walk_down(const convex *shape, vec2 up, uint32_t index) {
    for (uint32_t steps = 1; steps < shape->count; steps++) {
        uint32_t next = convex_next(shape, index);
        if (dot(up, shape->vertices[next].point) > dot(up, shape->vertices[index].point)) break;
        index = next;
    }
    return index;
}

// Rotating calipers: as the faces of `a` turn anticlockwise, so does the lowest vertex of `b`.
face_separation crm_separating_face(const convex *a, const convex *b, transform b_in_a) {
    face_separation best = {0, -FLT_MAX};
    uint32_t lowest = 0;
    for (uint32_t i = 0; i < a->count; i++) {
        const piece_vertex *face = &a->vertices[i];
        vec2 up = unrotate(b_in_a.rotation, face->normal);
        bool gentle = i > 0 && dot(face->normal, a->vertices[i - 1].normal) > GENTLE_TURN;
        lowest = gentle ? walk_down(b, up, lowest) : lowest_vertex(b, up);
        float separation = dot(face->normal, sub(to_parent(b_in_a, b->vertices[lowest].point), face->point));
        if (separation > best.separation) best = (face_separation){i, separation};
    }
    return best;
}
