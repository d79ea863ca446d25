#include "physics/shapes/parts.h"

bool crm_part_window(const carom_world *world, const part *subject, const body_pose *pose, dvec2 about,
                     float half_width, piece_window *window) {
    if (!(subject->flags & PART_HUGE)) {
        window->placed = place_piece(world, subject, pose, about);
        return true;
    }
    piece whole = piece_of(world, subject);
    dvec2 origin = pose_point(pose, subject->center);
    return crm_piece_window(&whole, dvec_sub(origin, about), pose->rotation, half_width, window);
}

aabb crm_bounds_behind(aabb surface, vec2 normal) {
    aabb bounds = EVERYWHERE;
    if (normal.x == 0 && normal.y > 0) bounds.max.y = surface.max.y;
    if (normal.x == 0 && normal.y < 0) bounds.min.y = surface.min.y;
    if (normal.y == 0 && normal.x > 0) bounds.max.x = surface.max.x;
    if (normal.y == 0 && normal.x < 0) bounds.min.x = surface.min.x;
    return aabb_union(bounds, surface);
}

static aabb plane_bounds(const carom_world *world, const part *subject, const body_pose *pose) {
    const piece_vertex edge = piece_of(world, subject).vertices[0];
    const aabb point = aabb_at((aabb){{0, 0}, {0, 0}}, pose_point(pose, add(subject->center, edge.point)));
    return crm_bounds_behind(aabb_grow(point, subject->radius), rotate(pose->rotation, edge.normal));
}

aabb crm_part_bounds(const carom_world *world, const part *subject, const body_pose *pose) {
    if (subject->kind == PIECE_PLANE) return plane_bounds(world, subject, pose);
    placed_piece placed = {piece_of(world, subject), {{0, 0}, pose->rotation}};
    return aabb_at(crm_piece_bounds(&placed), pose_point(pose, subject->center));
}

float crm_part_extent(const carom_world *world, const part *subject) {
    if (subject->kind == PIECE_PLANE) return FLT_MAX;
    placed_piece placed = {piece_of(world, subject), {{0, 0}, NO_ROTATION}};
    if (subject->kind <= PIECE_POLYGON) return crm_piece_reach(&placed.piece, (vec2){0, 0}) + subject->radius;
    aabb bounds = crm_piece_bounds(&placed);
    return length((vec2){max_float(-bounds.min.x, bounds.max.x), max_float(-bounds.min.y, bounds.max.y)});
}

bool crm_prefer_frame_of(const carom_world *world, const part *a, const part *b) {
    if (a->flags & b->flags & PART_HUGE) return crm_part_extent(world, a) < crm_part_extent(world, b);
    return b->flags & PART_HUGE;
}

// One of the parts is huge, and is cut down to a window about the other.
static bool meet_in_window(const carom_world *world, const part *const parts[2], const body_pose *const poses[2],
                           part_meeting *meeting) {
    placed_piece *placed[2] = {&meeting->pieces.a, &meeting->pieces.b};
    size_t near = !crm_prefer_frame_of(world, parts[0], parts[1]);
    size_t far = !near;
    meeting->about = pose_point(poses[near], parts[near]->center);
    *placed[near] = (placed_piece){piece_of(world, parts[near]), {{0, 0}, poses[near]->rotation}};
    // The window's own edges must stay well out of reach.
    float reach = min_float(meeting->pieces.margin, MOST_LENGTH);
    float extent = crm_part_extent(world, parts[near]);
    float half_width = 2 * (extent + reach) + world->scale.near;
    if (!crm_part_window(world, parts[far], poses[far], meeting->about, half_width, &meeting->window)) {
        // A gap is counted down step by step, and the rounding of a wide one would add up.
        meeting->least_gap = max_float((meeting->window.distance - extent) / 2, meeting->pieces.margin);
        return false;
    }
    *placed[far] = meeting->window.placed;
    return true;
}

bool crm_parts_meet(const carom_world *world, uint32_t a, const body_pose *pose_a, uint32_t b, const body_pose *pose_b,
                    float reach, part_meeting *meeting) {
    const part *part_a = part_at(world, a);
    const part *part_b = part_at(world, b);
    meeting->a = a;
    meeting->b = b;
    meeting->pieces.margin = reach;
    meeting->pieces.tolerance = world->scale.touch;
    meeting->pieces.lobe = 0;
    meeting->pieces.is_within = false;
    if (either_is_huge(part_a, part_b))
        return meet_in_window(world, (const part *[]){part_a, part_b}, (const body_pose *[]){pose_a, pose_b}, meeting);
    meeting->about = pose_point(pose_b, part_b->center);
    meeting->pieces.a = place_piece(world, part_a, pose_a, meeting->about);
    meeting->pieces.b = (placed_piece){piece_of(world, part_b), {{0, 0}, pose_b->rotation}};
    return true;
}

carom_side crm_side_of_body(const carom_world *world, uint32_t body) {
    return (carom_side){.body = body_handle(world, body), .body_data = body_at(world, body)->user_data};
}

carom_side crm_side_of_part(const carom_world *world, uint32_t index) {
    const part *subject = part_at(world, index);
    return (carom_side){.body = body_handle(world, subject->body),
                        .shape = shape_handle(world, subject->shape),
                        .body_data = body_at(world, subject->body)->user_data,
                        .shape_data = shape_at(world, subject->shape)->user_data,
                        .category = traits_at(world, subject->traits)->category,
                        .part = subject->number};
}
