// Every case's trial, by the file that holds it. accuracy.c says what each one measures.
#pragma once
#include "bench/dice.h"
#include "bench/rig.h"

typedef float trial_function(const engine *tested, dice *source);

// motion.c
trial_function try_flight, try_slide, try_roll, try_creep, try_pendulum, try_speed, try_far, try_seams;
// loads.c
trial_function try_column, try_scale, try_tower, try_support, try_heavy, try_chain;
// impacts.c
trial_function try_bounce, try_elastic, try_cradle, try_paddle, try_pile_shot;
// table.c
trial_function try_wall, try_head_on, try_bank_shot, try_graze, try_wedge, try_squeeze, try_fast_sensor;
// flippers.c
trial_function try_flipper, try_flipper_exit, try_flipper_aim, try_flipper_stop, try_cradled_ball;

static inline rig open_earth(const engine *tested) { return open_rig(tested, (world_spec){.gravity = {0, -GRAVITY}}); }
static inline rig open_weightless(const engine *tested) { return open_rig(tested, (world_spec){0}); }

static inline float finish(rig *bench, float error) {
    close_rig(bench);
    return error;
}

// Takes the condition for passing, so that a NaN fails.
static inline float finish_passing(rig *bench, bool passed) { return finish(bench, passed ? 0.0F : 1.0F); }

static inline float percent_off(float actual, float right) { return 100 * fabsf(actual / right - 1); }

// Where a body must start to reach `target` at a random moment of the third step.
static inline carom_vec2 run_up(dice *source, carom_vec2 target, carom_vec2 velocity) {
    return minus(target, times(velocity, FRAME_TIME * roll(source, 2, 3)));
}
