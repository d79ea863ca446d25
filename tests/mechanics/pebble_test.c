// A pebble that lands on a structure adds its own blow to the joints' loads, and no more.
#include "tests/mechanics/rig.h"

typedef enum structure_kind { BEAM, LAMP, BRIDGE, STRUCTURE_KIND_COUNT } structure_kind;

enum { MOST_LINKS = 15, TRIALS = 12 * STRUCTURE_KIND_COUNT };

#define PEBBLE_RADIUS 0.05F
#define THICKNESS 0.2F
// As a multiple of the load at rest.
#define STRENGTH 1.5F

typedef struct structure {
    carom_body links[MOST_LINKS];
    carom_joint joints[MOST_LINKS + 1];
    int link_count, joint_count;
    carom_body target; // lies level, or nearly
} structure;

// Of the way from one end of a link to the other.
static float heading_of(structure_kind kind, int link, int count) {
    if (kind == BRIDGE) return 0.5F * (float)(2 * link + 1 - count) / (float)count;
    return kind == LAMP ? -TURN / 4 : 0;
}

// Links a metre long, from the origin. A lamp's last one hangs by its middle, and is the heaviest.
static structure build(carom_world *world, structure_kind kind, int count) {
    structure made = {.link_count = count};
    carom_body last = {0};
    carom_vec2 end = vec(0, 0);
    for (int i = 0; i < count; i++) {
        const float heading = heading_of(kind, i, count);
        const bool is_shade = kind == LAMP && i == count - 1;
        carom_shape_def stuff = plain();
        stuff.density = is_shade ? 4 : 1;
        const carom_body link = add_body(world, CAROM_DYNAMIC, plus(end, polar(0.5F, heading)), is_shade ? 0 : heading,
                                         block(1, THICKNESS), stuff);
        made.joints[made.joint_count++] = (kind == BEAM ? add_weld : add_hinge)(world, last, link, end);
        made.links[i] = last = link;
        end = plus(end, polar(1, heading));
    }
    if (kind == BRIDGE) made.joints[made.joint_count++] = add_hinge(world, (carom_body){0}, last, end);
    made.target = kind == BRIDGE ? made.links[count / 2] : last;
    return made;
}

static void damp(carom_world *world, const structure *made, float damping) {
    for (int i = 0; i < made->link_count; i++) {
        carom_body_set_damping(world, made->links[i], CAROM_LINEAR, damping);
        carom_body_set_damping(world, made->links[i], CAROM_ANGULAR, damping);
    }
}

// Each joint is also given the strength to stop the pebble by itself within a sub-step.
static void drop_pebble(int trial, int count) {
    random_source random = {(uint64_t)trial};
    carom_world *world = random_below(&random, 2) ? make_sleepy_world() : make_world(GRAVITY, 1);
    const structure made = build(world, (structure_kind)(trial % STRUCTURE_KIND_COUNT), count);
    damp(world, &made, 3);
    run(world, 360);
    damp(world, &made, 0);

    const float height = random_between(&random, 0.02F, 0.3F);
    const carom_vec2 place = carom_body_world_point(world, made.target, vec(0.3F, THICKNESS / 2 + PEBBLE_RADIUS));
    carom_shape_def stone = plain();
    stone.density = random_magnitude(&random, 0.01F, 0.1F);
    const carom_body pebble = add_dynamic(world, plus(place, vec(0, height)), vec(0, 0), disc(PEBBLE_RADIUS), stone);
    const float blow = 240 * carom_body_mass(world, pebble) * sqrtf(2 * GRAVITY * height);
    for (int i = 0; i < made.joint_count; i++) {
        const carom_joint joint = made.joints[i];
        const float force = STRENGTH * size_of(carom_joint_force(world, joint)) + blow;
        const float torque = STRENGTH * fabsf(carom_joint_torque(world, joint)) + blow * (float)count;
        carom_joint_set_break_threshold(world, joint, CAROM_LINEAR, force);
        carom_joint_set_break_threshold(world, joint, CAROM_ANGULAR, torque);
    }
    run(world, 90);
    for (int i = 0; i < made.joint_count; i++)
        REQUIRE(carom_joint_enabled(world, made.joints[i]), "trial %d breaks joint %d", trial, i);
    carom_world_destroy(world);
}

START_TEST(a_pebble_does_not_break_a_long_beam_chain_or_bridge) {
    for (int trial = 0; trial < TRIALS; trial++)
        drop_pebble(trial, trial % STRUCTURE_KIND_COUNT == BEAM ? 7 : MOST_LINKS);
}
END_TEST

// These are small enough for the landing to be replayed with all their joints.
START_TEST(a_pebble_does_not_break_a_short_beam_chain_or_bridge) {
    for (int trial = 0; trial < TRIALS; trial++) drop_pebble(trial, 4 + trial % 2);
}
END_TEST

// A bead weighs under 1% of a link, and there are nine of those or more.
static void hang_beads(int trial) {
    random_source random = {(uint64_t)trial};
    carom_world *world = trial % 2 ? make_sleepy_world() : make_world(GRAVITY, 1);
    const structure made = build(world, BRIDGE, 9 + (int)random_below(&random, MOST_LINKS - 8));
    damp(world, &made, 3);
    run(world, 360);
    for (int i = 0; i < made.joint_count; i++)
        carom_joint_set_break_threshold(world, made.joints[i], CAROM_LINEAR,
                                        STRENGTH * size_of(carom_joint_force(world, made.joints[i])));
    carom_shape_def glass = plain();
    glass.density = random_magnitude(&random, 0.02F, 0.1F);
    carom_body last = made.target;
    for (int i = 0; i <= trial % 3; i++) {
        const carom_vec2 above = carom_body_position(world, last);
        const carom_body bead = add_dynamic(world, plus(above, vec(0, -0.2F)), vec(0, 0), disc(PEBBLE_RADIUS), glass);
        add_hinge(world, last, bead, plus(above, vec(0, -0.1F)));
        last = bead;
    }
    run(world, 120);
    for (int i = 0; i < made.joint_count; i++)
        REQUIRE(carom_joint_enabled(world, made.joints[i]), "trial %d breaks joint %d", trial, i);
    carom_world_destroy(world);
}

START_TEST(beads_that_are_hung_on_a_bridge_do_not_break_it_awake_or_asleep) {
    for (int trial = 0; trial < TRIALS; trial++) hang_beads(trial);
}
END_TEST

TEST_PROGRAM(beads_that_are_hung_on_a_bridge_do_not_break_it_awake_or_asleep,
             a_pebble_does_not_break_a_short_beam_chain_or_bridge, a_pebble_does_not_break_a_long_beam_chain_or_bridge)
