#include "viewer/history.h"
#include <stdlib.h>
#include <string.h>

// Frames. Any sparser, and scrubbing would be a slide show.
enum { LONGEST_GAP = FRAME_RATE / 4 };

static size_t size_of(const moment *kept, const player *playing) {
    return carom_snapshot_size(kept->snapshot) + playing->type->state_size;
}

static void free_moment(moment gone) {
    carom_snapshot_destroy(gone.snapshot);
    free(gone.state);
}

static moment take_out(history *past, const player *playing, int32_t index) {
    moment taken = past->moments[index];
    past->bytes -= size_of(&taken, playing);
    past->count--;
    memmove(past->moments + index, past->moments + index + 1, (size_t)(past->count - index) * sizeof(moment));
    return taken;
}

// The next snapshot will be much like the last. Before the first, the world's own size is a bound.
static size_t next_size(const history *past, const player *playing) {
    if (past->count) return size_of(&past->moments[past->count - 1], playing);
    return (size_t)carom_world_stats(playing->world).bytes + playing->type->state_size;
}

// Drops what is too old or over the budget. Saving into one of those again needs no allocation, and does not copy the
// static geometry.
static moment make_room(history *past, const player *playing) {
    size_t needed = next_size(past, playing);
    moment spare = {0};
    while (past->count > 0 &&
           (past->bytes + needed > past->budget || past->moments[0].then.frame < playing->now.frame - HISTORY_FRAMES)) {
        free_moment(spare);
        spare = take_out(past, playing, 0);
    }
    return spare;
}

static void save(history *past, const player *playing) {
    if (next_size(past, playing) > past->budget) return;
    moment saved = make_room(past, playing);
    if (!saved.snapshot)
        saved = (moment){carom_snapshot_create(playing->world), malloc(playing->type->state_size + 1), {0}};
    if (!saved.snapshot || !saved.state || carom_world_save(playing->world, saved.snapshot) != CAROM_OK) {
        free_moment(saved);
        return;
    }
    memcpy(saved.state, playing->state, playing->type->state_size);
    saved.then = playing->now;
    past->moments[past->count++] = saved;
    past->bytes += size_of(&saved, playing);
    while (past->count > 0 && past->bytes > past->budget) free_moment(take_out(past, playing, 0));
}

// -1 when nothing is kept.
static int32_t last_kept(const history *past) { return past->count ? past->moments[past->count - 1].then.frame : -1; }

void history_record(history *past, const player *playing) {
    while (last_kept(past) > playing->now.frame) free_moment(take_out(past, playing, past->count - 1));
    double share = (double)next_size(past, playing) / ((double)past->budget + 1);
    double gap = fmin(ceil(share * HISTORY_FRAMES), LONGEST_GAP);
    if (past->count == 0 || playing->now.frame - last_kept(past) >= gap) save(past, playing);
}

static int32_t nearest_frame(const history *past, const player *playing, int32_t frame) {
    int32_t best = playing->now.frame;
    for (int32_t i = 0; i < past->count; i++)
        if (abs(past->moments[i].then.frame - frame) < abs(best - frame)) best = past->moments[i].then.frame;
    return best;
}

int32_t history_beside(const history *past, const player *playing, bool later) {
    for (int32_t i = 0; i < past->count; i++) {
        int32_t frame = past->moments[later ? i : past->count - 1 - i].then.frame;
        if (later ? frame > playing->now.frame : frame < playing->now.frame) return frame;
    }
    return playing->now.frame;
}

bool history_seek(history *past, player *playing, int32_t frame) {
    if (frame == playing->now.frame) return false;
    if (last_kept(past) < playing->now.frame) save(past, playing);
    frame = nearest_frame(past, playing, frame);
    const moment *kept = past->moments;
    if (frame == playing->now.frame) return false;
    while (kept->then.frame != frame) kept++;
    if (carom_world_restore(playing->world, kept->snapshot) != CAROM_OK) return false;
    memcpy(playing->state, kept->state, playing->type->state_size);
    playing->now = kept->then;
    return true;
}

void history_clear(history *past) {
    while (past->count > 0) free_moment(past->moments[--past->count]);
    past->bytes = 0;
}

int32_t history_oldest(const history *past, const player *playing) {
    return past->count ? past->moments[0].then.frame : playing->now.frame;
}

int32_t history_newest(const history *past, const player *playing) {
    return last_kept(past) > playing->now.frame ? last_kept(past) : playing->now.frame;
}
