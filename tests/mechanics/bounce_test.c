// Bounces come on time and with the right speed.
#include "tests/mechanics/rig.h"

// The height of the top of the first rebound, from the energy just after it.
static float first_rebound(carom_geometry geometry, float height, float restitution) {
    carom_world *world = make_world(GRAVITY, 1);
    add_floor(world, plain());
    carom_body body = add_dynamic(world, vec(0, height + 0.25F), vec(0, 0), geometry, material(0.6F, restitution));
    for (int i = 0; i < 600 && carom_body_velocity(world, body).y <= 0; i++) run(world, 1);
    float speed = carom_body_velocity(world, body).y;
    float top = carom_body_position(world, body).y - 0.25F + speed * speed / (2 * GRAVITY);
    REQUIRE_NEAR(carom_body_angular_velocity(world, body), 0, 0.01);
    carom_world_destroy(world);
    return top;
}

START_TEST(a_drop_rebounds_to_restitution_squared_of_its_height) {
    random_source random = {1};
    const carom_geometry shapes[] = {disc(0.25F), block(0.8F, 0.5F), carom_capsule(vec(-0.4F, 0), vec(0.4F, 0), 0.25F)};
    for (int trial = 0; trial < 300; trial++) {
        float height = random_between(&random, 1, 5);
        float restitution = random_between(&random, 0.4F, 0.95F);
        float expected = restitution * restitution * height;
        REQUIRE_NEAR(first_rebound(shapes[trial % 3], height, restitution), expected, 0.01F * expected);
    }
}
END_TEST

START_TEST(an_elastic_body_keeps_its_energy_for_a_minute) {
    random_source random = {2};
    for (int trial = 0; trial < 12; trial++) {
        carom_world *world = make_world(GRAVITY, 1);
        add_pen(world, carom_world_ground(world), 12, 12, 1, material(0, 1));
        carom_vec2 velocity = trial ? polar(random_between(&random, 0, 6), (float)trial) : vec(0, 0);
        carom_body ball =
            add_dynamic(world, vec(0, random_between(&random, -4, 0)), velocity, disc(0.25F), material(0, 1));
        double floor = (double)(carom_body_mass(world, ball) * GRAVITY) * -5.75;
        double before = energy_of(world, &ball, 1) - floor;
        run(world, 3600);
        REQUIRE_NEAR(energy_of(world, &ball, 1) - floor, before, 0.01 * before);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_gas_of_mixed_shapes_keeps_its_energy) {
    random_source random = {3};
    carom_world *world = make_world(0, 1);
    carom_body bodies[64];
    add_pen(world, carom_world_ground(world), 17, 17, 1, material(0, 1));
    for (int i = 0; i < 64; i++) {
        carom_vec2 points[8];
        int row = i / 8;
        carom_geometry geometry = random_geometry(&random, 0.9F, points);
        bodies[i] = add_dynamic(world, vec((float)(i % 8) * 2 - 7, (float)row * 2 - 7), polar(12, (float)i), geometry,
                                material(0, 1));
    }
    double before = energy_of(world, bodies, 64);
    run(world, 300);
    REQUIRE_NEAR(energy_of(world, bodies, 64), before, 0.01 * before);
    carom_world_destroy(world);
}
END_TEST

// Its bottom is one heap, with far too many contacts to bounce in order.
START_TEST(a_deep_pit_of_elastic_balls_stays_lively) {
    enum { BALLS = 1500, ACROSS = 31 };
    random_source random = {1};
    carom_world *world = make_world(GRAVITY, 1);
    static carom_body balls[BALLS];
    add_floor(world, material(0, 1));
    for (int side = -1; side <= 1; side += 2)
        add_fixed(world, carom_box(vec(10.5F * (float)side, 100), 1, 200), material(0, 1));
    for (int i = 0; i < BALLS; i++) {
        const int row = i / ACROSS;
        const carom_vec2 place = vec(0.62F * (float)(i % ACROSS) - 9.3F, 3 + 0.62F * (float)row);
        balls[i] = add_dynamic(world, place, random_xy(&random, 1), disc(0.3F), material(0, 1));
    }
    const double before = energy_of(world, balls, BALLS);
    run(world, 240);
    REQUIRE_NEAR(energy_of(world, balls, BALLS), before, 0.05 * before);
    carom_world_destroy(world);
}
END_TEST

START_TEST(an_impact_passes_along_a_row_to_its_last_ball) {
    random_source random = {4};
    for (int trial = 0; trial < 200; trial++) {
        carom_world_def def = rig_defaults();
        def.gravity = vec(0, 0);
        def.allow_sleep = trial % 4 == 3;
        carom_world *world = carom_world_create(&def);
        float radius = random_between(&random, 0.1F, 0.6F);
        float speed = random_between(&random, 1, 30);
        float pitch = 2 * radius + (trial % 2 ? 0.001F : 0);
        int count = trial < 150 ? 4 : 2 + (int)random_below(&random, 10);
        carom_body last = {0};
        for (int i = 0; i < count; i++)
            last = add_dynamic(world, vec((float)i * pitch, 0), vec(0, 0), disc(radius), material(0, 1));
        run(world, trial % 4 == 3 ? 60 : 0);
        carom_vec2 start = vec(-2 * radius - random_between(&random, 0, 0.6F), 0);
        add_dynamic(world, start, vec(speed, 0), disc(radius), material(0, 1));
        run(world, 60);
        REQUIRE_NEAR(carom_body_velocity(world, last).x, speed, 0.02F * speed);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(an_impact_passes_along_a_long_row_whatever_its_gaps_and_order) {
    static const float gaps[] = {0, 0.001F, 0.006F, 0.01F, 0.019F, 0.03F};
    random_source random = {9};
    for (int trial = 0; trial < 36; trial++) {
        carom_world *world = make_world(0, 1);
        float speed = random_between(&random, 2, 30);
        int count = trial % 12 < 6 ? 17 : 37;
        int stride = 1 + (int)random_below(&random, 16); // the counts are prime, so this reaches every place
        carom_body last = {0};
        for (int i = 0; i < count; i++) {
            int place = i * stride % count;
            carom_body ball =
                add_dynamic(world, vec((float)place * (1 + gaps[trial % 6]), 0), vec(0, 0), disc(0.5F), material(0, 1));
            if (place == count - 1) last = ball;
        }
        add_dynamic(world, vec(-2, 0), vec(speed, 0), disc(0.5F), material(0, 1));
        run(world, 120);
        REQUIRE_NEAR(carom_body_velocity(world, last).x, speed, 0.02F * speed);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(an_impact_passes_along_a_row_of_hundreds_that_was_built_in_order) {
    enum { BALLS = 400 };
    for (int way = -1; way <= 1; way += 2) {
        carom_world *world = make_world(0, 1);
        carom_body balls[BALLS];
        for (int i = 0; i < BALLS; i++)
            balls[i] = add_dynamic(world, vec((float)i, 0), vec(0, 0), disc(0.5F), material(0, 1));
        run(world, 2);
        const float speed = 5 * (float)way;
        carom_body_set_velocity(world, balls[way > 0 ? 0 : BALLS - 1], vec(speed, 0));
        run(world, 30);
        REQUIRE_NEAR(carom_body_velocity(world, balls[way > 0 ? BALLS - 1 : 0]).x, speed, 0.1);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(an_elastic_break_keeps_its_energy_however_loose_the_rack) {
    for (int trial = 0; trial < 24; trial++) {
        carom_world *world = make_table();
        float pitch = 2 * BALL_RADIUS + 0.00005F * (float)trial;
        carom_body balls[16];
        int count = 0;
        for (int row = 0; row < 5; row++)
            for (int i = 0; i <= row; i++)
                balls[count++] =
                    add_dynamic(world, times(vec(0.8660254F * (float)row, (float)i - (float)row / 2), pitch), vec(0, 0),
                                disc(BALL_RADIUS), material(0, 1));
        balls[count++] =
            add_dynamic(world, vec(-0.3F, 0.002F), vec(trial % 2 ? 2 : 8, 0), disc(BALL_RADIUS), material(0, 1));
        double energy = energy_of(world, balls, count);
        run(world, 60);
        REQUIRE_NEAR(energy_of(world, balls, count) / energy, 1, 0.01);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_dead_box_that_arrives_just_touching_a_wall_stops) {
    for (int speed = 1; speed <= 20; speed++) {
        carom_world *world = make_world(0, 1);
        add_fixed(world, carom_box(vec(1, 0), 1, 10), material(0, 0));
        carom_body box = add_dynamic(world, vec(0, 0), vec((float)speed, 0), block(1, 1), material(0, 0));
        run(world, 30);
        REQUIRE_NEAR(carom_body_velocity(world, box).x, 0, 0.001);
        carom_world_destroy(world);
    }
}
END_TEST

// Where a point that bounces between -half and half is, once it has come `distance` from 0.
static float mirrored(float distance, float half) {
    float phase = fmodf(fabsf(distance + half), 4 * half);
    return (phase < 2 * half ? phase : 4 * half - phase) - half;
}

START_TEST(a_bank_shot_ends_where_mirrors_put_it) {
    random_source random = {5};
    for (int trial = 0; trial < 300; trial++) {
        carom_world *world = make_table();
        add_pen(world, carom_world_ground(world), 0.5F, 1, 0.02F, material(0, 1));
        carom_vec2 start = polar(random_between(&random, 0, 0.2F), (float)trial);
        float speed = trial % 2 ? 6 : random_between(&random, 1, 25);
        carom_vec2 velocity = polar(speed, random_between(&random, 0, TURN));
        carom_body ball = add_dynamic(world, start, velocity, disc(BALL_RADIUS), material(0, 1));
        run(world, 60);
        carom_vec2 expected = vec(mirrored(start.x + velocity.x, 0.25F - BALL_RADIUS),
                                  mirrored(start.y + velocity.y, 0.5F - BALL_RADIUS));
        REQUIRE_NEAR(size_of(minus(carom_body_position(world, ball), expected)), 0, 0.005);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_near_miss_is_never_deflected) {
    random_source random = {6};
    for (int trial = 0; trial < 2000; trial++) {
        carom_world *world = make_table();
        float peg = random_between(&random, 0.002F, 0.012F);
        carom_shape_def surface = material(0.6F, trial % 2 ? 0.8F : 0);
        float angle = random_between(&random, 0, TURN);
        // A square peg shows the ball its corner.
        carom_geometry geometry = trial % 3 ? disc(peg) : block(peg * sqrtf(2), peg * sqrtf(2));
        add_body(world, trial % 5 ? CAROM_STATIC : CAROM_DYNAMIC, vec(0, 0), angle + TURN / 8, geometry, surface);
        carom_vec2 velocity = polar(random_between(&random, 1, 10), angle);
        carom_vec2 aside = polar(peg + BALL_RADIUS + random_between(&random, 0.0005F, 0.003F), angle + TURN / 4);
        carom_vec2 start = plus(aside, times(velocity, -random_between(&random, 2, 3) * DT));
        carom_body ball = add_dynamic(world, start, velocity, disc(BALL_RADIUS), surface);
        run(world, 6);
        REQUIRE_NEAR(size_of(minus(carom_body_velocity(world, ball), velocity)), 0, 0);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_bouncing_body_comes_to_rest) {
    random_source random = {8};
    for (int trial = 0; trial < 40; trial++) {
        carom_world *world = make_sleepy_world();
        add_floor(world, plain());
        carom_geometry geometry = trial % 2 ? disc(0.3F) : block(random_between(&random, 0.2F, 1), 0.5F);
        carom_body body = add_body(world, CAROM_DYNAMIC, vec(0, 3), (float)trial, geometry,
                                   material(0.6F, random_between(&random, 0, 0.8F)));
        run(world, 900);
        REQUIRE(carom_body_asleep(world, body), "trial %d is still moving", trial);
        carom_world_destroy(world);
    }
}
END_TEST

// What a box that starts just above the floor is doing a fiftieth of a second later.
static carom_vec2 velocity_after_landing(int hertz, float restitution, float angle, float fall, float spin) {
    carom_world *world = make_world(0, 1);
    add_floor(world, material(0.6F, restitution));
    const float height = (cosf(angle) + sinf(angle)) / 2 + fall / 100;
    const carom_body box = add_body(world, CAROM_DYNAMIC, vec(0, height), angle, block(1, 1), material(0.6F, 0));
    carom_body_set_velocity(world, box, vec(0, -fall));
    carom_body_set_angular_velocity(world, box, spin);
    for (int i = 0; i < hertz / 50; i++) carom_world_step(world, 1 / (float)hertz);
    const carom_vec2 velocity = carom_body_velocity(world, box);
    carom_world_destroy(world);
    return velocity;
}

START_TEST(a_corner_lands_alike_at_any_rate) {
    for (int hertz = 250; hertz <= 32000; hertz *= 2) {
        const carom_vec2 dead = velocity_after_landing(hertz, 0, 0.6F, 3, 0);
        REQUIRE_NEAR(size_of(minus(dead, velocity_after_landing(50, 0, 0.6F, 3, 0))), 0, 0.02);
        // One corner of a face that is down already.
        const carom_vec2 lively = velocity_after_landing(hertz, 0.8F, 0, 0, 2);
        REQUIRE_NEAR(size_of(minus(lively, velocity_after_landing(50, 0.8F, 0, 0, 2))), 0, 0.02);
    }
}
END_TEST

START_TEST(an_elastic_column_of_any_height_keeps_its_energy) {
    for (int count = 2; count <= 20; count++) {
        carom_world *world = make_world(GRAVITY, 1);
        add_floor(world, material(0, 1));
        carom_body balls[20];
        for (int i = 0; i < count; i++)
            balls[i] = add_dynamic(world, vec(0, 2.5F + (float)i), vec(0, 0), disc(0.5F), material(0, 1));
        const double before = energy_of(world, balls, count);
        run(world, 50);
        REQUIRE_NEAR(energy_of(world, balls, count), before, 0.01 * before);
        carom_world_destroy(world);
    }
}
END_TEST

// The chip leans at about the angle where friction jams it, so the solve of the blow does not settle.
START_TEST(a_bouncy_block_that_strikes_a_chip_on_the_floor_gains_no_energy) {
    random_source random = {3};
    for (int trial = 0; trial < 1000; trial++) {
        carom_world *world = make_world(0, 1);
        carom_shape_def surface = material(random_between(&random, 0.25F, 0.4F), 0);
        const carom_vec2 size = random_point(&random, vec(0.1F, 0.3F), vec(0.2F, 0.6F));
        const float lean = random_between(&random, 0.6F, 0.8F);
        const float top = size.y * cosf(lean) + size.x * sinf(lean);
        const float aside = random_between(&random, -0.3F, 0.3F);
        const float speed = random_between(&random, 5, 20);
        add_floor(world, surface);
        carom_body bodies[2];
        bodies[0] = add_body(world, CAROM_DYNAMIC, vec(0, top / 2), lean, block(size.x, size.y), surface);
        surface.density = random_between(&random, 6, 10);
        surface.restitution = random_between(&random, 0.7F, 1);
        bodies[1] = add_dynamic(world, vec(aside, top + 0.55F), vec(0, -speed), block(1, 1), surface);
        REQUIRE(keeps_energy_under(world, bodies, 2, 1.05, 10), "trial %d", trial);
        carom_world_destroy(world);
    }
}
END_TEST

// A ball comes down on a stack of crates, or along a row of them that ends at a wall.
static float rebound_from_crates(int count, bool is_row, bool are_asleep) {
    carom_world *world = carom_world_create(NULL);
    add_fixed(world, carom_box(vec(0, -1), 100, 1), plain());
    add_fixed(world, carom_box(vec(is_row ? (float)count : 9, 0), 1, 3), plain());
    carom_body crate = {0};
    for (int i = 0; i < count; i++)
        crate = add_dynamic(world, is_row ? vec((float)i, 0) : vec(0, (float)i), vec(0, 0), block(1, 1), plain());
    run(world, 120);
    REQUIRE(carom_body_asleep(world, crate), "the crates are awake");
    carom_body_set_asleep(world, crate, are_asleep);
    const carom_body ball = add_dynamic(world, is_row ? vec(-1, 0) : vec(0, (float)count),
                                        is_row ? vec(10, 0) : vec(0, -10), disc(0.4F), material(0, 0.8F));
    run(world, 2);
    const carom_vec2 velocity = carom_body_velocity(world, ball);
    carom_world_destroy(world);
    return is_row ? -velocity.x : velocity.y;
}

START_TEST(a_ball_bounces_from_backed_crates_as_well_when_they_sleep) {
    for (int trial = 0; trial < 12; trial++)
        REQUIRE_NEAR(rebound_from_crates(1 + trial / 4, trial & 1, trial & 2), 7.9, 0.2);
}

// The top speed of a light crate that bears a heavy one, when a heavy ball is shot down at it.
static float speed_of_shot_crate(float distance, bool is_asleep) {
    carom_world *world = carom_world_create(NULL);
    add_fixed(world, carom_box(vec(0, -0.5F), 100, 1), plain());
    carom_shape_def heavy = plain();
    heavy.density = 36;
    const carom_body crate = add_dynamic(world, vec(0, 0.5F), vec(0, 0), block(1, 1), plain());
    add_dynamic(world, vec(0, 1.5F), vec(0, 0), block(1, 1), heavy);
    if (!is_asleep) carom_body_set_flags(world, crate, CAROM_NEVER_SLEEP);
    run(world, 100);
    heavy.density = 70;
    heavy.restitution = 0.6F;
    add_dynamic(world, vec(-distance, 0.5F + 0.15F * distance), vec(25, -0.15F * 25), disc(0.3F), heavy);
    float most = 0;
    for (int tick = 0; tick < 6; tick++) {
        run(world, 1);
        most = fmaxf(most, carom_body_velocity(world, crate).x);
    }
    carom_world_destroy(world);
    return most;
}

START_TEST(a_shot_throws_a_loaded_crate_no_faster_when_it_sleeps) {
    float fastest[2] = {0, 0};
    for (int trial = 0; trial < 40; trial++)
        fastest[trial % 2] = fmaxf(fastest[trial % 2], speed_of_shot_crate(2 + 0.01F * (float)trial, trial % 2));
    REQUIRE_NEAR(fastest[1] / fastest[0], 1, 0.03);
}

START_TEST(a_gentle_landing_on_a_sleeper_bounces) {
    for (int millimetres = 8; millimetres < 40; millimetres++) {
        carom_world *world = carom_world_create(NULL);
        add_fixed(world, carom_box(vec(0, -0.5F), 100, 1), plain());
        const carom_body crate = add_dynamic(world, vec(0, 0.5F), vec(0, 0), block(1, 1), plain());
        run(world, 60);
        const float height = carom_body_position(world, crate).y + 0.7F + 0.001F * (float)millimetres;
        const carom_body ball = add_dynamic(world, vec(0, height), vec(0, -0.4F), disc(0.2F), material(0, 0.8F));
        float rise = 0;
        for (int tick = 0; tick < 10; tick++) {
            run(world, 1);
            rise = fmaxf(rise, carom_body_velocity(world, ball).y);
        }
        REQUIRE(rise > 0.25F, "from %d mm it rose at %g", millimetres, (double)rise);
        carom_world_destroy(world);
    }
}

TEST_PROGRAM(a_shot_throws_a_loaded_crate_no_faster_when_it_sleeps, a_gentle_landing_on_a_sleeper_bounces,
             a_ball_bounces_from_backed_crates_as_well_when_they_sleep,
             a_bouncy_block_that_strikes_a_chip_on_the_floor_gains_no_energy,
             an_elastic_column_of_any_height_keeps_its_energy, a_corner_lands_alike_at_any_rate,
             a_drop_rebounds_to_restitution_squared_of_its_height, an_elastic_body_keeps_its_energy_for_a_minute,
             a_gas_of_mixed_shapes_keeps_its_energy, a_deep_pit_of_elastic_balls_stays_lively,
             an_impact_passes_along_a_row_to_its_last_ball,
             an_impact_passes_along_a_long_row_whatever_its_gaps_and_order,
             an_impact_passes_along_a_row_of_hundreds_that_was_built_in_order,
             an_elastic_break_keeps_its_energy_however_loose_the_rack,
             a_dead_box_that_arrives_just_touching_a_wall_stops, a_bank_shot_ends_where_mirrors_put_it,
             a_near_miss_is_never_deflected, a_bouncing_body_comes_to_rest)
