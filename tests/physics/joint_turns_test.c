// A joint counts the turns that it held its bodies through, and no others.
#include "tests/physics/joint_rig.h"

static const vec2 origin = {0, 0};
static const carom_body no_body = {0};

// A kinematic crank, and a wheel on an axle of its own.
typedef struct mill {
    carom_world *world;
    carom_body crank, wheel;
    carom_joint link;
} mill;

static mill open_mill(carom_joint_kind kind) {
    mill made = {.world = joint_world(0)};
    made.crank = add_mass(made.world, origin, 1, 1);
    made.wheel = add_mass(made.world, origin, 1, 1);
    carom_body_set_type(made.world, made.crank, CAROM_KINEMATIC);
    add_hinge(made.world, no_body, made.wheel, origin);
    made.link = add_joint(made.world, kind, made.crank, made.wheel);
    run_frames(made.world, 2);
    return made;
}

static void turn_crank(const mill *works, float turns) {
    carom_body_set_angular_velocity(works->world, works->crank, turns * PI);
    run_frames(works->world, 120);
    carom_body_set_angular_velocity(works->world, works->crank, 0);
}

static void require_steady_joint(const mill *works) {
    const float before = angular_position(works->world, works->link);
    run_frames(works->world, 60);
    REQUIRE_NEAR(angular_position(works->world, works->link), before, 0.01);
}

enum { BY_JOINT, BY_BODY, BY_STATIC, BY_KINEMATIC, WAYS_TO_IDLE };

static void set_idle(const mill *works, int way, bool idle) {
    const carom_body_type type = way == BY_STATIC ? CAROM_STATIC : CAROM_KINEMATIC;
    if (way == BY_JOINT)
        carom_joint_set_enabled(works->world, works->link, !idle);
    else if (way == BY_BODY)
        carom_body_set_enabled(works->world, works->wheel, !idle);
    else
        carom_body_set_type(works->world, works->wheel, idle ? type : CAROM_DYNAMIC);
}

START_TEST(turns_that_were_made_while_a_joint_was_idle_are_not_unwound) {
    const carom_joint_kind kinds[] = {CAROM_WELD, CAROM_GEAR, CAROM_RATCHET};
    for (int trial = 0; trial < 3 * WAYS_TO_IDLE * 2; trial++) {
        const mill works = open_mill(kinds[trial % 3]);
        const int way = trial / 3 % WAYS_TO_IDLE;
        set_idle(&works, way, true);
        turn_crank(&works, trial < 3 * WAYS_TO_IDLE ? 10 : -3);
        set_idle(&works, way, false);
        require_steady_joint(&works);
        carom_world_destroy(works.world);
    }
}

START_TEST(a_wound_spring_stays_wound_while_its_bodies_are_left_alone) {
    for (int way = BY_BODY; way < WAYS_TO_IDLE; way++) {
        const mill works = open_mill(CAROM_HINGE);
        turn_crank(&works, 5);
        carom_spring spring = carom_joint_spring(works.world, works.link, CAROM_ANGULAR);
        spring.enabled = true;
        spring.hertz = spring.damping_ratio = 1;
        carom_joint_set_spring(works.world, works.link, CAROM_ANGULAR, spring);
        set_idle(&works, way, true);
        run_frames(works.world, 10);
        set_idle(&works, way, false);
        REQUIRE_NEAR(angular_position(works.world, works.link), -10 * PI, 1e-3);
        run_frames(works.world, 300);
        REQUIRE_NEAR(angular_position(works.world, works.link), 0, 1e-3);
        carom_world_destroy(works.world);
    }
}

START_TEST(a_ratchet_takes_a_new_tooth_where_the_game_puts_it) {
    const mill works = open_mill(CAROM_RATCHET);
    carom_body_set_angle(works.world, works.wheel, -2);
    require_steady_joint(&works);
    carom_world_destroy(works.world);
}

START_TEST(a_body_that_is_made_static_after_many_turns_keeps_its_angle_and_its_joints_theirs) {
    for (int kind = 0; kind < 2; kind++) {
        const mill works = open_mill(kind ? CAROM_GEAR : CAROM_HINGE);
        turn_crank(&works, kind ? 7.3F : 40000.3F);
        const float angle = carom_body_angle(works.world, works.crank);
        const float position = angular_position(works.world, works.link);
        carom_body_set_type(works.world, works.crank, CAROM_STATIC);
        REQUIRE_NEAR(carom_body_angle(works.world, works.crank), angle, 1e-6);
        REQUIRE_NEAR(angular_position(works.world, works.link), position, 1e-5);
        carom_world_destroy(works.world);
    }
}

START_TEST(a_static_body_that_the_game_keeps_turning_loses_no_precision) {
    enum { NUDGES = 25000 };
    const mill works = open_mill(CAROM_HINGE);
    carom_body_set_type(works.world, works.crank, CAROM_STATIC);
    for (int i = 1; i <= NUDGES; i++) {
        const float angle = (float)remainder(0.4 * i, 2 * PRECISE_PI);
        carom_body_set_angle(works.world, works.crank, angle);
        REQUIRE_NEAR(carom_body_angle(works.world, works.crank), angle, 1e-6);
    }
    REQUIRE_NEAR(angular_position(works.world, works.link), -0.4 * NUDGES, 0.01);
    carom_world_destroy(works.world);
}

START_TEST(a_drive_that_has_spun_takes_the_shorter_way_to_the_target_that_it_has_already) {
    const mill works = open_mill(CAROM_DRIVE);
    carom_joint_set_drive(works.world, works.link, (carom_drive){origin, 10, 100, 100});
    run_frames(works.world, 120);
    carom_joint_set_target(works.world, works.link, carom_joint_target(works.world, works.link));
    REQUIRE_NEAR(angular_position(works.world, works.link), carom_body_angle(works.world, works.wheel), 1e-4);
    carom_world_destroy(works.world);
}

TEST_PROGRAM(a_drive_that_has_spun_takes_the_shorter_way_to_the_target_that_it_has_already,
             turns_that_were_made_while_a_joint_was_idle_are_not_unwound,
             a_wound_spring_stays_wound_while_its_bodies_are_left_alone,
             a_ratchet_takes_a_new_tooth_where_the_game_puts_it,
             a_body_that_is_made_static_after_many_turns_keeps_its_angle_and_its_joints_theirs,
             a_static_body_that_the_game_keeps_turning_loses_no_precision)
