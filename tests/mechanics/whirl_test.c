// Linkages that whirl or swing with nothing to drive them.
#include "tests/mechanics/rig.h"

typedef enum tie_kind { HINGED, WELDED, BY_A_ROD, TIE_KINDS } tie_kind;

enum { MOST_BODIES = 5 };

static void tie(carom_world *world, tie_kind kind, carom_body a, carom_body b) {
    const carom_vec2 from = carom_body_position(world, a);
    const carom_vec2 to = carom_body_position(world, b);
    if (kind == HINGED) {
        hinge_midway(world, a, b, carom_hinge_defaults().limit);
    } else if (kind == WELDED) {
        add_weld(world, a, b, times(plus(from, to), 0.5F));
    } else {
        carom_distance_def rod = carom_distance_defaults();
        rod.body_a = a;
        rod.body_b = b;
        rod.anchor_a = from;
        rod.anchor_b = to;
        carom_distance_create(world, &rod);
    }
}

// What a straight row has after three seconds of whirling, as a share of the energy that it had once it was taut. Its
// bodies are near enough to each other for the faster ones to be replayed.
static double whirl(tie_kind kind, int count, float spin, uint64_t seed) {
    random_source random = {seed};
    carom_world *world = make_world(0, 1);
    carom_body bodies[MOST_BODIES];
    for (int i = 0; i < count; i++) {
        const float x = 0.62F * ((float)i - (float)(count - 1) / 2);
        carom_shape_def stuff = plain();
        stuff.density = random_magnitude(&random, 0.5F, 4);
        bodies[i] = add_dynamic(world, vec(x, 0), vec(0, spin * x), disc(random_between(&random, 0.2F, 0.29F)), stuff);
        carom_body_set_angular_velocity(world, bodies[i], spin);
        if (i) tie(world, kind, bodies[i - 1], bodies[i]);
    }
    run(world, 30);
    const double first = energy_of(world, bodies, count);
    run(world, 180);
    const double last = energy_of(world, bodies, count);
    carom_world_destroy(world);
    return last / first;
}

// A rod stretches a little while it is replayed, and trades energy with its stretch.
START_TEST(a_whirling_row_keeps_its_energy) {
    for (int trial = 0; trial < 4 * TIE_KINDS; trial++) {
        const tie_kind kind = (tie_kind)(trial % TIE_KINDS);
        for (int count = 2; count <= 4; count++) {
            REQUIRE_NEAR(whirl(kind, count, 20, (uint64_t)trial), 1, kind == BY_A_ROD ? 0.06 : 0.01);
            if (kind != BY_A_ROD) REQUIRE_NEAR(whirl(kind, count, 40, (uint64_t)trial), 1, 0.06);
        }
    }
}
END_TEST

START_TEST(a_mobile_whose_weights_hang_from_a_light_hub_gains_no_energy) {
    carom_shape_def ghostly = plain();
    ghostly.filter.group = -1;
    for (uint64_t trial = 0; trial < 40; trial++) {
        random_source random = {trial};
        carom_world *world = make_world(GRAVITY, 1);
        const carom_body hook = add_body(world, CAROM_STATIC, vec(-1, 3), 0, disc(0.1F), ghostly);
        carom_body bodies[MOST_BODIES] = {add_dynamic(world, vec(0, 3), vec(0, 0), disc(0.2F), ghostly)};
        tie(world, HINGED, hook, bodies[0]);
        for (int i = 1; i < MOST_BODIES; i++) {
            const carom_vec2 place = plus(vec(0, 3), polar(1, random_between(&random, -1.5F, 1.5F)));
            bodies[i] = add_dynamic(world, place, vec(0, 0), disc(random_between(&random, 0.2F, 0.5F)), ghostly);
            tie(world, HINGED, bodies[0], bodies[i]);
        }
        REQUIRE(keeps_energy_under(world, bodies, MOST_BODIES, 1.03, 300), "trial %d gains energy", (int)trial);
        carom_world_destroy(world);
    }
}
END_TEST

// Two jaws on a slider, with a crate or a ball between them, all turning as one. Returns the share of their spin that
// is left after five seconds.
static float spin_kept_by_a_clamp(carom_geometry held, float grip, float spin) {
    carom_world *world = make_world(0, 1);
    carom_body bodies[3];
    for (int i = 0; i < 3; i++) {
        const float x = 0.75F * (float)(i - 1);
        bodies[i] = add_dynamic(world, vec(x, 0), vec(0, spin * x), i == 1 ? held : block(0.5F, 2), plain());
        carom_body_set_angular_velocity(world, bodies[i], spin);
    }
    carom_slider_def screw = carom_slider_defaults();
    screw.body_a = bodies[0];
    screw.body_b = bodies[2];
    screw.anchor = vec(0.75F, 0);
    screw.axis = vec(1, 0);
    screw.motor = (carom_motor){true, -1, grip};
    carom_slider_create(world, &screw);
    run(world, 300);
    const float kept = carom_body_angular_velocity(world, bodies[1]) / spin;
    carom_world_destroy(world);
    return kept;
}

START_TEST(a_clamp_in_free_flight_does_not_spin_itself_up) {
    for (int trial = 0; trial < 12; trial++) {
        const float kept = spin_kept_by_a_clamp(trial % 2 ? disc(0.5F) : block(1, 1), trial < 6 ? 10 : 100,
                                                powf(0.2F, (float)(trial % 3)));
        REQUIRE(kept > 0.95F && kept < 1.005F, "trial %d has %g of its spin", trial, (double)kept);
    }
}
END_TEST

TEST_PROGRAM(a_clamp_in_free_flight_does_not_spin_itself_up, a_whirling_row_keeps_its_energy,
             a_mobile_whose_weights_hang_from_a_light_hub_gains_no_energy)
