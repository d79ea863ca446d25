// The contact kernels on unit boxes that each land on a floor of their own, in every number of lanes and batches.
#include "solver/contact.h"
#include "tests/support/suite.h"

#include <stdlib.h>

enum { MOST_BOXES = 2 * MOST_LANES + 4, MOST_EDGES = 3 * MOST_LANES, SPARE_ROW = 2 * MOST_BOXES, PASSES = 60 };

#define SUBSTEP (1.0F / 240)
#define FRICTION 0.25F
#define ROUNDING 1e-4F

typedef struct landing {
    body_row velocities[SPARE_ROW + 1], motions[SPARE_ROW + 1], inverse_masses[SPARE_ROW + 1];
    contact_constraint contacts[MOST_BOXES];
    graph_edge edges[MOST_EDGES];
} landing;

static float mass_of(uint32_t box) { return (float)(1 + box); }
static float sideways_speed(uint32_t box) { return 0.1F * (float)box - 1; }
static float belt_speed(uint32_t box) { return box % 7 == 6 ? 0.3F : 0; }
static float gap_of(uint32_t box) { return box % 5 == 4 ? 0.5F * SUBSTEP : 0; }

// Each falls at 2. One that lands on a single point cannot turn, or it would tip.
static void drop_boxes(landing *scene, uint32_t count) {
    *scene = (landing){0};
    for (uint32_t i = 0; i < MOST_EDGES; i++) scene->edges[i] = (graph_edge){NO_INDEX, SPARE_ROW, SPARE_ROW};
    for (uint32_t i = 0; i < count; i++) {
        bool flat = i % 3 != 2;
        float inverse = 1 / mass_of(i);
        scene->edges[i] = (graph_edge){edge_tag(i, flat ? CONTACT_TWO_POINTS : CONTACT_ONE_POINT), MOST_BOXES + i, i};
        scene->velocities[i].linear = (vec2){sideways_speed(i), -2};
        scene->inverse_masses[i] = (body_row){{inverse, inverse}, flat ? 6 * inverse : 0, 0};
        scene->contacts[i] = (contact_constraint){.normal = {0, 1},
                                                  .friction = FRICTION,
                                                  .points = {{{-0.5F, -0.5F}, gap_of(i), 0}},
                                                  .conveyor_speed = belt_speed(i)};
        if (flat) scene->contacts[i].points[1] = (contact_point){{0.5F, -0.5F}, gap_of(i), 0};
    }
}

// Relaxes `passes` times, after a warm start.
static void land(landing *scene, uint32_t count, const contact_kernels *kernels, int passes) {
    const substep timing = {.h = SUBSTEP, .inverse_h = 1 / SUBSTEP, .length_unit = 1, .trust = 1};
    solver_rows rows = {scene->velocities, scene->motions, scene->inverse_masses, NULL, NULL};
    uint32_t batch_count = (count + kernels->lanes - 1) / kernels->lanes;
    void *batches = aligned_alloc(64, (size_t)64 * kernels->batch_size);
    float loads[MOST_EDGES];
    kernels->prepare(batches, batch_count, scene->edges, scene->contacts, rows, &timing);
    kernels->warm_start(batches, batch_count, rows, &timing);
    for (int i = 0; i < passes; i++) kernels->relax(batches, batch_count, rows, &timing);
    kernels->store(batches, batch_count, scene->edges, scene->contacts, &timing, loads);
    free(batches);
}

static void require_landed(const landing *scene, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        float checked = 2 - gap_of(i) / SUBSTEP;
        float dragged = clamp_float(belt_speed(i) - sideways_speed(i), -FRICTION * checked, FRICTION * checked);
        const contact_point *points = scene->contacts[i].points;
        REQUIRE_NEAR(scene->velocities[i].linear.y, checked - 2, ROUNDING);
        REQUIRE_NEAR(scene->velocities[i].linear.x, sideways_speed(i) + dragged, ROUNDING);
        REQUIRE_NEAR(scene->velocities[i].angular, 0, ROUNDING);
        REQUIRE_NEAR((points[0].normal_force + points[1].normal_force) * SUBSTEP / mass_of(i), checked, ROUNDING);
        REQUIRE_NEAR(scene->contacts[i].friction_force * SUBSTEP / mass_of(i), dragged, ROUNDING);
    }
}

START_TEST(a_box_is_stopped_at_the_floor_and_dragged_within_coulombs_limit_and_a_warm_start_repeats_that) {
    for (instruction_set set = 0; set < ISA_COUNT; set++) {
        for (uint32_t count = 1; count <= MOST_BOXES && crm_cpu_supports(set); count++) {
            landing cold, warm;
            drop_boxes(&cold, count);
            land(&cold, count, PICK_KERNELS(crm_contact_kernels, set), PASSES);
            require_landed(&cold, count);
            drop_boxes(&warm, count);
            for (uint32_t i = 0; i < count; i++) warm.contacts[i] = cold.contacts[i];
            land(&warm, count, PICK_KERNELS(crm_contact_kernels, set), 0);
            require_landed(&warm, count);
        }
    }
}
END_TEST

TEST_PROGRAM(a_box_is_stopped_at_the_floor_and_dragged_within_coulombs_limit_and_a_warm_start_repeats_that)
