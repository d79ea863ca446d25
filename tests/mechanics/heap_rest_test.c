// A heap sleeps as a whole, so what matters is its last few bodies.
#include "tests/mechanics/rig.h"

enum { ROWS = 6, CRATES = ROWS * (ROWS + 1) / 2 };

static carom_world *open_sleepy_world(void) {
    carom_world *world = make_sleepy_world();
    add_floor(world, plain());
    return world;
}

static int32_t awake_in(const carom_world *world) { return carom_world_stats(world).awake_bodies; }

// On a level rail above its bearer.
static carom_body add_bob(carom_world *world, carom_body bearer, float size, carom_spring spring, carom_motor motor) {
    const carom_vec2 place = plus(carom_body_position(world, bearer), vec(0, 0.7F));
    carom_slider_def rail = carom_slider_defaults();
    rail.body_a = bearer;
    rail.body_b = add_dynamic(world, place, vec(0, 0), block(size, size), plain());
    rail.anchor = place;
    rail.spring = spring;
    rail.motor = motor;
    carom_slider_create(world, &rail);
    return rail.body_b;
}

static carom_body add_pyramid_with_bob(carom_world *world, carom_spring spring, carom_motor motor) {
    carom_body crates[CRATES];
    add_pyramid(world, vec(0, 0), ROWS, 1, crates);
    return add_bob(world, crates[CRATES - 1], 0.2F, spring, motor);
}

// Both swing faster than the resting speed for longer than this.
START_TEST(a_body_that_trembles_does_not_keep_a_heap_awake_but_one_that_swings_does) {
    const float hertz = 2;
    const float amplitudes[] = {0.009F, 0.05F};
    for (int i = 0; i < 2; i++) {
        carom_world *world = open_sleepy_world();
        const carom_body bob =
            add_pyramid_with_bob(world, (carom_spring){.enabled = true, .hertz = hertz}, (carom_motor){0});
        carom_body_set_velocity(world, bob, vec(TURN * hertz * amplitudes[i], 0));
        for (int spell = 0; spell < 5; spell++) {
            run(world, 26);
            carom_world_shift_origin(world, (carom_dvec2){0.125, 0}); // which is no motion
        }
        ck_assert_int_eq(awake_in(world), i ? CRATES + 1 : 0);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_body_that_glides_over_a_heap_is_not_stopped) {
    carom_world *world = open_sleepy_world();
    const carom_body bob = add_pyramid_with_bob(world, (carom_spring){0}, (carom_motor){0});
    carom_body_set_velocity(world, bob, vec(0.05F, 0));
    run(world, 600);
    ck_assert_float_ge(carom_body_velocity(world, bob).x, 0.045F); // its weight tips the rail a little its way
    carom_world_destroy(world);
}
END_TEST

// Its load trembles, so that a weak motor keeps up only on average.
START_TEST(a_motor_on_a_heap_keeps_going_however_slow) {
    const float forces[] = {0.002F, 0.003F, 0.005F, 10};
    for (size_t i = 0; i < sizeof forces / sizeof *forces; i++) {
        carom_world *world = open_sleepy_world();
        const carom_motor creep = {.enabled = true, .speed = 0.005F, .max_force = forces[i]};
        const carom_body carriage = add_pyramid_with_bob(world, (carom_spring){0}, creep);
        const carom_body load =
            add_bob(world, carriage, 0.1F, (carom_spring){.enabled = true, .hertz = 2}, (carom_motor){0});
        carom_body_set_velocity(world, load, vec(0.09F, 0));
        run(world, 600);
        REQUIRE(awake_in(world) > 0, "motor %zu has stopped", i);
        REQUIRE_NEAR(carom_body_velocity(world, carriage).x, creep.speed, 0.002);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_body_that_the_game_shakes_keeps_its_heap_awake) {
    carom_world *world = open_sleepy_world();
    const carom_body bob = add_pyramid_with_bob(world, (carom_spring){0}, (carom_motor){0});
    for (int step = 0; step < 300; step++) {
        carom_body_set_velocity(world, bob, vec(step % 2 ? 0.1F : -0.1F, 0));
        run(world, 1);
        REQUIRE(awake_in(world) > 0, "it slept in step %d", step);
    }
    carom_world_destroy(world);
}
END_TEST

// A trunk, and four thin limbs of two bones each.
static void add_doll(carom_world *world, carom_vec2 place, int32_t group) {
    carom_shape_def skin = plain();
    skin.filter.group = -group;
    const carom_body trunk =
        add_dynamic(world, place, vec(0, 0), carom_capsule(vec(0, -0.2F), vec(0, 0.2F), 0.14F), skin);
    for (int limb = 0; limb < 4; limb++) {
        const carom_vec2 bone = polar(0.35F, TURN * (0.125F + 0.25F * (float)limb));
        carom_body parent = trunk;
        for (int i = 0; i < 2; i++) {
            const carom_vec2 socket = plus(place, times(bone, 0.4F + (float)i));
            const carom_body child = add_dynamic(world, socket, vec(0, 0), carom_capsule(vec(0, 0), bone, 0.05F), skin);
            carom_hinge_def hinge = hinge_at(parent, child, socket);
            hinge.limit = (carom_limit){.enabled = true, .lower = -1, .upper = 1};
            hinge.motor = (carom_motor){.enabled = true, .max_force = 0.02F};
            carom_hinge_create(world, &hinge);
            parent = child;
        }
    }
}

// The weight of the heap presses the lowest limbs into the floor.
START_TEST(a_deep_heap_of_ragdolls_falls_asleep) {
    enum { DOLLS = 80, ACROSS = 5 };
    random_source random = {1};
    for (int trial = 0; trial < 3; trial++) {
        carom_world *world = open_sleepy_world();
        for (int side = -1; side <= 1; side += 2) add_fixed(world, carom_box(vec(5 * (float)side, 20), 1, 40), plain());
        for (int i = 0; i < DOLLS; i++) {
            const int row = i / ACROSS;
            const carom_vec2 place = vec(1.7F * (float)(i % ACROSS) - 3.4F, 1 + 1.7F * (float)row);
            add_doll(world, plus(place, random_xy(&random, 0.15F)), i + 1);
        }
        for (int second = 0; second < 20 && awake_in(world); second++) run(world, 60);
        REQUIRE(awake_in(world) == 0, "heap %d is awake", trial);
        carom_world_destroy(world);
    }
}
END_TEST

TEST_PROGRAM(a_body_that_trembles_does_not_keep_a_heap_awake_but_one_that_swings_does,
             a_body_that_glides_over_a_heap_is_not_stopped, a_motor_on_a_heap_keeps_going_however_slow,
             a_body_that_the_game_shakes_keeps_its_heap_awake, a_deep_heap_of_ragdolls_falls_asleep)
