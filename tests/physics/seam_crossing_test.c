// Where the surfaces of overlapping static shapes cross, nothing falls between them.
#include "tests/physics/yard.h"

enum { TRIALS = 1500 };

// A circle, a capsule or a tapered one whose top passes through a point at an angle. A capsule may end just beyond it.
static void add_curve(carom_world *world, random_source *random, uint32_t kind, carom_pose place) {
    const float radius = random_between(random, 0.03F, 0.2F);
    const float beyond = random_magnitude(random, 0.002F, 0.5F);
    const carom_vec2 from = xy(place.angle > 0 ? -beyond : -1, -radius);
    const carom_vec2 to = xy(place.angle > 0 ? 1 : beyond, -radius);
    const carom_geometry curves[] = {carom_circle(xy(0, -15 * radius), 15 * radius), carom_capsule(from, to, radius),
                                     carom_tapered_capsule(from, radius, to, 0.99F * radius)};
    carom_shape_create(world, carom_world_ground(world), carom_placed(curves[kind], place), NULL);
}

// The two cross within 3 mm of the origin, and rise from there by angles up to `steepest`.
static carom_world *open_valley(random_source *random, float least, float steepest) {
    carom_world *world = open_yard(10);
    for (int side = -1; side <= 1; side += 2) {
        const carom_vec2 crossing = xy(0, (float)side * random_magnitude(random, 1e-5F, 0.003F));
        const float angle = (float)side * random_magnitude(random, least, steepest);
        add_curve(world, random, random_below(random, 3), (carom_pose){crossing, angle});
    }
    return world;
}

// The body's origin is its lowest point.
static void require_landing(carom_world *world, random_source *random, carom_geometry geometry, int trial) {
    const carom_vec2 place = xy(random_between(random, -0.003F, 0.003F), 0.05F);
    const carom_body body = add_prop(world, CAROM_DYNAMIC, place, geometry, NULL).body;
    carom_body_set_velocity(world, body, xy(0, -random_magnitude(random, 0.5F, 10)));
    run_ticks(world, 12);
    REQUIRE(carom_body_position(world, body).y > -0.02F, "trial %d falls in", trial);
    carom_world_destroy(world);
}

START_TEST(a_ball_lands_on_a_shallow_valley) {
    random_source random = {1};
    for (int trial = 0; trial < TRIALS; trial++) {
        const float radius = random_between(&random, 0.03F, 0.15F);
        require_landing(open_valley(&random, 0.001F, 0.25F), &random, carom_circle(xy(0, radius), radius), trial);
    }
}
END_TEST

START_TEST(a_spike_stops_at_the_bottom_of_a_steep_one) {
    random_source random = {2};
    const carom_vec2 corners[] = {{0, 0}, {0.04F, 0.2F}, {0, 0.3F}, {-0.04F, 0.2F}};
    for (int trial = 0; trial < TRIALS; trial++)
        require_landing(open_valley(&random, 0.3F, 1.2F), &random, carom_polygon(corners, 4), trial);
}
END_TEST

// The post's widest point is at floor level, where a box's corner meets it.
START_TEST(a_sliding_box_stops_at_a_half_buried_round_end) {
    const carom_geometry posts[] = {carom_circle(xy(0, 0), 0.25F), carom_capsule(xy(0, 0), xy(1, 0), 0.25F),
                                    carom_capsule(xy(0, 0), xy(0, -1), 0.25F),
                                    carom_tapered_capsule(xy(0, 0), 0.25F, xy(1, 0), 0.1F),
                                    carom_rounded(carom_box(xy(0.5F, -0.5F), 1, 1), 0.25F)};
    carom_shape_def ice = carom_shape_defaults();
    ice.friction = 0;
    for (int trial = 0; trial < 50; trial++) {
        carom_world *world = open_yard(10);
        add_floor(world);
        carom_shape_create(world, carom_world_ground(world), posts[trial % 5], NULL);
        const carom_body box = add_block(world, CAROM_DYNAMIC, xy(-0.6F, 0.05F), 0.4F, 0.1F, &ice).body;
        carom_body_set_velocity(world, box, xy(0.2F + 0.02F * (float)trial, 0));
        run_ticks(world, 60);
        REQUIRE(carom_body_position(world, box).x < -0.43F, "trial %d slides in", trial);
        carom_world_destroy(world);
    }
}
END_TEST

// Its two edges meet at the origin, at 20 degrees. The bar slides along the upper one, with its middle past the point.
START_TEST(a_bar_slides_off_the_point_of_a_folded_chain) {
    const carom_vec2 fold[] = {{-2, 0}, {0, 0}, {-2, -0.7F}};
    random_source random = {3};
    for (int trial = 0; trial < 300; trial++) {
        carom_world *world = open_yard(0);
        const carom_shape line =
            carom_shape_create(world, carom_world_ground(world), carom_chain(fold, 3, false), NULL);
        const carom_geometry rod = carom_capsule(xy(-0.2F, 0), xy(0.2F, 0), 0.02F);
        const prop bar = add_prop(world, CAROM_DYNAMIC, xy(random_between(&random, 0.05F, 0.18F), 0.02F), rod, NULL);
        const float along = random_between(&random, -1, 1);
        carom_body_set_velocity(world, bar.body, xy(along, random_between(&random, -0.5F, 0)));
        carom_body_set_angular_velocity(world, bar.body, random_between(&random, 0, 5));
        for (int i = 0; i < 40; i++) {
            run_ticks(world, 1);
            REQUIRE(carom_shape_distance(world, line, bar.shape).distance > -0.006F, "trial %d is pulled in", trial);
        }
        carom_world_destroy(world);
    }
}
END_TEST

TEST_PROGRAM(a_ball_lands_on_a_shallow_valley, a_spike_stops_at_the_bottom_of_a_steep_one,
             a_sliding_box_stops_at_a_half_buried_round_end, a_bar_slides_off_the_point_of_a_folded_chain)
