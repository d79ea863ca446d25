// Telling apart thin, slanted parts, whose boxes may nearly coincide though they do not touch.
#pragma once
#include "physics/world.h"

// True only if two awake parts were never near each other in the last step.
bool crm_parts_stayed_clear(const carom_world *world, uint32_t a, uint32_t b);
