// Finding pairs through the hashes.
#pragma once
#include "physics/step.h"

// Adds the pairs that an awake part lacks.
void crm_search_around(step *now, uint32_t index);
