// One answer, whatever the instruction set, the threads, or the snapshots on the way.
#include "tests/mechanics/rig.h"

static carom_world *busy_world(uint64_t seed, int count, carom_simd simd, int threads) {
    carom_world_def def = rig_defaults();
    def.allow_sleep = true;
    def.simd = simd;
    def.thread_count = threads;
    carom_world *world = carom_world_create(&def);
    build_busy_scene(world, seed, count);
    return world;
}

// Steps, and folds the events of every step and the last state into one number.
static uint64_t history_of(carom_world *world, int steps) {
    uint64_t history = 0;
    for (int i = 0; i < steps; i++) {
        run(world, 1);
        carom_events events = carom_world_events(world);
        for (const carom_event *event = events.items; event && event < events.items + events.count; event++)
            history = history * 31 + event->a.shape.id * 7 + event->b.shape_data * 3 + (uint64_t)event->type;
    }
    return history ^ carom_world_hash(world);
}

static uint64_t history_of_scene(int count, int steps, carom_simd simd, int threads) {
    carom_world *world = busy_world(1, count, simd, threads);
    uint64_t history = history_of(world, steps);
    carom_world_destroy(world);
    return history;
}

START_TEST(every_instruction_set_gives_the_same_bits) {
    uint64_t expected = history_of_scene(200, 200, CAROM_SIMD_SCALAR, 1);
    for (int simd = CAROM_SIMD_SSE2; simd <= CAROM_SIMD_AVX512; simd++)
        if (carom_simd_supported((carom_simd)simd))
            REQUIRE(history_of_scene(200, 200, (carom_simd)simd, 1) == expected, "set %d differs", simd);
}
END_TEST

START_TEST(every_thread_count_gives_the_same_bits) {
    uint64_t expected = history_of_scene(2500, 40, CAROM_SIMD_AUTO, 1);
    REQUIRE(history_of_scene(2500, 40, CAROM_SIMD_AUTO, 2) == expected, "two threads differ");
    REQUIRE(history_of_scene(2500, 40, CAROM_SIMD_AUTO, 4) == expected, "four threads differ");
}
END_TEST

static void run_jobs_backward(void *context, void (*job)(void *data, int32_t index), void *data, int32_t count) {
    ++*(int *)context;
    while (count-- > 0) job(data, count);
}

// One island large enough for threads to share, and many that they take singly.
static uint64_t history_of_piles(carom_world_def def) {
    carom_world *world = carom_world_create(&def);
    add_fixed(world, carom_box(vec(0, -1), 800, 2), plain());
    add_pyramid(world, vec(-40, 0), 64, 1, NULL);
    for (int i = 0; i < 40; i++) add_pyramid(world, vec(9 * (float)i, 0), 7, 1, NULL);
    carom_hinge_def hinge = carom_hinge_defaults();
    for (int i = 0; i < 3600; i++) {
        hinge.anchor = vec(-400 + 0.2F * (float)i, 100);
        hinge.body_b = add_dynamic(world, plus(hinge.anchor, vec(0.1F, 0)), vec(0, 0), disc(0.08F), plain());
        carom_hinge_create(world, &hinge);
        hinge.body_a = hinge.body_b;
    }
    uint64_t history = history_of(world, 12);
    carom_world_destroy(world);
    return history;
}

START_TEST(threads_that_share_one_island_give_the_same_bits) {
    carom_world_def def = rig_defaults();
    uint64_t expected = history_of_piles(def);
    for (def.thread_count = 2; def.thread_count <= 4; def.thread_count += 2)
        REQUIRE(history_of_piles(def) == expected, "%d threads differ", def.thread_count);
    int calls = 0;
    def.run_jobs = run_jobs_backward;
    def.job_context = &calls;
    REQUIRE(history_of_piles(def) == expected && calls == 12, "the game's job system differs");
}
END_TEST

// Creates and destroys bodies as it goes, and folds in the handles that it is given.
static uint64_t eventful_history(carom_world *world, int steps) {
    random_source random = {9};
    carom_body recent[8] = {{0}};
    uint64_t history = 0;
    for (int i = 0; i < steps; i += 5) {
        carom_body *slot = &recent[random_below(&random, 8)];
        if (slot->id) carom_body_destroy(world, *slot);
        carom_body_type type = i % 4 || i > steps / 2 ? CAROM_DYNAMIC : CAROM_STATIC;
        *slot = add_body(world, type, polar(2, (float)i), 0, disc(0.2F), material(0.5F, 0.5F));
        history = history * 31 + slot->id + history_of(world, 5);
    }
    return history;
}

START_TEST(a_restore_replays_the_same_bits_handles_and_events) {
    for (uint64_t seed = 1; seed <= 3; seed++) {
        carom_world *world = busy_world(seed, 40, CAROM_SIMD_AUTO, 1);
        carom_snapshot *snapshot = carom_snapshot_create(world);
        add_fixed(world, carom_box(vec(0, 50), 10, 1), plain());
        add_pyramid(world, vec(0, 50.5F), 3, 1, NULL);
        do run(world, 1);
        while (!carom_world_stats(world).impacts);
        uint64_t saved = carom_world_hash(world);
        carom_world_save(world, snapshot);
        carom_world *clone = carom_world_clone(world);
        uint64_t expected = eventful_history(world, 500);
        REQUIRE(carom_world_stats(world).sleeping_bodies > 0, "nothing fell asleep");
        REQUIRE(eventful_history(clone, 500) == expected, "the clone differs");
        carom_world_restore(world, snapshot);
        REQUIRE(carom_world_hash(world) == saved, "the restored state differs");
        REQUIRE(eventful_history(world, 500) == expected, "the replay differs");
        carom_world_destroy(world);
        carom_world_restore(clone, snapshot);
        REQUIRE(eventful_history(clone, 500) == expected, "the replay in the clone differs");
        carom_world_destroy(clone);
        carom_snapshot_destroy(snapshot);
    }
}
END_TEST

START_TEST(shifting_the_origin_moves_everything_and_wakes_nothing) {
    carom_world *world = make_sleepy_world();
    carom_body boxes[6];
    add_floor(world, plain());
    add_pyramid(world, vec(0, 0), 3, 1, boxes);
    run(world, 120);
    carom_body ball = add_dynamic(world, vec(20, 3), vec(0, 0), disc(0.5F), plain());
    carom_world_shift_origin(world, (carom_dvec2){-1e5, 1e5});
    run(world, 10);
    REQUIRE(carom_body_asleep(world, boxes[5]), "the pile woke");
    run(world, 120);
    REQUIRE_NEAR(carom_body_precise_position(world, ball).x, 1e5 + 20, 0.001);
    REQUIRE_NEAR(carom_body_precise_position(world, ball).y, 0.5 - 1e5, 0.005);
    carom_body_destroy(world, boxes[0]);
    REQUIRE(!carom_body_asleep(world, boxes[5]), "the pile lost track of its contacts");
    carom_world_destroy(world);
}
END_TEST

TEST_PROGRAM(every_instruction_set_gives_the_same_bits, every_thread_count_gives_the_same_bits,
             threads_that_share_one_island_give_the_same_bits, a_restore_replays_the_same_bits_handles_and_events,
             shifting_the_origin_moves_everything_and_wakes_nothing)
