#include "tests/physics/yard.h"
#include "tests/support/ration.h"
#include <stdlib.h>
#include <string.h>

enum { CROWD = 200 };

typedef struct entity {
    char tag;
    carom_body body;
    carom_body_def def;
    carom_geometry geometry;
    carom_pose pose, drawn;
    carom_velocity velocity;
    carom_force force;
    carom_ray ray;
    carom_hit hit;
} entity;

#define EACH(crowd, member) &(crowd)->member, sizeof(entity)

// Far enough apart that none meet, so that the order in which they are made cannot matter.
static entity *plan_crowd(void) {
    random_source random = {1};
    entity *crowd = calloc(CROWD, sizeof *crowd);
    for (uint32_t i = 0; i < CROWD; i++) {
        crowd[i].def = carom_body_defaults();
        crowd[i].def.type = (carom_body_type)(i % 3);
        crowd[i].def.position = xy(20 * (float)i, 0);
        crowd[i].def.angle = random_between(&random, -3, 3);
        crowd[i].def.velocity = random_xy(&random, 1);
        crowd[i].def.enabled = i % 7 != 0;
        crowd[i].def.user_data = i;
        crowd[i].geometry = i % 2 ? carom_circle(xy(0.5F, 0), 1) : carom_box(xy(0, 0.25F), 1, 2);
        if (i % 3) crowd[i].velocity = (carom_velocity){random_xy(&random, 2), 1};
        crowd[i].force = (carom_force){random_xy(&random, 9), 2};
        crowd[i].ray = (carom_ray){xy(20 * (float)i, 9), xy(random_between(&random, -5, 5), -20)};
    }
    return crowd;
}

static carom_status create_crowd(carom_world *world, entity *crowd) {
    return carom_bodies_create(world, CROWD, EACH(crowd, def), EACH(crowd, geometry), NULL, 0, EACH(crowd, body));
}

static void require_same(const void *bulk, const void *single, size_t size) {
    REQUIRE(memcmp(bulk, single, size) == 0, "a bulk call and a single one disagree");
}

START_TEST(bulk_calls_do_what_loops_of_single_calls_do) {
    entity *crowd = plan_crowd();
    carom_world *bulk = open_yard(1);
    carom_world *single = open_yard(1);
    create_crowd(bulk, crowd);
    carom_bodies_set_velocities(bulk, CROWD / 2, EACH(crowd, body), EACH(crowd, velocity));
    carom_bodies_apply_forces(bulk, CROWD, EACH(crowd, body), EACH(crowd, force));
    carom_bodies_set_enabled(bulk, 20, EACH(crowd, body), true);
    for (int i = 0; i < CROWD; i++) {
        carom_body body = carom_body_create(single, &crowd[i].def);
        REQUIRE(body.id == crowd[i].body.id, "the handles differ");
        carom_shape_create(single, body, crowd[i].geometry, NULL);
        if (i < CROWD / 2) carom_body_set_velocity(single, body, crowd[i].velocity.linear);
        if (i < CROWD / 2) carom_body_set_angular_velocity(single, body, crowd[i].velocity.angular);
        carom_body_apply_force(single, body, crowd[i].force.linear);
        carom_body_apply_torque(single, body, crowd[i].force.torque);
        if (i < 20) carom_body_set_enabled(single, body, true);
    }
    carom_world_advance(bulk, 0.06F, NULL);
    carom_world_advance(single, 0.06F, NULL);
    carom_bodies_poses(bulk, CROWD, EACH(crowd, body), EACH(crowd, pose));
    carom_bodies_interpolated_poses(bulk, CROWD, EACH(crowd, body), EACH(crowd, drawn));
    carom_bodies_velocities(bulk, CROWD, EACH(crowd, body), EACH(crowd, velocity));
    int32_t hits = carom_world_cast_rays(bulk, CROWD, EACH(crowd, ray), NULL, EACH(crowd, hit));
    ck_assert(hits > CROWD / 4 && hits < CROWD);
    for (const entity *item = crowd; item < crowd + CROWD; item++) {
        carom_pose poses[] = {carom_body_pose(single, item->body), carom_body_interpolated_pose(single, item->body)};
        carom_velocity velocity = {carom_body_velocity(single, item->body),
                                   carom_body_angular_velocity(single, item->body)};
        carom_hit hit;
        hits -= carom_world_cast_ray(single, item->ray.origin, item->ray.delta, NULL, &hit);
        require_same(&item->pose, &poses[0], sizeof item->pose);
        require_same(&item->drawn, &poses[1], sizeof item->drawn);
        require_same(&item->velocity, &velocity, sizeof velocity);
        REQUIRE(hit.shape.id == item->hit.shape.id && hit.fraction == item->hit.fraction, "the hits differ");
    }
    ck_assert_int_eq(hits, 0);
    carom_world_destroy(bulk);
    carom_world_destroy(single);
    free(crowd);
}

START_TEST(many_rays_in_a_large_level_each_get_their_own_hit) {
    enum { RAYS = 20000 };
    random_source random = {2};
    error_log log = {0};
    carom_world_def def = yard_def(0, &log);
    carom_world *world = carom_world_create(&def);
    for (int i = 0; i < 5000; i++) add_block(world, CAROM_STATIC, random_xy(&random, 150), 1, 1, NULL);
    carom_ray *rays = calloc(RAYS, sizeof *rays);
    carom_hit *hits = calloc(RAYS, sizeof *hits);
    for (int fan = 0; fan < 2; fan++) {
        for (int i = 0; i < RAYS; i++) {
            rays[i].origin = random_xy(&random, fan ? 0 : 150);
            rays[i].delta = random_xy(&random, 30);
        }
        rays[17000].origin.x = NAN;
        log.count = 0;
        int32_t total = carom_world_cast_rays(world, RAYS, rays, sizeof *rays, NULL, hits, sizeof *hits);
        ck_assert(total > RAYS / 4 && log.count == 1 && strstr(log.message, "item 17000"));
        for (int i = 0; i < RAYS; i++) {
            carom_hit hit;
            total -= carom_world_cast_ray(world, rays[i].origin, rays[i].delta, NULL, &hit);
            REQUIRE(hit.shape.id == hits[i].shape.id && hit.fraction == hits[i].fraction, "ray %d differs", i);
        }
        ck_assert_int_eq(total, 0);
    }
    free(rays);
    free(hits);
    carom_world_destroy(world);
}

START_TEST(a_stride_of_zero_repeats_an_input) {
    carom_world *world = open_yard(0);
    carom_geometry box = carom_box(xy(0, 0), 2, 3);
    carom_shape_def dense = carom_shape_defaults();
    dense.density = 5;
    carom_body bodies[4];
    carom_bodies_create(world, 2, NULL, 0, &box, 0, &dense, 0, bodies, sizeof *bodies);
    carom_bodies_create(world, 2, NULL, 0, NULL, 0, NULL, 0, bodies + 2, sizeof *bodies);
    carom_bodies_set_velocities(world, 4, bodies, sizeof *bodies, &(carom_velocity){{7, 0}, 0}, 0);
    for (int i = 0; i < 4; i++) {
        REQUIRE_NEAR(carom_body_mass(world, bodies[i]), i < 2 ? 30 : 1, 1e-4);
        REQUIRE_NEAR(carom_body_velocity(world, bodies[i]).x, 7, 0);
    }
    ck_assert_int_eq(carom_bodies_poses(world, 0, NULL, 0, NULL, 0), CAROM_OK);
    carom_world_destroy(world);
}

START_TEST(one_bad_item_is_named_and_stops_them_all) {
    error_log log = {0};
    carom_world_def def = yard_def(0, &log);
    carom_world *world = carom_world_create(&def);
    entity *crowd = plan_crowd();
    create_crowd(world, crowd);
    uint64_t hash = carom_world_hash(world);
    entity *bad = &crowd[122];
    const entity good = *bad;
    for (int mistake = 0; mistake < 10; mistake++) {
        if (mistake == 0) bad->def.angle = NAN;
        if (mistake == 1) bad->def.size = 0;
        if (mistake == 2) bad->geometry = carom_circle(xy(0, 0), -1);
        if (mistake == 3) bad->geometry = carom_half_plane(xy(0, 0), xy(0, 1)); // on a dynamic body
        if (mistake == 4) bad->velocity.angular = INFINITY;
        if (mistake == 5) bad->body = crowd[0].body; // which is static
        if (mistake == 6) bad->force.linear.y = NAN;
        if (mistake == 7) bad->body.id <<= 1;
        if (mistake == 8) bad->body = carom_world_ground(world);
        if (mistake == 9) bad->ray.delta.x = 2e30F;
        if (mistake < 4) create_crowd(world, crowd);
        if (mistake / 2 == 2) carom_bodies_set_velocities(world, CROWD, EACH(crowd, body), EACH(crowd, velocity));
        if (mistake / 2 == 3) carom_bodies_apply_forces(world, CROWD, EACH(crowd, body), EACH(crowd, force));
        if (mistake == 8) carom_bodies_set_enabled(world, CROWD, EACH(crowd, body), false);
        if (mistake == 9) carom_world_cast_rays(world, CROWD, EACH(crowd, ray), NULL, EACH(crowd, hit));
        REQUIRE(log.count == mistake + 1 && strstr(log.message, "item 122"), "mistake %d: %s", mistake, log.message);
        ck_assert(carom_world_hash(world) == hash && carom_world_bodies(world, NULL, 0) == CROWD);
        *bad = good;
    }
    carom_body_destroy(world, bad->body);
    bad->pose.angle = 1;
    ck_assert_int_eq(carom_bodies_poses(world, CROWD, EACH(crowd, body), EACH(crowd, pose)), CAROM_ERROR_HANDLE);
    ck_assert(bad->pose.angle == 0 && bad[1].pose.angle != 0);
    carom_world_destroy(world);
    free(crowd);
}

START_TEST(creation_that_runs_out_of_memory_leaves_no_body) {
    entity *crowd = plan_crowd();
    carom_status status = CAROM_ERROR_MEMORY;
    for (int allowed = 0; status != CAROM_OK; allowed++) {
        error_log log = {0};
        ration memory = UNLIMITED;
        carom_world_def def = yard_def(0, &log);
        def.allocator = rationed(&memory);
        carom_world *world = carom_world_create(&def);
        memory.left = allowed;
        status = create_crowd(world, crowd);
        REQUIRE(status == (log.count ? CAROM_ERROR_MEMORY : CAROM_OK), "%s", log.message);
        REQUIRE(carom_world_stats(world).shapes == (status ? 0 : CROWD), "shapes are left");
        REQUIRE(carom_world_bodies(world, NULL, 0) == (status ? 0 : CROWD), "bodies are left");
        REQUIRE((crowd[0].body.id == 0) == (status != CAROM_OK), "a handle is left");
        memory.left = -1;
        REQUIRE(carom_world_step(world, TICK) == CAROM_OK, "it cannot step");
        carom_world_destroy(world);
    }
    free(crowd);
}

TEST_PROGRAM(many_rays_in_a_large_level_each_get_their_own_hit, bulk_calls_do_what_loops_of_single_calls_do,
             a_stride_of_zero_repeats_an_input, one_bad_item_is_named_and_stops_them_all,
             creation_that_runs_out_of_memory_leaves_no_body)
