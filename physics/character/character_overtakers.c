#include "physics/character/character_overtakers.h"

enum { MOST_ARCS = 1024 }; // enough for a whole turn at 250 length units from the axle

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
    body_row motion = crm_motion_since_last_move(senses, subject);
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
    const rotation turn = turn_since(path, to_ago);
    const vec2 start = arm_at(path, from_ago);
    const vec2 way = sub(arm_at(path, to_ago), start);
    // The shell is turned as at the end of the arc, and so may seem to have begun within the part.
    const probe shell = piece_probe(senses->shell.piece, displace(path->center, start), turn);
    probe_result met;
    if (!crm_sense_part(senses, path->part, shell, way, &met)) return false;
    const float distance = met.distance + (1 - met.fraction) * dot(way, met.normal) - 0.5F * senses->skin;
    *found = (obstacle){path->part, met.point, unrotate(turn, met.normal), distance};
    return true;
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
