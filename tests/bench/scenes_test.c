#include "bench/scene.h"
#include "bench/stage.h"
#include "tests/support/suite.h"

#include <carom/carom.h>
#include <string.h>

#define SMALL_SCALE 0.01

static void run_stage(stage *shown, int32_t first_frame, int32_t count) {
    for (int32_t frame = first_frame; frame < first_frame + count; frame++) {
        stage_script(shown, frame);
        REQUIRE(carom_world_step(stage_world(shown), FRAME_TIME) == CAROM_OK, "a step failed");
    }
}

static stage *open_stage(const char *name, double scale, uint64_t seed) {
    stage *shown = stage_open(stage_find(name), &(stage_options){.scale = scale, .seed = seed, .thread_count = 1});
    REQUIRE(shown, "%s did not open", name);
    return shown;
}

static int32_t count_bodies(const carom_world *world) {
    const carom_stats stats = carom_world_stats(world);
    return stats.awake_bodies + stats.sleeping_bodies + stats.kinematic_bodies + stats.static_bodies +
           stats.disabled_bodies;
}

START_TEST(every_scene_runs_and_keeps_its_bodies) {
    for (int32_t i = 0; i < scene_count(); i++) {
        const scene *recipe = scene_at(i);
        play played = open_play(recipe, &engine_carom, (play_options){.scale = SMALL_SCALE, .seed = 1});
        const carom_world *world = unwrap_carom_world(played.rig.world);
        const int32_t bodies = count_bodies(world);
        REQUIRE(bodies > played.body_count, "%s built %d bodies, and claims %d", recipe->name, bodies,
                played.body_count);
        for (int32_t frame = 0; frame < recipe->timed_frames && frame < 2 * FRAME_RATE; frame++) {
            script_play(&played, frame);
            step_play(&played);
        }
        const double quality = recipe->quality->measure(&played);
        const bool counts_losses = strstr(recipe->quality->name, "lost") != NULL;
        REQUIRE(counts_losses ? quality == 0 : isfinite(quality), "%s: %g %s", recipe->name, quality,
                recipe->quality->name);
        REQUIRE(count_bodies(world) == bodies, "%s went from %d bodies to %d", recipe->name, bodies,
                count_bodies(world));
        REQUIRE(close_play(&played) > 0, "%s used no memory", recipe->name);
    }
}
END_TEST

START_TEST(a_body_outside_its_pen_is_counted_as_lost) {
    play played = open_play(scene_at(scene_index("small")), &engine_carom, (play_options){.scale = 1, .seed = 1});
    engine_carom.set_position(played.rig.world, played.watched[7].body, at(0, -20));
    REQUIRE_NEAR(played.scene->quality->measure(&played), 1, 0);
    close_play(&played);
}
END_TEST

START_TEST(a_rewound_script_plays_the_same_again) {
    enum { SAVED_FRAME = 25, REPLAYED = 60 };
    const char *const scripted[] = {"bullets", "maze", "pinball", "pusher", "smash", "turnover"};
    for (size_t i = 0; i < sizeof scripted / sizeof(const char *); i++) {
        stage *shown = open_stage(scripted[i], 2 * SMALL_SCALE, 1);
        carom_world *world = stage_world(shown);
        carom_snapshot *snapshot = carom_snapshot_create(world);
        run_stage(shown, 0, SAVED_FRAME);
        carom_world_save(world, snapshot);
        run_stage(shown, SAVED_FRAME, REPLAYED);
        const uint64_t first_time = carom_world_hash(world);
        carom_world_restore(world, snapshot);
        run_stage(shown, SAVED_FRAME, REPLAYED);
        REQUIRE(carom_world_hash(world) == first_time, "%s went differently the second time", scripted[i]);
        carom_snapshot_destroy(snapshot);
        stage_close(shown);
    }
}
END_TEST

START_TEST(scale_adds_only_resting_bodies_to_pachinko_and_sleepers) {
    for (int32_t thousands = 1; thousands <= 2; thousands++) {
        stage *pachinko = open_stage("pachinko", thousands * SMALL_SCALE, 1);
        stage *sleepers = open_stage("sleepers", thousands * SMALL_SCALE, 1);
        const carom_stats falling = carom_world_stats(stage_world(pachinko));
        const carom_stats resting = carom_world_stats(stage_world(sleepers));
        ck_assert_int_eq(falling.awake_bodies, 2000);
        ck_assert_int_eq(falling.static_bodies, 1000 * thousands + 1); // with the ground
        ck_assert_int_eq(resting.awake_bodies, 200);
        ck_assert_int_eq(resting.sleeping_bodies, 1000 * thousands);
        stage_close(pachinko);
        stage_close(sleepers);
    }
}
END_TEST

static uint64_t hash_of_swarm(uint64_t seed) {
    stage *shown = open_stage("swarm", SMALL_SCALE, seed);
    const uint64_t hash = carom_world_hash(stage_world(shown));
    stage_close(shown);
    return hash;
}

START_TEST(the_seed_decides_a_scene) {
    const uint64_t first = hash_of_swarm(1);
    REQUIRE(hash_of_swarm(1) == first && hash_of_swarm(2) != first, "the seed did not decide the swarm");
}
END_TEST

// The area of a ball of 0.25 m, and of the largest square and capsule within it.
START_TEST(a_mix_of_shapes_replaces_the_loose_bodies_and_leaves_them_in_place) {
    const double areas[] = {[OWN_SHAPES] = 0.19635, [CIRCLES] = 0.19635, [BOXES] = 0.125, [CAPSULES] = 0.11159};
    carom_vec2 place = {0, 0};
    for (int mix = OWN_SHAPES; mix < SHAPE_MIX_COUNT; mix++) {
        play played = open_play(scene_at(scene_index("swarm")), &engine_carom,
                                (play_options){.scale = SMALL_SCALE, .seed = 1, .shapes = (shape_mix)mix});
        const body_state last = state_of(&played.rig, played.watched[played.watched_count - 1].body);
        if (mix == OWN_SHAPES) place = last.position;
        REQUIRE_NEAR(distance_between(last.position, place), 0, 0);
        if (mix <= CAPSULES) REQUIRE_NEAR(last.mass, areas[mix], 1e-4);
        close_play(&played);
    }
}
END_TEST

START_TEST(a_stage_out_of_range_does_not_open) {
    REQUIRE(!stage_open(stage_find("nothing"), NULL) && !stage_open(stage_count(), NULL), "a bad index was accepted");
    REQUIRE(!stage_open(0, &(stage_options){.scale = 0, .thread_count = 1}), "scale 0 was accepted");
    REQUIRE(!stage_open(0, &(stage_options){.scale = 1, .thread_count = 0}), "no threads were accepted");
    REQUIRE(!stage_open(0, &(stage_options){.scale = 1, .thread_count = 1000}), "1,000 threads were accepted");
}
END_TEST

TEST_PROGRAM(every_scene_runs_and_keeps_its_bodies, a_body_outside_its_pen_is_counted_as_lost,
             a_rewound_script_plays_the_same_again, scale_adds_only_resting_bodies_to_pachinko_and_sleepers,
             the_seed_decides_a_scene, a_mix_of_shapes_replaces_the_loose_bodies_and_leaves_them_in_place,
             a_stage_out_of_range_does_not_open)
