// A step measures few of its pairs, and trusts a bound on the gap of the rest.
#include "physics/contacts/contact_rules.h"
#include "physics/pairs/pairs.h"
#include "tests/mechanics/rig.h"

enum { SIDE = 12, STEPS = 240 };

#define ROUNDING 1e-4F

// Every third place has an obstacle.
static carom_world *make_thicket(uint64_t seed, float restitution) {
    random_source random = {seed};
    carom_world *world = make_world(seed % 2 ? GRAVITY : 0, 1);
    const carom_shape_def surface = material(0.3F, restitution);
    add_pen(world, carom_world_ground(world), 1.5F * SIDE, 1.5F * SIDE, 1, surface);
    for (int i = 0; i < SIDE * SIDE; i++) {
        carom_vec2 points[8];
        const int row = i / SIDE;
        const carom_vec2 place = times(vec((float)(i % SIDE) - 5.5F, (float)row - 5.5F), 1.4F);
        const carom_geometry geometry = random_geometry(&random, 1, points);
        const bool moves = (i + row) % 3;
        const carom_body body = add_body(world, moves ? CAROM_DYNAMIC : CAROM_STATIC, place,
                                         random_between(&random, 0, TURN), geometry, surface);
        if (!moves) continue;
        carom_body_set_velocity(world, body, random_xy(&random, 8));
        carom_body_set_angular_velocity(world, body, random_between(&random, -20, 20));
    }
    return world;
}

// What the next step will take it to be.
static float trusted_gap(const carom_world *world, const part_pair *pair) {
    const body_row a = world->state.motions.items[pair->row_a];
    const body_row b = world->state.motions.items[pair->row_b];
    return pair->gap - dot(sub(a.linear, b.linear), pair->axis) - (pair->drift == CIRCLED ? 0 : a.spare + b.spare);
}

// Returns how many are CIRCLED.
static int check_gaps(const carom_world *world) {
    int circled = 0;
    for (uint32_t i = 0; i < world->state.tally.awake_pairs; i++) {
        const part_pair *pair = &world->state.pairs.items[i];
        if (pair->pair_class == PAIR_OTHER || (pair->flags & (PAIR_SOLID | PAIR_STALE | PAIR_AWKWARD))) continue;
        const body_pose a = pose_of_part(world, part_at(world, pair->a));
        const body_pose b = pose_of_part(world, part_at(world, pair->b));
        const float gap = crm_gap_along(world, pair, (const body_pose *const[]){&a, &b}, pair->axis);
        // Bounces and manifolds tell surfaces apart only to the touching distance.
        const float allowance = pair->drift == CIRCLED ? ROUNDING : ROUNDING + world->scale.touch;
        REQUIRE(trusted_gap(world, pair) <= gap + allowance, "a gap of %g is taken for %g", (double)gap,
                (double)trusted_gap(world, pair));
        circled += pair->drift == CIRCLED;
    }
    return circled;
}

START_TEST(no_pair_is_nearer_than_its_bound_says_however_its_bodies_spin_and_bounce) {
    int circled = 0;
    for (uint64_t seed = 0; seed < 6; seed++) {
        carom_world *world = make_thicket(seed, seed < 4 ? 0.9F : 0);
        for (int i = 0; i < STEPS; i++) {
            run(world, 1);
            circled += check_gaps(world);
        }
        carom_world_destroy(world);
    }
    ck_assert_int_gt(circled, 10 * STEPS);
}
END_TEST

TEST_PROGRAM(no_pair_is_nearer_than_its_bound_says_however_its_bodies_spin_and_bounce)
