#include "viewer/panels/widgets.h"

// Points. In a narrower window the plot lies over the scene rather than beside it.
#define ROOMY_WIDTH 800.0F

carom_aabb panels_free_area(const viewer *app, vec2 size) {
    bool beside_plot = overlay_is_on(app->chosen.overlays, OVERLAY_PLOT) && size.x >= ROOMY_WIDTH;
    return (carom_aabb){{0, BAR_HEIGHT}, {size.x - (beside_plot ? PLOT_WIDTH + GAP : 0), size.y - BAR_HEIGHT}};
}

void panels_draw(viewer *app, canvas *target) {
    easel screen = {app, target, canvas_size(target)};
    carom_aabb area = box_grown(panels_free_area(app, screen.size), -GAP);
    app->hot_spot_count = 0;
    if (app->paused) draw_timeline(&screen, area);
    draw_legend(&screen, xy(area.min.x, area.max.y - (app->paused ? TIMELINE_HEIGHT + GAP : 0)));
    if (overlay_is_on(app->chosen.overlays, OVERLAY_PLOT))
        draw_plot(&screen, xy(screen.size.x - GAP - PLOT_WIDTH, area.min.y));
    if (carom_body_exists(app->playing.world, app->selected)) draw_inspector(&screen, area.min);
    draw_bars(&screen);
    if (app->sheet == SHEET_MENU) draw_menu(&screen);
    if (app->sheet == SHEET_HELP) draw_help(&screen);
}
