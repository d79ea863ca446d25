// A contact is a ghost when its normal points into a neighbour: the corner or the face that made it is not on the
// outside of the union. It is then made again against the open face beside it, if the surface runs on level or bends
// toward the visitor there. Where the surface falls away the neighbour makes the only contact that is needed.
#include "physics/seams/seams.h"

#include "narrowphase/arc.h"
#include "narrowphase/distance.h"
#include "physics/seams/seams_chain.h"
#include "physics/seams/seams_face.h"
#include "physics/seams/seams_flush.h"

// Cosines of angles between two normals. Within the first, a curve only carries its neighbour's surface on. Beyond the
// second, two surfaces do not cross, but are a floor and a buried wall.
#define ONE_SURFACE 0.9F
#define CROSSING 0.4F

// Ways out that are tried for a visitor that is deep inside.
enum { MOST_WAYS_OUT = 8 };

// A contact as one of its parts sees it, with the normal pointing out of that part.
typedef struct contact_side {
    surround *around;
    const placed_piece *visitor;
    vec2 viewpoint; // within the visitor
    float margin;
    vec2 ghosts[2]; // where on the part's surface the contact is buried
    uint32_t ghost_count;
    bool has_rival; // see rival_of
    clearance rival;
} contact_side;

// The face of a polygon that has this normal, or NO_INDEX.
static uint32_t face_with_normal(const placed_piece *placed, vec2 normal) {
    if (!is_polygon(placed->piece.kind)) return NO_INDEX;
    convex hull = {placed->piece.vertices, placed->piece.count, {0, 0}};
    vec2 local = unrotate(placed->at.rotation, normal);
    uint32_t index = convex_face_toward(&hull, local);
    return same_normal(hull.vertices[index].normal, local) ? index : NO_INDEX;
}

// Whether the surface runs on level, or turns toward the visitor, at a point on the line of a face past its end.
static bool is_backed(const contact_side *side, const face *flat, float along) {
    float end = clamp_float(along, 0, flat->length);
    return crm_neighbour_continues(side->around, face_point(flat, along, 0), flat->normal, fabsf(along - end)) ||
           crm_neighbour_rises(side->around, face_point(flat, end, 0), flat->normal);
}

// Whether the visitor's lowest point has sunk into a face. A corner that does so at a peak makes a ghost with both
// sides, so neither can leave it to the other.
static bool is_pierced(const contact_side *side, const face *flat) {
    const facing_side facing = crm_facing_side(side->visitor, flat);
    const vec2 lowest = lowest_end(&facing);
    return lowest.y <= 0 && lowest.x >= 0 && lowest.x <= flat->length;
}

static float corner_reach(const contact_side *side, const face *flat) {
    return CORNER_REACH * side->around->width + flat->rounding;
}

// A bit for each ghost that lies at a face.
static uint32_t ghosts_at(const contact_side *side, const face *flat) {
    const float reach = corner_reach(side, flat);
    uint32_t found = 0;
    for (uint32_t i = 0; i < side->ghost_count; i++) {
        const vec2 at = over_face(flat, side->ghosts[i]);
        found |= (uint32_t)(at.y >= -reach - flat->rounding && at.x >= -reach && at.x <= flat->length + reach) << i;
    }
    return found;
}

// Whether the surface does not fall away from a face at one of the `ghosts` that lie at it.
static bool holds_up_at(const contact_side *side, const face *flat, uint32_t ghosts, vec2 ghost_normal) {
    if (same_normal(flat->normal, ghost_normal) || is_pierced(side, flat)) return true;
    const float reach = corner_reach(side, flat), beyond = reach + CORNER_REACH * side->around->width;
    for (; ghosts; ghosts &= ghosts - 1) {
        const float along = over_face(flat, side->ghosts[lowest_bit(ghosts)]).x;
        if (along > reach && along < flat->length - reach) return true;
        if (is_backed(side, flat, 2 * along < flat->length ? -beyond : flat->length + beyond)) return true;
    }
    return false;
}

static bool is_covered_at(const contact_side *side, const face *flat, float along) {
    float inset = min_float(CORNER_REACH * side->around->width, flat->length / 2);
    vec2 point = face_point(flat, clamp_float(along, inset, flat->length - inset), 0);
    return crm_neighbour_covers(side->around, point, flat->normal, side->viewpoint);
}

// At the bottom of a crevice a face may be open only where the visitor's side passes through it.
static bool is_covered(const contact_side *side, const face *flat, const manifold *contact) {
    const manifold_point *points = contact->points;
    for (uint32_t i = 0; i < contact->count; i++)
        if (!is_covered_at(side, flat, over_face(flat, points[i].point).x)) return false;
    if (contact->count < 2 || (points[0].separation < 0) == (points[1].separation < 0)) return true;
    float share = points[0].separation / (points[0].separation - points[1].separation);
    return is_covered_at(side, flat, over_face(flat, lerp(points[0].point, points[1].point, share)).x);
}

static bool may_be_covered(const part *subject, uint32_t face_index) {
    return subject->flags & (PART_HUGE | covered_flag(face_index));
}

// How near the visitor is to the neighbours that a ghost is buried in.
static clearance rival_of(contact_side *side, const manifold *ghost) {
    if (!side->has_rival)
        side->rival = crm_clearance_of_risers(side->around, side->ghosts[0], ghost->normal, side->visitor);
    side->has_rival = true;
    return side->rival;
}

// A contact much deeper than its ghost is real only if the visitor is within the part there, or lies across a thin one.
// Otherwise it is merely behind the line of a face that it is not touching. One that has barely met the part must be as
// deep in the neighbour.
static bool is_credible(contact_side *side, const manifold *met, const manifold *ghost) {
    const float near = side->around->world->scale.near;
    if (met->gap >= min_float(ghost->gap, 0) - near) return true;
    if (ghost->gap > -near && rival_of(side, ghost).distance > met->gap + near) return false;
    if (side->around->placed->piece.count == 2 && ghost->gap < 0) return true;
    const manifold_point *deepest = &met->points[met->points[0].separation > met->gap];
    vec2 tip = add_scaled(deepest->point, met->normal, deepest->separation / 2);
    return crm_point_distance(side->around->placed, tip).distance <= CORNER_REACH * side->around->width;
}

// A visitor whose middle is behind a face comes out through it, which is no use if that is into a neighbour.
static bool leads_to_air(const contact_side *side, const face *flat) {
    vec2 middle = over_face(flat, side->viewpoint);
    return middle.y > 0 || !crm_neighbour_covers(side->around, face_point(flat, middle.x, 0), flat->normal,
                                                 face_point(flat, middle.x, side->around->width));
}

// Replaces a ghost with the shallowest contact that an open face beside it makes.
static bool meet_open_face(contact_side *side, manifold *contact) {
    piece_vertex rooms[2][2];
    placed_piece own = *side->around->placed;
    if (own.piece.kind == PIECE_CIRCLE) return false;
    const bool is_arc = own.piece.kind == PIECE_ARC;
    if (is_arc) own = crm_flatten_arc(&own, side->ghosts[0], side->around->width, rooms[0]);
    convex hull = convex_of(&own.piece, rooms[1]);
    vec2 toward_visitor = sub(side->viewpoint, crm_middle_of(&own));
    manifold best = {.gap = -FLT_MAX};
    for (uint32_t i = 0; i < hull.count; i++) {
        face flat = face_of(&own, &hull, i);
        if (dot(flat.normal, toward_visitor) <= 0 && over_face(&flat, side->viewpoint).y <= 0) continue;
        const uint32_t ghosts = ghosts_at(side, &flat);
        if (!ghosts) continue;
        const facing_side facing = crm_facing_side(side->visitor, &flat);
        bool is_past_end;
        manifold met = crm_meet_face(&flat, &facing, side->around->width, side->margin, &is_past_end);
        // An arc's tangent is not carried on, since the arc before it is already turning the visitor.
        if (is_past_end && is_arc) continue;
        if (!met.count || met.gap <= best.gap || !is_credible(side, &met, contact)) continue;
        // The rest are questions for the neighbours, which cost far more.
        if (may_be_covered(part_at(side->around->world, side->around->own), i) && is_covered(side, &flat, &met))
            continue;
        if (is_past_end && !is_backed(side, &flat, over_face(&flat, met.points[0].point).x)) continue;
        if (holds_up_at(side, &flat, ghosts, contact->normal) && leads_to_air(side, &flat)) best = met;
    }
    if (best.count) *contact = best;
    return best.count;
}

// The contact that takes a visitor out by the nearest way from a point within the part, or against gravity when none is
// near. No way that leads against `heading` is taken.
static manifold way_out(const contact_side *side, vec2 inside, vec2 heading) {
    const placed_piece *own = side->around->placed;
    const vec2 up = normalize_or(negate(side->around->world->state.tally.gravity), (vec2){0, 1});
    const vec2 first = dot(up, heading) >= 0 ? up : normalize_or(heading, up);
    vec2 way = first;
    float distance = crm_distance_to_air(side->around, inside, way, FLT_MAX);
    for (uint32_t i = 0; i < own->piece.count; i += 1 + (own->piece.count - 1) / MOST_WAYS_OUT) {
        vec2 normal = rotate(own->at.rotation, own->piece.vertices[i].normal);
        if (same_normal(normal, first) || dot(normal, heading) < 0) continue;
        float other = crm_distance_to_air(side->around, inside, normal, distance);
        if (other >= distance - side->around->width) continue;
        distance = other;
        way = normal;
    }
    if (distance == FLT_MAX) distance = side->around->world->scale.unit;
    float separation = extent_along(side->visitor, inside, way).min.x - distance;
    return (manifold){way, separation, 1, {{inside, separation, 0}}};
}

// For a part that has no open face at hand. It pushes out a visitor whose middle it holds. If that middle is in the
// air, the small parts that the visitor has sunk over do so instead.
static bool push_out(const contact_side *side, manifold *contact) {
    const placed_piece *own = side->around->placed;
    if (!has_inside(&own->piece)) return false;
    vec2 inside = side->viewpoint;
    if (crm_point_distance(own, inside).distance > side->around->width / 2) {
        if (contact->gap > -side->around->world->scale.near) return false;
        inside = crm_middle_of(own);
        if (crm_point_distance(side->visitor, inside).distance >= 0 ||
            crm_neighbour_holds(side->around, side->viewpoint))
            return false;
    }
    *contact = way_out(side, inside, sub(side->viewpoint, inside));
    return true;
}

// Whether a contact is on the middle of a polygon, which no neighbour touches.
static bool is_within_openness(const carom_world *world, const part *subject, vec2 origin, const manifold *contact) {
    const piece whole = piece_of(world, subject);
    const float open = open_radius_squared(&whole, subject->openness);
    return length_squared(sub(on_surface(contact, 0), origin)) < open &&
           length_squared(sub(on_surface(contact, contact->count - 1), origin)) < open;
}

bool crm_is_on_open_face(const carom_world *world, const part *subject, transform at, const manifold *contact) {
    const piece shape = piece_of(world, subject);
    for (uint32_t i = 0; is_polygon(shape.kind) && i < shape.count; i++) {
        if (same_vec2(rotate(at.rotation, shape.vertices[i].normal), contact->normal))
            return !may_be_covered(subject, i) || is_within_openness(world, subject, at.position, contact);
    }
    return false;
}

// True for the common contact: on a face where no neighbour covers it, or on the curve of an arc.
static bool is_plainly_open(const surround *around, uint32_t face_index, const manifold *contact) {
    const part *subject = part_at(around->world, around->own);
    const placed_piece *placed = around->placed;
    if (placed->piece.kind == PIECE_ARC) {
        vec2 spoke = sub(contact->points[0].point, placed->at.position);
        return square(cross(spoke, contact->normal)) <= square(SAME_NORMAL) * length_squared(spoke);
    }
    if (face_index != NO_INDEX && !may_be_covered(subject, face_index)) return true;
    if (subject->openness == 0) return false;
    vec2 origin = placed->at.position;
    if (subject->flags & PART_HUGE) {
        const body_pose pose = pose_of(around->world, subject->body);
        origin = place_piece(around->world, subject, &pose, around->meeting->about).at.position;
    }
    return is_within_openness(around->world, subject, origin, contact);
}

// Leaves a contact with one of its points, if that is near enough to matter.
static void keep_point(manifold *contact, uint32_t point, float margin) {
    contact->points[0] = contact->points[point];
    contact->count = contact->points[0].separation <= margin;
}

static bool is_rounded(const surround *around) {
    const piece *own = &around->placed->piece;
    if (own->kind == PIECE_ARC) return arc_of(own).rounding > around->width;
    piece_vertex room[2];
    const convex hull = convex_of(own, room);
    return max_float(hull.radii[0], hull.radii[1]) > around->width;
}

// Where surfaces cross, each rises above the other, and a curve or a covered face has no open face to stand in for its
// contact. So that the visitor does not pass between them, the nearer keeps its own. So does a curve that it has run
// into, at an angle to the neighbour. But a neighbour that holds the visitor's middle is pushing it out, and a buried
// corner would bar the way.
static bool stands_anyway(contact_side *side, const manifold *contact) {
    const world_scale *scale = &side->around->world->scale;
    if (contact->gap > scale->slop) return false;
    const bool is_met = contact->gap <= scale->touch && is_rounded(side->around);
    const clearance other = rival_of(side, contact);
    const float alignment = dot(other.normal, contact->normal);
    const bool stands = (is_met && alignment < ONE_SURFACE) || (contact->gap <= other.distance && alignment > CROSSING);
    return stands && !crm_neighbour_holds(side->around, side->viewpoint);
}

// A face that the other part's seams have carried on may reach just past a thin neighbour.
static bool spans_a_corner(const contact_side *side, const manifold *contact) {
    return contact->count == 2 && length_squared(sub(contact->points[1].point, contact->points[0].point)) <
                                      square(CORNER_REACH * side->around->width);
}

// The contact's normal points out of the part, and is a face's if it is `on_face`. Returns whether it was a ghost.
static bool bury_in(contact_side *side, bool on_face, manifold *contact) {
    uint32_t real = NO_INDEX;
    for (uint32_t i = 0; i < contact->count; i++) {
        if (crm_neighbour_rises(side->around, on_surface(contact, i), contact->normal))
            side->ghosts[side->ghost_count++] = on_surface(contact, i);
        else if (on_face && !spans_a_corner(side, contact))
            return false;
        else
            real = i;
    }
    if (!side->ghost_count) return false;
    const manifold ghost = *contact;
    side->viewpoint = crm_middle_of(side->visitor);
    // The tip of a spike is a contact as it stands, whatever lies buried at its root.
    const bool is_tip =
        real != NO_INDEX && contact->points[!real].separation > contact->points[real].separation + side->around->width;
    if (is_tip || !meet_open_face(side, contact)) {
        if (real != NO_INDEX)
            keep_point(contact, real, side->margin);
        else if (!push_out(side, contact))
            contact->count = 0;
    }
    const bool holds = contact->count && contact->points[nearest_of(contact)].separation <=
                                             max_float(ghost.gap, 0) + CORNER_REACH * side->around->width;
    if (!holds && stands_anyway(side, &ghost)) {
        *contact = ghost;
        return false;
    }
    // The gap bounds when the parts can meet, so an open face that is farther off must not raise it.
    contact->gap = min_float(contact->gap, ghost.gap);
    return true;
}

static bool has_seams(const carom_world *world, uint32_t index) {
    if (index == NO_INDEX) return false;
    const part *subject = part_at(world, index);
    // The window on a huge part does not tell where the rest of a moving body is.
    return (subject->flags & PART_ABUTS) &&
           (subject->place == PLACE_STATIC || (subject->place != PLACE_NOWHERE && !(subject->flags & PART_HUGE)));
}

static bool is_solid(const carom_world *world, uint32_t index) {
    return index == NO_INDEX || !part_is_sensor(world, part_at(world, index));
}

static bool bury_side(const carom_world *world, const part_meeting *meeting, bool is_b, manifold *contact) {
    uint32_t own = is_b ? meeting->b : meeting->a, other = is_b ? meeting->a : meeting->b;
    const placed_piece *placed = is_b ? &meeting->pieces.b : &meeting->pieces.a;
    const placed_piece *visitor = is_b ? &meeting->pieces.a : &meeting->pieces.b;
    if (!contact->count || visitor->piece.kind == PIECE_ARC || !is_solid(world, own) || !is_solid(world, other))
        return false;
    if (is_b) contact->normal = negate(contact->normal);
    uint32_t face_index = face_with_normal(placed, contact->normal);
    // Even so slight a tilt would send a weightless slider away from the surface.
    if (face_index != NO_INDEX)
        contact->normal = rotate(placed->at.rotation, placed->piece.vertices[face_index].normal);
    bool is_ghost =
        face_index == NO_INDEX && crm_bury_in_chain(world, own, placed, visitor, meeting->pieces.margin, contact);
    surround around = {world, own, other, meeting, placed, seam_width(world), .has_witness = false};
    if (!is_ghost && !is_plainly_open(&around, face_index, contact)) {
        if (face_index != NO_INDEX) around.face_normal = contact->normal;
        contact_side side = {.around = &around, .visitor = visitor, .margin = meeting->pieces.margin};
        is_ghost = crm_bury_flush_corner(&around, visitor, side.margin, contact) ||
                   bury_in(&side, face_index != NO_INDEX, contact);
    }
    if (is_b) contact->normal = negate(contact->normal);
    return is_ghost;
}

bool crm_bury_seams(const carom_world *world, const part_meeting *meeting, manifold *contact) {
    const bool in_a = has_seams(world, meeting->a);
    const bool in_b = has_seams(world, meeting->b);
    if (!in_a || !in_b) return (in_a || in_b) && bury_side(world, meeting, in_b, contact);
    // The level has the last word.
    const bool b_first = !row_is_dynamic(world, part_at(world, meeting->a)->row);
    const bool was_ghost = bury_side(world, meeting, b_first, contact);
    return bury_side(world, meeting, !b_first, contact) || was_ghost;
}
