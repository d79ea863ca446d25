// Linkages that were put together wrongly, or pulled apart, gain no more energy than their fall gives them.
#include "tests/mechanics/rig.h"

enum { LINKS = 10 };

typedef struct chain {
    carom_world *world;
    carom_body links[LINKS];
    carom_joint hinges[LINKS];
} chain;

// Links of unit length from `start` along `way`. With no `way_of_hinges`, every hinge is at the origin.
static chain make_chain(carom_vec2 start, carom_vec2 way, carom_vec2 way_of_hinges) {
    chain made = {.world = make_world(GRAVITY, 1)};
    for (int i = 0; i < LINKS; i++) {
        carom_vec2 place = plus(start, times(way, (float)i + 0.5F));
        made.links[i] = add_body(made.world, CAROM_DYNAMIC, place, atan2f(way.y, way.x), block(0.9F, 0.2F), plain());
        carom_body previous = i ? made.links[i - 1] : (carom_body){0};
        made.hinges[i] = add_hinge(made.world, previous, made.links[i], times(way_of_hinges, (float)i));
    }
    return made;
}

// Allows what lifting the whole chain by `height` would take.
static void require_no_gain(const chain *subject, int steps, float height) {
    double most = energy_of(subject->world, subject->links, LINKS) +
                  (double)(LINKS * carom_body_mass(subject->world, subject->links[0]) * GRAVITY * height);
    for (int i = 0; i < steps; i++) {
        run(subject->world, 1);
        double energy = energy_of(subject->world, subject->links, LINKS);
        REQUIRE(energy < most, "step %d has %g J, of at most %g", i, energy, most);
    }
}

START_TEST(a_chain_with_next_to_no_inertia_swings_calmly) {
    chain subject = make_chain(vec(0, 0), vec(1, 0), vec(1, 0));
    for (int i = 0; i < LINKS; i++) carom_body_set_mass(subject.world, subject.links[i], 1, 1e-6F, vec(0, 0));
    require_no_gain(&subject, 600, 0.1F);
    carom_world_destroy(subject.world);
}
END_TEST

START_TEST(links_whose_anchors_were_left_at_the_origin_fall_as_a_long_pendulum) {
    chain subject = make_chain(vec(5000, 0), vec(1, 0), vec(0, 0));
    run(subject.world, 120);
    for (int i = 0; i < LINKS; i++)
        REQUIRE_NEAR(carom_body_velocity(subject.world, subject.links[i]).y, -2 * GRAVITY, 0.2);
    carom_world_destroy(subject.world);
}
END_TEST

START_TEST(a_body_has_its_own_inertia_again_once_its_long_arm_is_gone) {
    chain subject = make_chain(vec(5000, 0), vec(1, 0), vec(0, 0));
    carom_body_destroy(subject.world, subject.links[1]);
    carom_joint_destroy(subject.world, subject.hinges[0]);
    carom_body_apply_angular_impulse(subject.world, subject.links[0],
                                     carom_body_inertia(subject.world, subject.links[0]));
    REQUIRE_NEAR(carom_body_angular_velocity(subject.world, subject.links[0]), 1, 1e-5);
    carom_world_destroy(subject.world);
}
END_TEST

START_TEST(a_teleported_link_is_drawn_back_gently) {
    chain subject = make_chain(vec(0, 0), vec(0, -1), vec(0, -1));
    run(subject.world, 5);
    carom_body_set_position(subject.world, subject.links[LINKS / 2], vec(3, 0));
    require_no_gain(&subject, 600, LINKS / 2.0F);
    for (int i = 0; i < LINKS; i++)
        REQUIRE_NEAR(carom_joint_position(subject.world, subject.hinges[i], CAROM_LINEAR), 0, 0.01);
    carom_world_destroy(subject.world);
}
END_TEST

START_TEST(a_rod_that_contradicts_a_hinge_comes_to_rest) {
    carom_world *world = make_world(GRAVITY, 1);
    add_fixed(world, carom_box(vec(0, -2), 2000, 2), plain());
    carom_distance_def rod = carom_distance_defaults();
    rod.body_a = add_dynamic(world, vec(0, 0), vec(0, 0), block(0.9F, 0.2F), plain());
    rod.body_b = add_dynamic(world, vec(1, 0), vec(0, 0), block(0.9F, 0.2F), plain());
    rod.anchor_b = vec(1, 0);
    rod.limit = (carom_limit){true, 5, 5};
    add_hinge(world, rod.body_a, rod.body_b, vec(0.5F, 0));
    carom_distance_create(world, &rod);
    run(world, 900);
    REQUIRE_NEAR(size_of(carom_body_velocity(world, rod.body_b)), 0, 0.05);
    carom_world_destroy(world);
}
END_TEST

// The plank cannot turn, and is far heavier than the ball, so it is a wall whichever way it has been wrenched.
START_TEST(a_wrenched_slider_still_keeps_its_body_from_turning_under_a_blow) {
    for (int trial = 0; trial < 4; trial++) {
        carom_world *world = make_world(0, 1);
        carom_slider_def slider = carom_slider_defaults();
        slider.body_b = add_body(world, CAROM_DYNAMIC, vec(0, 0), 0, block(4, 0.2F), material(0, 1));
        carom_slider_create(world, &slider);
        carom_body_set_angle(world, slider.body_b, trial % 2 ? 0.05F : -0.05F);
        const carom_vec2 start = vec(trial / 2 ? 1.5F : -1.5F, 1);
        const carom_body ball = add_dynamic(world, start, vec(0, -100), disc(0.2F), material(0, 1));
        run(world, 1);
        REQUIRE_NEAR(carom_body_velocity(world, ball).y, 100, 1);
        carom_world_destroy(world);
    }
}
END_TEST

typedef enum second_joint { SECOND_HINGE, SECOND_WELD, SECOND_SLIDER, SECOND_WHEEL, SECOND_KINDS } second_joint;

// A slider or a wheel has no travel to speak of.
static carom_joint add_second_joint(carom_world *world, second_joint kind, const carom_body bodies[2],
                                    carom_vec2 anchor, carom_vec2 axis) {
    if (kind == SECOND_HINGE) return add_hinge(world, bodies[0], bodies[1], anchor);
    if (kind == SECOND_WELD) return add_weld(world, bodies[0], bodies[1], anchor);
    const carom_limit travel = {true, -0.01F, 0.01F};
    if (kind == SECOND_SLIDER) {
        carom_slider_def def = carom_slider_defaults();
        def.body_a = bodies[0];
        def.body_b = bodies[1];
        def.anchor = anchor;
        def.axis = axis;
        def.limit = travel;
        return carom_slider_create(world, &def);
    }
    carom_wheel_def def = carom_wheel_defaults();
    def.body_a = bodies[0];
    def.body_b = bodies[1];
    def.anchor = anchor;
    def.axis = axis;
    def.limit = travel;
    return carom_wheel_create(world, &def);
}

// Their forces are internal, however large, and so cannot give the pair any angular momentum.
START_TEST(joints_that_contradict_each_other_do_not_spin_their_bodies_up) {
    random_source random = {1};
    for (int trial = 0; trial < 10 * SECOND_KINDS; trial++) {
        carom_world *world = make_world(0, 1);
        const carom_body planks[2] = {add_dynamic(world, vec(-0.5F, 0), vec(0, 0), block(2, 0.4F), plain()),
                                      add_dynamic(world, vec(0.5F, 0.2F), vec(0, 0), block(2, 0.4F), plain())};
        add_hinge(world, planks[0], planks[1], vec(-0.4F, 0.1F));
        const carom_joint second = add_second_joint(world, (second_joint)(trial % SECOND_KINDS), planks,
                                                    vec(0.4F, 0.1F), polar(1, random_between(&random, 0, TURN)));
        carom_pose frame = carom_joint_frame_a(world, second);
        frame.position.x += random_between(&random, 0.03F, 0.3F);
        carom_joint_set_frames(world, second, frame, carom_joint_frame_b(world, second));
        run(world, 300);
        const float spin = carom_body_angular_velocity(world, planks[0]);
        REQUIRE(fabsf(spin) < 0.1F, "trial %d spins at %g", trial, (double)spin);
        carom_world_destroy(world);
    }
}
END_TEST

TEST_PROGRAM(a_chain_with_next_to_no_inertia_swings_calmly,
             links_whose_anchors_were_left_at_the_origin_fall_as_a_long_pendulum,
             a_body_has_its_own_inertia_again_once_its_long_arm_is_gone, a_teleported_link_is_drawn_back_gently,
             a_rod_that_contradicts_a_hinge_comes_to_rest,
             joints_that_contradict_each_other_do_not_spin_their_bodies_up,
             a_wrenched_slider_still_keeps_its_body_from_turning_under_a_blow)
