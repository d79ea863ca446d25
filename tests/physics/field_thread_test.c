// Fields find their bodies by boxes, and act on many at once. None of that may show in what a body feels.
#include "physics/fields/fields.h"
#include "tests/physics/yard.h"

enum { KINDS_OF_REGION = 8, KINDS_OF_BODY = 5 };

static carom_geometry random_region(random_source *random, uint32_t kind, vec2 at) {
    static const vec2 ELL[] = {{-9, -9}, {9, -9}, {9, 0}, {0, 0}, {0, 9}, {-9, 9}};
    static const vec2 AXES[] = {{0, 1}, {0, -1}, {1, 0}, {-1, 0}};
    const float size = random_between(random, 0.3F, 8);
    const vec2 along = random_xy(random, 9);
    carom_geometry ell = carom_polygon(ELL, COUNT_OF(ELL));
    ell.offset = at;
    ell.angle = size;
    const carom_geometry kinds[KINDS_OF_REGION] = {carom_circle(at, size),
                                                   carom_box(at, 2 * size, 9),
                                                   carom_rounded(carom_box(at, 9, size), 1),
                                                   carom_capsule(at, add(at, along), size),
                                                   carom_tapered_capsule(at, size, add(at, along), 1),
                                                   ell,
                                                   carom_half_plane(at, along),
                                                   carom_half_plane(at, AXES[random_below(random, COUNT_OF(AXES))])};
    return kinds[kind % KINDS_OF_REGION];
}

// They are fast, and pass through each other. Some have a second shape of another category, or a sensor.
static carom_body add_random_body(carom_world *world, random_source *random, vec2 at) {
    carom_shape_def def = carom_shape_defaults();
    def.filter.mask = 0;
    def.filter.category = 1 + random_below(random, 3);
    const uint32_t kind = random_below(random, KINDS_OF_BODY);
    const carom_geometry geometry = kind % 2 ? carom_circle(xy(0, 0), 0.4F) : carom_box(xy(0, 0), 4, 0.3F);
    const carom_body body = add_prop(world, CAROM_DYNAMIC, at, geometry, &def).body;
    def.filter.category = 2;
    def.is_sensor = kind == 3;
    if (kind >= 3) carom_shape_create(world, body, carom_circle(xy(1, 1), 0.5F), &def);
    carom_body_set_angle(world, body, random_between(random, -PI, PI));
    carom_body_set_velocity(world, body, random_xy(random, kind ? 60 : 0.1F));
    carom_body_set_angular_velocity(world, body, random_between(random, -60, 60));
    return body;
}

// The sum of each field's gravity times the share that it covers, with no box consulted.
static vec2 gravity_by_brute_force(const carom_world *world, uint32_t row) {
    const body_row velocity = world->state.velocities.items[row];
    posed_body body = {world, body_in_row(world, row), world->state.poses.items[row]};
    body.pose.center = displace(body.pose.center, scale(velocity.linear, TICK / 2));
    body.pose.rotation = advance_rotation(body.pose.rotation, velocity.angular * TICK / 2);
    vec2 sum = {0, 0};
    for (uint32_t i = 0; i < world->state.fields.count; i++) {
        const field_record *field = field_at(world, i);
        const float share = crm_body_coverage(&body, field).covered.area / crm_whole_body(&body).area;
        sum = add_scaled(sum, field->effect.gravity, share);
    }
    return sum;
}

START_TEST(each_body_feels_the_fields_that_brute_force_finds) {
    enum { BODIES = 150 };
    static const uint32_t FIELD_COUNTS[] = {1, 1, 2, 5, 20, 60, 120};
    random_source random = {7};
    for (uint32_t trial = 0; trial < KINDS_OF_REGION * COUNT_OF(FIELD_COUNTS); trial++) {
        carom_world *world = open_yard(0);
        const vec2 middle = trial % 3 ? xy(0, 0) : xy(30000, -20000);
        for (uint32_t i = 0; i < FIELD_COUNTS[trial % COUNT_OF(FIELD_COUNTS)]; i++) {
            carom_field_def def = carom_field_defaults();
            def.region = random_region(&random, trial + i, add(middle, random_xy(&random, 12)));
            def.gravity = random_xy(&random, 60);
            def.mask = 1 + random_below(&random, 3);
            carom_field_create(world, &def);
        }
        for (int i = 0; i < BODIES; i++) add_random_body(world, &random, add(middle, random_xy(&random, 18)));
        for (int tick = 0; tick < 2; tick++) {
            const uint32_t first = rows_of(world, LIST_DYNAMIC_AWAKE, LIST_DYNAMIC_AWAKE).begin;
            const body_row *velocities = world->state.velocities.items + first;
            vec2 expected[BODIES];
            for (uint32_t i = 0; i < BODIES; i++)
                expected[i] = add_scaled(velocities[i].linear, gravity_by_brute_force(world, first + i), TICK);
            run_ticks(world, 1);
            for (uint32_t i = 0; i < BODIES; i++) REQUIRE_NEAR(length(sub(velocities[i].linear, expected[i])), 0, 1e-4);
        }
        carom_world_destroy(world);
    }
}

START_TEST(a_field_adds_work_only_for_the_bodies_that_it_reaches) {
    enum { SIDE = 30 };
    const carom_geometry regions[] = {carom_circle(xy(-50, -50), 2), carom_circle(xy(500, 500), 2),
                                      carom_half_plane(xy(0, -10), xy(0, 1)), carom_circle(xy(30, 30), 1)};
    uint64_t work[COUNT_OF(regions) + 1];
    for (size_t count = 0; count <= COUNT_OF(regions); count++) {
        carom_world *world = open_yard(0);
        carom_field_def def = carom_field_defaults();
        for (size_t i = 0; i < count; i++) {
            def.region = regions[i];
            carom_field_create(world, &def);
        }
        for (int row = 0; row < SIDE; row++)
            for (int i = 0; i < SIDE; i++) add_ball(world, xy(3 * (float)i, 3 * (float)row), 0.4F, NULL);
        run_ticks(world, 3);
        work[count] = carom_world_stats(world).work;
        carom_world_destroy(world);
    }
    ck_assert_uint_eq(work[3], work[0]);
    ck_assert_uint_eq(work[4], work[0] + 2); // one ball is looked at, and one field acts on it
}

// Every law at once, on enough bodies to share out. Some hang from others, and so take on added mass.
static uint64_t hash_after_a_storm(uint32_t field_count, carom_simd simd, int32_t thread_count) {
    carom_world_def world_def = yard_def(10, NULL);
    world_def.simd = simd;
    world_def.thread_count = thread_count;
    carom_world *world = carom_world_create(&world_def);
    random_source random = {11};
    for (uint32_t i = 0; i < field_count; i++) {
        carom_field_def def = carom_field_defaults();
        def.region = random_region(&random, i, random_xy(&random, 30));
        def.flow = def.pull_center = random_xy(&random, 10);
        def.pull = (float)(i % 2);
        def.drag = def.angular_drag = (float)(i % 3);
        def.form_drag = i % 4 == 1 ? 0.1F : 0;
        def.fluid_density = i % 5 == 1 ? 2 : 0;
        def.replaces_gravity = i % 7 == 2;
        carom_field_create(world, &def);
    }
    carom_distance_def rod = carom_distance_defaults();
    for (int i = 0; i < 1300; i++) {
        rod.body_a = rod.body_b;
        rod.anchor_a = rod.anchor_b;
        rod.anchor_b = random_xy(&random, 40);
        rod.body_b = add_random_body(world, &random, rod.anchor_b);
        if (i % 10 == 1) carom_distance_create(world, &rod);
    }
    run_ticks(world, 4);
    const uint64_t hash = carom_world_hash(world);
    carom_world_destroy(world);
    return hash;
}

START_TEST(fields_give_the_same_bits_at_any_width_and_on_any_threads) {
    static const carom_simd WIDTHS[] = {CAROM_SIMD_SSE2, CAROM_SIMD_AVX2, CAROM_SIMD_AVX512, CAROM_SIMD_NEON};
    for (uint32_t field_count = 6; field_count < 60; field_count *= 3) {
        const uint64_t expected = hash_after_a_storm(field_count, CAROM_SIMD_SCALAR, 1);
        ck_assert_uint_eq(hash_after_a_storm(field_count, CAROM_SIMD_AUTO, 3), expected);
        for (size_t i = 0; i < COUNT_OF(WIDTHS); i++)
            if (carom_simd_supported(WIDTHS[i]))
                ck_assert_uint_eq(hash_after_a_storm(field_count, WIDTHS[i], 1), expected);
    }
}

TEST_PROGRAM(each_body_feels_the_fields_that_brute_force_finds, a_field_adds_work_only_for_the_bodies_that_it_reaches,
             fields_give_the_same_bits_at_any_width_and_on_any_threads)
