// Worlds and threads together.
#define _GNU_SOURCE
#include "tests/safety/driver.h"
#include "tests/safety/host.h"
#include "tests/safety/validator.h"
#include "tests/support/suite.h"

#include <pthread.h>

enum { WORLDS = 1000, THREADS = 4, STEPS = 10 };

static carom_world *make_wall(const carom_world_def *def, int columns, int rows) {
    carom_world *world = carom_world_create(def);
    REQUIRE(world, "no world");
    carom_shape_create(world, carom_world_ground(world), carom_box((carom_vec2){0, -1}, 400, 2), NULL);
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            carom_body_def brick = carom_body_defaults();
            brick.position = (carom_vec2){(float)column + 0.3F * (float)(row % 2), 0.5F + (float)row};
            carom_shape_create(world, carom_body_create(world, &brick), carom_box((carom_vec2){0, 0}, 1, 1), NULL);
        }
    }
    return world;
}

static uint64_t run(carom_world *world) {
    for (int i = 0; i < STEPS; i++) carom_world_step(world, 1.0F / 60);
    return carom_world_hash(world);
}

static void *run_share(void *share) {
    for (int i = 0; i < WORLDS / THREADS; i++) run(((carom_world **)share)[i]);
    return NULL;
}

START_TEST(a_thousand_worlds_step_on_several_threads_as_one_does_alone) {
    static carom_world *worlds[WORLDS];
    carom_world *alone = make_wall(NULL, 2, 2);
    for (int i = 0; i < WORLDS; i++) worlds[i] = i % 2 ? make_wall(NULL, 2, 2) : carom_world_clone(alone);
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, run_share, worlds + i * (WORLDS / THREADS)), 0);
    uint64_t expected = run(alone);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    for (int i = 0; i < WORLDS; i++) {
        REQUIRE(carom_world_hash(worlds[i]) == expected, "world %d differs", i);
        REQUIRE(carom_world_stats(worlds[i]).bytes < 400000, "world %d is large", i);
        carom_world_destroy(worlds[i]);
    }
    carom_world_destroy(alone);
}
END_TEST

// Large enough that every phase is shared out.
static uint64_t run_large_wall(int32_t threads, int32_t expected_threads) {
    carom_world_def def = carom_world_defaults();
    def.thread_count = threads;
    carom_world *world = make_wall(&def, 150, 15);
    ck_assert_int_le(carom_world_stats(world).thread_count, expected_threads);
    uint64_t hash = run(world);
    validate_world(world);
    carom_world_destroy(world);
    return hash;
}

START_TEST(threads_change_no_bit_of_a_large_world) { ck_assert(run_large_wall(3, 3) == run_large_wall(1, 1)); }
END_TEST

START_TEST(threads_that_will_not_start_are_done_without) {
    pthread_attr_t usual;
    pthread_attr_t impossible;
    ck_assert(!pthread_getattr_default_np(&usual) && !pthread_attr_init(&impossible));
    ck_assert(!pthread_attr_setstacksize(&impossible, SIZE_MAX / 4) && !pthread_setattr_default_np(&impossible));
    ck_assert(run_large_wall(8, 1) == run_large_wall(1, 1));
    pthread_setattr_default_np(&usual);
    pthread_attr_destroy(&usual);
    pthread_attr_destroy(&impossible);
}
END_TEST

START_TEST(a_random_game_is_the_same_on_a_twin_with_threads) {
    game_summary summary = {0};
    play_game((choices){.random = {3}, .left = 4000}, 3, &summary);
    ck_assert_uint_gt(summary.calls, 300);
}
END_TEST

TEST_PROGRAM(a_thousand_worlds_step_on_several_threads_as_one_does_alone, threads_change_no_bit_of_a_large_world,
             threads_that_will_not_start_are_done_without, a_random_game_is_the_same_on_a_twin_with_threads)
