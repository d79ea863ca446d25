// One body that trembles in a heap would keep thousands awake. So where a crowd is all but at rest, each body that is
// not is a fidget, and is judged by how far it gets instead of by how fast it goes.
#pragma once
#include "physics/step.h"

// Finds the new fidgets, and runs out the clock toward sleep of each that has stayed where it was for long enough.
void crm_watch_fidgets(step *now);
