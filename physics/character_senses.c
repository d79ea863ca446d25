#include "physics/character_senses.h"
#include "physics/one_way.h"
#include "physics/proxies.h"
#include "physics/seams.h"
#include "physics/seams_face.h"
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
// In skins. A sweep looks this much farther than it will go, since the skin arrives before the shell.
#define LOOK_AHEAD 4.0F

enum {
    MOST_PASSING = 8,
    MOST_ARCS = 1024, // enough for a whole turn at 250 length units from the axle
};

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

// Any steps before the last are taken to have been like it.
static body_row motion_since_last_move(const character_senses *senses, const part *subject) {
    const body_row motion = crm_whole_motion(senses->world, subject->body);
    if (is_still(motion)) return motion;
    const float steps = senses->age / senses->world->state.tally.whole_dt;
    return (body_row){scale(motion.linear, steps), motion.angular * steps, 0};
}

vec2 crm_part_travel(const character_senses *senses, const part *subject, dvec2 point) {
    const body_row motion = motion_since_last_move(senses, subject);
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
                                  .pieces = {.a = window.placed, .b = shell, .tolerance = world->scale.touch}};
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

static probe shell_at(const character_senses *senses, dvec2 position) {
    probe shell = senses->shell;
    shell.origin = displace(position, senses->offset);
    return shell;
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

// The time since the last move as one part saw it: the part stays where it is now, and the character goes round it.
typedef struct passage {
    const character_senses *senses;
    uint32_t part;
    dvec2 center;    // of the part's body
    body_row motion; // of that body
    vec2 arm;        // from that centre to the shell
    vec2 approach;   // how far the shell has gone, less how far the centre has
} passage;

static passage passage_of(const character_senses *senses, uint32_t index, dvec2 from, dvec2 to) {
    const part *subject = part_at(senses->world, index);
    const dvec2 center = senses->world->state.poses.items[subject->row].center;
    body_row motion = motion_since_last_move(senses, subject);
    // One turn sweeps all that more would.
    motion.angular = clamp_float(motion.angular, -2 * PI, 2 * PI);
    const vec2 arm = add(difference(to, center), senses->offset);
    return (passage){senses, index, center, motion, arm, sub(difference(to, from), motion.linear)};
}

// `ago` is a share of the passage: 1 at the last move, and 0 now.
static rotation turn_since(const passage *path, float ago) {
    return crm_rotation(crm_wrap_angle((double)(path->motion.angular * ago)));
}

static vec2 arm_at(const passage *path, float ago) {
    return rotate(turn_since(path, ago), add_scaled(path->arm, path->approach, -ago));
}

// Each arc is swept as its chord, which cuts in toward the axle. There are enough that none cuts through the skin: a
// chord that turns by `angle` ends radius * angle^2 / 2 inside the tangent at its start.
static uint32_t count_arcs(const passage *path) {
    const float radius = length(path->arm) + length(path->approach);
    const float needed = fabsf(path->motion.angular) * sqrtf(radius / path->senses->skin);
    return needed < MOST_ARCS ? 1 + (uint32_t)needed : MOST_ARCS;
}

// Whether the part runs into the character between two times. The normal is as it was at the second.
static bool meets_on_arc(const passage *path, float from_ago, float to_ago, obstacle *found) {
    const character_senses *senses = path->senses;
    const part *target = part_at(senses->world, path->part);
    const rotation turn = turn_since(path, to_ago);
    const vec2 start = arm_at(path, from_ago);
    const vec2 way = sub(arm_at(path, to_ago), start);
    search query = {.senses = senses,
                    .tester = piece_probe(senses->shell.piece, displace(path->center, start), turn),
                    .direction = normalize_or(way, way),
                    .span = length(way),
                    .best.fraction = 1};
    // The shell is turned as at the end of the arc, and so may seem to have begun within the part.
    probe_result met;
    if (!heeded_part(&query, path->part) ||
        !(feel_distance(&query, target, 0, &met) || feel_cast(&query, target, &met)))
        return false;
    visit_near(&query, 0, note_passing);
    const float distance = met.distance + (1 - met.fraction) * dot(way, met.normal) - 0.5F * senses->skin;
    *found = (obstacle){path->part, met.point, unrotate(turn, met.normal), distance};
    return opposes(&query, target, &met);
}

static vec2 whole_push(const overtaker *found) {
    return add_scaled(found->earlier_push, found->contact.normal, -found->contact.distance);
}

// Each arc starts where those before have pushed the character, so a graze moves it no more than a graze should.
static overtaker follow_passage(passage path, uint32_t arcs) {
    const vec2 arm = path.arm;
    overtaker found = {.contact.part = NO_INDEX};
    for (uint32_t left = arcs; left > 0; left--) {
        obstacle contact;
        if (!meets_on_arc(&path, (float)left / (float)arcs, (float)(left - 1) / (float)arcs, &contact)) continue;
        found = (overtaker){contact, whole_push(&found)};
        path.arm = add(arm, whole_push(&found));
    }
    return found;
}

typedef struct overtaking {
    const character_senses *senses;
    last_move last;
    dvec2 position;
    overtaker farthest;
} overtaking;

static bool keep_farthest_overtaker(void *context, uint32_t index) {
    overtaking *job = context;
    const character_senses *senses = job->senses;
    const carom_world *world = senses->world;
    const part *target = part_at(world, index);
    if (target->body == job->last.ground || row_is_dynamic(world, target->row) || follows_a_character(world, target))
        return true;
    const passage path = passage_of(senses, index, job->last.position, job->position);
    const uint32_t arcs = count_arcs(&path);
    const float travel = (float)arcs * length(sub(path.arm, arm_at(&path, 1 / (float)arcs)));
    const vec2 size = sub(senses->shell.bounds.max, senses->shell.bounds.min);
    if (!(travel >= min_float(size.x, size.y) / 4 && travel <= MOST_LENGTH)) return true;
    const overtaker found = follow_passage(path, arcs);
    if (length(whole_push(&found)) > length(whole_push(&job->farthest))) job->farthest = found;
    return true;
}

// A moving part's box holds the path that it has just taken, or of a split step the last piece.
bool crm_sense_overtaker(const character_senses *senses, last_move last, dvec2 position, overtaker *found) {
    overtaking job = {senses, last, position, {.contact.part = NO_INDEX}};
    const probe tester = shell_at(senses, position);
    const world_state *state = &senses->world->state;
    crm_grid_query(&state->grid, probe_box(&tester, state->tally.early_range), keep_farthest_overtaker, &job);
    *found = job.farthest;
    return found->contact.part != NO_INDEX;
}

// The first thing that a ray meets. It has no normal if the ray starts within it.
static bool feel_along(const character_senses *senses, dvec2 start, vec2 direction, float span, obstacle *found) {
    search query = {.senses = senses, .tester = point_probe(start), .direction = direction, .part = NO_INDEX};
    if (!sweep(&query, span)) return false;
    const vec2 normal = query.best.overlapped ? (vec2){0, 0} : query.best.normal;
    *found = (obstacle){query.part, query.best.point, normal, query.best.fraction * span};
    return true;
}

static vec2 inward_at(const obstacle *steep, vec2 up) {
    return cross(up, steep->normal) > 0 ? turn_right(up) : turn_left(up);
}

// A short ray comes down just beyond the corner.
bool crm_sense_ledge(const character_senses *senses, const obstacle *corner, vec2 up, vec2 *normal) {
    const float height = LOOK_AHEAD * senses->skin;
    const dvec2 start = displace(corner->point, add_scaled(scale(inward_at(corner, up), senses->skin), up, height));
    obstacle top;
    if (!feel_along(senses, start, negate(up), 2 * height, &top)) return false;
    *normal = top.normal;
    return true;
}

// Goes along a ray, and stops a skin short of what it meets.
static dvec2 follow_ray(const character_senses *senses, dvec2 start, vec2 direction, float span) {
    obstacle found;
    if (feel_along(senses, start, direction, span, &found)) span = max_float(found.distance - senses->skin, 0);
    return displace(start, scale(direction, span));
}

// Rays run just above the tangent: down to a floor, and up to a step above that. The last comes down from a little
// farther in, and finds whether the surface is still rising steeply there.
bool crm_sense_riser(const character_senses *senses, const obstacle *steep, vec2 up, float least_rise) {
    const vec2 inward = inward_at(steep, up);
    const float sine = -dot(steep->normal, inward);
    const vec2 uphill = add_scaled(scale(up, sine), inward, dot(steep->normal, up));
    const dvec2 start = displace(steep->point, scale(up, senses->skin));
    const float span = (senses->step_height + senses->skin) / sine;
    obstacle found;
    if (!feel_along(senses, start, negate(uphill), span, &found) || dot(found.normal, up) < least_rise) return false;
    const dvec2 top = follow_ray(senses, start, uphill, span - found.distance);
    const dvec2 beyond = follow_ray(senses, top, inward, LOOK_AHEAD * senses->skin);
    return !feel_along(senses, beyond, negate(up), span, &found) || dot(found.normal, up) >= least_rise ||
           dot(found.normal, inward) > 0;
}
