// Timing one scene on each engine, and comparing the results.
#pragma once
#include "bench/options.h"
#include "bench/scene.h"
#include "bench/statistics.h"

enum { MAX_PHASES = 32, SCALING_RACES = 6 };

// One engine's run of one scene.
typedef struct lap {
    const engine *engine;
    time_summary milliseconds;
    double quality;
    size_t peak_bytes;              // 0 if unknown
    int64_t allocations;            // in the timed steps; -1 if unknown
    carom_phase phases[MAX_PHASES]; // means over the timed steps
    int32_t phase_count;
} lap;

typedef struct race {
    const scene *scene;
    double scale;
    int32_t body_count;
    int32_t steps;
    lap laps[MAX_ENGINES]; // of the engines that can run the scene
    int32_t lap_count;
    double one_thread_milliseconds; // Carom's mean, when it was profiled on more; otherwise NaN
} race;

race run_race(const scene *recipe, const options *chosen);

// One scene at SCALING_RACES sizes, or fewer at the ends of the range of scales. Returns how many.
int32_t run_scaling(const options *chosen, race *races);

// Each is NULL if there is none.
const lap *find_lap(const race *run, const char *engine_name);
const lap *fastest_peer(const race *run);

// How many times as fast as `peer` Carom was. NaN if either did not run.
double speedup_over(const race *run, const lap *peer);

// Carom's speed on its threads over that on one, and the time that it spends outside parallel loops as a share of a
// step on one. NaN unless it was profiled on several threads.
double gain_from_threads(const race *run);
double serial_share(const race *run);

// Whether Carom's quality figure is more than a tenth worse than Box2D's, so that its time should not count.
bool quality_falls_short(const race *run);

typedef struct verdict {
    double geometric_mean; // of the speed-up over the faster peer; NaN if no scene has one
    int32_t scene_count;   // that have one
    int32_t short_count;   // of those, where the quality falls short
} verdict;

verdict judge_races(const race *races, int32_t count);
