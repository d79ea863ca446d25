// Moving the points and the normal of a solid pair to where they will be half-way through the step. That counts as
// drift, so that the manifold is not kept for another.
#pragma once
#include "physics/step.h"

// Radians in a step. Two bodies that turn together by less hardly creep on each other.
#define LEAST_RIDING_TURN 0.002F

// The same for the normal of a ball that goes round something.
#define LEAST_ROLLING_TURN 0.02F

// The same for either body of a crowd's pair, if one is jointed.
#define LEAST_WHIRLING_TURN 0.04F

// The same for two that turn as one, if one is jointed, and so may be pressing far harder than they weigh.
#define LEAST_GRIPPING_TURN 0.0002F

// Two bodies turn as one while their spins differ by less than this share.
#define ALIKE_SPINS 0.1F

// Two curves whose radii sum to R, a gap g apart, that approach at u and slide past at s, meet at a speed whose square
// is u^2 - s^2 g (g + 2 R) / R^2. They only graze if that has lost this share of u^2.
#define GRAZING_LOSS 0.5F

// Whether a solid pair that is apart, with one point, is of two curves or corners that will only graze, or miss.
bool crm_only_grazes(const carom_world *world, uint32_t index);

// Whether the level may be rounder than the body of a pair that is on it. A heap on a flat floor is not worth leading.
bool crm_may_be_on_a_hill(const carom_world *world, uint32_t index);

// For a pair with one point.
void crm_lead_rocking(const step *now, uint32_t index, bool in_crowd);
// For a pair with two, whose bodies both turn.
void crm_lead_riding(const step *now, uint32_t index, bool in_crowd);
