#include "bench/report/report.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// Okabe and Ito's colours, which stay apart for colour-blind readers.
#define BLUE "#0072b2"
#define VERMILION "#d55e00"
#define GREEN "#009e73"
#define PURPLE "#cc79a7"
#define INK "#222222"
#define FAINT_INK "#666666"
#define GRID "#dddddd"

enum { WIDTH = 760, TOP = 70, LEFT = 90, RIGHT = 620 };

static void open_chart(FILE *file, int height, const char *title, const char *subtitle) {
    fprintf(file,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" "
            "font-family=\"sans-serif\" font-size=\"13\">\n<title>%s</title>\n"
            "<rect width=\"%d\" height=\"%d\" fill=\"white\"/>\n"
            "<text x=\"16\" y=\"28\" font-size=\"17\" font-weight=\"bold\" fill=\"" INK "\">%s</text>\n"
            "<text x=\"16\" y=\"48\" fill=\"" FAINT_INK "\">%s</text>\n",
            WIDTH, height, WIDTH, height, title, WIDTH, height, title, subtitle);
}

static void draw_line(FILE *file, double x1, double y1, double x2, double y2, const char *colour, double width) {
    fprintf(file, "<line x1=\"%.1f\" y1=\"%.1f\" x2=\"%.1f\" y2=\"%.1f\" stroke=\"%s\" stroke-width=\"%g\"/>\n", x1, y1,
            x2, y2, colour, width);
}

// `y` is the middle of the line of text.
static void draw_text(FILE *file, double x, double y, const char *anchor, const char *colour, const char *text) {
    fprintf(file, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\" fill=\"%s\">%s</text>\n", x, y + 4.5, anchor, colour,
            text);
}

static void draw_tick_label(FILE *file, double x, double y, const char *anchor, double value, const char *unit) {
    char text[32];
    snprintf(text, sizeof text, "%.10g%s", value, unit);
    draw_text(file, x, y, anchor, FAINT_INK, text);
}

// Bars

enum { ROW_HEIGHT = 24, BAR_HEIGHT = 16, BARS_RIGHT = 540 };

static void draw_bar(FILE *file, const race *run, double y, double pixels_per_unit) {
    const lap *peer = fastest_peer(run);
    const double ratio = speedup_over(run, peer);
    draw_text(file, LEFT - 8, y, "end", INK, run->scene->name);
    if (!isfinite(ratio)) {
        draw_text(file, BARS_RIGHT + 12, y, "start", FAINT_INK, "not compared");
        return;
    }
    const bool falls_short = quality_falls_short(run);
    fprintf(file, "<rect x=\"%d\" y=\"%.1f\" width=\"%.1f\" height=\"%d\" fill=\"%s\" fill-opacity=\"%g\"/>\n", LEFT,
            y - BAR_HEIGHT / 2.0, ratio * pixels_per_unit, BAR_HEIGHT, ratio < 1 ? VERMILION : BLUE,
            falls_short ? 0.35 : 1);
    char text[96];
    snprintf(text, sizeof text, "%.2fx", ratio);
    draw_text(file, BARS_RIGHT + 56, y, "end", ratio < 1 ? VERMILION : INK, text);
    snprintf(text, sizeof text, "%s%s", peer->engine->name, falls_short ? " *" : "");
    draw_text(file, BARS_RIGHT + 66, y, "start", FAINT_INK, text);
}

static void draw_ratios(FILE *file, const options *chosen, const results *measured) {
    const verdict overall = judge_races(measured->races, chosen->choice_count);
    char subtitle[160] = "Carom and a peer must both run for there to be a ratio";
    if (overall.scene_count > 0) {
        snprintf(subtitle, sizeof subtitle, "Geometric mean %.2fx, on %d thread%s. Under 1x, the peer is faster.%s",
                 overall.geometric_mean, chosen->thread_count, chosen->thread_count == 1 ? "" : "s",
                 overall.short_count ? " * Carom's quality is worse than Box2D's." : "");
    }
    const int bottom = TOP + ROW_HEIGHT * chosen->choice_count;
    open_chart(file, bottom + 36, "Carom's speed over the faster peer", subtitle);

    double widest = 2;
    for (int32_t i = 0; i < chosen->choice_count; i++) {
        const double ratio = speedup_over(&measured->races[i], fastest_peer(&measured->races[i]));
        if (isfinite(ratio)) widest = fmax(widest, ceil(ratio));
    }
    const double pixels_per_unit = (BARS_RIGHT - LEFT) / widest;
    const double tick = ceil(widest / 10);
    for (int i = 0; i * tick <= widest; i++) {
        const double x = LEFT + i * tick * pixels_per_unit;
        draw_line(file, x, TOP, x, bottom, GRID, 1);
        draw_tick_label(file, x, bottom + 14, "middle", i * tick, "x");
    }
    for (int32_t i = 0; i < chosen->choice_count; i++) {
        draw_bar(file, &measured->races[i], TOP + ROW_HEIGHT * (i + 0.5), pixels_per_unit);
    }
    draw_line(file, LEFT + pixels_per_unit, TOP, LEFT + pixels_per_unit, bottom, INK, 1.5);
    fputs("</svg>\n", file);
}

// Scaling

enum { PLOT_BOTTOM = 400 };

// A logarithmic axis over whole decades.
typedef struct axis {
    double low, high; // exponents
    double from, to;  // pixels
} axis;

static void widen(axis *range, double value) {
    if (value <= 0) return;
    range->low = fmin(range->low, floor(log10(value)));
    range->high = fmax(range->high, fmax(ceil(log10(value)), range->low + 1));
}

static double along(axis range, double value) {
    return range.from + (range.to - range.from) * fmax(0, log10(value) - range.low) / (range.high - range.low);
}

static void draw_grid(FILE *file, axis bodies, axis time) {
    for (int exponent = (int)bodies.low; exponent <= (int)bodies.high; exponent++) {
        const double x = along(bodies, pow(10, exponent));
        draw_line(file, x, TOP, x, PLOT_BOTTOM, GRID, 1);
        draw_tick_label(file, x, PLOT_BOTTOM + 14, "middle", pow(10, exponent), "");
    }
    for (int exponent = (int)time.low; exponent <= (int)time.high; exponent++) {
        const double y = along(time, pow(10, exponent));
        draw_line(file, LEFT, y, RIGHT, y, GRID, 1);
        draw_tick_label(file, LEFT - 8, y, "end", pow(10, exponent), " ms");
    }
    draw_text(file, (LEFT + RIGHT) / 2.0, PLOT_BOTTOM + 36, "middle", FAINT_INK, "bodies");
}

static void draw_series(FILE *file, const results *measured, const char *name, const char *colour, axis bodies,
                        axis time) {
    double last_x = 0;
    double last_y = 0;
    for (int32_t i = 0; i < measured->scaling_count; i++) {
        const lap *result = find_lap(&measured->scaling[i], name);
        if (!result) return;
        const double x = along(bodies, measured->scaling[i].body_count);
        const double y = along(time, result->milliseconds.mean);
        if (i > 0) draw_line(file, last_x, last_y, x, y, colour, 2);
        fprintf(file, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3.5\" fill=\"%s\"/>\n", x, y, colour);
        last_x = x;
        last_y = y;
    }
}

static void draw_scaling(FILE *file, const options *chosen, const results *measured) {
    static const char *const colours[MAX_ENGINES] = {BLUE, VERMILION, GREEN, PURPLE};
    char title[96];
    snprintf(title, sizeof title, "Mean time of a step as %s grows", measured->scaling[0].scene->name);
    open_chart(file, PLOT_BOTTOM + 56, title, "Lower is faster. A line ends once a step takes over half a second.");
    axis bodies = {HUGE_VAL, -HUGE_VAL, LEFT, RIGHT};
    axis time = {HUGE_VAL, -HUGE_VAL, PLOT_BOTTOM, TOP};
    for (int32_t i = 0; i < measured->scaling_count; i++) {
        const race *run = &measured->scaling[i];
        widen(&bodies, run->body_count);
        for (int32_t j = 0; j < run->lap_count; j++) widen(&time, run->laps[j].milliseconds.mean);
    }
    if (time.low < time.high) draw_grid(file, bodies, time);
    for (int32_t i = 0; i < chosen->engine_count && time.low < time.high; i++) {
        const double y = TOP + 10 + 22 * i;
        draw_series(file, measured, chosen->engines[i]->name, colours[i], bodies, time);
        draw_line(file, RIGHT + 12, y, RIGHT + 28, y, colours[i], 3);
        draw_text(file, RIGHT + 34, y, "start", INK, chosen->engines[i]->name);
    }
    fputs("</svg>\n", file);
}

// Files

static bool complain(const char *path) {
    fprintf(stderr, "carom-bench: cannot write to '%s': %s\n", path, strerror(errno));
    return false;
}

bool prepare_chart_folder(const char *folder) {
    struct stat status;
    if ((mkdir(folder, 0777) != 0 && errno != EEXIST) || stat(folder, &status) != 0) return complain(folder);
    errno = ENOTDIR;
    return (S_ISDIR(status.st_mode) && access(folder, W_OK) == 0) || complain(folder);
}

static bool write_chart(const char *name, void (*draw)(FILE *, const options *, const results *), const options *chosen,
                        const results *measured) {
    char path[FILENAME_MAX];
    errno = ENAMETOOLONG;
    const bool fits = snprintf(path, sizeof path, "%s/%s", chosen->svg_folder, name) < (int)sizeof path;
    FILE *file = fits ? fopen(path, "w") : NULL;
    if (!file) return complain(path);
    draw(file, chosen, measured);
    const bool failed = ferror(file) != 0;
    return (fclose(file) == 0 && !failed) || complain(path);
}

bool write_charts(const options *chosen, const results *measured) {
    return write_chart("ratios.svg", draw_ratios, chosen, measured) &&
           write_chart("scaling.svg", draw_scaling, chosen, measured);
}
