#include "physics/sleep/rest.h"

#include "physics/motion/motion.h"

// Length units a second squared. A body that gains speed faster than this stays awake.
#define GATHERING 0.005F
// Seconds. A mechanism that slows down rests only if it would stop within this, which makes one turning point too brief
// to fall asleep in.
#define TIME_TO_STOP (TIME_TO_SLEEP / 2)
// Seconds. One whose speed would last longer is in balance, like a brake that creeps, and waiting would not stop it.
#define STEADY_TIME 60.0F

// A body on a joint may do nothing but turn.
static float speed_squared_of(const step *now, const island *subject, uint32_t solver_row, const body_row *velocities) {
    const body_row velocity = velocities[solver_row];
    return length_squared(velocity.linear) + (subject->joint_count ? rim_speed_squared(now, solver_row, velocity) : 0);
}

// The solver's row of the body that began the step fastest, or NO_INDEX if one was too fast to be at rest anyway.
static uint32_t fastest_if_slow(const step *now, const island *subject) {
    const body_row *velocities = now->scratch->start_velocities.items;
    const float resting = square(RESTING_SPEED * now->world->scale.unit);
    uint32_t fastest = subject->first_row;
    float most = 0;
    for (uint32_t i = subject->first_row; i < subject->first_row + subject->body_count; i++) {
        const float speed_squared = speed_squared_of(now, subject, i, velocities);
        if (speed_squared > resting) return NO_INDEX;
        if (speed_squared > most) fastest = i;
        most = max_float(most, speed_squared);
    }
    return fastest;
}

static float speed_of(const step *now, const island *subject, uint32_t solver_row, const body_row *velocities) {
    return sqrtf(speed_squared_of(now, subject, solver_row, velocities));
}

bool crm_is_under_way(const step *now, const island *subject) {
    const step_scratch *scratch = now->scratch;
    const uint32_t fastest = now->world->def.allow_sleep ? fastest_if_slow(now, subject) : NO_INDEX;
    if (fastest == NO_INDEX) return false;
    const float least_gain = GATHERING * now->world->scale.unit;
    const float least_speed = least_gain * TIME_TO_SLEEP / 2;
    const float before = speed_of(now, subject, fastest, scratch->start_velocities.items);
    const float after = speed_of(now, subject, fastest, scratch->velocities.items);
    if (before > least_speed && after > before + least_gain * now->dt) return true;
    const float slowing = (before - after) / now->dt;
    return subject->is_hung && after - max_float(slowing, 0) * TIME_TO_STOP > least_speed &&
           fabsf(slowing) * STEADY_TIME > after;
}

static float top_speed(const step *now, const island *subject, const body_row *velocities) {
    float most = 0;
    for (uint32_t i = subject->first_row; i < subject->first_row + subject->body_count; i++)
        most = max_float(most, speed_squared_of(now, subject, i, velocities));
    return sqrtf(most);
}

bool crm_is_setting_off(const step *now, const island *subject) {
    if (subject->now.is_under_way) return true;
    const float gain = top_speed(now, subject, now->scratch->velocities.items) -
                       top_speed(now, subject, now->scratch->start_velocities.items);
    return gain > GATHERING * now->world->scale.unit * now->dt;
}
