// Bodies with no contact and no joint skip the solver: a dynamic one follows its exact parabola, and a kinematic one
// its velocity.
#include "physics/motion/motion.h"

enum { BODIES_TO_A_TASK = 1024 };

// A kinematic body's time left is a sum of rounded steps, so this share of one is no time at all.
#define SLIVER 1e-3F

static void fly_bodies(step *now, void *context, uint32_t begin, uint32_t end) {
    (void)context;
    motion_kernels_of(now)->fly(now, now->scratch->parents.items, begin, end);
}

void crm_fly_free_bodies(step *now) {
    row_range dynamic = rows_of(now->world, LIST_DYNAMIC_AWAKE, LIST_DYNAMIC_AWAKE);
    if (now->scratch->constrained.count < dynamic.end - dynamic.begin)
        crm_split_work((task_split){now, dynamic.begin, dynamic.end, BODIES_TO_A_TASK, fly_bodies, NULL});
}

static float time_left(const step *now, const mover *own) {
    return own->timer - now->dt > SLIVER * now->dt ? own->timer - now->dt : 0;
}

static void drive_bodies(step *now, void *context, uint32_t begin, uint32_t end) {
    (void)context;
    world_state *state = &now->world->state;
    uint32_t rows[BODIES_TO_A_CALL];
    body_row motions[BODIES_TO_A_CALL];
    float paces[BODIES_TO_A_CALL];
    for (; begin < end; begin += BODIES_TO_A_CALL) {
        uint32_t count = min_index(end - begin, BODIES_TO_A_CALL);
        const body_row *velocities = state->velocities.items + begin;
        for (uint32_t i = 0; i < count; i++) {
            mover *own = &state->movers.items[begin + i];
            rows[i] = begin + i;
            motions[i] = (body_row){scale(velocities[i].linear, now->dt), velocities[i].angular * now->dt, 0};
            if (own->flags & MOVER_TIMED)
                own->timer = time_left(now, own);
            else if (time_rest(own, is_still(velocities[i]), now->dt))
                raise_flag(&now->rested);
        }
        motion_kernels_of(now)->move(now, rows, motions, velocities, count, paces);
    }
}

void crm_move_kinematic_bodies(step *now) {
    row_range dynamic = rows_of(now->world, LIST_DYNAMIC_AWAKE, LIST_DYNAMIC_AWAKE);
    row_range kinematic = rows_of(now->world, LIST_KINEMATIC_AWAKE, LIST_KINEMATIC_AWAKE);
    crm_split_work((task_split){now, kinematic.begin, kinematic.end, BODIES_TO_A_TASK, drive_bodies, NULL});
    now->world->state.tally.last_step.work += dynamic.end - kinematic.begin;
}

void crm_change_paths(step *now, const path_change *changes, uint32_t count) {
    world_state *state = &now->world->state;
    uint32_t rows[BODIES_TO_A_CALL];
    body_row shifts[BODIES_TO_A_CALL];
    body_row velocities[BODIES_TO_A_CALL];
    body_row motions[BODIES_TO_A_CALL];
    float paces[BODIES_TO_A_CALL];
    if (!count) return;
    for (uint32_t i = 0; i < count; i++) {
        body_row before = state->motions.items[changes[i].row];
        body_row shift = changes[i].shift;
        rows[i] = changes[i].row;
        shifts[i] = shift;
        velocities[i] = changes[i].velocity;
        motions[i] = (body_row){add(before.linear, shift.linear), before.angular + shift.angular, shift.spare};
    }
    motion_kernels_of(now)->move(now, rows, shifts, velocities, count, paces);
    for (uint32_t i = 0; i < count; i++) {
        mover *own = &state->movers.items[rows[i]];
        if (!(own->flags & MOVER_LOST)) state->motions.items[rows[i]] = motions[i];
        if (paces[i] > square(RESTING_SPEED * now->world->scale.unit)) own->timer = 0;
    }
}

// A kinematic body on its way to a target takes its last step at the speed that just gets it there, and then stops.
// Its time is spent only when it moves, since the step may yet fail.
void crm_time_kinematic_bodies(step *now) {
    world_state *state = &now->world->state;
    row_range rows = rows_of(now->world, LIST_KINEMATIC_AWAKE, LIST_KINEMATIC_AWAKE);
    bool is_trailing = false; // some body will not have reached its character
    for (uint32_t row = rows.begin; row < rows.end; row++) {
        mover *own = &state->movers.items[row];
        if (!(own->flags & MOVER_TIMED)) continue;
        body_row *velocity = &state->velocities.items[row];
        const float share = min_float(own->timer / now->dt, 1);
        *velocity = (body_row){scale(velocity->linear, share), velocity->angular * share, 0};
        is_trailing |= (own->flags & MOVER_FOLLOWS) && time_left(now, own) > 0;
        if (share > 0)
            own->timer = max_float(own->timer, now->dt);
        else
            own->flags &= (uint16_t)~MOVER_TIMED;
    }
    if (!is_trailing) state->tally.longest_lead = 0;
}

void crm_drop_forces(carom_world *world) {
    world_state *state = &world->state;
    if (!may_have_forces(world)) return;
    row_range rows = rows_of(world, LIST_DYNAMIC_AWAKE, LIST_DYNAMIC_AWAKE);
    for (uint32_t row = rows.begin; row < rows.end; row++) drop_force(state, row);
    state->tally.has_forces = false;
}
