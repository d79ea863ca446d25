#include "tests/viewer/session.h"
#include <string.h>

static options accept(const char *arguments) {
    options parsed;
    char complaint[256];
    REQUIRE(parse_arguments(arguments, &parsed, complaint, sizeof complaint), "%s", complaint);
    return parsed;
}

START_TEST(with_no_arguments_it_plays_pinball_until_the_user_quits) {
    options parsed = accept("");
    ck_assert_str_eq(all_scenes()->entries[parsed.scene].type.name, "pinball");
    ck_assert_int_eq(all_scenes()->entries[parsed.scene].group, GROUP_GAMES);
    ck_assert_int_lt(parsed.frames, 0);
    ck_assert(!parsed.headless && !parsed.autoplay && !parsed.screenshot);
}
END_TEST

START_TEST(a_headless_run_always_ends) { ck_assert_int_eq(accept("--headless").frames, 600); }
END_TEST

START_TEST(values_follow_a_space_or_an_equals_sign_in_any_order) {
    options parsed = accept("--seed=18446744073709551615 car --frames 0 --center -2.5,1e2 --size=640x480 "
                            "--overlay contacts,plot --screenshot a=b.png");
    ck_assert_int_eq(parsed.scene, catalog_find(all_scenes(), "car"));
    ck_assert_uint_eq(parsed.seed, UINT64_MAX);
    ck_assert(parsed.frames == 0 && parsed.width == 640 && parsed.height == 480);
    ck_assert(parsed.has_center && parsed.center.x == -2.5F && parsed.center.y == 100);
    ck_assert_uint_eq(parsed.overlays, 1U << OVERLAY_CONTACTS | 1U << OVERLAY_PLOT);
    ck_assert_str_eq(parsed.screenshot, "a=b.png");
}
END_TEST

START_TEST(a_wrong_argument_is_refused_and_named) {
    static const char *const cases[][2] = {
        {"pinbal", "unknown scene 'pinbal'"},
        {"car rewind", "'rewind' is a second"},
        {"--frame 3", "unknown option '--frame'"},
        {"--mute=1", "--mute takes no value"},
        {"--frames", "--frames needs a whole number"},
        {"--frames -1", "not '-1'"},
        {"--frames 1.5", "not '1.5'"},
        {"--seed 18446744073709551616", "--seed needs"},
        {"--scale nan", "not 'nan'"},
        {"--zoom 0", "not '0'"},
        {"--threads 65", "not '65'"},
        {"--size 640", "not '640'"},
        {"--size 10x10", "from 320 to 4096"},
        {"--center 1,", "not '1,'"},
        {"--overlay contacts,", "not 'contacts,'"},
        {"--screenshot --headless", "--screenshot needs"},
    };
    for (size_t i = 0; i < SDL_arraysize(cases); i++) {
        options parsed;
        char complaint[256];
        REQUIRE(!parse_arguments(cases[i][0], &parsed, complaint, sizeof complaint), "accepted %s", cases[i][0]);
        REQUIRE(strstr(complaint, cases[i][1]), "%s gave: %s", cases[i][0], complaint);
    }
}
END_TEST

START_TEST(every_scene_has_a_name_of_its_own) {
    const catalog *scenes = all_scenes();
    for (int32_t i = 0; i < scenes->count; i++) ck_assert_int_eq(catalog_find(scenes, scenes->entries[i].type.name), i);
    ck_assert_int_ge(catalog_find(scenes, "bench-pinball"), 0);
}
END_TEST

START_TEST(a_number_out_of_range_is_told_the_range_and_both_its_ends_are_taken) {
    static const struct {
        const char *range, *beyond, *ends;
    } cases[] = {
        {"from 0 to 2147483647", "--frames 2147483648", "--frames 0 --frames 2147483647"},
        {"from 0 to 18446744073709551615", "--seed -1", "--seed 0 --seed 18446744073709551615"},
        {"from 320 to 4096", "--size 640x4097", "--size 320x4096 --size 4096x320"},
        {"from 0.5 to 4", "--density 4.1", "--density 0.5 --density 4"},
        {"from 0.01 to 2000", "--zoom 2001", "--zoom 0.01 --zoom 2000"},
        {"from -1e9 to 1e9", "--center 1e30,0", "--center -1e9,1e9 --center 1e9,-1e9"},
        {"from 0.001 to 100", "--scale 101", "--scale 0.001 --scale 100"},
        {"from 1 to 64", "--threads 0", "--threads 1 --threads 64"},
        {"from 0 to 4000", "--history 4001", "--history 0 --history 4000"},
    };
    for (size_t i = 0; i < SDL_arraysize(cases); i++) {
        options parsed;
        char complaint[256];
        REQUIRE(!parse_arguments(cases[i].beyond, &parsed, complaint, sizeof complaint), "accepted %s",
                cases[i].beyond);
        REQUIRE(strstr(complaint, cases[i].range), "%s gave: %s", cases[i].beyond, complaint);
        accept(cases[i].ends);
    }
}
END_TEST

START_TEST(an_option_gets_a_warning_just_when_it_would_do_nothing) {
    static const char *const cases[][2] = {
        {"car --scale 2", "warning: --scale does nothing in this scene"},
        {"--scale=1", "warning: --scale does nothing in this scene"},
        {"--autoplay small", "warning: --autoplay does nothing in this scene"},
        {"pyramid --seed 2", "warning: --seed does nothing in this scene"},
        {"--density 2", "warning: --density does nothing in a window"},
        {"--history 9 --headless", "warning: --history does nothing with --headless"},
        {"--headless --zoom 2", "warning: --zoom does nothing with --headless"},
        {"--headless --size 640x480 --overlay all", "warning: --overlay does nothing with --headless"},
        {"swarm --scale 2 --seed 2 --history 9 --zoom 2", NULL},
        {"car --autoplay --headless --density 2 --center 1,1 --screenshot car.png", NULL},
        {"--scale 2 --help", NULL},
    };
    for (size_t i = 0; i < SDL_arraysize(cases); i++) {
        options parsed;
        char complaint[256];
        REQUIRE(parse_arguments(cases[i][0], &parsed, complaint, sizeof complaint), "refused %s", cases[i][0]);
        REQUIRE(cases[i][1] ? strstr(complaint, cases[i][1]) != NULL : !*complaint, "%s gave: %s", cases[i][0],
                complaint);
    }
}
END_TEST

static uint64_t hash_after_play(const char *name, int seed, int32_t frames) {
    char arguments[96];
    snprintf(arguments, sizeof arguments, "%s --headless --autoplay --scale 0.01 --seed %d", name, seed);
    viewer *app = open_viewer(arguments);
    play_frames(app, frames);
    uint64_t hash = carom_world_hash(app->playing.world);
    viewer_destroy(app);
    return hash;
}

START_TEST(a_scene_says_whether_it_ignores_the_seed) {
    for (int32_t i = 0; i < all_scenes()->count; i++) {
        const catalog_entry *entry = &all_scenes()->entries[i];
        const char *name = entry->type.name;
        int32_t frames = entry->group == GROUP_GAMES ? 4 * FRAME_RATE : 2;
        bool same = hash_after_play(name, 1, frames) == hash_after_play(name, 2, frames);
        REQUIRE(same == entry->type.ignores_seed, "%s is wrong about its seed", name);
    }
}
END_TEST

TEST_PROGRAM(with_no_arguments_it_plays_pinball_until_the_user_quits, a_headless_run_always_ends,
             values_follow_a_space_or_an_equals_sign_in_any_order, a_wrong_argument_is_refused_and_named,
             every_scene_has_a_name_of_its_own, a_number_out_of_range_is_told_the_range_and_both_its_ends_are_taken,
             an_option_gets_a_warning_just_when_it_would_do_nothing, a_scene_says_whether_it_ignores_the_seed)
