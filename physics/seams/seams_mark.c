// The hints that let most contacts skip the search for seams. A hint that is set without need costs only time.
#include "narrowphase/distance.h"
#include "physics/pairs/proxies.h"
#include "physics/seams/seams.h"
#include "physics/seams/seams_surround.h"
#include "physics/shapes/part_edits.h"
#include "physics/shapes/tiles.h"

enum { ALL_HINTS = PART_ABUTS | PART_COVERED_FACES };

// In a heap of parts, those past this many get every hint unexamined. So does a part with more faces.
enum { MOST_EXAMINED = 64 };

// The boxes of an outline's slivers can all overlap. A shape with more parts than this is marked as a whole, and gets
// every hint unexamined if its parts meet more than MOST_EXAMINED others on average.
enum { MANY_PARTS = 256 };

// A thin neighbour that leaves the end of a face at more than this slope can stand between the face and a body.
#define SCREENING_SLOPE 0.1F

typedef struct marking {
    carom_world *world;
    uint32_t index;
    body_pose pose;
    uint32_t examined, visited;
    uint32_t later;    // how many parts of its shape after it are yet to be marked
    uint32_t hints;    // that the part has earned
    uint32_t openness; // that it has kept
    uint32_t stalled;  // a neighbour that must be judged again before the search goes on, or NO_INDEX
    bool is_outer;     // the parts of its own body are known already
} marking;

// As extent_along, for only so much of a polygon as lies beyond `level` along the direction.
static aabb extent_above(const placed_piece *shape, vec2 origin, vec2 direction, float level) {
    const piece *polygon = &shape->piece;
    const rotation axis = {direction.x, direction.y};
    const transform seen = transform_between((transform){origin, axis}, shape->at);
    const float core_level = level - polygon->radius;
    aabb bounds = {{FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX}};
    vec2 last = to_parent(seen, polygon->vertices[polygon->count - 1].point);
    for (uint32_t i = 0; i < polygon->count; i++) {
        const vec2 corner = to_parent(seen, polygon->vertices[i].point);
        if (corner.x > core_level) bounds = aabb_union(bounds, (aabb){corner, corner});
        if ((corner.x > core_level) != (last.x > core_level)) {
            const vec2 crossing = lerp(last, corner, (core_level - last.x) / (corner.x - last.x));
            bounds = aabb_union(bounds, (aabb){crossing, crossing});
        }
        last = corner;
    }
    return aabb_grow(bounds, polygon->radius);
}

static bool may_cover(const placed_piece *own, uint32_t face, const placed_piece *other, float width) {
    const piece_vertex *from = &own->piece.vertices[face];
    const piece_vertex *to = &own->piece.vertices[face + 1 < own->piece.count ? face + 1 : 0];
    const vec2 start = to_parent(own->at, from->point), normal = rotate(own->at.rotation, from->normal);
    aabb span = extent_along(other, start, normal);
    float height = span.max.x - own->piece.radius;
    if (height <= width || span.min.x - own->piece.radius > width) return false;
    // Beside a slanted cut, a neighbour lies under the face and rises only beyond its end.
    if (other->piece.kind == PIECE_POLYGON && other->piece.count > 2)
        span = extent_above(other, start, normal, own->piece.radius + LEAST_RISE * width);
    bool is_thin = other->piece.count == 2 || other->piece.kind == PIECE_ARC;
    float inset = is_thin && height > SCREENING_SLOPE * (span.max.y - span.min.y) ? -width : width;
    return span.max.y > inset && span.min.y < cross(from->normal, sub(to->point, from->point)) - inset;
}

static uint32_t hints_from(const part *subject, const placed_piece *own, const placed_piece *other, float width) {
    uint32_t hints = subject->flags | PART_ABUTS;
    if (!is_polygon(subject->kind) || (subject->flags & PART_HUGE) || subject->vertex_count > MOST_EXAMINED)
        return ALL_HINTS;
    for (uint32_t face = 0; face < own->piece.count; face++)
        if (!(hints & covered_flag(face)) && may_cover(own, face, other, width)) hints |= covered_flag(face);
    return hints;
}

static uint32_t full_openness(const part *subject) { return is_polygon(subject->kind) ? WHOLLY_OPEN : 0; }

// What is left of a part's openness beside a neighbour that touches it. Either may be huge, and is taken whole.
static uint32_t openness_beside(const carom_world *world, uint32_t openness, const part *own, const body_pose *own_pose,
                                const part *other, const body_pose *other_pose) {
    if (openness == 0) return 0;
    const placed_piece neighbour = place_piece(world, other, other_pose, pose_point(own_pose, own->center));
    const float width = seam_width(world);
    const float rounding = 16 * FLT_EPSILON * length(neighbour.at.position);
    const float clear = crm_point_distance(&neighbour, (vec2){0, 0}).distance - 2 * width - rounding;
    const float share = clear / max_float(length(piece_of(world, own).vertices[0].point), width);
    return min_index(openness, (uint32_t)(WHOLLY_OPEN * clamp_float(share, 0, 1)));
}

static void set_openness(carom_world *world, uint32_t index, uint32_t openness) {
    if (part_at(world, index)->openness != openness) edit_part(world, index)->openness = openness & WHOLLY_OPEN;
}

// Returns the hints that a neighbour earns, and adds to those of the part being marked.
static uint32_t examine(marking *mark, uint32_t other) {
    const carom_world *world = mark->world;
    const part *subject = part_at(world, mark->index), *neighbour = part_at(world, other);
    if (subject->kind == PIECE_PLANE && neighbour->kind == PIECE_PLANE) return 0;
    if (++mark->examined > MOST_EXAMINED && subject->kind != PIECE_PLANE) {
        mark->hints = ALL_HINTS;
        mark->openness = 0;
        set_openness(mark->world, other, 0);
        return ALL_HINTS;
    }
    float width = seam_width(world);
    body_pose pose = neighbour->body == subject->body ? mark->pose : pose_of(world, neighbour->body);
    part_meeting meeting;
    const placed_piece *a = &meeting.pieces.a, *b = &meeting.pieces.b;
    if (!crm_parts_meet(world, mark->index, &mark->pose, other, &pose, width, &meeting)) return 0;
    if (!(mark->hints & neighbour->flags & PART_ABUTS) && crm_distance(a, b).distance > width) return 0;
    mark->hints |= hints_from(subject, a, b, width);
    mark->openness = openness_beside(world, mark->openness, subject, &mark->pose, neighbour, &pose);
    set_openness(mark->world, other,
                 openness_beside(world, neighbour->openness, neighbour, &pose, subject, &mark->pose));
    return hints_from(neighbour, b, a, width);
}

// Whether the part has only now come to abut. A half-plane never does: it has no corner to bury.
static bool give_hints(carom_world *world, uint32_t index, uint32_t hints) {
    const part *subject = part_at(world, index);
    uint32_t gained = hints & ALL_HINTS & ~(uint32_t)subject->flags;
    if (!gained || subject->kind == PIECE_PLANE) return false;
    edit_part(world, index)->flags |= gained & ALL_HINTS;
    return gained & PART_ABUTS;
}

static bool mark_neighbour(void *context, uint32_t other) {
    marking *mark = context;
    const part *subject = part_at(mark->world, mark->index), *neighbour = part_at(mark->world, other);
    bool is_static = subject->place == PLACE_STATIC;
    mark->visited++;
    if (other - mark->index <= mark->later || (neighbour->body == subject->body ? mark->is_outer : !is_static) ||
        part_is_sensor(mark->world, neighbour))
        return true;
    if (!give_hints(mark->world, other, examine(mark, other))) return true;
    // Judging a part again changes the hashes of moving parts, so it cannot be done while those are being searched.
    if (is_static)
        crm_part_rejudge(mark->world, other);
    else
        mark->stalled = other;
    return is_static;
}

// Returns how many parts its box met.
static uint32_t mark_part(carom_world *world, uint32_t index, uint32_t later, bool is_outer) {
    const part *subject = part_at(world, index);
    marking mark = {.world = world,
                    .index = index,
                    .pose = pose_of(world, subject->body),
                    .later = later,
                    .hints = subject->flags,
                    .openness = is_outer ? subject->openness : full_openness(subject),
                    .stalled = NO_INDEX,
                    .is_outer = is_outer};
    aabb box = crm_proxy_box(world, subject);
    if (subject->place == PLACE_STATIC)
        crm_hash_query(&world->state.static_hash, box, mark_neighbour, &mark);
    else
        while (!crm_query_parts(world, box, mark_neighbour, &mark)) crm_part_rejudge(world, mark.stalled);
    set_openness(world, index, mark.openness);
    if (give_hints(world, index, mark.hints)) crm_part_rejudge(world, index);
    return mark.visited;
}

static bool give_all_hints(void *context, uint32_t index) {
    set_openness(context, index, 0);
    if (!part_is_sensor(context, part_at(context, index)) && give_hints(context, index, ALL_HINTS))
        crm_part_rejudge(context, index);
    return true;
}

// Gives every hint to the parts from `index` up to `end`, and to all that they could abut.
static void mark_unexamined(carom_world *world, uint32_t index, uint32_t end) {
    if (part_at(world, index)->place != PLACE_STATIC) {
        FOR_EACH_PART(world, part_at(world, index)->body, own) {
            if (part_at(world, own)->place != PLACE_NOWHERE) give_all_hints(world, own);
        }
        return;
    }
    aabb box = crm_proxy_box(world, part_at(world, index));
    for (; index < end; index++) box = aabb_union(box, crm_proxy_box(world, part_at(world, index)));
    crm_hash_query(&world->state.static_hash, box, give_all_hints, world);
}

static void mark_shape(carom_world *world, const shape_record *shape, bool is_outer) {
    uint32_t index = shape->first_part;
    uint32_t end = index + shape->part_count;
    for (uint64_t visited = 0; index < end && visited <= (uint64_t)MOST_EXAMINED * shape->part_count; index++)
        visited += mark_part(world, index, end - index - 1, is_outer);
    if (index < end) mark_unexamined(world, index, end);
}

static bool is_whole_body(const shape_record *shape) {
    return shape->part_count == 1 && shape->next == NO_INDEX && shape->previous == NO_INDEX;
}

static void mark_seams(carom_world *world, uint32_t index, bool is_outer) {
    const part *subject = part_at(world, index);
    uint32_t type = body_at(world, subject->body)->type;
    if (type == CAROM_DYNAMIC || part_is_sensor(world, subject)) return;
    const shape_record *shape = shape_at(world, subject->shape);
    if (type == CAROM_KINEMATIC && is_whole_body(shape)) {
        set_openness(world, index, full_openness(subject));
        return;
    }
    // Except in a tile map, a shape's parts are placed together and in order.
    if (shape->part_count <= MANY_PARTS || is_tile_map(world, subject->shape))
        mark_part(world, index, 0, is_outer);
    else if (index == shape->first_part + shape->part_count - 1)
        mark_shape(world, shape, is_outer);
}

void crm_mark_seams(carom_world *world, uint32_t index) { mark_seams(world, index, false); }

// A part that is alone on its body starts afresh, and so gets back the openness that it lost elsewhere.
void crm_mark_outer_seams(carom_world *world, uint32_t index) {
    const part *subject = part_at(world, index);
    if (subject->place == PLACE_STATIC) mark_seams(world, index, !is_whole_body(shape_at(world, subject->shape)));
}
