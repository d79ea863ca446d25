// A scene with every feature: each kind of geometry, joint and event, fields, callbacks, sleepers and a crowd.
#pragma once
#include "tests/safety/host.h"

enum { FAIRGROUND_STAGES = 9 };

// Each stage makes a few dozen calls, and carries on past any that fail.
void build_fairground_stage(host *game, uint32_t stage);
// Makes the host's world, and builds all of it.
void open_fairground(host *game);
