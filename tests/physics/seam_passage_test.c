// A shape that lets a body through hides nothing of the floor beneath it.
#include "tests/physics/paving.h"

enum { DOOR = 7 }; // its user data

typedef enum gate { BY_FILTER, BY_PRE_SOLVE, BY_ONE_WAY, GATE_COUNT } gate;

static bool is_no_door(void *context, const carom_side *a, const carom_side *b) {
    (void)context;
    return a->shape_data != DOOR && b->shape_data != DOOR;
}

static bool touches_no_door(void *context, const carom_contact *contact, carom_mix *mix) {
    (void)mix;
    return is_no_door(context, &contact->a, &contact->b);
}

static carom_shape_def gated(gate kind) {
    carom_shape_def def = slippery();
    def.flags = kind == BY_FILTER ? CAROM_CALL_FILTER : kind == BY_PRE_SOLVE ? CAROM_CALL_PRE_SOLVE : 0;
    if (kind == BY_ONE_WAY) def.surface.one_way = xy(0, 1);
    return def;
}

// A thin floor with a door from x = 3 to 5. Both are gated, as a game that asks about all its level would have them.
static carom_world *open_hall(gate kind, prop *door) {
    carom_world_def def = yard_def(10, NULL);
    def.filter_pair = is_no_door;
    def.pre_solve = touches_no_door;
    carom_world *world = carom_world_create(&def);
    carom_shape_def surface = gated(kind);
    add_block(world, CAROM_STATIC, xy(0, -0.1F), 100, 0.2F, &surface);
    surface.user_data = DOOR;
    *door = add_block(world, CAROM_STATIC, xy(4, 1), 2, 2, &surface);
    return world;
}

START_TEST(a_body_slides_through_a_door_at_its_height_and_its_speed) {
    for (int trial = 0; trial < GATE_COUNT * RIDER_COUNT * 3; trial++) {
        const float speed = (const float[]){1, 4, 15}[trial % 3];
        prop door;
        carom_world *world = open_hall((gate)(trial / 3 % GATE_COUNT), &door);
        const carom_body rider = add_rider(world, (rider_kind)(trial / 3 / GATE_COUNT), 0.8F, xy(0, 0), 0);
        run_ticks(world, 10);
        const float height = carom_body_position(world, rider).y;
        carom_body_set_velocity(world, rider, xy(speed, 0));
        for (int i = 0; (float)i * TICK * speed < 8; i++) {
            run_ticks(world, 1);
            REQUIRE(fabsf(carom_body_position(world, rider).y - height) < 0.005F, "trial %d sank", trial);
        }
        REQUIRE(fabsf(carom_body_velocity(world, rider).x - speed) < 0.01F * speed, "trial %d slowed", trial);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_body_that_is_made_in_a_doorway_falls_asleep_on_the_floor) {
    for (gate kind = 0; kind < GATE_COUNT; kind++) {
        prop door;
        carom_world *world = open_hall(kind, &door);
        const prop crate = add_block(world, CAROM_DYNAMIC, xy(3.6F, 0.3F), 0.5F, 0.5F, NULL);
        run_ticks(world, 90);
        ck_assert(carom_body_asleep(world, crate.body));
        ck_assert_float_eq_tol(carom_body_position(world, crate.body).y, 0.25F, 0.005F);
        ck_assert_int_eq(carom_body_contacts(world, crate.body, NULL, 0), 1);
        carom_body_destroy(world, door.body);
        run_ticks(world, 5);
        ck_assert_float_eq_tol(carom_body_position(world, crate.body).y, 0.25F, 0.005F);
        carom_world_destroy(world);
    }
}
END_TEST

static bool is_landing(void *context, const carom_contact *contact, carom_mix *mix) {
    const carom_shape *jumper = context;
    (void)mix;
    const float up = contact->b.shape.id == jumper->id ? contact->normal.y : -contact->normal.y;
    return up > 0.5F && contact->separation > -0.02F;
}

START_TEST(a_ball_that_jumps_through_tiles_which_a_callback_makes_one_way_meets_no_corner) {
    random_source random = {1};
    for (int trial = 0; trial < 100; trial++) {
        carom_shape jumper;
        carom_world_def def = yard_def(10, NULL);
        def.pre_solve = is_landing;
        def.callback_context = &jumper;
        carom_world *world = carom_world_create(&def);
        const carom_shape_def tile = gated(BY_PRE_SOLVE);
        for (int i = 0; i < 60; i++) add_block(world, CAROM_STATIC, xy(0.25F * (float)i, -0.125F), 0.25F, 0.25F, &tile);
        const prop ball = add_ball(world, xy(1, -1), 0.4F, NULL);
        jumper = ball.shape;
        const carom_vec2 launch = xy(random_between(&random, 1, 8), random_between(&random, 4, 7));
        carom_body_set_velocity(world, ball.body, launch);
        run_ticks(world, 70);
        REQUIRE(fabsf(carom_body_velocity(world, ball.body).x - launch.x) < 0.01F * launch.x, "trial %d", trial);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_trapdoor_that_the_filter_opens_is_a_hole_with_corners) {
    carom_vec2 ends[2];
    for (int has_door = 0; has_door < 2; has_door++) {
        carom_world_def def = yard_def(10, NULL);
        def.filter_pair = is_no_door;
        carom_world *world = carom_world_create(&def);
        carom_shape_def surface = gated(BY_FILTER);
        add_block(world, CAROM_STATIC, xy(-5, -0.5F), 10, 1, &surface);
        surface.user_data = DOOR;
        if (has_door) add_block(world, CAROM_STATIC, xy(2, -0.5F), 4, 1, &surface);
        const prop ball = add_ball(world, xy(-0.5F, 0.5F), 0.5F, NULL);
        carom_body_set_velocity(world, ball.body, xy(1, 0));
        run_ticks(world, 80);
        ends[has_door] = carom_body_position(world, ball.body);
        carom_world_destroy(world);
    }
    ck_assert_float_eq_tol(ends[0].x, ends[1].x, 0.01F);
    ck_assert_float_eq_tol(ends[0].y, ends[1].y, 0.01F);
}
END_TEST

TEST_PROGRAM(a_ball_that_jumps_through_tiles_which_a_callback_makes_one_way_meets_no_corner,
             a_trapdoor_that_the_filter_opens_is_a_hole_with_corners,
             a_body_slides_through_a_door_at_its_height_and_its_speed,
             a_body_that_is_made_in_a_doorway_falls_asleep_on_the_floor)
