// Single impacts, in closed form and in the general solver.
#include "solver/collision.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

#define THRESHOLD 0.5F
#define ROUNDING 1e-4F

static const substep TIMING = {.h = 1.0F / 240, .inverse_h = 240, .length_unit = 1, .trust = 1};

// `side` is -1 for a, which lies behind the point, and 1 for b.
static struck_body random_disc(random_source *random, vec2 normal, float side) {
    float radius = random_between(random, 0.2F, 2);
    float inverse_mass = random_between(random, 0.2F, 5);
    vec2 velocity = scale(normal, -side * random_between(random, 0.5F, 5));
    velocity = add_scaled(velocity, turn_right(normal), random_between(random, -5, 5));
    return (struck_body){{velocity, random_between(random, -5, 5), 0},
                         inverse_mass,
                         2 * inverse_mass / square(radius),
                         0,
                         cross(scale(normal, -side * radius), turn_right(normal))};
}

static float energy_of(struck_body own) {
    return length_squared(own.velocity.linear) / own.inverse_mass + square(own.velocity.angular) / own.inverse_inertia;
}

static float surface_speed(struck_body own, vec2 tangent) {
    return dot(own.velocity.linear, tangent) + own.velocity.angular * own.tangent_arm;
}

// Of the point, along a normal that is straight up.
static float speed_at_arm(struck_body own) { return own.velocity.linear.y + own.velocity.angular * own.normal_arm; }

// About the point of contact, through which the whole impulse passes.
static float angular_momentum(struck_body own, vec2 tangent) {
    return own.velocity.angular / own.inverse_inertia -
           own.tangent_arm * dot(own.velocity.linear, tangent) / own.inverse_mass;
}

static void require_the_laws_of_impact(const struck_body before[2], const struck_body after[2], vec2 normal,
                                       const carom_mix *mix) {
    vec2 tangent = turn_right(normal);
    vec2 impulses[2];
    for (size_t i = 0; i < 2; i++) {
        impulses[i] = scale(sub(after[i].velocity.linear, before[i].velocity.linear), 1 / before[i].inverse_mass);
        REQUIRE_NEAR(angular_momentum(after[i], tangent), angular_momentum(before[i], tangent), ROUNDING);
    }
    REQUIRE_NEAR(length(add(impulses[0], impulses[1])), 0, ROUNDING);
    REQUIRE_NEAR(dot(sub(after[1].velocity.linear, after[0].velocity.linear), normal),
                 mix->restitution * dot(sub(before[0].velocity.linear, before[1].velocity.linear), normal), ROUNDING);
    REQUIRE(energy_of(after[0]) + energy_of(after[1]) <= (1 + ROUNDING) * (energy_of(before[0]) + energy_of(before[1])),
            "energy was gained");
    // Coulomb: the surfaces grip within the limit, or slide against all of it.
    float limit = mix->friction * dot(impulses[1], normal);
    float friction = dot(impulses[1], tangent);
    float slip = surface_speed(after[1], tangent) - surface_speed(after[0], tangent);
    REQUIRE(fabsf(friction) <= limit + ROUNDING, "friction passed its limit");
    if (fabsf(slip) > ROUNDING) REQUIRE_NEAR(friction, slip > 0 ? -limit : limit, ROUNDING);
}

// A second contact with no points keeps it from taking the closed form itself.
static void bounce_in_the_general_solver(struck_body balls[2], vec2 normal, const carom_mix *mix) {
    collision problem = {.body_count = 2, .contact_count = 2, .restitution_speed = THRESHOLD, .touch = 1e-3F};
    for (size_t i = 0; i < 2; i++) {
        problem.velocities[i] = balls[i].velocity;
        problem.inverse_masses[i] =
            (body_row){{balls[i].inverse_mass, balls[i].inverse_mass}, balls[i].inverse_inertia, 0};
    }
    problem.contacts[0] = (collision_contact){.b = 1,
                                              .point_count = 1,
                                              .normal = normal,
                                              .points = {{.arm_a = balls[0].normal_arm, .arm_b = balls[1].normal_arm}},
                                              .tangent_arm_a = balls[0].tangent_arm,
                                              .tangent_arm_b = balls[1].tangent_arm,
                                              .mix = *mix,
                                              .bounce_speed = THRESHOLD};
    problem.contacts[1].bounce_speed = INFINITY;
    crm_solve_impacts(&problem, &TIMING);
    for (size_t i = 0; i < 2; i++) balls[i].velocity = problem.velocities[i];
}

START_TEST(two_discs_keep_their_momenta_gain_no_energy_and_obey_coulomb) {
    random_source random = {1};
    for (int trial = 0; trial < 20000; trial++) {
        float angle = random_between(&random, -PI, PI);
        vec2 normal = {cosf(angle), sinf(angle)};
        carom_mix mix = {.friction = (float)(trial % 5) / 5, .restitution = random_between(&random, 0.05F, 1)};
        struck_body before[2];
        before[0] = random_disc(&random, normal, -1);
        before[1] = random_disc(&random, normal, 1);
        struck_body closed_form[2] = {before[0], before[1]};
        struck_body solved[2] = {before[0], before[1]};
        crm_bounce_at_point(&closed_form[0], &closed_form[1], normal, &mix, THRESHOLD);
        bounce_in_the_general_solver(solved, normal, &mix);
        require_the_laws_of_impact(before, closed_form, normal, &mix);
        require_the_laws_of_impact(before, solved, normal, &mix);
    }
}
END_TEST

START_TEST(a_blow_off_centre_comes_out_as_the_general_solver_has_it) {
    random_source random = {2};
    int compared = 0;
    for (int trial = 0; trial < 20000; trial++) {
        const vec2 normal = {0, 1};
        carom_mix mix = {.friction = (float)(trial % 5) / 4, .restitution = random_between(&random, 0.05F, 1)};
        struck_body closed_form[2];
        for (size_t i = 0; i < 2; i++) {
            closed_form[i] = random_disc(&random, normal, i ? 1 : -1);
            closed_form[i].normal_arm = closed_form[i].tangent_arm * random_between(&random, -1, 1);
        }
        struck_body solved[2] = {closed_form[0], closed_form[1]};
        float speed = speed_at_arm(solved[0]) - speed_at_arm(solved[1]);
        if (speed <= THRESHOLD) continue;
        if (crm_bounce_at_point(&closed_form[0], &closed_form[1], normal, &mix, THRESHOLD) == 0) continue;
        bounce_in_the_general_solver(solved, normal, &mix);
        compared++;
        // The solver stops once a change is a thousandth of the first.
        for (size_t i = 0; i < 2; i++)
            REQUIRE_NEAR(length(sub(closed_form[i].velocity.linear, solved[i].velocity.linear)), 0,
                         0.01F * (speed + 10));
    }
    ck_assert_int_gt(compared, 10000);
}
END_TEST

START_TEST(a_rod_that_lands_on_its_end_bounces_as_the_textbook_says) {
    // Level, of unit mass and length, and with no friction: the end feels a quarter of the mass.
    struck_body level = {{{0, 0}, 0, 0}, 0, 0, 0, 0};
    struck_body rod = {{{0, -4}, 0, 0}, 1, 12, 0.5F, 0};
    REQUIRE_NEAR(crm_bounce_at_point(&level, &rod, (vec2){0, 1}, &(carom_mix){.restitution = 0.5F}, THRESHOLD), 1.5,
                 ROUNDING);
    REQUIRE_NEAR(rod.velocity.linear.y, -2.5, ROUNDING);
    REQUIRE_NEAR(rod.velocity.angular, 9, ROUNDING);
}
END_TEST

START_TEST(a_disc_that_grips_a_conveyor_takes_a_third_of_its_speed) {
    struck_body level = {{{0, 0}, 0, 0}, 0, 0, 0, 0};
    struck_body disc = {{{0, -4}, 0, 0}, 0.5F, 1, 0, 1};
    carom_mix mix = {.friction = 1, .restitution = 0.5F, .conveyor_speed = 3};
    REQUIRE_NEAR(crm_bounce_at_point(&level, &disc, (vec2){0, 1}, &mix, THRESHOLD), 2 * (4 + 2), ROUNDING);
    REQUIRE_NEAR(disc.velocity.linear.x, 1, ROUNDING);
    REQUIRE_NEAR(disc.velocity.angular, 2, ROUNDING);
    REQUIRE_NEAR(length(level.velocity.linear), 0, 0);
}
END_TEST

START_TEST(restitution_and_kicks_set_in_above_their_thresholds) {
    carom_mix mix = {.restitution = 0.8F, .restitution_falloff = 0.25F, .kick_speed = 3, .kick_threshold = 5};
    REQUIRE_NEAR(crm_parting_speed(&mix, THRESHOLD, 0.4F), 0, 0);
    REQUIRE_NEAR(crm_parting_speed(&mix, THRESHOLD, 4), 0.4 * 4, ROUNDING);
    REQUIRE_NEAR(crm_parting_speed(&mix, THRESHOLD, 12), 0.2 * 12 + 3, ROUNDING);
}
END_TEST

// Equal bodies in a row, the first of which arrives at 6.
static void strike_row(collision *problem, uint32_t count, float restitution) {
    *problem = (collision){.body_count = count, .contact_count = count - 1, .restitution_speed = THRESHOLD};
    problem->touch = 1e-3F;
    problem->velocities[0].linear.x = 6;
    for (uint32_t i = 0; i < count; i++) problem->inverse_masses[i] = (body_row){{1, 1}, 1, 0};
    for (uint32_t i = 0; i + 1 < count; i++)
        problem->contacts[i] = (collision_contact){.a = i,
                                                   .b = i + 1,
                                                   .point_count = 1,
                                                   .normal = {1, 0},
                                                   .mix = {.restitution = restitution},
                                                   .bounce_speed = restitution > 0 ? THRESHOLD : FLT_MAX};
    crm_solve_impacts(problem, &TIMING);
}

START_TEST(a_blow_passes_through_an_elastic_row_and_is_shared_by_a_dead_one) {
    collision problem;
    for (uint32_t count = 2; count <= 5; count++) {
        strike_row(&problem, count, 1);
        for (uint32_t i = 0; i < count; i++)
            REQUIRE_NEAR(problem.velocities[i].linear.x, i == count - 1 ? 6 : 0, ROUNDING);
        strike_row(&problem, count, 0);
        // It iterates until a change is a thousandth of the first.
        for (uint32_t i = 0; i < count; i++) REQUIRE_NEAR(problem.velocities[i].linear.x, 6.0 / count, 0.01);
    }
}
END_TEST

TEST_PROGRAM(two_discs_keep_their_momenta_gain_no_energy_and_obey_coulomb,
             a_blow_off_centre_comes_out_as_the_general_solver_has_it,
             a_rod_that_lands_on_its_end_bounces_as_the_textbook_says,
             a_disc_that_grips_a_conveyor_takes_a_third_of_its_speed,
             restitution_and_kicks_set_in_above_their_thresholds,
             a_blow_passes_through_an_elastic_row_and_is_shared_by_a_dead_one)
