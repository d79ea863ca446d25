// What a step or an advance leaves behind when it runs out of memory.
#include "tests/physics/yard.h"
#include "tests/support/ration.h"

typedef struct outage {
    ration memory;
    error_log log;
    carom_world *world;
} outage;

// Its heap and its sensors make so many pairs that a first step allocates in every phase.
static void open_outage(outage *test) {
    *test = (outage){.memory = UNLIMITED};
    carom_world_def def = yard_def(0, &test->log);
    def.allocator = rationed(&test->memory);
    test->world = carom_world_create(&def);
    carom_shape_def zone = carom_shape_defaults();
    zone.is_sensor = true;
    for (int row = 0; row < 10; row++)
        for (int i = 0; i < 10; i++) add_ball(test->world, xy(0.5F * (float)i, 50 + 0.5F * (float)row), 0.3F, NULL);
    for (int i = 0; i < 30; i++) add_prop(test->world, CAROM_KINEMATIC, xy(2, 52), carom_circle(xy(0, 0), 5), &zone);
}

START_TEST(an_advance_that_takes_no_step_still_tells_when_memory_runs_out) {
    outage test;
    open_outage(&test);
    test.memory.left = 0;
    ck_assert_int_eq(carom_world_advance(test.world, TICK / 4, NULL), CAROM_ERROR_MEMORY);
    ck_assert(test.memory.refused > 0 && test.log.count == 1);
    test.memory.left = -1;
    ck_assert_int_eq(carom_world_advance(test.world, TICK / 4, NULL), CAROM_OK);
    carom_world_destroy(test.world);
}

START_TEST(a_failed_advance_counts_spends_and_pushes_only_for_the_steps_that_it_took) {
    for (int planned = 1; planned <= 3; planned += 2) {
        carom_status status = CAROM_ERROR_MEMORY;
        for (int granted = 0; status != CAROM_OK; granted++) {
            outage test;
            open_outage(&test);
            carom_world *world = test.world;
            const carom_body lift = bare_body(world, CAROM_KINEMATIC, xy(0, 0));
            const carom_body rocket = bare_body(world, CAROM_DYNAMIC, xy(0, 0));
            carom_body_move_to(world, lift, (carom_pose){{5, 0}, 0}, (float)planned * 0.8F * TICK);
            carom_body_apply_force(world, rocket, xy(1 / TICK, 0));
            test.memory.left = granted;
            int32_t steps = -1;
            status = carom_world_advance(world, (float)planned * TICK, &steps);
            test.memory.left = -1;
            REQUIRE_NEAR(carom_world_time(world), (float)steps * TICK, 1e-6);
            run_ticks(world, 5);
            REQUIRE_NEAR(carom_body_position(world, lift).x, 5, 1e-4);
            REQUIRE_NEAR(carom_body_velocity(world, rocket).x, steps, 1e-4);
            carom_world_destroy(world);
        }
    }
}

TEST_PROGRAM(an_advance_that_takes_no_step_still_tells_when_memory_runs_out,
             a_failed_advance_counts_spends_and_pushes_only_for_the_steps_that_it_took)
