// Fails every allocation in turn.
#include "tests/safety/fairground.h"
#include "tests/safety/validator.h"
#include "tests/support/suite.h"

// What follows the building of the scene.
enum { SAVING = FAIRGROUND_STAGES, CLONING, RESTORING, RESERVING, STAGES };

static void run_stage(host *game, uint32_t stage) {
    carom_world *world = game->world;
    if (stage < SAVING) {
        build_fairground_stage(game, stage);
    } else if (stage == SAVING) {
        carom_snapshot *snapshot = carom_snapshot_create(world);
        if (snapshot && carom_world_save(world, snapshot) != CAROM_OK) REQUIRE(!carom_snapshot_size(snapshot), "kept");
        carom_snapshot_destroy(snapshot);
    } else if (stage == CLONING) {
        carom_world *clone = carom_world_clone(world);
        if (clone) validate_world(clone);
        carom_world_destroy(clone);
    } else if (stage == RESTORING) {
        uint64_t before = carom_world_hash(world);
        if (carom_world_restore(world, game->snapshot) != CAROM_OK) REQUIRE(carom_world_hash(world) == before, "moved");
    } else {
        carom_world_reserve(world, 500, 500, 500, 5000);
    }
}

// Runs a stage on a clone of `start` while requests fail. False if it made too few for any to.
static bool starve_stage(host *game, const carom_world *start, uint32_t stage, uint64_t granted, uint64_t refused) {
    size_t bytes = game->bytes;
    carom_world *world = game->world = carom_world_clone(start);
    game->memory_errors = 0;
    starve(game, granted, refused);
    run_stage(game, stage);
    bool starved = game->requests > game->fail_from;
    starve(game, 0, 0);
    REQUIRE(starved == (game->memory_errors > 0), "stage %u, request %u: no error", stage, (unsigned)granted);
    validate_world(world);
    REQUIRE(carom_world_step(world, 1.0F / 60) == CAROM_OK, "it cannot step again");
    validate_world(world);
    carom_world_destroy(world);
    REQUIRE(game->bytes == bytes, "stage %u, request %u: a leak", stage, (unsigned)granted);
    return starved;
}

static void starve_every_stage(uint64_t refused) {
    host game = {0};
    carom_world_def def = hosted_world_def(&game);
    carom_world *world = carom_world_create(&def);
    carom_world *empty = carom_world_clone(world);
    game.snapshot = carom_snapshot_create(world);
    uint64_t total = 0;
    for (uint32_t stage = 0; stage < STAGES; stage++) {
        uint64_t granted = 0;
        while (starve_stage(&game, stage == RESTORING ? empty : world, stage, granted, refused)) granted++;
        total += granted;
        game.world = world;
        run_stage(&game, stage);
        ck_assert(carom_world_save(world, game.snapshot) == CAROM_OK);
    }
    carom_world_destroy(world);
    carom_world_destroy(empty);
    carom_snapshot_destroy(game.snapshot);
    ck_assert(game.bytes == 0 && total > 200);
}

START_TEST(any_one_allocation_may_fail) { starve_every_stage(1); }
END_TEST

START_TEST(memory_may_run_out_for_good_at_any_point) { starve_every_stage(UINT32_MAX); }
END_TEST

START_TEST(a_world_that_cannot_be_made_leaves_nothing_behind) {
    host game = {0};
    carom_world_def def = hosted_world_def(&game);
    def.thread_count = 3;
    uint32_t failures = 0;
    for (starve(&game, 0, 1); !(game.world = carom_world_create(&def)); starve(&game, ++failures, 1))
        ck_assert(game.bytes == 0 && game.memory_errors == failures + 1);
    ck_assert(failures > 5 && game.requests <= game.fail_from);
    carom_world_destroy(game.world);
}
END_TEST

START_TEST(a_failed_save_keeps_what_the_snapshot_held) {
    host game = {0};
    open_fairground(&game);
    carom_snapshot *snapshot = carom_snapshot_create(game.world);
    ck_assert(carom_world_save(game.world, snapshot) == CAROM_OK);
    uint64_t saved = carom_world_hash(game.world);
    for (uint32_t stage = 1; stage < 4; stage++) build_fairground_stage(&game, stage);
    carom_world *clone = carom_world_clone(game.world);
    uint32_t failures = 0;
    for (starve(&game, 0, 1); carom_world_save(game.world, snapshot) != CAROM_OK; starve(&game, ++failures, 1)) {
        starve(&game, 0, 0);
        ck_assert(carom_world_restore(clone, snapshot) == CAROM_OK && carom_world_hash(clone) == saved);
        validate_world(clone);
    }
    ck_assert_uint_gt(failures, 2);
    carom_snapshot_destroy(snapshot);
    carom_world_destroy(clone);
    carom_world_destroy(game.world);
}
END_TEST

TEST_PROGRAM(any_one_allocation_may_fail, memory_may_run_out_for_good_at_any_point,
             a_world_that_cannot_be_made_leaves_nothing_behind, a_failed_save_keeps_what_the_snapshot_held)
