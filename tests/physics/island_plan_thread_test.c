// The islands and their plan, against a flood fill and a count.
#include "physics/islands/islands.h"
#include "physics/pairs/pairs.h"
#include "tests/physics/yard.h"
#include "tests/support/joints.h"

#include <string.h>

enum { MOST_ROWS = 16384, MOST_CONSTRAINTS = 16384 };

typedef void scene_builder(carom_world *world);

// A hinge or a rod, so that runs are of more than one kind.
static void tie(carom_world *world, carom_body a, carom_body b, bool hinged) {
    carom_vec2 anchor = carom_body_position(world, b);
    if (hinged) {
        add_hinge(world, a, b, anchor);
        return;
    }
    carom_distance_def def = carom_distance_defaults();
    def.body_a = a;
    def.body_b = b;
    def.anchor_a = carom_body_position(world, a);
    def.anchor_b = anchor;
    carom_distance_create(world, &def);
}

// Stacks of every height, tied at random to each other, to the ground and to a kinematic body.
static void build_tangle(carom_world *world) {
    enum { STACKS = 90, JOINTS = 110 };
    carom_body bodies[STACKS * 8];
    random_source random = {5};
    uint32_t count = 0;
    add_floor(world);
    carom_body carrier = bare_body(world, CAROM_KINEMATIC, xy(0, 50));
    carom_body_set_velocity(world, carrier, xy(0.01F, 0));
    for (int stack = 0; stack < STACKS; stack++) {
        float spacing = stack % 2 ? 1 : 2;
        for (int i = 0; i <= stack % 8; i++) {
            carom_vec2 place = xy(2 * (float)stack - STACKS, spacing * ((float)i + 0.5F));
            bodies[count++] = add_block(world, CAROM_DYNAMIC, place, 1, 1, NULL).body;
        }
    }
    for (int i = 0; i < JOINTS; i++) {
        uint32_t a = random_below(&random, count);
        bool hinged = i % 3 == 0;
        uint32_t b = hinged ? (a ? a - 1 : 1) : (a + 1 + random_below(&random, count - 1)) % count;
        tie(world, i % 7 == 0 ? carom_world_ground(world) : i % 7 == 1 ? carrier : bodies[a], bodies[b], hinged);
    }
}

static void build_laden_plank(carom_world *world) {
    add_floor(world);
    add_block(world, CAROM_DYNAMIC, xy(0, 0.5F), 190, 1, NULL);
    for (int i = 0; i < 300; i++) add_ball(world, xy(0.6F * (float)i - 90, 1.25F), 0.25F, NULL);
}

// Fewer bodies than there are regions.
static void build_giant_of_three_bodies(carom_world *world) {
    carom_body bodies[4] = {carom_world_ground(world)};
    for (int i = 1; i < 4; i++) bodies[i] = add_ball(world, xy(2 * (float)i, 0), 0.5F, NULL).body;
    for (int i = 0; i < GIANT_GROUP + 30; i++) tie(world, bodies[i % 3], bodies[i % 3 + 1], false);
}

// Walls of bricks with joints among them and to the ground, and some loose boxes.
static void add_walls(carom_world *world, int walls, int rows) {
    enum { COLUMNS = 70 };
    add_floor(world);
    for (int wall = 0; wall < walls; wall++) {
        carom_body last = {0};
        for (int i = 0; i < COLUMNS * rows; i++) {
            int row = i / COLUMNS;
            carom_vec2 place = xy((float)(i % COLUMNS - 80 * wall) + 0.5F * (float)(row % 2), (float)row + 0.5F);
            carom_body brick = add_block(world, CAROM_DYNAMIC, place, 1, 1, NULL).body;
            if (i % 11 == 0) tie(world, carom_world_ground(world), brick, i % 2);
            if (i % COLUMNS && i % 3 == 0) tie(world, last, brick, i % 2);
            last = brick;
        }
    }
    for (int i = 0; i < 9; i++) add_block(world, CAROM_DYNAMIC, xy(80 + 2 * (float)i, 0.5F), 1, 1, NULL);
}

static void build_giant_walls(carom_world *world) { add_walls(world, 2, 16); }

// Too large to be stiffened, but small enough to share a group with the boxes when there is one thread.
static void build_low_wall(carom_world *world) { add_walls(world, 1, 8); }

// So few constraints that the planning goes by them and not by the rows. They come and go as the balls land.
static void build_thin_rain(carom_world *world) {
    add_floor(world);
    for (int i = 0; i < 1500; i++) {
        int row = i / 100;
        float height = i % 97 < 2 ? 0.25F + 0.002F * (float)row : 50 + (float)row;
        carom_body ball = add_ball(world, xy(0.6F * (float)(i % 100), height), 0.25F, NULL).body;
        if (i % 500 == 0) tie(world, carom_world_ground(world), ball, true);
        if (i % 97 == 1) carom_body_set_velocity(world, ball, xy(-1, 0));
    }
}

static scene_builder *const SCENES[] = {
    build_thin_rain, build_tangle, build_laden_plank, build_giant_of_three_bodies, build_giant_walls, build_low_wall};

static carom_world *build(scene_builder *scene, carom_simd simd, int32_t threads) {
    carom_world_def def = yard_def(10, NULL);
    def.allow_sleep = false;
    def.simd = simd;
    def.thread_count = threads;
    carom_world *world = carom_world_create(&def);
    // Groups of two widths, on a processor that has both but would not choose so.
    if (simd == CAROM_SIMD_AUTO && world->isa == ISA_AVX2) world->isa = crm_cpu_widest();
    scene(world);
    return world;
}

// The rows of a pair or a joint. False if the solver does not take it.
static bool find_rows(const carom_world *world, constraint_family family, uint32_t index, uint32_t rows[2]) {
    const world_state *state = &world->state;
    bool is_joint = family == FAMILY_JOINTS;
    if (index >= (is_joint ? state->tally.active_joints : state->tally.awake_pairs)) return false;
    rows[0] = is_joint ? mover_row(world, state->joint_links.items[index].body_a) : state->pairs.items[index].row_a;
    rows[1] = is_joint ? mover_row(world, state->joint_links.items[index].body_b) : state->pairs.items[index].row_b;
    return is_joint || (state->pairs.items[index].flags & PAIR_SOLID);
}

// Gives the dynamic sides of each constraint the lowest label that either has. False once that changes nothing.
static bool flood(const carom_world *world, uint32_t *labels) {
    bool changed = false;
    for (uint32_t i = 0; i < FAMILY_COUNT * MOST_CONSTRAINTS; i++) {
        uint32_t rows[2];
        if (!find_rows(world, (constraint_family)(i % FAMILY_COUNT), i / FAMILY_COUNT, rows)) continue;
        uint32_t a = rows[!row_is_dynamic(world, rows[0])];
        uint32_t b = rows[row_is_dynamic(world, rows[1])];
        uint32_t lowest = min_index(min_index(a, b), min_index(labels[a], labels[b]));
        changed |= labels[a] != lowest || labels[b] != lowest;
        labels[a] = labels[b] = lowest;
    }
    return changed;
}

static void check_islands(const carom_world *world) {
    static uint32_t labels[MOST_ROWS];
    memset(labels, 0xFF, sizeof labels);
    while (flood(world, labels)) continue;
    for (uint32_t row = 0; row < world->state.movers.count; row++)
        REQUIRE(crm_island_of(world, row) == labels[row], "row %u is in the wrong island", row);
}

static void check_run(const carom_world *world, const island_group *group, constraint_family family, batch_run run,
                      uint8_t *placed) {
    static uint32_t last_use[MOST_ROWS], runs_seen;
    const step_scratch *scratch = world->scratch;
    uint32_t lanes = lanes_of(group);
    runs_seen++;
    for (uint32_t lane = run.first * lanes; lane < (run.first + run.count) * lanes; lane++) {
        graph_edge edge = scratch->plans[family].lanes.items[lane];
        uint32_t rows[2] = {0};
        if (edge.tag == NO_INDEX) {
            REQUIRE(edge.a == group->spare_row && edge.b == group->spare_row, "an empty lane has a row");
            continue;
        }
        REQUIRE(find_rows(world, family, edge_index(edge), rows), "a stray constraint");
        REQUIRE(family == FAMILY_CONTACTS || edge_kind(edge) == run.kind, "a joint is among another kind");
        placed[edge_index(edge)]++;
        for (size_t side = 0; side < 2; side++) {
            uint32_t row = side ? edge.b : edge.a;
            REQUIRE(row >= group->first_row && row < group->spare_row, "a row is outside its group");
            REQUIRE(scratch->mover_rows.items[row] == rows[side], "a lane has the wrong body");
            REQUIRE((row < group->first_anchor) == row_is_dynamic(world, rows[side]), "an anchor is misplaced");
            REQUIRE(last_use[row] != runs_seen, "two lanes of a run share a row");
            last_use[row] = runs_seen;
        }
    }
}

static void check_plan(const carom_world *world, constraint_family family) {
    uint8_t placed[MOST_CONSTRAINTS] = {0};
    const batch_plan *plan = &world->scratch->plans[family];
    for (uint32_t i = 0; i < world->scratch->groups.count; i++) {
        const island_group *group = &world->scratch->groups.items[i];
        const group_share *share = &group->shares[family];
        for (uint32_t run = share->runs[0]; run < share->runs[1]; run++)
            check_run(world, group, family, plan->runs.items[run], placed);
    }
    for (uint32_t i = 0, rows[2]; i < MOST_CONSTRAINTS; i++)
        REQUIRE(placed[i] == find_rows(world, family, i, rows), "constraint %u is placed %d times", i, placed[i]);
}

// The step's search reorders the pairs, so this plans again for them as they now are.
static void plan_and_check(carom_world *world) {
    run_ticks(world, 2);
    step now = {.world = world, .scratch = world->scratch, .dt = TICK, .trust = 1};
    crm_refresh_pair_rows(world);
    crm_build_islands(&now);
    check_islands(world);
    check_plan(world, FAMILY_CONTACTS);
    check_plan(world, FAMILY_JOINTS);
}

START_TEST(islands_match_a_flood_fill_and_each_constraint_has_one_lane_with_rows_of_its_own) {
    for (size_t scene = 0; scene < COUNT_OF(SCENES); scene++) {
        for (carom_simd simd = CAROM_SIMD_AUTO; simd <= CAROM_SIMD_AVX512; simd++) {
            if (!carom_simd_supported(simd)) continue;
            carom_world *world = build(SCENES[scene], simd, simd <= CAROM_SIMD_SCALAR ? 1 : (int32_t)simd);
            plan_and_check(world);
            const island_group *groups = world->scratch->groups.items;
            uint32_t giants = 0;
            for (uint32_t i = 0; i < world->scratch->groups.count; i++) giants += is_giant(&groups[i]);
            ck_assert(SCENES[scene] != build_tangle || world->scratch->islands.count > 20);
            ck_assert(SCENES[scene] != build_thin_rain ||
                      (world->scratch->edges.count > 3 && are_sparse(world->scratch->edges.count, 1500)));
            ck_assert(SCENES[scene] != build_laden_plank || groups[0].extra_colours > 250);
            ck_assert(SCENES[scene] != build_giant_of_three_bodies || giants == 1);
            ck_assert(SCENES[scene] != build_giant_walls || giants >= 2);
            carom_world_destroy(world);
        }
    }
}
END_TEST

static uint64_t hash_after(scene_builder *scene, int32_t threads, int steps, bool keeping_plans) {
    carom_world *world = build(scene, CAROM_SIMD_AUTO, threads);
    for (int i = 0; i < steps; i++) {
        if (!keeping_plans) forget_plan(world->scratch);
        run_ticks(world, 1);
    }
    uint64_t hash = carom_world_hash(world);
    // A flag may take many steps to show in the motion.
    for (uint32_t row = 0; row < world->state.movers.count; row++)
        hash = 31 * hash + world->state.movers.items[row].flags;
    carom_world_destroy(world);
    return hash;
}

START_TEST(any_number_of_threads_gives_the_same_hash) {
    static const int32_t THREADS[] = {2, 3, 5, 8, 20};
    for (size_t scene = 0; scene < COUNT_OF(SCENES); scene++) {
        uint64_t expected = hash_after(SCENES[scene], 1, 3, true);
        for (size_t i = 0; i < COUNT_OF(THREADS); i++)
            REQUIRE(hash_after(SCENES[scene], THREADS[i], 3, true) == expected, "scene %zu differs on %d threads",
                    scene, THREADS[i]);
    }
}
END_TEST

START_TEST(a_kept_plan_gives_the_same_hash_as_a_fresh_one) {
    for (size_t scene = 0; scene < COUNT_OF(SCENES); scene++) {
        int steps = SCENES[scene] == build_tangle ? 90 : 15;
        ck_assert_uint_eq(hash_after(SCENES[scene], 1, steps, true), hash_after(SCENES[scene], 1, steps, false));
    }
}
END_TEST

TEST_PROGRAM(islands_match_a_flood_fill_and_each_constraint_has_one_lane_with_rows_of_its_own,
             any_number_of_threads_gives_the_same_hash, a_kept_plan_gives_the_same_hash_as_a_fresh_one)
