#include "physics/sleep/fidgets.h"

#include "physics/motion/motion.h"

// A fidget is at rest once its surface has kept within NEAR_DISTANCE for this many seconds, which is less headway than
// RESTING_SPEED allows.
#define TIME_TO_STAY 1.0F
// Length units a second. One that is faster may only just have been struck.
#define FASTEST_FIDGET 0.5F
// Seconds of true rest after which it is no longer watched.
#define TIME_TO_FORGET 3.0F

// A crowd is all but at rest with no more than one restless body in this many.
enum { BODIES_TO_A_FIDGET = 8 };

static float rim_of(const carom_world *world, uint32_t row) {
    return max_float(world->state.inverse_masses.items[row].spare, LEAST_RIM * world->scale.unit);
}

static bool has_strayed(const carom_world *world, const fidget *subject, uint32_t row) {
    const body_pose *pose = &world->state.poses.items[row];
    const float turn = fabsf((float)(pose->angle - subject->angle));
    return length(difference(pose->center, subject->center)) + turn * rim_of(world, row) > world->scale.near;
}

// False if it is a fidget no longer.
static bool follow(const step *now, fidget *subject) {
    const carom_world *world = now->world;
    const uint32_t body = handle_index(&world->state.bodies, HANDLE_BODY, subject->body.id);
    if (body == NO_INDEX) return false;
    const uint32_t row = mover_row(world, body);
    mover *own = &world->state.movers.items[row];
    if (!own->is_fidget) return false;
    own->is_fidget = (own->flags & MOVER_CROWDED) && own->timer < TIME_TO_FORGET && !has_strayed(world, subject, row);
    subject->age += now->dt;
    const body_row velocity = world->state.velocities.items[row];
    const float speed = length(velocity.linear) + fabsf(velocity.angular) * rim_of(world, row);
    if (own->is_fidget && subject->age >= TIME_TO_STAY && speed < FASTEST_FIDGET * world->scale.unit)
        own->timer = max_float(own->timer, TIME_TO_SLEEP);
    return own->is_fidget;
}

static bool is_all_but_at_rest(const mover *movers, const uint32_t *rows, uint32_t count) {
    uint32_t restless = 0;
    for (uint32_t i = 0; i < count && restless * BODIES_TO_A_FIDGET <= count; i++)
        restless += either_of(movers[rows[i]].timer < TIME_TO_SLEEP, movers[rows[i]].is_fidget);
    return restless && restless * BODIES_TO_A_FIDGET <= count;
}

static void find_fidgets(step *now, const island *crowd) {
    carom_world *world = now->world;
    world_state *state = &world->state;
    const uint32_t *rows = now->scratch->mover_rows.items + crowd->first_row;
    if (!is_all_but_at_rest(state->movers.items, rows, crowd->body_count)) return;
    for (uint32_t i = 0; i < crowd->body_count; i++) {
        mover *own = &state->movers.items[rows[i]];
        if (own->timer >= TIME_TO_SLEEP || own->is_fidget) continue;
        const body_pose *pose = &state->poses.items[rows[i]];
        const fidget found = {body_handle(world, body_in_row(world, rows[i])), pose->center, pose->angle, 0};
        own->is_fidget = secure(now, array_append(&world->memory, &state->fidgets, found));
    }
}

void crm_watch_fidgets(step *now) {
    world_state *state = &now->world->state;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < state->fidgets.count; i++)
        if (follow(now, &state->fidgets.items[i])) state->fidgets.items[kept++] = state->fidgets.items[i];
    state->fidgets.count = kept;
    const island *islands = now->scratch->islands.items;
    for (uint32_t i = 0; i < now->scratch->islands.count; i++)
        if (islands[i].now.flags & MOVER_CROWDED) find_fidgets(now, &islands[i]);
}
