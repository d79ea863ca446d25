// The vector sweeps of a ball, in one lane.
#include "narrowphase/ball_lanes.h"
#include "tests/narrowphase/specimen.h"
#include "tests/support/suite.h"

enum { TRIALS = 6000, SAMPLES = 400 };

#define TOLERANCE 2e-4F
#define ROUNDING 2e-5

typedef struct shot {
    specimen target; // at the origin
    wide_obstacle core;
    wide_throw path;
    float radius;
} shot;

static wide_vec2 lane_of(vec2 a) { return (wide_vec2){a.x, a.y}; }

static void aim_shot(random_source *random, uint32_t trial, bool bends, shot *own) {
    own->target = moved_to(random_specimen(random, (specimen_form)(trial % (FORM_ROUNDED + 1)), 1), 0, 0, 0);
    const piece shape = placed(&own->target).piece;
    const vec2 start = random_xy(random, 3);
    const vec2 motion = scale(sub(random_xy(random, 1.5F), start), random_between(random, -0.2F, 1.3F));
    const vec2 bend = bends ? random_xy(random, 0.05F) : (vec2){0, 0};
    own->radius = random_magnitude(random, 0.01F, 0.5F);
    own->path = (wide_throw){lane_of(start), lane_of(motion), lane_of(bend), shape.radius + own->radius};
    if (shape.count) load_obstacle(&(wide_piece){.vertices = {shape.vertices}, .counts = {shape.count}}, &own->core);
}

static dvec2 place_at(const shot *own, double time) {
    const wide_throw *path = &own->path;
    const double sag = time * (time - 1);
    return (dvec2){(double)path->start.x + (double)path->motion.x * time + (double)path->bend.x * sag,
                   (double)path->start.y + (double)path->motion.y * time + (double)path->bend.y * sag};
}

static double gap_at(const shot *own, double time) {
    return true_point_distance(&own->target, place_at(own, time)) - (double)own->radius;
}

static double least_gap_until(const shot *own, double end) {
    double least = INFINITY;
    for (int i = 0; i <= SAMPLES; i++) least = fmin(least, gap_at(own, end * i / SAMPLES));
    return least;
}

static double gap_along(const shot *own, double time, wide_vec2 normal) {
    const dvec2 way = {normal.x, normal.y};
    return dvec_dot(place_at(own, time), way) - true_extent(&own->target, way) - (double)own->radius;
}

START_TEST(the_line_past_an_obstacle_leaves_as_much_room_as_brute_force_finds) {
    random_source random = {1};
    uint32_t clear = 0;
    for (uint32_t trial = 0; trial < TRIALS; trial++) {
        shot own;
        aim_shot(&random, trial, false, &own);
        const wide_divide line =
            own.target.kind == PIECE_CIRCLE ? pass_ball(&own.path) : pass_polygon(&own.path, &own.core);
        const double sampled = least_gap_until(&own, 1);
        const double stride = (double)wide2_length(own.path.motion) / SAMPLES;
        if (line.least_gap <= 0) {
            REQUIRE(sampled < stride, "trial %u passes %g clear", trial, sampled);
            continue;
        }
        clear++;
        REQUIRE_NEAR(line.least_gap, sampled - stride / 2, stride / 2 + ROUNDING);
        REQUIRE_NEAR(wide2_length(line.normal), 1, 1e-6);
        REQUIRE_NEAR(line.first_gap, gap_along(&own, 0, line.normal), ROUNDING);
    }
    ck_assert_uint_gt(clear, TRIALS / 4);
}
END_TEST

START_TEST(a_ball_meets_an_obstacle_where_it_first_touches_unless_it_grazes) {
    random_source random = {2};
    uint32_t hits = 0;
    uint32_t met = 0;
    for (uint32_t trial = 0; trial < TRIALS; trial++) {
        shot own;
        aim_shot(&random, trial, trial % 5 > 1, &own);
        if (gap_at(&own, 0) < (double)TOLERANCE) continue;
        const wide_arrival at = own.target.kind == PIECE_CIRCLE ? meet_ball(&own.path, TOLERANCE)
                                                                : meet_polygon(&own.path, &own.core, TOLERANCE);
        hits += least_gap_until(&own, 1) < 0;
        if (!at.met) continue;
        met++;
        REQUIRE(least_gap_until(&own, at.time) > -ROUNDING, "trial %u has gone through", trial);
        REQUIRE_NEAR(gap_at(&own, at.time), TOLERANCE / 4, (double)TOLERANCE / 4 + ROUNDING);
        REQUIRE_NEAR(at.gap, gap_at(&own, at.time), ROUNDING);
        REQUIRE_NEAR(gap_along(&own, at.time, at.normal), at.gap, ROUNDING);
    }
    REQUIRE(hits > TRIALS / 8 && 10 * met > 9 * hits, "%u of %u hits are found", met, hits);
}
END_TEST

TEST_PROGRAM(the_line_past_an_obstacle_leaves_as_much_room_as_brute_force_finds,
             a_ball_meets_an_obstacle_where_it_first_touches_unless_it_grazes)
