// The game's side of a world: an allocator that counts and can fail, a record of errors, and callbacks.
#pragma once
#include <carom/carom.h>

typedef struct host {
    carom_world *world;       // the one being called, for the callbacks to read
    carom_snapshot *snapshot; // for calls that take one
    size_t bytes, most_bytes;
    uint64_t requests;
    uint64_t fail_from, fail_until; // requests that are refused, counted from 0
    uint32_t errors;
    uint32_t memory_errors;
    carom_status status; // of the last error
    char message[320];
    uint32_t float_mode;        // in which sample calls are made: 0 for the default, and below FLOAT_MODES
    uint64_t figures;           // drawn
    void (*meddle)(void *data); // if set, every callback but `on_error` calls it
    void *meddle_data;
} host;

// The defaults, with all of the host's hooks.
carom_world_def hosted_world_def(host *game);
// The same for drawing, with only `line`, or with every callback.
carom_draw_def hosted_draw_def(host *game, bool only_lines);

// Each of the four ways of rounding, with and without flush-to-zero.
enum { FLOAT_MODES = 8 };
void enter_host_mode(const host *game);
// Ends the program unless the mode is still the host's, with no sign of arithmetic done in it.
void leave_host_mode(const host *game);

// Refuses `count` requests for memory, after `granted` more.
static inline void starve(host *game, uint64_t granted, uint64_t count) {
    game->fail_from = game->requests + granted;
    game->fail_until = game->fail_from + count;
}
