// Bodies with no contact and no joint skip the solver: a dynamic one follows its exact parabola, and a kinematic one
// its velocity.
#include "physics/motion.h"

enum { BODIES_TO_A_TASK = 1024 };

static void fly_bodies(step *now, void *context, uint32_t begin, uint32_t end) {
    (void)context;
    carom_world *world = now->world;
    const uint32_t *solver_row_of = now->scratch->solver_row_of.items;
    float resting = square(FREE_RESTING_SPEED * world->scale.unit);
    motion_tally tally = {0};
    uint32_t known_settings = NO_INDEX;
    body_settings settings = {0};
    flight linear = {0};
    flight angular = {0};
    for (uint32_t row = begin; row < end; row++) {
        if (solver_row_of[row] != NO_INDEX) continue;
        mover *own = &world->state.movers.items[row];
        if (own->settings != known_settings) {
            known_settings = own->settings;
            settings = *settings_at(world, known_settings);
            linear = make_flight(settings.linear_damping, now->dt);
            angular = make_flight(settings.angular_damping, now->dt);
        }
        body_row velocity = world->state.velocities.items[row];
        body_row acceleration = acceleration_of(world, row, &settings);
        float speed = move_body(now, row, flight_motion(linear, angular, velocity, acceleration),
                                flight_velocity(linear, angular, velocity, acceleration), &tally);
        time_rest(now, own, speed <= resting && !(settings.flags & CAROM_NEVER_SLEEP), &tally);
        own->flags &= (uint16_t)~OF_THE_LAST_STEP;
        own->stress = 0;
        own->level = 0;
    }
    add_motion_tally(now, tally);
}

static void drive_bodies(step *now, void *context, uint32_t begin, uint32_t end) {
    (void)context;
    world_state *state = &now->world->state;
    motion_tally tally = {0};
    for (uint32_t row = begin; row < end; row++) {
        mover *own = &state->movers.items[row];
        body_row velocity = state->velocities.items[row];
        move_body(now, row, (body_row){scale(velocity.linear, now->dt), velocity.angular * now->dt, 0}, velocity,
                  &tally);
        if (!(own->flags & MOVER_TIMED)) time_rest(now, own, is_still(velocity), &tally);
    }
    add_motion_tally(now, tally);
}

void crm_move_free_bodies(step *now) {
    row_range dynamic = rows_of(now->world, LIST_DYNAMIC_AWAKE, LIST_DYNAMIC_AWAKE);
    row_range kinematic = rows_of(now->world, LIST_KINEMATIC_AWAKE, LIST_KINEMATIC_AWAKE);
    crm_split_work((task_split){now, dynamic.begin, dynamic.end, BODIES_TO_A_TASK, fly_bodies, NULL});
    crm_split_work((task_split){now, kinematic.begin, kinematic.end, BODIES_TO_A_TASK, drive_bodies, NULL});
    now->world->last_step.work += dynamic.end - kinematic.begin;
}

// A kinematic body on its way to a target takes its last step at the speed that just gets it there, and then stops.
void crm_time_kinematic_bodies(step *now) {
    world_state *state = &now->world->state;
    row_range rows = rows_of(now->world, LIST_KINEMATIC_AWAKE, LIST_KINEMATIC_AWAKE);
    for (uint32_t row = rows.begin; row < rows.end; row++) {
        mover *own = &state->movers.items[row];
        if (!(own->flags & MOVER_TIMED)) continue;
        body_row *velocity = &state->velocities.items[row];
        // The time left is a sum of rounded steps, so a sliver of it is no time at all.
        float share = own->timer > 1e-3F * now->dt ? min_float(own->timer / now->dt, 1) : 0;
        *velocity = (body_row){scale(velocity->linear, share), velocity->angular * share, 0};
        own->timer = max_float(own->timer - now->dt, 0);
        if (share == 0) own->flags &= (uint16_t)~MOVER_TIMED;
    }
}

// Impacts need the forces too, so they stay until the step is all but over.
void crm_drop_forces(step *now) {
    world_state *state = &now->world->state;
    if (!state->tally.has_forces && !state->fields.used) return;
    row_range rows = rows_of(now->world, LIST_DYNAMIC_AWAKE, LIST_DYNAMIC_AWAKE);
    for (uint32_t row = rows.begin; row < rows.end; row++) drop_force(&state->movers.items[row]);
    state->tally.has_forces = false;
}
