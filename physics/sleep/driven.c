#include "physics/sleep/driven.h"

#include "physics/contacts/closing.h"
#include "physics/joints/joints.h"
#include "physics/motion/motion.h"

// The share of the speed asked for at which a body counts as keeping up.
#define KEEPING_UP 0.5F

static bool keeps_up(float speed, float asked) { return asked > 0 && speed >= KEEPING_UP * asked; }

static bool rouse(carom_world *world, uint32_t row) {
    mover *own = &world->state.movers.items[row];
    bool ready = row_is_dynamic(world, row) && own->timer >= TIME_TO_SLEEP;
    if (!ready) return false;
    own->timer = 0;
    own->is_fidget = false;
    return true;
}

static float relative_speed(const carom_world *world, uint32_t row_a, uint32_t row_b) {
    return length(sub(world->state.velocities.items[row_b].linear, world->state.velocities.items[row_a].linear));
}

// Of the two bodies where they touch, since a ball keeps up with a belt mostly by turning.
static float speed_at_contact(const carom_world *world, const part_pair *pair, const contact_constraint *contact) {
    const body_row *velocities = world->state.velocities.items;
    return length(closing_velocity(contact, 0, velocities[pair->row_a], velocities[pair->row_b]));
}

// A drive keeps its spin in its angular motor, which is not enabled, and its velocity in its constraint.
static bool joint_is_driving(const carom_world *world, uint32_t row, uint32_t row_a, uint32_t row_b) {
    uint32_t joint = world->state.joint_links.items[row].joint;
    const joint_record *record = joint_at(world, joint);
    bool is_drive = record->kind == CAROM_DRIVE;
    for (carom_axis axis = CAROM_LINEAR; axis <= CAROM_ANGULAR; axis++) {
        carom_motor motor = record->axes[axis].motor;
        if ((motor.enabled || is_drive) && motor.speed != 0 &&
            keeps_up(fabsf(carom_joint_speed(world, joint_handle(world, joint), axis)), fabsf(motor.speed)))
            return true;
    }
    return is_drive &&
           keeps_up(relative_speed(world, row_a, row_b), length(world->state.joint_constraints.items[row].vector));
}

bool crm_has_running_motor(const step *now, const island *subject) {
    const carom_world *world = now->world;
    for (uint32_t i = 0; i < subject->body_count && subject->joint_count; i++) {
        const uint32_t body = body_in_row(world, now->scratch->members.items[subject->first_member + i]);
        for (uint32_t joint = body_at(world, body)->first_joint; joint != NO_INDEX;
             joint = next_joint_of(world, body, joint))
            for (carom_axis axis = CAROM_LINEAR; axis <= CAROM_ANGULAR; axis++) {
                const carom_motor motor = joint_at(world, joint)->axes[axis].motor;
                if (motor.enabled && motor.speed != 0 && joint_is_active(world, joint)) return true;
            }
    }
    return false;
}

static bool rouse_both(carom_world *world, uint32_t row_a, uint32_t row_b) {
    bool roused = rouse(world, row_a);
    return rouse(world, row_b) || roused;
}

// Whether its centre of mass moves, and at the rate that it slows would go more than NEAR_DISTANCE yet.
static bool is_coasting(const step *now, const island *subject) {
    const carom_world *world = now->world;
    dvec2 first = {0, 0};
    dvec2 last = {0, 0};
    double total = 0;
    for (uint32_t i = subject->first_row; i < subject->first_row + subject->body_count; i++) {
        const uint32_t row = now->scratch->mover_rows.items[i];
        const double mass = (double)world->state.details.items[row].mass;
        first = dvec_add_scaled(first, widen(now->scratch->start_velocities.items[i].linear), mass);
        last = dvec_add_scaled(last, widen(world->state.velocities.items[row].linear), mass);
        total += mass;
    }
    const float speed = (float)(dvec_length(last) / total);
    const float slowing = ((float)(dvec_length(first) / total) - speed) / now->dt;
    return speed > FREE_RESTING_SPEED * world->scale.unit && square(speed) > slowing * world->scale.near;
}

// Nothing would ever stop bodies that hold on to nothing else, any more than it would a free one. Those of a heap
// tremble, so a heap is adrift only if it moves as a whole.
static bool rouse_if_adrift(const step *now, const island *subject) {
    carom_world *world = now->world;
    const uint32_t *rows = now->scratch->mover_rows.items + subject->first_row;
    const float resting = FREE_RESTING_SPEED * world->scale.unit;
    if (subject->anchor_count) return false;
    if (!subject->joint_count && !is_coasting(now, subject)) return false;
    bool roused = false;
    for (uint32_t i = 0; i < subject->body_count; i++)
        if (length(world->state.velocities.items[rows[i]].linear) > resting) roused |= rouse(world, rows[i]);
    return roused;
}

bool crm_rouse_driven_bodies(const step *now) {
    carom_world *world = now->world;
    const world_state *state = &world->state;
    bool roused = false;
    for (uint32_t i = 0; i < now->scratch->islands.count; i++)
        roused |= rouse_if_adrift(now, &now->scratch->islands.items[i]);
    for (uint32_t i = 0; i < state->tally.active_joints; i++) {
        uint32_t row_a = mover_row(world, state->joint_links.items[i].body_a);
        uint32_t row_b = mover_row(world, state->joint_links.items[i].body_b);
        if (joint_is_driving(world, i, row_a, row_b)) roused |= rouse_both(world, row_a, row_b);
    }
    for (uint32_t i = 0; i < state->tally.awake_pairs; i++) {
        const part_pair *pair = &state->pairs.items[i];
        float belt = pair->flags & PAIR_SOLID ? fabsf(state->contacts.items[i].conveyor_speed) : 0;
        if (belt > 0 && keeps_up(speed_at_contact(world, pair, &state->contacts.items[i]), belt))
            roused |= rouse_both(world, pair->row_a, pair->row_b);
    }
    return roused;
}
