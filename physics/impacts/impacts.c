// The replay of impacts. The bodies that the main solve got wrong are taken back to the moment that it did, and played
// forward in order of time: gather what touches, resolve it, set new paths, and sweep those for the next impact.
// Everything else keeps the path that it has, and is pulled in only if it is hit.
#include "physics/contacts/contact_rules.h"
#include "physics/events/events.h"
#include "physics/impacts/huddle_touches.h"
#include "physics/impacts/impact_rules.h"
#include "physics/impacts/landslide.h"
#include "physics/impacts/sweeps.h"
#include "physics/impacts/whereabouts.h"
#include "physics/islands/islands.h"
#include "physics/motion/motion.h"
#include "physics/pairs/boxes.h"
#include "physics/pairs/pairs.h"
#include "physics/pairs/proxies.h"
#include "physics/seams/seams.h"

// In a step, at a pair that no sweep can watch.
#define MOST_LOOKS 32.0F

// Effort is counted in huddles. One that comes at the same moment as the last has got nowhere, and counts for more. So
// does one that is jammed, and one in a crowd, whose blows the next step spreads far more cheaply.
enum {
    ACTOR_EFFORT = 800,
    HOLDING_EFFORT = 128,
    STALLED_EFFORT = 16,
    LONE_EFFORT = 8, // beyond it a body may be rattling between two things, which are better taken together
    JAMMED_EFFORT = 200,
    CROWD_EFFORT = 32,
    NEIGHBOURS_TO_AN_EFFORT = 32,
    SOLVES_TO_AN_EFFORT = 256,
    WORLD_EFFORT = 16384,
    WORLD_EFFORT_A_BODY = 16,
};

enum { SWEEPS_AT_ONCE = 64 };

// Masses within this factor are alike.
#define ALIKE 1.5F
// A link of a crowd that changed its path would leave its joints behind, so it counts as this many times heavier. What
// is heavier still would tear them anyway, and is not held up.
#define LINK_WEIGHTING 256.0F

// These take rows.
static bool can_take_impact(const step *now, uint32_t row, uint32_t other) {
    if (!row_is_dynamic(now->world, row) || (flags_of_row(now, row) & MOVER_LOST)) return false;
    const actor *subject = actor_of_row(now, row);
    if (!subject || !subject->held) return true;
    if (subject->pinned || row_is_dynamic(now->world, other)) return false;
    return other == STILL_ROW || body_in_row(now->world, other) != subject->overrunner;
}

static bool is_link_of_a_crowd(const step *now, uint32_t row) {
    return (flags_of_row(now, row) & MOVER_CROWDED) && body_has_joint(now->world, body_in_row(now->world, row));
}

static float weight_of(const step *now, uint32_t row) {
    const float mass = now->world->state.details.items[row].mass;
    return is_link_of_a_crowd(now, row) ? LINK_WEIGHTING * mass : mass;
}

// In a crowd only one body of a pair changes its path: the lighter, or else the faster.
static bool gives_way(const step *now, uint32_t row, uint32_t other) {
    const float mass = weight_of(now, row);
    const float other_mass = weight_of(now, other);
    if (mass > ALIKE * other_mass || other_mass > ALIKE * mass) return mass < other_mass;
    return length_squared(crm_path_velocity(now, row, now->replay_time)) >=
           length_squared(crm_path_velocity(now, other, now->replay_time));
}

// A crowd's body is replayed without its joints. Between two links of one linkage that would tear the joints open, and
// their snapping shut would feed the next impact, so such a pair is left to the solver.
static bool within_a_linkage(const step *now, const part *a, const part *b) {
    const carom_world *world = now->world;
    return is_link_of_a_crowd(now, a->row) && body_has_joint(world, b->body) &&
           crm_island_of(world, a->row) == crm_island_of(world, b->row);
}

void crm_book_impact(step *now, uint32_t index, float time) {
    const part_pair *pair = &now->world->state.pairs.items[index];
    const part *a = part_at(now->world, pair->a);
    const part *b = part_at(now->world, pair->b);
    bool takes_a = can_take_impact(now, a->row, b->row);
    bool takes_b = can_take_impact(now, b->row, a->row);
    if (!(time < now->dt) || (!takes_a && !takes_b)) return;
    if (takes_a && takes_b && within_a_linkage(now, a, b)) return;
    if (takes_a && takes_b && (is_crowded(now, a->row) || is_crowded(now, b->row))) {
        takes_a = gives_way(now, a->row, b->row);
        takes_b = !takes_a;
    }
    // A rewound pair need not be touching, and so need not meet in one huddle: an erratic b gets its own.
    bool both = takes_a && takes_b && time == 0 && (flags_of_row(now, b->row) & MOVER_ERRATIC);
    crm_call_side(now, index, !takes_a, time);
    if (both) crm_call_side(now, index, true, time);
}

// The target of a pair that touches. A sweep sees the two parts without their neighbours, and would stop a body for
// good at a buried corner that is past the target already.
static float touching_target(const world_scale *scale, const huddle *group, const part_touch *where,
                             const part_pair *pair, float landing) {
    // It is looked at again in case it has become a real contact.
    if (where->is_buried && (pair->flags & PAIR_AWKWARD)) return min_float(where->gap, 0) - scale->slop;
    const bool pushes = where->contact != NO_INDEX;
    const bool parting = pushes && !is_leaning(group, where) && where->gap > -scale->touch;
    if (parting && !group->stalled) return landing;
    const float sinking = sinking_target(scale, pair, where->gap, landing);
    // Nothing steers jointed bodies apart, so two that are past the target already would be stopped there for good.
    const bool on_level = pushes && group->problem.contacts[where->contact].rank != RANK_BETWEEN_BODIES;
    if (group->stalled && group->problem.joint_count && !on_level) return min_float(sinking, where->gap - scale->slop);
    // A body that slides onto a part comes to be as deep in it as it is in the surface.
    return where->bare_gap > where->gap ? min_float(sinking, where->gap - 2 * scale->touch) : sinking;
}

// How far apart two parts are along the normal of a contact between their bodies; or infinity if it is between others.
static float gap_along_contact(const step *now, const huddle *group, const part_pair *pair,
                               const collision_contact *contact) {
    const carom_world *world = now->world;
    const uint32_t bodies[2] = {part_at(world, pair->a)->body, part_at(world, pair->b)->body};
    const bool is_reversed = !seat_serves(world, &group->seats[contact->a], bodies[0]);
    const seat *seats[2] = {&group->seats[is_reversed ? contact->b : contact->a],
                            &group->seats[is_reversed ? contact->a : contact->b]};
    body_pose poses[2];
    for (uint32_t side = 0; side < 2; side++) {
        if (!seat_serves(world, seats[side], bodies[side])) return INFINITY;
        poses[side] = seats[side]->body == bodies[side] ? seats[side]->pose : pose_of(world, bodies[side]);
    }
    return crm_gap_along(world, pair, (const body_pose *const[]){&poses[0], &poses[1]},
                         is_reversed ? negate(contact->normal) : contact->normal);
}

// The target of a pair at a seam that is yet to touch. If it only carries on a surface that a body leans on, reaching
// it is no impact, and the finer the tiles the more such appointments there would be.
static float oncoming_target(const step *now, const huddle *group, const part_pair *pair, float landing) {
    const carom_world *world = now->world;
    const collision *problem = &group->problem;
    // A shape that it may cross within the step is owed its begin.
    if ((pair->flags & PAIR_REPORTS) && map_get(&world->state.touches, touch_key(world, pair)) == NO_INDEX)
        return landing;
    for (uint32_t i = 0; i < problem->contact_count; i++) {
        if (!problem->contacts[i].leaning) continue;
        const float gap = gap_along_contact(now, group, pair, &problem->contacts[i]);
        if (fabsf(gap - min_float(group->sources[i].bare_gap, 0)) <= seam_width(world))
            return sinking_target(&world->scale, pair, gap, landing);
    }
    return landing;
}

// The distance at which a pair next needs attention, or minus infinity if it needs none.
static float next_target(const step *now, const huddle *group, uint32_t index) {
    const carom_world *world = now->world;
    const part_pair *pair = &world->state.pairs.items[index];
    uint32_t a = part_at(world, pair->a)->row;
    uint32_t b = part_at(world, pair->b)->row;
    // A body that has only just joined a crowd may not sink into the level yet: the next step would not expect it.
    const bool on_level = !row_is_dynamic(world, a) || !row_is_dynamic(world, b);
    bool crowded_a = on_level ? flags_of_row(now, a) & MOVER_CROWDED : is_crowded(now, a);
    bool crowded_b = on_level ? flags_of_row(now, b) & MOVER_CROWDED : is_crowded(now, b);
    bool may_yield = (crowded_a || crowded_b) && can_take_impact(now, a, b) && can_take_impact(now, b, a);
    float target = landing_target(pair, crowded_a, crowded_b, may_yield);
    const lobe_touches touches = crm_touches_of(now, group, index);
    if (!touches.lobes[0]) return pair->flags & PAIR_AWKWARD ? oncoming_target(now, group, pair, target) : target;
    if (may_yield) return -INFINITY;
    for (uint32_t i = 0; i < 2 && touches.lobes[i]; i++)
        target = min_float(target, touching_target(&world->scale, group, touches.lobes[i], pair, target));
    return target;
}

// The pairs of a huddle's members that are yet to be swept.
typedef struct sweep_list {
    uint32_t count;
    pair_sweep sweeps[SWEEPS_AT_ONCE];
} sweep_list;

static void book_hits(step *now, sweep_list *list) {
    crm_sweep_pairs(now, list->sweeps, list->count);
    for (const pair_sweep *sweep = list->sweeps; sweep < list->sweeps + list->count; sweep++)
        if (sweep->result.outcome != SWEEP_CLEAR) crm_book_impact(now, sweep->pair, sweep->result.time);
    list->count = 0;
}

// One sweep serves both lobes of an arc, and would stop at one that is being let through. So the other is looked at
// again before it can sink by half the body's thickness.
static void watch_lone_lobe(step *now, float time, uint32_t index) {
    const carom_world *world = now->world;
    const part *a = part_at(world, world->state.pairs.items[index].a);
    const part *b = part_at(world, world->state.pairs.items[index].b);
    path_leg rooms[2];
    const path_leg *of_a = stretch_at(now, a->row, time, rooms).leg,
                   *of_b = stretch_at(now, b->row, time, rooms + 1).leg;
    const body_row *masses = world->state.inverse_masses.items;
    const float speed = length(sub(leg_velocity(of_a, time), leg_velocity(of_b, time))) +
                        fabsf(of_a->spin) * masses[a->row].spare + fabsf(of_b->spin) * masses[b->row].spare;
    const float stride = max_float((a->kind == PIECE_ARC ? b : a)->thickness / 2, world->scale.near);
    if (speed * (now->dt - time) > stride)
        crm_book_impact(now, index, time + max_float(stride / speed, now->dt / MOST_LOOKS));
}

static void sweep_pair(step *now, const huddle *group, uint32_t index, sweep_list *list) {
    const carom_world *world = now->world;
    const part_pair *pair = &world->state.pairs.items[index];
    if (pair->flags & (PAIR_SENSOR | PAIR_VETOED)) return;
    const uint32_t second = pair->flags & PAIR_ARC ? pair_between(world, pair->a, pair->b, true) : NO_INDEX;
    if (second != NO_INDEX && ((pair->flags ^ world->state.pairs.items[second].flags) & PAIR_PASSING)) {
        watch_lone_lobe(now, group->time, index);
        return;
    }
    if (pair->flags & PAIR_PASSING) return;
    float target = next_target(now, group, index);
    if (target == -INFINITY) return;
    list->sweeps[list->count++] = (pair_sweep){.pair = index, .from = group->time, .target = target};
    if (list->count == SWEEPS_AT_ONCE) book_hits(now, list);
}

// Whether a body is a member that comes before `member`, and so has swept against it already.
static bool swept_before(const huddle *group, uint32_t member, uint32_t body) {
    for (uint32_t i = 0; i < member; i++)
        if (group->seats[i].body == body) return group->seats[i].role == ROLE_MEMBER;
    return false;
}

// Makes a part's box hold its new leg, with the pairs that this brings, and sweeps it against them.
static void sweep_part(step *now, const huddle *group, uint32_t member, uint32_t index, const path_end *path,
                       sweep_list *list) {
    const carom_world *world = now->world;
    const world_state *state = &world->state;
    if (part_at(world, index)->place != PLACE_AWAKE) return;
    const uint32_t proxy = part_at(world, index)->proxy;
    const proxy_bounds *bounds = &state->proxies.items[proxy];
    const aabb swept = crm_swept_box(now, bounds, path);
    const aabb box = state->grid.boxes.items[proxy];
    const uint32_t first_new = state->tally.awake_pairs;
    const neighbour_list neighbours =
        aabb_contains(box, swept) ? crm_neighbours_in(now, index, swept)
                                  : crm_outgrow_box(now, index, aabb_union(box, crm_roomy_box(now, bounds, path)));
    for (const paired_part *next = neighbours.begin; next < neighbours.end; next++) {
        const part *other = part_at(world, next->part);
        if (aabb_overlaps(swept, crm_proxy_box(world, other)) &&
            (next->pair >= first_new || !swept_before(group, member, other->body)))
            sweep_pair(now, group, next->pair, list);
    }
}

static void sweep_members(step *now, const huddle *group) {
    carom_world *world = now->world;
    sweep_list list;
    list.count = 0;
    crm_index_touches(now, group);
    for (uint32_t member = 0; member < group->problem.body_count; member++) {
        if (group->seats[member].role != ROLE_MEMBER) continue;
        path_leg leg = actor_in(now, &group->seats[member])->leg;
        float end = leg.start + leg.duration;
        float reach = group->problem.inverse_masses[member].spare;
        body_pose pose = crm_leg_pose(world, &leg, end);
        body_row motion = {sub(leg_position(&leg, end), leg.position), 0, swing_of(leg.spin * leg.duration, reach)};
        path_end path = {pose.center, pose.rotation, pose.local_center, motion, leg_velocity(&leg, end), leg.duration};
        FOR_EACH_PART(world, leg.body, index) sweep_part(now, group, member, index, &path, &list);
    }
    book_hits(now, &list);
}

// What hurries a member toward being held. It takes nothing from the effort of holding it.
static uint32_t surcharge(const step *now, const huddle *group, const actor *member) {
    if (member->effort >= ACTOR_EFFORT) return 0;
    bool in_crowd = now->world->state.movers.items[member->row].flags & MOVER_CROWDED;
    const uint32_t extras[] = {
        [NO_JAM] = in_crowd ? CROWD_EFFORT : 0, [JAMMED] = JAMMED_EFFORT, [CRUSHED] = ACTOR_EFFORT};
    return min_index(extras[group->jam], ACTOR_EFFORT - member->effort);
}

// Returns the effort that it took.
static uint32_t keep_appointment(step *now, actor *subject, float time, bool out_of_effort) {
    huddle group;
    uint32_t body = subject->leg.body;
    group.stalled = time == subject->last_call;
    if (group.stalled) subject->effort += STALLED_EFFORT;
    if (out_of_effort) subject->effort = max_index(subject->effort, ACTOR_EFFORT);
    // Whatever it has cost in others' huddles, a kinematic body must still be able to push it: also if it was held
    // there.
    subject->effort =
        subject->held ? max_index(subject->effort, ACTOR_EFFORT) : min_index(subject->effort, ACTOR_EFFORT);
    bool holding = subject->effort >= ACTOR_EFFORT;
    bool pinned = subject->effort >= ACTOR_EFFORT + HOLDING_EFFORT;

    bool is_lone = subject->effort < LONE_EFFORT && crm_gather_lone_bounce(now, subject, time, &group);
    bool gathered = is_lone || crm_gather_huddle(now, body, time, holding, &group);
    body_row before[COLLISION_BODIES];
    for (uint32_t i = 0; i < group.problem.body_count; i++) before[i] = group.problem.velocities[i];
    for (uint32_t i = 0; i < group.problem.body_count; i++)
        if (group.seats[i].role == ROLE_MEMBER) crm_call_company(now, group.seats[i].actor, time);
    if (!gathered || holding)
        crm_hold_huddle(now, &group, pinned || now->failed);
    else
        crm_play_huddle(now, &group);
    crm_contain_huddle(now, &group, before);
    sweep_members(now, &group);

    uint32_t effort = 1 + now->neighbours_seen / NEIGHBOURS_TO_AN_EFFORT + group.problem.solves / SOLVES_TO_AN_EFFORT;
    now->neighbours_seen = 0;
    crm_count_piling(now, &group);
    for (uint32_t member = 0; member < group.problem.body_count; member++) {
        if (group.seats[member].role != ROLE_MEMBER) continue;
        actor *own = actor_in(now, &group.seats[member]);
        own->effort += effort;
        own->effort += surcharge(now, &group, own);
        own->last_call = time;
    }
    return effort * group.member_count;
}

void crm_replay_impacts(step *now) {
    carom_world *world = now->world;
    step_scratch *scratch = now->scratch;
    scratch->actors.count = scratch->legs.count = scratch->queue.count = 0;
    uint32_t joint_bytes = min_index(world->state.joints.used, COLLISION_JOINTS) * crm_joint_kernels_scalar.batch_size;
    if (!secure(now, array_reserve(&world->memory, &scratch->batches, joint_bytes))) return;
    crm_find_first_impacts(now);
    if (scratch->queue.count) crm_forget_neighbours(now);
    crm_open_chains(now);

    row_range rows = awake_rows(world);
    uint64_t allowed = WORLD_EFFORT + (uint64_t)WORLD_EFFORT_A_BODY * (rows.end - rows.begin);
    uint64_t spent = 0;
    for (actor *subject = crm_next_actor(now); subject; subject = crm_next_actor(now)) {
        spent += keep_appointment(now, subject, now->replay_time, spent > allowed || now->failed);
        world->state.tally.last_step.impacts++;
    }
    crm_watch_for_landslide(now);
    if (scratch->actors.count) crm_dismiss_actors(now);
    world->state.tally.must_rebuild |= now->failed;
    world->state.tally.last_step.work += spent;
}
