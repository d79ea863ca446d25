#include "physics/impacts/actors.h"

#include "physics/harvest.h"
#include "physics/impacts/whereabouts.h"
#include "physics/islands/islands.h"
#include "physics/motion/motion.h"
#include "physics/pairs/pairs.h"

// The share of a step, at its end, in which floats can hardly tell moments apart. Its impacts wait for the next step.
#define LAST_SLIVER 1e-5F

// An appointment is for an actor; or, with this bit, for a side of a pair: twice the pair's index, and one more for b.
#define FOR_A_SIDE 0x80000000U

// How the body's velocity went through the step, as far as the main solve tells.
static void recall_velocity(const step *now, actor *subject) {
    const world_state *state = &now->world->state;
    uint32_t flags = state->movers.items[subject->row].flags;
    body_row last = state->velocities.items[subject->row];
    if (flags & MOVER_CROWDED) {
        // A crowd is not rewound: its bodies have had all of this step's forces, and keep them.
        subject->velocity = last;
        return;
    }
    if (flags & MOVER_CONSTRAINED) {
        body_row first = now->scratch->start_velocities.items[now->scratch->solver_row_of.items[subject->row]];
        subject->velocity = first;
        subject->acceleration.linear = scale(sub(last.linear, first.linear), 1 / now->dt);
        subject->acceleration.angular = (last.angular - first.angular) / now->dt;
        subject->leaning = true;
        return;
    }
    float spin_up = 2 * (last.angular * now->dt - state->motions.items[subject->row].angular) / square(now->dt);
    subject->velocity = (body_row){subject->leg.velocity, last.angular - spin_up * now->dt, 0};
    subject->acceleration = (body_row){subject->leg.acceleration, spin_up, 0};
}

// Within reserved room.
static actor *add_actor(step *now, uint32_t row, path_leg leg) {
    step_scratch *scratch = now->scratch;
    mover *own = &now->world->state.movers.items[row];
    own->flags = (uint16_t)((own->flags & ~MOVER_BOUNCED) | MOVER_REPLAYED);
    scratch->actor_of.items[row] = scratch->actors.count;
    actor *subject = &scratch->actors.items[scratch->actors.count++];
    *subject = (actor){.leg = leg,
                       .turned = -now->world->state.motions.items[row].angular,
                       .due = INFINITY,
                       .last_call = -1,
                       .row = row,
                       .last_leg = NO_INDEX,
                       .companion = scratch->actor_of.items[row],
                       .crowded = own->flags & MOVER_CROWDED};
    return subject;
}

// A bounce that is in the past stands. One that is yet to come may never happen now, and becomes an appointment.
static void take_over_side(step *now, const bounce *played, uint32_t pair, const bounce_side *side) {
    const path_leg *legs = now->world->state.legs.items + side->first_leg;
    actor *subject = add_actor(now, side->row, legs[0]);
    if (played->time > now->replay_time) {
        subject->leg.duration = now->dt;
        subject->velocity = (body_row){side->first.linear, side->first.angular, 0};
        subject->acceleration = (body_row){legs[0].acceleration, side->first.spare, 0};
        subject->rerouted = true;
        crm_call_actor(now, subject, played->time, pair);
        return;
    }
    crm_reroute(now, subject, played->time, legs[1].duration, (body_row){legs[1].velocity, legs[1].spin, 0},
                legs[1].acceleration);
    set_actor_velocities(subject, side->parting, side->last, legs[1].duration);
}

// Makes actors of the bodies of a lone bounce, if the one in this row had one. False when memory runs out.
static bool take_over_bounce(step *now, uint32_t row) {
    step_scratch *scratch = now->scratch;
    if (!(now->world->state.movers.items[row].flags & MOVER_BOUNCED)) return true;
    if (!secure(now, array_reserve(&now->world->memory, &scratch->actors, scratch->actors.count + 2))) return false;
    bounce *played = bounce_of_row(now, row);
    if (played->time > now->replay_time) {
        played->reports = false;
        now->world->state.tally.last_step.impacts--;
    }
    crm_report_bounce(now, played);
    uint32_t pair = pair_between(now->world, played->sides[0].part, played->sides[1].part, false);
    if (pair != NO_INDEX) now->world->state.pairs.items[pair].flags |= PAIR_STALE; // its gap was for those paths
    for (const bounce_side *side = played->sides; side < played->sides + 2; side++)
        if (side->row != STILL_ROW) take_over_side(now, played, pair, side);
    return true;
}

actor *crm_actor_for(step *now, uint32_t body) {
    carom_world *world = now->world;
    step_scratch *scratch = now->scratch;
    if (!take_over_bounce(now, body_at(world, body)->row)) return NULL;
    actor *subject = actor_of_row(now, body_at(world, body)->row);
    if (subject) return subject;
    if (!secure(now, array_reserve(&world->memory, &scratch->actors, scratch->actors.count + 1))) return NULL;
    if (!row_is_awake(world, body_at(world, body)->row)) crm_wake_body(world, body);
    crm_apply_fields_if_woken(now, body_at(world, body)->row);
    subject = add_actor(now, body_at(world, body)->row, crm_plain_leg(world, body, now->dt));
    recall_velocity(now, subject);
    return subject;
}

// Files away the current leg, cut off at `time`.
static void close_leg(step *now, actor *subject, float time) {
    step_scratch *scratch = now->scratch;
    path_leg *leg = &subject->leg;
    float elapsed = time - leg->start;
    if (!(elapsed > 0)) return;
    leg->duration = elapsed;
    if (secure(now, array_append(&now->world->memory, &scratch->legs, (actor_leg){*leg, subject->last_leg})))
        subject->last_leg = scratch->legs.count - 1;
    vec2 position = leg_position(leg, time);
    float reach = now->world->state.inverse_masses.items[subject->row].spare;
    subject->travel += length(sub(position, leg->position)) + swing_of(leg->spin * elapsed, reach);
    subject->turned += leg->spin * elapsed;
    leg->rotation = advance_rotation(leg->rotation, leg->spin * elapsed);
    leg->position = position;
    leg->start = time;
}

void crm_reroute(step *now, actor *subject, float time, float duration, body_row velocity, vec2 acceleration) {
    close_leg(now, subject, time);
    subject->leg.duration = duration;
    subject->leg.velocity = velocity.linear;
    subject->leg.spin = velocity.angular;
    subject->leg.acceleration = acceleration;
    subject->rerouted = true;
    subject->due = INFINITY;
}

static bool join_queue(step *now, float time, uint32_t whom) {
    key_array *queue = &now->scratch->queue;
    if (!(time < (1 - LAST_SLIVER) * now->dt) ||
        !secure(now, array_reserve(&now->world->memory, queue, queue->count + 1)))
        return false;
    crm_queue_push(queue, (uint64_t)bits_of_time(time) << 32 | whom);
    return true;
}

void crm_call_actor(step *now, actor *subject, float time, uint32_t caller) {
    if (!(time < subject->due) || !join_queue(now, time, (uint32_t)(subject - now->scratch->actors.items))) return;
    subject->due = time;
    subject->caller = caller;
}

static void call_island(step *now, uint32_t row, float time) {
    const step_scratch *scratch = now->scratch;
    if ((flags_of_row(now, row) & (MOVER_CONSTRAINED | MOVER_CROWDED)) != MOVER_CONSTRAINED) return;
    const island *own = island_with(scratch, row);
    for (uint32_t i = own->first_row; i < own->first_row + own->body_count; i++) {
        const uint32_t other = scratch->mover_rows.items[i];
        if (other == row || (flags_of_row(now, other) & MOVER_LOST)) continue;
        actor *subject = crm_actor_for(now, body_in_row(now->world, other));
        if (subject && !subject->rerouted) crm_call_actor(now, subject, time, NO_INDEX);
    }
}

void crm_call_company(step *now, uint32_t index, float time) {
    actor *actors = now->scratch->actors.items;
    for (uint32_t other = actors[index].companion; other != index; other = actors[index].companion) {
        actors[index].companion = actors[other].companion;
        actors[other].companion = other;
        crm_call_actor(now, &actors[other], time, NO_INDEX);
    }
    if (!actors[index].rerouted) call_island(now, actors[index].row, time);
}

static const part *part_of_side(const step *now, uint32_t side) {
    const part_pair *pair = &now->world->state.pairs.items[side / 2];
    return part_at(now->world, side % 2 ? pair->b : pair->a);
}

void crm_call_side(step *now, uint32_t pair, bool side_b, float time) {
    const part *called = part_of_side(now, 2 * pair + side_b);
    if (flags_of_row(now, called->row) & MOVER_BOUNCED) {
        join_queue(now, time, FOR_A_SIDE | (2 * pair + side_b));
        return;
    }
    actor *subject = crm_actor_for(now, called->body);
    if (subject) crm_call_actor(now, subject, time, pair);
}

// NULL if it has since been given another path, and with it another appointment.
static actor *answer_call(step *now, uint32_t whom) {
    if (!(whom & FOR_A_SIDE)) {
        actor *subject = &now->scratch->actors.items[whom];
        return subject->due == now->replay_time ? subject : NULL;
    }
    uint32_t side = whom - FOR_A_SIDE;
    actor *subject = crm_actor_for(now, part_of_side(now, side)->body);
    if (!subject || subject->last_call >= 0) return NULL;
    subject->caller = side / 2;
    return subject;
}

actor *crm_next_actor(step *now) {
    while (now->scratch->queue.count) {
        uint64_t key = crm_queue_pop(&now->scratch->queue);
        now->replay_time = float_of_bits((uint32_t)(key >> 32));
        actor *subject = answer_call(now, (uint32_t)key);
        if (!subject) continue;
        subject->due = INFINITY;
        return subject;
    }
    return NULL;
}

static path_change dismiss(step *now, actor *subject) {
    path_change change = {.row = subject->row, .velocity = actor_velocity(subject, now->dt)};
    close_leg(now, subject, now->dt);
    if (subject->rerouted) change.shift = (body_row){subject->leg.position, subject->turned, 0};
    change.shift.spare = subject->travel;
    // The separations that the solver left are wrong by as much as the shift, so its manifolds have drifted that far.
    if (flags_of_row(now, subject->row) & MOVER_CONSTRAINED)
        change.shift.spare +=
            length(change.shift.linear) +
            swing_of(change.shift.angular, now->world->state.inverse_masses.items[subject->row].spare);
    return change;
}

// They are measured from where the body now is.
static void publish_legs(step *now, const actor *subject) {
    const actor_leg *filed = now->scratch->legs.items;
    world_state *state = &now->world->state;
    state->details.items[subject->row].first_leg = state->legs.count;
    for (uint32_t leg = subject->last_leg; leg != NO_INDEX; leg = filed[leg].previous) state->legs.count++;
    path_leg *published = state->legs.items + state->legs.count;
    for (uint32_t leg = subject->last_leg; leg != NO_INDEX; leg = filed[leg].previous) {
        *--published = filed[leg].leg;
        published->position = sub(published->position, subject->leg.position);
    }
}

void crm_dismiss_actors(step *now) {
    step_scratch *scratch = now->scratch;
    world_state *state = &now->world->state;
    path_change changes[BODIES_TO_A_CALL];
    for (uint32_t first = 0; first < scratch->actors.count; first += BODIES_TO_A_CALL) {
        uint32_t count = min_index(scratch->actors.count - first, BODIES_TO_A_CALL);
        for (uint32_t i = 0; i < count; i++) changes[i] = dismiss(now, &scratch->actors.items[first + i]);
        crm_change_paths(now, changes, count);
    }
    if (!secure(now, array_reserve(&now->world->memory, &state->legs, state->legs.count + scratch->legs.count)))
        state->legs.count = 0;
    else
        for (uint32_t i = 0; i < scratch->actors.count; i++) publish_legs(now, &scratch->actors.items[i]);
}
