#include "physics/pairs/slants.h"

#include "physics/shapes/parts.h"

// How far a polygon lies beyond another's sides, across the other's longest edge.
static float gap_across(const placed_piece *first, const placed_piece *second) {
    const piece_vertex *vertices = first->piece.vertices;
    vec2 axis = vertices[0].normal;
    float longest = 0;
    for (uint32_t i = 0, before = first->piece.count - 1; i < first->piece.count; before = i++) {
        float squared = length_squared(sub(vertices[i].point, vertices[before].point));
        if (squared > longest) axis = vertices[before].normal;
        longest = max_float(squared, longest);
    }
    axis = rotate(first->at.rotation, axis);
    float low[2] = {FLT_MAX, FLT_MAX};
    float high[2] = {-FLT_MAX, -FLT_MAX};
    for (size_t side = 0; side < 2; side++) {
        const placed_piece *shape = side ? second : first;
        const vec2 local = unrotate(shape->at.rotation, axis);
        for (uint32_t i = 0; i < shape->piece.count; i++) {
            float along = dot(local, shape->piece.vertices[i].point) + dot(axis, shape->at.position);
            low[side] = min_float(low[side], along - shape->piece.radius);
            high[side] = max_float(high[side], along + shape->piece.radius);
        }
    }
    return max_float(low[0] - high[1], low[1] - high[0]);
}

// Only polygons and capsules can be thin enough for their boxes to mislead.
bool crm_parts_stayed_clear(const carom_world *world, uint32_t a, uint32_t b) {
    const part *parts[] = {part_at(world, a), part_at(world, b)};
    if (!is_polygon((piece_kind)parts[0]->kind) || !is_polygon((piece_kind)parts[1]->kind)) return false;
    const body_pose *poses[] = {&world->state.poses.items[parts[0]->row], &world->state.poses.items[parts[1]->row]};
    const body_row motions[] = {world->state.motions.items[parts[0]->row], world->state.motions.items[parts[1]->row]};
    const placed_piece first = place_piece(world, parts[0], poses[0], poses[0]->center);
    const placed_piece second = place_piece(world, parts[1], poses[1], poses[0]->center);
    float reach =
        world->scale.near + length(sub(motions[1].linear, motions[0].linear)) + (motions[0].spare + motions[1].spare);
    return gap_across(&first, &second) > reach || gap_across(&second, &first) > reach;
}
