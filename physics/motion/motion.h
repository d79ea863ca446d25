// What every awake body goes through in a step, whether the solver moves it or it flies free.
#pragma once
#include "physics/bodies/bodies.h"
#include "physics/step.h"

// A body that is slower than these for TIME_TO_SLEEP seconds is at rest. They are in length units a second. Nothing
// would ever stop a free body, so it may sleep only when it all but stands still.
#define RESTING_SPEED 0.04F
#define FREE_RESTING_SPEED 0.0005F
#define TIME_TO_SLEEP 0.5F
// Length units. A wheel has no reach, yet is not at rest while it spins.
#define LEAST_RIM 0.25F

// Neither damping nor fields make a body seem heavier to the solver than its mass over this.
#define LEAST_MOBILITY 1e-4F

static inline bool may_have_forces(const carom_world *world) {
    return world->state.tally.has_forces || world->state.fields.used;
}

// Those of the game and of the fields.
void crm_drop_forces(carom_world *world);

// A dynamic body's acceleration from gravity and its forces.
static inline body_row acceleration_of(const carom_world *world, uint32_t row, const body_settings *settings) {
    const mover_detail *own = &world->state.details.items[row];
    body_row acceleration = {scale(world->state.tally.gravity, settings->gravity_scale), 0, 0};
    if (world->state.movers.items[row].flags & MOVER_PUSHED) {
        body_row inverse_mass = world->state.inverse_masses.items[row];
        acceleration.linear.x += inverse_mass.linear.x * own->force.x;
        acceleration.linear.y += inverse_mass.linear.y * own->force.y;
        acceleration.angular = inverse_mass.angular * own->torque;
    }
    return settings->flags ? unlocked(acceleration, settings->flags) : acceleration;
}

// Where a dynamic body's forces alone would take a velocity.
static inline body_row velocity_after_flight(const carom_world *world, uint32_t row, body_row velocity,
                                             float duration) {
    const body_settings *settings = settings_at(world, world->state.movers.items[row].settings);
    return flight_velocity(make_flight(settings->linear_damping, duration),
                           make_flight(settings->angular_damping, duration), velocity,
                           acceleration_of(world, row, settings));
}

// The same within a step, for a velocity that an impact may have changed.
static inline body_row velocity_after_impact(const step *now, uint32_t row, body_row velocity, float duration) {
    const body_row flown = velocity_after_flight(now->world, row, velocity, duration);
    if (!(now->world->state.movers.items[row].flags & MOVER_FIELDED)) return flown;
    const drag_note *drag = &now->scratch->drags.items[row];
    const vec2 linear =
        add_scaled(flown.linear, sub(drag->velocity.linear, velocity.linear), drag->linear_rate * duration);
    const float gain = length(sub(velocity.linear, drag->flow)) - length(sub(drag->velocity.linear, drag->flow));
    const float growth = drag->form_drag * max_float(gain, 0) * duration;
    const body_row dragged = {
        add_scaled(linear, sub(drag->flow, linear), 1 - 1 / (1 + growth)),
        flown.angular + (drag->velocity.angular - velocity.angular) * (drag->angular_rate * duration), 0};
    return unlocked(dragged, settings_at(now->world, now->world->state.movers.items[row].settings)->flags);
}

// A bound on how far turning moves a surface of this reach.
static inline float swing_of(float turn, float reach) { return min_float(fabsf(turn), 2) * reach; }

// The most bodies that one call of a kernel takes.
enum { BODIES_TO_A_CALL = 128 };

// A body that would leave the supported range is marked as lost instead, and stays where it is.
typedef struct motion_kernels {
    // Takes the dynamic bodies in some rows through the step, where `islands` has NO_INDEX for them. Any other may get
    // a motion of zero.
    void (*fly)(step *now, const uint32_t *islands, uint32_t begin, uint32_t end);
    // Moves bodies of any type by `motions`, and leaves them with `velocities`. `paces`, with room for a whole number
    // of vectors, gets the square of how fast each went.
    void (*move)(step *now, const uint32_t *rows, const body_row *motions, const body_row *velocities, uint32_t count,
                 float *paces);
    // Fills the solver's rows of dynamic bodies, for sub-steps of `h`. A body that its forces would fling out of range
    // must not reach its neighbours, so it is marked as lost and given none. False if any was.
    bool (*load)(const step *now, uint32_t begin, uint32_t end, float h);
} motion_kernels;

DECLARE_KERNELS(motion_kernels, crm_motion_kernels);

static inline const motion_kernels *motion_kernels_of(const step *now) {
    return PICK_KERNELS(crm_motion_kernels, isa_for_bodies(now));
}

// What an impact has made of a body's step.
typedef struct path_change {
    uint32_t row;
    body_row shift; // of where it ends. Its `spare` bounds how far its surface strays from a straight path.
    body_row velocity;
} path_change;

// Takes up to BODIES_TO_A_CALL.
void crm_change_paths(step *now, const path_change *changes, uint32_t count);

// Runs or resets a body's clock toward sleep. Returns whether it has run out.
FORCE_INLINE bool time_rest(mover *own, bool at_rest, float dt) {
    own->timer = (float)at_rest * (own->timer + dt);
    return own->timer >= TIME_TO_SLEEP;
}
