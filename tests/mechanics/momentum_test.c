// Nothing outside pushes these bodies along x, so their momentum along it holds, however their impacts are replayed.
#include "tests/mechanics/rig.h"

enum { TRIALS = 120, MOST_BODIES = 6 };

typedef struct gathering {
    carom_world *world;
    random_source random;
    carom_shape_def surface;
    carom_body bodies[MOST_BODIES];
    int count;
} gathering;

static carom_body join(gathering *group, carom_vec2 position, carom_vec2 velocity, carom_geometry geometry) {
    group->surface.density = random_between(&group->random, 0.5F, 4);
    return group->bodies[group->count++] = add_dynamic(group->world, position, velocity, geometry, group->surface);
}

static void join_at_random(gathering *group, carom_vec2 position, carom_vec2 velocity) {
    carom_vec2 points[8];
    const carom_body body = join(group, position, velocity, random_geometry(&group->random, 0.6F, points));
    carom_body_set_angle(group->world, body, random_between(&group->random, 0, TURN));
}

static void add_chain(gathering *group, carom_vec2 foot, float speed) {
    for (int i = 0; i < 3; i++) {
        const carom_body link = join(group, plus(foot, vec(0, 0.6F * (float)i)), vec(speed, 0), block(0.15F, 0.6F));
        if (i) hinge_midway(group->world, group->bodies[group->count - 2], link, (carom_limit){0});
    }
}

static double momentum_of(const gathering *group) {
    double sum = 0;
    for (int i = 0; i < group->count; i++)
        sum += (double)(carom_body_mass(group->world, group->bodies[i]) *
                        carom_body_velocity(group->world, group->bodies[i]).x);
    return sum;
}

// Trials take turns at a floor with no friction, at friction between the bodies, and at short steps.
static void require_momentum_kept(void (*build)(gathering *group, float speed)) {
    for (int trial = 0; trial < TRIALS; trial++) {
        gathering group = {.world = make_world(trial & 1 ? GRAVITY : 0, 1),
                           .random = {(uint64_t)trial},
                           .surface = material(trial & 2 ? 0.5F : 0, 0)};
        if (trial & 1) add_floor(group.world, material(0, 0));
        const int steps_to_a_frame = trial & 4 ? 4 : 1;
        const float speed = random_between(&group.random, 1, 8);
        build(&group, speed);
        const double first = momentum_of(&group);
        const double allowed = 0.003 * (double)(speed * carom_body_mass(group.world, group.bodies[0]));
        for (int i = 0; i < 40 * steps_to_a_frame; i++) {
            carom_world_step(group.world, DT / (float)steps_to_a_frame);
            const double change = momentum_of(&group) - first;
            REQUIRE(fabs(change) < allowed, "trial %d is off by %g kg m/s at step %d", trial, change, i);
        }
        carom_world_destroy(group.world);
    }
}

static void throw_at_a_chain(gathering *group, float speed) {
    join_at_random(group, vec(random_between(&group->random, -0.9F, -0.7F), 0.8F), vec(speed, 0));
    add_chain(group, vec(0, 0.3F), 0);
}

static void throw_a_chain_at_another(gathering *group, float speed) {
    add_chain(group, vec(random_between(&group->random, -0.6F, -0.4F), 0.55F), speed);
    add_chain(group, vec(0, 0.4F), 0);
}

static void throw_six_together(gathering *group, float speed) {
    for (int i = 0; i < MOST_BODIES; i++)
        join_at_random(group, vec(0.7F * (float)(i % 3), i < 3 ? 0.4F : 1.1F),
                       vec(speed * (float)(1 - i % 3), random_between(&group->random, -1, 1)));
}

START_TEST(a_body_that_hits_a_chain_gives_it_the_momentum_that_it_loses) { require_momentum_kept(throw_at_a_chain); }
END_TEST

START_TEST(two_chains_that_collide_keep_their_momentum) { require_momentum_kept(throw_a_chain_at_another); }
END_TEST

START_TEST(loose_bodies_that_pile_into_each_other_keep_their_momentum) { require_momentum_kept(throw_six_together); }
END_TEST

TEST_PROGRAM(a_body_that_hits_a_chain_gives_it_the_momentum_that_it_loses, two_chains_that_collide_keep_their_momentum,
             loose_bodies_that_pile_into_each_other_keep_their_momentum)
