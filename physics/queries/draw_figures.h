// The figures of a drawing. Each goes to its own callback, or else is traced with lines.
#pragma once
#include "physics/world.h"
#include <carom/draw.h>

typedef struct drawing {
    const carom_world *world;
    carom_draw_def def;
    carom_pen pen;
} drawing;

// Starts a figure, or a few, of the current layer.
static inline void take_pen(drawing *sheet, uint32_t color, float opacity, carom_side side) {
    sheet->pen = (carom_pen){.layer = sheet->pen.layer, .color = color, .opacity = opacity, .side = side};
}

void crm_draw_line(const drawing *sheet, vec2 a, vec2 b);
void crm_draw_point(const drawing *sheet, vec2 point);
void crm_draw_box(const drawing *sheet, aabb box);

// A part with its body at `pose`.
void crm_draw_part(const drawing *sheet, const part *subject, const body_pose *pose);
