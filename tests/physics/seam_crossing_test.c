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

TEST_PROGRAM(a_ball_lands_on_a_shallow_valley, a_spike_stops_at_the_bottom_of_a_steep_one)
