// Nothing passes through anything.
#include "tests/mechanics/rig.h"

static carom_body add_shot(carom_world *world, random_source *random, carom_vec2 position, carom_vec2 velocity) {
    carom_vec2 points[8];
    carom_geometry geometry = random_geometry(random, 2 * BALL_RADIUS, points);
    carom_shape_def surface = material(0.3F, random_below(random, 2) ? 0 : random_between(random, 0, 1));
    carom_body body = add_body(world, CAROM_DYNAMIC, position, random_between(random, 0, TURN), geometry, surface);
    carom_body_set_velocity(world, body, velocity);
    carom_body_set_angular_velocity(world, body, random_below(random, 2) ? 0 : random_between(random, -300, 300));
    return body;
}

START_TEST(nothing_passes_a_thin_wall) {
    random_source random = {1};
    for (int trial = 0; trial < 3000; trial++) {
        carom_world *world = make_table();
        float facing = random_between(&random, 0, TURN);
        carom_geometry wall = trial % 2 ? block(0.002F, 6) : carom_capsule(vec(0, -3), vec(0, 3), 0);
        add_body(world, trial % 3 ? CAROM_STATIC : CAROM_KINEMATIC, vec(0, 0), facing, wall, plain());
        float speed = random_between(&random, 1, 25);
        carom_vec2 velocity = polar(speed, facing + random_between(&random, -1.5F, 1.5F));
        carom_vec2 start = plus(polar(-0.015F, facing), times(velocity, -random_between(&random, 0, 1) * DT));
        carom_body shot = add_shot(world, &random, start, velocity);
        for (int i = 0; i < 5; i++) {
            run(world, 1);
            REQUIRE(inner(carom_body_position(world, shot), polar(1, facing)) < 0, "trial %d passed", trial);
            REQUIRE(carom_world_stats(world).held_bodies == 0, "trial %d was held", trial);
        }
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(two_balls_never_pass_through_each_other) {
    random_source random = {2};
    for (int trial = 0; trial < 1000; trial++) {
        carom_world *world = make_table();
        float speeds[2] = {random_between(&random, 1, 10)};
        speeds[1] = -random_between(&random, 1, 10);
        float restitution = trial % 2 ? 0 : random_between(&random, 0, 1);
        float apart = 2 * BALL_RADIUS + random_between(&random, 0, 2) * (speeds[0] - speeds[1]) * DT;
        carom_body left =
            add_dynamic(world, vec(0, 0), vec(speeds[0], 0), disc(BALL_RADIUS), material(0.1F, restitution));
        carom_body right =
            add_dynamic(world, vec(apart, 0), vec(speeds[1], 0), disc(BALL_RADIUS), material(0.1F, restitution));
        run(world, 4);
        float closing = speeds[0] - speeds[1];
        REQUIRE(carom_body_position(world, right).x - carom_body_position(world, left).x > 1.98F * BALL_RADIUS,
                "trial %d", trial);
        REQUIRE_NEAR(carom_body_velocity(world, right).x, speeds[1] + closing * (1 + restitution) / 2, 0.01F * closing);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_ball_shot_into_a_narrow_wedge_stays_in_it) {
    random_source random = {3};
    for (int trial = 0; trial < 400; trial++) {
        carom_world *world = make_table();
        float half = (trial % 2 ? 5 : random_between(&random, 1, 15)) * DEGREES;
        carom_shape_def surface = material(trial % 3 ? 0 : 0.3F, trial % 4 ? random_between(&random, 0, 1) : 0);
        add_fixed(world, carom_capsule(vec(0, 0), polar(6, half), 0.001F), surface);
        add_fixed(world, carom_capsule(vec(0, 0), polar(6, -half), 0.001F), surface);
        float stuck_at = (BALL_RADIUS + 0.001F) / sinf(half);
        float speed = random_between(&random, 2, 25);
        carom_vec2 velocity = polar(-speed, random_between(&random, -0.1F, 0.1F));
        carom_body ball = add_dynamic(world, vec(stuck_at + 0.2F, 0), velocity, disc(BALL_RADIUS), surface);
        for (int i = 0; i < 10; i++) {
            run(world, 1);
            carom_vec2 at = carom_body_position(world, ball);
            REQUIRE(fabsf(at.y) < at.x * tanf(half), "trial %d left the wedge", trial);
            REQUIRE(carom_world_stats(world).impacts < 1000, "trial %d took unbounded work", trial);
            REQUIRE(size_of(carom_body_velocity(world, ball)) < 1.01F * size_of(velocity), "trial %d sped up", trial);
        }
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_static_wall_wins_a_squeeze) {
    random_source random = {4};
    int held = 0;
    for (int trial = 0; trial < 400; trial++) {
        carom_world *world = make_table();
        add_fixed(world, trial % 2 ? block(0.002F, 200) : carom_capsule(vec(0, -100), vec(0, 100), 0), plain());
        float speed = trial % 3 ? random_between(&random, 0.05F, 1) : random_between(&random, 1, 20);
        carom_body press = add_body(world, CAROM_KINEMATIC, vec(-0.1F, 0), 0, block(0.05F, 1), plain());
        carom_body_set_velocity(world, press, vec(speed, 0));
        carom_vec2 start = vec(random_between(&random, -0.06F, -0.015F), 0);
        carom_body victim = trial % 4 ? add_dynamic(world, start, vec(0, 0), disc(BALL_RADIUS),
                                                    material(0.3F, random_between(&random, 0, 0.9F)))
                                      : add_shot(world, &random, start, vec(0, 0));
        while (carom_body_position(world, press).x < 0.1F) {
            run(world, 1);
            carom_vec2 at = carom_body_position(world, victim);
            REQUIRE(at.x < 0 || fabsf(at.y) > 99, "trial %d went behind the wall", trial);
            REQUIRE(carom_world_stats(world).impacts < 1000, "trial %d took unbounded work", trial);
            held += carom_world_stats(world).held_bodies;
            if (fabsf(at.y) > 99) break;
        }
        carom_world_destroy(world);
    }
    REQUIRE(held > 0, "the statistics never showed a held body");
}
END_TEST

// Within one step it comes back from a wall, and meets a ball that its first path was nowhere near.
START_TEST(a_clump_far_away_does_not_hide_a_ball_from_a_ricochet) {
    carom_world *world = make_world(0, 1);
    for (int i = 0; i < 600; i++) add_dynamic(world, vec(500, 0), vec(0, 0), disc(0.5F), plain());
    add_fixed(world, carom_box(vec(1.6F, 0), 1, 4), material(0, 1));
    carom_body target = add_dynamic(world, vec(-4, 0), vec(0, 0), disc(0.1F), material(0, 1));
    add_dynamic(world, vec(0, 0), vec(480, 0), disc(0.1F), material(0, 1));
    run(world, 1);
    REQUIRE_NEAR(carom_body_velocity(world, target).x, -480, 5);
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_shot_strikes_the_first_box_of_a_pile_and_adds_no_energy) {
    random_source random = {5};
    for (int trial = 0; trial < 24; trial++) {
        carom_world_def def = rig_defaults();
        def.allow_sleep = trial % 2;
        carom_world *world = carom_world_create(&def);
        carom_body bodies[211];
        add_floor(world, plain());
        int count = add_pyramid(world, vec(0, 0), 20, 1, bodies);
        run(world, 90);
        float distance = 15 + random_between(&random, 0, 3.4F);
        carom_vec2 start = vec(-distance, 0.5F + (float)random_below(&random, 20));
        carom_hit first;
        REQUIRE(carom_world_cast_ray(world, start, vec(40, 0), NULL, &first), "the ray missed");
        carom_shape_def surface = material(0.6F, trial % 3 ? 0 : 0.8F);
        surface.density = trial % 4 ? 1 : 200;
        surface.flags = CAROM_REPORT_HITS;
        bodies[count++] = add_dynamic(world, start, vec(200, 0), disc(0.05F), surface);
        double before = energy_of(world, bodies, count);
        carom_body struck = {0};
        for (int i = 0; i < 30; i++) {
            run(world, 1);
            carom_events events = carom_world_events(world);
            if (events.count && !struck.id) struck = events.items[0].a.body;
            REQUIRE(energy_of(world, bodies, count) < 1.001 * before, "trial %d gained energy", trial);
        }
        REQUIRE(struck.id == first.body.id, "trial %d struck another box", trial);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_fast_crowd_stays_in_a_thin_pen) {
    random_source random = {6};
    for (int trial = 0; trial < 6; trial++) {
        carom_world *world = make_world(GRAVITY, 1);
        const carom_vec2 corners[] = {{-6, -6}, {6, -6}, {6, 6}, {-6, 6}};
        carom_body pen = add_body(world, trial % 2 ? CAROM_KINEMATIC : CAROM_STATIC, vec(0, 0), 0,
                                  carom_chain(corners, 4, true), plain());
        if (trial % 2) carom_body_set_angular_velocity(world, pen, 2);
        carom_body bodies[196];
        for (int i = 0; i < 196; i++) {
            carom_vec2 points[8];
            int row = i / 14;
            carom_geometry geometry = random_geometry(&random, random_between(&random, 0.2F, 0.75F), points);
            bodies[i] = add_dynamic(world, vec(0.8F * (float)(i % 14) - 5.2F, 0.8F * (float)row - 5.2F), vec(0, 0),
                                    geometry, material(0.3F, 0.15F * (float)trial));
        }
        for (int i = 0; i < 200; i++) {
            carom_body_set_velocity(world, bodies[random_below(&random, 196)], polar(150, (float)i));
            run(world, 1);
            for (int k = 0; k < 196; k++) {
                carom_vec2 at = carom_body_local_point(world, pen, carom_body_position(world, bodies[k]));
                REQUIRE(fmaxf(fabsf(at.x), fabsf(at.y)) < 6, "trial %d lost body %d at step %d", trial, k, i);
            }
        }
        carom_world_destroy(world);
    }
}
END_TEST

// Links 0.5 long, hinged end to end from `start`: capsules pinned to the world if `hung`, and otherwise loose boxes.
static void add_chain(carom_world *world, carom_vec2 start, const float *headings, int count, bool hung,
                      carom_body *links) {
    for (int i = 0; i < count; i++) {
        carom_geometry geometry = hung ? carom_capsule(vec(-0.25F, 0), vec(0.25F, 0), 0.05F) : block(0.5F, 0.1F);
        links[i] =
            add_body(world, CAROM_DYNAMIC, plus(start, polar(0.25F, headings[i])), headings[i], geometry, plain());
        if (i || hung) add_hinge(world, i ? links[i - 1] : (carom_body){0}, links[i], start);
        start = plus(start, polar(0.5F, headings[i]));
    }
}

START_TEST(a_chain_that_a_shot_whips_against_itself_does_not_blow_up) {
    enum { LINKS = 30 };
    random_source random = {3};
    float headings[LINKS];
    for (int i = 0; i < LINKS; i++) headings[i] = -TURN / 4;
    for (int trial = 0; trial < 40; trial++) {
        carom_world *world = make_world(GRAVITY, 1);
        carom_body bodies[LINKS + 1];
        add_chain(world, vec(0, 20), headings, LINKS, true, bodies);
        carom_shape_def lead = plain();
        lead.density = 20;
        carom_vec2 start = plus(vec(-1.5F, 12), polar(random_between(&random, 0, 1), (float)trial));
        bodies[LINKS] = add_dynamic(world, start, vec(40, 0), disc(0.15F), lead);
        double energy = energy_of(world, bodies, LINKS + 1);
        for (int i = 0; i < 120; i++) {
            run(world, 1);
            // Soft joints give back more than they took from such a blow, but not its whole energy again.
            REQUIRE(energy_of(world, bodies, LINKS + 1) < 2 * energy, "trial %d blew up at step %d", trial, i);
        }
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_short_chain_thrown_at_the_floor_is_never_held) {
    enum { LINKS = 4 };
    random_source random = {3};
    for (int trial = 0; trial < 150; trial++) {
        carom_world *world = make_world(GRAVITY, 1);
        add_floor(world, plain());
        float headings[LINKS];
        for (int i = 0; i < LINKS; i++)
            headings[i] = (i ? headings[i - 1] : (float)trial) + random_between(&random, -0.6F, 0.6F);
        carom_body links[LINKS];
        add_chain(world, vec(0, 2.1F), headings, LINKS, false, links);
        for (int i = 0; i < LINKS; i++) carom_body_set_velocity(world, links[i], vec(1, trial % 2 ? -10 : -30));
        for (int i = 0; i < 60; i++) {
            run(world, 1);
            REQUIRE(carom_world_stats(world).held_bodies == 0, "trial %d was held at step %d", trial, i);
        }
        carom_world_destroy(world);
    }
}
END_TEST

static const carom_limit NO_STOPS = {0};

START_TEST(a_linkage_whose_ends_are_deep_in_each_other_is_not_held_in_flight) {
    random_source random = {9};
    for (int trial = 0; trial < 200; trial++) {
        carom_world *world = make_world(0, 1);
        const carom_vec2 places[] = {{0, 0}, {0.6F, 0.5F}, {0, random_between(&random, -0.04F, 0.04F)}};
        carom_body links[3];
        for (int i = 0; i < 3; i++) {
            const carom_vec2 velocity = plus(vec(20, 0), polar(3, random_between(&random, 0, TURN)));
            links[i] = add_dynamic(world, places[i], velocity, block(0.6F, 0.1F), plain());
            carom_body_set_angle(world, links[i], random_between(&random, -0.3F, 0.3F));
            if (i) hinge_midway(world, links[i - 1], links[i], NO_STOPS);
        }
        for (int i = 0; i < 10; i++) {
            run(world, 1);
            REQUIRE(carom_world_stats(world).held_bodies == 0, "trial %d was held", trial);
        }
        carom_world_destroy(world);
    }
}
END_TEST

// The other link lies across a wire, where the replay can make no headway.
START_TEST(a_link_that_is_held_with_its_partner_is_still_pushed_by_a_kinematic_body) {
    random_source random = {10};
    int held = 0;
    for (int trial = 0; trial < 100; trial++) {
        carom_world *world = make_world(0, 1);
        add_fixed(world, carom_capsule(vec(-3, 0), vec(0.2F, 0), 0), plain());
        const carom_vec2 place = vec(0, random_between(&random, -0.02F, 0.02F));
        const carom_vec2 velocity = polar(4, random_between(&random, 0, TURN));
        const carom_body caught = add_dynamic(world, place, velocity, block(0.6F, 0.1F), plain());
        const carom_body struck = add_dynamic(world, vec(2, 0), vec(0, 0), block(0.6F, 0.1F), plain());
        hinge_midway(world, caught, struck, NO_STOPS);
        const carom_body bat =
            add_body(world, CAROM_KINEMATIC, vec(2, -0.3F), 0, carom_capsule(vec(-1, 0), vec(1, 0), 0), plain());
        carom_body_set_velocity(world, bat, vec(0, 30));
        run(world, 1);
        held += carom_world_stats(world).held_bodies;
        REQUIRE(carom_body_position(world, struck).y > carom_body_position(world, bat).y, "trial %d was overrun",
                trial);
        carom_world_destroy(world);
    }
    ck_assert_int_gt(held, 0);
}
END_TEST

TEST_PROGRAM(a_linkage_whose_ends_are_deep_in_each_other_is_not_held_in_flight,
             a_link_that_is_held_with_its_partner_is_still_pushed_by_a_kinematic_body,
             a_clump_far_away_does_not_hide_a_ball_from_a_ricochet,
             a_chain_that_a_shot_whips_against_itself_does_not_blow_up, a_short_chain_thrown_at_the_floor_is_never_held,
             nothing_passes_a_thin_wall, two_balls_never_pass_through_each_other,
             a_ball_shot_into_a_narrow_wedge_stays_in_it, a_static_wall_wins_a_squeeze,
             a_shot_strikes_the_first_box_of_a_pile_and_adds_no_energy, a_fast_crowd_stays_in_a_thin_pen)
