// Tests that clear a suspect pair for far less than a sweep costs.
#pragma once
#include "physics/step.h"

// Whether a pair that began the step `gap` apart surely stayed above its target.
bool crm_stayed_above(const step *now, uint32_t index, bool both_dynamic, float gap, float target);
