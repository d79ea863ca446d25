#include "viewer/trails.h"
#include "viewer/overlays.h"
#include <string.h>

// Where the figures of the last step go: to the canvas if there is one, and otherwise into the trails.
typedef struct stroke_sink {
    trails *kept;
    canvas *canvas;
    int32_t frame;
} stroke_sink;

static void paint_stroke(canvas *target, trail_stroke stroke, int32_t age) {
    float life = 1 - (float)age / TRAIL_FRAMES, point = canvas_point(target);
    float opacity = age ? 0.7F * life * life : 1;
    color ink = color_fade(overlay_describe(OVERLAY_IMPACTS).tint, opacity);
    if (stroke.from.x == stroke.to.x && stroke.from.y == stroke.to.y)
        canvas_circle(target, stroke.from, (1 + 1.5F * opacity) * point, ink);
    else
        canvas_line(target, stroke.from, stroke.to, (age ? 1.0F : 2.0F) * point, ink);
}

static void take_line(void *context, vec2 a, vec2 b, const carom_pen *pen) {
    (void)pen;
    const stroke_sink *sink = context;
    trail_stroke stroke = {a, b, sink->frame};
    if (sink->canvas)
        paint_stroke(sink->canvas, stroke, 0);
    else if (sink->kept->count < MOST_STROKES)
        sink->kept->strokes[sink->kept->count++] = stroke;
}

static void take_point(void *context, vec2 point, float size, const carom_pen *pen) {
    (void)size;
    take_line(context, point, point, pen);
}

static void take_last_step(const carom_world *world, stroke_sink sink) {
    carom_draw_def def = carom_draw_defaults();
    def.layers = CAROM_DRAW_IMPACTS;
    def.context = &sink;
    def.line = take_line;
    def.point = take_point;
    carom_world_draw(world, &def);
}

void trails_record(trails *kept, const player *playing) {
    int32_t frame = playing->now.frame;
    while (kept->count > 0 && kept->strokes[kept->count - 1].frame >= frame) kept->count--;
    // In a busy scene the oldest go early, to leave half the room for this step.
    int32_t first = kept->count > MOST_STROKES / 2 ? kept->count - MOST_STROKES / 2 : 0;
    while (first < kept->count && kept->strokes[first].frame <= frame - TRAIL_FRAMES) first++;
    kept->count -= first;
    memmove(kept->strokes, kept->strokes + first, (size_t)kept->count * sizeof(trail_stroke));
    take_last_step(playing->world, (stroke_sink){kept, NULL, frame});
}

void trails_paint(const trails *kept, const player *playing, canvas *target) {
    canvas_use_world(target);
    for (int32_t i = 0; i < kept->count; i++) {
        int32_t age = playing->now.frame - kept->strokes[i].frame;
        if (age > 0 && age < TRAIL_FRAMES) paint_stroke(target, kept->strokes[i], age);
    }
    take_last_step(playing->world, (stroke_sink){NULL, target, 0});
}
