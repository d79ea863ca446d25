// The list of pairs through many searches of a whole gas, against brute force.
#include "physics/pairs/pairs.h"
#include "physics/pairs/proxies.h"
#include "tests/physics/yard.h"

enum { SIDE = 24, BODIES = SIDE * SIDE, ARCS = 8 };

typedef struct gas {
    carom_world *world;
    carom_body bodies[BODIES + ARCS];
    int questions;
} gas;

// Balls and boxes a unit apart, in a ring of arcs, so that some pairs have two lobes.
static void fill_with_gas(gas *own, carom_world_def def, uint32_t flags, float speed, float restitution) {
    random_source random = {7};
    carom_shape_def surface = carom_shape_defaults();
    surface.restitution = restitution;
    surface.friction = 0;
    surface.flags = flags;
    own->world = carom_world_create(&def);
    for (int i = 0; i < ARCS; i++)
        own->bodies[BODIES + i] = add_prop(own->world, CAROM_STATIC, xy(0, 0),
                                           carom_arc(xy(0, 0), 17.5F, (float)i * PI / 4, PI / 4, 0.1F), NULL)
                                      .body;
    for (int i = 0; i < BODIES; i++) {
        int row = i / SIDE;
        carom_vec2 place = xy((float)(i % SIDE) - (SIDE - 1) / 2.0F, (float)row - (SIDE - 1) / 2.0F);
        prop grain = i % 2 ? add_ball(own->world, place, 0.3F, &surface)
                           : add_block(own->world, CAROM_DYNAMIC, place, 0.5F, 0.4F, &surface);
        own->bodies[i] = grain.body;
        carom_body_set_velocity(own->world, grain.body, random_xy(&random, speed));
    }
}

static void require_the_pairs_of_the_boxes(const carom_world *world) {
    const world_state *state = &world->state;
    uint32_t found = 0;
    uint32_t reporting = 0;
    for (uint32_t a = 0; a < state->parts.count; a++) {
        for (uint32_t b = 0; b < a; b++) {
            if (part_at(world, a)->place == PLACE_NOWHERE ||
                !aabb_overlaps(crm_proxy_box(world, part_at(world, a)), crm_proxy_box(world, part_at(world, b))) ||
                !crm_parts_may_pair(world, a, b))
                continue;
            for (uint32_t lobe = 0; lobe < lobe_count(part_at(world, a)->kind, part_at(world, b)->kind);
                 lobe++, found++) {
                uint32_t index = pair_between(world, a, b, lobe);
                REQUIRE(index < state->pairs.count, "parts %u and %u have no pair", a, b);
                const part_pair *pair = &state->pairs.items[index];
                REQUIRE(pair_key(pair->a, pair->b, pair->flags & PAIR_SECOND_LOBE) == pair_key(a, b, lobe),
                        "the map names another pair");
                reporting += (pair->flags & PAIR_REPORTS) != 0;
            }
        }
    }
    ck_assert_uint_eq(found, state->pairs.count);
    ck_assert_uint_eq(reporting, state->tally.reporting_pairs);
}

START_TEST(pairs_that_turn_over_are_those_of_the_boxes_on_any_number_of_threads) {
    uint64_t hashes[2];
    for (int trial = 0; trial < 2; trial++) {
        carom_world_def def = yard_def(0, NULL);
        def.thread_count = 1 + 2 * trial;
        gas own;
        fill_with_gas(&own, def, CAROM_REPORT_CONTACTS, 20, 1);
        for (int i = 0; i < 10; i++) {
            run_ticks(own.world, 4);
            require_the_pairs_of_the_boxes(own.world);
        }
        hashes[trial] = carom_world_hash(own.world);
        carom_world_destroy(own.world);
    }
    ck_assert_uint_eq(hashes[0], hashes[1]);
}
END_TEST

static bool look_around_and_allow(void *context, const carom_side *a, const carom_side *b) {
    gas *own = context;
    const world_state *state = &own->world->state;
    carom_contact contacts[4];
    carom_body_contacts(own->world, a->body, contacts, 4);
    carom_body_contacts(own->world, b->body, contacts, 4);
    if (own->questions++ % 64) return true;
    for (uint32_t i = 0; i < state->pairs.count; i++) {
        const part_pair *pair = &state->pairs.items[i];
        REQUIRE(pair_between(own->world, pair->a, pair->b, pair->flags & PAIR_SECOND_LOBE) == i, "a pair is half made");
    }
    return true;
}

START_TEST(a_filter_sees_only_whole_pairs_and_changes_nothing_by_allowing_them) {
    gas asking = {0};
    gas plain;
    carom_world_def def = yard_def(0, NULL);
    def.thread_count = 2;
    fill_with_gas(&plain, def, CAROM_CALL_FILTER, 20, 1);
    def.filter_pair = look_around_and_allow;
    def.callback_context = &asking;
    fill_with_gas(&asking, def, CAROM_CALL_FILTER, 20, 1);
    run_ticks(plain.world, 20);
    run_ticks(asking.world, 20);
    ck_assert_int_gt(asking.questions, 2 * BODIES);
    ck_assert_uint_eq(carom_world_hash(asking.world), carom_world_hash(plain.world));
    carom_world_destroy(plain.world);
    carom_world_destroy(asking.world);
}
END_TEST

static int count_steps_with_new_boxes(carom_world *world, int steps) {
    int count = 0;
    for (int i = 0; i < steps; i++) {
        run_ticks(world, 1);
        count += world->state.tally.box_age == 0;
    }
    return count;
}

START_TEST(boxes_are_snug_while_room_would_not_last_and_roomy_again_in_a_calm) {
    gas own;
    carom_world_def def = yard_def(0, NULL);
    def.allow_sleep = false;
    fill_with_gas(&own, def, 0, 0, 0);
    // They drift together, and so meet nothing. Roomy boxes would last two or three steps.
    for (int i = 0; i < BODIES; i++) carom_body_set_velocity(own.world, own.bodies[i], xy(0.8F, 0));
    ck_assert_int_ge(count_steps_with_new_boxes(own.world, 50), 40);
    for (int i = 0; i < BODIES; i++) carom_body_set_velocity(own.world, own.bodies[i], xy(0, 0));
    run_ticks(own.world, 30);
    ck_assert_int_eq(count_steps_with_new_boxes(own.world, 50), 0);
    carom_world_destroy(own.world);
}
END_TEST

// A shape may touch an arc in two places.
static int count_shapes_touching(const carom_world *world, carom_body body) {
    carom_contact contacts[BODIES];
    int listed = carom_body_contacts(world, body, contacts, BODIES);
    int count = 0;
    for (int i = 0; i < listed; i++) count += !i || contacts[i].b.shape.id != contacts[i - 1].b.shape.id;
    return count;
}

START_TEST(begins_and_ends_leave_just_the_contacts_that_the_bodies_list) {
    for (int trial = 0; trial < 2; trial++) {
        carom_world_def def = yard_def(10, NULL);
        def.thread_count = 1 + trial;
        def.allow_sleep = false;
        gas own;
        fill_with_gas(&own, def, CAROM_REPORT_CONTACTS, 2, 0.3F * (float)trial);
        event_tally events = {{0}};
        for (int i = 0; i < 150; i++) {
            run_ticks(own.world, 1);
            tally_events(own.world, &events);
            int sides = 0;
            for (int body = 0; body < BODIES + ARCS; body++)
                sides += count_shapes_touching(own.world, own.bodies[body]);
            REQUIRE(sides == 2 * (events.of[CAROM_CONTACT_BEGIN] - events.of[CAROM_CONTACT_END]), "step %d", i);
        }
        ck_assert_int_gt(events.of[CAROM_CONTACT_END], BODIES);
        carom_world_destroy(own.world);
    }
}
END_TEST

// One floor is cut down to windows, and the other has seams. Bodies slide, hop and fall off the ends.
START_TEST(and_so_they_do_on_a_huge_floor_and_on_tiles) {
    enum { RIDERS = 60, TILES = 100 };
    for (int trial = 0; trial < 2; trial++) {
        random_source random = {(uint64_t)trial};
        carom_world *world = open_yard(10);
        const carom_body ground = carom_world_ground(world);
        if (trial) carom_shape_create(world, ground, carom_box(xy(-1000, -1), 2000, 2), NULL);
        for (int i = 0; i < TILES && !trial; i++)
            carom_shape_create(world, ground, carom_box(xy(-0.5F - (float)i, -0.5F), 1, 1), NULL);
        carom_shape_def rider = carom_shape_defaults();
        rider.flags = CAROM_REPORT_CONTACTS;
        rider.friction = 0.01F;
        rider.filter.group = -1;
        carom_body riders[RIDERS];
        for (int i = 0; i < RIDERS; i++) {
            const carom_vec2 place = random_point(&random, xy(-12, 0.3F), xy(-1, i % 3 ? 0.3F : 1));
            riders[i] = (i % 2 ? add_ball(world, place, 0.3F, &rider)
                               : add_block(world, CAROM_DYNAMIC, place, 0.9F, 0.6F, &rider))
                            .body;
            carom_body_set_velocity(world, riders[i], xy(i % 5 ? random_between(&random, 0, 6) : 0, 0));
        }
        event_tally events = {{0}};
        for (int i = 0; i < 200; i++) {
            run_ticks(world, 1);
            tally_events(world, &events);
            int touches = 0;
            for (int body = 0; body < RIDERS; body++) touches += count_shapes_touching(world, riders[body]);
            REQUIRE(touches == events.of[CAROM_CONTACT_BEGIN] - events.of[CAROM_CONTACT_END], "step %d", i);
        }
        ck_assert_int_gt(events.of[CAROM_CONTACT_END], RIDERS / 4);
        carom_world_destroy(world);
    }
}

// Solid kinematic parts are not searched for among each other, nor in the level while that has no sensor.
START_TEST(kinematic_bodies_that_pass_over_the_level_find_just_its_sensors_and_the_loose_bodies) {
    enum { TILES = 20, GHOSTS = 150 };
    for (int trial = 0; trial < 2; trial++) {
        random_source random = {(uint64_t)trial};
        carom_world *world = open_yard(0);
        carom_shape_def sensing = carom_shape_defaults();
        sensing.is_sensor = true;
        for (int row = 0; row < TILES; row++)
            for (int i = 0; i < TILES; i++)
                add_block(world, CAROM_STATIC, xy((float)i - 10, (float)row - 10), 0.5F, 0.5F, NULL);
        for (int i = 0; i < GHOSTS; i++) {
            const carom_body_type type = i % 10 == 1 ? CAROM_DYNAMIC : CAROM_KINEMATIC;
            const prop ghost = add_block(world, type, random_xy(&random, 10), 0.3F, 2, i % 10 ? NULL : &sensing);
            carom_body_set_velocity(world, ghost.body, random_xy(&random, trial || i < 8 ? 4 : 0.05F));
        }
        const carom_body trigger = add_block(world, CAROM_STATIC, xy(0, 0), 8, 8, &sensing).body;
        for (int i = 0; i < 60; i++) {
            carom_body_set_enabled(world, trigger, i / 10 % 2);
            run_ticks(world, 1);
            require_the_pairs_of_the_boxes(world);
        }
        carom_world_destroy(world);
    }
}

START_TEST(the_pairs_of_a_stack_that_a_shot_wakes_name_its_rows_of_now) {
    enum { DECOYS = 100 };
    carom_world *world = open_yard(10);
    add_floor(world);
    carom_body decoys[DECOYS];
    for (int i = 0; i < DECOYS; i++) decoys[i] = bare_body(world, CAROM_KINEMATIC, xy(0, 0));
    carom_body top = {0};
    for (int i = 0; i < 3; i++) top = add_block(world, CAROM_DYNAMIC, xy(0, 0.5F + (float)i), 1, 1, NULL).body;
    run_ticks(world, 60);
    ck_assert(carom_body_asleep(world, top));
    for (int i = 0; i < DECOYS; i++) carom_body_destroy(world, decoys[i]);
    carom_body_set_velocity(world, add_ball(world, xy(0.1F, 3.6F), 0.4F, NULL).body, xy(0, -30));
    run_ticks(world, 1);
    ck_assert(!carom_body_asleep(world, top));
    ck_assert_uint_eq(world->state.tally.awake_pairs, 4);
    for (const part_pair *pair = world->state.pairs.items; pair < world->state.pairs.items + 4; pair++)
        ck_assert(pair->row_a == part_at(world, pair->a)->row && pair->row_b == part_at(world, pair->b)->row);
    carom_world_destroy(world);
}

TEST_PROGRAM(the_pairs_of_a_stack_that_a_shot_wakes_name_its_rows_of_now,
             kinematic_bodies_that_pass_over_the_level_find_just_its_sensors_and_the_loose_bodies,
             and_so_they_do_on_a_huge_floor_and_on_tiles, begins_and_ends_leave_just_the_contacts_that_the_bodies_list,
             pairs_that_turn_over_are_those_of_the_boxes_on_any_number_of_threads,
             a_filter_sees_only_whole_pairs_and_changes_nothing_by_allowing_them,
             boxes_are_snug_while_room_would_not_last_and_roomy_again_in_a_calm)
