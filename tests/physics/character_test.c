#include "tests/physics/player.h"

// A row of unit tiles from `first`: separate bodies, a tile map, or a chain round them.
static void lay_tiles(carom_world *world, int style, carom_vec2 first, int columns, int rows,
                      const carom_shape_def *def) {
    uint8_t tiles[40];
    carom_vec2 edge[41];
    for (int i = 0; i <= columns * rows; i++)
        edge[i] = rows == 1 ? xy(first.x + (float)i, first.y + 1) : xy(first.x, first.y + (float)i);
    for (int i = 0; i < columns * rows; i++) {
        tiles[i] = CAROM_TILE_SOLID;
        carom_vec2 middle =
            xy(first.x + 0.5F + (float)(rows == 1 ? i : 0), first.y + 0.5F + (float)(rows == 1 ? 0 : i));
        if (style == 0) add_block(world, CAROM_STATIC, middle, 1, 1, def);
    }
    if (style == 1) add_prop(world, CAROM_STATIC, xy(0, 0), carom_tile_map(first, xy(1, 1), tiles, columns, rows), def);
    if (style == 2) add_prop(world, CAROM_STATIC, xy(0, 0), carom_chain(edge, columns * rows + 1, false), def);
}

START_TEST(it_walks_over_tiles_and_up_a_tiled_wall_without_a_snag) {
    random_source random = {1};
    for (int trial = 0; trial < 36; trial++) {
        float far = trial < 24 ? 0 : 10000;
        float pace = trial < 6 ? 0.05F : random_between(&random, 0.002F, 0.1F);
        carom_world *world = open_yard(10);
        lay_tiles(world, trial % 3, xy(far, -1), 40, 1, NULL);
        lay_tiles(world, trial % 3, xy(far + 35, 0), 1, 40, NULL);
        carom_character hero = spawn(xy(far + random_between(&random, 1, 2), 0.75F), trial % 2, 0).character;
        for (int i = 0; i < 300; i++) {
            carom_character_move(world, &hero, xy(pace, -0.01F), TICK);
            REQUIRE(hero.grounded && !hero.on_wall, "trial %d stumbled at %g", trial, hero.position.x);
            REQUIRE_NEAR(hero.moved.x, pace, 1e-4);
            REQUIRE_NEAR(hero.position.y, STANDING, 1e-3);
        }
        carom_character_move(world, &hero, xy(50, 0), TICK);
        for (int i = 0; i < 300; i++) {
            carom_character_move(world, &hero, xy(0.05F, pace), TICK);
            REQUIRE(hero.on_wall && !hero.grounded && !hero.on_ceiling, "trial %d left the wall", trial);
            REQUIRE_NEAR(hero.moved.y, pace, 1e-4);
            REQUIRE_NEAR(hero.position.x, far + 35.0 - FLANK, 1e-3);
        }
        carom_world_destroy(world);
    }
}

START_TEST(it_rises_straight_out_of_a_tiled_floor_that_it_is_put_or_grows_into) {
    random_source random = {11};
    for (int trial = 0; trial < 180; trial++) {
        const carom_vec2 start = random_point(&random, xy(-1, 0.05F), xy(1, 0.7F));
        carom_world *world = open_yard(10);
        lay_tiles(world, trial % 3, xy(-5, -1), 10, 1, NULL);
        player hero = spawn(start, trial % 2, 0);
        play(world, &hero, 0, 1);
        REQUIRE(hero.character.grounded && !hero.character.squeezed, "it is caught in trial %d", trial);
        REQUIRE_NEAR(hero.character.position.x, start.x, 1e-3);
        REQUIRE_NEAR(hero.character.position.y, STANDING, 1e-3);
        carom_world_destroy(world);
    }
}

START_TEST(it_does_not_leap_out_of_a_corner_that_it_is_buried_in) {
    carom_world *world = open_yard(10);
    add_block(world, CAROM_STATIC, xy(0, -1), 40, 2, NULL);
    add_prop(world, CAROM_STATIC, xy(0, 0), carom_half_plane(xy(0, 0), xy(-1, 0)), NULL);
    player hero = spawn(xy(0.77F, -0.63F), false, 0);
    play(world, &hero, 0, 1);
    REQUIRE_NEAR(hero.character.position.x, 0, 2);
    carom_world_destroy(world);
}

// A floor that turns at x = 0 into a slope 20 long, and then into a floor again.
static carom_world *open_hill(float slope, float tilt) {
    carom_world *world = open_yard(10);
    carom_vec2 top = xy(20 * cosf(slope), 20 * sinf(slope));
    carom_vec2 outline[] = {{-50, 0}, {0, 0}, top, {90, top.y}, {90, -5}, {-50, -5}};
    add_prop(world, CAROM_STATIC, xy(0, 0), carom_placed(carom_polygon(outline, 6), (carom_pose){{0, 0}, tilt}), NULL);
    return world;
}

START_TEST(it_keeps_to_walkable_slopes_whichever_way_is_up) {
    random_source random = {2};
    for (int trial = 0; trial < 20; trial++) {
        float slope = random_between(&random, 0.05F, 0.86F);
        float tilt = trial < 4 ? 0 : random_between(&random, -3, 3);
        carom_world *world = open_hill(slope, tilt);
        player hero = spawn(xy(-2, STANDING), trial % 2, tilt);
        play(world, &hero, 6, 120);
        carom_vec2 paused = place_of(&hero);
        REQUIRE_NEAR(paused.x, 10 * cosf(slope), 0.2);
        play(world, &hero, 0, 120);
        REQUIRE_NEAR(place_of(&hero).x, paused.x, 1e-4);
        for (int i = 0; i < 450; i++) {
            play(world, &hero, i < 150 ? 6 : -6, 1);
            REQUIRE(hero.character.grounded && !hero.character.on_wall, "trial %d left the ground at tick %d", trial,
                    i);
        }
        REQUIRE_NEAR(place_of(&hero).y, STANDING, 2e-3);
        carom_world_destroy(world);
    }
}

START_TEST(it_cannot_climb_a_steep_slope_and_slides_down_one) {
    random_source random = {3};
    for (int trial = 0; trial < 20; trial++) {
        float slope = random_between(&random, 0.9F, 1.5F);
        carom_world *world = open_hill(slope, 0);
        player hero = spawn(xy(-2, STANDING), trial % 2, 0);
        play(world, &hero, 6, 120);
        ck_assert(hero.character.grounded && hero.character.on_wall);
        REQUIRE_NEAR(place_of(&hero).y, STANDING, 2e-3);
        hero = spawn(xy(5 * cosf(slope) - 0.5F, 5 * sinf(slope) + 1.5F), trial % 2, 0);
        play(world, &hero, 6, 240);
        REQUIRE_NEAR(place_of(&hero).y, STANDING, 2e-3);
        carom_world_destroy(world);
    }
}

START_TEST(it_stands_still_where_a_bowl_becomes_too_steep) {
    random_source random = {8};
    for (int trial = 0; trial < 24; trial++) {
        const float radius = random_between(&random, 2, 8);
        const float speed = random_between(&random, 1, 12) * (trial % 4 < 2 ? 1.0F : -1.0F);
        carom_world *world = open_yard(10);
        add_prop(world, CAROM_STATIC, xy(0, radius), carom_arc(xy(0, 0), radius, 0, -3.14159F, 0), NULL);
        player hero = spawn(xy(0, 1), trial % 2, 0);
        play(world, &hero, speed, 600);
        for (int i = 0; i < 30; i++) {
            play(world, &hero, speed, 1);
            REQUIRE(hero.character.grounded && hero.character.on_wall, "trial %d lost its footing", trial);
            REQUIRE_NEAR(hero.character.moved.y, 0, 1e-3);
        }
        REQUIRE_NEAR(acosf(hero.character.ground.normal.y), hero.character.max_slope, 0.01);
        carom_world_destroy(world);
    }
}

START_TEST(it_climbs_steps_up_to_its_step_height_at_any_speed) {
    random_source random = {4};
    for (int trial = 0; trial < 80; trial++) {
        bool low = trial % 4 < 2;
        float height = low ? random_between(&random, 0.02F, 0.3F) : random_between(&random, 0.32F, 0.6F);
        float speed = 0.2F * powf(100, random_between(&random, 0, 1));
        carom_world *world = open_yard(10);
        add_floor(world);
        for (int i = 1; i <= 4; i++)
            add_block(world, CAROM_STATIC, xy(20 + 0.6F * (float)i, height * ((float)i - 0.5F)), 40, height, NULL);
        player hero = spawn(xy(0, STANDING), trial % 2, 0);
        for (int direction = 1; direction >= -1; direction -= 2) {
            for (int i = 0; i < (int)(300 / speed); i++) {
                play(world, &hero, (float)direction * speed, 1);
                REQUIRE(hero.character.grounded, "trial %d left steps of %g at speed %g", trial, height, speed);
            }
            if (direction > 0) REQUIRE_NEAR(place_of(&hero).y, STANDING + (low ? 4 * height : 0), 2e-3);
        }
        carom_world_destroy(world);
    }
}

// A kerb that starts at x = 2: rounded, a log, leaning back as a solid or as a chain, a ridge or a thin fence.
static void add_kerb(carom_world *world, int style, float height, random_source *random) {
    const float radius = random_between(random, 0.01F, 0.05F);
    const float run = height / tanf(random_between(random, 0.92F, 1.56F));
    const carom_vec2 bank[] = {{2, 0}, {2 + run, height}, {3 + run, height}, {3 + 2 * run, 0}};
    const carom_vec2 ridge[] = {bank[0], bank[1], {2 + 2 * run, 0}};
    const carom_geometry kerbs[] = {carom_rounded(carom_box(xy(3, 0), 2, 2 * (height - radius)), radius),
                                    carom_circle(xy(3, height / 2), height / 2),
                                    carom_polygon(bank, 4),
                                    carom_chain(bank, 4, false),
                                    carom_polygon(ridge, 3),
                                    carom_capsule(xy(2, 0), xy(2, height), 0)};
    add_prop(world, CAROM_STATIC, xy(0, 0), kerbs[style], NULL);
}

START_TEST(it_walks_over_a_low_kerb_of_any_profile_and_is_stopped_by_a_high_one) {
    random_source random = {9};
    for (int trial = 0; trial < 240; trial++) {
        const bool low = trial % 4 < 2;
        const float height = low ? random_between(&random, 0.06F, 0.29F) : random_between(&random, 0.45F, 1);
        const float speed = random_magnitude(&random, 0.5F, 6);
        carom_world *world = open_yard(10);
        add_floor(world);
        add_kerb(world, trial / 4 % 6, height, &random);
        player hero = spawn(xy(1, STANDING), trial % 2, 0);
        for (int i = 0; i < (int)(300 / speed); i++) {
            play(world, &hero, speed, 1);
            REQUIRE(hero.character.grounded, "it lost its footing in trial %d", trial);
        }
        REQUIRE((place_of(&hero).x > 4.5F) == low, "trial %d ended at %g", trial, hero.character.position.x);
        REQUIRE_NEAR(place_of(&hero).y, STANDING, 2e-3);
        carom_world_destroy(world);
    }
}

START_TEST(it_falls_off_a_ledge_and_bumps_its_head) {
    for (int boxy = 0; boxy < 2; boxy++) {
        carom_world *world = open_yard(10);
        add_floor(world);
        add_block(world, CAROM_STATIC, xy(0, 1), 2, 2, NULL);
        add_block(world, CAROM_STATIC, xy(10, 2.5F), 4, 1, NULL);
        player hero = spawn(xy(0, 2 + STANDING), boxy, 0);
        play(world, &hero, 3, 40);
        ck_assert(!hero.character.grounded && !hero.character.ground.shape.id);
        play(world, &hero, 3, 160);
        ck_assert(hero.character.grounded);
        carom_character_move(world, &hero.character, xy(0, 30), TICK);
        ck_assert(hero.character.on_ceiling && !hero.character.grounded);
        REQUIRE_NEAR(hero.character.position.y, 2 - STANDING, 1e-3);
        carom_world_destroy(world);
    }
}

START_TEST(it_can_stand_wedged_between_steep_slopes) {
    carom_world *world = open_yard(10);
    const carom_vec2 vee[] = {{-2, 6}, {0, 0}, {2, 6}};
    add_prop(world, CAROM_STATIC, xy(0, 0), carom_chain(vee, 3, false), NULL);
    player hero = spawn(xy(0.4F, 5), false, 0);
    play(world, &hero, 0, 120);
    for (int i = 0; i < 10; i++) {
        play(world, &hero, 0, 1);
        ck_assert(hero.character.grounded && !hero.character.squeezed);
    }
    REQUIRE_NEAR(hero.character.position.y, 0.5 + FLANK * sqrt(10), 0.01);
    carom_world_destroy(world);
}

START_TEST(it_jumps_up_through_a_one_way_platform_and_drops_back) {
    random_source random = {6};
    carom_shape_def one_way = one_way_def();
    for (int trial = 0; trial < 60; trial++) {
        carom_world *world = open_yard(10);
        add_floor(world);
        lay_tiles(world, trial % 3, xy(-20, 1), 40, 1, &one_way);
        player hero = spawn(xy(random_between(&random, 0, 1), STANDING), trial % 2, 0);
        float speed = trial % 4 < 2 ? 0 : random_between(&random, -3, 3);
        hero.rise = sqrtf(20 * random_between(&random, 0.5F, 1.9F)); // stalls within it
        play(world, &hero, speed, 90);
        REQUIRE_NEAR(hero.character.position.y, STANDING, 1e-3);
        hero.rise = 7;
        play(world, &hero, speed, 90);
        REQUIRE_NEAR(hero.character.position.y, 2 + STANDING, 1e-3);
        hero.character.drop_through = true;
        play(world, &hero, speed, 45);
        REQUIRE_NEAR(hero.character.position.y, STANDING, 1e-3);
        hero.character.drop_through = true;
        play(world, &hero, speed, 1);
        ck_assert(hero.character.grounded && !hero.character.drop_through);
        carom_world_destroy(world);
    }
}

START_TEST(it_pushes_what_its_force_can_move) {
    // The crate's friction is 6.
    for (int trial = 0; trial < 6; trial++) {
        const float forces[] = {0, 5, 100};
        carom_world *world = open_yard(10);
        add_floor(world);
        carom_shape_def light = carom_shape_defaults();
        light.density = 0.5F;
        carom_body crate = add_block(world, CAROM_DYNAMIC, xy(2, 0.5F), 2, 1, &light).body;
        player hero = spawn(xy(0, STANDING), trial % 2, 0);
        hero.character.push_force = forces[trial % 3];
        hero.character.body = add_prop(world, CAROM_KINEMATIC, xy(0, 0), hero.character.geometry, NULL).body;
        play(world, &hero, 2, 180);
        REQUIRE_NEAR(hero.character.position.x, trial % 3 == 2 ? 5.7 : 1 - FLANK, trial % 3 == 2 ? 0.3 : 0.01);
        REQUIRE_NEAR(carom_body_position(world, crate).x, hero.character.position.x + 1 + FLANK, 0.05);
        carom_world_destroy(world);
    }
}

START_TEST(it_pushes_a_crate_along_a_moving_deck_or_a_belt_at_its_own_pace) {
    random_source random = {10};
    for (int trial = 0; trial < 24; trial++) {
        const float speed = random_between(&random, -8, 8);
        const bool is_belt = trial % 2;
        carom_world *world = open_yard(10);
        carom_shape_def surface = carom_shape_defaults();
        surface.surface.conveyor_speed = is_belt ? speed : 0;
        const carom_body deck = add_block(world, CAROM_KINEMATIC, xy(0, -1), 100, 2, &surface).body;
        carom_body_set_velocity(world, deck, xy(is_belt ? 0 : speed, 0));
        const carom_body crate = add_block(world, CAROM_DYNAMIC, xy(2, 0.5F), 2, 1, NULL).body;
        carom_body_set_velocity(world, crate, xy(speed, 0));
        player hero = spawn(xy(0, STANDING), trial & 2, 0);
        hero.character.push_force = 200;
        for (int i = 0; i < 120; i++) {
            play(world, &hero, 2, 1);
            REQUIRE(carom_body_velocity(world, crate).x - speed < 2.2F, "it flung the crate in trial %d", trial);
        }
        REQUIRE_NEAR(carom_body_position(world, crate).x - 2 * speed, 5.1, 0.25);
        carom_world_destroy(world);
    }
}

START_TEST(it_cannot_drive_a_cart_by_pushing_on_its_side_or_its_load) {
    for (int is_loaded = 0; is_loaded < 2; is_loaded++) {
        carom_world *world = open_yard(10);
        carom_shape_def ice = carom_shape_defaults();
        ice.friction = 0;
        add_block(world, CAROM_STATIC, xy(0, -2), 100, 2, &ice);
        const carom_body cart = add_block(world, CAROM_DYNAMIC, xy(0, -0.5F), 10, 1, NULL).body;
        carom_shape_create(world, cart, carom_box(xy(3, 1), 1, 1), NULL);
        if (is_loaded) add_block(world, CAROM_DYNAMIC, xy(2, 0.5F), 1, 1, NULL);
        player hero = spawn(xy(1, STANDING), false, 0);
        hero.character.push_force = 20;
        play(world, &hero, 2, 180);
        ck_assert(hero.character.on_wall);
        REQUIRE_NEAR(carom_body_velocity(world, cart).x, 0, 0.01);
        carom_world_destroy(world);
    }
}

START_TEST(its_weight_bears_on_what_it_stands_on) {
    carom_world *world = open_yard(10);
    add_floor(world);
    carom_body crate = add_block(world, CAROM_DYNAMIC, xy(0, 0.5F), 1, 1, NULL).body;
    player hero = spawn(xy(0, 1 + STANDING), false, 0);
    hero.character.weight = 30;
    play(world, &hero, 0, 60);
    carom_contact contact;
    ck_assert_int_eq(carom_body_contacts(world, crate, &contact, 1), 1);
    REQUIRE_NEAR(contact.normal_force, 40, 0.5);
    carom_world_destroy(world);
}

START_TEST(it_never_enters_a_rough_level_and_replays_to_the_bit) {
    random_source random = {7};
    carom_world *world = open_yard(10);
    const carom_vec2 pen[] = {{-9, 0}, {9, 0}, {9, 9}, {-9, 9}};
    add_prop(world, CAROM_STATIC, xy(0, 0), carom_chain(pen, 4, true), NULL);
    for (int i = 0; i < 45; i++) {
        carom_vec2 size = random_xy(&random, 1);
        carom_geometry kinds[] = {carom_box(xy(0, 0), 1.1F + size.x, 1.1F + size.y), carom_circle(xy(0, 0), 0.5F),
                                  carom_arc(xy(0, 0), 1, 0, 2, 0.05F)};
        carom_vec2 place = random_xy(&random, 9);
        carom_pose pose = {{place.x, place.y / 3}, 3 * size.x};
        add_prop(world, CAROM_STATIC, xy(0, 0), carom_placed(kinds[i % 3], pose), NULL);
    }
    for (int trial = 0; trial < 30; trial++) {
        player hero = spawn(xy(random_between(&random, -8, 8), 7), trial % 2, 0);
        for (int i = 0; i < 300; i++) {
            player twin = hero;
            float speed = random_between(&random, -20, 20);
            play(world, &hero, speed, 3);
            play(world, &twin, speed, 3);
            REQUIRE(twin.character.position.x == hero.character.position.x, "a copy went elsewhere");
            if (hero.character.grounded && random_below(&random, 4) == 0) hero.rise = 8;
            carom_geometry where = carom_placed(hero.character.geometry, (carom_pose){place_of(&hero), 0});
            REQUIRE(!carom_world_overlap_shape(world, where, NULL, NULL, 0), "trial %d is in the level", trial);
            REQUIRE(fabs(hero.character.position.x) < 9 && hero.character.position.y > 0, "it left the pen");
        }
    }
    carom_world_destroy(world);
}

START_TEST(it_goes_the_same_way_in_any_unit_of_length) {
    const float units[] = {0.03F, 1, 32};
    for (int i = 0; i < 3; i++) {
        float unit = units[i];
        carom_world_def def = yard_def(10, NULL);
        def.length_unit = unit;
        carom_world *world = carom_world_create(&def);
        add_prop(world, CAROM_STATIC, xy(0, 0), carom_half_plane(xy(0, 0), xy(0, 1)), NULL);
        add_block(world, CAROM_STATIC, xy(4 * unit, 0), 4 * unit, 0.5F * unit, NULL);
        add_block(world, CAROM_STATIC, xy(6 * unit, 0), 2 * unit, 9 * unit, NULL);
        carom_character hero = carom_character_defaults();
        hero.geometry = carom_circle(xy(0, 0.5F * unit), 0.5F * unit);
        hero.step_height = hero.snap_distance = 0.3F * unit;
        for (int j = 0; j < 200; j++) carom_character_move(world, &hero, xy(0.05F * unit, -0.01F * unit), TICK);
        REQUIRE_NEAR(hero.position.x / unit, 4.49, 1e-3);
        REQUIRE_NEAR(hero.position.y / unit, 0.26, 1e-3);
        carom_world_destroy(world);
    }
}

START_TEST(it_keeps_its_pace_over_a_fine_rolling_chain_and_rides_a_turning_wheel) {
    carom_world *world = open_yard(10);
    carom_vec2 hills[1000];
    for (int i = 0; i < 1000; i++) hills[i] = xy(0.05F * (float)i, sinf(0.05F * (float)i) - 50);
    add_prop(world, CAROM_STATIC, xy(0, 0), carom_chain(hills, 1000, false), NULL);
    carom_body wheel = add_prop(world, CAROM_KINEMATIC, xy(0, 0), carom_circle(xy(0, 0), 10), NULL).body;
    carom_body_set_angular_velocity(world, wheel, 0.2F);
    for (int trial = 0; trial < 6; trial++) {
        float speed = 1 + 3 * (float)trial;
        player hero = spawn(xy(2, -48), trial % 2, 0);
        play(world, &hero, 0, 60);
        for (int i = 0; i < 150; i++) {
            play(world, &hero, speed, 1);
            REQUIRE(hero.character.grounded && !hero.character.on_wall, "trial %d stumbled", trial);
            REQUIRE_NEAR(hypotf(hero.character.moved.x, hero.character.moved.y) / (speed * TICK), 1, 0.15);
        }
    }
    player rider = spawn(xy(0, 10 + STANDING), false, 0);
    play(world, &rider, 0, 121);
    REQUIRE_NEAR(rider.character.position.x, -10.26 * sin(0.4), 0.11);
    carom_world_destroy(world);
}

START_TEST(its_category_and_group_choose_what_stops_it_as_a_shapes_do) {
    static const struct {
        carom_filter wall, own;
        bool stopped;
    } cases[] = {{{1, 0, 0}, {0, UINT64_MAX, 0}, true},   {{1, 4, 0}, {2, UINT64_MAX, 0}, false},
                 {{1, 6, 0}, {2, UINT64_MAX, 0}, true},   {{1, 2, -3}, {2, UINT64_MAX, -3}, false},
                 {{1, 2, -4}, {2, UINT64_MAX, -3}, true}, {{1, 0, 3}, {2, 0, 3}, true}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        carom_world *world = open_yard(0);
        carom_shape_def def = carom_shape_defaults();
        def.filter = cases[i].wall;
        add_block(world, CAROM_STATIC, xy(3, 0), 2, 10, &def);
        carom_character hero = carom_character_defaults();
        hero.category = cases[i].own.category;
        hero.mask = cases[i].own.mask;
        hero.group = cases[i].own.group;
        carom_character_move(world, &hero, xy(6, 0), TICK);
        REQUIRE_NEAR(hero.position.x, cases[i].stopped ? 2 - FLANK : 6, 1e-3);
        carom_world_destroy(world);
    }
}

START_TEST(it_rises_out_of_a_tiled_floor_into_a_shape_that_it_ignores) {
    random_source random = {12};
    for (int trial = 0; trial < 60; trial++) {
        const carom_vec2 start = random_point(&random, xy(-1, 0.05F), xy(1, 0.7F));
        carom_world *world = open_yard(10);
        lay_tiles(world, trial % 3, xy(-5, -1), 10, 1, NULL);
        carom_shape_def fence = carom_shape_defaults();
        fence.filter.category = 2;
        add_block(world, CAROM_STATIC, xy(0, 1), 10, 2, &fence);
        player hero = spawn(start, trial % 2, 0);
        hero.character.mask = 1;
        play(world, &hero, 0, 1);
        REQUIRE_NEAR(hero.character.position.x, start.x, 1e-3);
        REQUIRE_NEAR(hero.character.position.y, STANDING, 1e-3);
        carom_world_destroy(world);
    }
}

START_TEST(it_pushes_a_heavy_crate_with_a_light_one_if_its_force_can_move_both) {
    random_source random = {13};
    for (int trial = 0; trial < 24; trial++) {
        const bool is_strong = trial % 3;
        carom_shape_def heavy = carom_shape_defaults();
        heavy.density = random_magnitude(&random, 2, 12);
        carom_world *world = open_yard(10);
        add_floor(world);
        const carom_body light = add_block(world, CAROM_DYNAMIC, xy(0.8F, 0.5F), 1, 1, NULL).body;
        const carom_body crate = add_block(world, CAROM_DYNAMIC, xy(1.8F, 0.5F), 1, 1, &heavy).body;
        player hero = spawn(xy(0, STANDING), trial % 2, 0);
        hero.character.push_force = 6 * (1 + heavy.density) * (is_strong ? 20 : 0.9F); // of their friction
        for (int i = 0; i < 180; i++) {
            play(world, &hero, 2, 1);
            REQUIRE(carom_body_velocity(world, light).x < 2.5F, "it flung the crate in trial %d", trial);
        }
        // Friction takes 0.1 in a step, which is 0.25 at a corner, and the heavy crate counts for a tenth of its mass.
        const float lag = 0.25F * (1 + heavy.density / 10);
        REQUIRE_NEAR(carom_body_velocity(world, crate).x, is_strong ? 2 : 0, is_strong ? 1.2F * lag : 0.01F);
        carom_world_destroy(world);
    }
}

TEST_PROGRAM(it_pushes_a_heavy_crate_with_a_light_one_if_its_force_can_move_both,
             it_rises_out_of_a_tiled_floor_into_a_shape_that_it_ignores,
             it_does_not_leap_out_of_a_corner_that_it_is_buried_in,
             it_rises_straight_out_of_a_tiled_floor_that_it_is_put_or_grows_into,
             it_pushes_a_crate_along_a_moving_deck_or_a_belt_at_its_own_pace,
             it_cannot_drive_a_cart_by_pushing_on_its_side_or_its_load,
             it_walks_over_a_low_kerb_of_any_profile_and_is_stopped_by_a_high_one,
             its_category_and_group_choose_what_stops_it_as_a_shapes_do, it_goes_the_same_way_in_any_unit_of_length,
             it_keeps_its_pace_over_a_fine_rolling_chain_and_rides_a_turning_wheel,
             it_walks_over_tiles_and_up_a_tiled_wall_without_a_snag, it_keeps_to_walkable_slopes_whichever_way_is_up,
             it_cannot_climb_a_steep_slope_and_slides_down_one, it_stands_still_where_a_bowl_becomes_too_steep,
             it_climbs_steps_up_to_its_step_height_at_any_speed, it_falls_off_a_ledge_and_bumps_its_head,
             it_can_stand_wedged_between_steep_slopes, it_jumps_up_through_a_one_way_platform_and_drops_back,
             it_pushes_what_its_force_can_move, its_weight_bears_on_what_it_stands_on,
             it_never_enters_a_rough_level_and_replays_to_the_bit)
