// Bodies that slide along the hollow side of an arc.
#include "tests/mechanics/rig.h"

START_TEST(a_ball_keeps_its_speed_round_the_inside_of_an_arch) {
    random_source random = {7};
    for (int trial = 0; trial < 100; trial++) {
        carom_world *world = make_table();
        float radius = trial % 2 ? 0.25F : random_between(&random, 0.05F, 0.5F);
        float speed = random_between(&random, 1, 10);
        float thickness = trial % 3 ? 0 : 0.004F;
        carom_shape_def surface = material(0, trial % 4 < 2 ? 0 : 0.3F);
        add_fixed(world, carom_arc(vec(0, 0), radius + thickness / 2, 0, TURN / 2, thickness), surface);
        float lead = random_between(&random, 0, speed * DT);
        carom_body ball =
            add_dynamic(world, vec(radius - BALL_RADIUS, -lead), vec(0, speed), disc(BALL_RADIUS), surface);
        int steps = 0;
        for (; steps < 600 && (carom_body_position(world, ball).x > 0 || carom_body_position(world, ball).y > 0);
             steps++)
            run(world, 1);
        float exit_speed = size_of(carom_body_velocity(world, ball));
        float time = (float)steps * DT - lead / speed + carom_body_position(world, ball).y / exit_speed;
        float expected = TURN / 2 * (radius - BALL_RADIUS) / speed;
        REQUIRE_NEAR(exit_speed, speed, 0.01F * speed);
        REQUIRE_NEAR(time, expected, 0.02F * expected);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_ball_swinging_in_a_bowl_keeps_its_energy) {
    for (int trial = 0; trial < 4; trial++) {
        float unit = trial % 2 ? 1 : TABLE_UNIT;
        float radius = 8 * unit;
        carom_world *world = make_world(trial < 2 ? GRAVITY : 0.75F, unit);
        add_fixed(world, carom_arc(vec(0, radius - unit / 2), radius, TURN / 2, TURN / 2, 0), material(0, 0));
        carom_vec2 start = plus(vec(0, radius - unit / 2), polar(radius - unit / 2, -20 * DEGREES));
        carom_body ball = add_dynamic(world, start, vec(0, 0), disc(unit / 2), material(0, 0));
        double before = energy_of(world, &ball, 1);
        run(world, 300);
        REQUIRE_NEAR(energy_of(world, &ball, 1), before, 0.03 * before);
        carom_world_destroy(world);
    }
}
END_TEST

// A plank, a rod or a wedge that lies with both ends on the bottom of a ring, and is sent round it.
static carom_body add_sledge(carom_world *world, int kind, float radius, float speed, carom_shape_def surface,
                             random_source *random) {
    const float reach = radius * random_between(random, 0.05F, 0.5F);
    const float half = reach * random_between(random, 0.1F, 0.3F);
    const carom_vec2 corners[] = {{-reach, -half}, {reach, -half}, {0, 2 * half}};
    const carom_geometry kinds[] = {block(2 * reach, 2 * half), carom_capsule(vec(-reach, 0), vec(reach, 0), half),
                                    carom_polygon(corners, 3)};
    const float depth = kind == 1 ? sqrtf((radius - half) * (radius - half) - reach * reach)
                                  : sqrtf(radius * radius - reach * reach) - half;
    const carom_body sledge = add_dynamic(world, vec(0, -depth), vec(speed, 0), kinds[kind], surface);
    carom_body_set_angular_velocity(world, sledge, speed / depth);
    return sledge;
}

START_TEST(a_sledge_loops_the_loop_and_gains_no_energy) {
    random_source random = {2};
    for (int trial = 0; trial < 60; trial++) {
        carom_world *world = make_world(GRAVITY, 1);
        const float radius = random_between(&random, 1, 6);
        const float thickness = trial % 2 ? 0.2F : 0;
        const carom_shape_def surface = material(0, trial % 4 < 2 ? 0 : 1);
        // Without friction, a ring that spins about its middle is no different from one that is still.
        const carom_body ring = add_body(world, trial < 36 ? CAROM_STATIC : CAROM_KINEMATIC, vec(0, 0), 0,
                                         carom_arc(vec(0, 0), radius + thickness / 2, 0, TURN, thickness), surface);
        if (trial >= 36) carom_body_set_angular_velocity(world, ring, random_between(&random, -5, 5));
        const float speed = sqrtf(GRAVITY * radius) * random_between(&random, 4, 8);
        const carom_body sledge = add_sledge(world, trial % 3, radius, speed, surface, &random);
        const double before = energy_of(world, &sledge, 1);
        const double moving = carom_body_kinetic_energy(world, sledge);
        for (int second = 0; second < 5; second++) {
            run(world, 60);
            REQUIRE_NEAR(energy_of(world, &sledge, 1), before, 0.05 * moving);
        }
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_dead_ball_that_slides_round_an_arc_into_a_wall_stops) {
    for (int trial = 1; trial <= 20; trial++) {
        carom_world *world = make_world(0, 1);
        add_fixed(world, carom_arc(vec(0, 0), 2, 0, TURN, 0), material(0, 0));
        add_fixed(world, carom_capsule(vec(0, 0.25F), vec(3, 0.25F), 0), material(0, 0));
        const carom_body ball =
            add_dynamic(world, vec(0, -1.75F), vec(3 * (float)trial, 0), disc(0.25F), material(0, 0));
        run(world, 90);
        REQUIRE_NEAR(size_of(carom_body_velocity(world, ball)), 0, 0.03 * trial);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_loop_reports_the_force_that_turns_a_ball) {
    carom_world *world = make_world(GRAVITY, 1);
    add_fixed(world, carom_arc(vec(0, 0), 5, 0, TURN, 0), material(0, 0));
    const carom_body ball = add_dynamic(world, vec(0, -4.5F), vec(16, 0), disc(0.5F), material(0, 0));
    const float mass = carom_body_mass(world, ball);
    for (int i = 0; i < 30; i++) {
        run(world, 5);
        carom_contact contacts[4];
        float force = 0;
        for (int32_t k = carom_body_contacts(world, ball, contacts, 4); k-- > 0;) force += contacts[k].normal_force;
        const carom_vec2 velocity = carom_body_velocity(world, ball);
        const float expected = mass * (inner(velocity, velocity) - GRAVITY * carom_body_position(world, ball).y) / 4.5F;
        REQUIRE_NEAR(force, expected, 0.1F * expected);
    }
    carom_world_destroy(world);
}
END_TEST

// The blow comes at every phase of a step, but mostly near its end.
START_TEST(a_dead_blow_on_a_ball_that_lies_against_a_rim_is_not_given_back) {
    random_source random = {11};
    for (int trial = 0; trial < 200; trial++) {
        carom_world *world = make_world(0, 1);
        const float radius = random_between(&random, 2, 6);
        const float speed = random_between(&random, 2, 10);
        const float lead = (2 - random_magnitude(&random, 0.001F, 1)) * speed * DT;
        const carom_vec2 back = polar(1, random_between(&random, 88, 92) * DEGREES);
        carom_shape_def dead = material(random_between(&random, 0, 0.5F), 0);
        add_fixed(world, carom_arc(vec(0, radius - 0.4F), radius, TURN / 2, TURN / 2, 0), dead);
        carom_body balls[2];
        balls[0] = add_dynamic(world, vec(0, 0), vec(0, 0), disc(0.4F), dead);
        dead.density = random_between(&random, 0.5F, 5);
        balls[1] = add_dynamic(world, times(back, 0.8F + lead), times(back, -speed), disc(0.4F), dead);
        const double blow = energy_of(world, balls, 2);
        for (int step = 0; step < 6; step++) {
            const double before = energy_of(world, balls, 2);
            run(world, 1);
            const double gain = (energy_of(world, balls, 2) - before) / blow;
            REQUIRE(gain < 0.01, "trial %d gained %g of the blow's energy", trial, gain);
        }
        carom_world_destroy(world);
    }
}
END_TEST

TEST_PROGRAM(a_dead_blow_on_a_ball_that_lies_against_a_rim_is_not_given_back,
             a_loop_reports_the_force_that_turns_a_ball, a_ball_keeps_its_speed_round_the_inside_of_an_arch,
             a_ball_swinging_in_a_bowl_keeps_its_energy, a_sledge_loops_the_loop_and_gains_no_energy,
             a_dead_ball_that_slides_round_an_arc_into_a_wall_stops)
