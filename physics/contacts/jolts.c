#include "physics/contacts/jolts.h"

#include "physics/contacts/admission.h"
#include "physics/pairs/pair_walks.h"

// Seconds, and longer than a step.
#define LYING_TIME 0.1F

bool crm_is_lying_still(const carom_world *world, uint32_t body) {
    const uint32_t row = mover_row(world, body);
    const mover *own = &world->state.movers.items[row];
    if (!row_is_dynamic(world, row) || (own->flags & MOVER_CROWDED)) return false;
    return row_is_sleeper(world, row) || ((own->flags & MOVER_CONSTRAINED) && own->timer > LYING_TIME);
}

typedef struct jolt {
    carom_world *world;
    body_row change;
} jolt;

static void jolt_pair(void *context, uint32_t index, uint32_t other) {
    const jolt *blow = context;
    world_state *state = &blow->world->state;
    part_pair *pair = &state->pairs.items[index];
    const uint32_t row = part_at(blow->world, other)->row;
    if (!(pair->flags & PAIR_SOLID) || is_with_level(pair) || (state->movers.items[row].flags & MOVER_CROWDED)) return;
    contact_constraint *contact = &state->contacts.items[index];
    const body_row a = other == pair->b ? blow->change : ZERO_ROW;
    const body_row b = other == pair->b ? ZERO_ROW : blow->change;
    float approach = 0;
    for (uint32_t point = 0; point < pair->point_count; point++)
        approach = max_float(approach, closing_speed(contact, point, a, b));
    if (approach <= ARRIVING_SPEED * blow->world->scale.unit) return;
    forget_contact_force(contact); // which admission takes for a pair that has yet to land
    pair->flags |= PAIR_STALE;
}

void crm_jolt_body(carom_world *world, uint32_t body, body_row before, body_row after) {
    jolt blow = {world, {sub(after.linear, before.linear), after.angular - before.angular, 0}};
    const float reach = world->state.inverse_masses.items[mover_row(world, body)].spare;
    if (length(blow.change.linear) + fabsf(blow.change.angular) * reach > ARRIVING_SPEED * world->scale.unit)
        crm_visit_pairs_in(world, parts_of_body(body), jolt_pair, &blow);
}

// They are found here, and not as they are edited, since one that was sent to a target stops by itself.
void crm_jolt_kinematic_bodies(step *now) {
    carom_world *world = now->world;
    const world_state *state = &world->state;
    const row_range rows = rows_of(world, LIST_KINEMATIC_AWAKE, LIST_KINEMATIC_AWAKE);
    if (!(state->tally.last_dt > 0)) return;
    const float rate = 1 / state->tally.last_dt;
    for (uint32_t row = rows.begin; row < rows.end; row++) {
        const body_row motion = state->motions.items[row];
        const body_row before = {scale(motion.linear, rate), motion.angular * rate, 0};
        crm_jolt_body(world, body_in_row(world, row), before, state->velocities.items[row]);
    }
}
