// Foreseeing, before the solve, that two parts which are closing will miss each other.
#pragma once
#include "physics/step.h"

// Steps ahead that a contact's plane may push: the last sub-step slows whatever would land in one more, which may be as
// long as the step.
#define PLANE_FORESIGHT 2.0F

// Whether a pair that is apart, with a fresh gap and axis, surely stays so that long if its bodies keep their
// velocities.
bool crm_passes_by(const step *now, const part_pair *pair);
