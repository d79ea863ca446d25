// A floor of many parts takes a landing as one of a single part does.
#include "tests/physics/paving.h"
#include "tests/support/joints.h"

enum { TILES = 20 };

static void set_restitution(carom_world *world, carom_body body, float restitution) {
    carom_shape shape;
    carom_body_shapes(world, body, &shape, 1);
    carom_shape_set_restitution(world, shape, restitution);
}

START_TEST(a_face_that_lands_across_seams_bounces_straight_up) {
    random_source random = {1};
    for (int trial = 0; trial < 40 * PAVING_COUNT; trial++) {
        const paving kind = (paving)(trial % PAVING_COUNT);
        if (kind == SLOPPY_TILES) continue;
        carom_world *world = open_wakeful_yard(xy(0, 0), 1);
        pave(world, kind, TILES, 0.7F, 0, &random);
        const rider_kind riders[] = {BOX, CAPSULE, CONCAVE_SLED, BALL};
        const float speed = random_between(&random, 2, 30);
        const float restitution = random_between(&random, 0.2F, 1);
        const carom_body body =
            add_rider(world, riders[trial / PAVING_COUNT % 4], 1, xy(random_between(&random, 4, 9), 0.3F), 0);
        set_restitution(world, body, restitution);
        carom_body_set_velocity(world, body, xy(0, -speed));
        for (int i = 0; i < 12; i++) carom_world_step(world, TICK);
        REQUIRE(fabsf(carom_body_velocity(world, body).y / (restitution * speed) - 1) < 0.01F &&
                    fabsf(carom_body_angular_velocity(world, body)) < 0.01F * speed,
                "trial %d leaves at %g, spinning at %g", trial, (double)carom_body_velocity(world, body).y,
                (double)carom_body_angular_velocity(world, body));
        carom_world_destroy(world);
    }
}
END_TEST

static carom_body add_crate(carom_world *world, carom_vec2 place, float density) {
    carom_shape_def def = carom_shape_defaults();
    def.density = density;
    return add_prop(world, CAROM_DYNAMIC, place, carom_box(xy(0, 0), 0.8F, 0.8F), &def).body;
}

static carom_world *open_rough_floor(int trial) {
    carom_world *world = open_wakeful_yard(xy(0, -10), 1);
    for (int i = -TILES; i < TILES; i++) {
        const float x = 0.7F * (float)i;
        carom_shape_create(
            world, carom_world_ground(world),
            trial % 2 ? carom_box(xy(x, -0.35F), 0.7F, 0.7F) : carom_capsule(xy(x, 0), xy(x + 0.7F, 0), 0), NULL);
    }
    return world;
}

static void require_no_gain(carom_world *world, const carom_body *bodies, int count, int trial) {
    float first = 0;
    for (int tick = 0; tick < 20; tick++) {
        float energy = 0;
        for (int i = 0; i < count; i++)
            energy += carom_body_kinetic_energy(world, bodies[i]) +
                      10 * carom_body_mass(world, bodies[i]) * carom_body_position(world, bodies[i]).y;
        if (!tick) first = energy;
        REQUIRE(energy <= 1.01F * first, "trial %d goes from %g to %g", trial, (double)first, (double)energy);
        carom_world_step(world, TICK);
    }
    carom_world_destroy(world);
}

START_TEST(welded_crates_gain_no_energy_when_they_land) {
    random_source random = {2};
    for (int trial = 0; trial < 600; trial++) {
        carom_world *world = open_rough_floor(trial);
        const float x = random_between(&random, 0, 1);
        const carom_vec2 velocity = xy(random_between(&random, -6, 6), -5 - (float)(trial % 7));
        carom_body crates[2];
        crates[0] = add_crate(world, xy(x, 1), random_between(&random, 0.5F, 5));
        crates[1] = add_crate(world, xy(x + 1.2F, 1.3F), random_between(&random, 0.5F, 5));
        add_weld(world, crates[0], crates[1], xy(x + 0.6F, 1.15F));
        for (int i = 0; i < 2; i++) carom_body_set_velocity(world, crates[i], velocity);
        require_no_gain(world, crates, 2, trial);
    }
}
END_TEST

START_TEST(nor_does_a_stack_that_a_heavy_crate_lands_on) {
    enum { CRATES = 4 };
    random_source random = {3};
    for (int trial = 0; trial < 600; trial++) {
        carom_world *world = open_rough_floor(trial);
        const float x = random_between(&random, 0, 1);
        carom_body crates[CRATES];
        for (int i = 0; i < CRATES - 1; i++)
            crates[i] = add_crate(world, xy(x + random_between(&random, -0.2F, 0.2F), 0.4F + 0.8F * (float)i), 1);
        crates[CRATES - 1] = add_crate(world, xy(x, 0.8F * CRATES), random_between(&random, 1, 300));
        carom_body_set_angle(world, crates[CRATES - 1], (float)(trial % 3) * 0.3F);
        carom_body_set_velocity(world, crates[CRATES - 1],
                                xy(random_between(&random, -6, 6), -5 - (float)(trial % 15)));
        require_no_gain(world, crates, CRATES, trial);
    }
}
END_TEST

// Two slopes that meet at the origin, as a chain, as segments or as solid pieces.
static void add_slopes(carom_world *world, int manner, float left_slope, float right_slope) {
    const carom_vec2 points[] = {{2, 2 * right_slope}, {0, 0}, {-2, 2 * left_slope}};
    const carom_body ground = carom_world_ground(world);
    if (manner == 0) carom_shape_create(world, ground, carom_chain(points, 3, false), NULL);
    for (int i = 0; i < 2 && manner; i++) {
        const carom_vec2 solid[] = {points[i], points[i + 1], {points[i + 1].x, -30}, {points[i].x, -30}};
        carom_shape_create(world, ground,
                           manner == 1 ? carom_capsule(points[i], points[i + 1], 0) : carom_polygon(solid, 4), NULL);
    }
}

// A rhombus is let go with its tip at the origin, or within a few millimetres.
static void require_tip_to_stay_out(random_source *random, int trial, float left_slope, float right_slope, float tilt) {
    carom_world *world = open_wakeful_yard(xy(0, -10), 1);
    add_slopes(world, trial % 3, left_slope, right_slope);
    const float width = left_slope > 0 ? 0.06F : random_between(random, 0.06F, 0.5F);
    const carom_vec2 corners[] = {{0, 0}, {width, 0.5F}, {0, 1}, {-width, 0.5F}};
    carom_shape_def def = carom_shape_defaults();
    def.restitution = trial % 4 ? 0 : 0.5F;
    def.friction = (float)(trial % 5) / 5;
    const carom_vec2 place = xy(random_between(random, -0.003F, 0.003F), 0.004F + 0.02F * (float)(trial % 7));
    const carom_body body = add_prop(world, CAROM_DYNAMIC, place, carom_polygon(corners, 4), &def).body;
    carom_body_set_angle(world, body, tilt);
    for (int i = 0; i < 40; i++) {
        carom_world_step(world, TICK);
        const carom_vec2 tip = carom_body_position(world, body);
        const float slope = tip.x < 0 ? left_slope : right_slope;
        const float depth = (slope * fabsf(tip.x) - tip.y) / hypotf(1, slope);
        REQUIRE(depth < 0.02F || fabsf(tip.x) > 1.5F, "in trial %d it is %g deep", trial, (double)depth);
    }
    carom_world_destroy(world);
}

START_TEST(a_corner_does_not_slip_through_a_peak) {
    random_source random = {4};
    for (int trial = 0; trial < 1500; trial++) {
        const float left_slope = -random_between(&random, 0.02F, 0.6F);
        const float right_slope = -random_between(&random, 0.02F, 0.6F);
        require_tip_to_stay_out(&random, trial, left_slope, right_slope, trial % 2 ? 0 : 0.1F);
    }
}
END_TEST

START_TEST(nor_through_the_foot_of_a_wall_that_it_slides_down) {
    random_source random = {5};
    for (int trial = 0; trial < 1500; trial++) {
        const float steepness = random_between(&random, 1, 6);
        const float tilt = atanf(1 / steepness) - random_between(&random, 0.12F, 0.2F);
        require_tip_to_stay_out(&random, trial, steepness, random_between(&random, -0.2F, 0.2F), tilt);
    }
}
END_TEST

START_TEST(nor_through_the_slanting_bottom_of_a_slot) {
    random_source random = {6};
    const carom_vec2 corners[] = {{0, 0}, {0.04F, 0.2F}, {0, 0.4F}, {-0.04F, 0.2F}};
    const carom_shape_def def = slippery();
    for (int trial = 0; trial < 200; trial++) {
        carom_world *world = open_wakeful_yard(xy(0, -10), 1);
        const carom_body ground = carom_world_ground(world);
        const float width = random_between(&random, 0.085F, 0.12F);
        const float slant = random_between(&random, 0.5F, 1.1F);
        carom_shape_create(world, ground, carom_box(xy(-1, 0), 2, 4), &def);
        carom_shape_create(world, ground, carom_box(xy(1 + width, 0), 2, 4), &def);
        carom_shape_create(world, ground, carom_placed(carom_box(xy(0, -0.5F), 2, 1), (carom_pose){{0, 0}, slant}),
                           &def);
        const carom_body body =
            add_prop(world, CAROM_DYNAMIC, xy(0.0005F, 0.05F), carom_polygon(corners, 4), &def).body;
        carom_body_set_angle(world, body, -0.198F);
        for (int i = 0; i < 60; i++) carom_world_step(world, TICK);
        const float height = turned(carom_body_position(world, body), -slant).y;
        REQUIRE(height > -0.02F, "in trial %d it is %g deep", trial, (double)-height);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_star_stands_on_its_spikes) {
    enum { CORNERS = 8 };
    random_source random = {7};
    carom_vec2 star[CORNERS];
    for (int i = 0; i < CORNERS; i++) star[i] = turned(xy(i % 2 ? 0.04F : 0.16F, 0), (float)i * 0.7853982F);
    for (int trial = 0; trial < 100; trial++) {
        carom_world *world = open_wakeful_yard(xy(0, -10), 1);
        carom_shape_create(world, carom_world_ground(world), carom_capsule(xy(-50, 0), xy(50, 0), 0), NULL);
        carom_shape_def def = carom_shape_defaults();
        def.friction = 0.1F * (float)(trial % 4);
        const carom_body body = add_prop(world, CAROM_DYNAMIC, xy(0, 0.3F), carom_polygon(star, CORNERS), &def).body;
        carom_body_set_velocity(world, body, random_xy(&random, 5));
        carom_body_set_angular_velocity(world, body, random_between(&random, -20, 20));
        for (int tick = 0; tick < 120; tick++) {
            carom_world_step(world, TICK);
            for (int i = 0; i < CORNERS; i++)
                REQUIRE(carom_body_world_point(world, body, star[i]).y > -0.02F, "in trial %d it sinks", trial);
        }
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_thin_body_that_starts_sunk_in_the_floor_slides_on) {
    random_source random = {8};
    const carom_shape_def def = slippery();
    for (int trial = 0; trial < 30 * PAVING_COUNT; trial++) {
        // Below a segment, the side of the next tile is a real wall.
        if (trial % PAVING_COUNT == TILES_AND_SEGMENTS) continue;
        carom_world *world = open_wakeful_yard(xy(0, -10), 1);
        pave(world, (paving)(trial % PAVING_COUNT), TILES, 0.5F, 0, &random);
        const float thickness = random_between(&random, 0.02F, 0.08F);
        const carom_vec2 place = xy(1.2F, thickness / 2 - random_between(&random, 0, 0.45F) * thickness);
        const carom_body body = add_block(world, CAROM_DYNAMIC, place, 0.4F, thickness, &def).body;
        carom_body_set_angle(world, body, random_between(&random, -0.1F, 0.1F));
        carom_body_set_velocity(world, body, xy(random_between(&random, 4, 12), 0));
        run_ticks(world, 30);
        REQUIRE(!carom_world_stats(world).held_bodies && carom_body_position(world, body).x > 2,
                "trial %d is stuck at %g", trial, (double)carom_body_position(world, body).x);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_crate_that_lands_hard_and_askew_across_a_seam_stops_dead) {
    random_source random = {5};
    for (int trial = 0; trial < 200; trial++) {
        carom_world *world = open_wakeful_yard(xy(0, -10), 1);
        carom_shape_def ice = carom_shape_defaults();
        ice.friction = 0;
        const uint8_t tiles[] = {1, 1};
        carom_shape_create(world, carom_world_ground(world), carom_tile_map(xy(-5, -1), xy(5, 1), tiles, 2, 1), &ice);
        const carom_vec2 start = xy(random_between(&random, -0.3F, 0.3F), 0.33F);
        const carom_body crate = add_prop(world, CAROM_DYNAMIC, start, carom_box(xy(0, 0), 0.6F, 0.6F), &ice).body;
        carom_body_set_angle(world, crate, random_between(&random, -0.04F, 0.04F));
        carom_body_set_velocity(world, crate, xy(0, -9));
        run_ticks(world, 2);
        REQUIRE(fabsf(carom_body_angular_velocity(world, crate)) < 0.5F, "trial %d spins", trial);
        carom_world_destroy(world);
    }
}

TEST_PROGRAM(a_crate_that_lands_hard_and_askew_across_a_seam_stops_dead,
             a_thin_body_that_starts_sunk_in_the_floor_slides_on, a_star_stands_on_its_spikes,
             a_corner_does_not_slip_through_a_peak, nor_through_the_slanting_bottom_of_a_slot,
             nor_through_the_foot_of_a_wall_that_it_slides_down, a_face_that_lands_across_seams_bounces_straight_up,
             welded_crates_gain_no_energy_when_they_land, nor_does_a_stack_that_a_heavy_crate_lands_on)
