// The step's vector kernels, in each instruction set and on every count of items up to a few vectors. Each is held to
// mechanics, to the scalar build's bits, and to leaving alone what lies outside its range.
#include "physics/contacts/gaps.h"
#include "physics/motion/motion.h"
#include "physics/pairs/boxes.h"
#include "tests/physics/yard.h"

#include <string.h>

// A range starts at FIRST, and has at least one item on either side.
enum {
    MOST_ITEMS = 2 * MOST_LANES + 4,
    FIRST = 2,
    ITEMS = FIRST + MOST_ITEMS + 1,
    FIRST_SLEEPER = ITEMS - 4,
    SEEDS = 20
};

#define ROUNDING 2e-5

// The arrays that the kernels use, with no padding.
typedef struct specimen {
    body_pose poses[ITEMS];
    body_row velocities[ITEMS], motions[ITEMS], inverse_masses[ITEMS];
    mover movers[ITEMS];
    mover_detail details[ITEMS];
    proxy_bounds proxies[ITEMS];
    aabb boxes[ITEMS];
    part_pair pairs[ITEMS];
} specimen;

typedef void kernel_check(step *now, specimen *own, uint32_t count);

static body_row random_row(random_source *random, float linear, float angular) {
    vec2 along = random_xy(random, linear);
    return (body_row){along, random_between(random, -angular, angular), 0};
}

static void draw_body(specimen *own, size_t i, random_source *random) {
    vec2 center = random_xy(random, 50);
    float angle = random_between(random, -PI, PI);
    own->poses[i] = (body_pose){{center.x, center.y}, angle, {cosf(angle), sinf(angle)}, random_xy(random, 1)};
    own->velocities[i] = random_row(random, 20, i % 3 ? 20 : 400);
    own->motions[i] = random_row(random, i % 2 ? 0.3F : 0.003F, 0);
    own->motions[i].spare = i % 4 ? 0 : 0.01F;
    own->inverse_masses[i] = (body_row){{0.5F, 0.5F}, 2, 1};
    own->details[i].force = random_xy(random, 30);
    own->details[i].torque = random_between(random, -30, 30);
    own->proxies[i] = (proxy_bounds){random_xy(random, 1), {0.7F, 0.2F}, 0.1F, (uint32_t)(7 * i % ITEMS)};
}

static void draw_pair(part_pair *pair, random_source *random) {
    static const uint16_t FLAGS[] = {0, 0, PAIR_BOUNCY, PAIR_STALE, PAIR_SENSOR, PAIR_AWKWARD, PAIR_PRE_SOLVE};
    float angle = random_between(random, -PI, PI);
    pair->row_a = random_below(random, ITEMS);
    pair->row_b = random_below(random, ITEMS);
    pair->gap = random_between(random, 0, 0.4F);
    pair->thickness = 1;
    pair->flags = FLAGS[random_below(random, COUNT_OF(FLAGS))];
    pair->axis = (pair->flags & PAIR_AWKWARD) && angle > 0 ? xy(0, 0) : xy(cosf(angle), sinf(angle));
    pair->point_count = pair->pair_class = UINT8_MAX; // they share a word with the flags
}

// A real world lends the specimen its scale and its bodies' settings.
static void run_check(kernel_check *check, const carom_world *lender, instruction_set set, uint32_t count,
                      uint64_t seed, specimen *own) {
    random_source random = {seed};
    memset(own, 0, sizeof *own);
    for (size_t i = 0; i < ITEMS; i++) {
        draw_body(own, i, &random);
        draw_pair(&own->pairs[i], &random);
        own->movers[i].settings = lender->state.movers.items[1 + random_below(&random, 4)].settings;
    }
    carom_world world = *lender;
    world_state *state = &world.state;
    world.isa = world.isa_for_few = set;
    state->poses.items = own->poses;
    state->velocities.items = own->velocities;
    state->motions.items = own->motions;
    state->inverse_masses.items = own->inverse_masses;
    state->movers.items = own->movers;
    state->details.items = own->details;
    state->proxies.items = own->proxies;
    state->grid.boxes.items = own->boxes;
    state->pairs.items = own->pairs;
    state->tally.has_forces = true;
    state->tally.list_starts[LIST_DYNAMIC_ASLEEP] = FIRST_SLEEPER;
    state->tally.list_starts[LIST_DISABLED] = ITEMS;
    step now = {.world = &world, .dt = TICK};
    check(&now, own, count);
}

static bool same_bytes(const void *a, const void *b, size_t size) { return memcmp(a, b, size) == 0; }

static void check_every_way(kernel_check *check) {
    carom_world *lender = open_yard(10);
    for (int i = 0; i < 4; i++) {
        carom_body body = bare_body(lender, CAROM_DYNAMIC, xy(0, 0));
        carom_body_set_damping(lender, body, CAROM_LINEAR, i == 1 ? 3 : 0);
        carom_body_set_damping(lender, body, CAROM_ANGULAR, i == 2 ? 5 : 0);
        carom_body_set_gravity_scale(lender, body, (float)i - 1);
    }
    for (uint32_t trial = 0; trial < SEEDS * MOST_ITEMS; trial++) {
        specimen scalar, vector;
        run_check(check, lender, ISA_SCALAR, 1 + trial % MOST_ITEMS, trial, &scalar);
        for (instruction_set set = ISA_SCALAR + 1; set < ISA_COUNT; set++) {
            if (!crm_cpu_supports(set)) continue;
            run_check(check, lender, set, 1 + trial % MOST_ITEMS, trial, &vector);
            REQUIRE(same_bytes(&scalar, &vector, sizeof scalar), "instruction set %d differs in trial %u", set, trial);
        }
    }
    carom_world_destroy(lender);
}

static bool is_taken(uint32_t item, uint32_t count) { return item >= FIRST && item < FIRST + count; }

// These three solve dv/dt = a - c v over a tick.
static double coasting(double c) { return c > 0 ? -expm1(-c * (double)TICK) / c : (double)TICK; }

static void require_speed(float last, float first, float acceleration, float damping) {
    double c = damping, t = TICK, a = acceleration, v = first;
    REQUIRE_NEAR(last, v * exp(-c * t) + a * coasting(c), ROUNDING * (1 + fabs(v)));
}

static void require_flight(double moved, float last, float first, float acceleration, float damping) {
    double c = damping, t = TICK, a = acceleration, v = first;
    require_speed(last, first, acceleration, damping);
    REQUIRE_NEAR(moved, v * coasting(c) + a * (c > 0 ? (t - coasting(c)) / c : t * t / 2), ROUNDING);
}

static void check_flight(step *now, specimen *own, uint32_t count) {
    const specimen before = *own;
    uint32_t islands[ITEMS];
    for (uint32_t row = 0; row < ITEMS; row++) islands[row] = own->poses[row].center.x > 25 ? 0 : NO_INDEX;
    motion_kernels_of(now)->fly(now, islands, FIRST, FIRST + count);
    for (uint32_t row = 0; row < ITEMS; row++) {
        const body_pose *from = &before.poses[row], *to = &own->poses[row];
        body_row first = before.velocities[row], last = own->velocities[row];
        if (!is_taken(row, count) || islands[row] != NO_INDEX) {
            REQUIRE(same_bytes(from, to, sizeof *to) && same_bytes(&first, &last, sizeof last), "a bystander moved");
            if (is_taken(row, count)) own->motions[row] = before.motions[row]; // the solver gives it one
            continue;
        }
        const mover_detail *body = &own->details[row];
        const body_settings *given = settings_at(now->world, own->movers[row].settings);
        require_flight(to->center.x - from->center.x, last.linear.x, first.linear.x, body->force.x / 2,
                       given->linear_damping);
        require_flight(to->center.y - from->center.y, last.linear.y, first.linear.y,
                       body->force.y / 2 - 10 * given->gravity_scale, given->linear_damping);
        require_flight(to->angle - from->angle, last.angular, first.angular, 2 * body->torque, given->angular_damping);
        REQUIRE_NEAR(to->rotation.c, cos(to->angle), ROUNDING);
        REQUIRE_NEAR(to->rotation.s, sin(to->angle), ROUNDING);
    }
}

START_TEST(free_bodies_follow_the_equations_of_damped_flight) { check_every_way(check_flight); }
END_TEST

static void check_moving(step *now, specimen *own, uint32_t count) {
    const specimen before = *own;
    uint32_t rows[MOST_ITEMS];
    body_row velocities[MOST_ITEMS];
    float paces[MOST_ITEMS + MOST_LANES];
    uint32_t flung = (uint32_t)fabs(own->poses[0].center.x) % count;
    for (uint32_t i = 0; i < count; i++) {
        rows[i] = FIRST + i;
        velocities[i] = (body_row){{i == flung ? 2 * MOST_SPEED : (float)i, 1}, 2, 0};
    }
    motion_kernels_of(now)->move(now, rows, before.motions, velocities, count, paces);
    REQUIRE(now->lost.value, "a loss went unnoticed");
    for (uint32_t row = 0; row < ITEMS; row++) {
        bool lost = row == FIRST + flung;
        bool moves = is_taken(row, count) && !lost;
        REQUIRE(own->movers[row].flags == (lost ? MOVER_LOST : 0), "the wrong body was lost");
        REQUIRE_NEAR(own->poses[row].center.y - before.poses[row].center.y,
                     moves ? before.motions[row - FIRST].linear.y : 0, ROUNDING);
        if (is_taken(row, count)) REQUIRE_NEAR(own->velocities[row].linear.x, moves ? row - FIRST : 0, 0);
    }
}

START_TEST(a_body_that_goes_out_of_range_stays_put_and_its_neighbours_move) { check_every_way(check_moving); }
END_TEST

// The solver's rows are the bodies' in reverse.
static void check_loading(step *now, specimen *own, uint32_t count) {
    body_row velocities[ITEMS] = {0}, start_velocities[ITEMS], inverse_masses[ITEMS], gains[ITEMS], decays[ITEMS];
    uint32_t rows[ITEMS];
    for (uint32_t i = 0; i < ITEMS; i++) rows[i] = ITEMS - 1 - i;
    step_scratch scratch = {.mover_rows.items = rows,
                            .velocities.items = velocities,
                            .start_velocities.items = start_velocities,
                            .inverse_masses.items = inverse_masses,
                            .gains.items = gains,
                            .decays.items = decays};
    now->scratch = &scratch;
    REQUIRE(motion_kernels_of(now)->load(now, FIRST, FIRST + count, TICK), "a body was lost");
    now->scratch = NULL;
    for (uint32_t i = 0; i < ITEMS; i++) {
        body_row *first = &own->velocities[rows[i]];
        REQUIRE_NEAR(velocities[i].angular, is_taken(i, count) ? first->angular : 0, 0);
        if (!is_taken(i, count)) continue;
        const mover_detail *body = &own->details[rows[i]];
        const body_settings *given = settings_at(now->world, own->movers[rows[i]].settings);
        body_row last = {{first->linear.x * decays[i].linear.x + gains[i].linear.x, 0},
                         first->angular * decays[i].angular + gains[i].angular,
                         0};
        require_speed(last.linear.x, first->linear.x, body->force.x / 2, given->linear_damping);
        require_speed(last.angular, first->angular, 2 * body->torque, given->angular_damping);
        *first = last; // for the comparison with the scalar build
    }
}

START_TEST(a_solver_row_gains_and_decays_as_in_flight) { check_every_way(check_loading); }
END_TEST

// Samples the corners along the parabola that ends with the body's velocity.
static void require_box_holds_path(const specimen *own, uint32_t proxy) {
    const proxy_bounds *bounds = &own->proxies[proxy];
    const body_pose *pose = &own->poses[row_of_proxy(bounds)];
    vec2 tangent = scale(own->velocities[row_of_proxy(bounds)].linear, TICK);
    vec2 bend = sub(tangent, own->motions[row_of_proxy(bounds)].linear);
    float skin = bounds->radius + own->motions[row_of_proxy(bounds)].spare;
    for (int sample = 0; sample < 44; sample++) {
        int tenths = sample / 4;
        float ago = (float)tenths / 10;
        vec2 corner = {bounds->half_size.x * (sample & 1 ? 1.0F : -1), bounds->half_size.y * (sample & 2 ? 1.0F : -1)};
        vec2 point = narrow(pose_point(pose, add(bounds->center, corner)));
        point = add_scaled(add_scaled(point, tangent, -ago), bend, square(ago));
        aabb rounded = {sub(point, xy(skin, skin)), add(point, xy(skin, skin))};
        REQUIRE(aabb_contains(own->boxes[proxy], rounded), "a path leaves its box");
    }
}

static void check_boxes(step *now, specimen *own, uint32_t count) {
    const box_kernels *kernels = PICK_KERNELS(crm_box_kernels, now->world->isa);
    uint64_t outgrown[PROXIES_TO_A_CALL];
    kernels->renew(now, FIRST, FIRST + count, count % 2 ? BOXES_ROOMY : BOXES_SNUG, own->boxes + FIRST);
    REQUIRE(kernels->find_outgrown(now, FIRST, FIRST + count, outgrown) == 0, "a new box is outgrown");
    for (uint32_t proxy = 0; proxy < ITEMS; proxy++) {
        aabb *box = &own->boxes[proxy];
        if (!is_taken(proxy, count)) {
            REQUIRE(box->min.x == box->max.x, "a bystander was given a box");
            continue;
        }
        require_box_holds_path(own, proxy);
        REQUIRE(box->max.x - box->min.x < 3 && box->max.y - box->min.y < 3, "a box is far too large");
        // Every other one has a side pushed in by more than its room to spare.
        float *sides[] = {&box->min.x, &box->min.y, &box->max.x, &box->max.y};
        if (proxy % 2 == 0) *sides[proxy / 2 % 4] += proxy / 2 % 4 < 2 ? 0.25F : -0.25F;
    }
    REQUIRE(kernels->find_outgrown(now, FIRST, FIRST + count, outgrown) == (count + 1) / 2, "a miscount");
    for (uint32_t i = 0; 2 * i < count; i++) REQUIRE(outgrown[i] == FIRST + 2 * i, "the wrong box is outgrown");
}

START_TEST(a_box_holds_its_path_and_is_outgrown_on_any_side) { check_every_way(check_boxes); }
END_TEST

// A stale pair's axis cannot be trusted, and some have none.
static float closing_of(const specimen *own, const part_pair *pair) {
    body_row a = own->motions[pair->row_a], b = own->motions[pair->row_b];
    vec2 relative = sub(a.linear, b.linear);
    const bool is_lost = (pair->flags & PAIR_STALE) || length_squared(pair->axis) == 0;
    return a.spare + b.spare + (is_lost ? length(relative) : dot(relative, pair->axis));
}

static bool is_listed(const pair_list *list, uint32_t pair) {
    uint32_t times = 0;
    for (uint32_t i = 0; i < list->count; i++) times += list->indices[i] == pair;
    REQUIRE(times <= 1, "a pair is listed twice");
    return times;
}

static void check_screen(step *now, specimen *own, uint32_t count) {
    pair_list list = {0};
    REQUIRE(gap_kernels_of(now)->screen(now, FIRST, FIRST + count, &list) == FIRST + count, "it stopped short");
    for (uint32_t i = 0; i < ITEMS; i++) {
        const part_pair *pair = &own->pairs[i];
        float swing = own->motions[pair->row_a].spare + own->motions[pair->row_b].spare;
        float gap = max_float(pair->flags & PAIR_STALE ? 0 : pair->gap, now->world->scale.touch);
        bool may_have_met = max_float(closing_of(own, pair), swing) > gap && !(pair->flags & PAIR_SENSOR);
        REQUIRE(is_listed(&list, i) == (is_taken(i, count) && may_have_met), "pair %u is screened wrongly", i);
    }
}

START_TEST(the_screen_lists_the_solid_pairs_that_may_have_closed_their_gaps) { check_every_way(check_screen); }
END_TEST

static void check_review(step *now, specimen *own, uint32_t count) {
    const specimen before = *own;
    pair_list list = {0};
    contact_tally tally = {0};
    bool has_pre_solve = false, has_bounce = false;
    gap_kernels_of(now)->review(now, FIRST, FIRST + count, false, &list, &tally);
    for (uint32_t i = 0; i < ITEMS; i++) {
        const part_pair *pair = &before.pairs[i];
        bool taken = is_taken(i, count) && !(pair->flags & (PAIR_SENSOR | PAIR_PRE_SOLVE));
        float closing = taken ? closing_of(own, pair) : 0;
        float next_gap = pair->gap - closing - max_float(closing, 0);
        bool listed = is_listed(&list, i);
        REQUIRE_NEAR(own->pairs[i].gap, pair->gap - closing, ROUNDING);
        if (taken && ((pair->flags & PAIR_STALE) || next_gap < now->world->scale.near))
            REQUIRE(listed, "a pair that is about to meet is passed over");
        else if (!taken || next_gap > now->world->scale.near + fabsf(closing))
            REQUIRE(!listed, "a pair is listed for nothing");
        has_pre_solve |= is_taken(i, count) && (pair->flags & PAIR_PRE_SOLVE);
        has_bounce |= listed && (pair->flags & PAIR_BOUNCY);
    }
    REQUIRE(tally.has_pre_solve == has_pre_solve && tally.has_loose_bounce == has_bounce, "a wrong finding");
}

START_TEST(the_review_lowers_each_gap_once_and_lists_the_pairs_about_to_meet) { check_every_way(check_review); }
END_TEST

TEST_PROGRAM(free_bodies_follow_the_equations_of_damped_flight, a_solver_row_gains_and_decays_as_in_flight,
             a_body_that_goes_out_of_range_stays_put_and_its_neighbours_move,
             a_box_holds_its_path_and_is_outgrown_on_any_side,
             the_screen_lists_the_solid_pairs_that_may_have_closed_their_gaps,
             the_review_lowers_each_gap_once_and_lists_the_pairs_about_to_meet)
