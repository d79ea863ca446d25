#include "viewer/bench_scene.h"
#include <string.h>

// Any more rays would hide the level, and new ones in every frame would only flicker.
enum { MOST_RAYS_SHOWN = 200, RAY_SAMPLE_FRAMES = FRAME_RATE / 2 };

typedef struct showing {
    stage *opened;
    int32_t sampled_frame; // whose rays are drawn
} showing;

static carom_world *open_stage(void *state, const scene_options *options) {
    const char *name = options->name;
    if (strncmp(name, BENCH_PREFIX, strlen(BENCH_PREFIX)) == 0) name += strlen(BENCH_PREFIX);
    stage_options chosen = {options->scale, options->seed, options->world.thread_count, options->clock};
    showing *shown = state;
    shown->opened = stage_open(stage_find(name), &chosen);
    return shown->opened ? stage_world(shown->opened) : NULL;
}

static void close_stage(void *state) { stage_close(((showing *)state)->opened); }

static void advance_stage(void *state, scene_frame *frame) {
    showing *shown = state;
    if (frame->number % RAY_SAMPLE_FRAMES == 0) shown->sampled_frame = frame->number;
    stage_script(shown->opened, frame->number);
    scene_step(frame, FRAME_SECONDS);
}

static void draw_ray(const scene_view *view, const carom_ray *ray) {
    canvas *target = view->canvas;
    float point = canvas_point(target);
    carom_hit hit;
    bool struck = carom_world_cast_rays(view->world, 1, ray, sizeof *ray, NULL, &hit, sizeof hit) > 0;
    vec2 end = struck ? hit.point : plus(ray->origin, ray->delta);
    color ink = struck ? color_fade(COLOR_AMBER, 0.8F) : color_fade(COLOR_BLUE, 0.5F);
    canvas_line(target, ray->origin, end, point, ink);
    canvas_circle(target, ray->origin, 1.5F * point, ink);
    if (!struck) return;
    canvas_line(target, end, along(end, hit.normal, 9 * point), 1.5F * point, COLOR_CORAL);
    canvas_circle(target, end, 3 * point, COLOR_CORAL);
}

// The rays are in random order, so the first that start in view are a fair sample.
static void draw_rays(const void *state, const scene_view *view) {
    const showing *shown = state;
    int32_t count = 0, drawn = 0;
    const carom_ray *rays = stage_rays(shown->opened, shown->sampled_frame, &count);
    carom_aabb seen = canvas_view(view->canvas);
    canvas_use_world(view->canvas);
    for (int32_t i = 0; i < count && drawn < MOST_RAYS_SHOWN; i++) {
        if (!box_has(seen, rays[i].origin)) continue;
        draw_ray(view, &rays[i]);
        drawn++;
    }
}

scene_type bench_scene_type(stage_info info, const char *name) {
    return (scene_type){.name = name,
                        .summary = info.summary,
                        .state_size = sizeof(showing),
                        .frame = info.frame,
                        .ignores_seed = info.ignores_seed,
                        .open = open_stage,
                        .close = close_stage,
                        .advance = advance_stage,
                        .draw_display = draw_rays};
}
