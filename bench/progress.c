#include "bench/progress.h"

#include "bench/clock.h"

#include <stdio.h>
#include <unistd.h>

#define REDRAW_INTERVAL 0.1 // seconds
#define ERASE_LINE "\r\033[K"

static double last_drawn = -REDRAW_INTERVAL;

void show_progress(const char *task, const char *engine_name, int32_t done, int32_t total) {
    const double now = wall_seconds();
    if (done > 0 && now - last_drawn < REDRAW_INTERVAL) return;
    last_drawn = now;
    if (isatty(STDERR_FILENO)) fprintf(stderr, ERASE_LINE "%s on %s: %d of %d", task, engine_name, done, total);
}

void clear_progress(void) {
    if (isatty(STDERR_FILENO)) fputs(ERASE_LINE, stderr);
}
