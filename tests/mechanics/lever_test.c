#include "tests/mechanics/rig.h"
#include "tests/support/scribble.h"

enum { BOXES = 4 };

// Each box reaches out to beside the next, and holds it by a short rod.
static void drop_linked_boxes(carom_world *world, float lever, uint64_t seed, carom_body boxes[BOXES]) {
    random_source random = {seed};
    add_fixed(world, carom_box(vec(0, -1), 2000, 2), plain());
    for (int i = 0; i < BOXES; i++) {
        carom_distance_def rod = carom_distance_defaults();
        rod.anchor_b = vec(lever * (float)i, random_between(&random, 0.5F, 8));
        rod.anchor_a = plus(rod.anchor_b, vec(0.5F, 0.5F));
        rod.body_b = boxes[i] = add_dynamic(world, rod.anchor_b, vec(0, 0), block(1, 1), plain());
        if (i == 0) continue;
        rod.body_a = boxes[i - 1];
        carom_distance_create(world, &rod);
    }
}

START_TEST(short_rods_on_long_levers_gain_no_energy_when_they_land) {
    for (uint64_t trial = 0; trial < 200; trial++) {
        carom_world *world = make_world(GRAVITY, 1);
        carom_body boxes[BOXES];
        drop_linked_boxes(world, (float)(2U << trial % 5), trial / 5, boxes);
        REQUIRE(keeps_energy_under(world, boxes, BOXES, 1.01, 180), "trial %d gains energy", (int)trial);
        carom_world_destroy(world);
    }
}
END_TEST

static const carom_limit BEAD_STOPS = {true, -0.6F, 0.6F};

static void require_no_gain(carom_world *world, const carom_body *bodies, int count, uint64_t trial) {
    REQUIRE(keeps_energy_under(world, bodies, count, 1.01, 60), "trial %d gains energy", (int)trial);
}

START_TEST(a_chain_of_small_beads_gains_no_energy_when_it_is_whipped) {
    enum { BEADS = 30 };
    carom_shape_def ghostly = plain();
    ghostly.filter.group = -1;
    for (uint64_t trial = 0; trial < 100; trial++) {
        random_source random = {trial};
        carom_world *world = make_world(0, 1);
        carom_body beads[BEADS];
        for (int i = 0; i < BEADS; i++) {
            const carom_vec2 velocity = polar(trial % 2 ? 30 : 70, random_between(&random, 0, TURN));
            const float size = random_between(&random, 0.15F, 0.8F);
            beads[i] = add_dynamic(world, vec((float)i, 0), velocity, block(size, size / 3), ghostly);
            if (i > 0) hinge_midway(world, beads[i - 1], beads[i], BEAD_STOPS);
        }
        require_no_gain(world, beads, BEADS, trial);
        carom_world_destroy(world);
    }
}
END_TEST

// Few enough to be replayed, and each hits the walls and the others while its hinge is at or near a stop.
START_TEST(hinged_pairs_of_beads_gain_no_energy_as_they_rattle_in_a_pen) {
    enum { BEADS = 12 };
    for (uint64_t trial = 0; trial < 60; trial++) {
        random_source random = {trial};
        carom_world *world = make_world(0, 1);
        carom_body beads[BEADS];
        add_pen(world, carom_world_ground(world), 8, 8, 1, material(0.4F, 0.9F));
        for (int i = 0; i < BEADS; i++) {
            const int row = i / 4;
            const carom_vec2 place = vec(1.1F * (float)(i % 4) - 1.65F, (float)row - 1);
            const carom_vec2 velocity = polar(40, random_between(&random, 0, TURN));
            const float size = random_between(&random, 0.15F, 0.8F);
            beads[i] = add_dynamic(world, place, velocity, block(size, size / 3), material(0.4F, 0.9F));
            if (i % 2) hinge_midway(world, beads[i - 1], beads[i], BEAD_STOPS);
        }
        require_no_gain(world, beads, BEADS, trial);
        carom_world_destroy(world);
    }
}
END_TEST

// Two bars on a pivot, which tumble into a pen. Returns the second.
static carom_body throw_pinned_bars(carom_world *world, uint64_t seed, bool by_a_rod) {
    random_source random = {seed};
    add_pen(world, carom_world_ground(world), 6, 6, 1, plain());
    carom_distance_def rod = carom_distance_defaults();
    rod.anchor_a = rod.anchor_b = vec(0, 0);
    rod.body_a = add_dynamic(world, vec(-0.5F, 0), polar(8, random_between(&random, 0, TURN)), block(1, 0.2F), plain());
    rod.body_b = add_dynamic(world, vec(0.5F, 0), polar(8, random_between(&random, 0, TURN)), block(1, 0.2F), plain());
    rod.collide_connected = false;
    if (by_a_rod)
        carom_distance_create(world, &rod);
    else
        add_hinge(world, rod.body_a, rod.body_b, vec(0, 0));
    return rod.body_b;
}

// The rod's limit must play no part, since nothing prepares it.
START_TEST(a_rod_of_no_length_moves_exactly_as_a_hinge_does) {
    for (uint64_t trial = 0; trial < 40; trial++) {
        carom_vec2 ends[2];
        for (int by_a_rod = 0; by_a_rod < 2; by_a_rod++) {
            carom_world_def def = rig_defaults();
            def.simd = CAROM_SIMD_SCALAR; // a wider batch would cover the scribbles
            carom_world *world = carom_world_create(&def);
            const carom_body bar = throw_pinned_bars(world, trial, by_a_rod);
            for (uint64_t tick = 0; tick < 200; tick++) {
                // A joint that closes changes speed abruptly, as one that meets a stop does.
                if (tick % 10 == 0)
                    carom_body_set_position(world, bar, plus(carom_body_position(world, bar), vec(0.2F, 0)));
                if (by_a_rod) scribble_on_spare_memory(world, tick);
                run(world, 1);
            }
            ends[by_a_rod] = carom_body_position(world, bar);
            carom_world_destroy(world);
        }
        REQUIRE(ends[0].x == ends[1].x && ends[0].y == ends[1].y, "trial %d differs", (int)trial);
    }
}
END_TEST

TEST_PROGRAM(a_rod_of_no_length_moves_exactly_as_a_hinge_does,
             hinged_pairs_of_beads_gain_no_energy_as_they_rattle_in_a_pen,
             a_chain_of_small_beads_gains_no_energy_when_it_is_whipped,
             short_rods_on_long_levers_gain_no_energy_when_they_land)
