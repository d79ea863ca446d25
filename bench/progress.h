// One line of progress on standard error, shown only on a terminal.
#pragma once
#include <stdint.h>

// Draws at most ten times a second, so it is cheap to call between steps.
void show_progress(const char *task, const char *engine_name, int32_t done, int32_t total);
void clear_progress(void);
