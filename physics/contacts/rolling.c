// The solver holds a contact's point and normal still for a step, while on a body that rocks or rolls they travel. Held
// where they were at the start, they lag by half a step, and a force that lags feeds any oscillation: a crate on a
// boulder, or a weighted wheel, would rock itself ever harder, and a crate on a turning platform would sink and creep.
// Held where they are at the middle, they do not.
#include "physics/contacts/rolling.h"

#include "narrowphase/arc.h"
#include "physics/islands/islands.h"
#include "physics/joints/welds.h"
#include "physics/shapes/parts.h"

// The sine of the angle within which a normal is that of a face.
#define ON_FACE 1e-3F
// Radians in a step. A contact that turns farther will not last.
#define WIDEST_TURN 0.5F

// One side of a contact, at its point.
typedef struct rolling_side {
    float radius;        // of its curve: negative if that is hollow, and infinite on a face
    float behind, ahead; // how far a face runs on from the point, along the normal turned left
    vec2 velocity;       // of its material there
    float spin;
} rolling_side;

static float arc_radius(const piece *shape, vec2 point, vec2 outward) {
    const arc curve = arc_of(shape);
    if (fabsf(cross(point, outward)) > ON_FACE * length(point)) return curve.rounding;
    return curve.rounding + copysignf(curve.radius, dot(point, outward));
}

// The point and the normal out of the piece are in its frame.
static rolling_side shape_at_point(const piece *shape, vec2 point, vec2 outward) {
    if (shape->kind == PIECE_PLANE) return (rolling_side){.radius = INFINITY, .behind = INFINITY, .ahead = INFINITY};
    if (shape->kind == PIECE_ARC) return (rolling_side){.radius = arc_radius(shape, point, outward)};
    if (shape->kind == PIECE_CIRCLE) return (rolling_side){.radius = shape->radius};
    piece_vertex room[2];
    const convex hull = convex_of(shape, room);
    const uint32_t face = convex_face_toward(&hull, outward);
    const uint32_t next = convex_next(&hull, face);
    const float tilt = cross(hull.vertices[face].normal, outward);
    if (fabsf(tilt) > ON_FACE) return (rolling_side){.radius = convex_radius(&hull, tilt > 0 ? next : face)};
    return (rolling_side){.radius = INFINITY,
                          .behind = max_float(cross(outward, sub(point, hull.vertices[face].point)), 0),
                          .ahead = max_float(cross(outward, sub(hull.vertices[next].point, point)), 0)};
}

// The point is `arm` from the centre of mass in `center_row`.
static rolling_side side_at(const carom_world *world, uint32_t index, uint32_t center_row, vec2 arm, vec2 outward) {
    const part *subject = part_at(world, index);
    const body_pose pose = pose_of_part(world, subject);
    const piece shape = piece_of(world, subject);
    const vec2 point =
        add(arm, difference(world->state.poses.items[center_row].center, pose_point(&pose, subject->center)));
    rolling_side side = shape_at_point(&shape, unrotate(pose.rotation, point), unrotate(pose.rotation, outward));
    const body_row velocity = world->state.velocities.items[subject->row];
    side.velocity = velocity_at(velocity, arm);
    side.spin = velocity.angular;
    return side;
}

// Both sides of a pair, at its first point.
FORCE_INLINE void find_sides(const carom_world *world, const part_pair *pair, const contact_constraint *contact,
                             rolling_side *a, rolling_side *b) {
    const vec2 anchor = contact->points[0].anchor;
    *a = side_at(world, pair->a, center_row_a(pair), anchor, contact->normal);
    *b = side_at(world, pair->b, center_row_b(pair), sub(anchor, contact->offset), negate(contact->normal));
}

// How a contact is moving.
typedef struct contact_travel {
    vec2 velocity;   // of its point
    float spin;      // of its normal
    float time_left; // before it runs off a face
} contact_travel;

// Over a face, the contact stays under the centre of the other's curve. `along` is the face's normal turned left.
static contact_travel travel_on_face(const rolling_side *flat, const rolling_side *round, vec2 along) {
    const float pace = dot(sub(round->velocity, flat->velocity), along) + round->radius * (round->spin - flat->spin);
    const float room = pace > 0 ? flat->ahead : flat->behind;
    return (contact_travel){add_scaled(flat->velocity, along, pace), flat->spin,
                            room / max_float(fabsf(pace), FLT_MIN)};
}

// Between two curves, it stays on the line through their centres.
static contact_travel travel_on_curves(const rolling_side *a, const rolling_side *b, vec2 along) {
    const float slip = dot(sub(b->velocity, a->velocity), along);
    const float spin = (slip + a->spin * a->radius + b->spin * b->radius) / (a->radius + b->radius);
    return (contact_travel){add_scaled(b->velocity, along, b->radius * (b->spin - spin)), spin, INFINITY};
}

static contact_travel travel_of(const rolling_side *a, const rolling_side *b, vec2 along) {
    if (isinf(a->radius)) return travel_on_face(a, b, along);
    return isinf(b->radius) ? travel_on_face(b, a, negate(along)) : travel_on_curves(a, b, along);
}

bool crm_may_be_on_a_hill(const carom_world *world, uint32_t index) {
    const part_pair *pair = &world->state.pairs.items[index];
    const part *level = part_at(world, row_is_dynamic(world, pair->row_a) ? pair->b : pair->a);
    return level->radius > pair->thickness || level->kind == PIECE_ARC || level->kind == PIECE_TAPER;
}

// Moves a contact's normal and its bodies' centres on by some time. Its points are left to the caller.
static void lead_frame(const carom_world *world, const part_pair *pair, contact_constraint *contact, float spin,
                       float time) {
    const body_row *velocities = world->state.velocities.items;
    contact->offset = add_scaled(
        contact->offset, sub(velocities[center_row_b(pair)].linear, velocities[center_row_a(pair)].linear), time);
    contact->normal =
        normalize_or(add_scaled(contact->normal, turn_left(contact->normal), spin * time), contact->normal);
}

// Returns how far the point has gone from a's centre of mass.
static float lead_point(const carom_world *world, const part_pair *pair, contact_point *point, vec2 velocity,
                        float time) {
    const vec2 shift = scale(sub(velocity, world->state.velocities.items[center_row_a(pair)].linear), time);
    point->anchor = add(point->anchor, shift);
    return length(shift);
}

// Each sub-step's impulse comes before its move, so on average they come half a sub-step before the middle. Held for
// the middle itself, the contact of two bodies that turn as one would have a moment, and a clamp would spin itself up.
// Between welded bodies it bears nothing there, and anywhere else would fight the welds.
static void cancel_moment(const step *now, const part_pair *pair, contact_constraint *contact) {
    const carom_world *world = now->world;
    const float a = world->state.velocities.items[pair->row_a].angular;
    const float b = world->state.velocities.items[pair->row_b].angular;
    if (!(fabsf(a - b) < ALIKE_SPINS * fabsf(a)) || !joins_dynamic_bodies(world, pair) ||
        crm_are_welded(world, part_at(world, pair->a)->body, part_at(world, pair->b)->body))
        return;
    const float stiffness = stiffness_of(world->state.movers.items[pair->row_a].level);
    const float h = now->dt / (float)crm_substep_count(now->dt, stiffness);
    const rotation back = advance_rotation((rotation){1, 0}, -(a + b) / 2 * (h / 2));
    contact->normal = rotate(back, contact->normal);
    contact->offset = rotate(back, contact->offset);
    for (contact_point *point = contact->points; point < contact->points + pair->point_count; point++)
        point->anchor = rotate(back, point->anchor);
}

void crm_lead_rocking(const step *now, uint32_t index, bool in_crowd) {
    const carom_world *world = now->world;
    part_pair *pair = &world->state.pairs.items[index];
    contact_constraint *contact = &world->state.contacts.items[index];
    const vec2 normal = contact->normal;
    rolling_side a;
    rolling_side b;
    find_sides(world, pair, contact, &a, &b);
    // Two faces, or two sharp corners, tell nothing of where their contact is going.
    if ((isinf(a.radius) && isinf(b.radius)) || fabsf(a.radius + b.radius) < world->scale.slop) return;
    const contact_travel travel = travel_of(&a, &b, turn_left(normal));
    if (!(max_float(fabsf(travel.spin), max_float(fabsf(a.spin), fabsf(b.spin))) * now->dt < WIDEST_TURN)) return;

    const float time = min_float(now->dt / 2, travel.time_left);
    const float shift = lead_point(world, pair, contact->points, travel.velocity, time);
    lead_frame(world, pair, contact, travel.spin, time);
    cancel_moment(now, pair, contact);
    pair->drift = in_crowd ? pair->thickness : shift;
}

bool crm_only_grazes(const carom_world *world, uint32_t index) {
    const part_pair *pair = &world->state.pairs.items[index];
    const contact_constraint *contact = &world->state.contacts.items[index];
    const vec2 normal = contact->normal;
    rolling_side a;
    rolling_side b;
    find_sides(world, pair, contact, &a, &b);
    const float radius = a.radius + b.radius;
    if (isinf(radius) || !(radius > world->scale.slop)) return false;
    const vec2 relative = sub(b.velocity, a.velocity);
    const float slide = dot(relative, turn_left(normal)) + a.spin * (a.radius + pair->gap / 2) +
                        b.spin * (b.radius + pair->gap / 2); // of the curves' centres
    return square(slide) * pair->gap * (pair->gap + 2 * radius) > GRAZING_LOSS * square(radius * dot(relative, normal));
}

// The points are taken for corners of the smaller body, and the normal for that of the larger.
void crm_lead_riding(const step *now, uint32_t index, bool in_crowd) {
    const carom_world *world = now->world;
    part_pair *pair = &world->state.pairs.items[index];
    contact_constraint *contact = &world->state.contacts.items[index];
    const body_row *reaches = world->state.inverse_masses.items;
    const bool b_rides = reaches[pair->row_b].spare <= reaches[pair->row_a].spare;
    const body_row rider = world->state.velocities.items[b_rides ? pair->row_b : pair->row_a];
    const float spin = world->state.velocities.items[b_rides ? pair->row_a : pair->row_b].angular;
    if (!(max_float(fabsf(spin), fabsf(rider.angular)) * now->dt < WIDEST_TURN)) return;
    for (contact_point *point = contact->points; point < contact->points + pair->point_count; point++) {
        const vec2 velocity = velocity_at(rider, b_rides ? sub(point->anchor, contact->offset) : point->anchor);
        pair->drift = max_float(pair->drift, lead_point(world, pair, point, velocity, now->dt / 2));
    }
    lead_frame(world, pair, contact, spin, now->dt / 2);
    cancel_moment(now, pair, contact);
    if (in_crowd) pair->drift = pair->thickness;
}
