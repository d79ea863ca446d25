#include "tests/support/suite.h"
#include "viewer/controls.h"

static controls hands;
static player playing;

static void key(SDL_Keycode code, bool down, float time) {
    controls_handle(&hands, &(SDL_Event){.key = {.type = down ? SDL_KEYDOWN : SDL_KEYUP, .keysym.sym = code}}, time);
}

static void push_stick(Sint16 value) {
    SDL_ControllerAxisEvent motion = {
        .type = SDL_CONTROLLERAXISMOTION, .axis = SDL_CONTROLLER_AXIS_LEFTX, .value = value};
    controls_handle(&hands, &(SDL_Event){.caxis = motion}, 0);
}

static void ignore_frame(void *state, scene_frame *frame) {
    (void)state;
    (void)frame;
}

static void start(void) {
    static const scene_type idle = {.advance = ignore_frame};
    hands = (controls){0};
    playing = (player){.type = &idle};
}

static scene_frame next_frame(void) {
    scene_frame frame = {0};
    controls_take(&hands, &playing, &frame);
    player_advance(&playing, &frame);
    return frame;
}

START_TEST(a_tap_shorter_than_a_frame_keeps_both_of_its_times) {
    start();
    key(SDLK_z, true, 0.004F);
    key(SDLK_z, false, 0.011F);
    scene_frame frame = next_frame();
    ck_assert_int_eq(frame.input_count, 2);
    ck_assert(frame.inputs[0].pressed && frame.inputs[0].time == 0.004F);
    ck_assert(!frame.inputs[1].pressed && frame.inputs[1].time == 0.011F);
    ck_assert(scene_pressed(&frame, ACTION_LEFT_HAND) && !frame.held[ACTION_LEFT_HAND]);
}
END_TEST

START_TEST(a_press_waits_for_the_frame_that_it_falls_in) {
    start();
    key(SDLK_SPACE, true, FRAME_SECONDS + 0.003F);
    ck_assert_int_eq(next_frame().input_count, 0);
    scene_frame frame = next_frame();
    ck_assert(frame.input_count == 1 && frame.held[ACTION_PRIMARY]);
    REQUIRE_NEAR(frame.inputs[0].time, 0.003, 1e-6);
}
END_TEST

START_TEST(an_action_is_held_until_the_last_of_its_keys_is_let_go) {
    start();
    key(SDLK_z, true, 0);
    key(SDLK_LSHIFT, true, 0.001F);
    key(SDLK_z, false, 0.002F);
    ck_assert_int_eq(next_frame().input_count, 1);
    key(SDLK_LSHIFT, false, 0);
    ck_assert(!next_frame().held[ACTION_LEFT_HAND]);
}
END_TEST

START_TEST(a_release_is_not_lost_to_a_pause_or_to_a_flood_of_keys) {
    start();
    key(SDLK_LEFT, true, 0);
    key(SDLK_UP, true, 0);
    next_frame();
    key(SDLK_LEFT, false, 0);
    controls_forget(&hands);
    for (int i = 0; i < 200; i++) key(SDLK_x, i % 2 == 0, 0);
    key(SDLK_UP, false, 0);
    next_frame();
    scene_frame frame = next_frame();
    for (int i = 0; i < ACTION_COUNT; i++) ck_assert(!frame.held[i]);
}
END_TEST

START_TEST(a_controller_acts_as_the_keys_do_and_lets_go_when_unplugged) {
    start();
    SDL_ControllerButtonEvent press = {.type = SDL_CONTROLLERBUTTONDOWN, .button = SDL_CONTROLLER_BUTTON_RIGHTSHOULDER};
    controls_handle(&hands, &(SDL_Event){.cbutton = press}, 0);
    push_stick(-5000);
    scene_frame frame = next_frame();
    ck_assert(frame.held[ACTION_RIGHT_HAND] && scene_axis(&frame, ACTION_LEFT, ACTION_RIGHT) == 0);
    push_stick(-32768);
    frame = next_frame();
    ck_assert(scene_axis(&frame, ACTION_LEFT, ACTION_RIGHT) == -1);
    controls_handle(&hands, &(SDL_Event){.type = SDL_CONTROLLERDEVICEREMOVED}, 0);
    frame = next_frame();
    ck_assert(!frame.held[ACTION_RIGHT_HAND] && !frame.held[ACTION_LEFT]);
}
END_TEST

TEST_PROGRAM(a_tap_shorter_than_a_frame_keeps_both_of_its_times, a_press_waits_for_the_frame_that_it_falls_in,
             an_action_is_held_until_the_last_of_its_keys_is_let_go,
             a_release_is_not_lost_to_a_pause_or_to_a_flood_of_keys,
             a_controller_acts_as_the_keys_do_and_lets_go_when_unplugged)
