// Parts as pieces of geometry.
#pragma once
#include "narrowphase/manifold.h"
#include "physics/world.h"

static inline piece piece_of(const carom_world *world, const part *subject) {
    static const piece_vertex none = {{0, 0}, {0, 0}};
    const piece_vertex *vertices = world->state.vertices.items;
    return (piece){subject->vertex_count ? vertices + subject->first_vertex : &none, subject->vertex_count,
                   subject->radius, (piece_kind)subject->kind};
}

// How far a polygon's corners, or a circle's centre, lie along a direction in the body's frame, from the part's origin.
FORCE_INLINE float corner_extent(const carom_world *world, const part *subject, vec2 direction) {
    const piece shape = piece_of(world, subject);
    float farthest = dot(shape.vertices[0].point, direction);
    for (uint32_t i = 1; i < shape.count; i++) farthest = max_float(dot(shape.vertices[i].point, direction), farthest);
    return farthest;
}

static inline bool joins_dynamic_bodies(const carom_world *world, const part_pair *pair) {
    return row_is_dynamic(world, pair->row_a) && row_is_dynamic(world, pair->row_b);
}

static inline bool either_is_huge(const part *a, const part *b) { return (a->flags | b->flags) & PART_HUGE; }

// The pose of its body, without a look at the body's record unless it is static.
static inline body_pose pose_of_part(const carom_world *world, const part *subject) {
    return subject->row == STILL_ROW ? pose_of(world, subject->body) : world->state.poses.items[subject->row];
}

// A part's piece with its body at `pose`, in a frame whose origin is at `about`.
static inline placed_piece place_piece(const carom_world *world, const part *subject, const body_pose *pose,
                                       dvec2 about) {
    return (placed_piece){piece_of(world, subject),
                          {difference(pose_point(pose, subject->center), about), pose->rotation}};
}

// As place_piece, but a huge part or a half-plane is cut down to what lies within `half_width` of `about`, and so is
// fit for any narrowphase function. False when none of it does.
bool crm_part_window(const carom_world *world, const part *subject, const body_pose *pose, dvec2 about,
                     float half_width, piece_window *window);

#define EVERYWHERE ((aabb){{-MOST_LENGTH, -MOST_LENGTH}, {MOST_LENGTH, MOST_LENGTH}})

// The bounds of a half-plane whose edge passes through a small box. Only one that faces along an axis has any.
aabb crm_bounds_behind(aabb surface, vec2 normal);
// Tight bounds in world space, with its body at `pose`. A half-plane's reach to MOST_LENGTH.
aabb crm_part_bounds(const carom_world *world, const part *subject, const body_pose *pose);

// How far it reaches from its own origin, or a little more.
float crm_part_extent(const carom_world *world, const part *subject);
// Whether two parts should be tested in a frame near the first, rather than the second.
bool crm_prefer_frame_of(const carom_world *world, const part *a, const part *b);

// Two parts, ready for the narrowphase, in a frame near the smaller. It points into itself, so it must not be copied.
typedef struct part_meeting {
    uint32_t a, b;
    dvec2 about; // the frame's origin
    piece_pair pieces;
    piece_window window;
    float least_gap;                  // where they did not meet; no less than the reach
    const struct part_filter *filter; // set only where a side is NO_INDEX: the parts that stop that piece
} part_meeting;

// `reach` is how far apart they may be and still matter. False when they are certainly farther.
bool crm_parts_meet(const carom_world *world, uint32_t a, const body_pose *pose_a, uint32_t b, const body_pose *pose_b,
                    float reach, part_meeting *meeting);

carom_side crm_side_of_part(const carom_world *world, uint32_t index);
carom_side crm_side_of_body(const carom_world *world, uint32_t body);
