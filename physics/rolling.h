// Moving the points and the normal of a solid pair to where they will be half-way through the step. That counts as
// drift, so that the manifold is not kept for another.
#pragma once
#include "physics/step.h"

// Radians in a step. Two bodies that turn together by less hardly creep on each other.
#define LEAST_RIDING_TURN 0.002F

// For a pair with one point. In a crowd, only on a rounded part of the level.
void crm_lead_rocking(const step *now, uint32_t index, bool in_crowd);
// For a pair with two, whose bodies both turn.
void crm_lead_riding(const step *now, uint32_t index);
