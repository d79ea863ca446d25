// A body that leaves the supported range is disabled and reported, and spoils no other. Those that were solved along
// with it have had a share of whatever threw it out, so their solve is undone: they stand still for the rest of the
// step, and keep the velocities that they had.
#include "physics/bodies/bodies.h"
#include "physics/events/events.h"
#include "physics/impacts/huddle.h"
#include "physics/islands/islands.h"
#include "physics/joints/joints.h"

// How many times the limit of speed or spin it is, and zero within range. A NaN counts as the most that a float holds.
static float excess_of(const carom_world *world, body_row velocity) {
    if (velocity_in_range(world, velocity)) return 0;
    if (!(fabsf(velocity.linear.x) + fabsf(velocity.linear.y) + fabsf(velocity.angular) <= FLT_MAX)) return FLT_MAX;
    float speed = max_float(fabsf(velocity.linear.x), fabsf(velocity.linear.y));
    return max_float(speed / (MOST_SPEED * world->scale.unit), fabsf(velocity.angular) / MOST_SPIN);
}

// The body to blame among several that went out of range together.
typedef struct culprit {
    uint32_t place; // in the caller's list, or NO_INDEX
    bool jointed;
    double guilt;
} culprit;

// A contact only passes on what a body has, while a joint can ask anything, so a jointed body is blamed first. Among
// those, the one that went farthest may only be the end of a whip, so what its joints ask of it counts as much.
static void accuse(const step *now, culprit *worst, uint32_t place, uint32_t body, float excess) {
    if (excess == 0) return;
    const carom_world *world = now->world;
    double demand = (double)crm_joint_demand(world, body, now->dt) + (double)world->scale.unit;
    culprit own = {place, body_has_joint(world, body), (double)excess * demand};
    if (own.jointed != worst->jointed ? own.jointed : own.guilt > worst->guilt) *worst = own;
}

// Islands

// A solver row, or NO_INDEX if the solver has thrown no body of the island out of range.
static uint32_t find_culprit(const step *now, const island *subject) {
    const carom_world *world = now->world;
    culprit worst = {.place = NO_INDEX};
    for (uint32_t row = subject->first_row; row < subject->first_row + subject->body_count; row++) {
        const uint32_t own = now->scratch->mover_rows.items[row];
        if (!(world->state.movers.items[own].flags & MOVER_LOST)) continue;
        body_row motion = now->scratch->motions.items[row];
        body_row mean = {scale(motion.linear, 1 / now->dt), motion.angular / now->dt, 0};
        float excess = max_float(excess_of(world, now->scratch->velocities.items[row]), excess_of(world, mean));
        accuse(now, &worst, row, body_in_row(world, own), excess);
    }
    // A joint that asks the impossible may throw out a neighbour before its own body.
    for (uint32_t i = 0; i < subject->body_count && worst.place != NO_INDEX; i++) {
        const uint32_t body = body_in_row(world, now->scratch->mover_rows.items[subject->first_row + i]);
        if (crm_joint_demand(world, body, now->dt) > MOST_SPEED * world->scale.unit * now->dt)
            accuse(now, &worst, subject->first_row + i, body, FLT_MAX);
    }
    return worst.place;
}

static void undo_solve(step *now, uint32_t solver_row, bool is_culprit) {
    world_state *state = &now->world->state;
    uint32_t row = now->scratch->mover_rows.items[solver_row];
    body_pose *pose = &state->poses.items[row];
    pose->center = displace(pose->center, negate(state->motions.items[row].linear));
    pose->angle -= (double)state->motions.items[row].angular;
    pose->rotation = crm_rotation(crm_wrap_angle(pose->angle));
    state->motions.items[row] = ZERO_ROW;

    body_row velocity = now->scratch->start_velocities.items[solver_row];
    bool lost = is_culprit || !velocity_in_range(now->world, velocity);
    state->velocities.items[row] = lost ? ZERO_ROW : velocity;
    mover *own = &state->movers.items[row];
    own->flags = (uint16_t)((own->flags & ~(MOVER_LOST | MOVER_ERRATIC)) | (lost ? MOVER_LOST : 0));
    own->timer = own->stress = 0;
    crm_unload_joints_of(now->world, body_in_row(now->world, row));
}

static bool is_undone(const step_scratch *scratch, uint32_t row) {
    uint32_t index = island_of_row(scratch, row);
    return index != NO_INDEX && scratch->islands.items[index].now.undone;
}

static void unload_undone_contacts(step *now) {
    world_state *state = &now->world->state;
    for (uint32_t i = 0; i < state->tally.awake_pairs; i++) {
        part_pair *pair = &state->pairs.items[i];
        if (!(pair->flags & PAIR_SOLID)) continue;
        if (!is_undone(now->scratch, pair->row_a) && !is_undone(now->scratch, pair->row_b)) continue;
        contact_constraint *contact = &state->contacts.items[i];
        contact->points[0].normal_force = contact->points[1].normal_force = 0;
        contact->points[0].separation = contact->points[1].separation = pair->gap;
        contact->friction_force = contact->rolling_torque = 0;
        pair->flags = (uint16_t)((pair->flags | PAIR_STALE) & ~PAIR_SETTLED);
    }
}

void crm_contain_losses(step *now) {
    if (!now->lost.value) return;
    for (uint32_t i = 0; i < now->scratch->islands.count; i++) {
        island *own = &now->scratch->islands.items[i];
        uint32_t blamed = find_culprit(now, own);
        own->now.undone = blamed != NO_INDEX;
        for (uint32_t row = own->first_row; own->now.undone && row < own->first_row + own->body_count; row++)
            undo_solve(now, row, row == blamed);
    }
    unload_undone_contacts(now);
}

// Huddles

// Mending an overlap in the last instant of a step can make a path absurdly fast, though the body is not.
static bool has_wild_path(const step *now, const huddle *group) {
    for (uint32_t i = 0; i < group->problem.body_count; i++) {
        if (group->seats[i].role != ROLE_MEMBER) continue;
        const path_leg *leg = &actor_in(now, &group->seats[i])->leg;
        if (!velocity_in_range(now->world, (body_row){leg_velocity(leg, leg->start + leg->duration), leg->spin, 0}))
            return true;
    }
    return false;
}

void crm_contain_huddle(step *now, huddle *group, const body_row *before) {
    culprit worst = {.place = NO_INDEX};
    for (uint32_t i = 0; i < group->problem.body_count; i++)
        if (group->seats[i].role != ROLE_FIXED)
            accuse(now, &worst, i, group->seats[i].body, excess_of(now->world, group->problem.velocities[i]));
    if (worst.place == NO_INDEX) {
        if (has_wild_path(now, group)) crm_hold_huddle(now, group, true);
        return;
    }
    for (uint32_t i = 0; i < group->problem.body_count; i++) {
        if (group->seats[i].role == ROLE_FIXED) continue;
        actor *subject = actor_in(now, &group->seats[i]);
        subject->velocity = group->problem.velocities[i] = before[i];
        subject->acceleration = ZERO_ROW;
        crm_unload_joints_of(now->world, group->seats[i].body);
    }
    crm_hold_huddle(now, group, true);
    now->world->state.movers.items[actor_in(now, &group->seats[worst.place])->row].flags |= MOVER_LOST;
    raise_flag(&now->lost);
}

// Retiring

// It is disabled even if there is no room for its event, since its contacts and joints may hold anything.
static void retire(step *now, uint32_t body) {
    carom_world *world = now->world;
    if (secure(now, crm_reserve_events(world, 1))) crm_report_body(world, CAROM_BODY_LOST, body);
    world->state.velocities.items[body_at(world, body)->row] = ZERO_ROW;
    crm_set_enabled(world, body, false);
    crm_unload_joints_of(world, body);
    api_call call = {.world = world, .function = "carom_world_step"};
    crm_fail(&call, CAROM_ERROR_LIMIT, "body %.0f left the supported range of position or speed, and was disabled",
             (double)body_handle(world, body).id);
}

void crm_retire_lost_bodies(step *now) {
    const carom_world *world = now->world;
    if (!now->lost.value) return;
    // Disabling a body fills its row from a later one.
    for (uint32_t row = awake_rows(world).begin; row < awake_rows(world).end;) {
        if (world->state.movers.items[row].flags & MOVER_LOST)
            retire(now, body_in_row(world, row));
        else
            row++;
    }
}
