// The last seconds of a scene, as snapshots with the scene's state beside them.
#pragma once
#include "viewer/player.h"

enum { HISTORY_FRAMES = 10 * FRAME_RATE };

typedef struct moment {
    carom_snapshot *snapshot;
    void *state;
    progress then;
} moment;

// Oldest first. A world too large to keep every frame of within the budget is kept every few frames, and for
// less long.
typedef struct history {
    moment moments[HISTORY_FRAMES + 1];
    int32_t count;
    size_t budget; // bytes
    size_t bytes;
} history;

// Call it before each frame. It forgets whatever came after the player's frame, and saves that frame if one is due.
void history_record(history *past, const player *playing);
// Goes to the kept frame nearest to `frame`. The one that it leaves is kept, so that the user can come back. False if
// it did not move.
bool history_seek(history *past, player *playing, int32_t frame);
// Frees everything, and keeps the budget.
void history_clear(history *past);

// The range that history_seek can reach.
int32_t history_oldest(const history *past, const player *playing);
int32_t history_newest(const history *past, const player *playing);
// The kept frame just after the player's, or just before; the player's own when there is none.
int32_t history_beside(const history *past, const player *playing, bool later);
