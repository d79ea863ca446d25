#include "viewer/options.h"
#include "bench/flags.h"
#include "viewer/overlays.h"
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { HEADLESS_FRAMES = 600, LEAST_SIDE = 320, MOST_SIDE = 4096 };

void options_print_help(FILE *output) {
    fputs("Usage: carom-viewer [SCENE] [OPTION...]\n"
          "Plays pinball, a demo or a bench scene. In the window, H shows the keys.\n\n"
          "  --list              names the scenes; the first is the default\n"
          "  --headless          runs without a window, as fast as it can, and prints a report\n"
          "  --autoplay          lets a game play itself\n"
          "  --frames N          leaves after N frames of 1/60 s, with a report; 600 if headless\n"
          "  --seed S            for the scene's random values; 1\n"
          "  --screenshot FILE   saves the last frame as a PNG\n"
          "  --overlay A,B       turns on these overlays, or all or none\n"
          "  --size WxH          of the window or the picture, in points; 1280x860\n"
          "  --density D         pixels to a point in a headless picture; 1\n"
          "  --zoom Z            magnifies the scene's own view; 1\n"
          "  --center X,Y        the point of the world to look at\n"
          "  --scale K           multiplies the number of bodies in a bench scene; 1\n"
          "  --threads N         for the physics; 1\n"
          "  --history MB        the memory for scrubbing back; 256\n"
          "  --mute              opens no audio device\n"
          "  --version, --help\n\n"
          "Overlays:\n",
          output);
    for (int i = 0; i < OVERLAY_COUNT; i++)
        fprintf(output, "  %-19s %s\n", overlay_describe((overlay)i).name, overlay_describe((overlay)i).meaning);
}

// Reads a number that ends at `end`, and moves past both. NaN is out of every range.
static bool read_number(const char **text, char end, double low, double high, double *number) {
    char *rest = NULL;
    *number = strtod(*text, &rest);
    if (rest == *text || *rest != end) return false;
    *text = rest + (end != '\0');
    return *number >= low && *number <= high;
}

static bool read_float(const char *text, double low, double high, float *value) {
    double number = 0;
    if (!read_number(&text, '\0', low, high, &number)) return false;
    *value = (float)number;
    return true;
}

static bool read_digits(const char **text, char end, uint64_t *number) {
    char *rest = NULL;
    errno = 0;
    *number = strtoull(*text, &rest, 10);
    if (!isdigit((unsigned char)**text) || errno || *rest != end) return false;
    *text = rest + (end != '\0');
    return true;
}

static bool read_count(const char **text, char end, int32_t low, int32_t high, int32_t *count) {
    uint64_t number = 0;
    if (!read_digits(text, end, &number) || number < (uint64_t)low || number > (uint64_t)high) return false;
    *count = (int32_t)number;
    return true;
}

static bool read_frames(options *to, const char *text) { return read_count(&text, '\0', 0, INT32_MAX, &to->frames); }
static bool read_threads(options *to, const char *text) { return read_count(&text, '\0', 1, 64, &to->threads); }
static bool read_seed(options *to, const char *text) { return read_digits(&text, '\0', &to->seed); }
static bool read_scale(options *to, const char *text) { return read_number(&text, '\0', 0.001, 100, &to->scale); }
static bool read_zoom(options *to, const char *text) { return read_float(text, 0.01, 2000, &to->zoom); }
static bool read_density(options *to, const char *text) { return read_float(text, 0.5, 4, &to->density); }

static bool read_history(options *to, const char *text) {
    return read_count(&text, '\0', 0, 4000, &to->history_megabytes);
}

static bool read_screenshot(options *to, const char *text) {
    to->screenshot = text;
    return *text != '\0' && strncmp(text, "--", 2) != 0;
}

static bool read_size(options *to, const char *text) {
    return read_count(&text, 'x', LEAST_SIDE, MOST_SIDE, &to->width) &&
           read_count(&text, '\0', LEAST_SIDE, MOST_SIDE, &to->height);
}

static bool read_center(options *to, const char *text) {
    double x = 0;
    to->has_center = read_number(&text, ',', -1e9, 1e9, &x) && read_float(text, -1e9, 1e9, &to->center.y);
    if (to->has_center) to->center.x = (float)x;
    return to->has_center;
}

static bool read_overlays(options *to, const char *text) {
    to->has_overlays = true;
    for (;; text++) {
        size_t size = strcspn(text, ",");
        uint32_t named = 0;
        for (int i = 0; i < OVERLAY_COUNT; i++)
            if (is_word(text, size, "all") || is_word(text, size, overlay_describe((overlay)i).name)) named |= 1U << i;
        if (!named && !is_word(text, size, "none")) return false;
        to->overlays |= named;
        text += size;
        if (*text == '\0') return true;
    }
}

typedef struct valued_option {
    const char *name;
    bool (*read)(options *to, const char *text);
    const char *wants;
} valued_option;

static const valued_option *find_valued(const char *argument) {
    static const valued_option valued[] = {
        {"--frames", read_frames, "a whole number from 0 to 2147483647"},
        {"--seed", read_seed, "a whole number from 0 to 18446744073709551615"},
        {"--screenshot", read_screenshot, "the name of a PNG file to write"},
        {"--overlay", read_overlays, "names from --help with commas between, such as contacts,joints"},
        {"--size", read_size, "a width and a height from 320 to 4096, such as 1280x860"},
        {"--density", read_density, "a number from 0.5 to 4"},
        {"--zoom", read_zoom, "a number from 0.01 to 2000"},
        {"--center", read_center, "an x and a y from -1e9 to 1e9, such as 2.5,-1"},
        {"--scale", read_scale, "a number from 0.001 to 100"},
        {"--threads", read_threads, "a whole number from 1 to 64"},
        {"--history", read_history, "a whole number of megabytes from 0 to 4000"},
    };
    for (size_t i = 0; i < sizeof valued / sizeof *valued; i++)
        if (is_option(argument, valued[i].name)) return &valued[i];
    return NULL;
}

static bool *find_switch(options *parsed, const char *argument) {
    if (is_option(argument, "--list")) return &parsed->list;
    if (is_option(argument, "--help") || is_option(argument, "-h")) return &parsed->help;
    if (is_option(argument, "--version")) return &parsed->version;
    if (is_option(argument, "--headless")) return &parsed->headless;
    if (is_option(argument, "--autoplay")) return &parsed->autoplay;
    return is_option(argument, "--mute") ? &parsed->mute : NULL;
}

static bool take_switch(bool *flag, const char *argument, FILE *errors) {
    const char *equals = strchr(argument, '=');
    if (equals) fprintf(errors, "carom-viewer: %.*s takes no value\n", (int)(equals - argument), argument);
    *flag = true;
    return !equals;
}

static bool take_value(options *parsed, const valued_option *option, const char *value, FILE *errors) {
    if (value && option->read(parsed, value)) return true;
    fprintf(errors, "carom-viewer: %s needs %s", option->name, option->wants);
    if (value) fprintf(errors, ", not '%s'", value);
    fputc('\n', errors);
    return false;
}

static bool take_scene(options *parsed, const catalog *scenes, const char *argument, FILE *errors) {
    int32_t index = catalog_find(scenes, argument);
    if (argument[0] == '-')
        fprintf(errors, "carom-viewer: unknown option '%s'; --help lists them\n", argument);
    else if (index < 0)
        fprintf(errors, "carom-viewer: unknown scene '%s'; --list names them\n", argument);
    else if (parsed->scene >= 0)
        fprintf(errors, "carom-viewer: it shows one scene, and '%s' is a second\n", argument);
    else {
        parsed->scene = index;
        return true;
    }
    return false;
}

// Where an option does nothing and why, or NULL if it does something.
static const char *why_idle(const char *argument, const options *parsed, const catalog_entry *entry) {
    static const char *const of_picture[] = {"--overlay", "--size", "--density", "--zoom", "--center"};
    bool is_bench = entry->group == GROUP_BENCH;
    if (is_option(argument, "--scale") && !is_bench) return "in this scene: only bench scenes have a scale";
    if (is_option(argument, "--autoplay") && is_bench) return "in this scene: a bench scene has no player";
    if (is_option(argument, "--seed") && entry->type.ignores_seed) return "in this scene: nothing in it is random";
    if (is_option(argument, "--density") && !parsed->headless) return "in a window, which has its display's density";
    if (is_option(argument, "--history") && parsed->headless) return "with --headless, which keeps no history";
    for (size_t i = 0; i < sizeof of_picture / sizeof *of_picture; i++)
        if (is_option(argument, of_picture[i]) && parsed->headless && !parsed->screenshot)
            return "with --headless, unless there is a --screenshot";
    return NULL;
}

// These are not errors: a window can go on to another scene, and a script can give every scene the same options.
static void warn_of_idle(const options *parsed, const catalog *scenes, int count, char *const *arguments,
                         FILE *errors) {
    for (int i = 1; i < count; i++) {
        const char *argument = arguments[i], *why = why_idle(argument, parsed, &scenes->entries[parsed->scene]);
        if (why)
            fprintf(errors, "carom-viewer: warning: %.*s does nothing %s\n", (int)strcspn(argument, "="), argument,
                    why);
    }
}

bool options_parse(options *parsed, const catalog *scenes, int count, char *const *arguments, FILE *errors) {
    *parsed = (options){.scene = -1,
                        .frames = -1,
                        .seed = 1,
                        .scale = 1,
                        .threads = 1,
                        .history_megabytes = 256,
                        .width = 1280,
                        .height = 860,
                        .density = 1,
                        .zoom = 1};
    for (int i = 1; i < count; i++) {
        const char *argument = arguments[i];
        bool *flag = find_switch(parsed, argument);
        const valued_option *option = find_valued(argument);
        if (flag) {
            if (!take_switch(flag, argument, errors)) return false;
        } else if (option) {
            const char *equals = strchr(argument, '=');
            const char *value = equals ? equals + 1 : ++i < count ? arguments[i] : NULL;
            if (!take_value(parsed, option, value, errors)) return false;
        } else if (!take_scene(parsed, scenes, argument, errors)) {
            return false;
        }
    }
    if (parsed->scene < 0) parsed->scene = 0;
    if (parsed->headless && parsed->frames < 0) parsed->frames = HEADLESS_FRAMES;
    if (!parsed->help && !parsed->version && !parsed->list) warn_of_idle(parsed, scenes, count, arguments, errors);
    return true;
}
