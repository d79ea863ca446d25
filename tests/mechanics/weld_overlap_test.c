// Bodies that touch or overlap while welds, by way of other bodies, hold them together.
#include "tests/mechanics/rig.h"

enum { MOST_BLOCKS = 4 };

#define SIDE 0.6F

// A row of blocks, each welded to a plank below them and not to the next.
typedef struct raft {
    carom_world *world;
    int count; // of bodies, the first of which is the plank
    carom_body bodies[1 + MOST_BLOCKS];
    carom_joint welds[MOST_BLOCKS];
} raft;

static raft make_raft(carom_world *world, int blocks, float overlap, float spin) {
    raft made = {.world = world, .count = 1 + blocks};
    const carom_vec2 middle = vec(0, 3);
    made.bodies[0] = add_dynamic(world, middle, vec(0, 0), block(2, 0.4F), plain());
    for (int i = 0; i < blocks; i++) {
        const carom_vec2 arm = vec(((float)i - 0.4F * (float)blocks) * (SIDE - overlap), 0.6F + 0.04F * (float)i);
        const carom_geometry shape = i == 1 ? carom_capsule(vec(0, -0.1F), vec(0, 0.1F), SIDE / 2) : block(SIDE, SIDE);
        const carom_body added = add_dynamic(world, plus(middle, arm), times(vec(-arm.y, arm.x), spin), shape, plain());
        const carom_vec2 anchor = plus(middle, vec(arm.x, 0.2F));
        made.bodies[1 + i] = added;
        made.welds[i] =
            i % 2 ? add_weld(world, added, made.bodies[0], anchor) : add_weld(world, made.bodies[0], added, anchor);
    }
    for (int i = 0; i < made.count; i++) carom_body_set_angular_velocity(world, made.bodies[i], spin);
    return made;
}

// About the plank's centre, in the frame of the whole.
static double angular_momentum(const raft *subject) {
    const carom_world *world = subject->world;
    carom_vec2 momentum = {0, 0};
    float mass = 0;
    for (int i = 0; i < subject->count; i++) {
        const float own = carom_body_mass(world, subject->bodies[i]);
        momentum = plus(momentum, times(carom_body_velocity(world, subject->bodies[i]), own));
        mass += own;
    }
    double sum = 0;
    for (int i = 0; i < subject->count; i++) {
        const carom_body body = subject->bodies[i];
        const carom_vec2 arm = minus(carom_body_position(world, body), carom_body_position(world, subject->bodies[0]));
        const carom_vec2 velocity = minus(carom_body_velocity(world, body), times(momentum, 1 / mass));
        sum += (double)(carom_body_mass(world, body) * (arm.x * velocity.y - arm.y * velocity.x) +
                        carom_body_inertia(world, body) * carom_body_angular_velocity(world, body));
    }
    return sum;
}

static const float OVERLAPS[] = {0.002F, 0.01F, 0.03F, 0.1F, 0.25F};
enum { OVERLAP_COUNT = sizeof OVERLAPS / sizeof *OVERLAPS };

START_TEST(a_raft_whose_blocks_overlap_keeps_its_spin) {
    for (int trial = 0; trial < 6 * OVERLAP_COUNT; trial++) {
        const raft spun = make_raft(make_world(0, 1), 2 + trial % 3, OVERLAPS[trial / 6], trial % 2 ? 1 : 4);
        const double first = angular_momentum(&spun);
        run(spun.world, 300);
        REQUIRE_NEAR(angular_momentum(&spun) / first, 1, 0.005);
        carom_world_destroy(spun.world);
    }
}
END_TEST

START_TEST(one_whose_blocks_only_touch_spins_with_no_replay) {
    const raft spun = make_raft(make_world(0, 1), MOST_BLOCKS, 0, 4);
    const double first = angular_momentum(&spun);
    for (int i = 0; i < 120; i++) {
        run(spun.world, 1);
        REQUIRE(carom_world_stats(spun.world).impacts == 0, "step %d was replayed", i);
    }
    REQUIRE_NEAR(angular_momentum(&spun) / first, 1, 0.03);
    carom_world_destroy(spun.world);
}
END_TEST

START_TEST(one_that_is_dropped_sleeps) {
    for (int trial = 0; trial < 3 * OVERLAP_COUNT; trial++) {
        const raft dropped = make_raft(make_sleepy_world(), 2 + trial % 3, OVERLAPS[trial / 3], 0.2F);
        add_floor(dropped.world, plain());
        run(dropped.world, 300);
        REQUIRE(carom_world_stats(dropped.world).awake_bodies == 0, "trial %d is awake", trial);
        carom_world_destroy(dropped.world);
    }
}
END_TEST

START_TEST(a_shape_that_is_added_later_stops_pushing_too) {
    const raft spun = make_raft(make_world(0, 1), 2, -0.1F, 1);
    run(spun.world, 5);
    carom_shape_def weightless = plain();
    weightless.density = 0;
    carom_shape_create(spun.world, spun.bodies[1], carom_circle(vec(SIDE / 2, 0), 0.12F), &weightless);
    run(spun.world, 20);
    REQUIRE(carom_world_stats(spun.world).contacts == 0, "it still has a contact");
    carom_world_destroy(spun.world);
}
END_TEST

typedef enum parting { WELD_DESTROYED, WELD_DISABLED, WELD_SPRUNG, PLANK_DESTROYED, PLANK_DISABLED, PARTINGS } parting;

static void part_raft(const raft *subject, parting way) {
    carom_world *world = subject->world;
    if (way == WELD_DESTROYED) carom_joint_destroy(world, subject->welds[0]);
    if (way == WELD_DISABLED) carom_joint_set_enabled(world, subject->welds[0], false);
    if (way == WELD_SPRUNG)
        carom_joint_set_spring(world, subject->welds[0], CAROM_LINEAR, (carom_spring){true, 0.5F, 1, 0});
    if (way == PLANK_DESTROYED) carom_body_destroy(world, subject->bodies[0]);
    if (way == PLANK_DISABLED) carom_body_set_enabled(world, subject->bodies[0], false);
}

START_TEST(blocks_collide_again_as_soon_as_nothing_holds_them) {
    for (int way = 0; way < PARTINGS; way++) {
        const raft held = make_raft(make_world(0, 1), 2, 0.03F, 0);
        run(held.world, 7);
        REQUIRE(carom_world_stats(held.world).contacts == 0, "the blocks push each other");
        part_raft(&held, (parting)way);
        run(held.world, 10);
        const carom_vec2 span =
            minus(carom_body_position(held.world, held.bodies[2]), carom_body_position(held.world, held.bodies[1]));
        REQUIRE(size_of(span) > SIDE - 0.005F, "way %d leaves them %g apart", way, (double)size_of(span));
        carom_world_destroy(held.world);
    }
}
END_TEST

// A clothes peg on its side: the upper jaw is welded to the lower by a small link, which a heavy load bends.
START_TEST(a_frame_that_a_load_bends_shut_rests_on_itself) {
    carom_world *world = make_world(GRAVITY, 1);
    add_floor(world, plain());
    const carom_body lower = add_dynamic(world, vec(2, 0.1F), vec(0, 0), block(4, 0.2F), plain());
    const carom_body link = add_dynamic(world, vec(-0.1F, 0.2F), vec(0, 0), block(0.2F, 0.2F), plain());
    const carom_body upper = add_dynamic(world, vec(2, 0.35F), vec(0, 0), block(4, 0.2F), plain());
    add_weld(world, lower, link, vec(0, 0.1F));
    add_weld(world, link, upper, vec(0, 0.3F));
    carom_shape_def heavy = plain();
    heavy.density = 100;
    const carom_body load = add_dynamic(world, vec(3.5F, 0.7F), vec(0, 0), block(0.5F, 0.5F), heavy);
    run(world, 240);
    const float closed = 0.05F * 3.5F / 4;
    REQUIRE_NEAR(carom_body_position(world, load).y, 0.7F - closed, 0.01);
    carom_world_destroy(world);
}
END_TEST

TEST_PROGRAM(a_raft_whose_blocks_overlap_keeps_its_spin, one_whose_blocks_only_touch_spins_with_no_replay,
             one_that_is_dropped_sleeps, a_shape_that_is_added_later_stops_pushing_too,
             blocks_collide_again_as_soon_as_nothing_holds_them, a_frame_that_a_load_bends_shut_rests_on_itself)
