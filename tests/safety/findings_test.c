// Faults that random games, the fuzzer and plain misuse have found, each cut down to its cause.
#include "tests/safety/host.h"
#include "tests/safety/validator.h"
#include "tests/support/suite.h"

#include <stdlib.h>

static const carom_vec2 ZERO = {0, 0};
static host game;

static carom_world *open_world(void) {
    game = (host){0};
    carom_world_def def = hosted_world_def(&game);
    return game.world = carom_world_create(&def);
}

static void close_world(void) {
    validate_world(game.world);
    carom_world_destroy(game.world);
}

static carom_body add_body(float height) {
    carom_body_def def = carom_body_defaults();
    def.position.y = height;
    return carom_body_create(game.world, &def);
}

static void fall_asleep(carom_body body) {
    validate_world(game.world);
    carom_world_step(game.world, 5);
    ck_assert(carom_body_asleep(game.world, body));
}

START_TEST(a_sleeper_may_gain_and_lose_a_shape_of_several_parts) {
    static const carom_vec2 cup[] = {{-2, 0}, {2, 0}, {2, 1}, {1, 0.5F}, {-1, 0.5F}, {-2, 1}};
    carom_world *world = open_world();
    carom_shape_create(world, carom_world_ground(world), carom_half_plane(ZERO, (carom_vec2){0, 1}), NULL);
    carom_body body = add_body(0);
    carom_shape first = carom_shape_create(world, body, carom_polygon(cup, 6), NULL);
    carom_shape_create(world, add_body(1), carom_box(ZERO, 1, 1), NULL);
    fall_asleep(body);
    carom_shape_create(world, body, carom_polygon(cup, 6), NULL);
    fall_asleep(body);
    carom_shape_destroy(world, first);
    close_world();
}
END_TEST

START_TEST(gravity_may_be_reversed_in_a_world_that_has_never_stepped) {
    ck_assert(carom_world_set_gravity(open_world(), (carom_vec2){0, 1}) == CAROM_OK);
    close_world();
}
END_TEST

START_TEST(a_joint_that_flings_its_body_out_of_range_is_left_with_no_load) {
    carom_world *world = open_world();
    carom_slider_def def = carom_slider_defaults();
    def.body_b = add_body(0);
    def.motor = (carom_motor){true, 1e18F, CAROM_UNLIMITED};
    carom_joint joint = carom_slider_create(world, &def);
    carom_world_step(world, 1.0F / 60);
    ck_assert(!carom_body_enabled(world, def.body_b) && carom_joint_force(world, joint).x == 0);
    close_world();
}
END_TEST

START_TEST(a_character_takes_its_body_along_however_fast_it_is_freed) {
    carom_world *world = open_world();
    carom_shape_create(world, carom_world_ground(world), carom_half_plane(ZERO, (carom_vec2){0, 1}), NULL);
    carom_character hero = carom_character_defaults();
    hero.body = add_body(0);
    carom_body_set_type(world, hero.body, CAROM_KINEMATIC);
    ck_assert(carom_character_move(world, &hero, ZERO, 1e-12F) == CAROM_OK && !game.errors);
    ck_assert(hero.position.y > 0.1 && carom_body_position(world, hero.body).y == (float)hero.position.y);
    close_world();
}
END_TEST

START_TEST(hooked_bodies_are_not_lost_while_their_overlaps_are_mended) {
    static const carom_vec2 hook[] = {{0, 0}, {1, 0}, {1, 0.4F}, {0.4F, 0.4F}, {0.4F, 1}, {0, 1}};
    carom_world *world = open_world();
    for (int i = 0; i < 1200; i++) carom_shape_create(world, add_body(0), carom_polygon(hook, 6), NULL);
    for (int i = 0; i < 150; i++) ck_assert(carom_world_step(world, 1.0F / 60) == CAROM_OK);
    ck_assert_msg(!game.errors, "%s", game.message);
    close_world();
}
END_TEST

// Eight bytes past what malloc gives, which is never on a line of the cache.
static void *allocate_askew(void *context, size_t size, size_t alignment) {
    (void)context;
    (void)alignment;
    char *block = malloc(size + 8);
    return block ? block + 8 : NULL;
}

static void release_askew(void *context, void *memory, size_t size) {
    (void)context;
    (void)size;
    free((char *)memory - 8);
}

START_TEST(an_allocator_may_ignore_the_alignment) {
    carom_world_def def = carom_world_defaults();
    def.allocator = (carom_allocator){allocate_askew, release_askew, NULL};
    carom_world *world = game.world = carom_world_create(&def);
    carom_shape_create(world, carom_world_ground(world), carom_box(ZERO, 9, 1), NULL);
    carom_body box = add_body(1);
    carom_shape_create(world, box, carom_box(ZERO, 1, 1), NULL);
    fall_asleep(box);
    REQUIRE_NEAR(carom_body_position(world, box).y, 1, 0.01);
    close_world();
}
END_TEST

static void destroy_at_any_error(void *context, carom_status status, const char *message) {
    (void)message;
    game.errors++;
    game.status = status;
    ck_assert(carom_body_destroy(game.world, *(carom_body *)context) == CAROM_ERROR_BUSY);
}

START_TEST(an_error_handler_that_changes_a_stepping_world_is_told_once) {
    game = (host){0};
    carom_body body;
    carom_world_def def = carom_world_defaults();
    def.on_error = destroy_at_any_error;
    def.error_context = &body;
    carom_world *world = game.world = carom_world_create(&def);
    body = add_body(0);
    carom_body_apply_force(world, body, (carom_vec2){1e18F, 0});
    ck_assert(carom_world_step(world, 0.01F) == CAROM_OK);
    ck_assert(game.errors == 2 && game.status == CAROM_ERROR_BUSY && carom_body_exists(world, body));
    close_world();
}
END_TEST

// A kinematic body drives the heaviest of bodies against the level, through contacts and then through joints. Stopping
// it within a step would take 1e30 kg * 0.35 m/s / 1e-9 s, which is more than FLT_MAX.
START_TEST(a_load_that_no_float_could_hold_stays_finite) {
    for (int jointed = 0; jointed < 2; jointed++) {
        carom_world *world = open_world();
        const float radius = 1e6F;
        carom_shape_def dense = carom_shape_defaults();
        dense.density = 1e18F;
        carom_slider_def rail = carom_slider_defaults();
        rail.body_b = add_body(radius - 1);
        rail.anchor.y = radius - 1;
        carom_body_set_flags(world, rail.body_b, CAROM_LOCK_ROTATION);
        carom_shape_create(world, rail.body_b, carom_circle(ZERO, radius), &dense);
        const carom_body ram = add_body(2 * radius);
        carom_body_set_type(world, ram, CAROM_KINEMATIC);
        carom_body_set_velocity(world, ram, (carom_vec2){0, -0.35F});
        if (jointed) {
            carom_slider_create(world, &rail);
            rail.body_a = ram;
            carom_slider_create(world, &rail);
        } else {
            carom_shape_create(world, carom_world_ground(world), carom_half_plane(ZERO, (carom_vec2){0, 1}), NULL);
            carom_shape_create(world, ram, carom_box(ZERO, 10, 10), NULL);
        }
        for (int i = 0; i < 4; i++) {
            carom_world_step(world, 1e-9F);
            validate_world(world);
        }
        ck_assert_msg(!game.errors, "%s", game.message);
        close_world();
    }
}
END_TEST

TEST_PROGRAM(an_error_handler_that_changes_a_stepping_world_is_told_once, an_allocator_may_ignore_the_alignment,
             hooked_bodies_are_not_lost_while_their_overlaps_are_mended,
             a_character_takes_its_body_along_however_fast_it_is_freed,
             a_sleeper_may_gain_and_lose_a_shape_of_several_parts,
             gravity_may_be_reversed_in_a_world_that_has_never_stepped,
             a_joint_that_flings_its_body_out_of_range_is_left_with_no_load,
             a_load_that_no_float_could_hold_stays_finite)
