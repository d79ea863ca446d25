// Every function of the API, called by a host that flushes to zero or rounds another way.
#include "tests/safety/calls.h"
#include "tests/safety/fairground.h"
#include "tests/support/suite.h"

#include <float.h>

static host game;

typedef struct outcome {
    double result;
    uint64_t hash;
    uint32_t errors;
} outcome;

static outcome call_in_mode(const api_sample *sample, uint64_t seed, uint32_t mode) {
    ck_assert(carom_world_restore(game.world, game.snapshot) == CAROM_OK);
    arguments a;
    choose_arguments(&a, &game, &sample->fields, &(choices){.random = {seed}, .left = 10000, .wildness = seed % 2 * 8});
    if (a.dt > 0.05F) a.dt = 0.05F;
    game.errors = 0;
    game.float_mode = mode;
    double result = sample->make(&a);
    game.float_mode = 0;
    return (outcome){result, carom_world_hash(game.world), game.errors};
}

START_TEST(no_call_depends_on_the_mode_of_its_host) {
    open_fairground(&game);
    game.snapshot = carom_snapshot_create(game.world);
    ck_assert(carom_world_save(game.world, game.snapshot) == CAROM_OK);
    api_table table = api_samples();
    for (const api_sample *sample = table.items; sample < table.items + table.count; sample++) {
        for (uint32_t seed = 0; seed < 2 * (FLOAT_MODES - 1); seed++) {
            outcome usual = call_in_mode(sample, seed, 0);
            outcome other = call_in_mode(sample, seed, 1 + seed / 2);
            REQUIRE(other.result == usual.result && other.hash == usual.hash && other.errors == usual.errors,
                    "%s differs in mode %u", sample->name, 1 + seed / 2);
        }
    }
    carom_world_destroy(game.world);
    carom_snapshot_destroy(game.snapshot);
}
END_TEST

START_TEST(subnormal_numbers_survive_a_host_that_flushes_them) {
    game = (host){.float_mode = FLOAT_MODES - 1};
    enter_host_mode(&game);
    carom_world *world = carom_world_create(NULL);
    carom_body body = carom_body_create(world, NULL);
    carom_body_set_mass(world, body, 1024, 1, (carom_vec2){0, 0});
    carom_body_apply_impulse(world, body, (carom_vec2){FLT_MIN, 0});
    carom_body_set_damping(world, body, CAROM_LINEAR, FLT_TRUE_MIN);
    carom_body_set_position(world, body, (carom_vec2){0, FLT_TRUE_MIN});
    volatile float height = carom_body_position(world, body).y;
    leave_host_mode(&game);
    ck_assert(height == FLT_TRUE_MIN && carom_body_velocity(world, body).x == FLT_MIN / 1024);
    ck_assert(carom_body_damping(world, body, CAROM_LINEAR) == FLT_TRUE_MIN);
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_sensor_s_overlaps_are_listed_in_the_default_mode) {
    game = (host){.float_mode = 1};
    carom_world *world = carom_world_create(NULL);
    carom_shape_def def = carom_shape_defaults();
    def.is_sensor = true;
    carom_geometry disc = carom_circle((carom_vec2){0.1F, 0.3F}, 0.7F);
    carom_shape sensor = carom_shape_create(world, carom_body_create(world, NULL), disc, &def);
    carom_shape_create(world, carom_body_create(world, NULL), disc, NULL);
    carom_world_step(world, 0.01F);
    enter_host_mode(&game);
    int32_t count = carom_shape_overlaps(world, sensor, NULL, 0);
    leave_host_mode(&game);
    ck_assert_int_eq(count, 1);
    carom_world_destroy(world);
}
END_TEST

TEST_PROGRAM(a_sensor_s_overlaps_are_listed_in_the_default_mode, no_call_depends_on_the_mode_of_its_host,
             subnormal_numbers_survive_a_host_that_flushes_them)
