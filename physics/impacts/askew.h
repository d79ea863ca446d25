// A side that is only a little askew strikes flat. On one corner it would hop, or shoot sideways, and lose most of any
// bounce.
#pragma once
#include "physics/step.h"

// Brings both points of such a side's manifold within touching distance. Its frame has its origin at `about`.
void crm_square_up(const step *now, const part_pair *pair, const body_pose *const poses[2], dvec2 about,
                   manifold *found);
