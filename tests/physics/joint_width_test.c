// A vector of joints skips what none of its lanes needs, and does for all what one of them needs. Neither may show.
#include "tests/physics/joint_rig.h"
#include "tests/support/scribble.h"

enum { TRIALS = 600, MOST_BODIES = 24, FRAMES = 8 };

static void set_up_axis(carom_world *world, random_source *random, carom_joint joint, carom_axis axis) {
    const float lower = random_one_in(random, 3) ? 0 : random_between(random, -0.5F, 1);
    const float range = random_one_in(random, 3) ? 0 : random_between(random, 0, 1);
    const float speed = random_between(random, -10, 10), force = random_magnitude(random, 0.1F, 1e4F);
    const float hertz = random_magnitude(random, 0.5F, 100), damping = random_between(random, 0, 2);
    if (random_one_in(random, 4)) carom_joint_set_limit(world, joint, axis, (carom_limit){true, lower, lower + range});
    if (random_one_in(random, 4)) carom_joint_set_motor(world, joint, axis, (carom_motor){true, speed, force});
    if (random_one_in(random, 4)) carom_joint_set_spring(world, joint, axis, (carom_spring){true, hertz, damping, 0});
    if (random_one_in(random, 4))
        carom_joint_set_break_threshold(world, joint, axis, random_magnitude(random, 1, 1e4F));
}

static carom_body add_any_body(carom_world *world, random_source *random) {
    const float size = random_magnitude(random, 0.05F, 2);
    carom_body_def def = carom_body_defaults();
    def.type = random_one_in(random, 8) ? CAROM_KINEMATIC : CAROM_DYNAMIC;
    def.position = random_xy(random, 4);
    def.velocity = random_xy(random, 15);
    def.angular_velocity = random_between(random, -10, 10);
    def.flags = random_one_in(random, 6) ? random_below(random, 8) : 0;
    const carom_body body = carom_body_create(world, &def);
    const vec2 middle = {0, 0};
    carom_shape_create(world, body,
                       random_one_in(random, 3) ? carom_circle(middle, size / 2) : carom_box(middle, size, size / 2),
                       NULL);
    return body;
}

// Its joints are of two kinds, so that they share vectors.
static void build_machines(carom_world *world, random_source *random) {
    carom_joint_kind kinds[2];
    for (int i = 0; i < 2; i++)
        kinds[i] = (carom_joint_kind)(CAROM_HINGE + random_below(random, CAROM_EXCLUSION - CAROM_HINGE));
    const uint32_t count = 2 + random_below(random, MOST_BODIES - 1);
    carom_body bodies[MOST_BODIES];
    for (uint32_t i = 0; i < count; i++) {
        bodies[i] = add_any_body(world, random);
        for (uint32_t joints = 1 + random_one_in(random, 5); joints; joints--) {
            const carom_body partner =
                !i || random_one_in(random, 3) ? (carom_body){0} : bodies[random_below(random, i)];
            const carom_joint joint = add_joint(world, kinds[random_below(random, 2)], partner, bodies[i]);
            set_up_axis(world, random, joint, CAROM_LINEAR);
            set_up_axis(world, random, joint, CAROM_ANGULAR);
        }
    }
}

static uint64_t hash_of_machines(uint64_t seed, carom_simd simd) {
    random_source random = {seed};
    carom_world_def def = joint_world_def(GRAVITY);
    def.simd = simd;
    // Settings that a kind of joint lacks are refused, and absurd machines lose bodies.
    def.on_error = ignore_error;
    carom_world *world = carom_world_create(&def);
    build_machines(world, &random);
    for (int frame = 0; frame < FRAMES; frame++) {
        if (frame == 1) scribble_on_spare_memory(world, simd);
        carom_world_step(world, FRAME);
    }
    const uint64_t hash = carom_world_hash(world);
    carom_world_destroy(world);
    return hash;
}

START_TEST(random_machines_give_the_same_bits_at_every_vector_width) {
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        const uint64_t expected = hash_of_machines(trial, CAROM_SIMD_SCALAR);
        for (carom_simd simd = CAROM_SIMD_SSE2; simd <= CAROM_SIMD_AVX512; simd++)
            if (carom_simd_supported(simd))
                REQUIRE(hash_of_machines(trial, simd) == expected, "trial %d differs with set %d", (int)trial, simd);
    }
}
END_TEST

TEST_PROGRAM(random_machines_give_the_same_bits_at_every_vector_width)
