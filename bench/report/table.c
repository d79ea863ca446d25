#include "bench/report/report.h"

#include <inttypes.h>
#include <stdio.h>

#define RACE_ROW "%-9s %8s  %-14s %9s %9s %6s %8s %9s %7s  "

typedef struct cell {
    char text[32];
} cell;

// Three significant digits, without an exponent; a dash for what was not measured.
static cell figure(double value, const char *suffix) {
    cell result = {"-"};
    if (isnan(value)) return result;
    const double size = fabs(value);
    const int decimals = size == 0 || size >= 100 ? 0 : (int)fmin(5, 2 - floor(log10(size)));
    snprintf(result.text, sizeof result.text, size < 1e9 ? "%.*f%s" : "%.*e%s", decimals, value, suffix);
    return result;
}

static cell whole(int64_t value) {
    cell result = {"-"};
    if (value >= 0) snprintf(result.text, sizeof result.text, "%" PRId64, value);
    return result;
}

void print_list(const options *chosen) {
    for (int32_t i = 0; i < chosen->choice_count; i++) {
        const int32_t index = chosen->choices[i];
        if (chosen->accuracy) {
            printf("%-13s %s\n", case_at(index)->name, case_at(index)->summary);
        } else {
            printf("%-9s %s\n", scene_at(index)->name, scene_at(index)->summary);
        }
    }
}

void print_builds(const options *chosen) {
    for (int32_t i = 0; i < chosen->engine_count; i++) {
        printf("%-14s %s\n", chosen->engines[i]->name, chosen->engines[i]->describe_build());
    }
}

void print_race_heading(const options *chosen) {
    printf("%s time on %d thread%s, scale %g, seed %" PRIu64 ", %s shapes, best of %d\n\n",
           chosen->cpu_time ? "Processor" : "Wall", chosen->thread_count, chosen->thread_count == 1 ? "" : "s",
           chosen->scale, chosen->seed, shape_mix_names[chosen->shapes], chosen->repeats);
    printf(RACE_ROW "quality\n", "scene", "bodies", "engine", "mean ms", "worst ms", "hitch", "ratio", "peak MiB",
           "allocs");
}

static void print_phases(const race *run, const lap *result) {
    const bool has_threads = result->phase_count > 0 && !isnan(run->one_thread_milliseconds);
    double total = 0;
    for (int32_t i = 0; i < result->phase_count; i++) total += result->phases[i].seconds;
    for (int32_t i = 0; i < result->phase_count; i++) {
        const carom_phase phase = result->phases[i];
        printf("%12s %21s %9.4f %8.0f%%", "", phase.name, 1000 * phase.seconds,
               total > 0 ? 100 * phase.seconds / total : 0);
        if (has_threads) printf(" %9.4f serial", 1000 * (phase.seconds - phase.parallel_seconds));
        putchar('\n');
    }
    if (!has_threads) return;
    printf("%12s %21s %9.4f  threads gain %.2fx, and %.1f%% of this is serial\n", "", "on one thread",
           run->one_thread_milliseconds, gain_from_threads(run), 100 * serial_share(run));
}

static void print_lap(const race *run, const lap *result) {
    const bool is_first = result == run->laps;
    const bool is_peer = result->engine->is_peer;
    const double mebibytes = result->peak_bytes ? (double)result->peak_bytes / (1024 * 1024) : (double)NAN;
    const cell bodies = whole(run->body_count);
    const cell mean = figure(result->milliseconds.mean, "");
    const cell worst = figure(result->milliseconds.worst, "");
    const cell hitch = figure(result->milliseconds.hitch, "");
    const cell ratio = figure(speedup_over(run, is_peer ? result : fastest_peer(run)), "x");
    const cell memory = figure(mebibytes, "");
    const cell allocations = whole(result->allocations);
    const bool is_count = result->quality == floor(result->quality) && result->quality >= 0 && result->quality < 1e9;
    const cell quality = is_count ? whole((int64_t)result->quality) : figure(result->quality, "");
    printf(RACE_ROW "%s %s%s\n", is_first ? run->scene->name : "", is_first ? bodies.text : "", result->engine->name,
           mean.text, worst.text, hitch.text, ratio.text, memory.text, allocations.text, quality.text,
           run->scene->quality->name, !is_peer && quality_falls_short(run) ? " (worse than Box2D)" : "");
    print_phases(run, result);
}

void print_race(const race *run) {
    if (run->lap_count == 0) printf("%-9s none of these engines can run it\n", run->scene->name);
    for (int32_t i = 0; i < run->lap_count; i++) print_lap(run, &run->laps[i]);
    fflush(stdout);
}

void print_race_summary(const options *chosen, const results *measured) {
    if (measured->scaling_count > 0) puts("\nScaling");
    for (int32_t i = 0; i < measured->scaling_count; i++) print_race(&measured->scaling[i]);

    puts("\nhitch   99th percentile of a step's time over the median of its ten neighbours\n"
         "ratio   a peer's mean over Carom's; on Carom's row, that of the faster peer\n"
         "peak    through the allocator hook; Chipmunk has none, so for it, what the C heap held at the end\n"
         "allocs  in the timed steps");
    const verdict overall = judge_races(measured->races, chosen->choice_count);
    if (overall.scene_count == 0) return;
    printf("\nCarom's speed is %.2fx the faster peer's, as a geometric mean over %d scene%s.\n", overall.geometric_mean,
           overall.scene_count, overall.scene_count == 1 ? "" : "s");
    if (overall.short_count > 0) {
        printf("In %d of them its quality is more than a tenth worse than Box2D's, so the time does not count.\n",
               overall.short_count);
    }
}

static void print_error(const accuracy_case *subject, case_error error) {
    char text[2 * sizeof(cell) + 4];
    if (!subject->unit) {
        snprintf(text, sizeof text, "%.0f", error.mean);
    } else if (error.worst < 0.0005) {
        snprintf(text, sizeof text, "0 / 0");
    } else {
        const cell mean = figure(error.mean, "");
        const cell worst = figure(error.worst, "");
        snprintf(text, sizeof text, "%s / %s", mean.text, worst.text);
    }
    printf(" %18s%c", text, error.worst > subject->limit ? '!' : ' ');
}

void print_accuracy(const options *chosen, const results *measured) {
    printf("60 Hz, seed %" PRIu64
           ". Mean / worst error; ! is over the limit. --accuracy --list describes the cases.\n\n",
           chosen->seed);
    printf("%-13s %6s  %-6s %5s", "case", "trials", "unit", "limit");
    for (int32_t j = 0; j < chosen->engine_count; j++) printf(" %18s ", chosen->engines[j]->name);
    int32_t within[MAX_ENGINES] = {0};
    for (int32_t i = 0; i < chosen->choice_count; i++) {
        const accuracy_case *subject = case_at(chosen->choices[i]);
        printf("\n%-13s %6d  %-6s %5g", subject->name, subject->trials, subject->unit ? subject->unit : "% fail",
               subject->limit);
        for (int32_t j = 0; j < chosen->engine_count; j++) {
            print_error(subject, measured->errors[i][j]);
            within[j] += measured->errors[i][j].worst <= subject->limit;
        }
    }
    printf("\n%-34s", "within the limit");
    for (int32_t j = 0; j < chosen->engine_count; j++) printf(" %12d of %2d ", within[j], chosen->choice_count);
    putchar('\n');
}
