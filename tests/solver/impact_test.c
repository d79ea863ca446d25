// Single impacts, in the closed form for balls and in the general solver.
#include "solver/collision.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

#define THRESHOLD 0.5F
#define ROUNDING 1e-4F

static const substep TIMING = {.h = 1.0F / 240, .inverse_h = 240, .length_unit = 1, .trust = 1};

// `side` is -1 for a, which lies behind the point, and 1 for b.
static ball random_disc(random_source *random, vec2 normal, float side) {
    float radius = random_between(random, 0.2F, 2);
    float inverse_mass = random_between(random, 0.2F, 5);
    vec2 velocity = scale(normal, -side * random_between(random, 0.5F, 5));
    velocity = add_scaled(velocity, turn_right(normal), random_between(random, -5, 5));
    return (ball){{velocity, random_between(random, -5, 5), 0},
                  inverse_mass,
                  2 * inverse_mass / square(radius),
                  cross(scale(normal, -side * radius), turn_right(normal))};
}

static float energy_of(ball own) {
    return length_squared(own.velocity.linear) / own.inverse_mass + square(own.velocity.angular) / own.inverse_inertia;
}

static float surface_speed(ball own, vec2 tangent) {
    return dot(own.velocity.linear, tangent) + own.velocity.angular * own.arm;
}

// About the point of contact, through which the whole impulse passes.
static float angular_momentum(ball own, vec2 tangent) {
    return own.velocity.angular / own.inverse_inertia - own.arm * dot(own.velocity.linear, tangent) / own.inverse_mass;
}

static void require_the_laws_of_impact(const ball before[2], const ball after[2], vec2 normal, const carom_mix *mix) {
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

static void bounce_in_the_general_solver(ball balls[2], vec2 normal, const carom_mix *mix) {
    collision problem = {.body_count = 2, .contact_count = 1, .restitution_speed = THRESHOLD, .touch = 1e-3F};
    for (size_t i = 0; i < 2; i++) {
        problem.velocities[i] = balls[i].velocity;
        problem.inverse_masses[i] =
            (body_row){{balls[i].inverse_mass, balls[i].inverse_mass}, balls[i].inverse_inertia, 0};
    }
    problem.contacts[0] = (collision_contact){.b = 1,
                                              .point_count = 1,
                                              .normal = normal,
                                              .tangent_arm_a = balls[0].arm,
                                              .tangent_arm_b = balls[1].arm,
                                              .mix = *mix,
                                              .bounce_speed = THRESHOLD};
    crm_solve_impacts(&problem, &TIMING);
    for (size_t i = 0; i < 2; i++) balls[i].velocity = problem.velocities[i];
}

START_TEST(two_discs_keep_their_momenta_gain_no_energy_and_obey_coulomb) {
    random_source random = {1};
    for (int trial = 0; trial < 20000; trial++) {
        float angle = random_between(&random, -PI, PI);
        vec2 normal = {cosf(angle), sinf(angle)};
        carom_mix mix = {.friction = (float)(trial % 5) / 5, .restitution = random_between(&random, 0.05F, 1)};
        ball before[2];
        before[0] = random_disc(&random, normal, -1);
        before[1] = random_disc(&random, normal, 1);
        ball closed_form[2] = {before[0], before[1]};
        ball solved[2] = {before[0], before[1]};
        bounce_balls(&closed_form[0], &closed_form[1], normal, &mix, THRESHOLD);
        bounce_in_the_general_solver(solved, normal, &mix);
        require_the_laws_of_impact(before, closed_form, normal, &mix);
        require_the_laws_of_impact(before, solved, normal, &mix);
    }
}
END_TEST

START_TEST(a_disc_that_grips_a_conveyor_takes_a_third_of_its_speed) {
    ball level = {{{0, 0}, 0, 0}, 0, 0, 0};
    ball disc = {{{0, -4}, 0, 0}, 0.5F, 1, 1};
    carom_mix mix = {.friction = 1, .restitution = 0.5F, .conveyor_speed = 3};
    REQUIRE_NEAR(bounce_balls(&level, &disc, (vec2){0, 1}, &mix, THRESHOLD), 2 * (4 + 2), ROUNDING);
    REQUIRE_NEAR(disc.velocity.linear.x, 1, ROUNDING);
    REQUIRE_NEAR(disc.velocity.angular, 2, ROUNDING);
    REQUIRE_NEAR(length(level.velocity.linear), 0, 0);
}
END_TEST

START_TEST(restitution_and_kicks_set_in_above_their_thresholds) {
    carom_mix mix = {.restitution = 0.8F, .restitution_falloff = 0.25F, .kick_speed = 3, .kick_threshold = 5};
    REQUIRE_NEAR(parting_speed(&mix, THRESHOLD, 0.4F), 0, 0);
    REQUIRE_NEAR(parting_speed(&mix, THRESHOLD, 4), 0.4 * 4, ROUNDING);
    REQUIRE_NEAR(parting_speed(&mix, THRESHOLD, 12), 0.2 * 12 + 3, ROUNDING);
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
             a_disc_that_grips_a_conveyor_takes_a_third_of_its_speed,
             restitution_and_kicks_set_in_above_their_thresholds,
             a_blow_passes_through_an_elastic_row_and_is_shared_by_a_dead_one)
