// What the pixels of a picture show.
#include "bench/stage.h"
#include "tests/viewer/session.h"
#include "viewer/picture.h"

static SDL_Surface *photograph(viewer *app) {
    canvas *target = canvas_create(NULL);
    REQUIRE(target && picture_draw(app, target, app->chosen.width, app->chosen.height, 1), "%s", SDL_GetError());
    SDL_Surface *image = canvas_read(target);
    canvas_destroy(target);
    return image;
}

static color pixel_at(const SDL_Surface *image, int x, int y) {
    const uint8_t *bytes = (const uint8_t *)image->pixels + y * image->pitch + 4 * x;
    return (color)bytes[0] << 24 | (color)bytes[1] << 16 | (color)bytes[2] << 8 | 0xFF;
}

static carom_aabb whole(const SDL_Surface *image) { return box_at(xy(0, 0), (float)image->w, (float)image->h); }

static int count_changes(const SDL_Surface *before, const SDL_Surface *after, carom_aabb within) {
    int count = 0;
    for (int y = 0; y < before->h; y++)
        for (int x = 0; x < before->w; x++)
            count += box_has(within, xy((float)x, (float)y)) && pixel_at(before, x, y) != pixel_at(after, x, y);
    return count;
}

// The picture of the same moment without the scene's display.
static SDL_Surface *photograph_bare(viewer *app) {
    const scene_type *type = app->playing.type;
    scene_type bare = *type;
    bare.draw_display = NULL;
    app->playing.type = &bare;
    SDL_Surface *image = photograph(app);
    app->playing.type = type;
    return image;
}

START_TEST(the_score_is_shown_and_covers_no_table_or_arena) {
    static const char *const windows[] = {"--size 640x480",         "--size 640x480 --overlay all",
                                          "--size 320x320",         "--size 400x700",
                                          "--size 740x560",         "--size 800x600",
                                          "--size 1000x400",        "shooter --size 640x480",
                                          "shooter --size 1000x400"};
    for (size_t i = 0; i < SDL_arraysize(windows); i++) {
        viewer *app = open_viewer(windows[i]);
        SDL_Surface *bare = photograph_bare(app), *shown = photograph(app);
        vec2 low = on_screen(app, app->playing.type->frame.min), high = on_screen(app, app->playing.type->frame.max);
        REQUIRE(count_changes(bare, shown, whole(shown)) > 0, "no score with %s", windows[i]);
        REQUIRE(count_changes(bare, shown, (carom_aabb){{low.x, high.y}, {high.x, low.y}}) == 0,
                "the scene is covered with %s", windows[i]);
        SDL_FreeSurface(bare);
        SDL_FreeSurface(shown);
        viewer_destroy(app);
    }
}
END_TEST

START_TEST(the_plot_shows_its_last_row_in_a_small_window) {
    viewer *app = open_viewer("--size 640x480 --overlay all --history 0");
    play_frames(app, 2);
    SDL_Surface *before = photograph(app);
    // The last row is the size of the history.
    app->past.bytes = 7 << 20;
    SDL_Surface *after = photograph(app);
    app->past.bytes = 0;
    ck_assert_int_gt(count_changes(before, after, whole(after)), 0);
    SDL_FreeSurface(before);
    SDL_FreeSurface(after);
    viewer_destroy(app);
}
END_TEST

START_TEST(the_rays_scene_marks_where_its_rays_hit) {
    viewer *app = open_viewer("rays --scale 0.1 --zoom 4 --size 640x480 --overlay none");
    SDL_Surface *image = photograph(app);
    stage *twin = stage_open(stage_find("rays"), &(stage_options){.scale = 0.1, .seed = 1, .thread_count = 1});
    int32_t count = 0, hits = 0, marked = 0;
    const carom_ray *rays = stage_rays(twin, 0, &count);
    carom_aabb clear_of_bars = box_grown(whole(image), -40);
    for (int32_t i = 0; i < count; i++) {
        carom_hit hit;
        if (!carom_world_cast_rays(stage_world(twin), 1, &rays[i], sizeof *rays, NULL, &hit, sizeof hit)) continue;
        vec2 at = on_screen(app, hit.point);
        if (!box_has(clear_of_bars, on_screen(app, rays[i].origin)) || !box_has(clear_of_bars, at)) continue;
        hits++;
        marked += pixel_at(image, (int)at.x, (int)at.y) == COLOR_CORAL;
    }
    // A later ray may cross a mark.
    REQUIRE(hits > 20 && 4 * marked > 3 * hits, "%d of %d hits are marked", marked, hits);
    stage_close(twin);
    SDL_FreeSurface(image);
    viewer_destroy(app);
}
END_TEST

typedef struct legend_check {
    const SDL_Surface *image;
    int top; // of the legend
    color last;
} legend_check;

// Every figure comes as lines when there is no other callback.
static void require_in_legend(void *context, vec2 a, vec2 b, const carom_pen *pen) {
    (void)a, (void)b;
    legend_check *check = context;
    color ink = pen->color << 8 | 0xFF;
    for (int y = check->top; y < check->top + 30 && check->last != ink; y++)
        for (int x = 0; x < 40; x++)
            if (pixel_at(check->image, x, y) == ink) check->last = ink;
    REQUIRE(check->last == ink, "the legend of layer %d lacks %06X", pen->layer, pen->color);
}

START_TEST(the_legend_has_every_colour_that_an_overlay_draws) {
    viewer *app = open_viewer("rewind --autoplay --size 640x480 --zoom 0.5");
    play_frames(app, 60);
    for (int i = OVERLAY_CONTACTS; i <= OVERLAY_ISLANDS; i++) {
        app->chosen.overlays = 1U << i;
        SDL_Surface *image = photograph(app);
        // One line of legend, above the foot bar.
        legend_check check = {image, image->h - 68, 0};
        carom_draw_def def = carom_draw_defaults();
        def.layers = overlay_describe((overlay)i).layers;
        def.view = app->playing.type->frame;
        def.context = &check;
        def.line = require_in_legend;
        carom_world_draw(app->playing.world, &def);
        REQUIRE(check.last || i == OVERLAY_JOINTS, "overlay %d drew nothing", i);
        SDL_FreeSurface(image);
    }
    viewer_destroy(app);
}
END_TEST

START_TEST(no_two_plain_swatches_of_the_legend_are_the_same) {
    uint32_t taken[4 + OVERLAY_COUNT] = {CAROM_COLOR_DYNAMIC, CAROM_COLOR_ASLEEP, CAROM_COLOR_KINEMATIC,
                                         CAROM_COLOR_STATIC};
    int count = 4;
    for (int i = OVERLAY_LISTS + 1; i < OVERLAY_PLOT; i++) {
        overlay_info info = overlay_describe((overlay)i);
        if (info.is_varied) continue;
        for (int k = 0; k < count; k++) REQUIRE(taken[k] != info.tint >> 8, "the colour of %s is taken", info.name);
        taken[count++] = info.tint >> 8;
    }
}
END_TEST

TEST_PROGRAM(the_score_is_shown_and_covers_no_table_or_arena, the_plot_shows_its_last_row_in_a_small_window,
             the_rays_scene_marks_where_its_rays_hit, the_legend_has_every_colour_that_an_overlay_draws,
             no_two_plain_swatches_of_the_legend_are_the_same)
