// Taking back pending events that tell the game nothing new.
#pragma once
#include "physics/step.h"

// Makes one hit of those since `moment` that are between the same two shapes and along one way. It uses the scratch's
// keys.
void crm_merge_rattles(step *now, uint32_t moment);
