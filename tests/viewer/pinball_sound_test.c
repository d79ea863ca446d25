// The synthesiser, heard by rendering into a buffer.
#include "tests/viewer/pinball_arcade.h"
#include "viewer/pinball/sound.h"

enum { BLOCK = SOUND_RATE / 100 };

typedef struct recording {
    float peaks[HANDS];
    int first_sound; // the index of its sample, or -1
} recording;

static recording record(synthesiser *synth, float seconds) {
    recording heard = {.first_sound = -1};
    for (int block = 0; block < (int)(seconds * 100); block++) {
        float samples[2 * BLOCK];
        synthesiser_render(synth, samples, BLOCK);
        for (int i = 0; i < 2 * BLOCK; i++) {
            REQUIRE(fabsf(samples[i]) <= 1, "a sample of %g", (double)samples[i]);
            heard.peaks[i % 2] = most(heard.peaks[i % 2], fabsf(samples[i]));
            if (heard.first_sound < 0 && samples[i] != 0) heard.first_sound = block * BLOCK + i / 2;
        }
    }
    return heard;
}

static recording hear(happening event, float time) {
    synthesiser synth = {0};
    synthesiser_play(&synth, sound_of(event, time));
    return record(&synth, 0.1F);
}

START_TEST(everything_that_happens_makes_a_sound_that_dies_away) {
    synthesiser synth = {0};
    for (int i = 0; i < FEATURE_COUNT; i++) {
        REQUIRE(record(&synth, 0.1F).first_sound < 0, "it is not silent before feature %d", i);
        synthesiser_play(&synth, sound_of((happening){(feature)i, xy(0, 0), 2}, 0));
        REQUIRE(record(&synth, 4).peaks[LEFT] > 0.03F, "feature %d cannot be heard", i);
    }
}
END_TEST

START_TEST(a_hit_sounds_at_its_time_from_its_side_and_as_hard_as_it_was) {
    recording soft = hear((happening){FEATURE_RUBBER, xy(-0.2F, 0), 0.2F}, 0.01F);
    recording hard = hear((happening){FEATURE_RUBBER, xy(0.2F, 0), 2}, 0);
    REQUIRE_NEAR(soft.first_sound, 0.01 * SOUND_RATE, 1);
    ck_assert_int_eq(hard.first_sound, 0);
    ck_assert(soft.peaks[LEFT] > soft.peaks[RIGHT] && hard.peaks[RIGHT] > hard.peaks[LEFT]);
    ck_assert(hard.peaks[RIGHT] > 5 * soft.peaks[LEFT]);
}
END_TEST

START_TEST(more_sounds_than_voices_stay_in_range) {
    synthesiser synth = {0};
    for (int i = 0; i < 4 * MOST_VOICES; i++)
        synthesiser_play(&synth, sound_of((happening){FEATURE_NUDGE, xy(0, 0), 1}, 0));
    ck_assert(record(&synth, 0.5F).peaks[LEFT] > 0.9F);
}
END_TEST

START_TEST(the_engines_hits_become_cues) {
    pinball_game game = arcade_open(1);
    ck_assert_int_eq(arcade_run(&game, 1).cue_count, 0);
    arcade_throw(&game, minus(layout.bumpers[2], xy(0, 45 * MM)), xy(0, 1));
    scene_frame frame = arcade_run(&game, 1);
    ck_assert_int_eq(frame.cue_count, 1);
    ck_assert_int_eq(frame.cues[0].kind, FEATURE_BUMPER_3);
    arcade_close(&game);
}
END_TEST

TEST_PROGRAM(everything_that_happens_makes_a_sound_that_dies_away,
             a_hit_sounds_at_its_time_from_its_side_and_as_hard_as_it_was, more_sounds_than_voices_stay_in_range,
             the_engines_hits_become_cues)
