// Checks every invariant of a world's insides, and ends the program at the first that fails. For use between calls.
#pragma once
#include <carom/types.h>

void validate_world(const carom_world *world);
