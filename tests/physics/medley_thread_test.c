// Scenes that mix every feature at random must come out the same whatever the vectors, the threads and the past of the
// working memory. A feature that is tested alone never shares a vector with another.
#include "base/digest.h"
#include "tests/physics/figure.h"
#include "tests/support/joints.h"
#include "tests/support/scribble.h"

enum { TRIALS = 24, MOST_BODIES = 200, TICKS = 40 };

static float sometimes(random_source *random, float most) {
    return random_one_in(random, 6) ? random_between(random, 0, most) : 0;
}

static bool pass_some(void *context, const carom_contact *contact, carom_mix *mix) {
    (void)context;
    mix->friction /= 2;
    return contact->normal.x < 0.5F;
}

static carom_shape_def any_material(random_source *random) {
    carom_shape_def def = carom_shape_defaults();
    def.density = random_magnitude(random, 0.2F, 20);
    def.friction = random_one_in(random, 6) ? 0 : 0.6F;
    def.restitution = sometimes(random, 1);
    def.surface.rolling_resistance = sometimes(random, 0.3F);
    def.surface.conveyor_speed = sometimes(random, 3);
    def.surface.restitution_falloff = sometimes(random, 0.2F);
    def.surface.kick_speed = random_one_in(random, 20) ? 4 : 0;
    def.surface.one_way.y = random_one_in(random, 30) ? 1 : 0;
    def.is_sensor = random_one_in(random, 30);
    def.flags = random_below(random, 4) | (random_one_in(random, 30) ? (uint32_t)CAROM_CALL_PRE_SOLVE : 0);
    return def;
}

static carom_body add_anything(carom_world *world, random_source *random, carom_body_type type, float spread) {
    carom_body_def def = carom_body_defaults();
    def.type = type;
    def.position = random_xy(random, spread);
    def.angle = random_between(random, -3, 3);
    def.velocity = random_xy(random, type == CAROM_DYNAMIC && random_one_in(random, 10) ? 60 : 3);
    def.angular_velocity = random_between(random, -3, 3);
    def.linear_damping = sometimes(random, 2);
    def.angular_damping = sometimes(random, 2);
    def.flags = random_one_in(random, 10) ? random_below(random, 8) : 0;
    const carom_body body = carom_body_create(world, &def);
    specimen sample;
    const uint32_t kinds = type == CAROM_DYNAMIC ? DYNAMIC_KINDS : FIGURE_KINDS - 1;
    make_specimen(&sample, random_one_in(random, 2) ? 0 : random_below(random, kinds), random);
    const carom_shape_def material = any_material(random);
    carom_shape_create(world, body, sample.geometry, &material);
    return body;
}

static void add_field(carom_world *world, random_source *random, float spread) {
    carom_field_def def = carom_field_defaults();
    def.region = carom_box(random_xy(random, spread), 2 * spread, spread);
    def.flow = random_xy(random, 3);
    def.pull = sometimes(random, 30);
    def.drag = sometimes(random, 3);
    def.form_drag = random_one_in(random, 2) ? 1 : 0;
    def.fluid_density = random_one_in(random, 2) ? 3 : 0;
    carom_field_create(world, &def);
}

static void build_medley(carom_world *world, random_source *random) {
    const uint32_t count = (uint32_t)random_magnitude(random, 4, MOST_BODIES);
    const float spread = random_between(random, 1, 2) * sqrtf((float)count);
    const carom_shape_def ground = any_material(random);
    const float width = random_one_in(random, 2) ? 1000 : 4 * spread;
    carom_shape_create(world, carom_world_ground(world), carom_box(xy(0, -spread - 1), width, 2), &ground);
    for (uint32_t i = 0; i < count / 6; i++)
        add_anything(world, random, random_one_in(random, 4) ? CAROM_KINEMATIC : CAROM_STATIC, spread);
    for (uint32_t i = random_below(random, 3); i; i--) add_field(world, random, spread);
    for (uint32_t i = 0; i < count; i++) {
        const carom_body body = add_anything(world, random, CAROM_DYNAMIC, spread);
        if (!random_one_in(random, 6)) continue;
        const carom_body partner = add_anything(world, random, CAROM_DYNAMIC, spread);
        const carom_vec2 at = carom_body_position(world, body);
        carom_body_set_position(world, partner, xy(at.x + 1.5F, at.y));
        const carom_joint joint =
            (random_one_in(random, 3) ? add_weld : add_hinge)(world, body, partner, xy(at.x + 0.7F, at.y));
        if (random_one_in(random, 3)) carom_joint_set_break_threshold(world, joint, CAROM_LINEAR, 300);
    }
}

static uint64_t digest_events(const carom_world *world, uint64_t digest) {
    const carom_events events = carom_world_events(world);
    for (const carom_event *event = events.items; event < events.items + events.count; event++) {
        digest = digest_bits(digest_bits(digest_bits(digest, event->type), event->a.shape.id), event->b.shape.id);
        digest = digest_float(digest_vec2(digest, event->point), event->impulse);
    }
    return digest;
}

// A `restless` one carries on in a clone half-way, with scribbles in its working memory.
static uint64_t play_medley(uint64_t seed, carom_simd simd, int32_t threads, bool restless) {
    random_source random = {seed};
    carom_world_def def = carom_world_defaults();
    def.simd = simd;
    def.thread_count = threads;
    // A body may be crushed out of range.
    def.on_error = ignore_error;
    def.pre_solve = pass_some;
    carom_world *world = carom_world_create(&def);
    build_medley(world, &random);
    uint64_t digest = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        if (restless && tick == TICKS / 2) {
            carom_world *original = world;
            world = carom_world_clone(original);
            carom_world_destroy(original);
        }
        if (restless && tick % 10 == 1) scribble_on_spare_memory(world, seed);
        carom_world_step(world, TICK);
        digest = digest_events(world, digest);
    }
    digest = digest_bits(digest, carom_world_hash(world));
    carom_world_destroy(world);
    return digest;
}

START_TEST(a_medley_of_features_gives_the_same_bits_however_it_is_run) {
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        const uint64_t expected = play_medley(trial, CAROM_SIMD_SCALAR, 1, false);
        for (carom_simd simd = CAROM_SIMD_SSE2; simd <= CAROM_SIMD_AVX512; simd++)
            if (carom_simd_supported(simd))
                REQUIRE(play_medley(trial, simd, 1, false) == expected, "trial %d differs with set %d", (int)trial,
                        simd);
        REQUIRE(play_medley(trial, CAROM_SIMD_AUTO, 2, true) == expected, "trial %d differs in a clone", (int)trial);
    }
}
END_TEST

TEST_PROGRAM(a_medley_of_features_gives_the_same_bits_however_it_is_run)
