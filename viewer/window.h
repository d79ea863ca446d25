// The viewer in a window, paced by the display.
#pragma once
#include "viewer/options.h"

// Runs until the user quits, or the chosen frames have run. False having said why.
bool window_run(const catalog *scenes, const options *chosen);
