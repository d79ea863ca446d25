// Bodies that are put inside others, or inside the level: they are pushed out if they can be, and otherwise come to no
// harm.
#include "tests/mechanics/rig.h"

enum { MOST_BODIES = 16, SETTLING_STEPS = 900 };

typedef struct yard {
    carom_world *world;
    carom_body bodies[MOST_BODIES];
    int count;
} yard;

static yard open_yard(void) {
    yard place = {.world = make_sleepy_world()};
    add_fixed(place.world, carom_half_plane(vec(0, 0), vec(0, 1)), plain());
    return place;
}

// Links one unit long, with their middle at `middle`.
static void add_rope(yard *place, carom_vec2 middle, float angle, int links, float radius) {
    for (int i = 0; i < links; i++) {
        const carom_vec2 center = plus(middle, polar((float)i - 0.5F * (float)(links - 1), angle));
        const carom_geometry rod = carom_capsule(vec(-0.5F, 0), vec(0.5F, 0), radius);
        carom_body *link = &place->bodies[place->count++];
        *link = add_body(place->world, CAROM_DYNAMIC, center, angle, rod, plain());
        if (i) hinge_midway(place->world, link[-1], *link, (carom_limit){0});
    }
}

// Opening an overlap at 3 units a second gives 4.5 for each unit of mass, and nothing else may give any.
static void require_calm(const yard *place, int trial) {
    double mass = 0;
    for (int i = 0; i < place->count; i++) mass += (double)carom_body_mass(place->world, place->bodies[i]);
    const double start = energy_of(place->world, place->bodies, place->count);
    for (int i = 0; i < SETTLING_STEPS; i++) {
        run(place->world, 1);
        const double gain = (energy_of(place->world, place->bodies, place->count) - start) / mass;
        REQUIRE(gain < 4.5, "trial %d has gained %g in step %d", trial, gain, i);
    }
    REQUIRE(carom_world_stats(place->world).awake_bodies == 0, "trial %d is awake", trial);
}

// The short ropes make an island that is replayed, and the long ones a crowd.
START_TEST(ropes_that_are_made_across_each_other_fall_calmly_and_sleep) {
    random_source random = {1};
    for (int trial = 0; trial < 20; trial++) {
        yard place = open_yard();
        for (int rope = 0; rope < 2; rope++) {
            const carom_vec2 middle = vec(random_between(&random, -0.3F, 0.3F), 4);
            const float angle = (float)rope * TURN / 4 + random_between(&random, -0.4F, 0.4F);
            add_rope(&place, middle, angle, trial % 2 ? 7 : 3, random_between(&random, 0.05F, 0.12F));
        }
        require_calm(&place, trial);
        carom_world_destroy(place.world);
    }
}
END_TEST

// Two legs on one hip.
static void add_legs(yard *place, float spread) {
    const carom_vec2 hip = vec(0, 1.5F);
    place->bodies[place->count++] = add_dynamic(place->world, vec(0, 1.8F), vec(0, 0), block(0.3F, 0.6F), plain());
    for (int side = -1; side <= 1; side += 2) {
        carom_body *leg = &place->bodies[place->count++];
        *leg = add_body(place->world, CAROM_DYNAMIC, hip, (float)side * spread,
                        carom_capsule(vec(0, 0), vec(0, -0.8F), 0.1F), plain());
        add_hinge(place->world, place->bodies[0], *leg, hip);
    }
}

START_TEST(so_do_limbs_that_share_a_pivot_and_have_no_filter) {
    for (int trial = 0; trial < 10; trial++) {
        yard place = open_yard();
        add_legs(&place, 0.1F * (float)(trial + 1));
        require_calm(&place, trial);
        carom_world_destroy(place.world);
    }
}
END_TEST

START_TEST(parts_that_have_come_clear_of_a_tangle_collide_again) {
    yard place = {.world = make_world(0, 1)};
    add_legs(&place, 0.5F);
    const carom_body left = place.bodies[1];
    const carom_body right = place.bodies[2];
    run(place.world, 30);
    ck_assert_int_eq(carom_body_contacts(place.world, left, NULL, 0), 0);

    carom_body_destroy(place.world, place.bodies[0]);
    for (int i = 1; i <= 2; i++) {
        carom_body_set_flags(place.world, place.bodies[i], CAROM_LOCK_ROTATION);
        carom_body_set_velocity(place.world, place.bodies[i], vec(0, 0));
    }
    carom_shape shapes[2];
    carom_body_shapes(place.world, left, &shapes[0], 1);
    carom_body_shapes(place.world, right, &shapes[1], 1);
    carom_body_set_velocity(place.world, right, vec(0.5F, 0));
    for (int i = 0; i < 60 && carom_shape_distance(place.world, shapes[0], shapes[1]).distance < 0.005F; i++)
        run(place.world, 1);
    carom_body_set_velocity(place.world, right, vec(-0.5F, 0));
    run(place.world, 15);
    REQUIRE_NEAR(carom_shape_distance(place.world, shapes[0], shapes[1]).distance, 0, 0.01);
    carom_world_destroy(place.world);
}
END_TEST

START_TEST(a_bridge_whose_end_planks_are_in_the_cliffs_hangs_calmly) {
    random_source random = {3};
    for (int trial = 0; trial < 12; trial++) {
        yard place = open_yard();
        const int planks = trial % 2 ? 8 : 4;
        add_rope(&place, vec(0, 4), 0, planks, 0.1F);
        for (int side = -1; side <= 1; side += 2) {
            const carom_vec2 end = vec(0.5F * (float)(side * planks), 4);
            const carom_vec2 middle = plus(end, vec(2 * (float)side, -2));
            add_fixed(place.world, carom_box(middle, 4 + random_between(&random, 0, 0.4F), 4), plain());
            add_hinge(place.world, (carom_body){0}, place.bodies[side < 0 ? 0 : planks - 1], end);
        }
        for (int i = 0; i < planks; i++) carom_body_set_damping(place.world, place.bodies[i], CAROM_LINEAR, 1);
        require_calm(&place, trial);
        carom_world_destroy(place.world);
    }
}
END_TEST

START_TEST(a_door_whose_hinge_is_in_the_floor_still_lands_on_it_and_bears_a_load) {
    random_source random = {4};
    for (int trial = 0; trial < 40; trial++) {
        yard place = open_yard();
        const float radius = random_between(&random, 0.1F, 0.3F);
        const float angle = random_between(&random, 0.3F, 1.5F);
        const carom_vec2 pivot = vec(0, radius * random_between(&random, 0, 0.7F));
        const carom_geometry leaf = carom_capsule(vec(0, 0), vec(3, 0), radius);
        const carom_body door = place.bodies[place.count++] =
            add_body(place.world, CAROM_DYNAMIC, pivot, angle, leaf, material(0.1F, 0));
        add_hinge(place.world, (carom_body){0}, door, pivot);
        require_calm(&place, trial);
        REQUIRE_NEAR(carom_body_world_point(place.world, door, vec(3, 0)).y, radius, 0.02);
        ck_assert_int_eq(carom_body_contacts(place.world, door, NULL, 0), 1);

        carom_shape_def lead = plain();
        lead.density = 100;
        add_dynamic(place.world, vec(2.5F, 2 * radius + 0.3F), vec(0, 0), block(0.6F, 0.6F), lead);
        run(place.world, 300);
        REQUIRE_NEAR(carom_body_world_point(place.world, door, vec(3, 0)).y, radius, 0.02);
        carom_world_destroy(place.world);
    }
}
END_TEST

// Three boxes in the shape of a table.
static void add_table(yard *place, carom_vec2 position, float angle) {
    const carom_body table =
        add_body(place->world, CAROM_DYNAMIC, position, angle, carom_box(vec(0, 0.5F), 1.6F, 0.15F), plain());
    for (int side = -1; side <= 1; side += 2)
        carom_shape_create(place->world, table, carom_box(vec(0.7F * (float)side, 0), 0.15F, 1), NULL);
    place->bodies[place->count++] = table;
}

START_TEST(tables_that_are_made_through_each_other_or_through_a_shelf_come_to_rest) {
    random_source random = {5};
    for (int trial = 0; trial < 30; trial++) {
        yard place = open_yard();
        if (trial % 2) add_fixed(place.world, carom_box(vec(0, 2), 10, 0.2F), plain());
        for (int i = trial % 2; i < 2; i++) {
            const carom_vec2 position = plus(vec(0, 2), polar(0.25F, random_between(&random, 0, TURN)));
            add_table(&place, position, random_between(&random, 0, TURN));
        }
        // Legs that form a wedge multiply the speed of a push, so no bound on energy holds.
        run(place.world, SETTLING_STEPS);
        REQUIRE(carom_world_stats(place.world).awake_bodies == 0, "trial %d is awake", trial);
        carom_world_destroy(place.world);
    }
}
END_TEST

// With no weight to compare it with, the least force could pass for a jam.
START_TEST(a_weightless_body_that_is_put_in_a_wall_comes_out) {
    random_source random = {6};
    for (int trial = 0; trial < 100; trial++) {
        carom_world *world = make_world(0, 1);
        const carom_shape wall = add_floor(world, plain());
        const carom_vec2 position = vec(0, random_between(&random, 0, 0.4F));
        carom_shape shape;
        carom_body_shapes(world,
                          add_body(world, CAROM_DYNAMIC, position, random_between(&random, 0, TURN),
                                   trial % 2 ? disc(0.5F) : block(1, 1), plain()),
                          &shape, 1);
        run(world, 120);
        REQUIRE(carom_shape_distance(world, wall, shape).distance > -0.005F, "trial %d is stuck", trial);
        carom_world_destroy(world);
    }
}
END_TEST

// A crate of one unit between the floor and a ceiling that is too low for it by `excess`.
static carom_shape jam_crate(yard *place, float excess) {
    place->bodies[place->count++] =
        add_dynamic(place->world, vec(0, 0.5F - excess / 2), vec(0, 0), block(1, 1), plain());
    return add_fixed(place->world, carom_box(vec(0, 1.5F - excess), 6, 1), plain());
}

START_TEST(a_jammed_crate_sleeps_and_rises_once_the_ceiling_is_gone) {
    for (int trial = 1; trial <= 8; trial++) {
        yard place = open_yard();
        const carom_shape ceiling = jam_crate(&place, 0.06F * (float)trial);
        run(place.world, 120);
        ck_assert(carom_body_asleep(place.world, place.bodies[0]));
        carom_shape_destroy(place.world, ceiling);
        run(place.world, 120);
        REQUIRE_NEAR(carom_body_position(place.world, place.bodies[0]).y, 0.5, 0.005);
        carom_world_destroy(place.world);
    }
}
END_TEST

START_TEST(a_load_does_not_press_a_jammed_crate_any_deeper) {
    for (int trial = 1; trial <= 8; trial++) {
        yard place = open_yard();
        jam_crate(&place, 0.06F * (float)trial);
        run(place.world, 10);
        const float height = carom_body_position(place.world, place.bodies[0]).y;
        for (int i = 0; i < 600; i++) {
            carom_body_apply_force(place.world, place.bodies[0], vec(0, -10 * GRAVITY));
            run(place.world, 1);
        }
        REQUIRE_NEAR(carom_body_position(place.world, place.bodies[0]).y, height, 0.005);
        carom_world_destroy(place.world);
    }
}
END_TEST

// Its wheels have a radius of 0.4, and their lowest points are at `height`.
static void add_car(yard *place, float height, float density) {
    carom_shape_def steel = plain();
    steel.density = density;
    const carom_body chassis = add_dynamic(place->world, vec(0, height + 1), vec(0, 0), block(2.4F, 0.5F), steel);
    for (int side = -1; side <= 1; side += 2) {
        carom_wheel_def axle = carom_wheel_defaults();
        axle.anchor = vec(0.9F * (float)side, height + 0.4F);
        axle.body_a = chassis;
        axle.body_b = place->bodies[place->count++] =
            add_dynamic(place->world, axle.anchor, vec(0, 0), disc(0.4F), steel);
        axle.limit = (carom_limit){true, -0.1F, 0.1F};
        axle.motor = (carom_motor){true, 0, 1000};
        carom_wheel_create(place->world, &axle);
    }
}

START_TEST(a_car_that_is_made_sunk_in_a_lift_rises_out_of_it_however_heavy) {
    random_source random = {2};
    for (int trial = 0; trial < 30; trial++) {
        yard place = open_yard();
        carom_slider_def guide = carom_slider_defaults();
        guide.body_b = add_dynamic(place.world, vec(0, 2), vec(0, 0), block(6, 0.4F), plain());
        guide.axis = vec(0, 1);
        guide.limit = (carom_limit){true, 0, 1};
        carom_slider_create(place.world, &guide);
        const float depth = random_between(&random, 0.03F, 0.2F);
        add_car(&place, 2.2F - depth, expf(random_between(&random, -1, 3.5F)));
        run(place.world, 90);
        const float deck = carom_body_position(place.world, guide.body_b).y + 0.2F;
        for (int i = 0; i < place.count; i++)
            REQUIRE_NEAR(carom_body_position(place.world, place.bodies[i]).y, deck + 0.4F, 0.02);
        carom_world_destroy(place.world);
    }
}
END_TEST

// The two arms of the bracket may push it opposite ways, which a replay cannot resolve.
START_TEST(a_stick_that_is_made_through_a_bracket_falls_with_it) {
    random_source random = {1};
    for (int trial = 0; trial < 600; trial++) {
        yard place = open_yard();
        const carom_shape_def steel = plain();
        const carom_body bracket = add_dynamic(place.world, vec(0, 5), vec(0, 0), block(0.6F, 0.15F), steel);
        carom_shape_create(place.world, bracket, carom_box(vec(0.225F, 0.18F), 0.15F, 0.21F), &steel);
        const carom_vec2 middle = vec(random_between(&random, 0, 0.3F), random_between(&random, 4.95F, 5.2F));
        const float reach = random_between(&random, 0.1F, 0.3F);
        add_body(place.world, CAROM_DYNAMIC, middle, random_between(&random, 0, TURN),
                 carom_capsule(vec(-reach, 0), vec(reach, 0), reach / 2), steel);
        run(place.world, 30);
        REQUIRE(carom_body_velocity(place.world, bracket).y < -1, "trial %d hangs in the air", trial);
        carom_world_destroy(place.world);
    }
}
END_TEST

START_TEST(hinged_slabs_that_are_made_in_humps_of_the_ground_come_to_rest) {
    random_source random = {1};
    for (int trial = 0; trial < 200; trial++) {
        yard place = open_yard();
        for (int hump = -1; hump <= 1; hump++)
            add_fixed(place.world, carom_circle(vec(0.9F * (float)hump, 0), random_between(&random, 0.1F, 0.4F)),
                      plain());
        for (int i = 0; i < 3; i++) {
            const carom_vec2 middle = vec(random_between(&random, -0.6F, 0.6F), random_between(&random, 0.3F, 0.8F));
            const carom_geometry slab = block(random_between(&random, 0.3F, 1), 0.3F);
            place.bodies[i] =
                add_body(place.world, CAROM_DYNAMIC, middle, random_between(&random, 0, TURN), slab, plain());
            carom_body_set_damping(place.world, place.bodies[i], CAROM_ANGULAR, 2);
            if (i) hinge_midway(place.world, place.bodies[i - 1], place.bodies[i], (carom_limit){0});
        }
        run(place.world, 600);
        int impacts = 0;
        for (int i = 0; i < 30; i++) {
            run(place.world, 1);
            impacts += carom_world_stats(place.world).impacts;
        }
        REQUIRE(impacts < 30, "trial %d is replayed for good", trial);
        carom_world_destroy(place.world);
    }
}
END_TEST

TEST_PROGRAM(a_stick_that_is_made_through_a_bracket_falls_with_it,
             hinged_slabs_that_are_made_in_humps_of_the_ground_come_to_rest,
             a_weightless_body_that_is_put_in_a_wall_comes_out,
             a_jammed_crate_sleeps_and_rises_once_the_ceiling_is_gone, a_load_does_not_press_a_jammed_crate_any_deeper,
             ropes_that_are_made_across_each_other_fall_calmly_and_sleep,
             so_do_limbs_that_share_a_pivot_and_have_no_filter, parts_that_have_come_clear_of_a_tangle_collide_again,
             tables_that_are_made_through_each_other_or_through_a_shelf_come_to_rest,
             a_bridge_whose_end_planks_are_in_the_cliffs_hangs_calmly,
             a_door_whose_hinge_is_in_the_floor_still_lands_on_it_and_bears_a_load,
             a_car_that_is_made_sunk_in_a_lift_rises_out_of_it_however_heavy)
