#include "viewer/picture.h"
#include "viewer/panels/panels.h"
#include <SDL_image.h>

// Points. Lines of the backdrop's grid are no closer than this.
#define GRID_SPACING 24.0F

// Lines a power of ten apart, which fade in as the view comes nearer.
static void draw_grid(canvas *target) {
    carom_aabb view = canvas_view(target);
    float point = canvas_point(target);
    float spacing = powf(10, ceilf(log10f(GRID_SPACING * point)));
    for (int level = 0; level < 2; level++) {
        color ink = color_fade(COLOR_EDGE, clamp((spacing / point - GRID_SPACING) / 200, 0, 0.3F));
        vec2 first = xy(ceilf(view.min.x / spacing) * spacing, ceilf(view.min.y / spacing) * spacing);
        int count = (int)(most(canvas_size(target).x, canvas_size(target).y) * point / spacing);
        for (int i = 0; i <= count; i++) {
            vec2 at = along(first, xy(spacing, spacing), (float)i);
            canvas_line(target, xy(at.x, view.min.y), xy(at.x, view.max.y), point, ink);
            canvas_line(target, xy(view.min.x, at.y), xy(view.max.x, at.y), point, ink);
        }
        spacing *= 10;
    }
}

// Dims a scene's own drawing, so that overlays stand out against it.
static void draw_veil(canvas *target) {
    canvas_use_screen(target);
    canvas_box(target, box_grown((carom_aabb){{0, 0}, canvas_size(target)}, 1), 0, color_fade(COLOR_NIGHT, 0.6F));
}

static void aim_camera(viewer *app, const scene_view *view) {
    carom_aabb wanted = player_view(&app->playing, view->fraction);
    if (app->chosen.has_center) app->lens.pan = minus(app->chosen.center, box_center(wanted));
    app->chosen.has_center = false;
    const scene_type *type = app->playing.type;
    camera_fit(&app->lens, wanted, type->clear_area ? type->clear_area(view->area) : view->area);
    canvas_set_projection(view->canvas, app->lens.seen);
    canvas_use_world(view->canvas);
}

bool picture_draw(viewer *app, canvas *target, int width, int height, float density) {
    if (!canvas_begin(target, width, height, density, COLOR_NIGHT)) return false;
    const player *playing = &app->playing;
    const scene_type *type = playing->type;
    uint32_t overlays = app->chosen.overlays;
    scene_view view = {target, playing->world, viewer_fraction(app), panels_free_area(app, target),
                       app->chosen.autoplay};
    aim_camera(app, &view);

    if (type->draw)
        type->draw(playing->state, &view);
    else
        draw_grid(target);
    if (type->draw && (overlays & ~(1U << OVERLAY_PLOT))) draw_veil(target);
    overlays_paint(&view, overlays, !type->draw, app->selected, app->inks);
    if (overlay_is_on(overlays, OVERLAY_IMPACTS)) trails_paint(&app->impacts, playing, target);
    canvas_use_screen(target);
    if (type->draw_display) type->draw_display(playing->state, &view);
    canvas_use_screen(target);
    panels_draw(app, target);
    canvas_end(target);
    return true;
}

bool picture_save(const canvas *target, const char *path) {
    SDL_Surface *image = canvas_read(target);
    bool saved = image && IMG_SavePNG(image, path) == 0;
    if (!saved) fprintf(stderr, "carom-viewer: cannot write '%s': %s\n", path, SDL_GetError());
    SDL_FreeSurface(image);
    return saved;
}
