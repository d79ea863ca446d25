#include "physics/seams/seams_surround.h"

#include "narrowphase/arc.h"
#include "narrowphase/distance.h"
#include "physics/contacts/one_way.h"
#include "physics/pairs/pair_walks.h"
#include "physics/pairs/proxies.h"
#include "physics/queries/queries.h"
#include "physics/seams/passages.h"

// The search for air gives up after this many crossings, or sooner in a heap, where each meets many parts. It stops
// only between crossings, so the order in which a hash lists them cannot matter.
enum { MOST_PARTS_CROSSED = 32, MOST_PARTS_MET = 256 };
// Going through this many parts of a moving body is quicker than a search among all that moves near it.
enum { FEW_PARTS = 24 };

// The cosine of the greatest angle between one-way surfaces that act as one.
#define ALIKE_COSINE 0.99F

typedef struct inquiry inquiry;
// The neighbour is placed about the point of the inquiry, and may be out of its reach.
typedef bool neighbour_test(inquiry *ask, const placed_piece *neighbour);

struct inquiry {
    surround *around;
    neighbour_test *test;
    vec2 point, direction;
    float reach; // neighbours farther from the point do not matter
    vec2 viewpoint;
    float travel;
    uint32_t met; // parts that the hashes have offered
};

static const vec2 ORIGIN = {0, 0};

placed_piece crm_flatten_arc(const placed_piece *curved, vec2 near, float error, piece_vertex room[2]) {
    arc curve = arc_of(&curved->piece);
    vec2 foot = arc_support(&curve, normalize_or(to_local(curved->at, near), curve.middle));
    vec2 outward = normalize_or(foot, curve.middle), ahead = turn_left(outward);
    float half = sqrtf(2 * curve.radius * error);
    for (uint32_t end = 0; end < 2; end++) {
        float left = length(sub(arc_end(&curve, end), foot));
        bool stops = !arc_is_ring(&curve) && (curve.half.c > 0 || end == arc_nearer_end(&curve, outward));
        float run = stops ? min_float(left, half) : half;
        room[end] = (piece_vertex){scale(ahead, end ? run : -run), end ? negate(outward) : outward};
    }
    return (placed_piece){{room, 2, curve.rounding, PIECE_BOX}, {to_parent(curved->at, foot), curved->at.rotation}};
}

// Whether two shapes make one surface.
static bool are_joined(const carom_world *world, const part *own, const part *other) {
    if (own->place != PLACE_STATIC && (other->body != own->body || row_is_dynamic(world, own->row))) return false;
    const shape_traits *ours = traits_at(world, own->traits), *theirs = traits_at(world, other->traits);
    // A callback may let the visitor through one shape and not the next, so those join only their own like.
    const uint32_t callbacks = CAROM_CALL_FILTER | CAROM_CALL_PRE_SOLVE;
    if ((theirs->flags & SHAPE_SENSOR) || (theirs->flags & callbacks & ~ours->flags)) return false;
    return !is_one_way(theirs) || dot(one_way_of(world, own), one_way_of(world, other)) >= ALIKE_COSINE;
}

// Whether a neighbour lays the contact bare by letting the visitor through. A body that is crossing a platform comes on
// into the next part by a corner or a side, and those stay hidden, as do the parts inside a one-way shape.
static bool is_bared_by(const surround *around, uint32_t index) {
    const carom_world *world = around->world;
    const passage_kind kind = passage_between(world, index, around->visitor);
    if (kind != PASSAGE_BY_CONTACT) return kind == PASSAGE_BY_VETO;
    const part *other = part_at(world, index);
    if (!part_is_one_way(world, other)) return length_squared(around->face_normal) > 0;
    return other->shape != part_at(world, around->own)->shape &&
           dot(one_way_of(world, other), around->face_normal) >= ONE_WAY_COSINE;
}

// Whether a neighbour stops the visitor whenever the part itself would.
static bool stands_in(const surround *around, uint32_t index) {
    const carom_world *world = around->world;
    const part *own = part_at(world, around->own), *other = part_at(world, index);
    const bool is_kin = other->shape == own->shape;
    if (index == around->own || (!is_kin && !are_joined(world, own, other))) return false;
    if (around->visitor == NO_INDEX) return filter_takes(world, around->meeting->filter, other);
    return (is_kin || crm_parts_may_pair(world, index, around->visitor)) && !is_bared_by(around, index);
}

static bool place_neighbour(const inquiry *ask, const part *neighbour, piece_window *window) {
    const surround *around = ask->around;
    const carom_world *world = around->world;
    const part *own = part_at(world, around->own);
    if (neighbour->place == PLACE_STATIC && (neighbour->shape != own->shape || either_is_huge(neighbour, own))) {
        body_pose pose = pose_of(world, neighbour->body);
        return crm_part_window(world, neighbour, &pose, displace(around->meeting->about, ask->point),
                               ask->reach + world->scale.unit, window);
    }
    transform own_at = {sub(around->placed->at.position, ask->point), around->placed->at.rotation};
    vec2 offset = sub(neighbour->center, own->center);
    window->placed = (placed_piece){piece_of(world, neighbour), {to_parent(own_at, offset), own_at.rotation}};
    return true;
}

static bool is_within_reach(const inquiry *ask, const placed_piece *neighbour) {
    return crm_point_distance(neighbour, ORIGIN).distance <= ask->reach;
}

static bool ask_neighbour(void *context, uint32_t index) {
    inquiry *ask = context;
    surround *around = ask->around;
    const part *neighbour = part_at(around->world, index);
    piece_window window;
    ask->met++;
    if (!stands_in(around, index) || !place_neighbour(ask, neighbour, &window) || !ask->test(ask, &window.placed))
        return true;
    around->witness = window.placed;
    around->witness.at.position = add(window.placed.at.position, ask->point);
    around->has_witness = !(neighbour->flags & PART_HUGE); // a window on one would not outlast this call
    return false;
}

static bool witness_passes(inquiry *ask) {
    if (!ask->around->has_witness) return false;
    placed_piece witness = ask->around->witness;
    witness.at.position = sub(witness.at.position, ask->point);
    return ask->test(ask, &witness);
}

// Whether a part of a moving body is plainly out of reach of a point in that body's frame.
static bool is_far_from(const carom_world *world, const part *subject, vec2 point, float reach) {
    if (!is_polygon(subject->kind)) return subject->kind == PIECE_NONE;
    piece shape = piece_of(world, subject);
    vec2 offset = sub(point, subject->center);
    for (const piece_vertex *vertex = shape.vertices; vertex < shape.vertices + shape.count; vertex++)
        if (dot(vertex->normal, sub(offset, vertex->point)) > shape.radius + reach) return true;
    return false;
}

static bool any_part_of_body(inquiry *ask, const part *own) {
    const carom_world *world = ask->around->world;
    vec2 point = add(own->center, to_local(ask->around->placed->at, ask->point));
    FOR_EACH_PART(world, own->body, index) {
        const part *other = part_at(world, index);
        if (other != own && !is_far_from(world, other, point, ask->reach) && !ask_neighbour(ask, index)) return true;
    }
    return false;
}

// In a chain, and in a row of tiles, the neighbour that matters is usually the next part toward the point.
static bool next_part_passes(inquiry *ask, const part *own) {
    const carom_world *world = ask->around->world;
    const shape_record *shape = shape_at(world, own->shape);
    if (shape->part_count < 2 || (own->flags & PART_HUGE)) return false;
    uint32_t place = ask->around->own - shape->first_part;
    uint32_t after = shape->first_part + (place + 1 < shape->part_count ? place + 1 : 0);
    uint32_t before = shape->first_part + (place > 0 ? place : shape->part_count) - 1;
    vec2 toward = to_local(ask->around->placed->at, ask->point);
    bool onward = dot(toward, sub(part_at(world, after)->center, part_at(world, before)->center)) > 0;
    uint32_t next = onward ? after : before;
    return part_at(world, next)->place != PLACE_NOWHERE && !ask_neighbour(ask, next);
}

// Whether any neighbour passes the test. The point is at most `stray` from the part.
static bool any_neighbour(inquiry *ask, float stray) {
    const carom_world *world = ask->around->world;
    const part *own = part_at(world, ask->around->own);
    if (witness_passes(ask) || next_part_passes(ask, own)) return true;
    if (own->place == PLACE_STATIC) {
        aabb box =
            aabb_at(aabb_grow((aabb){ORIGIN, ORIGIN}, ask->reach), displace(ask->around->meeting->about, ask->point));
        return !crm_hash_query(&world->state.static_hash, box, ask_neighbour, ask);
    }
    if (!has_more_parts_than(world, parts_of_body(own->body), FEW_PARTS)) return any_part_of_body(ask, own);
    // A moving body may not be where its boxes are, but the boxes of its parts still meet as the parts do.
    return !crm_query_parts(world, aabb_grow(crm_proxy_box(world, own), stray), ask_neighbour, ask);
}

static bool rises(inquiry *ask, const placed_piece *neighbour) {
    if (!is_within_reach(ask, neighbour)) return false;
    piece_vertex room[2];
    float width = ask->around->width;
    placed_piece hull =
        neighbour->piece.kind == PIECE_ARC ? crm_flatten_arc(neighbour, ORIGIN, width, room) : *neighbour;
    return extent_along(&hull, ORIGIN, ask->direction).max.x > LEAST_RISE * width;
}

bool crm_neighbour_rises(surround *around, vec2 point, vec2 normal) {
    inquiry ask = {.around = around, .test = rises, .point = point, .direction = normal, .reach = around->width};
    return any_neighbour(&ask, 0);
}

typedef struct riser_search {
    inquiry ask;          // first, so that a test can find the rest
    placed_piece visitor; // about the point
    clearance nearest;
} riser_search;

// Ties go by the normal, so that the order in which a hash lists them cannot matter.
static bool is_nearer(clearance a, clearance b) {
    if (a.distance != b.distance) return a.distance < b.distance;
    return a.normal.x != b.normal.x ? a.normal.x < b.normal.x : a.normal.y < b.normal.y;
}

static bool note_riser(inquiry *ask, const placed_piece *neighbour) {
    riser_search *search = (riser_search *)ask;
    if (!rises(ask, neighbour)) return false;
    const closest_points between = crm_distance(neighbour, &search->visitor);
    const clearance found = {between.normal, between.distance};
    if (is_nearer(found, search->nearest)) search->nearest = found;
    return false;
}

clearance crm_clearance_of_risers(const surround *around, vec2 point, vec2 normal, const placed_piece *visitor) {
    surround afresh = *around;
    afresh.has_witness = false; // it was placed with other rounding
    riser_search search = {
        {.around = &afresh, .test = note_riser, .point = point, .direction = normal, .reach = around->width},
        {visitor->piece, {sub(visitor->at.position, point), visitor->at.rotation}},
        {normal, FLT_MAX}};
    any_neighbour(&search.ask, 0);
    return search.nearest;
}

static bool covers(inquiry *ask, const placed_piece *neighbour) {
    if (!is_within_reach(ask, neighbour)) return false;
    vec2 above = scale(ask->direction, ask->around->width);
    if (crm_point_distance(neighbour, above).distance < 0) return true;
    cast_hit hit;
    vec2 start = scale(above, LEAST_RISE);
    return crm_cast_ray(neighbour, start, sub(ask->viewpoint, start), 1, &hit);
}

bool crm_neighbour_covers(surround *around, vec2 point, vec2 normal, vec2 viewpoint) {
    inquiry ask = {around, covers, point, normal, 4 * around->width, sub(viewpoint, point), 0, 0};
    return any_neighbour(&ask, 0);
}

static bool continues(inquiry *ask, const placed_piece *neighbour) {
    const closest_points near = crm_point_distance(neighbour, ORIGIN);
    const float width = ask->around->width;
    return near.distance <= width || (near.distance <= ask->reach && dot(near.on_a, ask->direction) > width / 2);
}

bool crm_neighbour_continues(surround *around, vec2 point, vec2 normal, float beyond) {
    inquiry ask = {
        .around = around, .test = continues, .point = point, .direction = normal, .reach = beyond + around->width};
    return any_neighbour(&ask, beyond);
}

static bool holds(inquiry *ask, const placed_piece *neighbour) {
    return has_inside(&neighbour->piece) && is_within_reach(ask, neighbour);
}

bool crm_neighbour_holds(surround *around, vec2 point) {
    inquiry ask = {.around = around, .test = holds, .point = point, .reach = around->width / 2};
    return any_neighbour(&ask, max_float(crm_point_distance(around->placed, point).distance, 0));
}

typedef struct flush_search {
    inquiry ask; // first, so that a test can find the rest
    vec2 runs;   // that are yet to be found
} flush_search;

// Whether a rectangle carries a face on for `run`. In the frame of its bounds, that face runs along y = 0 up to x = 0.
static bool carries_on(const surround *around, aabb bounds, float run) {
    return both_of(both_of(bounds.min.x <= around->width, bounds.max.x >= run),
                   both_of(fabsf(bounds.max.y) <= around->width, bounds.min.y <= -around->world->scale.near));
}

static bool note_flush(inquiry *ask, const placed_piece *neighbour) {
    flush_search *search = (flush_search *)ask;
    if (!is_sharp_rectangle(&neighbour->piece)) return false;
    // x is out of the face before the corner, and y out of the one after.
    const vec2 out = turn_right(ask->direction);
    const rotation frame = {out.x, out.y};
    const rotation turned = rotation_between(frame, neighbour->at.rotation);
    const vec2 corner = rotate(turned, neighbour->piece.vertices[0].point);
    const vec2 normal = rotate(turned, neighbour->piece.vertices[0].normal);
    const vec2 half = {fabsf(corner.x), fabsf(corner.y)};
    const float tilt = min_float(fabsf(normal.x), fabsf(normal.y));
    if (tilt * (half.x + half.y) > LEAST_RISE * ask->around->width) return false;
    const vec2 center = unrotate(frame, neighbour->at.position);
    const aabb bounds = {sub(center, half), add(center, half)};
    const aabb mirrored = {{bounds.min.y, bounds.min.x}, {bounds.max.y, bounds.max.x}};
    if (carries_on(ask->around, bounds, search->runs.x)) search->runs.x = 0;
    if (carries_on(ask->around, mirrored, search->runs.y)) search->runs.y = 0;
    return search->runs.x == 0 && search->runs.y == 0;
}

bool crm_neighbours_lie_flush(surround *around, vec2 corner, vec2 normal, vec2 runs) {
    flush_search search = {
        {.around = around, .test = note_flush, .point = corner, .direction = normal, .reach = around->width}, runs};
    return any_neighbour(&search.ask, 0);
}

// Notes how far along the direction a piece that holds the point extends.
static bool lengthens_travel(inquiry *ask, const placed_piece *neighbour) {
    const closest_points near = crm_point_distance(neighbour, ORIGIN);
    if (!(near.distance <= ask->reach) || neighbour->piece.kind == PIECE_ARC) return false;
    float extent = extent_along(neighbour, ORIGIN, ask->direction).max.x;
    if (extent <= max_float(ask->travel, ask->around->width)) return false;
    float run_up = extent + ask->around->width;
    cast_hit hit;
    // The ray can miss along a seam, where the extent is as good.
    if (crm_cast_ray(neighbour, scale(ask->direction, run_up), scale(ask->direction, -run_up), 1, &hit))
        extent = min_float(run_up * (1 - hit.fraction), extent);
    else if (near.distance > 0 && dot(near.normal, ask->direction) > LEAST_RISE)
        extent = 0;
    ask->travel = max_float(extent, ask->travel);
    return false;
}

float crm_distance_to_air(surround *around, vec2 point, vec2 direction, float limit) {
    inquiry ask = {.around = around, .test = lengthens_travel, .direction = direction, .reach = around->width};
    placed_piece own = *around->placed;
    own.at.position = sub(own.at.position, point);
    lengthens_travel(&ask, &own);
    float distance = ask.travel;
    for (uint32_t crossed = 0; crossed < MOST_PARTS_CROSSED && ask.met < MOST_PARTS_MET && distance < limit;
         crossed++) {
        ask.point = add_scaled(point, direction, distance);
        ask.travel = 0;
        any_neighbour(&ask, distance);
        if (ask.travel <= around->width) return distance;
        distance += ask.travel;
    }
    return FLT_MAX;
}
