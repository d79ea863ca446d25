#include "physics/actors.h"

#include "physics/harvest.h"
#include "physics/motion.h"

actor *crm_find_actor(const step *now, uint32_t body) {
    uint32_t row = mover_row(now->world, body);
    if (!(now->world->state.movers.items[row].flags & MOVER_REPLAYED)) return NULL;
    return &now->scratch->actors.items[now->scratch->actor_of.items[row]];
}

bool crm_is_crowded(const step *now, uint32_t body) {
    const actor *subject = crm_find_actor(now, body);
    return subject ? subject->crowded
                   : now->world->state.movers.items[mover_row(now->world, body)].flags & MOVER_CROWDED;
}

path_leg crm_current_leg(const step *now, uint32_t body) {
    const actor *subject = crm_find_actor(now, body);
    return subject ? subject->leg : crm_plain_leg(now->world, body, now->dt);
}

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

actor *crm_actor_for(step *now, uint32_t body) {
    carom_world *world = now->world;
    step_scratch *scratch = now->scratch;
    if (world->state.movers.items[body_at(world, body)->row].flags & MOVER_REPLAYED) return crm_find_actor(now, body);
    if (!secure(now, array_reserve(&world->memory, &scratch->actors, scratch->actors.count + 1))) return NULL;
    if (!row_is_awake(world, body_at(world, body)->row)) crm_wake_body(world, body);
    uint32_t row = body_at(world, body)->row;
    mover *own = &world->state.movers.items[row];
    scratch->actor_of.items[row] = scratch->actors.count;
    actor *subject = &scratch->actors.items[scratch->actors.count++];
    *subject = (actor){.leg = crm_plain_leg(world, body, now->dt),
                       .turned = -world->state.motions.items[row].angular,
                       .due = INFINITY,
                       .last_call = -1,
                       .row = row,
                       .last_leg = NO_INDEX,
                       .crowded = own->flags & MOVER_CROWDED};
    recall_velocity(now, subject);
    own->flags |= MOVER_REPLAYED;
    return subject;
}

body_pose crm_pose_at(const step *now, uint32_t body, float time) {
    if (body_at(now->world, body)->type == CAROM_STATIC) return pose_of(now->world, body);
    const actor *subject = crm_find_actor(now, body);
    path_leg leg = crm_current_leg(now, body);
    body_pose pose = crm_leg_pose(now->world, &leg, time);
    pose.angle += (double)(subject ? subject->turned + leg.spin * (time - leg.start) : leg.spin * (time - now->dt));
    return pose;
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

void crm_call_actor(step *now, actor *subject, float time) {
    key_array *queue = &now->scratch->queue;
    if (!(time < subject->due && time < now->dt) ||
        !secure(now, array_reserve(&now->world->memory, queue, queue->count + 1)))
        return;
    subject->due = time;
    crm_queue_push(queue, (uint64_t)bits_of_time(time) << 32 | (uint32_t)(subject - now->scratch->actors.items));
}

actor *crm_next_actor(step *now, float *time) {
    while (now->scratch->queue.count) {
        uint64_t key = crm_queue_pop(&now->scratch->queue);
        actor *subject = &now->scratch->actors.items[(uint32_t)key];
        *time = time_of_bits((uint32_t)(key >> 32));
        if (subject->due != *time) continue; // it was since given another
        subject->due = INFINITY;
        return subject;
    }
    return NULL;
}

static void dismiss(step *now, actor *actors, uint32_t count) {
    world_state *state = &now->world->state;
    uint32_t rows[BODIES_TO_A_CALL];
    body_row changes[BODIES_TO_A_CALL];
    body_row velocities[BODIES_TO_A_CALL];
    body_row motions[BODIES_TO_A_CALL];
    float paces[BODIES_TO_A_CALL];
    for (uint32_t i = 0; i < count; i++) {
        actor *subject = &actors[i];
        rows[i] = subject->row;
        velocities[i] = actor_velocity(subject, now->dt);
        close_leg(now, subject, now->dt);
        changes[i] =
            subject->rerouted ? (body_row){subject->leg.position, subject->turned, 0} : (body_row){{0, 0}, 0, 0};
        // The swing is raised to the whole length of the path, so that it still bounds how far any pair has closed.
        body_row first = state->motions.items[subject->row];
        motions[i] =
            (body_row){add(first.linear, changes[i].linear), first.angular + changes[i].angular, subject->travel};
    }
    motion_kernels_of(now)->move(now, rows, changes, velocities, count, paces);
    for (uint32_t i = 0; i < count; i++) {
        mover *own = &state->movers.items[rows[i]];
        if (!(own->flags & MOVER_LOST)) state->motions.items[rows[i]] = motions[i];
        if (paces[i] > square(RESTING_SPEED * now->world->scale.unit)) own->timer = 0;
    }
}

// In order of body and then of time, and measured from where each body now is.
static void publish_legs(step *now) {
    step_scratch *scratch = now->scratch;
    world_state *state = &now->world->state;
    heap *memory = &now->world->memory;
    uint32_t count = scratch->actors.count;
    scratch->keys.count = 0;
    if (!secure(now, array_reserve(memory, &scratch->keys, count) &&
                         array_reserve(memory, &state->legs, scratch->legs.count)))
        return;
    for (uint32_t i = 0; i < count; i++) scratch->keys.items[i] = (uint64_t)scratch->actors.items[i].leg.body << 32 | i;
    if (!sort_keys(now, count)) return;
    uint32_t at = state->legs.count = scratch->legs.count;
    while (count-- > 0) {
        const actor *subject = &scratch->actors.items[(uint32_t)scratch->keys.items[count]];
        for (uint32_t leg = subject->last_leg; leg != NO_INDEX; leg = scratch->legs.items[leg].previous) {
            path_leg *published = &state->legs.items[--at];
            *published = scratch->legs.items[leg].leg;
            published->position = sub(published->position, subject->leg.position);
        }
    }
}

void crm_dismiss_actors(step *now) {
    uint32_t count = now->scratch->actors.count;
    for (uint32_t i = 0; i < count; i += BODIES_TO_A_CALL)
        dismiss(now, now->scratch->actors.items + i, min_index(count - i, BODIES_TO_A_CALL));
    publish_legs(now);
}
