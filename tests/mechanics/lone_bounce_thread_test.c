// Lone bounces are a short cut, so each case also checks that it was taken. A pre-solve that changes nothing turns the
// short cut off, and leaves the same world to the replay of impacts.
#include "physics/step.h"
#include "tests/mechanics/rig.h"
#include "tests/support/ration.h"

#include <stdlib.h>

enum { MOST_BALLS = 1200, REPORTS = CAROM_REPORT_CONTACTS | CAROM_REPORT_HITS };

#define RADIUS 0.5F
// Either way of bouncing may do so anywhere within the touching distance, which turns a normal by up to a thousandth of
// a radian. These allow for that at the speeds here.
#define SAME_SPEED 0.02F
#define SAME_PLACE 0.002F

typedef struct court {
    carom_world *world;
    carom_body balls[MOST_BALLS];
    carom_shape shapes[MOST_BALLS];
    int count;
} court;

// Where each ball was whenever the replay found it touching something. Two contacts at once are a tie: the replay takes
// them together and the harder first, where lone bounces go strictly by the clock.
static struct {
    carom_body bodies[MOST_BALLS];
    carom_vec2 places[MOST_BALLS], normals[MOST_BALLS];
    int count;
    bool tied;
} touches;

static void note_touch(carom_body body, carom_vec2 point, carom_vec2 inward) {
    carom_vec2 place = plus(point, times(inward, RADIUS));
    for (int i = 0; i < touches.count; i++)
        touches.tied |= touches.bodies[i].id == body.id && size_of(minus(touches.places[i], place)) < SAME_PLACE &&
                        inner(touches.normals[i], inward) < 0.99F;
    touches.bodies[touches.count] = body;
    touches.places[touches.count] = place;
    touches.normals[touches.count++] = inward;
}

static bool change_nothing(void *context, const carom_contact *contact, carom_mix *mix) {
    (void)context, (void)mix;
    if (contact->separation > TOUCH_DISTANCE) return true;
    note_touch(contact->a.body, contact->points[0], times(contact->normal, -1));
    note_touch(contact->b.body, contact->points[0], contact->normal);
    return true;
}

static carom_world_def court_def(float gravity) {
    carom_world_def def = rig_defaults();
    def.gravity = vec(0, -gravity);
    def.pre_solve = change_nothing;
    return def;
}

static void open_court(court *game, carom_world_def def) {
    game->world = carom_world_create(&def);
    game->count = 0;
}

static carom_body add_piece(court *game, carom_vec2 position, carom_vec2 velocity, carom_geometry geometry,
                            carom_shape_def surface) {
    carom_body_def def = carom_body_defaults();
    def.position = position;
    def.velocity = velocity;
    surface.flags = REPORTS;
    carom_body body = game->balls[game->count] = carom_body_create(game->world, &def);
    game->shapes[game->count++] = carom_shape_create(game->world, body, geometry, &surface);
    return body;
}

static carom_body add_ball(court *game, carom_vec2 position, carom_vec2 velocity, carom_shape_def surface) {
    return add_piece(game, position, velocity, disc(RADIUS), surface);
}

static int lone_bounces(const carom_world *world) { return (int)world->scratch->played.count; }

static int count_events(const carom_world *world, carom_event_type type) {
    carom_events events = carom_world_events(world);
    int count = 0;
    for (int i = 0; i < events.count; i++) count += events.items[i].type == type;
    return count;
}

static void require_same_vector(carom_vec2 actual, carom_vec2 expected, float tolerance) {
    REQUIRE_NEAR(actual.x, expected.x, tolerance);
    REQUIRE_NEAR(actual.y, expected.y, tolerance);
}

static bool is_same_event(const carom_event *a, const carom_event *b) {
    float side = a->a.shape.id == b->a.shape.id ? 1 : -1;
    return a->type == b->type && (side > 0 ? b->b : b->a).shape.id == a->b.shape.id &&
           (side > 0 ? b->a : b->b).shape.id == a->a.shape.id && size_of(minus(a->point, b->point)) < 2 * SAME_PLACE &&
           size_of(minus(a->normal, times(b->normal, side))) < 2 * SAME_PLACE &&
           fabsf(a->speed - b->speed) < SAME_SPEED && fabsf(a->impulse - b->impulse) < SAME_SPEED * (1 + a->impulse);
}

static void require_same_events(const carom_world *world, const carom_world *replayed) {
    carom_events own = carom_world_events(world);
    carom_events expected = carom_world_events(replayed);
    REQUIRE(own.count == expected.count, "%d events, and %d in the replay", own.count, expected.count);
    for (int i = 0; i < expected.count; i++) {
        bool found = false;
        for (int k = 0; k < own.count; k++) found |= is_same_event(&expected.items[i], &own.items[k]);
        REQUIRE(found, "an event of type %d is missing", expected.items[i].type);
    }
}

// Steps the world and a replayed copy of it, and returns the number of lone bounces; or none if there was a tie.
static int step_both_ways(const court *game) {
    carom_world *world = game->world;
    carom_world *replayed = carom_world_clone(world);
    for (int i = 0; i < game->count; i++)
        carom_shape_set_flags(replayed, game->shapes[i], REPORTS | CAROM_CALL_PRE_SOLVE);
    touches.count = touches.tied = 0;
    run(world, 1);
    run(replayed, 1);
    REQUIRE(!lone_bounces(replayed), "a pre-solve was skipped");
    if (touches.tied) {
        carom_world_destroy(replayed);
        return 0;
    }
    for (const carom_body *own = game->balls; own < game->balls + game->count; own++) {
        require_same_vector(carom_body_velocity(world, *own), carom_body_velocity(replayed, *own), SAME_SPEED);
        require_same_vector(carom_body_position(world, *own), carom_body_position(replayed, *own), SAME_PLACE);
        REQUIRE_NEAR(carom_body_angular_velocity(world, *own), carom_body_angular_velocity(replayed, *own),
                     SAME_SPEED / RADIUS);
        REQUIRE_NEAR(carom_body_angle(world, *own), carom_body_angle(replayed, *own), SAME_PLACE / RADIUS);
    }
    require_same_events(world, replayed);
    carom_world_destroy(replayed);
    return lone_bounces(world);
}

static float sometimes(random_source *random, float low, float high) {
    return random_below(random, 2) ? random_between(random, low, high) : 0;
}

static carom_shape_def random_surface(random_source *random) {
    carom_shape_def def = material(sometimes(random, 0, 1), 0);
    def.restitution = random_between(random, 0.4F, 1);
    def.density = random_between(random, 0.5F, 5);
    def.surface.conveyor_speed = sometimes(random, -3, 3);
    def.surface.restitution_falloff = sometimes(random, 0, 0.1F);
    def.surface.kick_speed = sometimes(random, 0, 4);
    def.surface.kick_threshold = sometimes(random, 0, 8);
    return def;
}

// Something whose top is at the origin.
static void add_target(court *game, random_source *random, int kind) {
    carom_shape_def surface = random_surface(random);
    switch (kind % 5) {
    case 0: add_floor(game->world, surface); break;
    case 1: add_fixed(game->world, carom_circle(vec(0, -2), 2), surface); break;
    case 2: add_fixed(game->world, carom_half_plane(vec(0, 0), vec(0, 1)), surface); break;
    case 3: add_fixed(game->world, carom_box(vec(1, -1), 2, 2), surface); break;
    default: add_ball(game, vec(0, -RADIUS), vec(0, 0), surface);
    }
}

START_TEST(a_lone_bounce_agrees_with_the_replay_whatever_the_surfaces_and_forces) {
    enum { TRIALS = 600 };
    static court game;
    random_source random = {1};
    int lone = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        open_court(&game, court_def(sometimes(&random, 0, GRAVITY)));
        add_target(&game, &random, trial);
        carom_vec2 velocity = vec(random_between(&random, -3, 3), 0);
        velocity.y = random_between(&random, -9, -4);
        carom_vec2 start = plus(vec(0, RADIUS), times(velocity, -random_between(&random, 2, 3) * DT));
        carom_body thrown = add_ball(&game, start, velocity, random_surface(&random));
        carom_body_set_angular_velocity(game.world, thrown, sometimes(&random, -20, 20));
        carom_body_set_damping(game.world, thrown, CAROM_LINEAR, sometimes(&random, 0, 2));
        carom_body_set_damping(game.world, thrown, CAROM_ANGULAR, sometimes(&random, 0, 2));
        carom_vec2 force = polar(sometimes(&random, 0, 10), (float)trial);
        float torque = sometimes(&random, -5, 5);
        for (int i = 0; i < 6; i++) {
            carom_body_apply_force(game.world, thrown, force);
            carom_body_apply_torque(game.world, thrown, torque);
            lone += step_both_ways(&game);
        }
        carom_world_destroy(game.world);
    }
    ck_assert_int_gt(lone, TRIALS / 2);
}
END_TEST

// Returns the number of lone bounces.
static int throw_spinning_bodies(random_source random, int trials) {
    static court game;
    int lone = 0;
    for (int trial = 0; trial < trials; trial++) {
        carom_vec2 points[8];
        open_court(&game, court_def(sometimes(&random, 0, GRAVITY)));
        if (trial % 2) {
            add_target(&game, &random, trial);
        } else {
            carom_geometry target = random_geometry(&random, 2 * RADIUS, points);
            add_piece(&game, vec(0, -RADIUS), vec(0, 0), target, random_surface(&random));
        }
        carom_geometry geometry = random_geometry(&random, 2 * RADIUS, points);
        carom_vec2 velocity = vec(random_between(&random, -1, 1), 0);
        velocity.y = random_between(&random, -9, -4);
        carom_body thrown = add_piece(&game, vec(0, 1.5F * RADIUS), velocity, geometry, random_surface(&random));
        carom_body_set_angular_velocity(game.world, thrown, random_between(&random, -30, 30));
        for (int i = 0; i < 12; i++) lone += step_both_ways(&game);
        carom_world_destroy(game.world);
    }
    return lone;
}

START_TEST(so_does_that_of_a_spinning_body_of_any_shape) {
    ck_assert_int_gt(throw_spinning_bodies((random_source){2}, 600), 300);
    // One of these starts a step sunk in its target, by less than the slop.
    ck_assert_int_gt(throw_spinning_bodies((random_source){49}, 100), 50);
}
END_TEST

START_TEST(and_that_of_a_ball_on_a_turned_obstacle_from_any_side) {
    enum { TRIALS = 600 };
    static court game;
    random_source random = {3};
    int lone = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        carom_vec2 points[8];
        open_court(&game, court_def(sometimes(&random, 0, GRAVITY)));
        const carom_vec2 place = random_xy(&random, 20);
        const carom_geometry obstacle = random_geometry(&random, 3, points);
        add_body(game.world, CAROM_STATIC, place, random_between(&random, 0, TURN), obstacle, material(0.3F, 0.8F));
        const carom_vec2 side = polar(1, random_between(&random, 0, TURN));
        const carom_vec2 velocity = plus(times(side, -8), random_xy(&random, 1));
        add_ball(&game, plus(place, times(side, 2.2F)), velocity, random_surface(&random));
        for (int i = 0; i < 16; i++) lone += step_both_ways(&game);
        carom_world_destroy(game.world);
    }
    ck_assert_int_gt(lone, TRIALS / 2);
}
END_TEST

// Balls in a pen whose floor is of tiles, close enough together that many meet two things in a step.
static void fill_pen(court *game, int side, uint64_t seed) {
    random_source random = {seed};
    float width = 1.25F * (float)side;
    carom_shape_def surface = material(0, 1);
    add_pen(game->world, carom_world_ground(game->world), width, width + 2, 1, surface);
    // They make one shape, since beside a seam either tile may fairly be the one that is hit.
    uint8_t tiles[MOST_BALLS];
    for (int i = 0; i < side; i++) tiles[i] = CAROM_TILE_SOLID;
    add_fixed(game->world, carom_tile_map(vec(-width / 2, -width / 2 - 1), vec(1.25F, 1), tiles, side, 1), surface);
    for (int i = 0; i < side * side; i++) {
        int row = i / side;
        carom_vec2 place = times(vec((float)(i % side) + 0.5F, (float)row + 0.5F), 1.25F);
        add_ball(game, minus(place, vec(width / 2, width / 2)), polar(6, random_between(&random, 0, TURN)), surface);
    }
}

// The middle ball of three in a row meets one at `first` and the other at `second`, as shares of the third step.
static void require_exchange(float first, float second, int order) {
    static court game;
    open_court(&game, court_def(0));
    const float speeds[3] = {6, 0, -4};
    const float places[3] = {-2 * RADIUS - 6 * (2 + first) * DT, 0, 2 * RADIUS + 4 * (2 + second) * DT};
    carom_body row[3];
    for (int k = 0; k < 3; k++) {
        int i = (k + order) % 3;
        row[i] = add_ball(&game, vec(places[i], 0), vec(speeds[i], 0), material(0, 1));
    }
    int lone = 0, hits = 0;
    for (int i = 0; i < 6; i++) {
        run(game.world, 1);
        lone += lone_bounces(game.world);
        hits += count_events(game.world, CAROM_HIT);
    }
    // Equal elastic balls swap velocities, as if they passed through each other and skipped a diameter.
    for (int i = 0; i < 3; i++) {
        float skipped = 4 * RADIUS * (float)(i - 1);
        REQUIRE_NEAR(carom_body_velocity(game.world, row[i]).x, speeds[2 - i], 1e-3);
        REQUIRE_NEAR(carom_body_position(game.world, row[i]).x, places[2 - i] + speeds[2 - i] * 6 * DT + skipped,
                     SAME_PLACE);
    }
    REQUIRE(lone > 0 && hits == 3, "%d lone bounces and %d hits at %g and %g", lone, hits, (double)first,
            (double)second);
    carom_world_destroy(game.world);
}

START_TEST(a_third_ball_may_arrive_just_before_or_just_after_a_bounce) {
    static const float LAGS[] = {-0.4F, -0.1F, -0.02F, 0.02F, 0.1F, 0.4F};
    for (int order = 0; order < 3; order++)
        for (int tenth = 1; tenth < 10; tenth++)
            for (size_t i = 0; i < COUNT_OF(LAGS); i++)
                require_exchange((float)tenth / 10, (float)tenth / 10 + LAGS[i], order);
}
END_TEST

START_TEST(a_ball_in_a_corner_comes_back_the_way_it_went_whichever_wall_is_first) {
    static court game;
    for (int trial = 0; trial < 81; trial++) {
        int row = trial / 9;
        carom_vec2 delay = times(vec(0.1F + 0.1F * (float)(trial % 9), 0.1F + 0.1F * (float)row), DT);
        open_court(&game, court_def(0));
        add_fixed(game.world, carom_box(vec(2, -1), 8, 2), material(0, 0));
        add_fixed(game.world, carom_box(vec(-1, 3), 2, 6), material(0, 0));
        carom_body thrown =
            add_ball(&game, vec(RADIUS + 5 * delay.x, RADIUS + 7 * delay.y), vec(-5, -7), material(0, 0.8F));
        run(game.world, 1);
        REQUIRE(lone_bounces(game.world) == 1 && count_events(game.world, CAROM_HIT) == 2, "trial %d", trial);
        require_same_vector(carom_body_velocity(game.world, thrown), vec(4, 5.6F), 1e-3F);
        require_same_vector(carom_body_position(game.world, thrown),
                            vec(RADIUS + 4 * (DT - delay.x), RADIUS + 5.6F * (DT - delay.y)), SAME_PLACE);
        carom_world_destroy(game.world);
    }
}
END_TEST

START_TEST(a_ball_bounces_on_a_seam_as_on_a_plain_floor) {
    static court game;
    int lone = 0;
    for (int trial = 0; trial < 202; trial++) {
        int place = trial / 2 - 50;
        float sideways = trial % 2 ? 7 : -7;
        open_court(&game, court_def(0));
        add_fixed(game.world, carom_box(vec(-1, -1), 2, 2), material(0, 0));
        add_fixed(game.world, carom_box(vec(1, -1), 2, 2), material(0, 0));
        carom_vec2 velocity = vec(sideways, -4);
        carom_vec2 start = minus(vec(0.002F * (float)place, RADIUS), times(velocity, 2.5F * DT));
        carom_body thrown = add_ball(&game, start, velocity, material(0, 0.5F));
        run(game.world, 3);
        lone += lone_bounces(game.world);
        require_same_vector(carom_body_velocity(game.world, thrown), vec(sideways, 2), 1e-3F);
        REQUIRE_NEAR(carom_body_position(game.world, thrown).y, RADIUS + DT, SAME_PLACE);
        carom_world_destroy(game.world);
    }
    ck_assert_int_gt(lone, 100);
}
END_TEST

// The ball comes down at 9 and bounces half-way through the step, so it starts and ends that 0.075 up.
static int sensor_entries(float top, carom_vec2 center_of_sensor) {
    static court game;
    open_court(&game, court_def(0));
    carom_shape_def sensor = plain();
    sensor.is_sensor = true;
    add_floor(game.world, material(0, 0));
    add_fixed(game.world, carom_box(center_of_sensor, 0.2F, 2 * (top - center_of_sensor.y)), sensor);
    add_ball(&game, vec(0, RADIUS + 9 * 0.5F * DT), vec(0, -9), material(0, 1));
    run(game.world, 1);
    ck_assert_int_eq(lone_bounces(game.world), 1);
    int entries = count_events(game.world, CAROM_SENSOR_BEGIN);
    ck_assert_int_eq(count_events(game.world, CAROM_SENSOR_END), entries);
    carom_world_destroy(game.world);
    return entries;
}

START_TEST(a_sensor_sees_the_bent_path_and_not_the_straight_one) {
    ck_assert_int_eq(sensor_entries(0.03F, vec(0, -0.1F)), 1);
    ck_assert_int_eq(sensor_entries(-0.03F, vec(0, -0.1F)), 0);
}
END_TEST

START_TEST(a_dense_gas_agrees_with_the_replay_at_every_step) {
    static court game;
    int lone = 0;
    for (uint64_t seed = 0; seed < 10; seed++) {
        open_court(&game, court_def(0));
        fill_pen(&game, 5, seed);
        for (int i = 0; i < 60; i++) lone += step_both_ways(&game);
        carom_world_destroy(game.world);
    }
    ck_assert_int_gt(lone, 1000);
}
END_TEST

// A heavy ball hardly feels a light one. Asleep with that bounce still on it, it would confuse the next replay.
START_TEST(a_ball_that_is_hit_as_it_falls_asleep_can_be_hit_again) {
    static court game;
    int lone = 0;
    for (int hit_step = 26; hit_step < 34; hit_step++) {
        carom_world_def def = court_def(0);
        def.allow_sleep = true;
        open_court(&game, def);
        carom_shape_def heavy = material(0, 1);
        heavy.density = 1e5F;
        carom_body target = add_ball(&game, vec(0, 0), vec(0, 0), heavy);
        carom_body first = add_ball(&game, vec(-1 - 5 * ((float)hit_step + 0.5F) * DT, 0), vec(5, 0), material(0, 1));
        carom_body second = add_ball(&game, vec(0, 1 + 5 * 40.5F * DT), vec(0, -5), material(0, 1));
        run(game.world, hit_step + 1);
        lone += lone_bounces(game.world);
        ck_assert(!carom_body_asleep(game.world, target));
        run(game.world, 20);
        require_same_vector(carom_body_velocity(game.world, first), vec(-5, 0), 1e-3F);
        require_same_vector(carom_body_velocity(game.world, second), vec(0, 5), 1e-3F);
        require_same_vector(carom_body_position(game.world, target), vec(0, 0), 1e-3F);
        carom_world_destroy(game.world);
    }
    ck_assert_int_gt(lone, 0);
}
END_TEST

// The next step takes the last motions off a pair's gap, and passes the pair over if enough is left.
static void require_honest_gaps(const carom_world *world) {
    const world_state *state = &world->state;
    for (const part_pair *pair = state->pairs.items; pair < state->pairs.items + state->tally.awake_pairs; pair++) {
        if (pair->row_a == STILL_ROW || pair->row_b == STILL_ROW || (pair->flags & (PAIR_STALE | PAIR_SOLID))) continue;
        body_row a = state->motions.items[pair->row_a], b = state->motions.items[pair->row_b];
        float claimed = pair->gap - dot(sub(a.linear, b.linear), pair->axis) - a.spare - b.spare;
        vec2 apart = difference(state->poses.items[pair->row_a].center, state->poses.items[pair->row_b].center);
        REQUIRE(claimed < length(apart) - 2 * RADIUS + SAME_PLACE, "a gap of %g is too wide", (double)claimed);
    }
}

// Of the state and the events.
static uint64_t play(carom_world *world, int steps, int *lone) {
    uint64_t digest = 0;
    for (int i = 0; i < steps; i++) {
        run(world, 1);
        *lone += lone_bounces(world);
        require_honest_gaps(world);
        carom_events events = carom_world_events(world);
        for (int k = 0; k < events.count; k++)
            digest = 31 * digest + events.items[k].a.shape.id + 7 * events.items[k].b.shape.id + events.items[k].type;
        digest = 31 * digest + carom_world_hash(world);
    }
    return digest;
}

START_TEST(a_large_gas_keeps_its_energy_and_is_the_same_on_three_threads_and_after_a_restore) {
    static court game;
    uint64_t digests[2];
    for (int i = 0; i < 2; i++) {
        carom_world_def def = court_def(0);
        def.thread_count = 1 + 2 * i;
        open_court(&game, def);
        fill_pen(&game, 34, 7);
        double energy = energy_of(game.world, game.balls, game.count);
        int lone = 0;
        run(game.world, 10);
        carom_snapshot *snapshot = carom_snapshot_create(game.world);
        carom_world_save(game.world, snapshot);
        digests[i] = play(game.world, 15, &lone);
        ck_assert_int_gt(lone, 15 * 100);
        REQUIRE_NEAR(energy_of(game.world, game.balls, game.count) / energy, 1, 0.002);
        carom_world_restore(game.world, snapshot);
        ck_assert_uint_eq(play(game.world, 15, &lone), digests[i]);
        carom_snapshot_destroy(snapshot);
        carom_world_destroy(game.world);
    }
    ck_assert_uint_eq(digests[0], digests[1]);
}
END_TEST

static void expect_memory_error(void *context, carom_status status, const char *message) {
    (void)context;
    REQUIRE(status == CAROM_ERROR_MEMORY, "%s", message);
}

// A small world reserves ahead of need. This leaves it as short of room as a large one would be.
static void skimp_on_scratch(carom_world *world) {
    run(world, 1);
    step_scratch *scratch = world->scratch;
    array_release(&world->memory, &scratch->keys);
    array_release(&world->memory, &scratch->spare_keys);
    array_release(&world->memory, &scratch->bounces);
    array_release(&world->memory, &scratch->played);
    array_release(&world->memory, &scratch->actors);
    array_release(&world->memory, &scratch->legs);
    array_release(&world->memory, &scratch->queue);
    array_release(&world->memory, &world->state.legs);
}

START_TEST(a_gas_survives_the_failure_of_each_allocation_of_a_step) {
    static court game;
    ration limit = {.refused = 1};
    int failures = 0;
    for (int granted = 0; limit.refused; granted++) {
        carom_world_def def = court_def(0);
        def.allocator = rationed(&limit);
        def.on_error = expect_memory_error;
        limit = UNLIMITED;
        open_court(&game, def);
        fill_pen(&game, 10, 3);
        double energy = energy_of(game.world, game.balls, game.count);
        run(game.world, 5);
        carom_world *spared = carom_world_clone(game.world);
        run(spared, 2);
        skimp_on_scratch(game.world);
        limit.left = granted;
        carom_status status = carom_world_step(game.world, DT);
        ck_assert_int_eq(status, limit.refused ? CAROM_ERROR_MEMORY : CAROM_OK);
        ck_assert(limit.refused || carom_world_hash(game.world) == carom_world_hash(spared));
        failures += status != CAROM_OK;
        limit.left = -1;
        for (int i = 0; i < 10; i++) ck_assert_int_eq(carom_world_step(game.world, DT), CAROM_OK);
        ck_assert_double_lt(energy_of(game.world, game.balls, game.count), 1.01 * energy);
        for (int i = 0; i < game.count; i++) {
            carom_vec2 place = carom_body_position(game.world, game.balls[i]);
            REQUIRE(fabsf(place.x) < 6.25F && place.y > -6.25F && place.y < 7.25F, "ball %d left the pen", i);
        }
        carom_world_destroy(spared);
        carom_world_destroy(game.world);
    }
    ck_assert_int_gt(failures, 5);
}
END_TEST

TEST_PROGRAM(a_lone_bounce_agrees_with_the_replay_whatever_the_surfaces_and_forces,
             so_does_that_of_a_spinning_body_of_any_shape, and_that_of_a_ball_on_a_turned_obstacle_from_any_side,
             a_third_ball_may_arrive_just_before_or_just_after_a_bounce,
             a_ball_in_a_corner_comes_back_the_way_it_went_whichever_wall_is_first,
             a_ball_bounces_on_a_seam_as_on_a_plain_floor, a_sensor_sees_the_bent_path_and_not_the_straight_one,
             a_dense_gas_agrees_with_the_replay_at_every_step, a_ball_that_is_hit_as_it_falls_asleep_can_be_hit_again,
             a_large_gas_keeps_its_energy_and_is_the_same_on_three_threads_and_after_a_restore,
             a_gas_survives_the_failure_of_each_allocation_of_a_step)
