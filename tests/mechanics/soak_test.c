// Seeded shots of every shape on a closed table of thin walls, arcs, pegs and flippers. CAROM_SOAK_SHOTS sets how many.
#include "tests/mechanics/rig.h"

#include <stdlib.h>

enum { DEFAULT_SHOTS = 6000, SHOTS_AT_ONCE = 4, STEPS_TO_A_SHOT = 6, ROUNDS_TO_A_TABLE = 50 };

#define HALF_WIDTH 0.25F
#define DEPTH 0.5F
#define FLIPPER_Y (-0.38F)

typedef struct table {
    carom_world *world;
    carom_joint flippers[2];
    carom_body spinner;
} table;

static carom_joint add_flipper(carom_world *world, float side) {
    carom_vec2 pivot = vec(0.11F * side, FLIPPER_Y);
    carom_geometry bat = carom_tapered_capsule(vec(0, 0), 0.0116F, vec(-0.07F * side, -0.03F), 0.007F);
    carom_shape_def rubber = material(0.8F, 0.7F);
    rubber.density = 45;
    carom_hinge_def def = hinge_at((carom_body){0}, add_body(world, CAROM_DYNAMIC, pivot, 0, bat, rubber), pivot);
    def.limit = side < 0 ? (carom_limit){true, 0, 1} : (carom_limit){true, -1, 0};
    return carom_hinge_create(world, &def);
}

// A half circle on top of a rectangle, from separate shapes of no thickness or of 2 mm.
static table make_closed_table(random_source *random) {
    carom_world *world = make_world(0.75F, TABLE_UNIT);
    float friction = random_between(random, 0, 0.5F);
    carom_shape_def wall = material(friction, random_below(random, 2) ? 0 : 0.4F);
    float thickness = random_below(random, 2) ? 0 : 0.002F;
    const carom_vec2 corners[] = {{-HALF_WIDTH, 0}, {-HALF_WIDTH, -DEPTH}, {HALF_WIDTH, -DEPTH}, {HALF_WIDTH, 0}};
    add_fixed(world, carom_arc(vec(0, 0), HALF_WIDTH, 0, TURN / 2, thickness), wall);
    if (random_below(random, 2))
        add_fixed(world, carom_rounded(carom_chain(corners, 4, false), thickness / 2), wall);
    else
        for (int i = 0; i < 3; i++) add_fixed(world, carom_capsule(corners[i], corners[i + 1], thickness / 2), wall);
    add_fixed(world, carom_arc(vec(0, 0.1F), 0.05F, random_between(random, 0, TURN), 3, 0.002F), wall);
    add_fixed(world, carom_circle(vec(-0.15F, -0.15F), 0.004F), material(0.8F, 0.9F));
    add_fixed(world, carom_box(vec(0.15F, -0.15F), 0.03F, 0.0025F), wall);
    carom_geometry blade = carom_capsule(vec(-0.035F, 0), vec(0.035F, 0), 0.003F);
    table made = {world, {{0}, {0}}, add_body(world, CAROM_KINEMATIC, vec(0, -0.15F), 0, blade, wall)};
    made.flippers[0] = add_flipper(world, -1);
    made.flippers[1] = add_flipper(world, 1);
    return made;
}

static bool is_on_table(carom_vec2 at) {
    return at.y > 0 ? size_of(at) < HALF_WIDTH : fabsf(at.x) < HALF_WIDTH && at.y > -DEPTH;
}

static carom_body fire(carom_world *world, random_source *random) {
    carom_vec2 at;
    do {
        at.x = random_between(random, -HALF_WIDTH, HALF_WIDTH);
        at.y = random_between(random, -DEPTH, HALF_WIDTH);
    } while (!is_on_table(at) || carom_world_overlap_shape(world, carom_circle(at, BALL_RADIUS), NULL, NULL, 0));
    carom_vec2 points[8];
    carom_geometry geometry = random_geometry(random, random_between(random, 0.015F, 2 * BALL_RADIUS), points);
    carom_shape_def steel = material(0.2F, random_between(random, 0, 0.9F));
    steel.density = 140;
    carom_body shot = add_body(world, CAROM_DYNAMIC, at, random_between(random, 0, TURN), geometry, steel);
    float speed = random_between(random, 1, 25);
    carom_body_set_velocity(world, shot, polar(speed, random_between(random, 0, TURN)));
    carom_body_set_angular_velocity(world, shot, random_between(random, -100, 100));
    return shot;
}

static void play_round(const table *game, random_source *random, long first_shot) {
    carom_body shots[SHOTS_AT_ONCE];
    for (int i = 0; i < SHOTS_AT_ONCE; i++) shots[i] = fire(game->world, random);
    carom_body_set_angular_velocity(game->world, game->spinner, random_between(random, -60, 60));
    for (int step = 0; step < STEPS_TO_A_SHOT; step++) {
        carom_motor coil = {true, random_between(random, -60, 60), 0.5F};
        carom_joint_set_motor(game->world, game->flippers[step % 2], CAROM_ANGULAR, coil);
        run(game->world, 1);
        for (int i = 0; i < SHOTS_AT_ONCE; i++) {
            carom_vec2 center = carom_body_local_center(game->world, shots[i]);
            REQUIRE(is_on_table(carom_body_world_point(game->world, shots[i], center)), "shot %ld was lost",
                    first_shot + i);
        }
    }
    for (int i = 0; i < SHOTS_AT_ONCE; i++) carom_body_destroy(game->world, shots[i]);
}

static long setting(const char *name, long fallback) {
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : fallback;
}

START_TEST(no_shot_leaves_a_closed_table) {
    long shot = setting("CAROM_SOAK_FIRST", 0);
    for (long end = shot + setting("CAROM_SOAK_SHOTS", DEFAULT_SHOTS); shot < end;) {
        random_source random = {(uint64_t)shot};
        table game = make_closed_table(&random);
        for (int round = 0; round < ROUNDS_TO_A_TABLE; round++, shot += SHOTS_AT_ONCE) play_round(&game, &random, shot);
        carom_world_destroy(game.world);
    }
}
END_TEST

TEST_PROGRAM(no_shot_leaves_a_closed_table)
