// A blow makes one hit event, whether the solver or the replay takes it, and wherever in a step it falls.
#include "tests/physics/yard.h"
#include "tests/support/joints.h"

enum { TRIALS = 100 };

static carom_shape_def reporting_hits(void) {
    carom_shape_def def = carom_shape_defaults();
    def.flags = CAROM_REPORT_HITS;
    return def;
}

typedef enum target_kind { DRIFTING_BOX, KINEMATIC_WALL, DOOR, LONG_ROW, LONG_CHAIN, TARGET_KINDS } target_kind;

static carom_shape_def slippery(uint32_t flags) {
    carom_shape_def def = carom_shape_defaults();
    def.friction = 0;
    def.flags = flags;
    return def;
}

// Its face is at x = 0, across the x axis. Returns its speed along that.
static float add_target(carom_world *world, target_kind kind) {
    const carom_shape_def stuff = slippery(0);
    const int count = kind == LONG_ROW || kind == LONG_CHAIN ? 15 : 1;
    carom_body last = {0};
    for (int i = 0; i < count; i++) {
        const carom_vec2 place = kind == LONG_CHAIN ? xy(0.25F, 0.6F * (float)(i - 7)) : xy(0.25F + 0.5F * (float)i, 0);
        const carom_body_type type = kind == KINEMATIC_WALL ? CAROM_KINEMATIC : CAROM_DYNAMIC;
        const carom_body body = add_block(world, type, place, 0.5F, 0.6F, &stuff).body;
        if (kind == DOOR) add_hinge(world, carom_world_ground(world), body, xy(0.25F, 0.3F));
        if (kind == LONG_CHAIN && i) add_hinge(world, last, body, xy(0.25F, place.y - 0.3F));
        last = body;
    }
    run_ticks(world, 5);
    if (kind == DRIFTING_BOX) carom_body_set_velocity(world, last, xy(1, 0));
    return kind == DRIFTING_BOX ? 1 : 0;
}

// Counts the hits until two steps after the first, and gives that one's speed.
static int count_hits(carom_world *world, int most_steps, float *speed) {
    int count = 0;
    for (int left = most_steps; left > 0; left--) {
        run_ticks(world, 1);
        const carom_events events = carom_world_events(world);
        for (int i = 0; i < events.count; i++) {
            if (events.items[i].type != CAROM_HIT || count++) continue;
            *speed = events.items[i].speed;
            left = 3;
        }
    }
    return count;
}

START_TEST(a_ball_that_does_not_bounce_makes_one_hit_at_its_speed) {
    const carom_shape_def reporting = slippery(CAROM_REPORT_HITS);
    for (int trial = 0; trial < TRIALS * TARGET_KINDS; trial++) {
        random_source random = {(uint64_t)trial};
        carom_world *world = open_yard(0);
        const float drift = add_target(world, (target_kind)(trial % TARGET_KINDS));
        const float speed = random_magnitude(&random, 0.8F, 8);
        const prop ball = add_ball(world, xy(random_between(&random, -0.6F, -0.4F), 0), 0.2F, &reporting);
        carom_body_set_velocity(world, ball.body, xy(drift + speed, 0));
        float reported = 0;
        const int count = count_hits(world, 60, &reported);
        REQUIRE(count == 1, "trial %d makes %d hits", trial, count);
        REQUIRE_NEAR(reported, speed, 0.01F * speed);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_domino_that_topples_makes_no_hit_until_it_lies_flat) {
    const carom_shape_def reporting = reporting_hits();
    for (int trial = 0; trial < TRIALS; trial++) {
        random_source random = {(uint64_t)trial};
        carom_world *world = open_yard(10);
        add_floor(world);
        const float tilt = random_between(&random, 0.2F, 0.6F);
        const carom_vec2 place = xy(0, 0.5F * cosf(tilt) + 0.05F * sinf(tilt));
        const carom_body domino = add_block(world, CAROM_DYNAMIC, place, 0.1F, 1, &reporting).body;
        carom_body_set_angle(world, domino, tilt);
        float reported = 0;
        const int count = count_hits(world, 120, &reported);
        REQUIRE(count >= 1 && reported > 3, "trial %d makes %d hits, at %g m/s", trial, count, (double)reported);
        REQUIRE_NEAR(carom_body_angle(world, domino), 1.5708F, 0.05F);
        carom_world_destroy(world);
    }
}
END_TEST

// A plank lands alone, or with a row of others that makes a crowd of them.
START_TEST(a_landing_on_several_tiles_is_one_hit) {
    const carom_shape_def reporting = reporting_hits();
    uint8_t tiles[80];
    for (int i = 0; i < 80; i++) tiles[i] = 1;
    for (int planks = 1; planks <= 15; planks += 14) {
        carom_world *world = open_yard(0);
        add_prop(world, CAROM_STATIC, xy(0, 0), carom_tile_map(xy(-2, -0.5F), xy(0.5F, 0.5F), tiles, 80, 1),
                 &reporting);
        for (int i = 0; i < planks; i++) {
            const prop plank = add_block(world, CAROM_DYNAMIC, xy(0.1F + 1.9999F * (float)i, 1.02F), 2, 0.5F, NULL);
            carom_body_set_velocity(world, plank.body, xy(0, -4));
        }
        float reported = 0;
        ck_assert_int_eq(count_hits(world, 60, &reported), planks);
        REQUIRE_NEAR(reported, 4, 0.04);
        carom_world_destroy(world);
    }
}
END_TEST

// The blow is dead, and from then on the bat only presses on its load, which slides out along it.
START_TEST(a_bat_that_swings_makes_one_hit_on_what_it_carries) {
    const carom_shape_def reporting = reporting_hits();
    for (int trial = 0; trial < TRIALS; trial++) {
        random_source random = {(uint64_t)trial};
        carom_world *world = open_yard(10);
        const prop bat = add_prop(world, CAROM_KINEMATIC, xy(0, 0), carom_capsule(xy(0, 0), xy(4, 0), 0.1F), NULL);
        const float size = random_between(&random, 0.15F, 0.4F);
        const float height = trial % 2 ? size : 0.05F; // a tall box would be thrown clear, and be hit again
        const carom_vec2 place = xy(random_between(&random, 1, 1.5F), 0.1F + height);
        if (trial % 2)
            add_ball(world, place, size, &reporting);
        else
            add_block(world, CAROM_DYNAMIC, place, 2 * size, 2 * height, &reporting);
        run_ticks(world, 5);
        const float spin = random_between(&random, 4, 10);
        carom_body_set_angular_velocity(world, bat.body, spin);
        const int count = tally_ticks(world, (int)(1.3F / spin / TICK)).of[CAROM_HIT];
        REQUIRE(count == 1, "trial %d makes %d hits", trial, count);
        carom_world_destroy(world);
    }
}
END_TEST

enum { HEAP_SIZE = 24 };

// The shapes' user data index `touching`.
static void require_hits_between_touching_shapes(const carom_world *world, bool touching[][HEAP_SIZE + 1], int trial) {
    const carom_events events = carom_world_events(world);
    for (const carom_event *event = events.items; event < events.items + events.count; event++) {
        bool *touches = &touching[event->a.shape_data][event->b.shape_data];
        if (event->type != CAROM_HIT) *touches = event->type == CAROM_CONTACT_BEGIN;
        REQUIRE(event->type != CAROM_HIT || *touches, "trial %d has a hit at %g m/s with no begin", trial,
                (double)event->speed);
    }
}

START_TEST(a_hit_in_a_heap_comes_between_a_begin_and_its_end) {
    for (int trial = 0; trial < 30; trial++) {
        random_source random = {(uint64_t)trial};
        carom_world *world = open_yard(10);
        add_floor(world);
        carom_shape_def def = carom_shape_defaults();
        def.flags = CAROM_REPORT_HITS | CAROM_REPORT_CONTACTS;
        for (int i = 0; i < HEAP_SIZE; i++) {
            def.user_data = (uint64_t)i + 1;
            def.restitution = i % 4 ? 0 : 0.4F;
            const int row = i / 3;
            const carom_vec2 place =
                xy(1.3F * (float)(i % 3) + random_between(&random, 0, 0.2F), 1 + 1.5F * (float)row);
            const float size = random_between(&random, 0.3F, 1);
            if (random_below(&random, 2))
                add_ball(world, place, size / 2, &def);
            else
                add_block(world, CAROM_DYNAMIC, place, 1, size, &def);
        }
        bool touching[HEAP_SIZE + 1][HEAP_SIZE + 1] = {{false}};
        for (int tick = 0; tick < 180; tick++) {
            run_ticks(world, 1);
            require_hits_between_touching_shapes(world, touching, trial);
        }
        carom_world_destroy(world);
    }
}
END_TEST

// One corner lands and the other slaps down. The floor takes all the momentum, and weight adds next to none meanwhile.
START_TEST(the_hits_of_a_crate_that_lands_a_little_askew_take_all_its_momentum) {
    const carom_shape_def reporting = reporting_hits();
    for (int trial = 0; trial < TRIALS; trial++) {
        random_source random = {(uint64_t)trial};
        carom_world *world = open_yard(10);
        add_floor(world);
        const float width = random_between(&random, 0.5F, 2);
        const float drop = random_between(&random, 1, 4);
        const carom_body crate =
            add_block(world, CAROM_DYNAMIC, xy(0, drop + width / 4), width, width / 2, &reporting).body;
        carom_body_set_angle(world, crate, random_between(&random, 0.01F, 0.03F));
        float impulse = 0;
        for (int tick = 0; tick < 70; tick++) {
            run_ticks(world, 1);
            const carom_events events = carom_world_events(world);
            for (int i = 0; i < events.count; i++) impulse += events.items[i].impulse;
        }
        REQUIRE_NEAR(impulse / (carom_body_mass(world, crate) * sqrtf(20 * drop)), 1, 0.1);
        carom_world_destroy(world);
    }
}
END_TEST

// A light ball between the striker and a heavy row passes the blow on in many small bounces. The striker touches
// nothing else, so its hits account for all the momentum that it loses.
START_TEST(a_ball_that_rattles_in_a_crowd_makes_one_hit_with_the_whole_impulse) {
    enum { ROW = 16 };
    for (int trial = 0; trial < TRIALS; trial++) {
        random_source random = {(uint64_t)trial};
        carom_world *world = open_yard(0);
        carom_shape_def stuff = slippery(CAROM_REPORT_HITS);
        stuff.restitution = 1;
        const carom_body striker = add_ball(world, xy(0, 0), 0.5F, &stuff).body;
        stuff.flags = 0;
        for (int i = 2; i < ROW; i++) add_ball(world, xy((float)i, 0), 0.5F, &stuff);
        stuff.density = random_between(&random, 0.05F, 0.2F);
        add_ball(world, xy(1, 0), 0.5F, &stuff);
        run_ticks(world, 2);
        const float speed = random_between(&random, 5, 10);
        carom_body_set_velocity(world, striker, xy(speed, 0));
        run_ticks(world, 1);
        const carom_events events = carom_world_events(world);
        REQUIRE(events.count == 1, "trial %d made %d hits", trial, events.count);
        const float lost = speed - carom_body_velocity(world, striker).x;
        REQUIRE_NEAR(events.items[0].impulse / carom_body_mass(world, striker), lost, 0.05F * speed);
        carom_world_destroy(world);
    }
}
END_TEST

TEST_PROGRAM(a_ball_that_rattles_in_a_crowd_makes_one_hit_with_the_whole_impulse,
             the_hits_of_a_crate_that_lands_a_little_askew_take_all_its_momentum,
             a_hit_in_a_heap_comes_between_a_begin_and_its_end, a_bat_that_swings_makes_one_hit_on_what_it_carries,
             a_landing_on_several_tiles_is_one_hit, a_ball_that_does_not_bounce_makes_one_hit_at_its_speed,
             a_domino_that_topples_makes_no_hit_until_it_lies_flat)
