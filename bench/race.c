#include "bench/race.h"

#include "bench/clock.h"
#include "bench/memory.h"
#include "bench/progress.h"

#include <stdlib.h>
#include <string.h>

#define QUALITY_MARGIN 0.1
#define SLOWEST_SCALED_STEP 500.0 // ms; an engine that is slower than this is not run at larger sizes
enum { MAX_SCALING_STEPS = 60 };

typedef double (*stopwatch)(void);

static double time_frame(play *played, int32_t frame, stopwatch now) {
    const double start = now();
    script_play(played, frame);
    step_play(played);
    return now() - start;
}

static double time_rollback(const play *played, stopwatch now) {
    const rig *bench = &played->rig;
    const double start = now();
    bench->engine->save(bench->world);
    const double saved = now();
    step_play(played);
    const double stepped = now();
    bench->engine->restore(bench->world);
    return saved - start + now() - stepped;
}

static void add_phases(const rig *bench, int32_t steps, lap *result) {
    carom_phase phases[MAX_PHASES];
    const int32_t count = bench->engine->phases(bench->world, phases, MAX_PHASES);
    result->phase_count = count < MAX_PHASES ? count : MAX_PHASES;
    for (int32_t i = 0; i < result->phase_count; i++) {
        result->phases[i].name = phases[i].name;
        result->phases[i].seconds += phases[i].seconds / steps;
        result->phases[i].parallel_seconds += phases[i].parallel_seconds / steps;
    }
}

// `least` is NULL, or has each step's least time in the earlier runs, and zero before the first.
static lap run_lap(race *run, const engine *runner, const options *chosen, double *least) {
    const stopwatch now = chosen->cpu_time ? processor_seconds : wall_seconds;
    const bool profiled = chosen->profile && runner->phases && !run->scene->rolls_back;
    show_progress(run->scene->name, runner->name, 0, run->steps);
    play played = open_play(
        run->scene, runner,
        (play_options){run->scale, chosen->seed, chosen->thread_count, profiled ? now : NULL, chosen->shapes});
    const rig *bench = &played.rig;
    run->body_count = played.body_count;
    if (run->scene->rolls_back) time_rollback(&played, now); // a game's snapshots have their memory already

    lap result = {.engine = runner, .allocations = -1};
    double *times = must_have(calloc((size_t)run->steps, sizeof(double)));
    const uint64_t allocations_before = runner->allocation_count ? runner->allocation_count(bench->world) : 0;
    for (int32_t frame = 0; frame < run->steps; frame++) {
        times[frame] = 1000 * (run->scene->rolls_back ? time_rollback(&played, now) : time_frame(&played, frame, now));
        if (profiled) add_phases(bench, run->steps, &result);
        show_progress(run->scene->name, runner->name, frame + 1, run->steps);
    }
    if (runner->allocation_count) {
        result.allocations = (int64_t)(runner->allocation_count(bench->world) - allocations_before);
    }
    result.milliseconds = summarize_times(times, run->steps);
    if (least) keep_least_times(least, times, run->steps);
    free(times);
    result.quality = run->scene->quality->measure(&played);
    result.peak_bytes = close_play(&played);
    return result;
}

// Engines take turns, so that a slow spell of the machine falls on them all. Every run takes the same steps, so a hitch
// that is the engine's own comes again, and an interruption does not.
race run_race(const scene *recipe, const options *chosen) {
    race run = {.scene = recipe, .scale = chosen->scale, .steps = chosen->steps ? chosen->steps : recipe->timed_frames};
    run.one_thread_milliseconds = (double)NAN;
    options alone = *chosen;
    alone.thread_count = 1;
    double *least = must_have(calloc((size_t)chosen->engine_count * (size_t)run.steps, sizeof(double)));
    for (int32_t round = 0; round < chosen->repeats; round++) {
        if (chosen->profile && chosen->thread_count > 1 && !recipe->rolls_back) {
            const lap result = run_lap(&run, chosen->engines[0], &alone, NULL);
            run.one_thread_milliseconds = fmin(run.one_thread_milliseconds, result.milliseconds.mean);
        }
        run.lap_count = 0;
        for (int32_t i = 0; i < chosen->engine_count; i++) {
            if (recipe->rolls_back && !chosen->engines[i]->save) continue;
            double *own_least = least + (size_t)i * (size_t)run.steps;
            const lap result = run_lap(&run, chosen->engines[i], chosen, own_least);
            lap *best = &run.laps[run.lap_count++];
            if (round == 0 || result.milliseconds.mean < best->milliseconds.mean) *best = result;
            best->milliseconds.hitch = summarize_times(own_least, run.steps).hitch;
        }
    }
    free(least);
    clear_progress();
    return run;
}

static const scene *scene_to_scale(const options *chosen) {
    const int32_t swarm = scene_index("swarm");
    for (int32_t i = 0; i < chosen->choice_count; i++) {
        if (chosen->choices[i] == swarm) return scene_at(swarm);
    }
    return scene_at(chosen->choices[0]);
}

int32_t run_scaling(const options *chosen, race *races) {
    static const double factors[SCALING_RACES] = {0.02, 0.06, 0.2, 1, 4, 20};
    const scene *recipe = scene_to_scale(chosen);
    options sized = *chosen;
    sized.profile = false;
    if (!sized.steps && recipe->timed_frames > MAX_SCALING_STEPS) sized.steps = MAX_SCALING_STEPS;
    int32_t count = 0;
    for (int32_t i = 0; i < SCALING_RACES && sized.engine_count > 0; i++) {
        sized.scale = chosen->scale * factors[i];
        if (sized.scale < MIN_SCALE || sized.scale > MAX_SCALE) continue;
        const race *run = &races[count];
        races[count++] = run_race(recipe, &sized);
        sized.engine_count = 0;
        for (int32_t j = 0; j < run->lap_count; j++) {
            if (run->laps[j].milliseconds.mean > SLOWEST_SCALED_STEP) continue;
            sized.engines[sized.engine_count++] = run->laps[j].engine;
        }
    }
    return count;
}

const lap *find_lap(const race *run, const char *engine_name) {
    for (int32_t i = 0; i < run->lap_count; i++) {
        if (strcmp(run->laps[i].engine->name, engine_name) == 0) return &run->laps[i];
    }
    return NULL;
}

const lap *fastest_peer(const race *run) {
    const lap *best = NULL;
    for (int32_t i = 0; i < run->lap_count; i++) {
        const lap *next = &run->laps[i];
        if (next->engine->is_peer && (!best || next->milliseconds.mean < best->milliseconds.mean)) best = next;
    }
    return best;
}

double speedup_over(const race *run, const lap *peer) {
    const lap *own = find_lap(run, "carom");
    return own && peer ? peer->milliseconds.mean / own->milliseconds.mean : (double)NAN;
}

double gain_from_threads(const race *run) { return run->one_thread_milliseconds / run->laps[0].milliseconds.mean; }

double serial_share(const race *run) {
    double serial = run->laps[0].milliseconds.mean;
    for (int32_t i = 0; i < run->laps[0].phase_count; i++) serial -= 1000 * run->laps[0].phases[i].parallel_seconds;
    return serial / run->one_thread_milliseconds;
}

bool quality_falls_short(const race *run) {
    const lap *own = find_lap(run, "carom");
    const lap *standard = find_lap(run, "box2d");
    if (!own || !standard) return false;
    const double excess = own->quality - standard->quality;
    const double margin = QUALITY_MARGIN * fabs(standard->quality);
    const quality_sense sense = run->scene->quality->sense;
    return isnan(own->quality) || (sense != HIGHER_IS_BETTER && excess > margin) ||
           (sense != LOWER_IS_BETTER && excess < -margin);
}

verdict judge_races(const race *races, int32_t count) {
    verdict result = {.geometric_mean = (double)NAN};
    double log_sum = 0;
    for (int32_t i = 0; i < count; i++) {
        const double speedup = speedup_over(&races[i], fastest_peer(&races[i]));
        if (!isfinite(speedup)) continue;
        log_sum += log(speedup);
        result.scene_count++;
        result.short_count += quality_falls_short(&races[i]);
    }
    if (result.scene_count > 0) result.geometric_mean = exp(log_sum / result.scene_count);
    return result;
}
