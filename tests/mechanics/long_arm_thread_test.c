// Tiny bodies on long arms, under pulls that would swing them faster than a sub-step can follow.
#include "tests/mechanics/rig.h"

// Too many for the replay to take whole, so that their joints are left to the sub-steps.
enum { BODIES = 8 };

typedef enum tie_kind { HINGED, STOPPED, WELDED, SLIDING, TIE_KINDS } tie_kind;

static void tie(carom_world *world, tie_kind kind, carom_body a, carom_body b, carom_vec2 anchor) {
    const carom_limit stops = {kind != HINGED, -0.3F, 0.3F};
    if (kind == WELDED) {
        add_weld(world, a, b, anchor);
    } else if (kind == SLIDING) {
        carom_slider_def slider = carom_slider_defaults();
        slider.body_a = a;
        slider.body_b = b;
        slider.anchor = anchor;
        slider.limit = stops;
        carom_slider_create(world, &slider);
    } else {
        carom_hinge_def hinge = hinge_at(a, b, anchor);
        hinge.limit = stops;
        carom_hinge_create(world, &hinge);
    }
}

// A row of weights and beads by turns, a metre or two apart, on its way to the floor. Returns the first weight.
static carom_body throw_beads(carom_world *world, uint64_t seed, carom_vec2 place, carom_body *bodies, int count) {
    random_source random = {seed};
    carom_shape_def ghostly = plain();
    ghostly.filter.group = -1;
    const carom_vec2 velocity = vec(0, -random_between(&random, 10, 30));
    for (int i = 0; i < count; i++) {
        const carom_vec2 before = place;
        const float reach = random_between(&random, 1, 2);
        place = plus(place, polar(reach, random_between(&random, 0, TURN)));
        bodies[i] = add_dynamic(world, place, velocity, disc(i % 2 ? 0.04F : 0.5F), ghostly);
        const carom_vec2 aside = polar(0.4F, random_between(&random, 0, TURN));
        const tie_kind kind = (tie_kind)random_below(&random, TIE_KINDS);
        if (i) tie(world, kind, bodies[i - 1], bodies[i], plus(times(plus(before, place), 0.5F), aside));
    }
    return bodies[0];
}

static void add_wide_floor(carom_world *world) { add_fixed(world, carom_box(vec(0, -5), 4000, 10), plain()); }

static bool beads_gain_energy(uint64_t seed, int count) {
    carom_world *world = make_world(GRAVITY, 1);
    add_wide_floor(world);
    carom_body bodies[BODIES];
    throw_beads(world, seed, vec(0, 15), bodies, count);
    const bool gains = !keeps_energy_under(world, bodies, count, 1.01, 100);
    carom_world_destroy(world);
    return gains;
}

START_TEST(beads_between_weights_gain_no_energy_when_they_are_thrown_at_the_floor) {
    for (uint64_t trial = 0; trial < 400; trial++)
        REQUIRE(!beads_gain_energy(trial, BODIES), "trial %d gains energy", (int)trial);
}
END_TEST

START_TEST(nor_do_rows_that_are_short_enough_to_be_replayed) {
    for (uint64_t trial = 0; trial < 120; trial++)
        for (int count = 2; count <= 6; count++)
            REQUIRE(!beads_gain_energy(trial, count), "trial %d of %d gains energy", (int)trial, count);
}
END_TEST

// Its pull is enough to raise its inertia. It starts with no spin, so its joint has to jerk it round at once.
START_TEST(a_bead_that_whirls_on_a_long_arm_keeps_its_energy) {
    for (int speed = 30; speed <= 60; speed += 10) {
        carom_world *world = make_world(0, 1);
        const carom_body bead = add_dynamic(world, vec(1, 0), vec(0, (float)speed), disc(0.04F), plain());
        add_hinge(world, (carom_body){0}, bead, vec(0, 0));
        const double energy = energy_of(world, &bead, 1);
        run(world, 120);
        REQUIRE_NEAR(energy_of(world, &bead, 1) / energy, 1, 0.03);
        carom_world_destroy(world);
    }
}
END_TEST

// Apart they share groups, in ways that depend on the threads. Slack ropes make them one island, which threads share.
static uint64_t hash_of_beads(int rows, bool are_roped, carom_simd simd, int threads) {
    carom_world_def def = rig_defaults();
    def.simd = simd;
    def.thread_count = threads;
    carom_world *world = carom_world_create(&def);
    add_wide_floor(world);
    carom_distance_def rope = carom_distance_defaults();
    rope.limit = (carom_limit){true, 0, 100};
    for (int i = 0; i < rows; i++) {
        carom_body bodies[BODIES];
        rope.body_b = throw_beads(world, (uint64_t)i, vec(3 * (float)i, 15), bodies, BODIES);
        rope.anchor_b = carom_body_position(world, rope.body_b);
        if (are_roped && i) carom_distance_create(world, &rope);
        rope.body_a = rope.body_b;
        rope.anchor_a = rope.anchor_b;
    }
    run(world, 35);
    const uint64_t hash = carom_world_hash(world);
    carom_world_destroy(world);
    return hash;
}

START_TEST(raised_inertias_give_the_same_bits_at_every_vector_width_and_thread_count) {
    for (int are_roped = 0; are_roped < 2; are_roped++) {
        const int rows = are_roped ? 400 : 120;
        const uint64_t expected = hash_of_beads(rows, are_roped, CAROM_SIMD_SCALAR, 1);
        for (carom_simd simd = CAROM_SIMD_SSE2; simd <= CAROM_SIMD_AVX512; simd++)
            if (carom_simd_supported(simd)) ck_assert_uint_eq(hash_of_beads(rows, are_roped, simd, 1), expected);
        ck_assert_uint_eq(hash_of_beads(rows, are_roped, CAROM_SIMD_AUTO, 3), expected);
    }
}
END_TEST

TEST_PROGRAM(beads_between_weights_gain_no_energy_when_they_are_thrown_at_the_floor,
             nor_do_rows_that_are_short_enough_to_be_replayed, a_bead_that_whirls_on_a_long_arm_keeps_its_energy,
             raised_inertias_give_the_same_bits_at_every_vector_width_and_thread_count)
