// An open scene: its world, its state and its count of frames.
#pragma once
#include "viewer/scene.h"

// Where a scene has got to, beyond its world and its state.
typedef struct progress {
    int32_t frame;           // the number of the next
    bool held[ACTION_COUNT]; // as the scene was last told
} progress;

typedef struct player {
    const scene_type *type;
    void *state;
    carom_world *world;
    double (*clock)(void);
    progress now;
} player;

// False, with the player closed, when the scene cannot open.
bool player_open(player *playing, const scene_type *type, scene_options options);
// Does nothing to one that is zeroed or closed.
void player_close(player *playing);

// Runs a frame whose inputs the caller has set, and fills in the rest of it.
void player_advance(player *playing, scene_frame *frame);

// The part of the world that the scene wants shown.
carom_aabb player_view(const player *playing, float fraction);
