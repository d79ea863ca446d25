// A rack of pool balls is a crowd, and must still break as separate collisions would have it.
#include "tests/mechanics/rig.h"

enum { BALLS = 16, CUE = BALLS - 1, BREAKS = 100 };

#define RADIUS 0.0286
#define RESTITUTION 0.95
#define CUE_SPEED 8.0

typedef struct ball {
    double x, y, speed_x, speed_y;
} ball;

// The balls are `gap` apart on average, and the cue ball is aimed a little off the middle.
static void rack_up(random_source *random, double gap, ball balls[BALLS]) {
    const double pitch = 2 * RADIUS + gap;
    for (int row = 0; row < 5; row++) {
        for (int i = 0; i <= row; i++) {
            const double x = row * pitch * sqrt(0.75) + gap * (double)random_between(random, -0.25F, 0.25F);
            const double y = (i - row / 2.0) * pitch + gap * (double)random_between(random, -0.25F, 0.25F);
            *balls++ = (ball){x, y, 0, 0};
        }
    }
    const double x = (double)random_between(random, -0.7F, -0.5F);
    *balls = (ball){x, (double)random_between(random, -0.005F, 0.005F), CUE_SPEED, 0};
}

static double time_to_meet(const ball *a, const ball *b) {
    const ball apart = {b->x - a->x, b->y - a->y, b->speed_x - a->speed_x, b->speed_y - a->speed_y};
    const double toward = -(apart.x * apart.speed_x + apart.y * apart.speed_y);
    const double speed_squared = apart.speed_x * apart.speed_x + apart.speed_y * apart.speed_y;
    const double square =
        toward * toward - speed_squared * (apart.x * apart.x + apart.y * apart.y - 4 * RADIUS * RADIUS);
    return toward > 1e-12 && square > 0 ? fmax((toward - sqrt(square)) / speed_squared, 0) : HUGE_VAL;
}

// Moves all the balls on to the next collision within a second, and plays it. False if there is none.
static bool play_next_collision(ball balls[BALLS]) {
    double soonest = 1;
    ball *a = NULL;
    ball *b = NULL;
    for (ball *one = balls; one < balls + BALLS; one++) {
        for (ball *other = balls; other < one; other++) {
            if (time_to_meet(one, other) >= soonest) continue;
            soonest = time_to_meet(one, other);
            a = one;
            b = other;
        }
    }
    if (!a) return false;
    for (ball *one = balls; one < balls + BALLS; one++) {
        one->x += one->speed_x * soonest;
        one->y += one->speed_y * soonest;
    }
    const double x = (b->x - a->x) / (2 * RADIUS);
    const double y = (b->y - a->y) / (2 * RADIUS);
    const double change = ((a->speed_x - b->speed_x) * x + (a->speed_y - b->speed_y) * y) * (1 + RESTITUTION) / 2;
    *a = (ball){a->x, a->y, a->speed_x - change * x, a->speed_y - change * y};
    *b = (ball){b->x, b->y, b->speed_x + change * x, b->speed_y + change * y};
    return true;
}

// Adds each ball's speed after the break to `sums`.
static void break_in_world(const ball balls[BALLS], bool sleeping, double sums[BALLS]) {
    carom_world_def def = rig_defaults();
    def.gravity = vec(0, 0);
    def.length_unit = 2 * (float)RADIUS;
    def.allow_sleep = sleeping;
    carom_world *world = carom_world_create(&def);
    carom_body bodies[BALLS];
    for (int i = 0; i < BALLS; i++)
        bodies[i] = add_dynamic(world, vec((float)balls[i].x, (float)balls[i].y), vec(0, 0), disc((float)RADIUS),
                                material(0, (float)RESTITUTION));
    run(world, 60);
    carom_body_set_velocity(world, bodies[CUE], vec((float)CUE_SPEED, 0));
    run(world, 60);
    for (int i = 0; i < BALLS; i++) sums[i] += (double)size_of(carom_body_velocity(world, bodies[i]));
    carom_world_destroy(world);
}

// One break is chaotic, so each ball's mean speed is compared, to within a twenty-fifth of the cue ball's.
START_TEST(a_tight_rack_breaks_as_its_separate_collisions_would) {
    for (int trial = 0; trial < 4; trial++) {
        random_source random = {(uint64_t)trial};
        double found[BALLS] = {0};
        double expected[BALLS] = {0};
        for (int i = 0; i < BREAKS; i++) {
            ball balls[BALLS];
            rack_up(&random, trial < 2 ? 1e-5 : 1e-4, balls);
            break_in_world(balls, trial % 2, found);
            while (play_next_collision(balls)) {
            }
            for (int j = 0; j < BALLS; j++) expected[j] += hypot(balls[j].speed_x, balls[j].speed_y);
        }
        for (int i = 0; i < BALLS; i++) REQUIRE_NEAR(found[i] / BREAKS, expected[i] / BREAKS, CUE_SPEED / 25);
    }
}
END_TEST

TEST_PROGRAM(a_tight_rack_breaks_as_its_separate_collisions_would)
