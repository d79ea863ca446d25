// Bodies that are locked along one axis or both, and give way along it only by gearing.
#include "tests/mechanics/rig.h"

static carom_body add_pinned(carom_world *world, carom_vec2 place, carom_geometry geometry, carom_shape_def surface) {
    carom_body_def def = carom_body_defaults();
    def.position = place;
    def.flags = CAROM_LOCK_X | CAROM_LOCK_Y;
    const carom_body body = carom_body_create(world, &def);
    carom_shape_create(world, body, geometry, &surface);
    return body;
}

// Every push on a wheel runs through its axle.
START_TEST(a_smooth_wheel_keeps_its_spin_whatever_is_2_cm_inside_it) {
    for (int trial = 0; trial < 600; trial++) {
        const float angle = 0.0105F * (float)trial;
        const carom_shape_def surface = material(0, trial % 2 ? 0.8F : 0);
        carom_world *world = make_world(GRAVITY, 1);
        const carom_body wheel = add_pinned(world, vec(0, 0), disc(0.5F), surface);
        carom_body_set_angular_velocity(world, wheel, 3);
        const carom_vec2 place = polar(0.98F, angle);
        const carom_vec2 along = polar(1, angle + TURN / 4);
        if (trial % 3 == 0) {
            add_body(world, CAROM_STATIC, place, angle, block(1, 1), surface);
        } else if (trial % 3 == 1) {
            const carom_body brush = add_body(world, CAROM_KINEMATIC, minus(place, along), angle, block(1, 1), surface);
            carom_body_set_velocity(world, brush, times(along, 2));
        } else {
            add_pinned(world, place, disc(0.5F), surface);
        }
        run(world, 60);
        REQUIRE_NEAR(carom_body_angular_velocity(world, wheel), 3, 1e-3);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_turnstile_gives_way_to_a_kinematic_body_that_pushes_its_arm) {
    carom_world *world = make_world(0, 1);
    const carom_body arm = add_pinned(world, vec(0, 0), block(4, 0.1F), material(0, 0));
    const carom_body pusher = add_body(world, CAROM_KINEMATIC, vec(1.5F, -0.2F), 0, disc(0.1F), material(0, 0));
    carom_body_set_velocity(world, pusher, vec(0, 0.6F));
    run(world, 7);
    REQUIRE_NEAR(carom_body_angular_velocity(world, arm), 0.6 / 1.5, 0.02);
    carom_world_destroy(world);
}
END_TEST

// Its ends hit the press by turns, ever faster. Once it lies flat against the press, no spin takes both ends away.
START_TEST(an_elastic_bar_that_a_press_flattens_is_not_left_spinning) {
    random_source random = {1};
    for (int trial = 0; trial < 50; trial++) {
        carom_world *world = make_world(0, 1);
        const carom_body bar = add_pinned(world, vec(0, 0), block(1, 0.2F), material(0, 1));
        carom_body_set_pose(world, bar, (carom_pose){vec(0, 0), random_between(&random, 0.2F, 1)});
        const float speed = random_between(&random, 1, 3);
        const carom_body press = add_body(world, CAROM_KINEMATIC, vec(0, 0.9F), 0, block(4, 0.5F), material(0, 1));
        carom_body_set_velocity(world, press, vec(0, -speed));
        while (carom_body_position(world, press).y > 0.34F) run(world, 1);
        // At most it keeps a corner ahead of the press, on an arm that a slight tilt shortens.
        const float corner_speed = 0.48F * fabsf(carom_body_angular_velocity(world, bar));
        REQUIRE(corner_speed < speed, "trial %d has %g", trial, (double)corner_speed);
        carom_world_destroy(world);
    }
}
END_TEST

// How fast a smooth ball that can move only sideways is shot out by a tilted press that comes down at 1 m/s.
static float speed_from_under_a_press(float tilt) {
    carom_world *world = make_world(0, 1);
    const carom_body ball = add_dynamic(world, vec(0, 0), vec(0, 0), disc(0.5F), material(0, 0));
    carom_body_set_flags(world, ball, CAROM_LOCK_Y);
    const carom_body press = add_body(world, CAROM_KINEMATIC, vec(0, 0.8F), tilt, block(20, 0.5F), material(0, 0));
    carom_body_set_velocity(world, press, vec(0, -1));
    run(world, 20);
    const float speed = carom_body_velocity(world, ball).x;
    carom_world_destroy(world);
    return speed;
}

START_TEST(a_ball_on_a_rail_is_wedged_along_it_unless_it_is_pushed_squarely_across) {
    for (int tenths = 1; tenths <= 15; tenths++)
        REQUIRE_NEAR(speed_from_under_a_press(0.1F * (float)tenths * DEGREES), 0, 1e-3);
    for (int degrees = 4; degrees < 20; degrees += 3) {
        const float tilt = (float)degrees * DEGREES;
        REQUIRE_NEAR(speed_from_under_a_press(tilt) * tanf(tilt), 1, 0.02);
    }
}
END_TEST

TEST_PROGRAM(a_smooth_wheel_keeps_its_spin_whatever_is_2_cm_inside_it,
             a_turnstile_gives_way_to_a_kinematic_body_that_pushes_its_arm,
             an_elastic_bar_that_a_press_flattens_is_not_left_spinning,
             a_ball_on_a_rail_is_wedged_along_it_unless_it_is_pushed_squarely_across)
