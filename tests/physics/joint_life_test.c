// Joints over time: lists, collision, breaking, waking, frames, snapshots and determinism.
#include "tests/physics/joint_rig.h"

static const carom_body no_body = {0};
static const vec2 origin = {0, 0};

START_TEST(each_body_lists_its_joints_through_random_edits) {
    enum { BODIES = 6, SLOTS = 24 };
    random_source random = {1};
    carom_world *world = joint_world(0);
    carom_body bodies[BODIES];
    for (int i = 0; i < BODIES; i++) bodies[i] = add_crate(world, (vec2){2 * (float)i, 0});
    struct {
        carom_joint joint;
        uint32_t a, b;
    } slots[SLOTS] = {0};
    for (uint32_t edit = 0; edit < 3000; edit++) {
        uint32_t slot = random_below(&random, SLOTS);
        uint32_t body = random_below(&random, BODIES);
        if (edit % 50 == 49) {
            carom_body_destroy(world, bodies[body]);
            bodies[body] = add_crate(world, (vec2){2 * (float)body, 0});
            for (int i = 0; i < SLOTS; i++) {
                if (slots[i].a != body && slots[i].b != body) continue;
                REQUIRE(!carom_joint_exists(world, slots[i].joint), "a joint outlived its body");
                slots[i].joint.id = 0;
            }
        } else if (!slots[slot].joint.id) {
            slots[slot].a = body;
            slots[slot].b = (body + 1 + random_below(&random, BODIES - 1)) % BODIES;
            carom_joint joint = slots[slot].joint =
                add_joint(world, (carom_joint_kind)(edit % KIND_COUNT), bodies[body], bodies[slots[slot].b]);
            REQUIRE(carom_joint_kind_of(world, joint) == edit % KIND_COUNT, "it is of another kind");
            carom_joint_set_user_data(world, joint, slot);
        } else if (edit % 2) {
            carom_joint_destroy(world, slots[slot].joint);
            slots[slot].joint.id = 0;
        } else {
            carom_joint_set_enabled(world, slots[slot].joint, !carom_joint_enabled(world, slots[slot].joint));
        }
        run_frames(world, edit % 10 == 0);

        carom_joint listed[SLOTS];
        int32_t count = carom_body_joints(world, bodies[body], listed, SLOTS);
        int32_t expected = 0;
        for (int i = 0; i < SLOTS; i++) expected += slots[i].joint.id && (slots[i].a == body || slots[i].b == body);
        REQUIRE(count == expected && carom_body_joints(world, bodies[body], NULL, 0) == expected, "%d joints, not %d",
                count, expected);
        for (int i = 0; i < count; i++) {
            uint64_t found = carom_joint_user_data(world, listed[i]);
            REQUIRE(slots[found].joint.id == listed[i].id &&
                        carom_joint_body_a(world, listed[i]).id == bodies[slots[found].a].id &&
                        carom_joint_body_b(world, listed[i]).id == bodies[slots[found].b].id,
                    "the wrong joint");
        }
    }
    carom_world_destroy(world);
}
END_TEST

// Sets a crate on a floor, and tells whether it is still there a moment later.
static bool crate_rests(carom_world *world, carom_body crate) {
    carom_body_set_position(world, crate, (vec2){0, 0.5F});
    carom_body_set_velocity(world, crate, origin);
    run_frames(world, 20);
    return carom_body_position(world, crate).y > 0.45F;
}

static carom_world *sleepy_world_with_floor(void) {
    carom_world_def def = joint_world_def(GRAVITY);
    def.allow_sleep = true;
    carom_world *world = carom_world_create(&def);
    carom_shape_create(world, carom_world_ground(world), carom_box((vec2){0, -1}, 40, 2), NULL);
    return world;
}

START_TEST(two_bodies_collide_unless_an_enabled_joint_excludes_them) {
    carom_world *world = sleepy_world_with_floor();
    carom_body ground = carom_world_ground(world);
    carom_body crate = add_crate(world, (vec2){0, 0.5F});
    add_joint(world, CAROM_RATCHET, no_body, crate);
    run_frames(world, 180);
    ck_assert(carom_body_asleep(world, crate));

    carom_joint exclusion = add_joint(world, CAROM_EXCLUSION, crate, ground);
    run_frames(world, 20);
    ck_assert_float_lt(carom_body_position(world, crate).y, 0);
    carom_joint ratchet = add_joint(world, CAROM_RATCHET, ground, crate);
    carom_joint_set_enabled(world, exclusion, false);
    ck_assert(!crate_rests(world, crate));
    carom_joint_destroy(world, ratchet);
    ck_assert(crate_rests(world, crate));
    uint64_t allocations = carom_world_stats(world).allocations;
    carom_joint_set_enabled(world, exclusion, true);
    ck_assert_uint_eq(carom_world_stats(world).allocations, allocations);
    ck_assert(!crate_rests(world, crate));
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_joint_is_idle_while_it_or_a_body_is_disabled) {
    carom_world *world = joint_world(GRAVITY);
    carom_body hook = add_mass(world, (vec2){0, 2}, 1, 1);
    carom_body_set_type(world, hook, CAROM_STATIC);
    carom_body crate = add_crate(world, origin);
    carom_joint rod = add_joint(world, CAROM_DISTANCE, hook, crate);
    for (int round = 0; round < 4; round++) {
        bool holds = round % 2;
        if (round < 2)
            carom_joint_set_enabled(world, rod, holds);
        else
            carom_body_set_enabled(world, hook, holds);
        run_frames(world, 30);
        REQUIRE_NEAR(carom_body_position(world, crate).y, holds ? 0 : -1.25, 1e-3);
    }
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_joint_breaks_just_under_its_load_with_one_event_and_can_be_mended) {
    for (int trial = 0; trial < 4; trial++) {
        carom_axis axis = trial % 2 ? CAROM_ANGULAR : CAROM_LINEAR;
        bool weak = trial / 2;
        carom_world *world = sleepy_world_with_floor();
        carom_weld_def def = weld_at((carom_body){0}, add_crate(world, (vec2){2, 20}), (vec2){0, 20});
        def.user_data = 77;
        carom_joint weld = carom_weld_create(world, &def);
        run_frames(world, 180);
        float threshold = (axis == CAROM_ANGULAR ? 2 * GRAVITY : GRAVITY) * (weak ? 0.98F : 1.02F);
        carom_joint_set_break_threshold(world, weld, axis, threshold);
        ck_assert_float_eq(carom_joint_break_threshold(world, weld, axis), threshold);
        ck_assert(carom_body_asleep(world, def.body_b) == !weak);
        run_frames(world, 1);
        carom_events events = carom_world_events(world);
        ck_assert(events.count == weak && carom_joint_enabled(world, weld) == !weak);
        if (weak) {
            const carom_event *event = events.items;
            ck_assert(event->type == CAROM_JOINT_BREAK && event->joint.id == weld.id && event->joint_data == 77);
            ck_assert(event->a.body.id == carom_world_ground(world).id && event->b.body.id == def.body_b.id);
            REQUIRE_NEAR(event->point.x, 0, 0.01);
            REQUIRE_NEAR(event->point.y, 20, 0.01);
        }
        run_frames(world, 6);
        ck_assert_int_eq(carom_world_events(world).count, 0);
        // It held for the first of the four sub-steps.
        REQUIRE_NEAR(carom_body_velocity(world, def.body_b).y, weak ? -GRAVITY * 6.75F * FRAME : 0, 2e-3);
        carom_joint_set_break_threshold(world, weld, axis, CAROM_UNLIMITED);
        carom_joint_set_enabled(world, weld, true);
        run_frames(world, 30);
        REQUIRE_NEAR(carom_body_position(world, def.body_b).y, 20, 2e-3);
        carom_world_destroy(world);
    }
}
END_TEST

enum { EDIT_LIMIT, EDIT_MOTOR, EDIT_SPRING, EDIT_FRAMES, EDIT_DRIVE, EDIT_TARGET, EDIT_ENABLED, EDIT_COUNT };

// Writes back what is there, with `change` added to one of its numbers.
static void edit_joint(carom_world *world, carom_joint joint, int edit, float change) {
    if (edit == EDIT_LIMIT) {
        carom_limit limit = carom_joint_limit(world, joint, CAROM_ANGULAR);
        limit.upper += change;
        carom_joint_set_limit(world, joint, CAROM_ANGULAR, limit);
    } else if (edit == EDIT_MOTOR) {
        carom_motor motor = carom_joint_motor(world, joint, CAROM_ANGULAR);
        motor.speed += change;
        carom_joint_set_motor(world, joint, CAROM_ANGULAR, motor);
    } else if (edit == EDIT_SPRING) {
        carom_spring spring = carom_joint_spring(world, joint, CAROM_ANGULAR);
        spring.target += change;
        carom_joint_set_spring(world, joint, CAROM_ANGULAR, spring);
    } else if (edit == EDIT_FRAMES) {
        carom_pose frame = carom_joint_frame_a(world, joint);
        frame.position.x += change;
        carom_joint_set_frames(world, joint, frame, carom_joint_frame_b(world, joint));
    } else if (edit == EDIT_DRIVE) {
        carom_drive drive = carom_joint_drive(world, joint);
        drive.velocity.y += change;
        carom_joint_set_drive(world, joint, drive);
    } else if (edit == EDIT_TARGET) {
        carom_pose target = carom_joint_target(world, joint);
        target.angle += change;
        carom_joint_set_target(world, joint, target);
    } else {
        carom_joint_set_enabled(world, joint, change == 0);
    }
}

START_TEST(an_edit_wakes_a_joints_bodies_only_if_it_changes_something) {
    for (int edit = 0; edit < EDIT_COUNT; edit++) {
        carom_world *world = sleepy_world_with_floor();
        carom_body a = add_crate(world, (vec2){0, 0.5F});
        carom_body b = add_crate(world, (vec2){2, 0.5F});
        carom_joint joint =
            add_joint(world, edit == EDIT_DRIVE || edit == EDIT_TARGET ? CAROM_DRIVE : CAROM_HINGE, a, b);
        run_frames(world, 180);
        uint64_t hash = carom_world_hash(world);
        edit_joint(world, joint, edit, 0);
        carom_joint_set_user_data(world, joint, 5);
        REQUIRE(carom_body_asleep(world, a) && carom_body_asleep(world, b) && carom_world_hash(world) == hash,
                "edit %d", edit);
        edit_joint(world, joint, edit, 0.5F);
        REQUIRE(!carom_body_asleep(world, a) && !carom_body_asleep(world, b) && carom_world_hash(world) != hash,
                "edit %d", edit);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_sleeper_wakes_when_what_it_hangs_from_goes_or_moves) {
    for (int way = 0; way < 5; way++) {
        carom_world *world = sleepy_world_with_floor();
        carom_body hook = add_mass(world, (vec2){0, 12}, 1, 1);
        carom_body_set_type(world, hook, CAROM_KINEMATIC);
        carom_body crate = add_crate(world, (vec2){0, 10});
        carom_joint rod = add_joint(world, CAROM_DISTANCE, hook, crate);
        run_frames(world, 180);
        ck_assert(carom_body_asleep(world, crate));
        if (way == 0) carom_joint_destroy(world, rod);
        if (way == 1) carom_body_destroy(world, hook);
        if (way == 2) carom_body_set_enabled(world, hook, false);
        if (way == 3) carom_body_set_velocity(world, hook, (vec2){0, -2.5F});
        if (way == 4) carom_body_set_position(world, hook, (vec2){0, 10.75F});
        run_frames(world, 30);
        REQUIRE_NEAR(carom_body_position(world, crate).y, 8.75, 2e-3);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(frames_start_together_and_steer_a_slider_when_moved) {
    carom_world *world = joint_world(0);
    carom_slider_def def = carom_slider_defaults();
    def.body_b = add_crate(world, (vec2){3, 4});
    carom_body_set_angle(world, def.body_b, 1);
    def.anchor = (vec2){3, 5};
    def.axis = (vec2){0, 1e-30F};
    def.limit = (carom_limit){true, 2, 2};
    carom_joint slider = carom_slider_create(world, &def);
    carom_pose frame_a = carom_joint_frame_a(world, slider);
    carom_pose frame_b = carom_joint_frame_b(world, slider);
    REQUIRE_NEAR(length(sub(frame_a.position, def.anchor)) + length(sub(frame_b.position, unit_at(PI / 2 - 1))), 0,
                 1e-6);
    REQUIRE_NEAR(frame_a.angle, PI / 2, 1e-6);
    REQUIRE_NEAR(frame_b.angle, PI / 2 - 1, 1e-6);
    carom_joint_set_frames(world, slider, (carom_pose){{1, 1}, 0.5F}, (carom_pose){origin, 0.25F + 2 * PI});
    run_frames(world, 60);
    REQUIRE_NEAR(length(sub(carom_body_position(world, def.body_b), add_scaled((vec2){1, 1}, unit_at(0.5F), 2))), 0,
                 1e-3);
    REQUIRE_NEAR(carom_body_angle(world, def.body_b), 0.25, 1e-3);
    carom_world_destroy(world);
}
END_TEST

// Gives a joint a random choice of what its kind takes, so that the lanes of a batch differ.
static void furnish(carom_world *world, random_source *random, carom_joint joint) {
    carom_joint_kind kind = carom_joint_kind_of(world, joint);
    uint32_t choice = random_below(random, 32);
    bool turns = kind == CAROM_HINGE || kind == CAROM_GEAR || (kind == CAROM_WHEEL && choice & 8);
    carom_axis axis = turns ? CAROM_ANGULAR : CAROM_LINEAR;
    if (choice < 3) carom_joint_set_break_threshold(world, joint, CAROM_LINEAR, 150);
    if (kind == CAROM_WELD || kind == CAROM_DRIVE) {
        carom_joint_set_spring(world, joint, CAROM_LINEAR, (carom_spring){choice & 1, 3, 0.5F, 0});
        carom_joint_set_spring(world, joint, CAROM_ANGULAR, (carom_spring){choice & 2, 2, 0.2F, 0.1F});
    } else if (kind != CAROM_RATCHET && kind != CAROM_EXCLUSION && choice & 16) {
        float now = carom_joint_position(world, joint, axis);
        carom_joint_set_limit(world, joint, axis, (carom_limit){choice & 1, now, now + 0.5F});
        carom_joint_set_motor(world, joint, axis, (carom_motor){choice & 2, 1, 5});
        carom_joint_set_spring(world, joint, axis, (carom_spring){choice & 4, 2, 0.3F, now + 0.2F});
    }
}

// Hanging strings of crates, with joints of every kind between them.
static carom_world *mixed_world(carom_simd simd, int32_t threads) {
    random_source random = {2};
    carom_world_def def = joint_world_def(GRAVITY);
    def.simd = simd;
    def.thread_count = threads;
    def.allow_sleep = true;
    carom_world *world = carom_world_create(&def);
    for (int string = 0; string < 40; string++) {
        carom_body previous = no_body;
        for (int link = 0; link < 6; link++) {
            carom_body crate = add_crate(world, (vec2){8 * (float)string + (float)link, -1.5F * (float)link});
            carom_body_set_angular_velocity(world, crate, string % 7 ? 1 : 70);
            if (random_below(&random, 8) == 0) carom_body_set_flags(world, crate, random_below(&random, 8));
            carom_joint_kind kind = (carom_joint_kind)random_below(&random, link ? KIND_COUNT : CAROM_EXCLUSION);
            furnish(world, &random, add_joint(world, kind, previous, crate));
            previous = crate;
        }
    }
    return world;
}

static uint64_t hash_after(carom_world *world, int frames) {
    run_frames(world, frames);
    uint64_t hash = carom_world_hash(world);
    carom_world_destroy(world);
    return hash;
}

START_TEST(every_vector_width_and_thread_count_gives_the_same_bits) {
    uint64_t expected = hash_after(mixed_world(CAROM_SIMD_SCALAR, 1), 150);
    for (carom_simd simd = CAROM_SIMD_SSE2; simd <= CAROM_SIMD_AVX512; simd++)
        if (carom_simd_supported(simd)) ck_assert_uint_eq(hash_after(mixed_world(simd, 1), 150), expected);
    ck_assert_uint_eq(hash_after(mixed_world(CAROM_SIMD_AUTO, 3), 150), expected);
}
END_TEST

START_TEST(a_restore_undoes_breaks_and_edits_and_replays_the_same) {
    carom_world *world = mixed_world(CAROM_SIMD_AUTO, 1);
    carom_body crate = add_crate(world, (vec2){-20, 0});
    carom_joint doomed = add_joint(world, CAROM_PULLEY, no_body, crate);
    run_frames(world, 10);
    carom_snapshot *snapshot = carom_snapshot_create(world);
    carom_world_save(world, snapshot);
    uint64_t hashes[2];
    carom_joint made[2];
    for (int pass = 0; pass < 2; pass++) {
        carom_joint_destroy(world, doomed);
        made[pass] = add_joint(world, CAROM_HINGE, carom_world_ground(world), crate);
        run_frames(world, 100);
        hashes[pass] = carom_world_hash(world);
        carom_world_restore(world, snapshot);
        ck_assert(carom_joint_exists(world, doomed) && !carom_joint_exists(world, made[pass]));
    }
    ck_assert(hashes[0] == hashes[1] && made[0].id == made[1].id);
    carom_snapshot_destroy(snapshot);
    carom_world_destroy(world);
}
END_TEST

// A crate on an upright slider lies on its partner, or falls through it.
START_TEST(a_joint_s_bodies_collide_or_pass_as_it_is_told) {
    carom_world_def def = joint_world_def(GRAVITY);
    def.allow_sleep = true;
    carom_world *world = carom_world_create(&def);
    carom_slider_def rail = carom_slider_defaults();
    rail.body_a = add_crate(world, origin);
    rail.body_b = add_crate(world, (vec2){0, 1});
    rail.axis = (vec2){0, 1};
    carom_body_set_type(world, rail.body_a, CAROM_STATIC);
    const carom_joint joint = carom_slider_create(world, &rail);
    ck_assert(!carom_joint_collide_connected(world, joint));

    carom_joint_set_collide_connected(world, joint, true);
    run_frames(world, 60);
    carom_joint_set_collide_connected(world, joint, true);
    ck_assert(carom_joint_collide_connected(world, joint) && carom_body_asleep(world, rail.body_b));
    REQUIRE_NEAR(carom_body_position(world, rail.body_b).y, 1, 0.005);

    carom_joint_set_collide_connected(world, joint, false);
    ck_assert_int_eq(carom_body_contacts(world, rail.body_b, NULL, 0), 0);
    run_frames(world, 30);
    REQUIRE_NEAR(carom_body_position(world, rail.body_b).y, 1 - GRAVITY / 8, 0.02);
    carom_world_destroy(world);
}
END_TEST

START_TEST(bodies_collide_only_if_all_their_enabled_joints_let_them) {
    random_source random = {5};
    carom_world *world = joint_world(0);
    const carom_body a = add_crate(world, origin);
    const carom_body b = add_crate(world, (vec2){1, 0});
    const carom_joint joints[] = {add_weld(world, a, b, origin), add_hinge(world, b, a, origin)};
    bool enabled[] = {true, true};
    bool lets[] = {false, false};
    for (int edit = 0; edit < 200; edit++) {
        const uint32_t i = random_below(&random, 2);
        const bool value = random_below(&random, 2);
        if (random_below(&random, 2))
            carom_joint_set_enabled(world, joints[i], enabled[i] = value);
        else
            carom_joint_set_collide_connected(world, joints[i], lets[i] = value);
        run_frames(world, 1);
        REQUIRE(carom_joint_collide_connected(world, joints[i]) == lets[i], "edit %d reads back wrong", edit);
        const bool collide = (lets[0] || !enabled[0]) && (lets[1] || !enabled[1]);
        REQUIRE(carom_body_contacts(world, a, NULL, 0) == collide, "after edit %d", edit);
    }
    carom_world_destroy(world);
}
END_TEST

TEST_PROGRAM(a_joint_s_bodies_collide_or_pass_as_it_is_told, bodies_collide_only_if_all_their_enabled_joints_let_them,
             each_body_lists_its_joints_through_random_edits, two_bodies_collide_unless_an_enabled_joint_excludes_them,
             a_joint_is_idle_while_it_or_a_body_is_disabled,
             a_joint_breaks_just_under_its_load_with_one_event_and_can_be_mended,
             an_edit_wakes_a_joints_bodies_only_if_it_changes_something,
             a_sleeper_wakes_when_what_it_hangs_from_goes_or_moves, frames_start_together_and_steer_a_slider_when_moved,
             every_vector_width_and_thread_count_gives_the_same_bits,
             a_restore_undoes_breaks_and_edits_and_replays_the_same)
