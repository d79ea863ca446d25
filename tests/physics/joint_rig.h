// What the joint tests share: a world under a gravity of 10, and bodies whose mass is given outright.
#pragma once
#include "base/math.h"
#include "tests/support/joints.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"
#include <carom/carom.h>

#define GRAVITY 10.0F
#define FRAME (1.0F / 60)
#define DEGREE (PI / 180)

enum { KIND_COUNT = CAROM_EXCLUSION + 1 };

// The defaults, with sleeping off and any error failing the test.
carom_world_def joint_world_def(float gravity);
carom_world *joint_world(float gravity);
void run_frames(carom_world *world, int frames);

// A dynamic body with no shape.
carom_body add_mass(carom_world *world, vec2 position, float mass, float inertia);
// A dynamic box, one unit across and of unit mass.
carom_body add_crate(carom_world *world, vec2 position);
// A joint of any kind between two bodies where they are, with the defaults but for where it is anchored.
carom_joint add_joint(carom_world *world, carom_joint_kind kind, carom_body a, carom_body b);

float mechanical_energy(const carom_world *world, carom_body body);
float linear_position(const carom_world *world, carom_joint joint);
float angular_position(const carom_world *world, carom_joint joint);

static inline vec2 unit_at(float angle) { return (vec2){cosf(angle), sinf(angle)}; }
