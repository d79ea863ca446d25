#include "tests/safety/driver.h"
#include "tests/support/suite.h"

enum { GAMES = 8, MOST_GAMES = 40, GAME_LENGTH = 5000 };

static void play_seed(uint64_t seed, uint32_t wildness, game_summary *summary) {
    play_game((choices){.random = {seed}, .left = GAME_LENGTH, .wildness = wildness}, 1, summary);
}

static bool has_seen_everything(const game_summary *summary) {
    return summary->events > 100 && summary->starved_calls > 10 && summary->most_contacts > 8 &&
           summary->most_sleepers > 2 && summary->most_impacts > 2;
}

// Any change to the library deals other games, so it goes on until they have been worth playing.
START_TEST(random_games_keep_every_invariant) {
    game_summary summary = {0};
    for (uint64_t seed = 1; seed <= GAMES || !has_seen_everything(&summary); seed++) {
        ck_assert(seed <= MOST_GAMES);
        play_seed(seed, 0, &summary);
    }
    ck_assert(summary.refusals > summary.calls / 20 && summary.refusals < summary.calls / 2);
}
END_TEST

START_TEST(so_do_games_with_numbers_of_every_size) {
    game_summary summary = {0};
    for (uint32_t seed = 1; seed <= GAMES; seed++) play_seed(seed, 1 + seed % 6, &summary);
    ck_assert(summary.calls > 1000);
}
END_TEST

TEST_PROGRAM(random_games_keep_every_invariant, so_do_games_with_numbers_of_every_size)
