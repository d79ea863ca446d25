#include "tests/safety/driver.h"
#include "tests/support/suite.h"

static game_summary play_games(uint64_t first_seed, uint64_t count, size_t length, bool wild) {
    game_summary summary = {0};
    for (uint64_t seed = first_seed; seed < first_seed + count; seed++)
        play_game((choices){.random = {seed}, .left = length, .wildness = wild ? 1 + (uint32_t)seed % 6 : 0}, 1,
                  &summary);
    return summary;
}

START_TEST(random_games_keep_every_invariant) {
    game_summary summary = play_games(1, 8, 5000, false);
    // The games must have been worth playing.
    ck_assert(summary.refusals > summary.calls / 20 && summary.refusals < summary.calls / 2);
    ck_assert(summary.events > 100 && summary.starved_calls > 10);
    ck_assert(summary.most_contacts > 8 && summary.most_sleepers > 2 && summary.most_impacts > 2);
}
END_TEST

START_TEST(so_do_games_with_numbers_of_every_size) { ck_assert(play_games(1, 8, 5000, true).calls > 1000); }
END_TEST

TEST_PROGRAM(random_games_keep_every_invariant, so_do_games_with_numbers_of_every_size)
