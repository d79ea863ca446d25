// carom-bench: Carom against its peers, for speed and for accuracy.
#include "bench/memory.h"
#include "bench/report/report.h"

#include <carom/version.h>
#include <stdio.h>
#include <stdlib.h>

enum { EXIT_USAGE = 2 };

// Chipmunk's broadphase does not bear on its accuracy, and the cases have no hash tuned for them.
static void drop_spatial_hash(options *chosen) {
#ifdef BENCH_HAS_CHIPMUNK
    const engine **last = &chosen->engines[chosen->engine_count - 1];
    if (*last != &engine_chipmunk_hash) return;
    *last = &engine_chipmunk_tree;
    if (chosen->engine_count > 1 && last[-1] == *last) chosen->engine_count--;
#else
    (void)chosen;
#endif
}

static void measure_accuracy(options *chosen, results *measured) {
    drop_spatial_hash(chosen);
    for (int32_t i = 0; i < chosen->choice_count; i++) {
        for (int32_t j = 0; j < chosen->engine_count; j++) {
            measured->errors[i][j] = measure_case(case_at(chosen->choices[i]), chosen->engines[j], chosen->seed);
        }
    }
    if (chosen->json) return;
    print_builds(chosen);
    print_accuracy(chosen, measured);
}

static void measure_speed(const options *chosen, results *measured) {
    if (!chosen->json) {
        print_builds(chosen);
        print_race_heading(chosen);
    }
    for (int32_t i = 0; i < chosen->choice_count; i++) {
        measured->races[i] = run_race(scene_at(chosen->choices[i]), chosen);
        if (!chosen->json) print_race(&measured->races[i]);
    }
    if (chosen->svg_folder) measured->scaling_count = run_scaling(chosen, measured->scaling);
    if (!chosen->json) print_race_summary(chosen, measured);
}

static bool measure(options *chosen) {
    if (chosen->svg_folder && !prepare_chart_folder(chosen->svg_folder)) return false;
    results *measured = must_have(calloc(1, sizeof(results)));
    if (chosen->accuracy) {
        measure_accuracy(chosen, measured);
    } else {
        measure_speed(chosen, measured);
    }
    if (chosen->json) print_json(chosen, measured);
    const bool written = !chosen->svg_folder || write_charts(chosen, measured);
    free(measured);
    return written;
}

int main(int argc, char **argv) {
    options chosen;
    if (!parse_options(argc, argv, &chosen)) return EXIT_USAGE;
    if (chosen.help) {
        print_usage();
    } else if (chosen.version) {
        printf("carom-bench %d.%d.%d\n", CAROM_VERSION_MAJOR, CAROM_VERSION_MINOR, CAROM_VERSION_PATCH);
    } else if (chosen.list) {
        (chosen.json ? print_json_list : print_list)(&chosen);
    } else if (!measure(&chosen)) {
        return EXIT_FAILURE;
    }
    if (fflush(stdout) == 0 && !ferror(stdout)) return EXIT_SUCCESS;
    fputs("carom-bench: cannot write to standard output\n", stderr);
    return EXIT_FAILURE;
}
