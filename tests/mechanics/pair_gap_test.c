// A pair that is apart only has its gap counted down, by how far its bodies have moved along its axis. That must never
// overstate it, whatever normal a seam or a window has given its contact.
#include "narrowphase/distance.h"
#include "physics/shapes/parts.h"
#include "tests/mechanics/rig.h"

enum { EDGES = 200, BODIES = 30 };

static float true_distance(const carom_world *world, const part_pair *pair) {
    const body_pose a = pose_of_part(world, part_at(world, pair->a));
    const body_pose b = pose_of_part(world, part_at(world, pair->b));
    part_meeting meeting;
    if (!crm_parts_meet(world, pair->a, &a, pair->b, &b, 2, &meeting)) return INFINITY;
    return crm_distance(&meeting.pieces.a, &meeting.pieces.b).distance;
}

// Returns how many pairs with the level had an axis to go by.
static uint32_t check_gaps(const carom_world *world) {
    const world_state *state = &world->state;
    uint32_t with_axes = 0;
    for (const part_pair *pair = state->pairs.items; pair < state->pairs.items + state->tally.awake_pairs; pair++) {
        if ((pair->flags & (PAIR_SOLID | PAIR_STALE | PAIR_AWKWARD)) != PAIR_AWKWARD) continue;
        const body_row a = state->motions.items[pair->row_a];
        const body_row b = state->motions.items[pair->row_b];
        const vec2 closing = sub(a.linear, b.linear);
        const bool has_axis = length_squared(pair->axis) > 0;
        const float least = pair->gap - (has_axis ? dot(closing, pair->axis) : length(closing)) - (a.spare + b.spare);
        REQUIRE(least <= max_float(true_distance(world, pair), 0) + world->scale.touch, "a gap is overstated");
        with_axes += has_axis;
    }
    return with_axes;
}

static void add_rough_ground(carom_world *world, random_source *random, bool is_tiled) {
    carom_vec2 points[EDGES + 1];
    for (int i = 0; i <= EDGES; i++) {
        const float x = 0.2F * (float)i - 20;
        points[i] = vec(x, 0.02F * x * x + 0.4F * sinf(x) + random_between(random, 0, 0.03F));
        if (is_tiled) add_fixed(world, carom_box(vec(x, 0.1F * floorf(10 * points[i].y) - 1), 0.2F, 2), plain());
    }
    if (!is_tiled) add_fixed(world, carom_chain(points, EDGES + 1, false), plain());
    add_fixed(world, carom_box(vec(0, -1), 1000, 2), plain());
}

START_TEST(the_gap_of_a_pair_at_a_seam_never_exceeds_its_distance) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        random_source random = {seed};
        carom_world *world = make_world(GRAVITY, 1);
        add_rough_ground(world, &random, seed % 2);
        for (int i = 0; i < BODIES; i++) {
            carom_vec2 points[8];
            const carom_geometry shape = random_geometry(&random, 0.9F, points);
            add_dynamic(world, vec((float)i - 15, 7), vec(random_between(&random, -6, 6), 0), shape, material(0.2F, 0));
        }
        uint32_t with_axes = 0;
        for (int step = 0; step < 300; step++) {
            run(world, 1);
            with_axes += check_gaps(world);
        }
        ck_assert_uint_gt(with_axes, 1000);
        carom_world_destroy(world);
    }
}
END_TEST

TEST_PROGRAM(the_gap_of_a_pair_at_a_seam_never_exceeds_its_distance)
