// Islands are stiffened for loads that last, and for no others.
#include "physics/world.h"
#include "tests/mechanics/rig.h"

static int highest_level(const carom_world *world) {
    uint32_t level = 0;
    for (row_range rows = awake_rows(world); rows.begin < rows.end; rows.begin++)
        level = max_index(level, world->state.movers.items[rows.begin].level);
    return (int)level;
}

static carom_body add_box(carom_world *world, float x, float y) {
    return add_dynamic(world, vec(x, y), vec(0, 0), block(1, 1), plain());
}

static carom_body add_piston(carom_world *world, carom_vec2 place, carom_vec2 axis, carom_motor motor) {
    carom_slider_def def = carom_slider_defaults();
    def.body_b = add_box(world, place.x, place.y);
    def.anchor = place;
    def.axis = axis;
    def.motor = motor;
    carom_slider_create(world, &def);
    return def.body_b;
}

// Of 10 to 10,000 times the weight of a box.
static carom_motor strong_motor(random_source *random) {
    const float speed = random_magnitude(random, 0.5F, 8);
    return (carom_motor){true, speed, random_magnitude(random, 100, 1e5F)};
}

START_TEST(a_strong_piston_stalls_on_a_box) {
    random_source random = {1};
    for (int trial = 0; trial < 60; trial++) {
        carom_world *world = make_world(GRAVITY, 1);
        add_floor(world, plain());
        add_box(world, 0, 0.5F);
        const carom_body piston = add_piston(world, vec(0, 2), vec(0, -1), strong_motor(&random));
        for (int i = 0; i < 150; i++) {
            run(world, 1);
            REQUIRE(carom_body_position(world, piston).y > 1.47F, "trial %d crushes the box", trial);
        }
        REQUIRE_NEAR(carom_body_position(world, piston).y, 1.5, 0.01);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_strong_jaw_stalls_on_a_stack) {
    random_source random = {2};
    for (int trial = 0; trial < 60; trial++) {
        carom_world *world = make_world(GRAVITY, 1);
        add_floor(world, plain());
        add_box(world, 0, 0.5F);
        add_box(world, 0, 1.5F);
        carom_hinge_def def = carom_hinge_defaults();
        def.body_b = add_dynamic(world, vec(0, 2.3F), vec(0, 0), block(4, 0.4F), plain());
        def.anchor = vec(2, 2.2F);
        def.motor = strong_motor(&random);
        def.motor.speed /= 2;
        carom_hinge_create(world, &def);
        for (int i = 0; i < 150; i++) {
            run(world, 1);
            REQUIRE(carom_body_position(world, def.body_b).y > 2.2F, "trial %d crushes the stack", trial);
        }
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_vice_holds_a_box) {
    random_source random = {3};
    for (int trial = 0; trial < 60; trial++) {
        carom_world *world = make_world(0, 1);
        const carom_motor motor = strong_motor(&random);
        add_box(world, 0, 0);
        const carom_body left = add_piston(world, vec(-1.2F, 0), vec(1, 0), motor);
        const carom_body right = add_piston(world, vec(1.2F, 0), vec(-1, 0), motor);
        for (int i = 0; i < 90; i++) {
            run(world, 1);
            const float opening = carom_body_position(world, right).x - carom_body_position(world, left).x - 1;
            REQUIRE(opening > (i < 60 ? 0.9F : 0.98F), "trial %d closes to %g", trial, (double)opening);
        }
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_sudden_steady_force_is_answered_at_once) {
    carom_world *world = make_world(GRAVITY, 1);
    add_floor(world, plain());
    const carom_body box = add_box(world, 0, 0.5F);
    run(world, 30);
    for (int i = 0; i < 60; i++) {
        carom_body_apply_force(world, box, vec(0, -1e4F));
        run(world, 1);
        REQUIRE_NEAR(carom_body_position(world, box).y, 0.5, 0.005);
    }
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_linkage_that_has_landed_soon_takes_no_extra_substeps) {
    enum { LINKS = 4 };
    random_source random = {4};
    for (int trial = 0; trial < 20; trial++) {
        carom_world *world = make_world(GRAVITY, 1);
        add_floor(world, plain());
        const carom_vec2 along = polar(1, random_between(&random, 0.1F, 0.5F));
        carom_body links[LINKS];
        for (int i = 0; i < LINKS; i++) {
            links[i] =
                add_dynamic(world, plus(vec(0, 1), times(along, (float)i)), vec(0, -20), block(0.8F, 0.4F), plain());
            if (i) hinge_midway(world, links[i - 1], links[i], (carom_limit){true, -0.3F, 0.3F});
        }
        run(world, 180);
        REQUIRE(highest_level(world) == 0, "trial %d is at level %d", trial, highest_level(world));
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_jam_under_a_kinematic_body_buys_few_substeps) {
    carom_world *world = make_world(GRAVITY, 1);
    add_floor(world, plain());
    add_box(world, 0, 0.5F);
    const carom_body press = add_body(world, CAROM_KINEMATIC, vec(0, 1.5F), 0, block(4, 1), plain());
    carom_body_set_velocity(world, press, vec(0, -0.2F));
    for (int i = 0; i < 60; i++) {
        run(world, 1);
        ck_assert_int_le(highest_level(world), 8);
    }
    carom_world_destroy(world);
}
END_TEST

// Its legs are hinged to it but not to each other, so they collide, and their stops hold them together.
START_TEST(a_figure_whose_legs_overlap_is_no_load_and_falls_asleep) {
    random_source random = {5};
    for (int trial = 0; trial < 20; trial++) {
        carom_world *world = make_sleepy_world();
        add_floor(world, plain());
        const carom_body trunk = add_dynamic(world, vec(0, 1.5F), vec(0, 0), block(0.6F, 0.8F), plain());
        const float overlap = random_between(&random, 0.005F, 0.025F);
        for (int side = -1; side <= 1; side += 2) {
            const carom_vec2 place = vec((float)side * (0.15F - overlap / 2), random_between(&random, 0.6F, 0.8F));
            const carom_geometry leg = carom_capsule(vec(0, -0.25F), vec(0, 0.25F), 0.15F);
            const carom_limit outward = side < 0 ? (carom_limit){true, -1, 0} : (carom_limit){true, 0, 1};
            hinge_midway(world, trunk, add_dynamic(world, place, vec(0, 0), leg, plain()), outward);
        }
        for (int i = 0; i < 600; i++) {
            run(world, 1);
            ck_assert_int_le(highest_level(world), 12);
        }
        REQUIRE(carom_body_asleep(world, trunk), "trial %d is awake", trial);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_box_that_is_too_wide_for_its_slot_is_no_load) {
    carom_world *world = make_world(GRAVITY, 1);
    add_box(world, 0, 0);
    add_fixed(world, carom_box(vec(-0.99F, 0), 1, 2), plain());
    add_fixed(world, carom_box(vec(0.99F, 0), 1, 2), plain());
    for (int i = 0; i < 120; i++) {
        run(world, 1);
        ck_assert_int_le(highest_level(world), 4);
    }
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_tall_stack_that_has_just_been_built_does_not_sink_and_spring_up) {
    enum { PLANKS = 60 };
    carom_world *world = make_world(GRAVITY, 1);
    add_floor(world, plain());
    carom_body top = {0};
    for (int i = 0; i < PLANKS; i++)
        top = add_dynamic(world, vec(0, 0.04F * ((float)i + 0.5F)), vec(0, 0), block(2, 0.04F), plain());
    const float height = carom_body_position(world, top).y;
    for (int i = 0; i < 180; i++) {
        run(world, 1);
        const float share = carom_body_position(world, top).y / height;
        REQUIRE(share > 0.9F && share < 1.01F, "in step %d it has %g of its height", i, (double)share);
    }
    carom_world_destroy(world);
}
END_TEST

// From over 2 m, about one drop in twenty knocks it down.
// A half circle stands if it is thicker than 0.107 of its radius. This one has 0.14.
START_TEST(a_slender_arch_stands) {
    enum { STONES = 41 };
    carom_world *world = make_world(GRAVITY, 1);
    add_floor(world, plain());
    carom_body stones[STONES];
    for (int i = 0; i < STONES; i++) {
        const float from = TURN / 2 * (float)i / STONES;
        const float to = TURN / 2 * (float)(i + 1) / STONES;
        const carom_vec2 corners[] = {polar(4, from), polar(4.6F, from), polar(4.6F, to), polar(4, to)};
        stones[i] = add_dynamic(world, vec(0, 0), vec(0, 0), carom_polygon(corners, 4), plain());
    }
    run(world, 300);
    REQUIRE_NEAR(size_of(carom_body_position(world, stones[STONES / 2])), 0, 0.15);
    carom_world_destroy(world);
}
END_TEST

TEST_PROGRAM(a_tall_stack_that_has_just_been_built_does_not_sink_and_spring_up, a_slender_arch_stands,
             a_strong_piston_stalls_on_a_box, a_strong_jaw_stalls_on_a_stack, a_vice_holds_a_box,
             a_sudden_steady_force_is_answered_at_once, a_linkage_that_has_landed_soon_takes_no_extra_substeps,
             a_jam_under_a_kinematic_body_buys_few_substeps, a_figure_whose_legs_overlap_is_no_load_and_falls_asleep,
             a_box_that_is_too_wide_for_its_slot_is_no_load)
