// The time of each phase beside that of rendering, and what the world holds.
#include "viewer/panels/widgets.h"

#define CHART_HEIGHT 104.0F
// In a low window.
#define LEAST_CHART_HEIGHT 40.0F
#define LEAST_LINE_HEIGHT 13.0F
#define RENDER_COLOR COLOR_TEXT
#define SCENE_COLOR COLOR_SLATE

enum { AVERAGED_FRAMES = FRAME_RATE, COUNT_ROWS = 6 };

static color phase_color(int32_t phase) {
    static const color colors[] = {COLOR_CORAL, COLOR_VIOLET, COLOR_AMBER, COLOR_BLUE,
                                   COLOR_TEAL,  COLOR_PINK,   COLOR_LIME};
    return colors[(size_t)phase % SDL_arraysize(colors)];
}

// The latest is 0.
static const timing *timing_ago(const viewer *app, uint32_t frames) {
    return &app->timings[(app->timing_count - 1 - frames) % TIMING_FRAMES];
}

// Physics and the scene are means over frames, and rendering over pictures.
static timing average(const viewer *app) {
    timing mean = {0};
    uint32_t count = SDL_min(app->timing_count, AVERAGED_FRAMES), pictures = 0;
    for (uint32_t i = 0; i < count; i++) {
        const timing *taken = timing_ago(app, i);
        mean.physics.seconds += taken->physics.seconds / count;
        mean.scene += taken->scene / count;
        mean.render += taken->render;
        pictures += taken->render > 0;
        mean.physics.phase_count = SDL_max(mean.physics.phase_count, taken->physics.phase_count);
        for (int32_t p = 0; p < taken->physics.phase_count; p++) {
            mean.physics.phases[p].name = taken->physics.phases[p].name;
            mean.physics.phases[p].seconds += taken->physics.phases[p].seconds / count;
        }
    }
    mean.render /= SDL_max(pictures, 1);
    return mean;
}

// The least of 1, 2 or 5 times a power of ten that is at least `value`.
static double round_up(double value) {
    double power = pow(10, floor(log10(value)));
    return power * (value <= power ? 1 : value <= 2 * power ? 2 : value <= 5 * power ? 5 : 10);
}

// Returns the top of the block.
static float stack_block(canvas *target, carom_aabb chart, vec2 foot, float height, color fill) {
    float top = most(foot.y - height, chart.min.y);
    if (foot.y - top > 0.1F) canvas_line(target, foot, xy(foot.x, top), box_size(chart).x / TIMING_FRAMES + 0.4F, fill);
    return top;
}

static void label_ceiling(canvas *target, vec2 corner, text_align align, const char *name, double seconds) {
    text_style style = {.size = 10, .ink = COLOR_MUTED, .face = FACE_MONO};
    char text[48];
    SDL_snprintf(text, sizeof text, "%s%g ms", name, seconds * 1000);
    float width = canvas_text_width(target, style, text) + 8;
    if (align == ALIGN_RIGHT) corner.x -= width;
    canvas_box(target, box_at(corner, width, 16), 3, color_fade(COLOR_NIGHT, 0.85F));
    canvas_text(target, plus(corner, xy(4, 8)), style, text);
}

static void draw_chart(const easel *screen, carom_aabb chart, const timing *mean) {
    const viewer *app = screen->app;
    canvas *target = screen->canvas;
    // Where rendering would squash the phases flat, each has a scale of its own.
    double stack = fmax(mean->physics.seconds + mean->scene, 1e-6);
    bool apart = mean->render > 10 * stack;
    double render_ceiling = round_up(1.3 * fmax(stack, mean->render));
    double ceiling = apart ? round_up(4 * stack) : render_ceiling;
    double scale = box_size(chart).y / ceiling, render_scale = box_size(chart).y / render_ceiling;
    canvas_box(target, box_grown(chart, 2), 4, COLOR_NIGHT);
    canvas_line(target, xy(chart.min.x, box_center(chart).y), xy(chart.max.x, box_center(chart).y), 1, COLOR_RAISED);

    vec2 renders[TIMING_FRAMES];
    int32_t render_count = 0;
    for (uint32_t i = 0; i < SDL_min(app->timing_count, TIMING_FRAMES); i++) {
        const timing *taken = timing_ago(app, i);
        vec2 foot = xy(chart.max.x - ((float)i + 0.5F) * box_size(chart).x / TIMING_FRAMES, chart.max.y);
        if (taken->render > 0)
            renders[render_count++] = xy(foot.x, most(foot.y - (float)(taken->render * render_scale), chart.min.y));
        for (int32_t p = 0; p < taken->physics.phase_count; p++)
            foot.y =
                stack_block(target, chart, foot, (float)(taken->physics.phases[p].seconds * scale), phase_color(p));
        stack_block(target, chart, foot, (float)(taken->scene * scale), SCENE_COLOR);
    }
    canvas_stroke(target, renders, render_count, false, 1, RENDER_COLOR);
    label_ceiling(target, chart.min, ALIGN_LEFT, apart ? "physics " : "", ceiling);
    if (apart) label_ceiling(target, xy(chart.max.x, chart.min.y), ALIGN_RIGHT, "rendering ", render_ceiling);
}

static void time_row(table *rows, color swatch, const char *label, double seconds) {
    if (seconds < 1e-3)
        table_row(rows, swatch, label, "%.1f µs", seconds * 1e6);
    else
        table_row(rows, swatch, label, "%.2f ms", seconds * 1e3);
}

static void list_times(table *rows, const timing *mean) {
    for (int32_t p = 0; p < mean->physics.phase_count; p++)
        time_row(rows, phase_color(p), mean->physics.phases[p].name, mean->physics.phases[p].seconds);
    float rule = rows->y + 3 - rows->line_height / 2;
    canvas_line(rows->screen->canvas, xy(rows->left, rule), xy(rows->right, rule), 1, COLOR_RAISED);
    rows->y += 6;
    time_row(rows, COLOR_PANEL, "physics in all", mean->physics.seconds);
    time_row(rows, SCENE_COLOR, "scene's own code", mean->scene);
    if (mean->render > 0)
        time_row(rows, RENDER_COLOR, "rendering", mean->render);
    else
        table_row(rows, RENDER_COLOR, "rendering", "-");
}

static void count_row(table *rows, const char *label, int32_t count) {
    if (count < 1000)
        table_row(rows, 0, label, "%d", count);
    else if (count < 1000000)
        table_row(rows, 0, label, "%d,%03d", count / 1000, count % 1000);
    else
        table_row(rows, 0, label, "%d,%03d,%03d", count / 1000000, count / 1000 % 1000, count % 1000);
}

static void list_counts(table *rows, const viewer *app) {
    static const char *const sets[] = {"", "SCALAR", "SSE2", "AVX2", "NEON", "WASM", "AVX-512"};
    carom_stats stats = carom_world_stats(app->playing.world);
    char engine[32];
    SDL_snprintf(engine, sizeof engine, "%s, %d THREAD%s",
                 (size_t)stats.simd < SDL_arraysize(sets) ? sets[stats.simd] : "", stats.thread_count,
                 stats.thread_count == 1 ? "" : "S");
    table_heading(rows, "WORLD", engine);
    table beside = table_split(rows);
    count_row(rows, "awake", stats.awake_bodies);
    count_row(rows, "asleep", stats.sleeping_bodies);
    count_row(rows, "kinematic", stats.kinematic_bodies);
    count_row(rows, "static", stats.static_bodies);
    count_row(rows, "disabled", stats.disabled_bodies);
    count_row(rows, "joints", stats.joints);
    count_row(&beside, "pairs", stats.pairs);
    count_row(&beside, "contacts", stats.contacts);
    count_row(&beside, "islands", stats.islands);
    count_row(&beside, "impacts", stats.impacts);
    table_row(&beside, 0, "memory", "%.1f MB", (double)stats.bytes / (1 << 20));
    table_row(&beside, 0, "history", "%.1f MB", (double)app->past.bytes / (1 << 20));
}

void draw_plot(const easel *screen, vec2 corner, float room) {
    timing mean = average(screen->app);
    float lines = (float)(mean.physics.phase_count + 5 + COUNT_ROWS);
    float chart = SDL_clamp(room - 4 * GAP - lines * LINE_HEIGHT, LEAST_CHART_HEIGHT, CHART_HEIGHT);
    float line = SDL_clamp((room - 4 * GAP - chart) / lines, LEAST_LINE_HEIGHT, LINE_HEIGHT);
    table rows = open_table(screen, box_at(corner, PLOT_WIDTH, SDL_min(lines * line + chart + 4 * GAP, room)));
    rows.line_height = line;
    table_heading(&rows, "TIME", "PER FRAME");
    draw_chart(screen, box_at(xy(rows.left + 2, rows.y - 4), rows.right - rows.left - 4, chart), &mean);
    rows.y += chart + GAP;
    list_times(&rows, &mean);
    rows.y += GAP;
    list_counts(&rows, screen->app);
}
