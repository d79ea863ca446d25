// However many parts a landing touches, it goes as on a plain floor and takes only a few impacts.
#include "tests/physics/paving.h"

enum { FEW_IMPACTS = 4, BLOCKS = 80 };

#define TILE 0.5F
#define MIDDLE (TILE * (float)MOST_TILES / 2)

typedef enum hull_kind { PLANK, ROW_OF_BLOCKS, ROW_OF_BALLS, SAW, HULL_COUNT } hull_kind;

// It is one unit wide, and reaches down to y = -0.5.
static carom_geometry block_of(hull_kind kind, float x) {
    static const carom_vec2 tooth[] = {{0, -0.5F}, {0.5F, -0.4F}, {0.5F, 0.5F}, {-0.5F, 0.5F}, {-0.5F, -0.4F}};
    if (kind == SAW) return carom_placed(carom_polygon(tooth, 5), (carom_pose){{x, 0}, 0});
    return kind == ROW_OF_BALLS ? carom_circle(xy(x, 0), 0.5F) : carom_box(xy(x, 0), 1, 1);
}

static carom_body add_hull(carom_world *world, hull_kind kind, carom_vec2 place, const carom_shape_def *def) {
    if (kind == PLANK) return add_block(world, CAROM_DYNAMIC, place, BLOCKS, 1, def).body;
    const carom_body body = bare_body(world, CAROM_DYNAMIC, place);
    for (int i = 0; i < BLOCKS; i++)
        carom_shape_create(world, body, block_of(kind, (float)i - (BLOCKS - 1) / 2.0F), def);
    return body;
}

static void step_cheaply(carom_world *world, int most_impacts, int trial) {
    carom_world_step(world, TICK);
    const carom_stats stats = carom_world_stats(world);
    REQUIRE(stats.impacts <= most_impacts && !stats.held_bodies, "trial %d takes %d impacts and holds %d bodies", trial,
            stats.impacts, stats.held_bodies);
}

START_TEST(a_long_hull_that_lands_flat_keeps_its_slide_and_bounces_by_its_restitution) {
    random_source random = {1};
    for (int trial = 0; trial < 4 * HULL_COUNT * PAVING_COUNT; trial++) {
        const paving kind = (paving)(trial % PAVING_COUNT);
        if (kind == SLOPPY_TILES) continue;
        carom_world *world = open_wakeful_yard(xy(0, 0), 1);
        pave(world, kind, MOST_TILES, TILE, 0, &random);
        carom_shape_def def = slippery();
        def.restitution = trial / PAVING_COUNT / HULL_COUNT % 2 ? random_between(&random, 0.2F, 1) : 0;
        const carom_vec2 place = xy(MIDDLE + random_between(&random, -5, 5), 0.7F);
        const carom_body body = add_hull(world, (hull_kind)(trial / PAVING_COUNT % HULL_COUNT), place, &def);
        const carom_vec2 before = xy(random_between(&random, -30, 30), -random_between(&random, 3, 30));
        carom_body_set_velocity(world, body, before);
        for (int tick = 0; tick < 8; tick++) step_cheaply(world, FEW_IMPACTS, trial);
        const carom_vec2 after = carom_body_velocity(world, body);
        const float tip_speed = carom_body_angular_velocity(world, body) * BLOCKS / 2;
        const float error = hypotf(after.x - before.x, after.y + def.restitution * before.y) + fabsf(tip_speed);
        REQUIRE(error < -0.01F * before.y, "trial %d leaves at (%g, %g), with its tip at %g", trial, (double)after.x,
                (double)after.y, (double)tip_speed);
        carom_world_destroy(world);
    }
}
END_TEST

// Friction takes as much from the slide as it does of the blow and of the weight.
START_TEST(a_long_hull_that_lands_askew_comes_down_flat_and_is_slowed_by_friction) {
    random_source random = {2};
    const float gravity = 10, fall = 4, slide = 20, friction = 0.3F;
    enum { TICKS = 60 };
    for (int trial = 0; trial < 6 * HULL_COUNT; trial++) {
        carom_world *world = open_wakeful_yard(xy(0, -gravity), 1);
        carom_shape_def def = carom_shape_defaults();
        def.friction = friction;
        carom_shape_create(world, carom_world_ground(world), whole_floor(TILE_MAP, MOST_TILES, TILE), &def);
        const carom_body body = add_hull(world, (hull_kind)(trial % HULL_COUNT), xy(MIDDLE, 1), &def);
        carom_body_set_angle(world, body, random_between(&random, -0.01F, 0.01F) * powf(0.1F, (float)(trial % 3)));
        carom_body_set_velocity(world, body, xy(slide, -fall));
        for (int tick = 0; tick < TICKS; tick++) step_cheaply(world, 3 * FEW_IMPACTS, trial);
        const float expected = slide - friction * (fall + gravity * TICKS * TICK);
        const float speed = carom_body_velocity(world, body).x;
        const float height = carom_body_position(world, body).y;
        REQUIRE(fabsf(speed - expected) < 0.05F && fabsf(height - 0.5F) < 0.005F,
                "trial %d slides at %g, not %g, at a height of %g", trial, (double)speed, (double)expected,
                (double)height);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(each_block_of_a_hull_that_bounces_reports_its_touch_and_its_share_of_the_blow) {
    const float speed = 5;
    carom_world *world = open_wakeful_yard(xy(0, 0), 1);
    pave(world, TILE_MAP, MOST_TILES, TILE, 0, NULL);
    carom_shape_def def = slippery();
    def.restitution = 0.5F;
    def.flags = CAROM_REPORT_CONTACTS | CAROM_REPORT_HITS;
    const carom_body body = add_hull(world, ROW_OF_BLOCKS, xy(MIDDLE + 0.2F, 0.7F), &def);
    carom_body_set_velocity(world, body, xy(0, -speed));
    event_tally tally = {{0}};
    float impulse = 0;
    for (int tick = 0; tick < 10; tick++) {
        carom_world_step(world, TICK);
        tally_events(world, &tally);
        const carom_events events = carom_world_events(world);
        for (int32_t i = 0; i < events.count; i++) impulse += events.items[i].impulse;
    }
    ck_assert_int_eq(tally.of[CAROM_CONTACT_BEGIN], BLOCKS);
    ck_assert_int_eq(tally.of[CAROM_CONTACT_END], BLOCKS);
    ck_assert_int_eq(tally.of[CAROM_HIT], BLOCKS);
    ck_assert_float_eq_tol(impulse / carom_body_mass(world, body), (1 + def.restitution) * speed, 0.01F);
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_hull_that_lands_on_another_shares_its_momentum) {
    const float speed = 6;
    carom_world *world = open_wakeful_yard(xy(0, 0), 1);
    const carom_shape_def def = slippery();
    const carom_body hulls[] = {add_hull(world, ROW_OF_BLOCKS, xy(0, 0), &def),
                                add_hull(world, ROW_OF_BLOCKS, xy(0.3F, 1.25F), &def)};
    carom_body_set_velocity(world, hulls[1], xy(0, -speed));
    for (int tick = 0; tick < 6; tick++) step_cheaply(world, FEW_IMPACTS, tick);
    for (int i = 0; i < 2; i++) ck_assert_float_eq_tol(carom_body_velocity(world, hulls[i]).y, -speed / 2, 0.05F);
    carom_world_destroy(world);
}
END_TEST

// A parabola with its lowest point at the origin. A negative curvature makes a hill.
static void add_fine_curve(carom_world *world, float curvature, int edges_to_a_unit) {
    enum { HALF_WIDTH = 16, FINEST = 128 };
    static carom_vec2 points[2 * HALF_WIDTH * FINEST + 1];
    const int count = 2 * HALF_WIDTH * edges_to_a_unit + 1;
    for (int i = 0; i < count; i++) {
        const float x = (float)i / (float)edges_to_a_unit - HALF_WIDTH;
        points[i] = xy(x, curvature * x * x / 2);
    }
    const carom_shape_def def = slippery();
    carom_shape_create(world, carom_world_ground(world), carom_chain(points, count, false), &def);
}

// In the first step, so that the list of touches has to grow.
START_TEST(a_plank_bounces_off_thousands_of_edges_at_once) {
    carom_world *world = open_wakeful_yard(xy(0, 0), 1);
    add_fine_curve(world, 0, 128);
    carom_shape_def def = slippery();
    def.restitution = 0.5F;
    const carom_body plank = add_block(world, CAROM_DYNAMIC, xy(0, 0.55F), 30, 1, &def).body;
    carom_body_set_velocity(world, plank, xy(2, -6));
    for (int tick = 0; tick < 3; tick++) step_cheaply(world, FEW_IMPACTS, tick);
    REQUIRE_NEAR(carom_body_velocity(world, plank).x, 2, 0.01F);
    REQUIRE_NEAR(carom_body_velocity(world, plank).y, 3, 0.01F);
    REQUIRE_NEAR(carom_body_angular_velocity(world, plank), 0, 0.001F);
    carom_world_destroy(world);
}
END_TEST

START_TEST(bodies_that_run_together_in_a_finely_traced_valley_are_not_held) {
    enum { RIDERS = 10 };
    const rider_kind riders[] = {BALL, BOX, CAPSULE};
    const float curvature = 0.03F;
    for (int trial = 0; trial < 9; trial++) {
        carom_world *world = open_wakeful_yard(xy(0, -10), 1);
        add_fine_curve(world, curvature, 32 << trial / 3);
        for (int i = 0; i < RIDERS; i++) {
            const float x = 2.6F * ((float)i - 4.3F);
            const float slope = atanf(curvature * x);
            add_rider(world, riders[trial % 3], 1, turned(xy(x, curvature * x * x / 2 + 0.01F), -slope), slope);
        }
        for (int tick = 0; tick < 240; tick++) step_cheaply(world, RIDERS, trial);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_ball_keeps_its_energy_along_a_finely_traced_valley) {
    const float gravity = 10, curvature = 0.05F, radius = 0.5F;
    for (int trial = 0; trial < 9; trial++) {
        carom_world *world = open_wakeful_yard(xy(0, -gravity), 1);
        add_fine_curve(world, curvature, 32 << trial / 3);
        const carom_shape_def def = slippery();
        const carom_body ball = add_ball(world, xy(0, radius), radius, &def).body;
        const float speed = 3 + 2 * (float)(trial % 3);
        carom_body_set_velocity(world, ball, xy(speed, 0));
        for (int tick = 0; tick < 240; tick++) step_cheaply(world, FEW_IMPACTS, trial);
        const float energy = carom_body_kinetic_energy(world, ball) / carom_body_mass(world, ball) +
                             gravity * (carom_body_position(world, ball).y - radius);
        REQUIRE(fabsf(energy / (speed * speed / 2) - 1) < 0.02F, "trial %d ends with %g of %g", trial, (double)energy,
                (double)(speed * speed / 2));
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(edges_far_shorter_than_a_slider_do_not_slow_it) {
    for (int trial = 0; trial < 2 * RIDER_COUNT; trial++) {
        carom_world *world = open_wakeful_yard(xy(0, -10), 1);
        add_fine_curve(world, 0, 128);
        const carom_body body = add_rider(world, (rider_kind)(trial / 2), 1, xy(-8, 0), 0);
        const float speed = trial % 2 ? 1 : 7;
        carom_body_set_velocity(world, body, xy(speed, 0));
        for (int tick = 0; tick < 120; tick++) step_cheaply(world, FEW_IMPACTS, trial);
        REQUIRE_NEAR(carom_body_velocity(world, body).x, speed, 0.005F * speed);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_ball_bounces_off_a_finely_traced_curve_as_off_its_tangent) {
    random_source random = {3};
    for (int trial = 0; trial < 90; trial++) {
        carom_world *world = open_wakeful_yard(xy(0, 0), 1);
        add_fine_curve(world, 0.1F * (float)(trial % 3 - 1), 32 << trial / 3 % 3);
        carom_shape_def def = slippery();
        def.restitution = random_between(&random, 0.2F, 1);
        const carom_vec2 before = xy(random_between(&random, -20, 20), -random_between(&random, 10, 60));
        const float flight = random_between(&random, 1, 2) * TICK;
        const carom_body ball = add_ball(world, xy(-before.x * flight, 0.5F - before.y * flight), 0.5F, &def).body;
        carom_body_set_velocity(world, ball, before);
        for (int tick = 0; tick < 3; tick++) step_cheaply(world, FEW_IMPACTS, trial);
        const carom_vec2 after = carom_body_velocity(world, ball);
        REQUIRE(hypotf(after.x - before.x, after.y + def.restitution * before.y) < 0.01F * hypotf(before.x, before.y),
                "trial %d leaves at (%g, %g)", trial, (double)after.x, (double)after.y);
        carom_world_destroy(world);
    }
}
END_TEST

TEST_PROGRAM(a_long_hull_that_lands_flat_keeps_its_slide_and_bounces_by_its_restitution,
             a_long_hull_that_lands_askew_comes_down_flat_and_is_slowed_by_friction,
             each_block_of_a_hull_that_bounces_reports_its_touch_and_its_share_of_the_blow,
             a_hull_that_lands_on_another_shares_its_momentum, a_plank_bounces_off_thousands_of_edges_at_once,
             bodies_that_run_together_in_a_finely_traced_valley_are_not_held,
             a_ball_keeps_its_energy_along_a_finely_traced_valley, edges_far_shorter_than_a_slider_do_not_slow_it,
             a_ball_bounces_off_a_finely_traced_curve_as_off_its_tangent)
