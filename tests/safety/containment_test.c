// Calm bodies, and among them one or two that are given numbers of every size that the API takes.
#include "base/compiler.h"
#include "tests/safety/calls.h"
#include "tests/safety/validator.h"
#include "tests/support/joints.h"
#include "tests/support/suite.h"

#include <math.h>
#include <stdio.h>

#define DT (1.0F / 60)

enum { MOST_BOXES = 21 };

static const carom_vec2 ZERO = {0, 0};
static host game;
static carom_body boxes[MOST_BOXES];
static int box_count;

static void open_world(void) {
    game = (host){0};
    box_count = 0;
    carom_world_def def = hosted_world_def(&game);
    def.allow_sleep = false;
    game.world = carom_world_create(&def);
    carom_shape_create(game.world, carom_world_ground(game.world), carom_box((carom_vec2){0, -1}, 80, 2), NULL);
}

static void add_box(float x, float y) {
    carom_body_def def = carom_body_defaults();
    def.position = (carom_vec2){x, y};
    boxes[box_count] = carom_body_create(game.world, &def);
    carom_shape_create(game.world, boxes[box_count++], carom_box(ZERO, 1, 1), NULL);
}

// Of 3 rows it is replayed whole, and of 6 it is a crowd.
static void open_pyramid(int rows) {
    open_world();
    for (int row = 0; row < rows; row++)
        for (int i = 0; i < rows - row; i++) add_box((float)i + 0.5F * (float)row, 0.5F + (float)row);
    carom_world_step(game.world, 3 * DT);
}

static void open_chain(int links) {
    open_world();
    for (int i = 0; i < links; i++) {
        add_box(1.1F * (float)i, 0.5F);
        if (i > 0) add_hinge(game.world, boxes[i - 1], boxes[i], (carom_vec2){1.1F * (float)i - 0.55F, 0.5F});
    }
    carom_world_step(game.world, 3 * DT);
}

// Returns how many bodies it lost.
static uint32_t take_step(void) {
    game.errors = 0;
    ck_assert(carom_world_step(game.world, DT) == CAROM_OK);
    validate_world(game.world);
    return game.errors;
}

// The one box goes at once, and the others lie still through that step and the next few.
static void require_sole_loss(int culprit) {
    carom_vec2 places[MOST_BOXES] = {{0, 0}};
    for (int i = 0; i < box_count; i++) places[i] = carom_body_position(game.world, boxes[i]);
    ck_assert(take_step() == 1 && !carom_body_enabled(game.world, boxes[culprit]));
    ck_assert(take_step() + take_step() == 0);
    for (int i = 0; i < box_count; i++) {
        carom_vec2 place = carom_body_position(game.world, boxes[i]);
        carom_vec2 velocity = carom_body_velocity(game.world, boxes[i]);
        REQUIRE_NEAR(hypotf(place.x - places[i].x, place.y - places[i].y), 0, 0.02);
        REQUIRE_NEAR(hypotf(velocity.x, velocity.y), 0, 0.5);
    }
    carom_world_destroy(game.world);
}

static void add_wild_slider(int box, int manner) {
    carom_slider_def def = carom_slider_defaults();
    def.body_b = boxes[box];
    def.anchor = carom_body_position(game.world, def.body_b);
    def.motor = (carom_motor){manner == 0, 1e18F, CAROM_UNLIMITED};
    def.spring = (carom_spring){manner == 1, 1e18F, 0, 1e9F};
    def.limit = (carom_limit){manner == 2, 1e9F, 1e9F};
    ck_assert(carom_slider_create(game.world, &def).id);
}

START_TEST(an_absurd_motor_spring_or_limit_in_a_pile_loses_only_its_own_body) {
    for (int manner = 0; manner < 6; manner++) {
        open_pyramid(manner < 3 ? 3 : 6);
        add_wild_slider(1, manner % 3);
        require_sole_loss(1);
    }
}
END_TEST

START_TEST(so_does_one_in_a_chain) {
    for (int manner = 0; manner < 6; manner++) {
        open_chain(manner < 3 ? 5 : MOST_BOXES);
        add_wild_slider(3, manner % 3);
        require_sole_loss(3);
    }
}
END_TEST

START_TEST(so_does_a_joint_whose_arms_overflow) {
    open_chain(MOST_BOXES);
    carom_joint weld = add_weld(game.world, (carom_body){0}, boxes[9], (carom_vec2){0, 0});
    carom_joint_set_frames(game.world, weld, (carom_pose){{1e9F, 0}, 0}, (carom_pose){{0, 1e9F}, 2});
    require_sole_loss(9);
}
END_TEST

START_TEST(a_surface_may_not_be_faster_than_a_body) {
    open_pyramid(1);
    carom_shape shape;
    carom_body_shapes(game.world, boxes[0], &shape, 1);
    ck_assert(carom_shape_set_surface(game.world, shape, (carom_surface){.kick_speed = 2e7F}) == CAROM_ERROR_LIMIT);
    ck_assert(carom_world_set_mix(game.world, 0, 0, &(carom_mix){.conveyor_speed = -2e7F}) == CAROM_ERROR_LIMIT);
    carom_world_destroy(game.world);
}
END_TEST

// Makes a call with wild numbers on a body, its shape or a joint from it to `other`.
static void abuse(carom_body body, carom_body other, choices *source) {
    // clang-format off
    static const char *const calls[] = {
        "carom_hinge_create", "carom_distance_create", "carom_slider_create", "carom_wheel_create", "carom_weld_create",
        "carom_drive_create", "carom_gear_create", "carom_ratchet_create", "carom_pulley_create",
        "carom_joint_set_frames", "carom_body_set_mass", "carom_body_set_position", "carom_body_set_angular_velocity",
        "carom_body_apply_force_at", "carom_body_set_gravity_scale", "carom_body_set_damping",
        "carom_shape_set_density", "carom_shape_set_surface", "carom_shape_set_friction"};
    // clang-format on
    const api_sample *sample = sample_named(calls[choose(source, COUNT_OF(calls))]);
    arguments a;
    choose_arguments(&a, &game, &sample->fields, source);
    a.body = body;
    carom_body_shapes(game.world, body, &a.shape, 1);
    a.hinge_def.body_a = a.distance_def.body_a = a.slider_def.body_a = a.wheel_def.body_a = a.weld_def.body_a = other;
    a.drive_def.body_a = a.gear_def.body_a = a.ratchet_def.body_a = a.pulley_def.body_a = other;
    a.hinge_def.body_b = a.distance_def.body_b = a.slider_def.body_b = a.wheel_def.body_b = a.weld_def.body_b = body;
    a.drive_def.body_b = a.gear_def.body_b = a.ratchet_def.body_b = a.pulley_def.body_b = body;
    sample->make(&a);
}

// A wild body that is still in range may knock another out of it, but that is rare, and no pile goes as a whole.
START_TEST(no_numbers_lose_a_pile) {
    int losses = 0;
    int bystanders = 0;
    for (uint64_t seed = 0; seed < 600; seed++) {
        open_pyramid(seed % 2 ? 3 : 6);
        choices source = {.random = {seed}, .left = SIZE_MAX, .wildness = 12};
        for (int i = 0; i < 3; i++) abuse(boxes[1], one_in(&source, 2) ? boxes[0] : (carom_body){0}, &source);
        uint32_t lost = take_step();
        REQUIRE(lost <= 2, "seed %d lost %u bodies", (int)seed, lost);
        losses += lost != 0;
        for (int i = 2; i < box_count; i++) bystanders += !carom_body_enabled(game.world, boxes[i]);
        carom_world_destroy(game.world);
    }
    printf("%d of 600 games lost a body, and %d bystanders went\n", losses, bystanders);
    ck_assert(losses > 50 && bystanders < losses / 20);
}
END_TEST

TEST_PROGRAM(an_absurd_motor_spring_or_limit_in_a_pile_loses_only_its_own_body, so_does_one_in_a_chain,
             so_does_a_joint_whose_arms_overflow, a_surface_may_not_be_faster_than_a_body, no_numbers_lose_a_pile)
