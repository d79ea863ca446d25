// A crate that lands on a corner swings down, and the other end of its side slaps the ground.
#include "tests/mechanics/rig.h"

typedef enum setting { ON_A_FLOOR, ON_TILES, ON_A_CHAIN, IN_FOUR_PARTS, SETTING_COUNT } setting;

static void add_ground(carom_world *world, setting kind) {
    if (kind == ON_TILES) {
        for (int i = -6; i <= 6; i++) add_fixed(world, carom_box(vec((float)i, -0.5F), 1, 1), plain());
    } else if (kind == ON_A_CHAIN) {
        carom_vec2 points[25];
        for (int i = 0; i < 25; i++) points[i] = vec(6 - 0.5F * (float)i, 0);
        add_fixed(world, carom_chain(points, 25, false), plain());
    } else {
        add_floor(world, plain());
    }
}

static carom_body add_crate(carom_world *world, setting kind, carom_vec2 place) {
    if (kind != IN_FOUR_PARTS) return add_dynamic(world, place, vec(0, 0), block(1, 1), plain());
    carom_body_def def = carom_body_defaults();
    def.position = place;
    const carom_body crate = carom_body_create(world, &def);
    for (int i = 0; i < 4; i++)
        carom_shape_create(world, crate, carom_box(vec(i % 2 ? 0.25F : -0.25F, i / 2 ? 0.25F : -0.25F), 0.5F, 0.5F),
                           NULL);
    return crate;
}

static carom_vec2 end_of_throw(setting kind, random_source random) {
    carom_world *world = make_world(GRAVITY, 1);
    add_ground(world, kind);
    const carom_body crate = add_crate(world, kind, plus(vec(0, 2), random_xy(&random, 1)));
    carom_body_set_velocity(world, crate, plus(vec(0, -3), random_xy(&random, 3)));
    carom_body_set_angular_velocity(world, crate, random_between(&random, -5, 5));
    run(world, 75);
    const carom_vec2 place = carom_body_position(world, crate);
    carom_world_destroy(world);
    return place;
}

// A few throws end so near the point of tipping over that a hair decides them.
START_TEST(seams_do_not_change_where_a_thrown_crate_ends) {
    enum { THROWS = 100 };
    for (int kind = ON_TILES; kind < SETTING_COUNT; kind++) {
        int strays = 0;
        for (uint64_t seed = 0; seed < THROWS; seed++) {
            const random_source random = {seed};
            strays += size_of(minus(end_of_throw((setting)kind, random), end_of_throw(ON_A_FLOOR, random))) > 0.05F;
        }
        REQUIRE(strays <= THROWS / 10, "setting %d has %d", kind, strays);
    }
}
END_TEST

START_TEST(a_dead_crate_does_not_hop_at_any_rate) {
    random_source random = {1};
    for (int trial = 0; trial < 120; trial++) {
        carom_world *world = make_world(GRAVITY, 1);
        add_floor(world, plain());
        const carom_body crate =
            add_body(world, CAROM_DYNAMIC, vec(0, 0.7F), random_between(&random, 0.02F, 0.1F), block(1, 1), plain());
        carom_body_set_velocity(world, crate, vec(0, random_between(&random, -6, -2)));
        const int pieces = 1 << trial % 4;
        bool has_landed = false;
        for (int i = 0; i < 30 * pieces; i++) {
            carom_world_step(world, DT / (float)pieces);
            const float angle = carom_body_angle(world, crate);
            const float height = carom_body_position(world, crate).y - (fabsf(sinf(angle)) + cosf(angle)) / 2;
            has_landed |= carom_body_velocity(world, crate).y > -0.1F;
            REQUIRE(!has_landed || height < 0.002F, "trial %d hops by %g", trial, (double)height);
        }
        carom_world_destroy(world);
    }
}
END_TEST

TEST_PROGRAM(seams_do_not_change_where_a_thrown_crate_ends, a_dead_crate_does_not_hop_at_any_rate)
