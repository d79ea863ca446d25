#include "physics/contacts/contact_rules.h"

#include "narrowphase/arc.h"
#include "narrowphase/clearance.h"
#include "physics/seams/seams.h"

#define MOST_FRICTION 1e6F

// The cosine of the angle by which a normal turns when its pair changes sides.
#define REVERSED (-0.9F)

static bool may_have_gone_round(const carom_world *world, const part_pair *pair) {
    const piece curve = piece_of(world, part_at(world, pair->a));
    const body_row a = world->state.motions.items[pair->row_a];
    const body_row b = world->state.motions.items[pair->row_b];
    return length(sub(b.linear, a.linear)) + (a.spare + b.spare) > arc_of(&curve).radius;
}

// A stale pair has been edited, and may have been put on the other side.
bool crm_keep_side(const carom_world *world, const part_pair *pair, manifold *contact) {
    if ((pair->flags & (PAIR_SOLID | PAIR_STALE)) != PAIR_SOLID || !contact->count ||
        dot(contact->normal, pair->axis) > REVERSED || contact->gap > world->scale.near ||
        ((pair->flags & PAIR_ARC) && may_have_gone_round(world, pair)))
        return false;
    const float across = 2 * (part_at(world, pair->a)->thickness + part_at(world, pair->b)->thickness);
    contact->normal = negate(contact->normal);
    for (uint32_t i = 0; i < contact->count; i++)
        contact->points[i].separation = -contact->points[i].separation - across;
    contact->gap = contact->points[nearest_of(contact)].separation;
    return true;
}

// An idle lobe that is close by is always stale, so what tells of an edit here is that the body has no motion.
static bool came_from_within(const carom_world *world, const part_pair *pair, const piece_pair *pieces) {
    if (!is_thin_pair(world, pair) || pieces->a.piece.kind != PIECE_ARC) return false;
    if ((pair->flags & PAIR_STALE) && is_still(world->state.motions.items[pair->row_b])) return false;
    const vec2 spoke = sub(pieces->b.at.position, pieces->a.at.position);
    return dot(spoke, pair->axis) < REVERSED * length(spoke) &&
           length(spoke) < arc_of(&pieces->a.piece).radius + world->scale.near;
}

static pair_measure collide_circles(const part *a, const body_pose *pose_a, const part *b, const body_pose *pose_b,
                                    float margin, manifold *contact) {
    dvec2 about = pose_point(pose_b, b->center);
    clearance apart =
        circle_clearance(difference(about, pose_point(pose_a, a->center)), a->radius + b->radius, (vec2){0, 1});
    *contact = circle_manifold((vec2){0, 0}, b->radius, apart.normal, apart.distance, margin);
    return (pair_measure){about, contact->gap, false};
}

bool crm_correct_manifold(const carom_world *world, const part_pair *pair, const part_meeting *meeting,
                          manifold *contact) {
    const bool is_buried = contact->count && is_at_a_seam(world, pair) && crm_bury_seams(world, meeting, contact);
    if (is_thin_pair(world, pair)) crm_keep_side(world, pair, contact);
    return is_buried;
}

pair_measure crm_collide_pair(const carom_world *world, const part_pair *pair, const body_pose *pose_a,
                              const body_pose *pose_b, float margin, manifold *contact) {
    if (pair->pair_class == PAIR_CIRCLES && !(pair->flags & PAIR_AWKWARD))
        return collide_circles(part_at(world, pair->a), pose_a, part_at(world, pair->b), pose_b, margin, contact);
    part_meeting meeting;
    if (!crm_parts_meet(world, pair->a, pose_a, pair->b, pose_b, margin, &meeting)) {
        *contact = (manifold){.normal = {0, 1}, .gap = meeting.least_gap};
        return (pair_measure){meeting.about, meeting.least_gap, false};
    }
    meeting.pieces.lobe = (pair->flags & PAIR_SECOND_LOBE) != 0;
    meeting.pieces.is_within = came_from_within(world, pair, &meeting.pieces);
    *contact = crm_collide(&meeting.pieces);
    const float bare_gap = contact->gap;
    // What is on its way through a platform has no use for a better manifold.
    const bool is_crossing = (pair->flags & PAIR_ONE_WAY) && (pair->flags & PAIR_PASSING) && contact->count &&
                             bare_gap < -world->scale.touch;
    return (pair_measure){meeting.about, bare_gap,
                          !is_crossing && crm_correct_manifold(world, pair, &meeting, contact)};
}

float crm_gap_along(const carom_world *world, const part_pair *pair, const body_pose *const poses[2], vec2 axis) {
    const part *a = part_at(world, pair->a);
    const part *b = part_at(world, pair->b);
    if (pair->pair_class == PAIR_OTHER || either_is_huge(a, b)) return -INFINITY;
    const float extents = (corner_extent(world, a, unrotate(poses[0]->rotation, axis)) + a->radius) +
                          (corner_extent(world, b, unrotate(poses[1]->rotation, negate(axis))) + b->radius);
    return dot(difference(pose_point(poses[1], b->center), pose_point(poses[0], a->center)), axis) - extents;
}

// `way` is in the body's frame.
static bool has_face_toward(const carom_world *world, const part *subject, vec2 way) {
    if (!is_polygon(subject->kind)) return subject->kind != PIECE_CIRCLE;
    const piece shape = piece_of(world, subject);
    const float least = corner_extent(world, subject, way) - 2 * world->scale.touch;
    uint32_t corners = 0;
    for (uint32_t i = 0; i < shape.count; i++) corners += dot(shape.vertices[i].point, way) >= least;
    return corners > 1;
}

bool crm_lands_flat_at_a_seam(const carom_world *world, const part_pair *pair, const rotation turns[2], vec2 normal) {
    const part *a = part_at(world, pair->a);
    const part *b = part_at(world, pair->b);
    return ((b->flags & PART_ABUTS) && has_face_toward(world, a, unrotate(turns[0], normal))) ||
           ((a->flags & PART_ABUTS) && has_face_toward(world, b, unrotate(turns[1], negate(normal))));
}

// The game's number if it is in range, and otherwise what it was given.
static float vetted(float value, float low, float high, float fallback) {
    return value >= low && value <= high ? value : fallback;
}

bool crm_pre_solve(carom_world *world, part_pair *pair, dvec2 about, const manifold *contact, carom_mix *mix) {
    carom_contact shown = {.a = crm_side_of_part(world, pair->a),
                           .b = crm_side_of_part(world, pair->b),
                           .normal = contact->normal,
                           .point_count = (int32_t)contact->count,
                           .separation = contact->gap};
    for (uint32_t i = 0; i < contact->count; i++) shown.points[i] = narrow(displace(about, contact->points[i].point));
    carom_mix edited = *mix;
    bool solid = world->def.pre_solve(world->def.callback_context, &shown, &edited);
    float fastest = MOST_SPEED * world->scale.unit;
    mix->friction = vetted(edited.friction, 0, MOST_FRICTION, mix->friction);
    mix->restitution = vetted(edited.restitution, 0, 1, mix->restitution);
    mix->restitution_falloff = vetted(edited.restitution_falloff, 0, MOST_MAGNITUDE, mix->restitution_falloff);
    mix->rolling_resistance = vetted(edited.rolling_resistance, 0, MOST_FRICTION, mix->rolling_resistance);
    mix->conveyor_speed = vetted(edited.conveyor_speed, -fastest, fastest, mix->conveyor_speed);
    mix->kick_speed = vetted(edited.kick_speed, 0, fastest, mix->kick_speed);
    mix->kick_threshold = vetted(edited.kick_threshold, 0, MOST_MAGNITUDE, mix->kick_threshold);
    pair->flags = (uint16_t)(solid ? pair->flags & ~PAIR_PASSING : pair->flags | PAIR_PASSING);
    return solid;
}
