// What decides whether two surfaces that meet push on each other, and how. The main solve and the replay share it.
#pragma once
#include "physics/shapes/parts.h"

typedef struct pair_measure {
    dvec2 about;    // the origin of the manifold's frame
    float bare_gap; // of the two parts without their neighbours, as a sweep sees it
    bool is_buried; // they met at a corner or a face that a neighbour hides
} pair_measure;

// Finds the manifold of a pair with its bodies at these poses, with seams buried.
pair_measure crm_collide_pair(const carom_world *world, const part_pair *pair, const body_pose *pose_a,
                              const body_pose *pose_b, float margin, manifold *contact);

// What it does to the narrowphase's manifold: buries seams, and keeps a thin pair's side. Returns whether it was
// buried.
bool crm_correct_manifold(const carom_world *world, const part_pair *pair, const part_meeting *meeting,
                          manifold *contact);

// The kernel that may take a pair's parts as they are. A window on a huge part may be of any kind.
static inline pair_class class_of_whole_parts(const carom_world *world, const part_pair *pair) {
    const bool is_cut = either_is_huge(part_at(world, pair->a), part_at(world, pair->b));
    return is_cut ? PAIR_OTHER : (pair_class)pair->pair_class;
}

// The kernel that may take a pair once its huge part has been cut down to a window.
static inline pair_class class_in_window(const carom_world *world, const part_pair *pair) {
    const piece_kind b = (piece_kind)part_at(world, pair->b)->kind;
    if (part_at(world, pair->a)->kind == PIECE_PLANE && b <= PIECE_POLYGON)
        return pair_class_of(b == PIECE_POLYGON ? b : PIECE_BOX, b);
    const bool has_huge_circle = (part_at(world, pair->b)->flags & PART_HUGE) && b == PIECE_CIRCLE;
    return pair->pair_class == PAIR_CIRCLES || has_huge_circle ? PAIR_OTHER : (pair_class)pair->pair_class;
}

static inline bool is_thin_pair(const carom_world *world, const part_pair *pair) {
    return pair->thickness < THIN * world->scale.unit;
}

// A thin piece that is pressed past the middle of another would be pushed out on the far side. For a thin pair that was
// solid, this turns such a manifold back, and returns whether it did.
bool crm_keep_side(const carom_world *world, const part_pair *pair, manifold *contact);

// How far apart a pair is along a unit axis from a to b. Minus infinity unless both are circles or polygons, and
// neither is huge.
float crm_gap_along(const carom_world *world, const part_pair *pair, const body_pose *const poses[2], vec2 axis);

// Whether a pair that touches at one point, with this normal, is at a seam where a whole face is landing. The rest of
// the face is then over the next part.
bool crm_lands_flat_at_a_seam(const carom_world *world, const part_pair *pair, const rotation turns[2], vec2 normal);

// Corners that only clip do not push. Once they have pushed they go on, or a body that rested on one would chatter.
static inline bool slips_past(const part_pair *pair, const manifold *contact) {
    return contact->points[0].id == bits_of_float(CLIPPING_ID) && !(pair->flags & PAIR_SOLID);
}

// Asks the game's pre-solve, on the stepping thread. Keeps PAIR_PASSING, and returns whether the pair is solid.
bool crm_pre_solve(carom_world *world, part_pair *pair, dvec2 about, const manifold *contact, carom_mix *mix);

// The speed of approach above which a pair bounces or kicks; infinite if it does neither.
static inline float bounce_speed_of(const carom_world *world, const carom_mix *mix) {
    float speed = mix->restitution > 0 ? world->scale.bounce_speed : INFINITY;
    // A kick at any speed at all would fire on rounding errors.
    return mix->kick_speed > 0 ? min_float(speed, max_float(mix->kick_threshold, world->scale.slop)) : speed;
}

static inline bool is_one_of_several(const carom_world *world, const part *subject) {
    const shape_record *shape = shape_at(world, subject->shape);
    return shape->part_count > 1 || shape->next != NO_INDEX || shape->previous != NO_INDEX;
}

// Whether a dynamic body of a pair has other parts, which may land at the same moment.
static inline bool moves_several_parts(const carom_world *world, const part_pair *pair) {
    const part *a = part_at(world, pair->a);
    const part *b = part_at(world, pair->b);
    return (row_is_dynamic(world, a->row) && is_one_of_several(world, a)) ||
           (row_is_dynamic(world, b->row) && is_one_of_several(world, b));
}
