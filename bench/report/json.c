#include "bench/report/report.h"

#include <inttypes.h>
#include <stdio.h>

// Each of these prints one member of an object, with the comma before it. An object opens with its name.

static void print_string(const char *text) {
    putchar('"');
    for (; *text; text++) {
        if (*text == '"' || *text == '\\' || (unsigned char)*text < ' ') {
            printf("\\u%04x", (unsigned)*text);
        } else {
            putchar(*text);
        }
    }
    putchar('"');
}

static void open_object(int32_t index, const char *indent, const char *name) {
    printf("%s\n%s{\"name\": ", index > 0 ? "," : "", indent);
    print_string(name);
}

static void add_text(const char *key, const char *text) {
    printf(", \"%s\": ", key);
    print_string(text);
}

// JSON has no infinity and no NaN: they, and what was not measured, are null.
static void add_number(const char *key, double value) {
    if (isfinite(value)) {
        printf(", \"%s\": %.12g", key, value);
    } else {
        printf(", \"%s\": null", key);
    }
}

static void add_truth(const char *key, bool value) { printf(", \"%s\": %s", key, value ? "true" : "false"); }

static void print_lap(const race *run, int32_t index) {
    const lap *result = &run->laps[index];
    open_object(index, "    ", result->engine->name);
    add_number("mean_ms", result->milliseconds.mean);
    add_number("worst_ms", result->milliseconds.worst);
    add_number("hitch", result->milliseconds.hitch);
    if (result->engine->is_peer) add_number("ratio", speedup_over(run, result));
    add_number("quality", result->quality);
    add_number("peak_bytes", result->peak_bytes ? (double)result->peak_bytes : (double)NAN);
    add_number("allocations", result->allocations >= 0 ? (double)result->allocations : (double)NAN);
    if (result->phase_count > 0) fputs(", \"phases\": [", stdout);
    for (int32_t i = 0; i < result->phase_count; i++) {
        open_object(i, "      ", result->phases[i].name);
        add_number("mean_ms", 1000 * result->phases[i].seconds);
        add_number("parallel_ms", 1000 * result->phases[i].parallel_seconds);
        putchar('}');
    }
    fputs(result->phase_count > 0 ? "]}" : "}", stdout);
}

static void add_races(const char *key, const race *races, int32_t count) {
    printf(",\n\"%s\": [", key);
    for (int32_t i = 0; i < count; i++) {
        const race *run = &races[i];
        open_object(i, "  ", run->scene->name);
        add_number("scale", run->scale);
        add_number("bodies", run->body_count);
        add_number("steps", run->steps);
        add_number("ratio", speedup_over(run, fastest_peer(run)));
        add_number("gain_from_threads", gain_from_threads(run));
        add_number("serial_share", serial_share(run));
        add_text("quality_figure", run->scene->quality->name);
        add_truth("quality_falls_short", quality_falls_short(run));
        fputs(", \"engines\": [", stdout);
        for (int32_t j = 0; j < run->lap_count; j++) print_lap(run, j);
        fputs("]}", stdout);
    }
    putchar(']');
}

static void add_cases(const options *chosen, const results *measured) {
    fputs(",\n\"cases\": [", stdout);
    for (int32_t i = 0; i < chosen->choice_count; i++) {
        const accuracy_case *subject = case_at(chosen->choices[i]);
        open_object(i, "  ", subject->name);
        add_text("summary", subject->summary);
        add_text("unit", subject->unit ? subject->unit : "% of trials failed");
        add_number("limit", subject->limit);
        add_number("trials", subject->trials);
        fputs(", \"engines\": [", stdout);
        for (int32_t j = 0; j < chosen->engine_count; j++) {
            const case_error error = measured->errors[i][j];
            open_object(j, "    ", chosen->engines[j]->name);
            add_number("mean", error.mean);
            add_number("worst", error.worst);
            add_truth("within_limit", error.worst <= subject->limit);
            putchar('}');
        }
        fputs("]}", stdout);
    }
    putchar(']');
}

void print_json_list(const options *chosen) {
    putchar('[');
    for (int32_t i = 0; i < chosen->choice_count; i++) {
        const int32_t index = chosen->choices[i];
        open_object(i, "  ", chosen->accuracy ? case_at(index)->name : scene_at(index)->name);
        add_text("summary", chosen->accuracy ? case_at(index)->summary : scene_at(index)->summary);
        putchar('}');
    }
    puts("\n]");
}

void print_json(const options *chosen, const results *measured) {
    fputs("{\"engines\": [", stdout);
    for (int32_t i = 0; i < chosen->engine_count; i++) {
        open_object(i, "  ", chosen->engines[i]->name);
        add_text("build", chosen->engines[i]->describe_build());
        putchar('}');
    }
    printf("],\n\"seed\": %" PRIu64, chosen->seed);
    if (chosen->accuracy) {
        add_cases(chosen, measured);
    } else {
        add_number("threads", chosen->thread_count);
        add_text("shapes", shape_mix_names[chosen->shapes]);
        add_number("repeats", chosen->repeats);
        add_text("clock", chosen->cpu_time ? "processor" : "wall");
        add_number("geometric_mean", judge_races(measured->races, chosen->choice_count).geometric_mean);
        add_races("scenes", measured->races, chosen->choice_count);
        if (measured->scaling_count > 0) add_races("scaling", measured->scaling, measured->scaling_count);
    }
    puts("}");
}
