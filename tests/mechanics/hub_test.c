// Many joints or contacts on one body.
#include "tests/mechanics/rig.h"

enum { MOST_LIMBS = 40 };

typedef enum limb_kind { HINGED, WELDED, ON_A_ROD, LIMB_KINDS } limb_kind;

static carom_joint attach(carom_world *world, limb_kind kind, carom_body hub, carom_body limb) {
    const carom_vec2 place = carom_body_position(world, limb);
    if (kind != ON_A_ROD) return (kind == HINGED ? add_hinge : add_weld)(world, hub, limb, times(place, 0.3F));
    carom_distance_def rod = carom_distance_defaults();
    rod.body_a = hub;
    rod.body_b = limb;
    rod.anchor_b = place;
    return carom_distance_create(world, &rod);
}

// The hub is the first of `bodies`, at the origin. Its limbs fan out below it, and pass through each other.
static void add_star(carom_world *world, limb_kind kind, int limbs, float hub_density, carom_body *bodies) {
    carom_shape_def stuff = plain();
    stuff.filter.group = -1;
    for (int i = limbs; i >= 0; i--) {
        stuff.density = i ? 1 : hub_density;
        bodies[i] =
            add_dynamic(world, polar(i ? 1 : 0, -1 - (float)i / (float)limbs), vec(0, 0), block(0.4F, 0.2F), stuff);
    }
    for (int i = 1; i <= limbs; i++) attach(world, kind, bodies[0], bodies[i]);
}

static void require_calm_after_a_nudge(carom_world *world, const carom_body *bodies, int limbs) {
    carom_body_set_velocity(world, bodies[1], vec(0.001F, 0.001F));
    const double energy = energy_of(world, bodies, limbs + 1);
    for (int i = 0; i < 120; i++) {
        run(world, 1);
        REQUIRE(energy_of(world, bodies, limbs + 1) < 2 * energy, "%d limbs gain energy in step %d", limbs, i);
    }
}

START_TEST(a_star_that_is_nudged_gains_no_energy) {
    random_source random = {1};
    for (int trial = 0; trial < 45; trial++) {
        carom_world *world = make_world(0, 1);
        carom_body bodies[MOST_LIMBS + 1];
        const int limbs = 5 + (int)random_below(&random, MOST_LIMBS - 4);
        add_star(world, (limb_kind)(trial % LIMB_KINDS), limbs, random_magnitude(&random, 0.3F, 10), bodies);
        require_calm_after_a_nudge(world, bodies, limbs);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_heavy_hub_that_is_made_light_stays_calm) {
    carom_world *world = make_world(0, 1);
    carom_body bodies[17];
    add_star(world, WELDED, 16, 1e4F, bodies);
    run(world, 5);
    carom_body_set_mass(world, bodies[0], 0.05F, 0.001F, vec(0, 0));
    require_calm_after_a_nudge(world, bodies, 16);
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_chandelier_hangs_with_its_whole_weight) {
    carom_world *world = make_world(GRAVITY, 1);
    carom_body bodies[25];
    add_star(world, ON_A_ROD, 24, 1, bodies);
    const carom_joint hook = add_hinge(world, (carom_body){0}, bodies[0], vec(0, 0));
    for (int i = 1; i <= 24; i++) carom_body_set_damping(world, bodies[i], CAROM_LINEAR, 4);
    run(world, 300);
    const float weight = 25 * GRAVITY * carom_body_mass(world, bodies[0]);
    REQUIRE_NEAR(carom_joint_force(world, hook).y, weight, 0.01F * weight);
    for (int i = 1; i <= 24; i++) REQUIRE_NEAR(carom_body_position(world, bodies[i]).y, -1, 0.01);
    carom_world_destroy(world);
}
END_TEST

START_TEST(pinions_that_are_geared_up_from_one_wheel_gain_no_energy) {
    enum { PINIONS = 12 };
    carom_world *world = make_world(0, 1);
    carom_body bodies[PINIONS + 1];
    carom_gear_def gear = carom_gear_defaults();
    gear.ratio = -3;
    for (int i = 0; i <= PINIONS; i++) {
        gear.body_b = bodies[i] = add_dynamic(world, vec(3 * (float)i, 0), vec(0, 0), disc(i ? 0.7F : 1), plain());
        gear.body_a = bodies[0];
        if (i) carom_gear_create(world, &gear);
    }
    carom_body_set_angular_velocity(world, bodies[2], 0.001F);
    require_calm_after_a_nudge(world, bodies, PINIONS);
    carom_world_destroy(world);
}
END_TEST

START_TEST(four_heavy_beams_on_a_light_pin_gain_no_energy) {
    for (int limbs = 3; limbs <= 4; limbs++) {
        carom_world *world = make_world(0, 1);
        carom_body bodies[5];
        add_star(world, HINGED, limbs, 0.03F, bodies);
        require_calm_after_a_nudge(world, bodies, limbs);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(heavy_crates_on_a_light_plank_fall_asleep) {
    for (int count = 8; count <= 16; count += 4) {
        carom_world *world = make_sleepy_world();
        add_floor(world, plain());
        const float length = 0.6F * (float)count;
        const carom_body plank = add_dynamic(world, vec(length / 2, 0.1F), vec(0, 0), block(length, 0.2F), plain());
        carom_shape_def heavy = plain();
        heavy.density = 20 * carom_body_mass(world, plank);
        for (int i = 0; i < count; i++)
            add_dynamic(world, vec(0.3F + 0.6F * (float)i, 0.45F), vec(0, 0), block(0.5F, 0.5F), heavy);
        run(world, 600);
        REQUIRE(carom_body_asleep(world, plank), "%d crates keep it awake", count);
        carom_world_destroy(world);
    }
}
END_TEST

// A star, a loaded plank and a stack that is struck, which share their batches.
static uint64_t hash_of_splits(carom_simd simd) {
    carom_world_def def = rig_defaults();
    def.simd = simd;
    carom_world *world = carom_world_create(&def);
    carom_body bodies[13];
    add_star(world, WELDED, 12, 1, bodies);
    add_fixed(world, carom_box(vec(0, -3), 100, 2), plain());
    carom_shape_def heavy = plain();
    heavy.density = 50;
    add_dynamic(world, vec(10, -1.9F), vec(0, 0), block(8, 0.2F), plain());
    for (int i = 0; i < 12; i++) {
        add_dynamic(world, vec(6.5F + 0.6F * (float)i, -1.55F), vec(0, 0), block(0.5F, 0.5F), heavy);
        add_dynamic(world, vec(-10, (float)i - 1.5F), vec(0, 0), block(2, 1), plain());
    }
    add_dynamic(world, vec(-10, 12), vec(0, 0), block(2, 1), heavy);
    run(world, 120);
    const uint64_t hash = carom_world_hash(world);
    carom_world_destroy(world);
    return hash;
}

START_TEST(split_masses_give_the_same_bits_at_every_vector_width) {
    const uint64_t expected = hash_of_splits(CAROM_SIMD_SCALAR);
    for (carom_simd simd = CAROM_SIMD_SSE2; simd <= CAROM_SIMD_AVX512; simd++)
        if (carom_simd_supported(simd)) ck_assert_uint_eq(hash_of_splits(simd), expected);
}
END_TEST

TEST_PROGRAM(split_masses_give_the_same_bits_at_every_vector_width,
             pinions_that_are_geared_up_from_one_wheel_gain_no_energy, four_heavy_beams_on_a_light_pin_gain_no_energy,
             heavy_crates_on_a_light_plank_fall_asleep, a_star_that_is_nudged_gains_no_energy,
             a_heavy_hub_that_is_made_light_stays_calm, a_chandelier_hangs_with_its_whole_weight)
