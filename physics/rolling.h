#pragma once
#include "physics/step.h"

// Moves the one point of a solid pair, and its normal, to where they will be half-way through the step. `in_crowd` says
// that the pair could otherwise keep its manifold for several steps.
void crm_lead_contact(const step *now, uint32_t index, bool in_crowd);
