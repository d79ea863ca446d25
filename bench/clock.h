// Clocks, in seconds from an arbitrary start.
#pragma once

double wall_seconds(void);

// What all threads of this process have used. Other programs disturb it less than they do the wall clock.
double processor_seconds(void);
