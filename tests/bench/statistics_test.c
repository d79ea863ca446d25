#include "bench/statistics.h"
#include "tests/support/suite.h"

enum { STEPS = 200 };

START_TEST(a_load_that_grows_smoothly_has_no_hitch) {
    double times[STEPS];
    for (int i = 0; i < STEPS; i++) times[i] = 100 + i;
    const time_summary summary = summarize_times(times, STEPS);
    REQUIRE_NEAR(summary.mean, 199.5, 1e-9);
    REQUIRE_NEAR(summary.worst, 299, 0);
    // Away from the ends, a step is the median of its neighbours. The last three are 3, 2 and 1.5 above it.
    REQUIRE_NEAR(summary.hitch, 297 / 295.5, 0.002);
}
END_TEST

static double hitch_with_spikes(int spikes) {
    double times[STEPS];
    for (int i = 0; i < STEPS; i++) times[i] = i % 20 == 10 && i / 20 < spikes ? 8 : 2;
    return summarize_times(times, STEPS).hitch;
}

START_TEST(spikes_are_a_hitch_once_they_are_over_one_step_in_a_hundred) {
    REQUIRE_NEAR(hitch_with_spikes(2), 1, 0);
    REQUIRE_NEAR(hitch_with_spikes(3), 4, 0);
}
END_TEST

START_TEST(only_a_spike_that_comes_in_every_run_is_kept) {
    const double runs[2][3] = {{9, 8, 2}, {2, 7, 9}};
    double least[3] = {0};
    for (int i = 0; i < 2; i++) keep_least_times(least, runs[i], 3);
    REQUIRE(least[0] == 2 && least[1] == 7 && least[2] == 2, "the least times are wrong");
}
END_TEST

START_TEST(one_step_is_its_own_mean_and_worst) {
    const double time = 3;
    const time_summary summary = summarize_times(&time, 1);
    REQUIRE(summary.mean == 3 && summary.worst == 3 && summary.hitch == 1, "one step was summed up wrongly");
}
END_TEST

TEST_PROGRAM(a_load_that_grows_smoothly_has_no_hitch, spikes_are_a_hitch_once_they_are_over_one_step_in_a_hundred,
             only_a_spike_that_comes_in_every_run_is_kept, one_step_is_its_own_mean_and_worst)
