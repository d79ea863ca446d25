#include "viewer/panels/widgets.h"

// Points. In a narrower window the plot lies over the scene rather than beside it.
#define ROOMY_WIDTH 600.0F

carom_aabb panels_free_area(viewer *app, canvas *target) {
    vec2 size = canvas_size(target);
    bool beside_plot = overlay_is_on(app->chosen.overlays, OVERLAY_PLOT) && size.x >= ROOMY_WIDTH;
    float width = size.x - (beside_plot ? PLOT_WIDTH + GAP : 0);
    float foot = BAR_HEIGHT + legend_height(&(easel){app, target, size}, width);
    return (carom_aabb){{0, BAR_HEIGHT}, {width, size.y - foot}};
}

void panels_draw(viewer *app, canvas *target) {
    easel screen = {app, target, canvas_size(target)};
    carom_aabb free_area = panels_free_area(app, target);
    carom_aabb area = box_grown(free_area, -GAP);
    app->hot_spot_count = 0;
    if (app->paused) draw_timeline(&screen, area);
    draw_legend(&screen, xy(0, free_area.max.y), free_area.max.x);
    if (overlay_is_on(app->chosen.overlays, OVERLAY_PLOT))
        draw_plot(&screen, xy(screen.size.x - GAP - PLOT_WIDTH, area.min.y),
                  screen.size.y - BAR_HEIGHT - GAP - area.min.y);
    if (carom_body_exists(app->playing.world, app->selected)) draw_inspector(&screen, area.min);
    draw_bars(&screen);
    if (app->sheet == SHEET_MENU) draw_menu(&screen);
    if (app->sheet == SHEET_HELP) draw_help(&screen);
}
