#include "tests/physics/yard.h"

static carom_shape_def of_density(float density) {
    carom_shape_def def = carom_shape_defaults();
    def.density = density;
    return def;
}

// Of density 2, below y = 0.
static carom_field_def water_def(int style) {
    carom_field_def def = carom_field_defaults();
    def.region = style % 2 ? carom_half_plane(xy(0, 0), xy(0, 1)) : carom_box(xy(0, -50), 20000, 100);
    def.fluid_density = 2;
    def.drag = def.angular_drag = 2;
    return def;
}

START_TEST(a_wide_box_floats_level_at_its_density_and_sleeps) {
    random_source random = {1};
    for (int trial = 0; trial < 24; trial++) {
        float share = trial < 8 ? 0.5F : random_between(&random, 0.02F, 0.9F);
        carom_world *world = open_yard(10);
        carom_field_def water = water_def(trial);
        carom_field_create(world, &water);
        carom_shape_def wood = of_density(2 * share);
        carom_body raft = add_block(world, CAROM_DYNAMIC, xy(trial % 3 ? 0 : 9000, 1), 4, 1, &wood).body;
        carom_body_set_angle(world, raft, random_between(&random, -0.6F, 0.6F));
        run_ticks(world, 1200);
        REQUIRE_NEAR(carom_body_position(world, raft).y, 0.5 - share, 0.01);
        REQUIRE_NEAR(sinf(carom_body_angle(world, raft)), 0, 0.01);
        ck_assert(carom_body_asleep(world, raft));
        carom_world_destroy(world);
    }
}

START_TEST(round_and_concave_bodies_of_half_the_density_float_half_under) {
    const carom_vec2 cross[] = {{3, 0.3F},   {1, 0.3F},   {1, 0.6F},   {-1, 0.6F}, {-1, 0.3F}, {-3, 0.3F},
                                {-3, -0.3F}, {-1, -0.3F}, {-1, -0.6F}, {1, -0.6F}, {1, -0.3F}, {3, -0.3F}};
    const carom_geometry kinds[] = {carom_circle(xy(0, 0), 0.5F), carom_capsule(xy(-1, 0), xy(1, 0), 0.4F),
                                    carom_polygon(cross, 12), carom_tapered_capsule(xy(-1, 0), 0.5F, xy(1, 0), 0.2F)};
    carom_world *world = open_yard(10);
    carom_field_def water = water_def(1);
    carom_field_create(world, &water);
    for (int i = 0; i < 4; i++) {
        carom_body body = add_prop(world, CAROM_DYNAMIC, xy(0, -2), kinds[i], NULL).body;
        run_ticks(world, 900);
        REQUIRE_NEAR(carom_body_position(world, body).y, 0, 0.01);
        ck_assert(carom_body_asleep(world, body));
        carom_body_destroy(world, body);
    }
    carom_world_destroy(world);
}

START_TEST(a_float_thousands_of_times_lighter_than_the_water_comes_to_rest) {
    for (int trial = 1; trial <= 8; trial++) {
        carom_world *world = open_yard(10);
        carom_field_def water = water_def(1);
        water.fluid_density = powf(10, (float)(trial + 1) / 2);
        carom_field_create(world, &water);
        carom_body cork = add_block(world, CAROM_DYNAMIC, xy(0, 1), 1, 0.2F, NULL).body;
        run_ticks(world, 900);
        REQUIRE_NEAR(carom_body_position(world, cork).y, 0.1 - 0.2 / water.fluid_density, 0.01);
        carom_world_destroy(world);
    }
}

START_TEST(a_raft_with_locks_or_a_load_floats_by_its_whole_weight) {
    for (uint32_t trial = 0; trial < 3; trial++) {
        carom_world *world = open_yard(10);
        carom_field_def water = water_def(0);
        carom_field_create(world, &water);
        carom_body raft = add_block(world, CAROM_DYNAMIC, xy(0, 0), 4, 1, NULL).body;
        carom_body_set_flags(world, raft, trial == 0 ? 0 : trial == 1 ? CAROM_LOCK_ROTATION : CAROM_LOCK_X);
        add_block(world, CAROM_DYNAMIC, xy(0, 0.75F), 2, 0.5F, NULL);
        run_ticks(world, 900);
        REQUIRE_NEAR(carom_body_position(world, raft).y, 0.5 - 5.0 / 8, 0.01);
        ck_assert(carom_body_asleep(world, raft));
        carom_world_destroy(world);
    }
}

// In one step, a field's gravity shows the share of a body that it covers.
static double share_within(carom_geometry region, carom_geometry shape) {
    carom_world *world = open_yard(0);
    carom_field_def def = carom_field_defaults();
    def.region = region;
    def.gravity = xy(60, 0);
    carom_field_create(world, &def);
    carom_body body = add_prop(world, CAROM_DYNAMIC, xy(0, 0), shape, NULL).body;
    run_ticks(world, 1);
    double share = carom_body_velocity(world, body).x;
    carom_world_destroy(world);
    return share;
}

START_TEST(a_field_acts_on_the_share_of_a_body_that_it_covers) {
    const double pi = acos(-1);
    const carom_vec2 ell[] = {{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}};
    carom_geometry square = carom_box(xy(0, 0), 4, 4);
    carom_geometry disc = carom_circle(xy(0, 0), 1);
    REQUIRE_NEAR(share_within(carom_box(xy(0, 0), 1, 50), square), 0.25, 1e-5);
    REQUIRE_NEAR(share_within(carom_polygon(ell, 6), square), 3.0 / 16, 1e-5);
    REQUIRE_NEAR(share_within(disc, square), pi / 16, 2e-3);
    REQUIRE_NEAR(share_within(carom_capsule(xy(0, 0), xy(9, 0), 1), square), (4 + pi / 2) / 16, 2e-3);
    REQUIRE_NEAR(share_within(carom_circle(xy(0, -1001), 1000), square), 0.25, 1e-3);
    REQUIRE_NEAR(share_within(carom_half_plane(xy(0, -0.5F), xy(0, 1)), disc), 1.0 / 3 - sqrt(3) / 4 / pi, 2e-3);
    REQUIRE_NEAR(share_within(carom_circle(xy(1.5F, 1.5F), 1), disc), 0, 0);
    REQUIRE_NEAR(share_within(square, carom_capsule(xy(-1, 0), xy(1, 0), 0)), 1, 1e-5);
}

START_TEST(drag_gives_the_terminal_speed_however_strong_it_is) {
    for (int power = 0; power <= 12; power++) {
        carom_world_def world_def = yard_def(10, NULL);
        world_def.allow_sleep = false;
        carom_world *world = carom_world_create(&world_def);
        carom_field_def air = carom_field_defaults();
        air.drag = air.angular_drag = powf(10, (float)power);
        air.flow = xy(3, 0);
        carom_field_create(world, &air);
        carom_body ball = add_ball(world, xy(0, 0), 0.5F, NULL).body;
        carom_body_set_angular_velocity(world, ball, 5);
        run_ticks(world, 60);
        REQUIRE_NEAR(carom_body_velocity(world, ball).x, 3 * (1 - expf(-air.drag)), 1e-4);
        REQUIRE_NEAR(carom_body_angular_velocity(world, ball), 5 * expf(-air.drag), 1e-4);
        run_ticks(world, 900);
        REQUIRE_NEAR(carom_body_velocity(world, ball).y, -10 / air.drag, 1e-4);
        carom_world_destroy(world);
    }
}

START_TEST(form_drag_gives_a_terminal_speed_by_weight_and_width) {
    random_source random = {2};
    for (int trial = 0; trial < 10; trial++) {
        carom_world *world = open_yard(10);
        carom_field_def air = carom_field_defaults();
        air.form_drag = random_between(&random, 0.1F, 20);
        carom_field_create(world, &air);
        float height = random_between(&random, 0.2F, 3);
        carom_body box = add_block(world, CAROM_DYNAMIC, xy(0, 0), 2, height, NULL).body;
        run_ticks(world, 600);
        double expected = sqrtf(2 * height * 10 / (air.form_drag * 2));
        REQUIRE_NEAR(carom_body_velocity(world, box).y, -expected, 1e-3 * expected);
        carom_world_destroy(world);
    }
}

static carom_joint add_tether(carom_world *world, carom_body a, carom_vec2 on_a, carom_body b) {
    carom_distance_def rod = carom_distance_defaults();
    rod.body_a = a;
    rod.body_b = b;
    rod.anchor_a = on_a;
    rod.anchor_b = carom_body_position(world, b);
    return carom_distance_create(world, &rod);
}

// Too light to move what it hits, but that step is replayed.
static carom_body pelt(carom_world *world, carom_body target) {
    carom_shape_def stuff = of_density(1e-3F);
    stuff.filter.category = 2;
    const carom_vec2 place = carom_body_position(world, target);
    const carom_body pellet = add_ball(world, xy(place.x - 0.8F, place.y), 0.05F, &stuff).body;
    carom_body_set_velocity(world, pellet, xy(60, carom_body_velocity(world, target).y));
    return pellet;
}

START_TEST(a_light_parachute_gives_its_whole_drag_to_a_heavy_load) {
    for (int trial = 0; trial < 10; trial++) {
        const int load = 1 << (trial & ~1);
        carom_world *world = open_yard(10);
        carom_field_def air = carom_field_defaults();
        air.form_drag = 5;
        air.mask = 1;
        carom_field_create(world, &air);
        const carom_shape_def heavy = of_density((float)load);
        const carom_body canopy = add_block(world, CAROM_DYNAMIC, xy(0, 5), 5, 0.2F, NULL).body;
        const carom_body crate = add_block(world, CAROM_DYNAMIC, xy(0, 0), 1, 1, &heavy).body;
        add_tether(world, canopy, xy(0, 5), crate);
        for (int tick = 0; tick < 900; tick++) {
            const carom_body pellet = trial % 2 ? pelt(world, crate) : (carom_body){0};
            run_ticks(world, 1);
            if (pellet.id) carom_body_destroy(world, pellet);
        }
        const double expected = sqrt((load + 1) * 10.0 / (5 * (5 + 1)));
        REQUIRE_NEAR(carom_body_velocity(world, crate).y, -expected, 2e-3 * expected);
        carom_world_destroy(world);
    }
}

START_TEST(a_light_float_gives_its_whole_buoyancy_to_a_load_or_a_mooring) {
    const float densities[] = {0.6F, 0.2F, 0.06F, 0.02F};
    for (int trial = 0; trial < 4; trial++) {
        carom_world *world = open_yard(10);
        const carom_field_def water = water_def(trial);
        carom_field_create(world, &water);
        const carom_shape_def foam = of_density(densities[trial]);
        const carom_shape_def cargo = of_density(4.8F * (1 - densities[trial])); // sinks the raft by half
        const carom_body raft = add_block(world, CAROM_DYNAMIC, xy(0, 0), 6, 0.4F, &foam).body;
        add_block(world, CAROM_DYNAMIC, xy(0, 0.45F), 1, 0.5F, &cargo);
        const carom_body buoy = add_block(world, CAROM_DYNAMIC, xy(20, -5), 1, 1, &foam).body;
        const carom_joint mooring = add_tether(world, carom_world_ground(world), xy(20, -9), buoy);
        run_ticks(world, 900);
        REQUIRE_NEAR(carom_body_position(world, raft).y, 0, 2e-3);
        REQUIRE_NEAR(carom_joint_force(world, mooring).y, 10 * (densities[trial] - 2), 0.02);
        carom_world_destroy(world);
    }
}

START_TEST(an_orbit_keeps_its_energy_and_its_period) {
    for (int trial = 0; trial < 3; trial++) {
        const double pull = 400; // at a distance of 1
        carom_world *world = open_yard(10);
        carom_field_def planet = carom_field_defaults();
        planet.replaces_gravity = true;
        planet.pull_center = xy(100, 0);
        planet.pull = 100;
        planet.pull_radius = 2;
        carom_field_create(world, &planet);
        carom_body moon = add_ball(world, xy(110, 0), 0.1F, NULL).body;
        double speed = sqrt(pull / 10) * (1 - 0.1 * trial);
        carom_body_set_velocity(world, moon, xy(0, (float)speed));
        double energy = speed * speed / 2 - pull / 10;
        double period = 2 * acos(-1) * sqrt(pow(-pull / (2 * energy), 3) / pull);
        int orbits = 0;
        for (int i = 0; i < (int)(30.5 * period * 60); i++) {
            float before = carom_body_position(world, moon).y;
            run_ticks(world, 1);
            carom_vec2 at = carom_body_position(world, moon);
            carom_vec2 velocity = carom_body_velocity(world, moon);
            orbits += before < 0 && at.y >= 0;
            REQUIRE_NEAR(pow(hypotf(velocity.x, velocity.y), 2) / 2 - pull / hypotf(at.x - 100, at.y), energy,
                         -1e-3 * energy);
        }
        ck_assert_int_eq(orbits, 30);
        carom_world_destroy(world);
    }
}

START_TEST(fields_add_up_and_heed_masks_forces_and_the_gravity_scale) {
    carom_world *world = open_yard(10);
    carom_field_def def = carom_field_defaults();
    def.mask = 1;
    def.replaces_gravity = def.steady_pull = true;
    def.gravity = xy(0, 2);
    def.pull_center = xy(1e6F, 0);
    def.pull = 3;
    carom_field_create(world, &def);
    carom_field_create(world, &def);
    carom_shape_def other = carom_shape_defaults();
    other.filter.category = 2;
    carom_body felt = add_block(world, CAROM_DYNAMIC, xy(0, 0), 1, 1, NULL).body;
    carom_body spared = add_ball(world, xy(-5, 0), 0.5F, &other).body;
    carom_body_set_gravity_scale(world, felt, 0.5F);
    carom_body_apply_force(world, felt, xy(0, 5));
    carom_world_step(world, 1); // split into many steps, none of which may feel the others' forces
    REQUIRE_NEAR(carom_body_velocity(world, felt).x, 3, 1e-3);
    REQUIRE_NEAR(carom_body_velocity(world, felt).y, 2 + 5, 1e-3);
    REQUIRE_NEAR(carom_body_velocity(world, spared).y, -10, 1e-3);
    run_ticks(world, 60);
    REQUIRE_NEAR(carom_body_velocity(world, felt).y, 4 + 5, 1e-3);
    carom_world_destroy(world);
}

START_TEST(a_field_wakes_what_it_comes_to_cover_or_leaves) {
    carom_world *world = open_yard(10);
    add_floor(world);
    carom_body left = add_block(world, CAROM_DYNAMIC, xy(-5, 0.5F), 1, 1, NULL).body;
    carom_body right = add_block(world, CAROM_DYNAMIC, xy(5, 0.5F), 1, 1, NULL).body;
    run_ticks(world, 120);
    carom_field_def def = carom_field_defaults();
    def.region = carom_circle(xy(-5, 0), 2);
    def.gravity = xy(0, -1);
    carom_field field = carom_field_create(world, &def);
    ck_assert(!carom_body_asleep(world, left) && carom_body_asleep(world, right));
    run_ticks(world, 120);
    carom_field_set(world, field, &def);
    ck_assert(carom_body_asleep(world, left));
    def.region = carom_box(xy(5, 0), 3, 3);
    carom_field_set(world, field, &def);
    ck_assert(!carom_body_asleep(world, left) && !carom_body_asleep(world, right));
    run_ticks(world, 120);
    carom_field_destroy(world, field);
    ck_assert(carom_body_asleep(world, left) && !carom_body_asleep(world, right) && !carom_field_exists(world, field));
    carom_world_destroy(world);
}

START_TEST(fields_out_of_reach_add_no_work_to_a_step) {
    uint64_t work[2];
    for (int crowded = 0; crowded < 2; crowded++) {
        carom_world *world = open_yard(0);
        carom_field_def def = carom_field_defaults();
        for (int i = 0; i <= 2000 * crowded; i++) {
            def.region = carom_circle(xy(10 * (float)i, 0), 3);
            carom_field_create(world, &def);
        }
        add_ball(world, xy(0, 0), 1, NULL);
        run_ticks(world, 5);
        work[crowded] = carom_world_stats(world).work;
        carom_world_destroy(world);
    }
    ck_assert_uint_eq(work[0], work[1]);
}

START_TEST(fields_survive_a_restore_and_follow_the_origin) {
    carom_world *world = open_yard(10);
    carom_field_def water = water_def(0);
    carom_field field = carom_field_create(world, &water);
    carom_body raft = add_block(world, CAROM_DYNAMIC, xy(0, 1), 4, 1, NULL).body;
    carom_snapshot *snapshot = carom_snapshot_create(world);
    carom_world_save(world, snapshot);
    run_ticks(world, 100);
    uint64_t hash = carom_world_hash(world);
    carom_field_destroy(world, field);
    ck_assert_uint_ne(carom_world_hash(world), hash);
    carom_field_create(world, NULL);
    carom_world_restore(world, snapshot);
    run_ticks(world, 100);
    ck_assert(carom_field_exists(world, field) && carom_world_hash(world) == hash);
    carom_world_shift_origin(world, (carom_dvec2){30000, -500});
    run_ticks(world, 600);
    REQUIRE_NEAR(carom_body_position(world, raft).y, 500, 0.01);
    carom_snapshot_destroy(snapshot);
    carom_world_destroy(world);
}

START_TEST(an_explosion_pushes_by_width_and_distance_unless_shielded) {
    const carom_vec2 notched[] = {{-1, -1}, {1, -1}, {1, 1}, {0, 0}, {-1, 1}};
    carom_world *world = open_yard(0);
    carom_shape_def shield = carom_shape_defaults();
    shield.filter.category = 2;
    add_block(world, CAROM_STATIC, xy(0, -2), 2, 0.1F, &shield);
    carom_body box = add_block(world, CAROM_DYNAMIC, xy(-3, 0), 1, 4, NULL).body;
    carom_body concave = add_prop(world, CAROM_DYNAMIC, xy(0, 6), carom_polygon(notched, 5), NULL).body;
    carom_body sheltered = add_ball(world, xy(0, -4), 0.5F, NULL).body;
    carom_body distant = add_ball(world, xy(9, 9), 0.5F, NULL).body;
    carom_body around = add_ball(world, xy(0.25F, 0), 0.5F, NULL).body;
    run_ticks(world, 120);
    carom_explosion_def def = carom_explosion_defaults();
    def.radius = 10;
    def.impulse = 6;
    def.shields = 2;
    carom_world_explode(world, &def);
    REQUIRE_NEAR(carom_body_velocity(world, box).x, -6 * 0.75 * 4 / 4, 1e-4);
    REQUIRE_NEAR(carom_body_velocity(world, concave).y, 6 * 0.5 * 2 / 3, 1e-4);
    REQUIRE_NEAR(carom_body_velocity(world, around).x * carom_body_mass(world, around), 6, 1e-4);
    REQUIRE_NEAR(carom_body_velocity(world, sheltered).y, 0, 0);
    ck_assert(!carom_body_asleep(world, box) && carom_body_asleep(world, distant));
    carom_world_destroy(world);
}

START_TEST(an_explosion_that_would_fling_a_body_out_of_range_is_refused) {
    for (int asleep = 0; asleep < 2; asleep++) {
        error_log log = {0};
        carom_world_def settings = yard_def(0, &log);
        carom_world *world = carom_world_create(&settings);
        carom_shape_def light = carom_shape_defaults();
        light.density = 1e-22F;
        add_ball(world, xy(-1, 0), 0.5F, NULL);
        add_ball(world, xy(1, 0), 0.5F, &light);
        run_ticks(world, asleep ? 120 : 1);
        uint64_t before = carom_world_hash(world);
        carom_explosion_def def = carom_explosion_defaults();
        ck_assert_int_eq(carom_world_explode(world, &def), CAROM_ERROR_LIMIT);
        ck_assert(log.count == 1 && carom_world_hash(world) == before);
        carom_world_destroy(world);
    }
}

START_TEST(a_fine_or_rounded_outline_is_covered_as_exactly_as_a_plain_one) {
    const double pi = acos(-1);
    const double cap = 1.0 / 3 - sqrt(3) / 4 / pi; // of an ellipse, beyond half its height
    const carom_geometry shallows = carom_half_plane(xy(0, -0.25F), xy(0, 1));
    carom_vec2 oval[400];
    for (int count = 40; count <= 400; count += 120) {
        for (int i = 0; i < count; i++)
            oval[i] = xy((float)(5 * cos(2 * pi * i / count)), (float)(0.5 * sin(2 * pi * i / count)));
        REQUIRE_NEAR(share_within(shallows, carom_polygon(oval, count)), cap, 2e-3);
        REQUIRE_NEAR(share_within(shallows, carom_rounded(carom_polygon(oval, count), 1e-3F)), cap, 2e-3);
        REQUIRE_NEAR(share_within(carom_polygon(oval, count), carom_box(xy(0, 0), 12, 2)), 2.5 * pi / 24, 2e-3);
    }
}

START_TEST(a_capsule_floats_level) {
    carom_world *world = open_yard(10);
    const carom_field_def water = water_def(1);
    carom_field_create(world, &water);
    const carom_shape_def cork = of_density(0.2F);
    const carom_body buoy =
        add_prop(world, CAROM_DYNAMIC, xy(0, 0), carom_capsule(xy(-0.5F, 0), xy(0.5F, 0), 0.5F), &cork).body;
    run_ticks(world, 900);
    REQUIRE_NEAR(carom_body_angle(world, buoy), 0, 1e-4);
    carom_world_destroy(world);
}

START_TEST(a_bubble_rises_freely_through_the_cuts_of_a_concave_pool) {
    const carom_vec2 ell[] = {{-50, -50}, {50, -50}, {50, 0}, {0, 0}, {0, 50}, {-50, 50}};
    random_source random = {3};
    for (int trial = 0; trial < 40; trial++) {
        carom_world *world = open_yard(10);
        carom_field_def water = carom_field_defaults();
        water.region = carom_polygon(ell, 6);
        water.fluid_density = 200;
        carom_field_create(world, &water);
        const carom_body bubble = add_ball(world, xy(random_between(&random, -20.05F, -19.95F), -20), 0.1F, NULL).body;
        run_ticks(world, 1);
        REQUIRE_NEAR(carom_body_velocity(world, bubble).y, 199 * 10 * TICK, 0.02);
        carom_world_destroy(world);
    }
}

START_TEST(a_rounded_shape_of_many_parts_displaces_its_own_area) {
    const carom_vec2 ell[] = {{0, 0}, {2, 0}, {2, 0.5F}, {0.5F, 0.5F}, {0.5F, 2}, {0, 2}};
    const carom_vec2 rod[] = {{-2, 0}, {-1.9F, 0}, {-1.8F, 0}, {-1.7F, 0}, {2, 0}};
    const carom_geometry kinds[] = {carom_polygon(ell, 6), carom_chain(rod, 5, false)};
    for (int i = 0; i < 2; i++) {
        carom_world *world = open_yard(10);
        carom_field_def water = carom_field_defaults();
        water.fluid_density = 0.75F;
        water.gravity = xy(4, 0);
        carom_field_create(world, &water);
        const carom_body body = add_prop(world, CAROM_DYNAMIC, xy(0, 0), carom_rounded(kinds[i], 0.25F), NULL).body;
        carom_body_set_angle(world, body, 0.3F);
        run_ticks(world, 60);
        REQUIRE_NEAR(carom_body_velocity(world, body).x, 1, 1e-3);
        REQUIRE_NEAR(carom_body_velocity(world, body).y, -2.5, 1e-3);
        REQUIRE_NEAR(carom_body_angular_velocity(world, body), 0, 1e-3);
        carom_world_destroy(world);
    }
}

START_TEST(form_drag_gives_the_same_speeds_at_any_step) {
    for (int rate = 30; rate <= 240; rate *= 2) {
        carom_world *world = open_yard(10);
        carom_field_def air = carom_field_defaults();
        air.form_drag = 1;
        carom_field_create(world, &air);
        const carom_shape_def down = of_density(1e-5F);
        const carom_body bullet = add_block(world, CAROM_DYNAMIC, xy(5, 0), 1, 1, NULL).body;
        const carom_body crate = add_block(world, CAROM_DYNAMIC, xy(0, 0), 1, 1, NULL).body;
        const carom_body feather = add_block(world, CAROM_DYNAMIC, xy(-5, 0), 1, 1, &down).body;
        carom_body_set_gravity_scale(world, bullet, 0);
        carom_body_set_velocity(world, bullet, xy(300, 0));
        for (int tick = 1; tick <= rate / 2; tick++) {
            carom_world_step(world, 1 / (float)rate);
            const double time = (double)tick / rate;
            REQUIRE_NEAR(carom_body_velocity(world, bullet).x, 300 / (1 + 300 * time), 1e-3);
            REQUIRE_NEAR(carom_body_velocity(world, crate).y, -sqrt(10) * tanh(sqrt(10) * time), 1e-3);
            REQUIRE_NEAR(carom_body_velocity(world, feather).y, -0.01 * tanh(1000 * time), 1e-4);
        }
        carom_world_destroy(world);
    }
}

START_TEST(a_blast_at_the_point_of_a_hit_pushes_into_the_surface) {
    random_source random = {4};
    for (int trial = 0; trial < 40; trial++) {
        carom_world *world = open_yard(0);
        const carom_body plank = add_block(world, CAROM_DYNAMIC, xy(0, 0), 6, 0.5F, NULL).body;
        carom_body_set_angle(world, plank, random_between(&random, -0.5F, 0.5F));
        carom_hit hit;
        ck_assert(carom_world_cast_ray(world, xy(random_between(&random, 1, 2), -5), xy(0, 10), NULL, &hit));
        carom_explosion_def def = carom_explosion_defaults();
        def.center = hit.point;
        def.radius = 10; // which takes in the whole plank
        carom_world_explode(world, &def);
        REQUIRE_NEAR(carom_body_velocity(world, plank).x, -2 * hit.normal.x, 1e-3);
        REQUIRE_NEAR(carom_body_velocity(world, plank).y, -2 * hit.normal.y, 1e-3);
        ck_assert(carom_body_angular_velocity(world, plank) > 0);
        carom_world_destroy(world);
    }
}

START_TEST(a_blast_on_a_cut_within_an_outline_is_inside_it) {
    const carom_vec2 dart[] = {{0, 1}, {-4, 3}, {0, -1}, {4, 3}};
    carom_world *world = open_yard(0);
    const carom_body body = add_prop(world, CAROM_DYNAMIC, xy(0, 0), carom_polygon(dart, 4), NULL).body;
    carom_world_explode(world, NULL);
    REQUIRE_NEAR(carom_body_velocity(world, body).x, 0, 1e-4);
    REQUIRE_NEAR(carom_body_velocity(world, body).y, 0.25, 1e-4); // a width of 2 in reach, and a mass of 8
    carom_world_destroy(world);
}

START_TEST(a_blast_on_a_shield_reaches_what_rests_on_it_and_not_what_is_under_it) {
    random_source random = {5};
    for (int trial = 0; trial < 40; trial++) {
        carom_world *world = open_yard(0);
        carom_shape_def shield = carom_shape_defaults();
        shield.filter.category = 2;
        const float angle = random_between(&random, -0.3F, 0.3F);
        const carom_body slope = add_block(world, CAROM_STATIC, xy(0, 0), 40, 1, &shield).body;
        const carom_body crate = add_block(world, CAROM_DYNAMIC, xy(0, 0), 1, 1, NULL).body;
        carom_body_set_angle(world, slope, angle);
        carom_body_set_pose(world, crate, (carom_pose){carom_body_world_point(world, slope, xy(3, 0.999F)), angle});
        const carom_body below = add_ball(world, carom_body_world_point(world, slope, xy(3, -1.5F)), 0.5F, NULL).body;
        carom_explosion_def def = carom_explosion_defaults();
        def.center = carom_body_world_point(world, slope, xy(0, 0.5F));
        def.radius = 5;
        def.shields = 2;
        carom_world_explode(world, &def);
        REQUIRE_NEAR(carom_body_velocity(world, crate).x, 0.5 * cosf(angle), 1e-3);
        REQUIRE_NEAR(carom_body_kinetic_energy(world, below), 0, 0);
        carom_world_destroy(world);
    }
}

START_TEST(a_float_that_draws_a_millimetre_or_less_stops_hopping_and_sleeps) {
    random_source random = {7};
    for (int trial = 0; trial < 30; trial++) {
        const float size = random_between(&random, 0.05F, 0.2F);
        const carom_shape_def foam = of_density(random_magnitude(&random, 0.004F, 0.02F));
        const carom_geometry kinds[] = {carom_circle(xy(0, 0), size / 2), carom_box(xy(0, 0), 2 * size, size / 2),
                                        carom_capsule(xy(-size, 0), xy(size, 0), size / 4)};
        carom_world *world = open_yard(10);
        const carom_field_def water = water_def(trial);
        carom_field_create(world, &water);
        const carom_body cork =
            add_prop(world, CAROM_DYNAMIC, xy(0, random_between(&random, -1, 1)), kinds[trial % 3], &foam).body;
        run_ticks(world, 900);
        REQUIRE(carom_body_asleep(world, cork), "it is awake in trial %d", trial);
        REQUIRE_NEAR(carom_body_position(world, cork).y, size / (trial % 3 ? 4 : 2), 0.01);
        carom_world_destroy(world);
    }
}

START_TEST(a_small_blast_gives_a_long_plank_only_what_is_within_its_reach) {
    for (int i = 1; i <= 100; i *= 10) {
        carom_world *world = open_yard(0);
        const carom_body plank = add_block(world, CAROM_DYNAMIC, xy(0, 0.7F), 4 * (float)i, 0.2F, NULL).body;
        carom_world_explode(world, NULL);
        // At 0.6 from the centre, the chord is 1.6 long and the strength 0.4.
        REQUIRE_NEAR(carom_body_velocity(world, plank).y * carom_body_mass(world, plank), 1.6 * 0.4, 1e-4);
        carom_world_destroy(world);
    }
}

TEST_PROGRAM(a_small_blast_gives_a_long_plank_only_what_is_within_its_reach,
             a_float_that_draws_a_millimetre_or_less_stops_hopping_and_sleeps,
             a_blast_on_a_shield_reaches_what_rests_on_it_and_not_what_is_under_it,
             a_blast_on_a_cut_within_an_outline_is_inside_it, a_blast_at_the_point_of_a_hit_pushes_into_the_surface,
             form_drag_gives_the_same_speeds_at_any_step, a_rounded_shape_of_many_parts_displaces_its_own_area,
             a_bubble_rises_freely_through_the_cuts_of_a_concave_pool, a_capsule_floats_level,
             a_fine_or_rounded_outline_is_covered_as_exactly_as_a_plain_one,
             an_explosion_that_would_fling_a_body_out_of_range_is_refused,
             a_raft_with_locks_or_a_load_floats_by_its_whole_weight, a_wide_box_floats_level_at_its_density_and_sleeps,
             round_and_concave_bodies_of_half_the_density_float_half_under,
             a_float_thousands_of_times_lighter_than_the_water_comes_to_rest,
             a_field_acts_on_the_share_of_a_body_that_it_covers, drag_gives_the_terminal_speed_however_strong_it_is,
             form_drag_gives_a_terminal_speed_by_weight_and_width,
             a_light_parachute_gives_its_whole_drag_to_a_heavy_load,
             a_light_float_gives_its_whole_buoyancy_to_a_load_or_a_mooring, an_orbit_keeps_its_energy_and_its_period,
             fields_add_up_and_heed_masks_forces_and_the_gravity_scale, a_field_wakes_what_it_comes_to_cover_or_leaves,
             fields_out_of_reach_add_no_work_to_a_step, fields_survive_a_restore_and_follow_the_origin,
             an_explosion_pushes_by_width_and_distance_unless_shielded)
