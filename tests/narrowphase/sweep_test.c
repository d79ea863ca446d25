#include "narrowphase/distance.h"
#include "narrowphase/hull_sweep.h"
#include "tests/narrowphase/trials.h"

#include <string.h>

static const float FRAME = 1.0F / 60;
static const float BALL = 0.0135F;
static const float TOLERANCE = 2.7e-6F;

static swept_piece swept(const specimen *shape, vec2 offset, vec2 velocity, float spin) {
    placed_piece start = placed(shape);
    return (swept_piece){.piece = start.piece,
                         .offset = offset,
                         .reach = spin != 0 ? crm_piece_reach(&start.piece, negate(offset)) : 0,
                         .position = sub(start.at.position, rotate(start.at.rotation, offset)),
                         .velocity = velocity,
                         .rotation = start.at.rotation,
                         .spin = spin};
}

static swept_piece still(const specimen *shape) { return swept(shape, (vec2){0, 0}, (vec2){0, 0}, 0); }

static placed_piece pose_at(const swept_piece *body, double time) {
    rotation turned = turned_by(atan2((double)body->rotation.s, (double)body->rotation.c) + (double)body->spin * time);
    dvec2 velocity = widen(body->velocity);
    dvec2 pull = widen(body->acceleration);
    dvec2 shift = {time * (velocity.x + 0.5 * time * pull.x), time * (velocity.y + 0.5 * time * pull.y)};
    return (placed_piece){body->piece,
                          {narrow(displace(displace(shift, body->position), rotate(turned, body->offset))), turned}};
}

// Distances at one instant are held to brute force by their own tests.
static double distance_at(const swept_piece *a, const swept_piece *b, double time) {
    placed_piece at_a = pose_at(a, time);
    placed_piece at_b = pose_at(b, time);
    return (double)crm_distance(&at_a, &at_b).distance;
}

static double least_distance(const swept_piece *a, const swept_piece *b, double until) {
    enum { SAMPLES = 150 };
    double least = DBL_MAX;
    for (int i = 0; i <= SAMPLES; i++) least = fmin(least, distance_at(a, b, until * i / SAMPLES));
    return least;
}

static swept_piece random_motion(const trial *test, const specimen *shape) {
    uint32_t parts = (uint32_t)random_bits(test->random);
    vec2 offset = random_xy(test->random, parts & 1 ? test->size : 0);
    vec2 velocity = random_xy(test->random, parts & 6 ? 3 * test->size / FRAME : 0);
    float spin = parts & 8 ? random_between(test->random, -1.5F, 1.5F) / FRAME : 0;
    swept_piece body = swept(shape, offset, velocity, spin);
    body.acceleration = random_xy(test->random, parts & 48 ? 0 : 8 * test->size / (FRAME * FRAME));
    return body;
}

static uint32_t outcomes[SWEEP_UNDECIDED + 1];

static void check_sweep(trial *test, swept_piece a, swept_piece b, float target) {
    float tolerance = 1e-4F * test->size;
    sweep_result result = crm_sweep(&a, &b, FRAME, target, tolerance);
    outcomes[result.outcome]++;
    EXPECT(test, result.time >= 0 && result.time <= FRAME);
    EXPECT(test, result.outcome != SWEEP_UNDECIDED || result.time > 0);

    double start = distance_at(&a, &b, 0);
    double level = start <= (double)target ? start - (double)tolerance : (double)target;
    double until = (double)(result.outcome == SWEEP_CLEAR ? FRAME : result.time);
    EXPECT(test, least_distance(&a, &b, until) >= level - 2 * test->noise);
    if (result.outcome != SWEEP_HIT) return;
    double instant = 1e-5 * (double)FRAME;
    EXPECT(test, distance_at(&a, &b, until) <= level + (double)tolerance + test->noise);
    // Sharp corners that pass each other can be rising again an instant later.
    double change = fmin(distance_at(&a, &b, until + instant) - distance_at(&a, &b, until),
                         distance_at(&a, &b, until) - distance_at(&a, &b, until - instant));
    EXPECT(test, change <= test->noise);
}

static void check_random_sweep(trial *test, float target) {
    swept_piece a = random_motion(test, &test->a);
    check_sweep(test, a, random_motion(test, &test->b), target);
}

static void check_from_apart(trial *test) {
    test->b.at.position = scale(test->b.at.position, 2);
    swept_piece a = still(&test->a);
    swept_piece b = still(&test->b);
    float target = test->number & 1 ? 0 : 0.01F * test->size;
    if (distance_at(&a, &b, 0) > (double)target) check_random_sweep(test, target);
}

static void require_nearly_all_decided(void) {
    REQUIRE(outcomes[SWEEP_HIT] > 1000 && outcomes[SWEEP_CLEAR] > 1000, "too few of an outcome");
    REQUIRE(outcomes[SWEEP_UNDECIDED] * 1000 < outcomes[SWEEP_HIT], "%u undecided against %u hits",
            outcomes[SWEEP_UNDECIDED], outcomes[SWEEP_HIT]);
}

START_TEST(a_sweep_stops_at_the_first_approach_that_sampling_finds) {
    for_every_pair(check_from_apart, 200, false);
    require_nearly_all_decided();
}
END_TEST

static void check_from_touching(trial *test) {
    swept_piece a = still(&test->a);
    swept_piece b = still(&test->b);
    if (distance_at(&a, &b, 0) < 0.01 * (double)test->size) return;
    bring_to(test, test->size * random_between(test->random, -0.002F, 0.001F));
    check_random_sweep(test, test->number & 1 ? 0 : -0.003F * test->size);
}

START_TEST(so_does_one_that_starts_touching_or_has_a_negative_target) {
    for_every_pair(check_from_touching, 200, false);
    require_nearly_all_decided();
}
END_TEST

// Slides along the surface, as a resting or rolling body does, with little room to spare.
static void check_sliding(trial *test) {
    swept_piece a = still(&test->a);
    swept_piece b = still(&test->b);
    if (distance_at(&a, &b, 0) < 0.01 * (double)test->size) return;
    bring_to(test, 0);
    placed_piece at_a = placed(&test->a);
    placed_piece at_b = placed(&test->b);
    closest_points touch = crm_distance(&at_a, &at_b);
    a = swept(&test->a, (vec2){0, 0}, (vec2){0, 0}, test->number & 1 ? 0 : random_between(test->random, -60, 60));
    float spin = a.spin + random_between(test->random, -20, 20);
    vec2 slide = scale(turn_left(touch.normal), random_between(test->random, -1, 1) * test->size / FRAME);
    vec2 carried = scale(turn_left(sub(touch.on_a, a.position)), a.spin);
    b = swept(&test->b, (vec2){0, 0},
              add_scaled(add(slide, carried), turn_left(sub(touch.on_b, at_b.at.position)), -spin), spin);
    check_sweep(test, a, b, -0.001F * test->size);
}

START_TEST(so_does_one_that_slides_and_rolls) {
    for_every_pair(check_sliding, 200, false);
    require_nearly_all_decided();
}
END_TEST

// Pairs of small hulls, each with what it gives alone.
static struct {
    uint32_t count, checked;
    specimen shapes[MOST_HULL_SWEEPS][2];
    hull_sweep sweeps[MOST_HULL_SWEEPS];
    sweep_result alone[MOST_HULL_SWEEPS];
} pool;

static void sweep_the_pool(void) {
    for (instruction_set set = ISA_SCALAR; set < ISA_COUNT; set++) {
        if (!crm_cpu_supports(set)) continue;
        hull_sweep together[MOST_HULL_SWEEPS];
        memcpy(together, pool.sweeps, sizeof together);
        PICK_KERNELS(crm_hull_sweep_kernels, set)->sweep(together, pool.count, 1e-4F);
        for (uint32_t i = 0; i < pool.count; i++)
            REQUIRE(together[i].outcome == pool.alone[i].outcome && together[i].time == pool.alone[i].time,
                    "sweep %u of %u differs with instruction set %d", i, pool.count, set);
    }
    pool.checked += pool.count;
    pool.count = 0;
}

static void add_to_the_pool(trial *test) {
    specimen *shapes = pool.shapes[pool.count];
    shapes[0] = test->a;
    shapes[1] = test->b;
    swept_piece a = random_motion(test, &shapes[0]);
    swept_piece b = random_motion(test, &shapes[1]);
    if (a.piece.kind < b.piece.kind || !are_small_hulls(a.piece.kind, a.piece.count, b.piece.count)) return;
    hull_sweep sweep = {.a = hull_of(&a.piece, a.offset, a.rotation, random_between(test->random, -9, 9), a.spin),
                        .b = hull_of(&b.piece, b.offset, b.rotation, 0, b.spin),
                        .pivot = {scale(sub(b.position, a.position), 2), b.velocity, a.acceleration},
                        .duration = FRAME};
    pool.sweeps[pool.count] = sweep;
    PICK_KERNELS(crm_hull_sweep_kernels, ISA_SCALAR)->sweep(&sweep, 1, 1e-4F);
    pool.alone[pool.count++] = (sweep_result){sweep.outcome, sweep.time};
    outcomes[sweep.outcome]++;
    if (pool.count == MOST_HULL_SWEEPS || random_bits(test->random) % 40 == 0) sweep_the_pool();
}

START_TEST(hulls_swept_together_get_the_bits_that_each_gets_alone) {
    for_every_pair(add_to_the_pool, 300, false);
    REQUIRE(pool.checked > 3000 && outcomes[SWEEP_HIT] > 300 && outcomes[SWEEP_CLEAR] > 300, "too few: %u",
            pool.checked);
}
END_TEST

START_TEST(nothing_passes_a_thin_wall_at_25_metres_a_second) {
    random_source random = {1};
    for (uint32_t shot = 0; shot < 40000; shot++) {
        float half_thickness = shot & 1 ? 0 : 0.001F;
        specimen wall = shot & 2 ? capsule_specimen(2, half_thickness) : box_specimen(2, half_thickness + 1e-5F, 0);
        specimen shape = random_specimen(&random, (specimen_form)(shot / 4 % FORM_ARC), BALL);
        shape.at.position.y = random_between(&random, 0.04F, 0.1F);
        rotation heading = turned_by((double)random_between(&random, -2.8F, -0.35F));
        swept_piece a = still(&wall);
        swept_piece b =
            swept(&shape, (vec2){0, 0}, (vec2){25 * heading.c, 25 * heading.s}, random_between(&random, -300, 300));
        b.acceleration = (vec2){0, shot & 64 ? -10 : 0};
        sweep_result result = crm_sweep(&a, &b, FRAME, 0, TOLERANCE);
        REQUIRE(result.outcome == SWEEP_HIT, "shot %u: outcome %d", shot, result.outcome);
        shape.at = pose_at(&b, result.time).at;
        REQUIRE_NEAR(true_separation(&wall, &shape, (dvec2){0, 1}), TOLERANCE / 2, TOLERANCE / 2);
    }
}
END_TEST

START_TEST(nothing_passes_a_wall_so_large_that_its_rounding_error_exceeds_the_tolerance) {
    random_source random = {2};
    for (uint32_t shot = 0; shot < 40000; shot++) {
        float size = random_between(&random, 5, 200);
        float side = shot & 1 ? 1 : -1;
        specimen wall = shot & 2 ? capsule_specimen(size, 0) : moved_to(arc_specimen(size, 0, PI, 0), 0, -size, 0);
        specimen shape = random_specimen(&random, (specimen_form)(shot / 4 % FORM_ARC), BALL);
        shape.at.position.y = side * random_between(&random, 0.04F, 0.1F);
        rotation tilt = turned_by((double)shot);
        wall.at = (transform){rotate(tilt, wall.at.position), tilt};
        shape.at.position = rotate(tilt, shape.at.position);
        vec2 velocity = rotate(tilt, (vec2){random_between(&random, -10, 10), -20 * side});
        swept_piece a = still(&wall);
        swept_piece b = swept(&shape, (vec2){0, 0}, velocity, random_between(&random, -100, 100));
        sweep_result result = crm_sweep(&a, &b, FRAME, 0, TOLERANCE);
        REQUIRE(result.outcome == SWEEP_HIT, "shot %u: outcome %d", shot, result.outcome);
        REQUIRE_NEAR(distance_at(&a, &b, (double)result.time), 0, TOLERANCE + 8 * FLT_EPSILON * size);
    }
}
END_TEST

START_TEST(a_dropped_ball_lands_when_its_parabola_says) {
    specimen floor = box_specimen(5, 0.5F, 0);
    specimen ball = moved_to(circle_specimen(0.25F), 0, 2, 0);
    swept_piece a = still(&floor);
    swept_piece b = swept(&ball, (vec2){0, 0}, (vec2){1, 3}, 40);
    b.acceleration = (vec2){0, -10};
    sweep_result result = crm_sweep(&a, &b, 1, 0, 5e-5F);
    ck_assert(result.outcome == SWEEP_HIT);
    REQUIRE_NEAR(result.time, (3 + sqrt(9 + 2 * 10 * 1.25)) / 10, 1e-5);
}
END_TEST

START_TEST(a_flipper_that_turns_a_radian_meets_a_resting_ball_on_time) {
    specimen flipper = taper_specimen((vec2){0, 0}, 0.0116F, (vec2){0.07F, 0}, 0.007F);
    swept_piece a = swept(&flipper, (vec2){0, 0}, (vec2){0, 0}, 60);
    double lean = asin((0.0116 - 0.007) / 0.07);
    for (int step = 0; step < 200; step++) {
        double out = 0.04 + 0.00015 * step;
        specimen ball = moved_to(circle_specimen(BALL), (float)(out * cos(0.9)), (float)(out * sin(0.9)), 0);
        swept_piece b = still(&ball);
        sweep_result result = crm_sweep(&a, &b, FRAME, 0, TOLERANCE);
        ck_assert(result.outcome == SWEEP_HIT);
        REQUIRE_NEAR(60 * result.time, 0.9 + lean - asin((0.0116 + 0.0135) / out), (double)TOLERANCE / 0.03);
    }
}
END_TEST

START_TEST(a_ball_inside_an_arc_meets_it_at_the_end_of_its_chord) {
    specimen arch = arc_specimen(0.25F, 0, PI, 0.001F);
    swept_piece a = still(&arch);
    double inner = 0.25 - 0.001 - 0.0135;
    for (int step = 0; step < 100; step++) {
        float x = (float)(inner - 1e-5 * pow(1.1, step));
        specimen ball = moved_to(circle_specimen(BALL), x, -0.05F, 0);
        swept_piece b = swept(&ball, (vec2){0, 0}, (vec2){0, 25}, 0);
        sweep_result result = crm_sweep(&a, &b, FRAME, 0, TOLERANCE);
        ck_assert(result.outcome == SWEEP_HIT);
        REQUIRE_NEAR(hypot((double)x, 25 * (double)result.time - 0.05), inner - (double)TOLERANCE / 2, TOLERANCE / 2);
    }
}
END_TEST

START_TEST(a_ball_leaves_the_end_of_an_arc_untouched) {
    specimen arch = arc_specimen(0.25F, 0, 4, 0.001F);
    specimen ball = moved_to(circle_specimen(BALL), 0.25F - 0.001F - BALL - TOLERANCE, 0, 0);
    swept_piece a = still(&arch);
    swept_piece b = swept(&ball, (vec2){0, 0}, (vec2){0, -25}, 0);
    ck_assert(crm_sweep(&a, &b, FRAME, 0, TOLERANCE).outcome == SWEEP_CLEAR);
}
END_TEST

START_TEST(a_near_miss_is_no_hit_and_a_graze_is_one) {
    specimen pegs[] = {circle_specimen(0.005F), moved_to(capsule_specimen(0.01F, 0.005F), 0, -0.01F, PI / 2),
                       moved_to(arc_specimen(0.1F, 1, 1, 0.005F), 0, -0.1F, 0)};
    for (uint32_t i = 0; i < 6; i++) {
        swept_piece a = still(&pegs[i / 2]);
        for (int side = -1; side <= 1; side += 2) {
            specimen ball = moved_to(circle_specimen(BALL), -0.05F, 0.005F + BALL + 1.1F * TOLERANCE * (float)side, 0);
            swept_piece b = swept(&ball, (vec2){0, 0}, (vec2){10, 0}, 0);
            b.acceleration.x = (float)(i & 1);
            ck_assert_int_eq(crm_sweep(&a, &b, FRAME, 0, TOLERANCE).outcome, side > 0 ? SWEEP_CLEAR : SWEEP_HIT);
        }
    }
}
END_TEST

START_TEST(pieces_that_slide_or_turn_together_stay_clear) {
    specimen floor = box_specimen(5, 0.5F, 0);
    specimen box = moved_to(box_specimen(0.5F, 0.5F, 0), 1, 1, 0);
    swept_piece a = still(&floor);
    swept_piece b = swept(&box, (vec2){0, 0}, (vec2){100, 0}, 0);
    ck_assert(crm_sweep(&a, &b, FRAME, 0, 1e-4F).outcome == SWEEP_CLEAR);
    a = swept(&floor, (vec2){0, 0}, (vec2){0, 0}, 60);
    b = swept(&box, box.at.position, (vec2){0, 0}, 60);
    ck_assert(crm_sweep(&a, &b, FRAME, -0.001F, 1e-4F).outcome == SWEEP_CLEAR);
}
END_TEST

START_TEST(a_pair_within_the_target_hits_at_once_or_when_it_comes_back) {
    specimen floor = box_specimen(5, 0.5F, 0);
    specimen box = moved_to(box_specimen(0.5F, 0.5F, 0), 0, 0.99F, 0);
    swept_piece a = still(&floor);
    for (int side = -1; side <= 1; side += 2) {
        swept_piece rocking = swept(&box, (vec2){0, 0}, (vec2){0, 0}, (float)side);
        sweep_result at_once = crm_sweep(&a, &rocking, 1, 0, 1e-4F);
        ck_assert(at_once.outcome == SWEEP_HIT && at_once.time == 0);
    }
    swept_piece b = swept(&box, (vec2){0, 0}, (vec2){0, 1}, 0);
    b.acceleration.y = -10;
    sweep_result later = crm_sweep(&a, &b, 1, 0, 1e-4F);
    ck_assert(later.outcome == SWEEP_HIT);
    REQUIRE_NEAR(later.time, 0.20005, 5e-5);
}
END_TEST

// Its tips come within reach after 0.01 s, and one passes every 31 microseconds.
START_TEST(a_rotor_that_drifts_into_a_wall_hits_within_half_a_turn) {
    specimen wall = box_specimen(5, 0.5F, 0);
    specimen rotor = moved_to(capsule_specimen(1, 0), 0, 1.501F, 0);
    swept_piece a = still(&wall);
    swept_piece b = swept(&rotor, (vec2){0, 0}, (vec2){0, -0.1F}, 1e5F);
    sweep_result result = crm_sweep(&a, &b, FRAME, 0, 1e-4F);
    ck_assert(result.outcome == SWEEP_HIT && result.time >= 0.009F && result.time <= 0.01F + PI / 1e5F);
}
END_TEST

START_TEST(rotors_that_mesh_endlessly_run_out_of_work_safely) {
    specimen left = capsule_specimen(1, 0);
    specimen right = moved_to(capsule_specimen(1, 0), 1.6F, 0, PI / 2);
    swept_piece a = swept(&left, (vec2){0, 0}, (vec2){0, 0}, 1e5F);
    swept_piece b = swept(&right, (vec2){0, 0}, (vec2){0, 0}, -1e5F);
    sweep_result result = crm_sweep(&a, &b, FRAME, 0, 1e-4F);
    ck_assert(result.outcome == SWEEP_UNDECIDED && result.time > 0 && result.time < FRAME);
}
END_TEST

TEST_PROGRAM(a_sweep_stops_at_the_first_approach_that_sampling_finds,
             so_does_one_that_starts_touching_or_has_a_negative_target, so_does_one_that_slides_and_rolls,
             hulls_swept_together_get_the_bits_that_each_gets_alone, nothing_passes_a_thin_wall_at_25_metres_a_second,
             nothing_passes_a_wall_so_large_that_its_rounding_error_exceeds_the_tolerance,
             a_dropped_ball_lands_when_its_parabola_says, a_flipper_that_turns_a_radian_meets_a_resting_ball_on_time,
             a_ball_inside_an_arc_meets_it_at_the_end_of_its_chord, a_ball_leaves_the_end_of_an_arc_untouched,
             a_near_miss_is_no_hit_and_a_graze_is_one, pieces_that_slide_or_turn_together_stay_clear,
             a_pair_within_the_target_hits_at_once_or_when_it_comes_back,
             a_rotor_that_drifts_into_a_wall_hits_within_half_a_turn, rotors_that_mesh_endlessly_run_out_of_work_safely)
