#include "physics/character/character_senses.h"
#include "physics/contacts/one_way.h"
#include "physics/pairs/proxies.h"
#include "physics/seams/seams.h"
#include "physics/seams/seams_face.h"
#include "physics/split_steps.h"

// A sine. Motion that heads into a surface by less is sliding along it.
#define GLANCING 1e-3F
// A cosine. A one-way surface stops only where it faces its way by this much, which lets a character in by its ends.
#define ONE_WAY_FACING 0.5F
// A cosine. What meets a character within this of straight above is on top of it.
#define OVERHEAD 0.9F
// A sine. Normals this alike are those of one face, though it be a little curved.
#define SAME_FACE 0.045F
// A sine. A floor bends by less over the width of a skin, as a hill of radius 5 does and the end of a plank does not.
#define FLAT 0.002F

enum { MOST_PASSING = 8 };

typedef struct search {
    const character_senses *senses;
    probe tester;
    vec2 direction; // of the motion; or up, in a search for intruders
    float span, least_rise;
    bool only_dynamic;
    uint32_t passing[MOST_PASSING]; // the one-way parts that the character is within
    uint32_t passing_count;
    uint32_t part; // the best so far, or NO_INDEX
    probe_result best;
} search;

vec2 crm_part_velocity(const carom_world *world, const part *subject, dvec2 point) {
    if (subject->row == STILL_ROW) return (vec2){0, 0};
    vec2 arm = difference(point, world->state.poses.items[subject->row].center);
    return velocity_at(world->state.velocities.items[subject->row], arm);
}

body_row crm_motion_since_last_move(const character_senses *senses, const part *subject) {
    const body_row motion = crm_whole_motion(senses->world, subject->body);
    if (is_still(motion)) return motion;
    const float steps = senses->age / senses->world->state.tally.whole_dt;
    return (body_row){scale(motion.linear, steps), motion.angular * steps, 0};
}

vec2 crm_part_travel(const character_senses *senses, const part *subject, dvec2 point) {
    const body_row motion = crm_motion_since_last_move(senses, subject);
    // No motion is taken to mean a teleport, as when a game corrects a platform's pose after each step. That wipes its
    // motion but not its velocity. A body that was truly at rest is told apart only by having no velocity either.
    if (is_still(motion)) return scale(crm_part_velocity(senses->world, subject, point), senses->age);
    const vec2 arm = difference(point, senses->world->state.poses.items[subject->row].center);
    return add(motion.linear, sub(arm, unrotate(crm_rotation(crm_wrap_angle((double)motion.angular)), arm)));
}

vec2 crm_sensed_lead(const character_senses *senses, const part *subject) {
    const world_state *state = &senses->world->state;
    const mover *own = &state->movers.items[subject->row];
    if (!follows_a_character(senses->world, subject) || !(own->flags & MOVER_TIMED)) return (vec2){0, 0};
    return scale(sub(state->velocities.items[subject->row].linear, state->details.items[subject->row].drift),
                 own->timer);
}

static float longest_lead(const character_senses *senses) { return senses->world->state.tally.longest_lead; }

static void visit_near(search *query, float reach, box_visitor *visit) {
    crm_query_parts(query->senses->world, probe_box(&query->tester, reach + longest_lead(query->senses)), visit, query);
}

static probe moved_back(probe tester, vec2 lead) {
    tester.origin = displace(tester.origin, negate(lead));
    return tester;
}

// A shell that has sunk into a surface of many parts may be nearest to leaving one of them by a seam. This gives it the
// way out of the whole surface instead, unless that is a leap of more than its own size.
static void leave_by_the_surface(const character_senses *senses, const probe *tester, const part *target,
                                 probe_result *result) {
    const carom_world *world = senses->world;
    if (!result->overlapped || tester->piece.kind == PIECE_NONE || !(target->flags & PART_ABUTS) ||
        part_is_one_way(world, target))
        return;
    const body_pose pose = pose_of(world, target->body);
    const float size = 2 * extent_of(tester->bounds);
    piece_window window;
    // The window's own edges must stay well out of reach.
    if (!crm_part_window(world, target, &pose, tester->origin, 2 * size, &window)) return;
    const placed_piece shell = {tester->piece, {{0, 0}, tester->rotation}};
    const part_meeting meeting = {.a = (uint32_t)(target - part_at(world, 0)),
                                  .b = NO_INDEX,
                                  .about = tester->origin,
                                  .pieces = {.a = window.placed, .b = shell, .tolerance = world->scale.touch},
                                  .filter = &senses->filter};
    manifold contact = crm_collide(&meeting.pieces);
    if (contact.gap > -senses->skin || !crm_bury_seams(world, &meeting, &contact) || !contact.count) return;
    const size_t deepest = nearest_of(&contact);
    if (contact.points[deepest].separation < -size) return;
    result->point = displace(meeting.about, on_surface(&contact, deepest));
    result->normal = contact.normal;
    result->distance = contact.points[deepest].separation;
}

static bool feel_distance(const search *query, const part *target, float reach, probe_result *result) {
    const vec2 lead = crm_sensed_lead(query->senses, target);
    const probe tester = moved_back(query->tester, lead);
    if (!crm_probe_distance(query->senses->world, &tester, target, max_float(reach, 0), result)) return false;
    leave_by_the_surface(query->senses, &tester, target, result);
    result->point = displace(result->point, lead);
    return result->distance <= reach;
}

static bool feel_cast(const search *query, const part *target, probe_result *result) {
    const vec2 lead = crm_sensed_lead(query->senses, target);
    const probe tester = moved_back(query->tester, lead);
    const vec2 delta = scale(query->direction, query->span);
    if (!crm_probe_cast(query->senses->world, &tester, delta, query->best.fraction, target, result)) return false;
    leave_by_the_surface(query->senses, &tester, target, result);
    result->point = displace(result->point, lead);
    return true;
}

// The part, unless the character pays it no heed.
static const part *heeded_part(const search *query, uint32_t index) {
    const character_senses *senses = query->senses;
    const part *target = part_at(senses->world, index);
    bool heeded = filter_takes(senses->world, &senses->filter, target) && target->body != senses->carrier &&
                  !(senses->dropping && part_is_one_way(senses->world, target)) &&
                  (!query->only_dynamic || row_is_dynamic(senses->world, target->row));
    return heeded ? target : NULL;
}

// How far a point of a part has come into the character along a direction since its last move. Ground that tilts as it
// sinks rises into one end of a flat foot, since it has carried the character down by the other.
static float rise_of(const character_senses *senses, const part *target, dvec2 point, vec2 direction) {
    float rise = dot(crm_part_travel(senses, target, point), direction);
    if (senses->underfoot != NO_INDEX && shape_at(senses->world, senses->underfoot)->body == target->body)
        rise -= min_float(dot(senses->carried, direction), 0);
    return max_float(rise, 0);
}

// A one-way surface that rose into the character since its last move has caught it, and is not being passed through.
// So has a part of it that only clips the edge of a foot, though the nearest way out of that one is sideways.
static bool is_being_passed(const search *query, const part *target, const probe_result *nearest) {
    const character_senses *senses = query->senses;
    const float touch = senses->world->scale.touch;
    if (nearest->distance >= -(touch + rise_of(senses, target, nearest->point, nearest->normal))) return false;
    const vec2 way = one_way_of(senses->world, target);
    const float rise = rise_of(senses, target, nearest->point, way);
    const probe before = moved_back(query->tester, add_scaled(crm_sensed_lead(senses, target), way, -rise));
    return rise == 0 || crm_probe_distance(senses->world, &before, target, -touch, &(probe_result){.distance = 0});
}

static bool note_passing(void *context, uint32_t index) {
    search *query = context;
    const carom_world *world = query->senses->world;
    const part *target = heeded_part(query, index);
    probe_result nearest;
    if (target && part_is_one_way(world, target) && feel_distance(query, target, 0, &nearest) &&
        is_being_passed(query, target, &nearest))
        query->passing[query->passing_count++] = index;
    return query->passing_count < MOST_PASSING;
}

static search open_search(const character_senses *senses, dvec2 position, vec2 direction) {
    search query = {.senses = senses, .tester = shell_at(senses, position), .direction = direction, .part = NO_INDEX};
    visit_near(&query, 0, note_passing);
    return query;
}

// A character on top of this one may learn a step late that their ground rises. It will climb clear in its own move.
// One that is deeper than that accounts for has not.
static bool is_rider(const search *query, const part *target, const probe_result *meeting) {
    if (!follows_a_character(query->senses->world, target)) return false;
    const float rise = length(query->senses->lift);
    probe_result nearest;
    return dot(meeting->normal, query->senses->lift) < -OVERHEAD * rise &&
           !(feel_distance(query, target, 0, &nearest) && nearest.distance < -rise);
}

// Whether a part has a face with this normal, to within the sine `bend`, at a point of its surface. The point may be at
// either end of the face, so a short ray comes down on each side of it.
static bool has_face(const character_senses *senses, const part *target, dvec2 point, vec2 normal, float bend) {
    const vec2 above = scale(normal, senses->skin);
    const vec2 sides[] = {turn_left(above), turn_right(above)};
    for (uint32_t i = 0; i < COUNT_OF(sides); i++) {
        const probe ray = point_probe(displace(point, add(above, sides[i])));
        probe_result hit;
        if (crm_probe_cast(senses->world, &ray, scale(above, -2), 1, target, &hit) && !hit.overlapped &&
            fabsf(cross(hit.normal, normal)) < bend)
            return true;
    }
    return false;
}

static bool is_trapdoor(const character_senses *senses, const part *target, dvec2 point) {
    const trapdoor *door = &senses->trapdoor;
    if (door->body == NO_INDEX) return false;
    const bool are_static = target->row == STILL_ROW && mover_row(senses->world, door->body) == STILL_ROW;
    return (target->body == door->body || are_static) &&
           fabsf(dot(difference(point, door->point), door->normal)) < senses->skin &&
           has_face(senses, target, point, door->normal, SAME_FACE);
}

// Whether a dropping character meets something less than a step below where it stood, or higher.
static bool is_near_trapdoor(const character_senses *senses, dvec2 point, vec2 up) {
    const trapdoor *door = &senses->trapdoor;
    return door->body != NO_INDEX && dot(difference(door->point, point), up) < senses->step_height + senses->skin;
}

static bool adjoins(const character_senses *senses, const part *passed, const part *target) {
    // A half-plane cannot be a probe, and no drop comes out beneath one.
    if (piece_of(senses->world, passed).kind == PIECE_PLANE) return false;
    const body_pose pose = pose_of(senses->world, passed->body);
    const probe tester = part_probe(senses->world, passed, &pose);
    return crm_probe_reaches(senses->world, &tester, target, senses->skin);
}

// A character within one piece of a one-way platform also passes what adjoins it: the rest of its shape, and the corner
// or round end at a seam with another. But a flat face of another shape, or the shape underfoot, is a floor on which
// that piece stands.
static bool is_passed_along_with(const character_senses *senses, const part *passed, const part *target,
                                 const probe_result *meeting) {
    if (target == passed) return true;
    const probe point = point_probe(meeting->point);
    return target->shape != senses->underfoot && crm_probe_reaches(senses->world, &point, passed, senses->skin) &&
           (target->shape == passed->shape || !has_face(senses, target, meeting->point, meeting->normal, FLAT));
}

static bool is_solid_at(const search *query, const part *target, const probe_result *meeting) {
    const character_senses *senses = query->senses;
    const carom_world *world = senses->world;
    if (is_rider(query, target, meeting)) return false;
    if (!part_is_one_way(world, target)) return true;
    const vec2 way = one_way_of(world, target);
    if (dot(way, meeting->normal) < ONE_WAY_FACING || is_trapdoor(senses, target, meeting->point)) return false;
    // A drop that ended on the next tread of a stair would leave the character standing within the stair.
    const bool is_next_tread = is_near_trapdoor(senses, meeting->point, way);
    for (uint32_t i = 0; i < query->passing_count; i++) {
        const part *passed = part_at(world, query->passing[i]);
        if (is_passed_along_with(senses, passed, target, meeting) || (is_next_tread && adjoins(senses, passed, target)))
            return false;
    }
    return true;
}

static bool opposes(const search *query, const part *target, const probe_result *meeting) {
    return dot(meeting->normal, query->direction) < -GLANCING && is_solid_at(query, target, meeting);
}

static void keep(search *query, uint32_t index, const probe_result *result) {
    query->part = index;
    query->best = *result;
}

static float keep_first_opposing(void *context, uint32_t index) {
    search *query = context;
    const part *target = heeded_part(query, index);
    probe_result result;
    if (target && feel_cast(query, target, &result) && opposes(query, target, &result)) keep(query, index, &result);
    return query->best.fraction;
}

static bool sweep(search *query, float span) {
    query->span = span;
    query->best.fraction = 1;
    probe wide = query->tester;
    wide.bounds = aabb_grow(wide.bounds, longest_lead(query->senses));
    crm_cast_through_parts(query->senses->world, &wide, scale(query->direction, span), 1, keep_first_opposing, query);
    return query->part != NO_INDEX;
}

static bool keep_nearest_opposing(void *context, uint32_t index) {
    search *query = context;
    const part *target = heeded_part(query, index);
    probe_result result;
    if (target && feel_distance(query, target, query->best.distance, &result) && opposes(query, target, &result))
        keep(query, index, &result);
    return true;
}

bool crm_sense_ahead(const character_senses *senses, dvec2 position, vec2 direction, float distance, obstacle *found) {
    search query = open_search(senses, position, direction);
    if (!sweep(&query, distance + LOOK_AHEAD * senses->skin)) return false;
    // A sweep may end on the corner of a seam as readily as on the surface beside it, but the surface is nearer.
    float reached = query.best.fraction * query.span;
    query.tester.origin = displace(query.tester.origin, scale(direction, reached));
    query.best.distance = 2 * senses->world->scale.touch;
    visit_near(&query, query.best.distance, keep_nearest_opposing);
    float too_far = (0.5F * senses->skin - query.best.distance) / -dot(query.best.normal, direction);
    *found = (obstacle){query.part, query.best.point, query.best.normal, reached - too_far};
    return found->distance < distance;
}

// The solver takes a surface that is near at the start of a step to be flat, though it may curve away from the path.
static bool keep_crossed_tangent(void *context, uint32_t index) {
    search *query = context;
    const part *target = heeded_part(query, index);
    probe_result result;
    if (target && feel_distance(query, target, query->senses->world->scale.near, &result) &&
        opposes(query, target, &result) && -dot(result.normal, query->direction) * query->span > result.distance)
        keep(query, index, &result);
    return query->part == NO_INDEX;
}

bool crm_sense_loose_body(const character_senses *senses, dvec2 from, dvec2 to) {
    const vec2 way = difference(to, from);
    if (length(way) < senses->world->scale.touch) return false;
    search query = open_search(senses, from, normalize_or(way, way));
    query.only_dynamic = true;
    if (!sweep(&query, length(way))) visit_near(&query, senses->world->scale.near, keep_crossed_tangent);
    return query.part != NO_INDEX;
}

static bool keep_deepest(void *context, uint32_t index) {
    search *query = context;
    const carom_world *world = query->senses->world;
    const part *target = heeded_part(query, index);
    probe_result result;
    if (target && feel_distance(query, target, query->best.distance, &result) &&
        (!row_is_dynamic(world, target->row) || dot(result.normal, query->direction) >= query->least_rise) &&
        is_solid_at(query, target, &result))
        keep(query, index, &result);
    return true;
}

bool crm_sense_intruder(const character_senses *senses, dvec2 position, vec2 up, float least_rise, obstacle *found) {
    search query = open_search(senses, position, up);
    query.least_rise = least_rise;
    query.best.distance = 0.5F * senses->skin - senses->world->scale.touch;
    visit_near(&query, query.best.distance, keep_deepest);
    *found = (obstacle){query.part, query.best.point, query.best.normal, query.best.distance - 0.5F * senses->skin};
    return query.part != NO_INDEX;
}

bool crm_sense_part(const character_senses *senses, uint32_t index, probe tester, vec2 way, probe_result *met) {
    search query = {.senses = senses,
                    .tester = tester,
                    .direction = normalize_or(way, way),
                    .span = length(way),
                    .best.fraction = 1};
    const part *target = heeded_part(&query, index);
    if (!target || !(feel_distance(&query, target, 0, met) || feel_cast(&query, target, met))) return false;
    visit_near(&query, 0, note_passing);
    return opposes(&query, target, met);
}

bool crm_sense_ray(const character_senses *senses, dvec2 start, vec2 direction, float span, obstacle *found) {
    search query = {.senses = senses, .tester = point_probe(start), .direction = direction, .part = NO_INDEX};
    if (!sweep(&query, span)) return false;
    const vec2 normal = query.best.overlapped ? (vec2){0, 0} : query.best.normal;
    *found = (obstacle){query.part, query.best.point, normal, query.best.fraction * span};
    return true;
}
