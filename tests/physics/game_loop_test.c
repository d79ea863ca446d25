// The fixed-step driver, and the callbacks.
#include "tests/physics/yard.h"
#include "tests/support/joints.h"

static carom_world *open_bouncing_yard(void) {
    carom_world *world = open_yard(10);
    carom_shape_def def = carom_shape_defaults();
    def.flags = CAROM_REPORT_CONTACTS | CAROM_REPORT_HITS;
    def.restitution = 0.9F;
    add_floor(world);
    for (int i = 0; i < 20; i++) add_ball(world, xy((float)i, 0.4F + 0.05F * (float)i), 0.3F, &def);
    return world;
}

START_TEST(advancing_by_uneven_frames_gives_the_events_and_the_state_of_even_steps) {
    random_source random = {1};
    carom_world *driven = open_bouncing_yard();
    carom_world *stepped = open_bouncing_yard();
    double elapsed = 0;
    int32_t seen = 0;
    for (int frame = 0; frame < 200; frame++) {
        float seconds = random_between(&random, 0, 0.05F);
        elapsed += seconds;
        int32_t steps = -1;
        carom_world_advance(driven, seconds, &steps);
        carom_events events = carom_world_events(driven);
        int32_t matched = 0;
        for (int32_t i = 0; i < steps; i++) {
            run_ticks(stepped, 1);
            carom_events expected = carom_world_events(stepped);
            for (int32_t j = 0; j < expected.count; j++, matched++)
                REQUIRE(matched < events.count && events.items[matched].type == expected.items[j].type &&
                            events.items[matched].b.body.id == expected.items[j].b.body.id,
                        "an event was lost");
        }
        REQUIRE(matched == events.count, "an event was repeated");
        seen += matched;
    }
    ck_assert_int_gt(seen, 100);
    REQUIRE_NEAR(carom_world_time(driven), elapsed - TICK / 2, TICK / 2 + 1e-4);
    carom_body balls[21];
    for (int32_t i = carom_world_bodies(driven, balls, 21); i-- > 0;)
        REQUIRE_NEAR(carom_body_position(driven, balls[i]).y, carom_body_position(stepped, balls[i]).y, 0);
    carom_world_destroy(driven);
    carom_world_destroy(stepped);
}

START_TEST(a_slow_frame_leaves_no_debt) {
    carom_world *world = open_yard(10);
    int32_t steps = 0;
    carom_world_advance(world, 5, &steps);
    ck_assert_int_eq(steps, carom_world_defaults().max_steps);
    carom_world_advance(world, TICK, &steps);
    ck_assert_int_eq(steps, 1);
    carom_world_destroy(world);
}

START_TEST(interpolated_poses_move_evenly_one_step_behind) {
    random_source random = {2};
    carom_world *world = open_yard(0);
    carom_body ball = add_ball(world, xy(0, 0), 0.5F, NULL).body;
    carom_body_set_velocity(world, ball, xy(6, 0));
    carom_body_set_angular_velocity(world, ball, 20);
    double elapsed = 0;
    for (int frame = 0; frame < 200; frame++) {
        float seconds = frame ? random_between(&random, 0, 0.03F) : 0.02F;
        elapsed += seconds;
        carom_world_advance(world, seconds, NULL);
        carom_pose pose = carom_body_interpolated_pose(world, ball);
        REQUIRE_NEAR(pose.position.x, 6 * (elapsed - TICK), 1e-4);
        REQUIRE_NEAR(sin(pose.angle - 20 * (elapsed - TICK)), 0, 1e-3);
        REQUIRE_NEAR(carom_world_step_fraction(world) * TICK, elapsed - carom_world_time(world), 1e-5);
    }
    carom_body_set_position(world, ball, xy(-3, 0));
    REQUIRE_NEAR(carom_body_interpolated_pose(world, ball).position.x, -3, 0);
    run_ticks(world, 1);
    REQUIRE_NEAR(carom_world_step_fraction(world), 1, 0);
    carom_world_destroy(world);
}

static carom_world *open_yard_of_long_steps(float gravity, float fixed_step) {
    carom_world_def def = yard_def(gravity, NULL);
    def.fixed_step = fixed_step;
    return carom_world_create(&def);
}

// Between two points of a parabola, a straight blend is lower by g t (T - t) / 2.
START_TEST(interpolated_poses_span_the_whole_of_a_step_that_is_split) {
    const float lengths[] = {0.04F, 0.1F, 1};
    random_source random = {3};
    for (int trial = 0; trial < 3; trial++) {
        const float length = lengths[trial];
        carom_world *world = open_yard_of_long_steps(0.1F, length);
        carom_body ball = add_ball(world, xy(0, 0), 0.5F, NULL).body;
        carom_body_set_velocity(world, ball, xy(1, 0));
        carom_body_set_angular_velocity(world, ball, 5);
        for (int frame = 0; frame < 30; frame++) {
            carom_world_advance(world, frame ? random_between(&random, 0, frame % 10 ? 0.5F : 3) * length : length,
                                NULL);
            const double into = carom_world_step_fraction(world) * length;
            const double shown = carom_world_time(world) - length + into;
            carom_pose pose;
            carom_bodies_interpolated_poses(world, 1, &ball, sizeof ball, &pose, sizeof pose);
            REQUIRE_NEAR(pose.position.x, shown, 1e-4);
            REQUIRE_NEAR(pose.position.y, -0.05 * (shown * shown + into * (length - into)), 1e-4);
            REQUIRE_NEAR(sin(pose.angle - 5 * shown), 0, 1e-3);
        }
        carom_body_set_position(world, ball, xy(-3, 0));
        REQUIRE_NEAR(carom_body_interpolated_pose(world, ball).position.x, -3, 0);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_snapshot_holds_the_motion_of_a_body_that_stopped_early_in_a_split_step) {
    carom_world *world = open_yard_of_long_steps(0, 1);
    const carom_body door = add_block(world, CAROM_KINEMATIC, xy(0, 0), 1, 1, NULL).body;
    carom_body_move_to(world, door, (carom_pose){{2, 0}, 0}, 0.2F);
    carom_world_advance(world, 1.25F, NULL);
    carom_snapshot *snapshot = carom_snapshot_create(world);
    carom_world_save(world, snapshot);
    carom_world_advance(world, 1, NULL);
    REQUIRE_NEAR(carom_body_interpolated_pose(world, door).position.x, 2, 1e-5);
    carom_world_restore(world, snapshot);
    REQUIRE_NEAR(carom_body_interpolated_pose(world, door).position.x, 0.5, 1e-5);
    carom_snapshot_destroy(snapshot);
    carom_world_destroy(world);
}
END_TEST

static void note_circle(void *context, carom_vec2 center, float radius, carom_vec2 axis, const carom_pen *pen) {
    (void)radius, (void)axis, (void)pen;
    *(carom_vec2 *)context = center;
}

// Of the last step. It notes where a circle is drawn.
static carom_draw_def drawing_at_a_quarter(carom_vec2 *center) {
    carom_draw_def def = carom_draw_defaults();
    def.step_fraction = 0.25F;
    def.circle = note_circle;
    def.context = center;
    return def;
}

enum { TO_KINEMATIC, TO_STATIC, TO_DYNAMIC, OFF, OFF_AND_ON, GIVEN_MASS, NEW_SHAPE, MOVED_SHAPE, ASLEEP, GENTLE_EDITS };

static void edit_gently(carom_world *world, prop ball, int edit) {
    switch (edit) {
    case TO_KINEMATIC: carom_body_set_type(world, ball.body, CAROM_KINEMATIC); break;
    case TO_STATIC: carom_body_set_type(world, ball.body, CAROM_STATIC); break;
    case TO_DYNAMIC: carom_body_set_type(world, ball.body, CAROM_DYNAMIC); break;
    case OFF:
    case OFF_AND_ON:
        carom_body_set_enabled(world, ball.body, false);
        carom_body_set_enabled(world, ball.body, edit == OFF_AND_ON);
        break;
    case ASLEEP: carom_body_set_asleep(world, ball.body, true); break;
    case GIVEN_MASS: carom_body_set_mass(world, ball.body, 1, 1, xy(-2, 1)); break;
    case NEW_SHAPE: carom_shape_create(world, ball.body, carom_box(xy(0, 3), 1, 1), NULL); break;
    default: carom_shape_set_geometry(world, ball.shape, carom_box(xy(-3, 0), 1, 1));
    }
}

// The ball's centre is 1 from its origin. It starts at (1, 0), moves at (6, 0) and turns at 20.
static void require_shown_at(const carom_world *world, carom_body ball, double time) {
    const carom_pose pose = carom_body_interpolated_pose(world, ball);
    REQUIRE_NEAR(pose.position.x, 1 + 6 * time - cos(20 * time), 1e-4);
    REQUIRE_NEAR(pose.position.y, -sin(20 * time), 1e-4);
    REQUIRE_NEAR(sin(pose.angle - 20 * time), 0, 1e-4);
}

static prop throw_lopsided_ball(carom_world *world) {
    const prop ball = add_prop(world, CAROM_DYNAMIC, xy(0, 0), carom_circle(xy(1, 0), 0.5F), NULL);
    carom_body_set_velocity(world, ball.body, xy(6, 0));
    carom_body_set_angular_velocity(world, ball.body, 20);
    return ball;
}

START_TEST(no_edit_but_a_teleport_makes_an_interpolated_pose_jump) {
    for (int trial = 0; trial < 2 * GENTLE_EDITS * GENTLE_EDITS; trial++) {
        const float length = trial % 2 ? TICK : 0.1F;
        carom_world *world = open_yard_of_long_steps(0, length);
        const prop ball = throw_lopsided_ball(world);
        carom_world_advance(world, 1.25F * length, NULL);
        edit_gently(world, ball, trial / 2 % GENTLE_EDITS);
        require_shown_at(world, ball.body, 0.25 * length);
        carom_world_advance(world, 0.5F * length, NULL);
        edit_gently(world, ball, trial / 2 / GENTLE_EDITS);
        require_shown_at(world, ball.body, 0.75 * length);

        carom_world *clone = carom_world_clone(world);
        require_shown_at(clone, ball.body, 0.75 * length);
        carom_body_set_position(clone, ball.body, xy(-3, 0));
        REQUIRE_NEAR(carom_body_interpolated_pose(clone, ball.body).position.x, -3, 1e-6);
        carom_world_advance(world, 0.25F * length, NULL);
        require_shown_at(world, ball.body, length);
        carom_world_destroy(clone);
        carom_world_destroy(world);
    }
}
END_TEST

START_TEST(a_body_that_is_frozen_is_drawn_where_it_was_and_leaves_no_motion_to_the_next) {
    carom_world *world = open_yard(0);
    const prop ball = throw_lopsided_ball(world);
    carom_world_advance(world, 1.25F * TICK, NULL);
    carom_body_set_type(world, ball.body, CAROM_STATIC);
    carom_vec2 center = {0, 0};
    carom_draw_def def = drawing_at_a_quarter(&center);
    carom_world_draw(world, &def);
    REQUIRE_NEAR(center.x, 1 + 6 * 0.25 * TICK, 1e-5);
    carom_body_destroy(world, ball.body);
    REQUIRE_NEAR(carom_body_interpolated_pose(world, carom_body_create(world, NULL)).position.x, 0, 0);
    carom_world_destroy(world);
}
END_TEST

START_TEST(any_number_of_bodies_keep_their_interpolated_poses_with_no_allocation) {
    enum { COUNT = 70000 };
    static carom_body bodies[COUNT];
    carom_world *world = open_yard(0);
    carom_body_def def = carom_body_defaults();
    for (int i = 0; i < COUNT; i++) {
        def.velocity.x = (float)i;
        bodies[i] = carom_body_create(world, &def);
    }
    carom_world_advance(world, 1.5F * TICK, NULL);
    const uint64_t allocations = carom_world_stats(world).allocations;
    carom_bodies_set_enabled(world, COUNT, bodies, sizeof *bodies, false);
    for (int i = 0; i < COUNT; i++)
        REQUIRE_NEAR(carom_body_interpolated_pose(world, bodies[i]).position.x, 0.5 * i * TICK, 1e-3);
    ck_assert(carom_world_stats(world).allocations == allocations);
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_drawing_spans_the_whole_of_a_step_that_is_split) {
    carom_world *world = open_yard(0);
    carom_body_set_velocity(world, add_ball(world, xy(0, 0), 0.5F, NULL).body, xy(4, 0));
    carom_world_step(world, 0.5F);
    carom_vec2 center = {0, 0};
    carom_draw_def def = drawing_at_a_quarter(&center);
    carom_world_draw(world, &def);
    REQUIRE_NEAR(center.x, 0.5, 1e-5);
    center.x = 0;
    def.view = (carom_aabb){{-0.1F, -0.1F}, {0.1F, 0.1F}};
    carom_world_draw(world, &def);
    REQUIRE_NEAR(center.x, 0.5, 1e-5);
    carom_world_destroy(world);
}
END_TEST

START_TEST(split_steps_allocate_nothing_in_a_world_that_was_sized_for_its_bodies) {
    carom_world *world = open_yard_of_long_steps(10, 0.1F);
    carom_world_reserve(world, 100, 100, 0, 500);
    add_ball(world, xy(-2, 0), 0.5F, NULL);
    carom_world_advance(world, 0.1F, NULL);
    const uint64_t allocations = carom_world_stats(world).allocations;
    for (int i = 0; i < 99; i++) {
        add_ball(world, xy(2 * (float)i, 0), 0.5F, NULL);
        carom_world_advance(world, 0.1F, NULL);
    }
    ck_assert_uint_eq(carom_world_stats(world).allocations, allocations);
    carom_world_destroy(world);
}
END_TEST

static double count_readings(void *context) { return ++*(int *)context; }

START_TEST(the_phases_of_a_step_add_up_to_what_its_clock_counted) {
    int readings = 0;
    carom_world_def def = yard_def(10, NULL);
    def.clock = count_readings;
    def.clock_context = &readings;
    carom_world *world = carom_world_create(&def);
    run_ticks(world, 1);
    carom_phase phases[32];
    double seconds = 0;
    for (int32_t i = carom_world_profile(world, phases, 32); i-- > 0;) seconds += phases[i].seconds;
    ck_assert_int_gt(readings, 1);
    REQUIRE_NEAR(seconds, readings - 1, 0);
    carom_world_destroy(world);
}

START_TEST(only_a_world_with_threads_spends_part_of_a_phase_in_parallel) {
    for (int32_t threads = 1; threads <= 2; threads++) {
        int readings = 0;
        carom_world_def def = yard_def(0, NULL);
        def.clock = count_readings;
        def.clock_context = &readings;
        def.thread_count = threads;
        carom_world *world = carom_world_create(&def);
        for (int i = 0; i < 5000; i++) add_block(world, CAROM_DYNAMIC, xy(2 * (float)i, 50), 1, 1, NULL);
        run_ticks(world, 1);
        carom_phase phases[32];
        double parallel = 0;
        for (int32_t i = carom_world_profile(world, phases, 32); i-- > 0;) {
            REQUIRE(phases[i].parallel_seconds < phases[i].seconds, "%s has no serial part", phases[i].name);
            parallel += phases[i].parallel_seconds;
        }
        REQUIRE((parallel > 0) == (carom_world_stats(world).thread_count > 1), "%g on %d threads", parallel, threads);
        carom_world_destroy(world);
    }
}
END_TEST

typedef struct referee {
    carom_world *world;
    error_log log;
    bool allows, meddles;
    int calls;
} referee;

static void meddle(referee *judge, carom_body body) {
    carom_world *world = judge->world;
    carom_character character = carom_character_defaults();
    REQUIRE(carom_body_destroy(world, body) == CAROM_ERROR_BUSY, "destroyed");
    REQUIRE(carom_world_step(world, TICK) == CAROM_ERROR_BUSY, "stepped");
    REQUIRE(carom_world_explode(world, NULL) == CAROM_ERROR_BUSY, "exploded");
    REQUIRE(carom_character_move(world, &character, xy(1, 0), TICK) == CAROM_ERROR_BUSY, "moved");
    REQUIRE(carom_bodies_set_enabled(world, 1, &body, 0, false) == CAROM_ERROR_BUSY, "disabled");
    REQUIRE(!carom_field_create(world, NULL).id && judge->log.last == CAROM_ERROR_BUSY, "made a field");
    REQUIRE(carom_world_cast_ray(world, xy(50, 5), xy(0, -9), NULL, NULL), "a query must still work");
}

static bool filter_pair(void *context, const carom_side *a, const carom_side *b) {
    referee *judge = context;
    judge->calls++;
    REQUIRE(a->shape_data + b->shape_data == 7, "asked about a pair that did not ask");
    if (judge->meddles) meddle(judge, a->body);
    return judge->allows;
}

static bool pre_solve(void *context, const carom_contact *contact, carom_mix *mix) {
    REQUIRE_NEAR(mix->friction, 0.6, 1e-6);
    REQUIRE_NEAR(fabsf(contact->normal.y), 1, 1e-4);
    mix->friction = 0;
    return filter_pair(context, &contact->a, &contact->b);
}

// A box that asks the referee, sliding on the floor, beside one that does not ask.
static prop open_match(referee *judge, uint32_t flag) {
    carom_world_def def = yard_def(10, &judge->log);
    def.filter_pair = filter_pair;
    def.pre_solve = pre_solve;
    def.callback_context = judge;
    judge->world = carom_world_create(&def);
    add_floor(judge->world);
    add_block(judge->world, CAROM_DYNAMIC, xy(-9, 0.5F), 1, 1, NULL);
    carom_shape_def asking = carom_shape_defaults();
    asking.flags = flag | CAROM_REPORT_CONTACTS;
    asking.user_data = 7;
    prop box = add_block(judge->world, CAROM_DYNAMIC, xy(0, 0.5F), 1, 1, &asking);
    carom_body_set_velocity(judge->world, box.body, xy(2, 0));
    return box;
}

START_TEST(a_pair_that_a_callback_refuses_passes_with_no_events) {
    for (uint32_t flag = CAROM_CALL_FILTER; flag <= CAROM_CALL_PRE_SOLVE; flag *= 2) {
        referee judge = {.allows = false};
        prop box = open_match(&judge, flag);
        ck_assert_int_eq(tally_ticks(judge.world, 30).of[CAROM_CONTACT_BEGIN], 0);
        ck_assert_int_eq(carom_body_contacts(judge.world, box.body, NULL, 0), 0);
        REQUIRE_NEAR(carom_body_position(judge.world, box.body).y, 0.5 - 1.25, 1e-3);
        ck_assert(judge.calls > 0 && judge.log.count == 0);
        carom_world_destroy(judge.world);
    }
}

START_TEST(pre_solve_can_change_a_material_and_end_a_contact) {
    referee judge = {.allows = true};
    prop box = open_match(&judge, CAROM_CALL_PRE_SOLVE);
    ck_assert_int_eq(tally_ticks(judge.world, 60).of[CAROM_CONTACT_BEGIN], 1);
    REQUIRE_NEAR(carom_body_velocity(judge.world, box.body).x, 2, 1e-3);
    ck_assert_int_ge(judge.calls, 60);
    judge.allows = false;
    ck_assert_int_eq(tally_ticks(judge.world, 1).of[CAROM_CONTACT_END], 1);
    carom_world_destroy(judge.world);
}

START_TEST(a_callback_may_read_the_world_but_not_change_it) {
    for (uint32_t flag = CAROM_CALL_FILTER; flag <= CAROM_CALL_PRE_SOLVE; flag *= 2) {
        uint64_t hashes[2];
        for (int meddles = 0; meddles < 2; meddles++) {
            referee judge = {.allows = true, .meddles = meddles};
            open_match(&judge, flag);
            run_ticks(judge.world, 10);
            ck_assert(judge.calls > 0 && judge.log.count == 6 * judge.calls * meddles);
            hashes[meddles] = carom_world_hash(judge.world);
            carom_world_destroy(judge.world);
        }
        ck_assert_uint_eq(hashes[0], hashes[1]);
    }
}

START_TEST(the_moved_bodies_are_those_whose_pose_an_advance_changed) {
    enum { COUNT = 8 };
    for (int steps = 1; steps <= 4; steps++) {
        carom_world *world = open_yard(0);
        carom_body lifts[COUNT];
        for (int i = 0; i < COUNT; i++) {
            lifts[i] = bare_body(world, CAROM_KINEMATIC, xy(0, 0));
            if (i) carom_body_move_to(world, lifts[i], (carom_pose){{1, 0}, 0}, 0.75F * (float)i * TICK);
        }
        for (int frame = 0; frame < 60; frame++) {
            float before[COUNT];
            for (int i = 0; i < COUNT; i++) before[i] = carom_body_position(world, lifts[i]).x;
            carom_world_advance(world, (float)steps * TICK, NULL);
            carom_body moved[2 * COUNT];
            int32_t total = carom_world_moved_bodies(world, moved, 2 * COUNT);
            for (int i = 0; i < COUNT; i++) {
                int listed = 0;
                for (int32_t j = 0; j < total; j++) listed += moved[j].id == lifts[i].id;
                REQUIRE(listed == (carom_body_position(world, lifts[i]).x != before[i]), "lift %d is listed %d times",
                        i, listed);
            }
        }
        carom_world_destroy(world);
    }
}

// Sets a crate of 1 m going at `speed`, in one of four ways.
static carom_body drive_crate(carom_world *world, int way, float speed) {
    carom_body crate = add_block(world, CAROM_DYNAMIC, xy(0, 0.5F), 1, 1, NULL).body;
    carom_slider_def slider = carom_slider_defaults();
    carom_hinge_def hinge = carom_hinge_defaults();
    carom_drive_def drive = carom_drive_defaults();
    carom_shape_def belt = carom_shape_defaults();
    slider.body_b = hinge.body_b = drive.body_b = crate;
    slider.anchor = hinge.anchor = drive.anchor = xy(0, 0.5F);
    slider.motor = hinge.motor = (carom_motor){true, speed, 100};
    slider.limit = hinge.limit = (carom_limit){true, 0, 0.2F};
    drive.drive = (carom_drive){{speed, 0}, 0, 100, 100};
    belt.surface.conveyor_speed = speed;
    if (way == 0) carom_slider_create(world, &slider);
    if (way == 1) carom_hinge_create(world, &hinge);
    if (way == 2) carom_drive_create(world, &drive);
    if (way == 3) add_block(world, CAROM_STATIC, xy(0, -1), 20, 2, &belt);
    if (way >= 2) add_block(world, CAROM_STATIC, xy(1.2F, 1), 1, 1.5F, NULL);
    return crate;
}

START_TEST(a_slow_motor_or_conveyor_keeps_its_body_awake_until_that_is_stopped) {
    for (int way = 0; way < 4; way++) {
        carom_world *world = open_yard(10);
        carom_body crate = drive_crate(world, way, 0.02F);
        run_ticks(world, 300);
        REQUIRE_NEAR(way == 1 ? carom_body_angle(world, crate) : carom_body_position(world, crate).x, 5 * 0.02, 0.005);
        run_ticks(world, 480);
        REQUIRE(carom_body_asleep(world, crate), "way %d never sleeps", way);
        carom_world_destroy(world);
    }
}

START_TEST(jointed_bodies_adrift_keep_their_momentum_and_sleep_only_without_any) {
    for (int moving = 0; moving < 2; moving++) {
        carom_world *world = open_yard(0);
        carom_body left = add_ball(world, xy(-1, 0), 0.5F, NULL).body;
        carom_body right = add_ball(world, xy(1, 0), 0.5F, NULL).body;
        add_weld(world, left, right, xy(0, 0));
        carom_body_set_velocity(world, left, xy(0.04F * (float)moving, 0));
        run_ticks(world, 600);
        REQUIRE_NEAR(carom_body_position(world, right).x, 1 + 10 * 0.02 * moving, 1e-3);
        ck_assert(carom_body_asleep(world, right) == !moving);
        carom_world_destroy(world);
    }
}

static void edit_anyhow(carom_world *world, prop ball, int edit) {
    if (edit < GENTLE_EDITS)
        edit_gently(world, ball, edit);
    else
        carom_body_set_angle(world, ball.body, carom_body_angle(world, ball.body) + 1);
}

START_TEST(a_body_that_has_moved_is_listed_once_whatever_is_then_done_to_it) {
    enum { EDITS = GENTLE_EDITS + 1 };
    for (int trial = 0; trial < 2 * EDITS * EDITS; trial++) {
        carom_world_def def = yard_def(0, NULL);
        def.allow_sleep = trial % 2;
        carom_world *world = carom_world_create(&def);
        const prop ball = throw_lopsided_ball(world);
        const prop idle = add_ball(world, xy(50, 0), 0.5F, NULL);
        carom_world_advance(world, 1.25F * TICK, NULL);
        carom_body moved[2];
        for (int round = 0, edits = trial / 2; round < 2; round++, edits /= EDITS) {
            edit_anyhow(world, ball, edits % EDITS);
            edit_anyhow(world, idle, edits % EDITS);
            const int32_t count = carom_world_moved_bodies(world, moved, 2);
            REQUIRE(count == carom_body_enabled(world, ball.body), "trial %d lists %d", trial, count);
            ck_assert(!count || moved[0].id == ball.body.id);
            carom_world_advance(world, 0.25F * TICK, NULL);
        }
        carom_body_set_type(world, ball.body, CAROM_STATIC);
        carom_world *clone = carom_world_clone(world);
        carom_world_step(world, TICK);
        ck_assert_int_eq(carom_world_moved_bodies(world, NULL, 0), 0);
        carom_body_destroy(clone, ball.body);
        ck_assert_int_eq(carom_world_moved_bodies(clone, NULL, 0), 0);
        carom_body_create(clone, NULL);
        ck_assert_int_eq(carom_world_moved_bodies(clone, NULL, 0), 0);
        carom_world_destroy(clone);
        carom_world_destroy(world);
    }
}
END_TEST

// It is asleep by the time that the ball, which falls for a second, lands on it.
START_TEST(a_body_that_falls_asleep_twice_in_an_advance_is_listed_once) {
    carom_world_def def = yard_def(10, NULL);
    def.max_steps = 240;
    carom_world *world = carom_world_create(&def);
    add_floor(world);
    add_block(world, CAROM_DYNAMIC, xy(0, 0.5F), 1, 1, NULL);
    add_ball(world, xy(0, 6.5F), 0.5F, NULL);
    carom_world_advance(world, 4, NULL);
    ck_assert_int_eq(carom_world_stats(world).sleeping_bodies, 2);
    ck_assert_int_eq(carom_world_moved_bodies(world, NULL, 0), 2);
    carom_world_destroy(world);
}
END_TEST

START_TEST(a_ball_or_a_roller_does_not_sleep_on_a_slow_conveyor) {
    random_source random = {3};
    for (int trial = 0; trial < 20; trial++) {
        const float radius = random_between(&random, 0.2F, 1), speed = random_magnitude(&random, 0.01F, 0.1F);
        const bool is_pinned = trial % 2;
        carom_world *world = open_yard(10);
        carom_shape_def belt = carom_shape_defaults();
        belt.surface.conveyor_speed = speed;
        add_block(world, CAROM_STATIC, xy(0, -1), 20, 2, &belt);
        const carom_body ball = add_ball(world, xy(0, radius), radius, NULL).body;
        carom_wheel_def axle = carom_wheel_defaults();
        axle.body_b = ball;
        axle.anchor = xy(0, radius);
        axle.spring.enabled = false;
        if (is_pinned) carom_wheel_create(world, &axle);
        run_ticks(world, 120);
        // A free disc takes a third of the belt's speed, and its spin makes up the rest.
        REQUIRE_NEAR(carom_body_angular_velocity(world, ball) * radius / speed, is_pinned ? 1 : 2.0 / 3, 0.02);
        carom_world_destroy(world);
    }
}

START_TEST(a_body_that_is_braked_to_a_stop_early_in_a_call_is_listed_as_moved) {
    for (int by_advance = 0; by_advance < 2; by_advance++) {
        carom_world *world = open_yard(0);
        carom_drive_def friction = carom_drive_defaults();
        friction.body_b = bare_body(world, CAROM_DYNAMIC, xy(0, 0));
        friction.drive.max_force = 100;
        carom_drive_create(world, &friction);
        carom_body_set_velocity(world, friction.body_b, xy(2, 0));
        for (int frame = 0; frame < 3; frame++) {
            const float before = carom_body_position(world, friction.body_b).x;
            ck_assert(!(by_advance ? carom_world_advance(world, 4 * TICK, NULL) : carom_world_step(world, 6 * TICK)));
            ck_assert_int_eq(carom_body_position(world, friction.body_b).x != before, frame == 0);
            ck_assert_int_eq(carom_world_moved_bodies(world, NULL, 0), frame == 0);
        }
        carom_world_destroy(world);
    }
}

START_TEST(a_pair_that_a_callback_has_refused_makes_no_begin_when_it_is_edited_and_put_to_sleep) {
    referee judge = {.allows = false};
    const prop box = open_match(&judge, CAROM_CALL_PRE_SOLVE);
    run_ticks(judge.world, 3);
    carom_shape_set_restitution(judge.world, box.shape, 0.5F);
    carom_body_set_asleep(judge.world, box.body, true);
    ck_assert(carom_body_asleep(judge.world, box.body));
    ck_assert_int_eq(tally_ticks(judge.world, 1).of[CAROM_CONTACT_BEGIN], 0);
    ck_assert_int_eq(carom_body_contacts(judge.world, box.body, NULL, 0), 0);
    carom_world_destroy(judge.world);
}

START_TEST(the_counts_of_the_last_step_go_with_a_clone_and_come_back_with_a_restore) {
    carom_world *world = open_yard(10);
    add_floor(world);
    carom_snapshot *empty = carom_snapshot_create(world);
    carom_world_save(world, empty);
    add_ball(world, xy(0, 0.5F), 0.5F, NULL);
    run_ticks(world, 5);
    carom_world *clone = carom_world_clone(world);
    ck_assert_int_eq(carom_world_stats(clone).contacts, 1);
    carom_world_restore(world, empty);
    ck_assert_int_eq(carom_world_stats(world).contacts, 0);
    carom_snapshot_destroy(empty);
    carom_world_destroy(clone);
    carom_world_destroy(world);
}

TEST_PROGRAM(a_body_that_is_braked_to_a_stop_early_in_a_call_is_listed_as_moved,
             a_pair_that_a_callback_has_refused_makes_no_begin_when_it_is_edited_and_put_to_sleep,
             the_counts_of_the_last_step_go_with_a_clone_and_come_back_with_a_restore,
             a_ball_or_a_roller_does_not_sleep_on_a_slow_conveyor,
             no_edit_but_a_teleport_makes_an_interpolated_pose_jump,
             a_body_that_is_frozen_is_drawn_where_it_was_and_leaves_no_motion_to_the_next,
             any_number_of_bodies_keep_their_interpolated_poses_with_no_allocation,
             a_drawing_spans_the_whole_of_a_step_that_is_split,
             split_steps_allocate_nothing_in_a_world_that_was_sized_for_its_bodies,
             interpolated_poses_span_the_whole_of_a_step_that_is_split,
             a_snapshot_holds_the_motion_of_a_body_that_stopped_early_in_a_split_step,
             only_a_world_with_threads_spends_part_of_a_phase_in_parallel,
             jointed_bodies_adrift_keep_their_momentum_and_sleep_only_without_any,
             the_moved_bodies_are_those_whose_pose_an_advance_changed,
             a_slow_motor_or_conveyor_keeps_its_body_awake_until_that_is_stopped,
             the_phases_of_a_step_add_up_to_what_its_clock_counted,
             advancing_by_uneven_frames_gives_the_events_and_the_state_of_even_steps, a_slow_frame_leaves_no_debt,
             interpolated_poses_move_evenly_one_step_behind, a_pair_that_a_callback_refuses_passes_with_no_events,
             pre_solve_can_change_a_material_and_end_a_contact, a_callback_may_read_the_world_but_not_change_it,
             a_body_that_has_moved_is_listed_once_whatever_is_then_done_to_it,
             a_body_that_falls_asleep_twice_in_an_advance_is_listed_once)
