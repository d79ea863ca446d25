// Corners of separate bodies that line up to within a hair.
#include "tests/mechanics/rig.h"

static void require_a_clean_slide(carom_world *world, float speed) {
    const carom_body box = add_dynamic(world, vec(0.5F, 1.3F), vec(0, 0), block(0.6F, 0.6F), material(0, 0));
    run(world, 30);
    carom_body_set_velocity(world, box, vec(speed, 0));
    run(world, (int)(5 / (speed * DT)));
    REQUIRE(size_of(minus(carom_body_velocity(world, box), vec(speed, 0))) < 0.02F * speed, "it catches at %g m/s",
            (double)speed);
    carom_world_destroy(world);
}

// Twenty crates are a crowd, and six are not.
START_TEST(a_box_slides_over_flush_crates) {
    for (int trial = 0; trial < 12; trial++) {
        carom_world *world = make_world(GRAVITY, 1);
        add_floor(world, plain());
        for (int i = 0; i < (trial % 2 ? 20 : 6); i++)
            add_dynamic(world, vec((float)i + 0.5F, 0.5F), vec(0, 0), block(1, 1), plain());
        require_a_clean_slide(world, 0.3F * powf(1.5F, (float)trial));
    }
}
END_TEST

START_TEST(and_across_a_lift_that_is_level_with_the_floor) {
    for (int trial = 0; trial < 12; trial++) {
        carom_world *world = make_world(GRAVITY, 1);
        for (int i = 0; i < 6; i++)
            add_body(world, i == 3 ? CAROM_KINEMATIC : CAROM_STATIC, vec((float)i + 0.5F, 0.5F), 0, block(1, 1),
                     plain());
        require_a_clean_slide(world, 0.3F * powf(1.5F, (float)trial));
    }
}
END_TEST

START_TEST(but_a_step_of_half_a_centimetre_stops_it) {
    carom_world *world = make_world(GRAVITY, 1);
    add_floor(world, plain());
    add_body(world, CAROM_KINEMATIC, vec(2, -0.495F), 0, block(1, 1), plain());
    const carom_body box = add_dynamic(world, vec(0, 0.3F), vec(1, 0), block(0.6F, 0.6F), material(0, 0));
    run(world, 180);
    ck_assert_float_lt(carom_body_position(world, box).x, 1.21F);
    carom_world_destroy(world);
}
END_TEST

START_TEST(and_so_does_a_needle_end_on) {
    carom_world *world = make_world(0, 1);
    add_fixed(world, carom_box(vec(2, 0), 1, 0.001F), plain());
    const carom_body box = add_dynamic(world, vec(0, 0), vec(1, 0), block(0.6F, 0.6F), plain());
    run(world, 180);
    ck_assert_float_eq_tol(carom_body_position(world, box).x, 1.2F, 0.001F);
    carom_world_destroy(world);
}
END_TEST

// Blunt corners overlap little along their faces, however deep they are.
START_TEST(and_the_tip_of_a_blunt_corner) {
    enum { CORNERS = 64 };
    carom_vec2 corners[CORNERS];
    for (int i = 0; i < CORNERS; i++) corners[i] = polar(1, TURN * (float)i / CORNERS);
    carom_world *world = make_world(0, 1);
    add_fixed(world, carom_polygon(corners, CORNERS), plain());
    const carom_body rock = add_dynamic(world, vec(2.5F, 0), vec(-1, 0), carom_polygon(corners, CORNERS), plain());
    for (int i = 0; i < 60; i++) {
        run(world, 1);
        ck_assert_float_gt(size_of(carom_body_position(world, rock)), 1.99F);
    }
    carom_world_destroy(world);
}
END_TEST

// Each diagonal of the block meets at the middle, corner to corner.
START_TEST(four_welded_boxes_tumble_with_no_impacts) {
    const carom_vec2 places[4] = {{-0.5F, -0.5F}, {0.5F, -0.5F}, {0.5F, 0.5F}, {-0.5F, 0.5F}};
    for (int spin = 1; spin <= 6; spin++) {
        carom_world *world = make_world(0, 1);
        carom_body boxes[4];
        for (int i = 0; i < 4; i++) {
            const carom_vec2 velocity = times(vec(-places[i].y, places[i].x), (float)spin);
            boxes[i] = add_dynamic(world, places[i], velocity, block(1, 1), material(0.6F, spin % 2 ? 0 : 0.5F));
            carom_body_set_angular_velocity(world, boxes[i], (float)spin);
        }
        for (int i = 0; i < 4; i++)
            add_weld(world, boxes[i], boxes[(i + 1) % 4], times(plus(places[i], places[(i + 1) % 4]), 0.5F));
        for (int i = 0; i < 120; i++) {
            run(world, 1);
            REQUIRE(carom_world_stats(world).impacts == 0, "at %d rad/s step %d is replayed", spin, i);
        }
        carom_world_destroy(world);
    }
}
END_TEST

TEST_PROGRAM(a_box_slides_over_flush_crates, and_across_a_lift_that_is_level_with_the_floor,
             but_a_step_of_half_a_centimetre_stops_it, and_so_does_a_needle_end_on, and_the_tip_of_a_blunt_corner,
             four_welded_boxes_tumble_with_no_impacts)
