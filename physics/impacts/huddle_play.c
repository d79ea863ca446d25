// Playing out a huddle: its impacts, and then either free flight to the end of the step or one short local step.
#include "physics/impacts/huddle_touches.h"
#include "physics/impacts/impact_rules.h"
#include "physics/impacts/landslide.h"
#include "physics/islands/islands.h"
#include "physics/motion/motion.h"

#include <string.h>

// A velocity that the end of a local step changes by this share has been cut off, not turned.
#define ABRUPT 0.25F
// Radians a second. A solve leaves as much on a body that cannot turn.
#define STILL_SPIN 0.001F
// The share of an overlap beyond half the slop that a local step mends.
#define MENDING 0.5F

// Joints are rigid in a local step: a soft hinge on its stop diverges when it is iterated against a contact. They mend
// their errors this many times a second, which is too slow for a long lever to turn it into a blow.
#define JOINT_MENDING_RATE 50.0F
// Length units or radians a second. A torn joint that contacts keep open would gain energy in every local step.
#define JOINT_MENDING_SPEED 2.0F

// A local step is cut this share short of a stop, unless the stop comes within as much of its start.
#define SHORT_OF_A_STOP 0.01F

// A lever that trembles on its stop can look as if it were about to meet it in every local step, however short. Past
// this effort none is cut, which leaves enough to finish the step.
enum { CUTTING_EFFORT = 200 };

// Where a member's forces alone would take it. A crowd's bodies have had theirs already.
static void fly(const step *now, const actor *subject, float duration, body_row *velocity) {
    if (!(now->world->state.movers.items[subject->row].flags & MOVER_CROWDED))
        *velocity = velocity_after_impact(now, subject->row, *velocity, duration);
}

static void release_members(step *now, const huddle *group) {
    float duration = now->dt - group->time;
    for (uint32_t i = 0; i < group->problem.body_count; i++) {
        if (group->seats[i].role != ROLE_MEMBER) continue;
        actor *subject = actor_in(now, &group->seats[i]);
        body_row first = group->problem.velocities[i];
        body_row last = first;
        fly(now, subject, duration, &last);
        vec2 acceleration = scale(sub(last.linear, first.linear), 1 / duration);
        body_row path = {first.linear, (first.angular + last.angular) / 2, 0};
        crm_reroute(now, subject, group->time, duration, path, acceleration);
        set_actor_velocities(subject, first, last, duration);
        subject->leaning = false;
    }
}

// Keeps the members' paths out of whatever they touch, without changing their velocities: out of a crowd's bodies,
// which keep their own paths; out of overlaps; and along the chord of a hollow arc, rather than its tangent.
// `haste` is how many times a second an overlap may be mended.
static void steer(const step *now, huddle *group, const substep *timing, float haste, body_row *paths) {
    const world_scale *scale = &now->world->scale;
    collision *problem = &group->problem;
    if (!problem->contact_count) return;
    body_row inverse_masses[COLLISION_BODIES];
    for (uint32_t i = 0; i < problem->body_count; i++) {
        const seat *place = &group->seats[i];
        // Steering would tear a joint, which is better only than being overrun while held.
        const bool may_stray = group->holding || !problem->joint_count || !body_has_joint(now->world, place->body);
        const bool steered = place->role == ROLE_MEMBER && may_stray;
        inverse_masses[i] = steered ? problem->inverse_masses[i] : ZERO_ROW;
        if (place->role == ROLE_FIXED) paths[i] = problem->velocities[i];
        if (place->role != ROLE_YIELDING) continue;
        const path_leg *leg = &actor_in(now, place)->leg;
        paths[i] = (body_row){leg_velocity(leg, group->time + timing->h / 2), leg->spin, 0};
    }
    for (uint32_t i = 0; i < problem->contact_count; i++) {
        collision_contact *contact = &problem->contacts[i];
        float bend = group->sources[i].bend;
        for (collision_point *point = contact->points; point < contact->points + contact->point_count; point++) {
            float gap = point->separation;
            float mend = min_float(MENDING * max_float(-gap - scale->slop / 2, 0) * timing->inverse_h,
                                   max_float(timing->push_speed, 4 * scale->slop * haste));
            // Turning can close a contact that is held still, so one that has got nowhere is made to open.
            if (group->stalled && contact->rank != RANK_BETWEEN_BODIES) mend += scale->slop * haste;
            point->least_speed = gap > scale->touch ? -gap * timing->inverse_h : mend;
            point->active |= point->separation <= scale->touch;
            if (bend == 0 || !contact->leaning) continue;
            const float inward = square(crm_slide_round_arc(group, i)) * bend * timing->h / 2;
            const float lift = inward * dot(group->sources[i].inward, contact->normal);
            // It aims a little deep, so as to be touching still at the next local step.
            point->least_speed = lift + min_float((-scale->touch - gap) * timing->inverse_h, max_float(mend, lift));
        }
    }
    // A body that has a way out of a press, and has got nowhere, would be overrun if the same solve were repeated.
    const bool is_wedged = group->stalled && problem->is_driven && !group->holding && group->jam == NO_JAM;
    crm_solve_paths(problem, paths, inverse_masses, is_wedged);
}

// Solves for the velocities that a local step of `h` moves the bodies by.
static substep solve_local_step(const step *now, huddle *group, const body_row *first, float h, body_row *paths) {
    collision *problem = &group->problem;
    substep timing = crm_make_substep(now->world, h, 1);
    timing.joint = (softness){.bias_rate = JOINT_MENDING_RATE, .mass_scale = 1};
    timing.mending_speed = JOINT_MENDING_SPEED;
    timing.trust = 0;
    for (uint32_t i = 0; i < problem->body_count; i++) {
        problem->velocities[i] = first[i];
        if (group->seats[i].role == ROLE_MEMBER) fly(now, actor_in(now, &group->seats[i]), h, &problem->velocities[i]);
    }
    if (group->has_bend) crm_lean_into_arcs(group, first, h);
    crm_solve_leaning(problem, &timing);
    for (uint32_t i = 0; i < problem->body_count; i++) paths[i] = problem->velocities[i];
    return timing;
}

// A body whose joint reaches its limit within a local step moves at one speed and ends at another. Returns the share of
// the step that it would take to get there at full speed, or infinity if none of the `seats`, which are bits, stops.
static float share_before_stop(const huddle *group, uint64_t seats) {
    const body_row *first = group->first;
    const body_row *paths = group->paths;
    float share = INFINITY;
    for (uint32_t i = 0; i < group->problem.body_count; i++) {
        if (!(seats >> i & 1)) continue;
        body_row last = group->problem.velocities[i];
        float spin = fabsf(paths[i].angular);
        float speed = length(paths[i].linear);
        if (fabsf(paths[i].angular - last.angular) > ABRUPT * spin + STILL_SPIN)
            share = min_float(share, spin < fabsf(first[i].angular) ? spin / fabsf(first[i].angular) : 1);
        else if (length(sub(paths[i].linear, last.linear)) > ABRUPT * speed + group->problem.touch)
            share = min_float(share, speed < length(first[i].linear) ? speed / length(first[i].linear) : 1);
    }
    return share;
}

// Bodies that yield take their share of a local step at once. The members must take the opposite at once too, or its
// rest would be lost if they were gathered again before the end. Returns the velocity that gives them that momentum;
// or none if the level or a lock bears some of it.
static vec2 recoil_from_yielding(const huddle *group) {
    const collision *problem = &group->problem;
    vec2 momentum = {0, 0};
    float members = 0;
    for (uint32_t i = 0; i < problem->body_count; i++) {
        const vec2 inverse = problem->inverse_masses[i].linear;
        if (inverse.x == 0 || inverse.y == 0) return (vec2){0, 0};
        if (group->seats[i].role == ROLE_MEMBER)
            members += 1 / inverse.x;
        else
            momentum = add_scaled(momentum, sub(group->first[i].linear, problem->velocities[i].linear), 1 / inverse.x);
    }
    return scale(momentum, 1 / members);
}

static void take_local_step(step *now, huddle *group, bool has_yielding) {
    collision *problem = &group->problem;
    body_row *first = group->first;
    body_row *paths = group->paths;
    for (uint32_t i = 0; i < problem->body_count; i++) first[i] = problem->velocities[i];
    substep timing = solve_local_step(now, group, first, crm_local_step_length(now, group), paths);
    const uint64_t levers = crm_stopped_levers(problem);
    if (problem->joint_count) crm_relax_leaning(problem, paths, &timing);
    const bool is_steady = !problem->joint_count || share_before_stop(group, UINT64_MAX) > 1;
    // The local step is cut just short of a stop, which then comes as an impact that a ball can bounce from. The
    // stops of a chain are soft, and a ragdoll would meet one in nearly every local step, so only a lever's count.
    const float share = levers ? share_before_stop(group, levers) : INFINITY;
    bool may_cut = !group->stalled && actor_in(now, &group->seats[0])->effort < CUTTING_EFFORT;
    const bool is_cut = share <= 1 && share > SHORT_OF_A_STOP && may_cut && !crm_is_caught_in_landslide(now, group);
    if (is_cut) timing = solve_local_step(now, group, first, (1 - SHORT_OF_A_STOP) * share * timing.h, paths);
    const bool is_last = timing.h == now->dt - group->time;
    if (is_last) crm_cap_stored_forces(now, group, timing.inverse_h);
    if (group->has_bend) crm_note_arc_forces(now, group, timing.h);
    // Moving at the mean of the first and the last velocity is exact under a steady force.
    for (uint32_t i = 0; i < problem->body_count && is_steady; i++)
        paths[i] =
            (body_row){lerp(first[i].linear, paths[i].linear, 0.5F), (first[i].angular + paths[i].angular) / 2, 0};
    steer(now, group, &timing, min_float(timing.inverse_h, MOST_LOCAL_STEPS / now->dt), paths);

    const vec2 recoil = has_yielding ? recoil_from_yielding(group) : (vec2){0, 0};
    actor *leader = actor_in(now, &group->seats[0]);
    for (uint32_t i = 0; i < problem->body_count; i++) {
        if (group->seats[i].role != ROLE_MEMBER) continue;
        actor *subject = actor_in(now, &group->seats[i]);
        crm_reroute(now, subject, group->time, timing.h, paths[i], (vec2){0, 0});
        first[i].linear = add(first[i].linear, recoil);
        set_actor_velocities(subject, first[i], problem->velocities[i], timing.h);
        subject->leaning = true;
        subject->meets_stop = is_cut;
        subject->companion = leader->companion;
        leader->companion = group->seats[i].actor;
        if (!is_last) crm_call_actor(now, subject, group->time + timing.h, NO_INDEX);
    }
}

// A blow is too brief for drag or buoyancy, so it finds none of the mass that they add.
static void solve_with_true_masses(const step *now, huddle *group, const substep *timing) {
    collision *problem = &group->problem;
    body_row felt[COLLISION_BODIES];
    memcpy(felt, problem->inverse_masses, problem->body_count * sizeof *felt);
    for (uint32_t i = 0; i < problem->body_count; i++)
        if (group->seats[i].role != ROLE_FIXED)
            problem->inverse_masses[i] = now->world->state.inverse_masses.items[actor_in(now, &group->seats[i])->row];
    crm_solve_impacts(problem, timing);
    memcpy(problem->inverse_masses, felt, problem->body_count * sizeof *felt);
}

static void resolve_impacts(step *now, huddle *group) {
    substep timing = {0};
    if (group->problem.joint_count)
        timing = crm_make_substep(now->world, now->dt / (float)crm_substep_count(now->dt, 1), 1);
    if (group->has_bend) memcpy(group->first, group->problem.velocities, group->problem.body_count * sizeof(body_row));
    if (now->has_added_mass)
        solve_with_true_masses(now, group, &timing);
    else
        crm_solve_impacts(&group->problem, &timing);
    if (group->has_bend) crm_turn_with_arcs(group, group->first);
    crm_report_touches(now, group);
    if (group->problem.is_driven) crm_count_pumps(now, group);
    group->jam = crm_find_jam(now, group);
}

// Tells the next step's admission which pairs have landed, so that pressing them again is not taken for a new blow.
static void note_landings(const step *now, const huddle *group) {
    for (uint32_t i = 0; i < group->touches->count; i++) {
        const part_touch *where = &group->touches->items[i];
        part_pair *pair = &now->world->state.pairs.items[where->pair];
        if (is_leaning(group, where) && !(pair->flags & PAIR_SOLID)) pair->drift = MANIFOLD_SPENT;
    }
}

void crm_play_huddle(step *now, huddle *group) {
    collision *problem = &group->problem;
    bool has_yielding = false;
    for (uint32_t i = 0; i < problem->body_count; i++) {
        has_yielding |= group->seats[i].role == ROLE_YIELDING;
        // A body that lands on a crowd joins it, and a full huddle becomes one, so that huddles on a growing pile stay
        // small.
        if (group->seats[i].role == ROLE_MEMBER && !problem->joint_count)
            actor_in(now, &group->seats[i])->crowded |= group->meets_crowd || group->member_count == MOST_MEMBERS;
    }
    const bool meets_stop = group->member_count && actor_in(now, &group->seats[0])->meets_stop;
    if (problem->contact_count || meets_stop) resolve_impacts(now, group);
    // Others would have to be gathered afresh, since those that are held pass through each other.
    if (group->jam == CRUSHED && group->member_count == 1 && !has_yielding && !problem->joint_count) {
        crm_hold_huddle(now, group, false);
        return;
    }
    const bool leaning = problem->contact_count && crm_find_leaning(problem, leaning_speed(now->world));
    if (leaning) note_landings(now, group);
    if (leaning || has_yielding || problem->joint_count)
        take_local_step(now, group, has_yielding);
    else
        release_members(now, group);

    for (uint32_t i = 0; i < problem->body_count && has_yielding; i++) {
        if (group->seats[i].role != ROLE_YIELDING) continue;
        actor *subject = actor_in(now, &group->seats[i]);
        body_row before = actor_velocity(subject, group->time);
        subject->velocity.linear = add(subject->velocity.linear, sub(problem->velocities[i].linear, before.linear));
        subject->velocity.angular += problem->velocities[i].angular - before.angular;
    }
}

void crm_hold_huddle(step *now, huddle *group, bool pinned) {
    collision *problem = &group->problem;
    float duration = now->dt - group->time;
    body_row paths[COLLISION_BODIES];
    for (uint32_t i = 0; i < problem->body_count; i++) paths[i] = ZERO_ROW;
    if (!pinned) {
        substep timing = crm_make_substep(now->world, duration, 1);
        // What meets a held body takes its path for its velocity, so it mends no faster than in a whole step.
        steer(now, group, &timing, 1 / now->dt, paths);
    }
    for (uint32_t i = 0; i < problem->body_count; i++) {
        if (group->seats[i].role != ROLE_MEMBER) continue;
        actor *subject = actor_in(now, &group->seats[i]);
        crm_reroute(now, subject, group->time, duration, paths[i], (vec2){0, 0});
        subject->velocity = problem->velocities[i];
        subject->acceleration = ZERO_ROW;
        now->world->state.tally.last_step.held_bodies += !subject->held;
        subject->held = true;
        subject->pinned = pinned;
        subject->overrunner = pinned ? NO_INDEX : crm_find_overrunner(group, i, paths);
    }
}
