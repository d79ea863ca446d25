// A character among one-way shapes that move, or that overlap each other.
#include "tests/physics/player.h"

static carom_shape add_one_way(carom_world *world, carom_geometry geometry) {
    const carom_shape_def def = one_way_def();
    return carom_shape_create(world, carom_world_ground(world), geometry, &def);
}

// Its top is at its origin.
static carom_body add_lift(carom_world *world, float height, float speed) {
    const carom_shape_def def = one_way_def();
    const carom_body lift =
        add_prop(world, CAROM_KINEMATIC, xy(0, height), carom_box(xy(0, -0.1F), 3, 0.2F), &def).body;
    carom_body_set_velocity(world, lift, xy(0, speed));
    return lift;
}

static float height_above(const carom_world *world, const player *hero, carom_body lift) {
    return place_of(hero).y - carom_body_position(world, lift).y;
}

START_TEST(a_lift_carries_it_up_through_a_ledge_and_leaves_it_there_on_the_way_down) {
    for (int trial = 0; trial < 24; trial++) {
        const float speed = 0.5F + 0.25F * (float)trial;
        carom_world *world = open_yard(10);
        add_one_way(world, carom_box(xy(0, 2.9F), 4, 0.2F));
        const carom_body lift = add_lift(world, 0, 0);
        player hero = spawn(xy(0, STANDING), trial % 2, 0);
        for (int up = 1; up >= 0; up--) {
            carom_body_move_to(world, lift, (carom_pose){{0, up ? 6 : 0}, 0}, 6 / speed);
            play(world, &hero, 0, (int)(6 / speed / TICK) + 5);
            REQUIRE_NEAR(place_of(&hero).y, (up ? 6 : 3) + STANDING, 1e-3);
        }
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(it_keeps_its_ledge_while_a_lift_comes_down_through_both) {
    for (int trial = 0; trial < 16; trial++) {
        const float speed = 0.5F + 0.3F * (float)trial;
        carom_world *world = open_yard(10);
        add_one_way(world, carom_box(xy(0, -0.1F), 3, 0.2F));
        add_lift(world, 3, -speed);
        player hero = spawn(xy(0, STANDING), trial % 2, 0);
        play(world, &hero, 0, (int)(6 / speed / TICK));
        REQUIRE_NEAR(place_of(&hero).y, STANDING, 1e-3);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(it_walks_and_hops_through_what_stands_on_a_one_way_floor) {
    const carom_vec2 corners[] = {{0, 0}, {3, 0}, {3, 3}};
    const carom_geometry furniture[] = {carom_box(xy(2, 0.5F), 2, 1), carom_polygon(corners, 3),
                                        carom_capsule(corners[0], corners[2], 0), carom_box(xy(2, 0.2F), 3, 0.4F)};
    for (int trial = 0; trial < 96; trial++) {
        const float speed = 1 + 0.07F * (float)trial;
        const bool is_tiled = trial & 8;
        const bool hops = trial & 16;
        carom_world *world = open_yard(10);
        for (int i = -4; i < 8 && is_tiled; i++) add_one_way(world, carom_box(xy((float)i, -0.1F), 1, 0.2F));
        if (!is_tiled) add_one_way(world, carom_box(xy(0, -0.1F), 20, 0.2F));
        add_one_way(world, furniture[trial % 4]);
        player hero = spawn(xy(5, STANDING), trial & 4, 0);
        while (place_of(&hero).x > -2) {
            if (hops && hero.character.grounded) hero.rise = 1;
            play(world, &hero, -speed, 1);
            REQUIRE(place_of(&hero).y > STANDING - 1e-3F, "it fell through in trial %d", trial);
        }
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(it_drops_through_a_seam_between_separate_planks) {
    const carom_shape_def def = one_way_def();
    for (int trial = 0; trial < 120; trial++) {
        const carom_body_type type = trial % 2 ? CAROM_KINEMATIC : CAROM_STATIC;
        carom_world *world = open_yard(10);
        add_floor(world);
        for (int side = -1; side <= 1; side += 2)
            add_prop(world, type, xy((float)side, 2), carom_capsule(xy(-1, 0), xy(1, 0), trial & 2 ? 0.1F : 0), &def);
        player hero = spawn(xy(0.003F * (float)trial, 3), trial & 4, 0);
        play(world, &hero, 0, 30);
        hero.character.drop_through = true;
        play(world, &hero, 0, 60);
        REQUIRE_NEAR(place_of(&hero).y, STANDING, 1e-3);
        carom_world_destroy(world);
    }
}
END_TEST

// Where it comes to rest after it has landed on what is below `start` and dropped through that once.
static float height_after_drop(carom_world *world, carom_vec2 start, bool boxy, float step_height) {
    player hero = spawn(start, boxy, 0);
    hero.character.step_height = step_height;
    play(world, &hero, 0, 60);
    hero.character.drop_through = true;
    play(world, &hero, 0, 90);
    return place_of(&hero).y;
}

START_TEST(it_drops_through_a_seam_between_the_round_ends_of_thick_planks) {
    for (int trial = 0; trial < 160; trial++) {
        const float radius = trial & 2 ? 0.25F : 0.8F;
        carom_world *world = open_yard(10);
        add_floor(world);
        add_one_way(world, carom_capsule(xy(-2, 4 - radius), xy(0, 4 - radius), radius));
        add_one_way(world, carom_capsule(xy(0, 4 - radius), xy(2, 4 - radius), radius));
        const carom_vec2 start = xy(0.005F * (float)trial, 5);
        REQUIRE_NEAR(height_after_drop(world, start, trial % 2, trial & 4 ? 0.3F : 0), STANDING, 1e-3);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(one_move_drops_it_through_a_cloud_of_circles_or_a_stair_of_boxes) {
    for (int trial = 0; trial < 160; trial++) {
        carom_world *world = open_yard(10);
        add_floor(world);
        for (int i = -4; i <= 4; i++) {
            const carom_geometry tread = carom_box(xy(0.5F * (float)i, 4 + 0.2F * (float)i), 0.6F, 0.2F);
            add_one_way(world, trial & 2 ? tread : carom_circle(xy((float)i, 3), 1));
        }
        const carom_vec2 start = xy(0.006F * (float)trial, 5.5F);
        // A square foot on the edge of one tread overhangs the next two.
        const bool boxy = trial % 2;
        REQUIRE_NEAR(height_after_drop(world, start, boxy, boxy ? 0.4F : 0.3F), STANDING, 1e-3);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_drop_ends_on_a_deck_that_is_apart_or_more_than_a_step_down) {
    const carom_geometry tops[] = {carom_box(xy(0, 0.15F), 2, 0.1F), carom_box(xy(0, 0.2F), 2, 0.4F),
                                   carom_box(xy(0, 0.2F), 2, 0.6F)};
    for (int trial = 0; trial < 6; trial++) {
        carom_world *world = open_yard(10);
        add_one_way(world, carom_box(xy(0, -0.1F), 20, 0.2F));
        add_one_way(world, tops[trial / 2]);
        REQUIRE_NEAR(height_after_drop(world, xy(0, 2), trial % 2, 0.3F), STANDING, 1e-3);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(it_lands_within_a_crate_on_a_one_way_slope_or_hill) {
    for (int trial = 0; trial < 120; trial++) {
        const carom_geometry slope =
            carom_placed(carom_box(xy(0, -0.1F), 20, 0.2F), (carom_pose){{0, 0}, 0.004F * (float)trial});
        carom_world *world = open_yard(10);
        add_one_way(world, trial & 2 ? slope : carom_circle(xy(0, -8), 8));
        add_one_way(world, carom_box(xy(0, 0.5F), 4, 3));
        player hero = spawn(xy(0.004F * (float)trial, 1.5F), trial % 2, 0);
        play(world, &hero, 0, 60);
        REQUIRE(hero.character.grounded, "it fell through in trial %d", trial);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(one_move_drops_it_through_a_deck_of_a_lift_at_any_speed_and_onto_the_next) {
    const carom_shape_def def = one_way_def();
    for (int trial = 0; trial < 20; trial++) {
        carom_world *world = open_yard(10);
        const carom_body lift = add_lift(world, 0, 3 - 0.5F * (float)trial);
        carom_shape_create(world, lift, carom_box(xy(0, -2.1F), 3, 0.2F), &def);
        player hero = spawn(xy(0, STANDING), trial % 2, 0);
        play(world, &hero, 0, 10);
        hero.character.drop_through = true;
        play(world, &hero, 0, 150);
        steer(world, &hero, 0);
        REQUIRE_NEAR(height_above(world, &hero, lift), STANDING - 2, 1e-3);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(one_move_drops_it_through_a_stair_that_it_is_running_down) {
    for (int trial = 0; trial < 16; trial++) {
        carom_world *world = open_yard(10);
        add_one_way(world, carom_box(xy(0, -0.1F), 100, 0.2F));
        add_one_way(world, carom_capsule(xy(-20, 10), xy(0, 0), 0));
        player hero = spawn(xy(-18, 10), trial % 2, 0);
        play(world, &hero, 0, 30);
        hero.character.drop_through = true;
        play(world, &hero, 1 + 0.4F * (float)trial, 90);
        REQUIRE_NEAR(place_of(&hero).y, STANDING, 1e-3);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_rising_lift_catches_it_though_it_stops_or_turns_back_just_then) {
    for (int trial = 0; trial < 40; trial++)
        for (int turn = 12; turn < 22; turn++) {
            carom_world *world = open_yard(10);
            const carom_body lift = add_lift(world, 0, 3);
            player hero = spawn(xy(0, 1.8F + 0.01F * (float)trial), false, 0);
            play(world, &hero, 0, turn);
            carom_body_set_velocity(world, lift, xy(0, trial % 2 ? 0 : -3));
            play(world, &hero, 0, 60);
            steer(world, &hero, 0);
            REQUIRE_NEAR(height_above(world, &hero, lift), STANDING, 1e-3);
            carom_world_destroy(world);
        }
}
END_TEST

START_TEST(a_rising_lift_picks_it_up_with_steps_that_are_uneven_or_split) {
    random_source random = {1};
    for (int trial = 0; trial < 100; trial++) {
        carom_world *world = open_yard(10);
        add_floor(world);
        const carom_body lift = add_lift(world, -1, random_between(&random, 1, 5));
        player hero = spawn(xy(0, STANDING), trial % 2, 0);
        while (carom_body_position(world, lift).y < 1) {
            const float dt = random_between(&random, 0.005F, trial & 2 ? 0.12F : 0.03F);
            carom_character_move(world, &hero.character, xy(0, -10 * dt * dt), dt);
            carom_world_step(world, dt);
        }
        steer(world, &hero, 0);
        REQUIRE_NEAR(height_above(world, &hero, lift), STANDING, 1e-3);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_flat_foot_stays_on_the_sinking_end_of_a_seesaw_as_that_passes_level) {
    random_source random = {2};
    for (int trial = 0; trial < 60; trial++) {
        const float spin = random_between(&random, 0.5F, 3);
        carom_world *world = open_yard(10);
        const carom_body seesaw = add_lift(world, 0, 0);
        carom_body_set_angle(world, seesaw, random_between(&random, -0.4F, -0.3F));
        player hero = spawn(xy(random_between(&random, -1, -0.5F), 1.5F), true, 0);
        play(world, &hero, 0, 40);
        carom_body_set_angular_velocity(world, seesaw, spin);
        while (carom_body_angle(world, seesaw) < 0.3F) {
            play(world, &hero, 0, 1);
            REQUIRE(hero.character.grounded, "it fell through in trial %d", trial);
        }
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_rising_lift_of_several_parts_catches_a_foot_that_ends_at_a_seam) {
    const carom_shape_def def = one_way_def();
    const carom_vec2 deck[] = {{-2, 0}, {0, 0}, {2, 0}};
    random_source random = {3};
    for (int trial = 0; trial < 100; trial++) {
        carom_world *world = open_yard(10);
        const carom_body lift = add_prop(world, CAROM_KINEMATIC, xy(0, -1), carom_chain(deck, 3, false), &def).body;
        carom_body_set_velocity(world, lift, xy(0, random_between(&random, 2, 7)));
        player hero = spawn(xy(random_between(&random, 0.23F, 0.26F) * (trial % 2 ? 1.0F : -1.0F), 1), true, 0);
        play(world, &hero, 0, 60);
        REQUIRE(hero.character.grounded, "it fell through in trial %d", trial);
        carom_world_destroy(world);
    }
}
END_TEST

TEST_PROGRAM(a_rising_lift_of_several_parts_catches_a_foot_that_ends_at_a_seam,
             a_flat_foot_stays_on_the_sinking_end_of_a_seesaw_as_that_passes_level,
             a_lift_carries_it_up_through_a_ledge_and_leaves_it_there_on_the_way_down,
             it_keeps_its_ledge_while_a_lift_comes_down_through_both,
             it_walks_and_hops_through_what_stands_on_a_one_way_floor, it_drops_through_a_seam_between_separate_planks,
             it_drops_through_a_seam_between_the_round_ends_of_thick_planks,
             one_move_drops_it_through_a_cloud_of_circles_or_a_stair_of_boxes,
             a_drop_ends_on_a_deck_that_is_apart_or_more_than_a_step_down,
             it_lands_within_a_crate_on_a_one_way_slope_or_hill,
             one_move_drops_it_through_a_deck_of_a_lift_at_any_speed_and_onto_the_next,
             one_move_drops_it_through_a_stair_that_it_is_running_down,
             a_rising_lift_catches_it_though_it_stops_or_turns_back_just_then,
             a_rising_lift_picks_it_up_with_steps_that_are_uneven_or_split)
