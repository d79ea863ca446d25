#include "tests/physics/yard.h"
#include <pthread.h>

typedef struct survey {
    const carom_world *world;
    double total;
} survey;

static void *take_survey(void *context) {
    survey *own = context;
    random_source random = {1};
    for (int i = 0; i < 2000; i++) {
        carom_vec2 point = random_xy(&random, 20);
        carom_vec2 delta = random_xy(&random, 20);
        carom_hit hit;
        carom_proximity nearest;
        carom_world_cast_ray(own->world, point, delta, NULL, &hit);
        own->total += hit.fraction;
        carom_world_cast_shape(own->world, carom_box(point, 1, 1), delta, NULL, &hit);
        carom_world_nearest(own->world, point, 100, NULL, &nearest);
        own->total += hit.fraction + nearest.distance;
        own->total += carom_world_cast_ray_all(own->world, point, delta, NULL, &hit, 1);
        own->total += carom_world_overlap_shape(own->world, carom_circle(point, 3), NULL, NULL, 0);
        own->total += carom_body_contacts(own->world, nearest.body, NULL, 0);
    }
    return NULL;
}

START_TEST(threads_that_query_together_get_the_answers_of_one) {
    enum { THREADS = 4 };
    random_source random = {2};
    carom_world *world = open_yard(10);
    const carom_vec2 ell[] = {{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}};
    for (int i = 0; i < 150; i++) {
        add_prop(world, (carom_body_type)(i % 3), random_xy(&random, 20), carom_polygon(ell, 6), NULL);
        if (i == 120) run_ticks(world, 40); // the rest are new since the last step
    }
    survey alone = {world, 0};
    take_survey(&alone);
    ck_assert(alone.total > 2000);
    survey together[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        together[i] = (survey){world, 0};
        ck_assert_int_eq(pthread_create(&threads[i], NULL, take_survey, &together[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        REQUIRE_NEAR(together[i].total, alone.total, 0);
    }
    carom_world_destroy(world);
}

TEST_PROGRAM(threads_that_query_together_get_the_answers_of_one)
