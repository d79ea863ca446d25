// What the rules ask of the machine.
#pragma once
#include <stdbool.h>

typedef struct orders {
    bool power; // to the flippers, slingshots and bumpers
    int serves;
    bool launch;        // those balls, without the player
    bool lock;          // the ball in the saucer
    bool release_locks; // through the saucer
    bool empty_locks;   // into the trough
    bool raise_targets;
} orders;
