// What every awake body goes through in a step, whether the solver moves it or it flies free.
#pragma once
#include "physics/bodies.h"
#include "physics/step.h"

// A body that is slower than these for TIME_TO_SLEEP seconds is at rest. They are in length units a second. Nothing
// would ever stop a free body, so it may sleep only when it all but stands still.
#define RESTING_SPEED 0.04F
#define FREE_RESTING_SPEED 0.0005F
#define TIME_TO_SLEEP 0.5F

// Steps between rebuilding rotations from angles, before rounding can part them.
enum { RESYNC_PERIOD = 64 };

// A dynamic body's acceleration from gravity and its forces.
static inline body_row acceleration_of(const carom_world *world, uint32_t row, const body_settings *settings) {
    const mover *own = &world->state.movers.items[row];
    body_row acceleration = {scale(world->state.tally.gravity, settings->gravity_scale), 0, 0};
    if (own->flags & MOVER_PUSHED) {
        body_row inverse_mass = world->state.inverse_masses.items[row];
        acceleration.linear.x += inverse_mass.linear.x * own->force.x;
        acceleration.linear.y += inverse_mass.linear.y * own->force.y;
        acceleration.angular = inverse_mass.angular * own->torque;
    }
    return settings->flags ? unlocked(acceleration, settings->flags) : acceleration;
}

// A bound on how far turning moves a surface of this reach.
static inline float swing_of(float turn, float reach) { return min_float(fabsf(turn), 2) * reach; }

// What a run of bodies adds to the step's counters.
typedef struct motion_tally {
    uint32_t lost, rested;
    float farthest; // squared
} motion_tally;

static inline void add_motion_tally(step *now, motion_tally tally) {
    if (tally.lost) crm_counter_add(&now->lost, tally.lost);
    if (tally.rested) crm_counter_add(&now->rested, tally.rested);
    if (tally.farthest > square(now->world->scale.touch / 4)) crm_counter_add(&now->unsettled, 1);
}

// Moves a body, or marks it as lost if that would take it out of range. Returns the square of how fast it moves.
FORCE_INLINE float move_body(const step *now, uint32_t row, body_row motion, body_row velocity, motion_tally *tally) {
    world_state *state = &now->world->state;
    body_pose *pose = &state->poses.items[row];
    dvec2 center = displace(pose->center, motion.linear);
    bool in_range = (fabs(center.x) <= (double)MOST_LENGTH) & (fabs(center.y) <= (double)MOST_LENGTH) &
                    (fabsf(motion.angular) <= MOST_SPIN) & velocity_in_range(now->world, velocity);
    if (!in_range || (state->movers.items[row].flags & MOVER_LOST)) {
        state->movers.items[row].flags |= MOVER_LOST;
        state->velocities.items[row] = state->motions.items[row] = (body_row){{0, 0}, 0, 0};
        tally->lost++;
        return FLT_MAX;
    }
    float reach = state->inverse_masses.items[row].spare;
    pose->center = center;
    if (motion.angular != 0) {
        pose->angle += (double)motion.angular;
        pose->rotation = (uint32_t)state->tally.step_count % RESYNC_PERIOD == 0
                             ? crm_rotation(crm_wrap_angle(pose->angle))
                             : advance_rotation(pose->rotation, motion.angular);
    }
    motion.spare = swing_of(motion.angular, reach);
    velocity.spare = 0;
    state->motions.items[row] = motion;
    state->velocities.items[row] = velocity;
    tally->farthest = max_float(tally->farthest, length_squared(motion.linear) + square(motion.spare));
    // A wheel has no reach, yet is not at rest while it spins.
    float radius = max_float(reach, now->world->scale.unit / 4);
    return length_squared(velocity.linear) + square(velocity.angular * radius);
}

// Runs or resets a body's clock toward sleep.
FORCE_INLINE void time_rest(const step *now, mover *own, bool at_rest, motion_tally *tally) {
    own->timer = at_rest ? own->timer + now->dt : 0;
    tally->rested += own->timer >= TIME_TO_SLEEP;
}
