// The paths that impacts bent, kept for long enough to be seen.
#pragma once
#include "viewer/player.h"

enum { TRAIL_FRAMES = FRAME_RATE / 2, MOST_STROKES = 16384 };

// A stretch of a path; or, with both ends the same, a bend in one.
typedef struct trail_stroke {
    vec2 from, to;
    int32_t frame; // the one that followed its step
} trail_stroke;

// In order of time. Zeroed, it is empty.
typedef struct trails {
    trail_stroke strokes[MOST_STROKES];
    int32_t count;
} trails;

// Adds the paths of the player's last step, and forgets those that are old or that a scrub has undone.
void trails_record(trails *kept, const player *playing);
// Paints the world's own paths, over those of the frames before.
void trails_paint(const trails *kept, const player *playing, canvas *target);
