#include "bench/options.h"

#include "bench/accuracy.h"
#include "bench/flags.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_STEPS = 1000000, MAX_REPEATS = 1000 };

static const engine *const built_engines[] = {
    &engine_carom,
#ifdef BENCH_BOX2D_BUILD
    &engine_box2d,
#endif
#ifdef BENCH_HAS_CHIPMUNK
    &engine_chipmunk_tree,
    &engine_chipmunk_hash,
#endif
};
enum { BUILT_ENGINES = sizeof built_engines / sizeof(const engine *) };

void print_usage(void) {
    puts(
        "Usage: carom-bench [SCENE...] [OPTION...]\n"
        "       carom-bench --accuracy [CASE...] [--engine LIST] [--seed S] [--json]\n"
        "Times Carom and its peers on the same scenes, or measures their error on cases with known answers.\n"
        "With no name given, it runs them all. A value follows a space or an equals sign.\n"
        "\n"
        "  --engine LIST  any of carom,box2d,chipmunk (or chipmunk-tree, chipmunk-hash); default: all that were found\n"
        "  --threads N    threads for Carom and Box2D, 1 to 32; default 1\n"
        "  --scale K      multiplies the number of bodies, 0.001 to 100; in pachinko, sleepers and rays, only those\n"
        "                 that do not move\n"
        "  --seed S       for the random values of scenes and cases; default 1\n"
        "  --shapes MIX   own, circles, boxes, capsules, polygons or mixed, for loose bodies and obstacles; default own\n"
        "  --steps N      timed steps, in place of each scene's own number\n"
        "  --repeat N     runs the engines in turn N times, and keeps each one's run with the best mean; a hitch\n"
        "                 is from each step's least time, which leaves out the machine's interruptions\n"
        "  --cpu-time     counts processor time rather than wall time: steadier on a busy machine, but it sums\n"
        "                 over threads, and a reading can cost a microsecond\n"
        "  --profile      adds Carom's time in each phase of a step; with --threads, also how much of it is serial,\n"
        "                 against a further run on one thread\n"
        "  --svg DIR      writes ratios.svg and scaling.svg; the second runs swarm, or else the first scene named,\n"
        "                 at 0.02 to 20 times the scale\n"
        "  --accuracy     measures errors instead of times\n"
        "  --json         prints JSON instead of tables\n"
        "  --list         lists the scenes, or with --accuracy the cases\n"
        "  --version      prints the version\n"
        "  --help         prints this");
}

// Says what is wrong, and is false.
#define REFUSE(...) (fprintf(stderr, "carom-bench: " __VA_ARGS__), fputc('\n', stderr), false)

static bool parse_whole(const char *flag, const char *text, uint64_t low, uint64_t high, uint64_t *value) {
    char *end = NULL;
    errno = 0;
    *value = strtoull(text, &end, 10);
    if (isdigit((unsigned char)text[0]) && !*end && !errno && *value >= low && *value <= high) return true;
    return REFUSE("%s is '%s'; it must be a whole number from %" PRIu64 " to %" PRIu64, flag, text, low, high);
}

static bool parse_count(const char *flag, const char *text, uint64_t high, int32_t *count) {
    uint64_t value = 0;
    if (!parse_whole(flag, text, 1, high, &value)) return false;
    *count = (int32_t)value;
    return true;
}

static bool parse_scale(const char *text, double *scale) {
    char *end = NULL;
    *scale = strtod(text, &end);
    if (!*end && *scale >= MIN_SCALE && *scale <= MAX_SCALE) return true;
    return REFUSE("--scale is '%s'; it must be a number from %g to %g", text, MIN_SCALE, MAX_SCALE);
}

static bool parse_shapes(const char *text, shape_mix *shapes) {
    for (int mix = 0; mix < SHAPE_MIX_COUNT; mix++) {
        *shapes = (shape_mix)mix;
        if (strcmp(text, shape_mix_names[mix]) == 0) return true;
    }
    return REFUSE("--shapes is '%s'; it must be own, circles, boxes, capsules, polygons or mixed", text);
}

// "chipmunk" names both "chipmunk-tree" and "chipmunk-hash".
static bool names(const char *word, size_t length, const char *name) {
    return strncmp(word, name, length) == 0 && (name[length] == '\0' || name[length] == '-');
}

static bool refuse_engine(const char *word, size_t length) {
    if (names(word, length, "box2d") || names(word, length, "chipmunk-tree") || names(word, length, "chipmunk-hash")) {
        return REFUSE("%.*s was not found when this program was built; install it, or give its folder to CMake in "
                      "CMAKE_PREFIX_PATH",
                      (int)length, word);
    }
    return REFUSE("there is no engine '%.*s'; --engine takes carom, box2d and chipmunk", (int)length, word);
}

static bool parse_engines(const char *list, options *parsed) {
    bool wanted[BUILT_ENGINES] = {false};
    for (const char *word = list;; word++) {
        const size_t length = strcspn(word, ",");
        bool known = false;
        for (size_t i = 0; i < BUILT_ENGINES; i++) {
            if (names(word, length, built_engines[i]->name)) known = wanted[i] = true;
        }
        if (!known) return refuse_engine(word, length);
        word += length;
        if (!*word) break;
    }
    parsed->engine_count = 0;
    for (size_t i = 0; i < BUILT_ENGINES; i++) {
        if (wanted[i]) parsed->engines[parsed->engine_count++] = built_engines[i];
    }
    return true;
}

static bool *find_switch(const char *argument, options *parsed) {
    if (is_option(argument, "--accuracy")) return &parsed->accuracy;
    if (is_option(argument, "--profile")) return &parsed->profile;
    if (is_option(argument, "--json")) return &parsed->json;
    if (is_option(argument, "--list")) return &parsed->list;
    if (is_option(argument, "--cpu-time")) return &parsed->cpu_time;
    if (is_option(argument, "--version")) return &parsed->version;
    if (is_option(argument, "--help") || is_option(argument, "-h")) return &parsed->help;
    return NULL;
}

typedef enum value_flag { ENGINE, SEED, THREADS, SCALE, SHAPES, STEPS, REPEAT, SVG, VALUE_FLAGS } value_flag;
static const char *const value_flags[VALUE_FLAGS] = {"--engine", "--seed",  "--threads", "--scale",
                                                     "--shapes", "--steps", "--repeat",  "--svg"};

// `value` is NULL at the end of the command line. Notes in `timing_flag` a flag that means nothing to --accuracy.
static bool parse_value(const char *argument, const char *value, options *parsed, const char **timing_flag) {
    int which = 0;
    while (which < VALUE_FLAGS && !is_option(argument, value_flags[which])) which++;
    if (which == VALUE_FLAGS) return REFUSE("there is no option '%s'; see --help", argument);
    const char *flag = value_flags[which];
    if (!value || !*value || strncmp(value, "--", 2) == 0) return REFUSE("%s needs a value; see --help", flag);
    if (which != ENGINE && which != SEED) *timing_flag = flag;
    switch (which) {
    case ENGINE: return parse_engines(value, parsed);
    case SEED: return parse_whole(flag, value, 0, UINT64_MAX, &parsed->seed);
    case THREADS: return parse_count(flag, value, MAX_THREADS, &parsed->thread_count);
    case SCALE: return parse_scale(value, &parsed->scale);
    case SHAPES: return parse_shapes(value, &parsed->shapes);
    case STEPS: return parse_count(flag, value, MAX_STEPS, &parsed->steps);
    case REPEAT: return parse_count(flag, value, MAX_REPEATS, &parsed->repeats);
    default: parsed->svg_folder = value; return true;
    }
}

static bool choose(const char *const *words, int32_t word_count, options *parsed) {
    for (int32_t i = 0; i < word_count; i++) {
        const int32_t index = parsed->accuracy ? case_index(words[i]) : scene_index(words[i]);
        if (index < 0 && parsed->accuracy) return REFUSE("there is no case '%s'; see --accuracy --list", words[i]);
        if (index < 0) return REFUSE("there is no scene '%s'; see --list", words[i]);
        parsed->choices[parsed->choice_count++] = index;
    }
    const int32_t all = parsed->accuracy ? case_count() : scene_count();
    for (int32_t i = 0; word_count == 0 && i < all; i++) parsed->choices[parsed->choice_count++] = i;
    return true;
}

static bool check_combination(const options *parsed, const char *timing_flag) {
    if (parsed->profile) timing_flag = "--profile";
    if (parsed->cpu_time) timing_flag = "--cpu-time";
    if (parsed->accuracy && timing_flag) return REFUSE("%s does not apply to --accuracy", timing_flag);
    if (parsed->profile && parsed->engines[0]->is_peer) return REFUSE("--profile needs carom among the engines");
    // Chipmunk comes last, so it is first only when it is alone.
    if (parsed->thread_count > 1 && names("chipmunk", strlen("chipmunk"), parsed->engines[0]->name)) {
        return REFUSE("--threads needs carom or box2d among the engines");
    }
    return true;
}

bool parse_options(int argc, char **argv, options *parsed) {
    *parsed = (options){.scale = 1, .seed = 1, .thread_count = 1, .repeats = 1, .engine_count = BUILT_ENGINES};
    memcpy(parsed->engines, built_engines, sizeof built_engines);
    const char *words[MAX_CHOICES];
    int32_t word_count = 0;
    const char *timing_flag = NULL;
    for (int i = 1; i < argc; i++) {
        const char *argument = argv[i], *equals = strchr(argument, '=');
        bool *flag = find_switch(argument, parsed);
        if (flag) {
            if (equals) return REFUSE("%.*s takes no value", (int)(equals - argument), argument);
            *flag = true;
        } else if (argument[0] == '-') {
            if (!parse_value(argument, equals ? equals + 1 : argv[++i], parsed, &timing_flag)) return false;
        } else {
            if (word_count == MAX_CHOICES) return REFUSE("too many names; the most is %d", MAX_CHOICES);
            words[word_count++] = argument;
        }
    }
    return choose(words, word_count, parsed) && check_combination(parsed, timing_flag);
}
