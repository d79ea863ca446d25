// Turns the engine's events into what happened on the table.
#pragma once
#include "viewer/pinball/machine.h"

// Call it after each step. It drops targets, catches and drains balls, and moves them between layers.
void switches_read(machine *cabinet, happenings *news);
