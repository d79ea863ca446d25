// Short ways to set up the cases. Unless a case says otherwise: gravity (0, -10), 60 Hz, sleeping off, and a floor
// whose top is y = 0.
#pragma once
#include "tests/support/joints.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"
#include <carom/carom.h>
#include <math.h>

#define DT (1.0F / 60)
#define GRAVITY 10.0F
#define DEGREES 0.017453292F
#define TURN 6.2831853F

// A pinball table at real size.
#define TABLE_UNIT 0.03F
#define BALL_RADIUS 0.0135F

static inline carom_vec2 vec(float x, float y) { return (carom_vec2){x, y}; }
static inline carom_vec2 polar(float size, float angle) { return vec(size * cosf(angle), size * sinf(angle)); }
static inline carom_vec2 plus(carom_vec2 a, carom_vec2 b) { return vec(a.x + b.x, a.y + b.y); }
static inline carom_vec2 minus(carom_vec2 a, carom_vec2 b) { return vec(a.x - b.x, a.y - b.y); }
static inline carom_vec2 times(carom_vec2 a, float k) { return vec(a.x * k, a.y * k); }
static inline float inner(carom_vec2 a, carom_vec2 b) { return a.x * b.x + a.y * b.y; }
static inline float size_of(carom_vec2 a) { return hypotf(a.x, a.y); }

static inline carom_geometry disc(float radius) { return carom_circle(vec(0, 0), radius); }
static inline carom_geometry block(float width, float height) { return carom_box(vec(0, 0), width, height); }

// Any error that the world reports fails the test.
carom_world_def rig_defaults(void);
carom_world *make_world(float gravity, float length_unit);
// The usual world, but its bodies may sleep.
carom_world *make_sleepy_world(void);
static inline carom_world *make_table(void) { return make_world(0, TABLE_UNIT); }

carom_shape_def material(float friction, float restitution);
static inline carom_shape_def plain(void) { return carom_shape_defaults(); }

carom_body add_body(carom_world *world, carom_body_type type, carom_vec2 position, float angle, carom_geometry geometry,
                    carom_shape_def surface);
carom_body add_dynamic(carom_world *world, carom_vec2 position, carom_vec2 velocity, carom_geometry geometry,
                       carom_shape_def surface);
carom_shape add_fixed(carom_world *world, carom_geometry geometry, carom_shape_def surface);
carom_shape add_floor(carom_world *world, carom_shape_def surface);
// Four walls of a thickness around an interior that is centred on the origin.
void add_pen(carom_world *world, carom_body body, float width, float height, float thickness, carom_shape_def surface);
// Boxes of a size on the floor at `base`, bottom row first. Returns how many; `bodies` may be NULL.
int add_pyramid(carom_world *world, carom_vec2 base, int rows, float size, carom_body *bodies);
// A hinge halfway between two bodies.
void hinge_midway(carom_world *world, carom_body a, carom_body b, carom_limit stops);

void run(carom_world *world, int steps);
// Kinetic, and potential above y = 0.
double energy_of(const carom_world *world, const carom_body *bodies, int count);
// Runs the steps. False as soon as one ends with `factor` times the energy that there was at first, or more.
bool keeps_energy_under(carom_world *world, const carom_body *bodies, int count, double factor, int steps);

// A circle, box, capsule, tapered capsule or polygon, at most `size` across. A polygon borrows `points`.
carom_geometry random_geometry(random_source *random, float size, carom_vec2 points[8]);

// A busy scene with every kind of moving part: piles, bounces, bullets, hinges and a kinematic paddle.
void build_busy_scene(carom_world *world, uint64_t seed, int count);
