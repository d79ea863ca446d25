// Rows of bodies whose joints resist turning. Each joint is solved alone, and together they must not flutter.
#include "tests/mechanics/rig.h"

typedef enum beam_kind { WELDED, SLIDING, ON_STOPS, BEAM_KIND_COUNT, MOTORISED } beam_kind;

enum { MOST_LINKS = 10 };

#define PLAY 0.05F // radians, or metres

static void join(carom_world *world, beam_kind kind, carom_body a, carom_body b, carom_vec2 anchor) {
    const carom_limit stops = {true, -PLAY, PLAY};
    if (kind == WELDED) {
        add_weld(world, a, b, anchor);
        return;
    }
    if (kind == SLIDING) {
        carom_slider_def slider = carom_slider_defaults();
        slider.body_a = a;
        slider.body_b = b;
        slider.anchor = anchor;
        slider.axis = vec(1, 0);
        slider.limit = stops;
        carom_slider_create(world, &slider);
        return;
    }
    carom_hinge_def hinge = hinge_at(a, b, anchor);
    if (kind == ON_STOPS) hinge.limit = stops;
    if (kind == MOTORISED) hinge.motor = (carom_motor){true, 0, 1e4F};
    carom_hinge_create(world, &hinge);
}

// Links a metre long, along +x: equal boxes, or discs of random sizes.
static void add_beam(carom_world *world, beam_kind kind, int count, random_source *random, carom_body *links) {
    for (int i = 0; i < count; i++) {
        const carom_geometry shape = random ? disc(random_between(random, 0.15F, 0.49F)) : block(1, 0.25F);
        links[i] = add_dynamic(world, vec((float)i + 0.5F, 0), vec(0, 0), shape, plain());
        if (i > 0) join(world, kind, links[i - 1], links[i], vec((float)i, 0));
    }
}

START_TEST(a_free_beam_of_uneven_links_gains_no_energy) {
    for (int trial = 0; trial < 60; trial++) {
        random_source random = {(uint64_t)trial};
        const int count = trial % 2 ? 4 : MOST_LINKS;
        carom_world *world = make_world(0, 1);
        carom_body links[MOST_LINKS];
        add_beam(world, (beam_kind)(trial % BEAM_KIND_COUNT), count, &random, links);
        for (int i = 0; i < count; i++)
            carom_body_set_velocity(world, links[i], polar(1, random_between(&random, 0, TURN)));
        const double energy = energy_of(world, links, count);
        run(world, 300);
        REQUIRE(energy_of(world, links, count) < energy, "trial %d gains energy", trial);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_damped_cantilever_comes_to_rest_on_its_joints) {
    enum { LINKS = 4 };
    for (int trial = 0; trial < 10 * BEAM_KIND_COUNT; trial++) {
        random_source random = {(uint64_t)trial};
        const beam_kind kind = (beam_kind)(trial % BEAM_KIND_COUNT);
        carom_world *world = make_world(GRAVITY, 1);
        carom_body links[LINKS];
        add_beam(world, kind, LINKS, trial < BEAM_KIND_COUNT ? NULL : &random, links);
        join(world, kind, carom_world_ground(world), links[0], vec(0, 0));
        for (int i = 0; i < LINKS; i++) {
            carom_body_set_damping(world, links[i], CAROM_LINEAR, 1);
            carom_body_set_damping(world, links[i], CAROM_ANGULAR, 1);
        }
        run(world, 900);
        // Each hinge on its stop lowers the last link's middle by its distance from there.
        const float droop = kind == ON_STOPS ? PLAY * (3.5F + 2.5F + 1.5F + 0.5F) : 0;
        for (int i = 0; i < 20; i++) {
            run(world, 1);
            REQUIRE(size_of(carom_body_velocity(world, links[LINKS - 1])) < 0.01F, "trial %d still shakes", trial);
        }
        // A small disc that bears large ones bends far more.
        if (trial < BEAM_KIND_COUNT) REQUIRE_NEAR(carom_body_position(world, links[LINKS - 1]).y, -droop, 0.01);
        carom_world_destroy(world);
    }
}
END_TEST

// A load that comes on at once is felt twice over, and no more.
START_TEST(a_welded_beam_that_is_let_go_bears_at_most_twice_its_weight) {
    for (int count = 2; count <= MOST_LINKS; count++) {
        carom_world *world = make_world(GRAVITY, 1);
        carom_body links[MOST_LINKS];
        add_beam(world, WELDED, count, NULL, links);
        carom_weld_def root = weld_at(carom_world_ground(world), links[0], vec(0, 0));
        root.break_torque = 2.1F * GRAVITY * carom_body_mass(world, links[0]) * (float)(count * count) / 2;
        carom_weld_create(world, &root);
        run(world, 120);
        REQUIRE(carom_body_position(world, links[count - 1]).y > -0.02F * (float)count, "%d links fall", count);
        carom_world_destroy(world);
    }
}
END_TEST

// The pellets are too light to move it, but each step with one is replayed.
START_TEST(a_whirling_chain_gains_no_energy_from_being_pelted) {
    for (int trial = 0; trial < 24; trial++) {
        const int count = 2 + trial % 4;
        const float spin = 4;
        carom_world *world = make_world(0, 1);
        carom_body links[MOST_LINKS];
        carom_shape_def stuff = plain();
        for (int i = 0; i < count; i++) {
            const float middle = (float)i + 0.5F;
            stuff.density = i + 1 < count ? 1 : 1 + 4 * (float)trial;
            links[i] = add_dynamic(world, vec(middle, 0), vec(0, spin * middle), block(1, 0.25F), stuff);
            carom_body_set_angular_velocity(world, links[i], spin);
            add_hinge(world, i ? links[i - 1] : carom_world_ground(world), links[i], vec((float)i, 0));
        }
        const double energy = energy_of(world, links, count);
        stuff.density = 1e-4F;
        run(world, 40);
        for (int i = 0; i < 80; i++) {
            const carom_vec2 place = plus(carom_body_position(world, links[count - 1]), vec(0, 0.9F));
            const carom_vec2 velocity = plus(carom_body_velocity(world, links[count - 1]), vec(0, -60));
            const carom_body pellet = add_dynamic(world, place, velocity, disc(0.05F), stuff);
            run(world, 1);
            carom_body_destroy(world, pellet);
            REQUIRE(energy_of(world, links, count) < 1.02 * energy, "trial %d gains energy", trial);
        }
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_jointed_shelf_gains_no_energy_when_a_heavy_crate_lands_on_a_light_one) {
    enum { LINKS = 2, LIGHT = LINKS, HEAVY, BODIES };
    for (int trial = 0; trial < 400; trial++) {
        random_source random = {(uint64_t)trial};
        carom_world *world = make_world(GRAVITY, 1);
        carom_body bodies[BODIES];
        carom_shape_def stuff = plain();
        for (int i = 0; i < LINKS; i++) {
            stuff.density = random_magnitude(&random, 0.3F, 3);
            bodies[i] = add_dynamic(world, vec((float)i + 0.5F, 0), vec(0, 0), block(1, 0.25F), stuff);
            join(world, trial % 2 ? WELDED : ON_STOPS, i ? bodies[i - 1] : carom_world_ground(world), bodies[i],
                 vec((float)i, 0));
        }
        const float x = random_between(&random, 0.3F, 0.9F);
        stuff.density = random_magnitude(&random, 0.05F, 0.3F);
        bodies[LIGHT] = add_dynamic(world, vec(x, 0.375F), vec(0, 0), block(0.5F, 0.5F), stuff);
        stuff.density = random_magnitude(&random, 5, 30);
        const float angle = random_between(&random, 0, TURN);
        bodies[HEAVY] =
            add_body(world, CAROM_DYNAMIC, vec(x, random_between(&random, 2, 4)), angle, block(0.5F, 0.5F), stuff);
        REQUIRE(keeps_energy_under(world, bodies, BODIES, 1.05, 70), "trial %d gains energy", trial);
        carom_world_destroy(world);
    }
}
END_TEST

// Rigid welds would not bend at all. One landing is chaotic, so the mean of the worst bends is held to five degrees.
START_TEST(a_welded_shelf_bends_little_under_a_heavy_crate) {
    enum { LINKS = 4, TRIALS = 40 };
    float sum = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        random_source random = {(uint64_t)trial};
        carom_world *world = make_world(GRAVITY, 1);
        carom_body link = carom_world_ground(world);
        carom_joint welds[LINKS];
        carom_shape_def stuff = material(0.6F, random_between(&random, 0, 0.6F));
        for (int i = 0; i < LINKS; i++) {
            const carom_body last = link;
            stuff.density = random_magnitude(&random, 0.3F, 3);
            link = add_dynamic(world, vec((float)i + 0.5F, 0), vec(0, 0), block(1, 0.25F), stuff);
            welds[i] = add_weld(world, last, link, vec((float)i, 0));
        }
        stuff.density = random_between(&random, 10, 25);
        const carom_vec2 place = vec(random_between(&random, 2, LINKS), 2);
        add_body(world, CAROM_DYNAMIC, place, random_between(&random, 0, TURN), block(0.5F, 0.5F), stuff);
        float worst = 0;
        for (int step = 0; step < 90; step++) {
            run(world, 1);
            for (int i = 0; i < LINKS; i++)
                worst = fmaxf(worst, fabsf(carom_joint_position(world, welds[i], CAROM_ANGULAR)));
        }
        sum += worst;
        carom_world_destroy(world);
    }
    REQUIRE_NEAR(sum / TRIALS, 0, 5 * DEGREES);
}
END_TEST

// Each disc is joined to the last or to any other, a metre away.
static void add_tree(carom_world *world, beam_kind kind, int count, random_source *random, carom_body *links) {
    for (int i = 0; i < count; i++) {
        const int parent =
            i > 1 && random_between(random, 0, 1) < 0.4F ? (int)random_below(random, (uint32_t)i) : i - 1;
        const carom_vec2 from = i ? carom_body_position(world, links[parent]) : vec(0, 20);
        const carom_vec2 way = polar(0.5F, random_between(random, -1.5F, 1.5F));
        carom_shape_def stuff = plain();
        stuff.filter.group = -1;
        stuff.density = random_between(random, 1, 3);
        links[i] =
            add_dynamic(world, plus(from, times(way, 2)), vec(0, 0), disc(random_between(random, 0.2F, 0.5F)), stuff);
        join(world, kind, i ? links[parent] : carom_world_ground(world), links[i], plus(from, way));
    }
}

START_TEST(the_ringing_of_a_branching_frame_of_welds_or_strong_motors_dies_down) {
    enum { SPELL = 180 };
    for (int trial = 0; trial < 60; trial++) {
        random_source random = {(uint64_t)trial};
        carom_world *world = make_world(GRAVITY, 1);
        carom_body links[MOST_LINKS];
        const int count = 5 + trial / 2 % 6;
        add_tree(world, trial % 2 ? MOTORISED : WELDED, count, &random, links);
        float peaks[2] = {0, 0};
        for (int step = 0; step < 2 * SPELL; step++) {
            run(world, 1);
            for (int i = 0; i < count; i++)
                peaks[step / SPELL] = fmaxf(peaks[step / SPELL], size_of(carom_body_velocity(world, links[i])));
        }
        REQUIRE(peaks[0] < 2 && peaks[1] < 0.8F * peaks[0], "trial %d shakes", trial);
        carom_world_destroy(world);
    }
}
END_TEST

// The stop is rigid only while the lever has no joint to a third body.
START_TEST(a_lever_whose_load_is_taken_off_has_its_hard_stop_back) {
    carom_world *world = make_world(0, 1);
    carom_body links[2];
    add_beam(world, ON_STOPS, 2, NULL, links);
    join(world, ON_STOPS, carom_world_ground(world), links[0], vec(0, 0));
    carom_body_destroy(world, links[1]);
    for (int i = 0; i < 30; i++) {
        carom_body_apply_torque(world, links[0], 500);
        run(world, 1);
        REQUIRE(carom_body_angle(world, links[0]) < PLAY + 0.002F, "it passed its stop at step %d", i);
    }
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_lattice_of_hinges_with_uneven_masses_gains_no_energy) {
    enum { SIDE = 3, KNOTS = SIDE * SIDE };
    const carom_limit no_stops = carom_hinge_defaults().limit;
    for (uint64_t trial = 0; trial < 150; trial++) {
        random_source random = {trial};
        carom_world *world = make_world(GRAVITY, 1);
        carom_body knots[KNOTS];
        add_floor(world, plain());
        for (int i = 0; i < KNOTS; i++) {
            const int row = i / SIDE;
            const carom_vec2 place =
                plus(vec((float)(i % SIDE), 2 + (float)row), polar(0.1F, random_between(&random, 0, TURN)));
            carom_shape_def stuff = plain();
            stuff.filter.group = -1;
            stuff.density = powf(10, random_between(&random, 0, 1));
            knots[i] = add_dynamic(world, place, vec(0, 0), disc(random_between(&random, 0.2F, 0.5F)), stuff);
            if (i % SIDE) hinge_midway(world, knots[i - 1], knots[i], no_stops);
            if (row) hinge_midway(world, knots[i - SIDE], knots[i], no_stops);
        }
        const double energy = energy_of(world, knots, KNOTS);
        run(world, 240);
        REQUIRE(energy_of(world, knots, KNOTS) < energy, "trial %d gains energy", (int)trial);
        carom_world_destroy(world);
    }
}
END_TEST

// Rigid welds make the planks a part of the world, which gives an elastic ball all its speed back.
START_TEST(an_elastic_ball_bounces_off_a_welded_cantilever_as_off_a_wall) {
    enum { PLANKS = 4 };
    for (int trial = 0; trial < 40; trial++) {
        random_source random = {(uint64_t)trial};
        carom_world *world = make_world(0, 1);
        carom_shape_def elastic = material(0, 1);
        carom_body last = {0};
        for (int i = 0; i < PLANKS; i++) {
            elastic.density = random_magnitude(&random, 0.5F, 2);
            const carom_body plank = add_dynamic(world, vec((float)i + 0.5F, 0), vec(0, 0), block(1, 0.4F), elastic);
            add_weld(world, last, plank, vec((float)i, 0));
            last = plank;
        }
        const float x = (float)random_below(&random, PLANKS) + random_between(&random, 0.2F, 0.8F);
        const float speed = random_magnitude(&random, 2, 15);
        elastic.density = random_magnitude(&random, 0.5F, 10);
        const carom_body ball = add_dynamic(world, vec(x, 1), vec(0, -speed), disc(0.15F), elastic);
        run(world, 30);
        REQUIRE_NEAR(carom_body_velocity(world, ball).y, speed, 0.05F * speed);
        carom_world_destroy(world);
    }
}
END_TEST

TEST_PROGRAM(an_elastic_ball_bounces_off_a_welded_cantilever_as_off_a_wall,
             a_welded_shelf_bends_little_under_a_heavy_crate,
             a_jointed_shelf_gains_no_energy_when_a_heavy_crate_lands_on_a_light_one,
             a_lattice_of_hinges_with_uneven_masses_gains_no_energy, a_free_beam_of_uneven_links_gains_no_energy,
             a_damped_cantilever_comes_to_rest_on_its_joints,
             a_welded_beam_that_is_let_go_bears_at_most_twice_its_weight,
             the_ringing_of_a_branching_frame_of_welds_or_strong_motors_dies_down,
             a_whirling_chain_gains_no_energy_from_being_pelted, a_lever_whose_load_is_taken_off_has_its_hard_stop_back)
