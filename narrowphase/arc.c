// An arc against a polygon or a taper. They can be nearest in three ways only: at an end of the arc, at a corner inside
// it, or outside it at the point nearest its centre. While their cores are apart each of these is a true distance.
// Where the cores cross, each crossing is put down to whichever of the three is the shallowest way out.
#include "narrowphase/curved.h"

// The ids of contacts; a corner's is CORNER_ID plus its index.
enum { OUTSIDE_ID = 2, CORNER_ID = 3 };

// In radians. An end and the curve beside it overlap by this much, so that rounding error cannot leave a piece between
// them with neither.
static const float END_SLACK = 1e-3F;
// Relative to the coordinates: the rounding error in a point where an edge crosses the arc.
static const float CROSSING_SLACK = 16 * FLT_EPSILON;

typedef struct arc_pair {
    arc curve; // turned to the axes of the other piece
    const convex *other;
    vec2 center; // of the arc, in the other piece's frame
    float noise; // the rounding error in a distance between them
} arc_pair;

// What crossings of the cores were put down to.
typedef struct crossings {
    bool any;
    float deepest; // the separation of the deepest end or corner
} crossings;

static vec2 corner_of(const arc_pair *pair, uint32_t index) {
    return sub(pair->other->vertices[index].point, pair->center);
}

static arc_contact contact_from(const arc_pair *pair, vec2 on_core, vec2 normal, float separation, uint32_t id) {
    return (arc_contact){normal,
                         {add_scaled(on_core, normal, pair->curve.rounding + 0.5F * separation), separation, id}};
}

static arc_contact corner_contact(const arc_pair *pair, uint32_t index) {
    clearance radial = circle_clearance(corner_of(pair, index), pair->curve.radius, pair->curve.middle);
    float separation = -radial.distance - pair->curve.rounding - convex_radius(pair->other, index);
    return contact_from(pair, scale(radial.normal, pair->curve.radius), negate(radial.normal), separation,
                        CORNER_ID + index);
}

static arc_contact end_contact(const arc_pair *pair, uint32_t end, clearance of_end) {
    return contact_from(pair, arc_end(&pair->curve, end), negate(of_end.normal), of_end.distance - pair->curve.rounding,
                        end);
}

static arc_contact outside_contact(const arc_pair *pair) {
    clearance of_center = convex_clearance(pair->other, pair->center);
    vec2 normal = negate(of_center.normal);
    float separation = of_center.distance - pair->curve.radius - pair->curve.rounding;
    return contact_from(pair, scale(normal, pair->curve.radius), normal, separation, OUTSIDE_ID);
}

static void offer(arc_contacts *contacts, arc_contact contact) {
    arc_contact *nearest = contacts->nearest;
    for (uint32_t i = 0; i < contacts->count; i++) {
        if (nearest[i].at.id == contact.at.id) return;
    }
    if (contacts->count == 0 || contact.at.separation < nearest[0].at.separation) {
        nearest[1] = nearest[0];
        nearest[0] = contact;
    } else if (contacts->count == 1 || contact.at.separation < nearest[1].at.separation) {
        nearest[1] = contact;
    }
    contacts->count = min_index(contacts->count + 1, 2);
}

static bool is_beyond(const arc_pair *pair, uint32_t index) {
    return length_squared(corner_of(pair, index)) > square(pair->curve.radius);
}

// Where the edge from a corner beyond the arc's circle toward another corner first meets that circle, if it does.
static bool enters_circle(const arc_pair *pair, uint32_t from, uint32_t to, vec2 *point) {
    vec2 start = corner_of(pair, from);
    vec2 end = corner_of(pair, to);
    vec2 along = normalize_or(sub(end, start), (vec2){1, 0});
    float aside = cross(along, start);
    float half_chord_squared = (pair->curve.radius - aside) * (pair->curve.radius + aside);
    if (is_beyond(pair, to) && !(half_chord_squared > 0 && dot(along, start) < 0 && dot(along, end) > 0)) return false;
    *point = add_scaled(scale(turn_left(along), aside), along, -sqrtf(max_float(half_chord_squared, 0)));
    return true;
}

// One or two contacts that would together undo a crossing.
typedef struct way_out {
    arc_contact contacts[2];
    float separation; // of the deeper
} way_out;

static way_out way_of(arc_contact first, arc_contact second) {
    return (way_out){{first, second}, min_float(first.at.separation, second.at.separation)};
}

static way_out shallower(way_out a, way_out b) { return b.separation > a.separation ? b : a; }

// Brings back in the corners that follow one another beyond the circle from `index`, by the two deepest. Those past an
// end of the arc may stay out, if the edge that leads to them comes off that end.
static way_out way_inward(const arc_pair *pair, uint32_t index, bool forward) {
    way_out off_end = {.separation = -FLT_MAX};
    arc_contacts deepest = {.nearest = {corner_contact(pair, index)}, .count = 1};
    bool spanned = arc_spans(&pair->curve, corner_of(pair, index));
    for (uint32_t steps = 1; steps < pair->other->count; steps++) {
        uint32_t next = forward ? convex_next(pair->other, index) : convex_previous(pair->other, index);
        if (spanned && !arc_spans(&pair->curve, corner_of(pair, next))) {
            uint32_t end = cross(corner_of(pair, index), corner_of(pair, next)) > 0;
            // Of a segment's two faces, the one that looks outward runs anticlockwise.
            uint32_t face = (pair->other->count == 2 ? end == 1 : forward) ? index : next;
            float height = face_height(pair->other, face, add(pair->center, arc_end(&pair->curve, end)));
            clearance of_end = {pair->other->vertices[face].normal, height};
            if (height <= pair->noise) off_end = way_of(deepest.nearest[0], end_contact(pair, end, of_end));
            spanned = false;
        }
        vec2 point;
        if (enters_circle(pair, index, next, &point)) break;
        index = next;
        offer(&deepest, corner_contact(pair, index));
    }
    return shallower(way_of(deepest.nearest[0], deepest.nearest[deepest.count - 1]), off_end);
}

// Backs off an end. That undoes the crossing at `point` if the arc goes ever deeper from there to the end.
static way_out way_off_end(const arc_pair *pair, vec2 point, uint32_t end) {
    vec2 tip = arc_end(&pair->curve, end);
    vec2 onward = end ? turn_left(point) : turn_right(point);
    clearance of_end = pierced_face(pair->other, add(pair->center, tip), arc_exit(&pair->curve, end));
    arc_contact pierced = end_contact(pair, end, of_end);
    bool within_half_turn = dot(onward, tip) >= -pair->noise * pair->curve.radius;
    bool deepens = dot(of_end.normal, onward) < END_SLACK * pair->curve.radius;
    if (within_half_turn && deepens && pierced.at.separation <= pair->noise) return way_of(pierced, pierced);
    return (way_out){.separation = -FLT_MAX};
}

static way_out shallowest_way(const arc_pair *pair, vec2 point, uint32_t corner, bool forward) {
    way_out inward = way_inward(pair, corner, forward);
    if (arc_is_ring(&pair->curve)) return inward;
    return shallower(inward, shallower(way_off_end(pair, point, 0), way_off_end(pair, point, 1)));
}

static crossings find_crossings(const arc_pair *pair, arc_contacts *contacts) {
    crossings found = {.deepest = FLT_MAX};
    for (uint32_t i = 0; i < pair->other->count; i++) {
        if (!is_beyond(pair, i)) continue;
        const uint32_t neighbours[2] = {convex_next(pair->other, i), convex_previous(pair->other, i)};
        for (uint32_t side = 0; side < 2; side++) {
            vec2 point;
            if (enters_circle(pair, i, neighbours[side], &point) && arc_spans(&pair->curve, point)) {
                way_out way = shallowest_way(pair, point, i, side == 1);
                found = (crossings){true, min_float(found.deepest, way.separation)};
                offer(contacts, way.contacts[0]);
                offer(contacts, way.contacts[1]);
            }
        }
    }
    return found;
}

// Whether the other piece's core is wholly outside the arc's circle.
static bool is_outside(const arc_pair *pair) {
    convex core = {pair->other->vertices, pair->other->count, {0, 0}};
    piece_vertex segment[2];
    if (pair->other->radii[0] != pair->other->radii[1]) {
        // A taper's normals are its flanks', not its core's.
        vec2 normal = normalize_or(sub(core.vertices[0].normal, core.vertices[1].normal), core.vertices[0].normal);
        segment[0] = (piece_vertex){core.vertices[0].point, normal};
        segment[1] = (piece_vertex){core.vertices[1].point, negate(normal)};
        core.vertices = segment;
    }
    return convex_clearance(&core, pair->center).distance >= pair->curve.radius - pair->noise;
}

static void offer_ends(const arc_pair *pair, const crossings *found, arc_contacts *contacts) {
    arc_contact ends[2];
    for (uint32_t end = 0; end < 2; end++) {
        vec2 tip = add(pair->center, arc_end(&pair->curve, end));
        ends[end] = end_contact(pair, end, convex_clearance(pair->other, tip));
    }
    uint32_t nearer = ends[1].at.separation < ends[0].at.separation;
    for (uint32_t i = 0; i < 2; i++) {
        uint32_t end = i ^ nearer;
        // An end that does not face the piece is not the nearest part of the arc, and would be a ghost to run into.
        bool faces = !arc_is_ring(&pair->curve) && dot(ends[end].normal, arc_exit(&pair->curve, end)) > -END_SLACK;
        bool nearest = contacts->count == 0 || ends[end].at.separation < contacts->nearest[0].at.separation;
        if (faces || (nearest && !found->any)) offer(contacts, ends[end]);
    }
}

// The nearest contact's lobe: 1 when it is anticlockwise from the other contact, or else from the middle of the piece.
static uint32_t lobe_of_nearest(const arc_pair *pair, const arc_contacts *contacts) {
    const manifold_point *nearest = &contacts->nearest[0].at;
    if (nearest->id == OUTSIDE_ID) return 0;
    const manifold_point *second = &contacts->nearest[1].at;
    if (contacts->count == 2) {
        return nearest->id + second->id == 1 ? nearest->id : cross(second->point, nearest->point) > 0;
    }
    return cross(add(corner_of(pair, 0), corner_of(pair, pair->other->count / 2)), nearest->point) > 0;
}

static void offer_corners(const arc_pair *pair, bool beyond, arc_contacts *contacts) {
    for (uint32_t i = 0; i < pair->other->count; i++) {
        if (is_beyond(pair, i) == beyond && arc_spans(&pair->curve, corner_of(pair, i))) {
            offer(contacts, corner_contact(pair, i));
        }
    }
}

static arc_contacts find_contacts(const arc_pair *pair, bool is_within) {
    arc_contacts contacts = {0};
    crossings found = find_crossings(pair, &contacts);
    offer_corners(pair, false, &contacts);
    if (is_within && contacts.count == 0) offer_corners(pair, true, &contacts);
    arc_contact outside = outside_contact(pair);
    if (!(is_within && contacts.count) && arc_nearly_spans(&pair->curve, outside.normal, found.any ? END_SLACK : 0) &&
        (found.any ? outside.at.separation > found.deepest : contacts.count == 0 && is_outside(pair))) {
        return (arc_contacts){.nearest = {outside}, .count = 1};
    }
    offer_ends(pair, &found, &contacts);
    return contacts;
}

arc_contacts crm_arc_contacts(const arc *curve, const convex *other, transform other_at, bool is_within) {
    vec2 center = to_local(other_at, (vec2){0, 0});
    vec2 corner = other->vertices[0].point;
    float size = curve->radius + fabsf(center.x) + fabsf(center.y) + fabsf(corner.x) + fabsf(corner.y);
    arc_pair pair = {*curve, other, center, CROSSING_SLACK * size};
    pair.curve.middle = unrotate(other_at.rotation, curve->middle);
    arc_contacts contacts = find_contacts(&pair, is_within);
    contacts.first_lobe = lobe_of_nearest(&pair, &contacts);
    for (uint32_t i = 0; i < contacts.count; i++) {
        contacts.nearest[i].normal = rotate(other_at.rotation, contacts.nearest[i].normal);
        contacts.nearest[i].at.point = rotate(other_at.rotation, contacts.nearest[i].at.point);
    }
    return contacts;
}
