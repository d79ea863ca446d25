#include "viewer/demos/scenery.h"

#define FLASH_SECONDS 0.35F
#define FIGURE_HEIGHT 68.0F // points, at full size

enum { HILL_POINTS = 64, STAR_COUNT = 70 };

static void draw_hills(canvas *target, float height, float scroll, color tint) {
    vec2 size = canvas_size(target);
    vec2 points[HILL_POINTS + 3] = {{size.x, size.y + 1}, {0, size.y + 1}};
    for (int i = 0; i <= HILL_POINTS; i++) {
        float x = size.x * (float)i / HILL_POINTS;
        float phase = (x + scroll) / size.y * 3.5F + 20 * height;
        points[i + 2] = xy(x, size.y * (1 - height + 0.06F * sinf(phase) + 0.025F * sinf(2.3F * phase)));
    }
    canvas_polygon(target, points, HILL_POINTS + 3, tint);
}

void draw_sky(const scene_view *view) {
    canvas *target = view->canvas;
    float scroll = -canvas_to_screen(target, xy(0, 0)).x;
    vec2 size = canvas_size(target);
    canvas_use_screen(target);
    canvas_begin_gradient(target, xy(0, 0), xy(0, size.y), 0x5A3D6EFFU);
    canvas_box(target, box_grown((carom_aabb){{0, 0}, size}, 1), 0, COLOR_NIGHT);
    canvas_end_gradient(target);
    for (int i = 1; i <= STAR_COUNT; i++) {
        float n = (float)i;
        vec2 at = xy(fmodf(n * n * 0.3819F + n * 0.618F, 1) * size.x, n / STAR_COUNT * size.y / 2);
        canvas_circle(target, at, 0.7F + fmodf(n * 0.755F, 0.7F), color_fade(COLOR_TEXT, 0.6F - n / (2 * STAR_COUNT)));
    }
    draw_hills(target, 0.52F, 0.1F * scroll, 0x211F3DFFU);
    draw_hills(target, 0.38F, 0.25F * scroll, 0x16182BFFU);
    canvas_use_world(target);
}

carom_pose pose_in_view(const scene_view *view, carom_body body) {
    float ago = (1 - view->fraction) * FRAME_SECONDS;
    carom_pose pose = carom_body_pose(view->world, body);
    return (carom_pose){along(pose.position, carom_body_velocity_at(view->world, body, pose.position), -ago),
                        pose.angle - ago * carom_body_angular_velocity(view->world, body)};
}

void draw_wheel(canvas *target, carom_pose pose, float radius) {
    canvas_push(target, pose, radius);
    canvas_circle(target, xy(0, 0), 1, COLOR_EDGE);
    canvas_circle(target, xy(0, 0), 0.9F, COLOR_NIGHT);
    canvas_ring(target, xy(0, 0), 0.58F, 0.1F, COLOR_TEXT);
    for (int i = 0; i < 5; i++)
        canvas_capsule(target, xy(0, 0), times(heading(2 * PI * (float)i / 5), 0.55F), 0.06F, COLOR_TEXT);
    canvas_pop(target);
}

static float figure_scale(carom_aabb area) { return clamp(box_size(area).y / 780, 0.7F, 1); }

carom_aabb area_under_figures(carom_aabb area) {
    area.min.y += FIGURE_HEIGHT * figure_scale(area);
    return area;
}

void draw_figure(const scene_view *view, int place, const char *label, const char *value) {
    float x = -28 - 130 * (float)place;
    canvas_push(view->canvas, (carom_pose){{view->area.max.x, view->area.min.y}, 0}, figure_scale(view->area));
    canvas_text(view->canvas, xy(x, 28), (text_style){11, COLOR_MUTED, FACE_BOLD, ALIGN_RIGHT, 0.12F}, label);
    canvas_text(view->canvas, xy(x, 53), (text_style){24, COLOR_TEXT, FACE_BOLD, ALIGN_RIGHT, 0}, value);
    canvas_pop(view->canvas);
}

void draw_count(const scene_view *view, int place, const char *label, int32_t value) {
    char text[16];
    snprintf(text, sizeof text, "%d", value);
    draw_figure(view, place, label, text);
}

void flashes_add(flashes *all, vec2 at, float size, color tint) {
    all->items[all->next++ % FLASH_COUNT] = (flash){at, size, 1, tint};
}

void flashes_age(flashes *all) {
    for (int i = 0; i < FLASH_COUNT; i++)
        all->items[i].life = most(all->items[i].life - FRAME_SECONDS / FLASH_SECONDS, 0);
}

void flashes_draw(const flashes *all, canvas *target) {
    for (const flash *one = all->items; one < all->items + FLASH_COUNT; one++) {
        if (one->life == 0) continue;
        color tint = color_fade(one->tint, one->life);
        canvas_glow(target, one->at, one->size, tint);
        canvas_ring(target, one->at, one->size * (0.9F - 0.7F * one->life * one->life), 0.05F * one->size, tint);
    }
}
