// Slopes so long that their boxes hold everything, and so are paired with bodies that are nowhere near them.
#include "tests/mechanics/rig.h"

enum { SLOPE_KINDS = 4, BODIES = 21 };

#define TILT (20 * DEGREES)

static carom_vec2 on_slope(float along, float height) {
    return plus(polar(along, TILT), polar(height, TILT + TURN / 4));
}
static float height_of(const carom_world *world, carom_body body) {
    return inner(carom_body_position(world, body), on_slope(0, 1));
}

// Its surface runs through the origin.
static carom_world *make_slope(int kind) {
    carom_world *world = make_world(GRAVITY, 1);
    const carom_vec2 wedge[] = {{3000, 0}, {-3000, 0}, {0, -50}};
    const carom_geometry slopes[SLOPE_KINDS] = {carom_half_plane(vec(0, 0), vec(0, 1)), carom_box(vec(0, -1), 6000, 2),
                                                carom_capsule(vec(-3000, -1), vec(3000, -1), 1),
                                                carom_polygon(wedge, 3)};
    add_body(world, CAROM_STATIC, vec(0, 0), TILT, slopes[kind], material(0, 0));
    return world;
}

START_TEST(bodies_from_far_above_land_on_a_huge_slope_and_slide_down_it) {
    random_source random = {1};
    for (int kind = 0; kind < SLOPE_KINDS; kind++) {
        carom_world *world = make_slope(kind);
        carom_body bodies[BODIES];
        for (int i = 0; i < BODIES; i++) {
            carom_vec2 points[8];
            const carom_vec2 start = on_slope(20 * (float)i, random_between(&random, 2, 300));
            bodies[i] = add_dynamic(world, start, vec(0, 0), random_geometry(&random, 1, points), material(0, 0));
        }
        for (int step = 0; step < 600; step++) {
            run(world, 1);
            for (int i = 0; i < BODIES; i++)
                REQUIRE(height_of(world, bodies[i]) > -0.5F, "slope %d: body %d sank in step %d", kind, i, step);
        }
        // With no friction, no landing changes the speed along the slope.
        for (int i = 0; i < BODIES; i++)
            REQUIRE_NEAR(inner(carom_body_velocity(world, bodies[i]), on_slope(1, 0)), -GRAVITY * sinf(TILT) * 10,
                         0.05);
        carom_world_destroy(world);
    }
}
END_TEST

// The gap is measured afresh only a few times on the way.
START_TEST(a_slow_ball_from_far_away_stops_at_a_huge_slope) {
    for (int kind = 0; kind < SLOPE_KINDS; kind++) {
        carom_world *world = make_slope(kind);
        carom_world_set_gravity(world, vec(0, 0));
        const carom_body ball = add_dynamic(world, on_slope(0, 500), on_slope(0, -1.3F), disc(0.05F), material(0, 0));
        for (int step = 0; step < 400 * 60; step++) {
            run(world, 1);
            REQUIRE(height_of(world, ball) > 0.045F, "slope %d: it sank in step %d", kind, step);
        }
        REQUIRE_NEAR(height_of(world, ball), 0.05, 0.005);
        carom_world_destroy(world);
    }
}
END_TEST

// Its walls move at 125 m/s, and a float places them only to a third of a millimetre.
START_TEST(a_turning_pen_five_kilometres_wide_keeps_its_load) {
    enum { LOAD = 200, ACROSS = 20 };
    const float width = 5000;
    random_source random = {1};
    carom_world *world = make_world(GRAVITY, 1);
    carom_body_def def = carom_body_defaults();
    def.type = CAROM_KINEMATIC;
    def.angular_velocity = 0.05F;
    const carom_body pen = carom_body_create(world, &def);
    add_pen(world, pen, width, width, 1, plain());
    carom_body load[LOAD];
    for (int i = 0; i < LOAD; i++) {
        const int row = i / ACROSS;
        const float size = random_between(&random, 0.4F, 1);
        load[i] = add_dynamic(world, vec(1.5F * (float)(i % ACROSS), 2 - width / 2 + 1.5F * (float)row), vec(0, 0),
                              i % 2 ? disc(size / 2) : block(size, size), plain());
    }
    run(world, 1200);
    for (int i = 0; i < LOAD; i++) {
        const carom_vec2 place = carom_body_local_point(world, pen, carom_body_position(world, load[i]));
        REQUIRE(fmaxf(fabsf(place.x), fabsf(place.y)) < width / 2, "body %d is out", i);
    }
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_thin_wall_on_a_vast_turning_body_stops_small_shots) {
    const float places[] = {0, 3000};
    random_source random = {2};
    for (int trial = 0; trial < 40; trial++) {
        carom_world *world = make_world(0, 1);
        const float y = places[trial % 2];
        const carom_body level =
            add_body(world, CAROM_KINEMATIC, vec(0, 0), 0, carom_capsule(vec(0, y - 4), vec(0, y + 4), 0), plain());
        carom_shape_create(world, level, carom_box(vec(0, 1e5F), 1, 1), NULL);
        carom_body_set_angular_velocity(world, level, 1e-4F);
        const carom_body shot =
            add_dynamic(world, vec(-3, y), vec(random_between(&random, 10, 100), 0), disc(0.002F), plain());
        run(world, 40);
        REQUIRE(carom_body_local_point(world, level, carom_body_position(world, shot)).x < 0, "shot %d is through",
                trial);
        carom_world_destroy(world);
    }
}
END_TEST

TEST_PROGRAM(a_thin_wall_on_a_vast_turning_body_stops_small_shots, a_turning_pen_five_kilometres_wide_keeps_its_load,
             bodies_from_far_above_land_on_a_huge_slope_and_slide_down_it,
             a_slow_ball_from_far_away_stops_at_a_huge_slope)
