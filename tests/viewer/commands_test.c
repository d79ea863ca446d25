// What the keys and the mouse do.
#include "tests/viewer/session.h"
#include "viewer/events.h"

// The middle of the top lintel in the rewind demo: seven storeys of 1.6, less half its height.
#define LINTEL ((vec2){2, 11.05F})

static uint64_t hash_of(const viewer *app) { return carom_world_hash(app->playing.world); }
static int32_t frame_of(const viewer *app) { return app->playing.now.frame; }

static void pass_time(viewer *app, int32_t milliseconds) {
    for (int32_t i = 0; i < milliseconds; i += 5) viewer_catch_up(app, 0.005F);
}

static void click(viewer *app, vec2 at) {
    move_mouse(app, at);
    set_button(app, SDL_BUTTON_LEFT, true);
    set_button(app, SDL_BUTTON_LEFT, false);
}

static void click_on(viewer *app, command_kind kind, int32_t value) {
    lay_out(app);
    int32_t i = app->hot_spot_count - 1;
    while (i >= 0 && (app->hot_spots[i].action.kind != kind || app->hot_spots[i].action.value != value)) i--;
    ck_assert_int_ge(i, 0);
    click(app, box_center(app->hot_spots[i].box));
}

START_TEST(frames_follow_real_time_through_slow_motion_pause_and_steps) {
    viewer *app = open_viewer("car");
    pass_time(app, 510);
    ck_assert_int_eq(frame_of(app), 30);
    REQUIRE_NEAR(viewer_fraction(app), 0.6, 0.01);
    tap_key(app, SDLK_t);
    pass_time(app, 400);
    ck_assert_int_eq(frame_of(app), 36);
    tap_key(app, SDLK_p);
    pass_time(app, 400);
    tap_key(app, SDLK_PERIOD);
    ck_assert_int_eq(frame_of(app), 37);
    viewer_destroy(app);
}
END_TEST

START_TEST(a_long_stall_is_not_made_up_for) {
    viewer *app = open_viewer("car");
    viewer_catch_up(app, 30);
    viewer_catch_up(app, 0);
    ck_assert(frame_of(app) >= 1 && frame_of(app) <= 4);
    viewer_destroy(app);
}
END_TEST

START_TEST(restarting_gives_the_world_as_it_opened) {
    viewer *app = open_viewer("shooter --autoplay");
    uint64_t opened = hash_of(app);
    play_frames(app, 30);
    ck_assert_uint_ne(hash_of(app), opened);
    tap_key(app, SDLK_r);
    ck_assert_uint_eq(hash_of(app), opened);
    viewer_destroy(app);
}
END_TEST

START_TEST(every_game_plays_on_from_a_scrub_as_it_did_before) {
    static const char *const scenes[] = {"pinball --autoplay", "platformer --autoplay", "car --autoplay",
                                         "shooter --autoplay", "rewind --autoplay",     "bullets --scale 0.02"};
    for (size_t i = 0; i < SDL_arraysize(scenes); i++) {
        viewer *app = open_viewer(scenes[i]);
        play_frames(app, 120);
        uint64_t then = hash_of(app);
        play_frames(app, 61);
        uint64_t now = hash_of(app);
        tap_key(app, SDLK_LEFTBRACKET);
        tap_key(app, SDLK_LEFTBRACKET);
        tap_key(app, SDLK_COMMA);
        REQUIRE(app->paused && frame_of(app) == 120 && hash_of(app) == then, "%s went back wrongly", scenes[i]);
        viewer_command(app, (command){COMMAND_SCRUB, 1000});
        REQUIRE(frame_of(app) == 181 && hash_of(app) == now, "%s did not come forward", scenes[i]);
        viewer_command(app, (command){COMMAND_SCRUB, 120});
        play_frames(app, 61);
        REQUIRE(hash_of(app) == now, "%s played differently", scenes[i]);
        viewer_destroy(app);
    }
}
END_TEST

START_TEST(history_reaches_ten_seconds_back_by_the_timeline) {
    viewer *app = open_viewer("car --autoplay");
    play_frames(app, 700);
    tap_key(app, SDLK_p);
    lay_out(app);
    click(app, box_center(app->timeline));
    REQUIRE_NEAR(frame_of(app), 400, 2);
    click(app, app->timeline.min);
    ck_assert_int_eq(frame_of(app), 100);
    viewer_destroy(app);
}
END_TEST

START_TEST(history_keeps_within_its_budget_by_thinning_out) {
    viewer *app = open_viewer("small --history 2");
    for (int i = 0; i < 400; i++) {
        viewer_advance(app);
        size_t bytes = 0;
        for (int32_t k = 0; k < app->past.count; k++) bytes += carom_snapshot_size(app->past.moments[k].snapshot);
        REQUIRE(bytes <= 2 << 20, "%zu bytes", bytes);
    }
    ck_assert_int_lt(app->past.count, 200);
    ck_assert_int_lt(history_oldest(&app->past, &app->playing), 200);
    viewer_destroy(app);
}
END_TEST

START_TEST(a_dragged_body_follows_the_mouse_and_no_joint_outlives_the_drag) {
    viewer *app = open_viewer("rewind");
    lay_out(app);
    move_mouse(app, on_screen(app, LINTEL));
    set_button(app, SDL_BUTTON_LEFT, true);
    move_mouse(app, on_screen(app, xy(-6, 14)));
    play_frames(app, 90);
    const carom_world *world = app->playing.world;
    REQUIRE_NEAR(distance(carom_body_position(world, app->selected), xy(-6, 14)), 0, 0.1);
    set_button(app, SDL_BUTTON_LEFT, false);
    play_frames(app, 30);
    REQUIRE_NEAR(carom_body_velocity(world, app->selected).y, -9.81 / 2, 0.05);

    tap_key(app, SDLK_LEFTBRACKET);
    tap_key(app, SDLK_LEFTBRACKET);
    ck_assert_int_eq(carom_world_stats(world).joints, 1);
    play_frames(app, 1);
    ck_assert_int_eq(carom_world_stats(world).joints, 0);
    viewer_destroy(app);
}
END_TEST

START_TEST(a_click_selects_what_is_under_it) {
    viewer *app = open_viewer("rewind");
    lay_out(app);
    click(app, on_screen(app, LINTEL));
    REQUIRE_NEAR(carom_body_mass(app->playing.world, app->selected), 1.9 * 0.3, 1e-4);
    click(app, on_screen(app, xy(10, -1)));
    ck_assert_uint_eq(app->selected.id, carom_world_ground(app->playing.world).id);
    click(app, on_screen(app, xy(10, 12)));
    ck_assert_uint_eq(app->selected.id, 0);
    viewer_destroy(app);
}
END_TEST

START_TEST(panning_and_zooming_keep_the_world_under_the_mouse) {
    viewer *app = open_viewer("rewind");
    lay_out(app);
    float fitted = app->lens.seen.zoom;
    move_mouse(app, xy(900, 200));
    vec2 held = camera_to_world(&app->lens, app->mouse);
    events_handle(app, &(SDL_Event){.wheel = {.type = SDL_MOUSEWHEEL, .y = 3}}, 0);
    set_button(app, SDL_BUTTON_RIGHT, true);
    move_mouse(app, xy(400, 500));
    lay_out(app);
    ck_assert(app->lens.seen.zoom > 1.5F * fitted);
    REQUIRE_NEAR(distance(on_screen(app, held), xy(400, 500)), 0, 0.01);
    tap_key(app, SDLK_f);
    lay_out(app);
    REQUIRE_NEAR(app->lens.seen.zoom, fitted, 0);
    viewer_destroy(app);
}
END_TEST

START_TEST(the_menu_opens_scenes_by_key_and_by_mouse_in_any_size_of_window) {
    viewer *app = open_viewer("platformer --size 400x400");
    tap_key(app, SDLK_TAB);
    tap_key(app, SDLK_DOWN);
    tap_key(app, SDLK_RETURN);
    ck_assert_str_eq(app->playing.type->name, "car");
    tap_key(app, SDLK_TAB);
    click_on(app, COMMAND_OPEN, catalog_find(app->scenes, "small"));
    ck_assert_str_eq(app->playing.type->name, "small");
    click_on(app, COMMAND_OVERLAY, OVERLAY_CELLS);
    ck_assert(overlay_is_on(app->chosen.overlays, OVERLAY_CELLS));
    tap_key(app, SDLK_h);
    tap_key(app, SDLK_ESCAPE);
    ck_assert(!viewer_is_done(app));
    tap_key(app, SDLK_ESCAPE);
    ck_assert(viewer_is_done(app));
    viewer_destroy(app);
}
END_TEST

START_TEST(every_scene_draws_with_every_overlay_and_is_not_changed_by_it) {
    for (int32_t i = 0; i < all_scenes()->count; i++) {
        char arguments[96];
        snprintf(arguments, sizeof arguments, "%s --scale 0.005 --overlay all", all_scenes()->entries[i].type.name);
        viewer *app = open_viewer(arguments);
        pass_time(app, 60);
        uint64_t before = hash_of(app);
        lay_out(app);
        ck_assert_uint_eq(hash_of(app), before);
        viewer_destroy(app);
    }
}
END_TEST

START_TEST(no_panel_covers_the_pinball_table_in_a_small_window_with_every_overlay) {
    viewer *app = open_viewer("pinball --size 640x480 --overlay all");
    lay_out(app);
    carom_aabb frame = app->playing.type->frame;
    vec2 low = on_screen(app, frame.min), high = on_screen(app, frame.max);
    carom_aabb shown = box_grown((carom_aabb){{low.x, high.y}, {high.x, low.y}}, -1);
    ck_assert_float_gt(box_size(shown).y, 300);
    for (int32_t i = 0; i < app->hot_spot_count; i++) {
        carom_aabb box = app->hot_spots[i].box;
        ck_assert(box.max.x < shown.min.x || box.min.x > shown.max.x || box.max.y < shown.min.y ||
                  box.min.y > shown.max.y);
    }
    viewer_destroy(app);
}
END_TEST

TEST_PROGRAM(no_panel_covers_the_pinball_table_in_a_small_window_with_every_overlay,
             frames_follow_real_time_through_slow_motion_pause_and_steps, a_long_stall_is_not_made_up_for,
             restarting_gives_the_world_as_it_opened, every_game_plays_on_from_a_scrub_as_it_did_before,
             history_reaches_ten_seconds_back_by_the_timeline, history_keeps_within_its_budget_by_thinning_out,
             a_dragged_body_follows_the_mouse_and_no_joint_outlives_the_drag, a_click_selects_what_is_under_it,
             panning_and_zooming_keep_the_world_under_the_mouse,
             the_menu_opens_scenes_by_key_and_by_mouse_in_any_size_of_window,
             every_scene_draws_with_every_overlay_and_is_not_changed_by_it)
