#include "viewer/overlays.h"
#include <string.h>

// In points. A figure narrower than the first has no room for a border, nor than the second for a spoke.
#define BORDERED_WIDTH 7.0F
#define SPOKED_WIDTH 12.0F
// The largest coordinate that the engine takes.
#define WORLD_EDGE 1e9F

overlay_info overlay_describe(overlay which) {
    static const overlay_info infos[OVERLAY_COUNT] = {
        {"lists", "Bodies coloured by list", CAROM_DRAW_SHAPES, COLOR_AMBER, false},
        {"contacts", "Contacts, and their forces from blue to red", CAROM_DRAW_CONTACTS, COLOR_CORAL, true},
        {"joints", "Joints and their anchors", CAROM_DRAW_JOINTS, COLOR_LIME, false},
        {"bounds", "The boxes that the hashes hold", CAROM_DRAW_BOUNDS, COLOR_PINK, false},
        {"cells", "Occupied hash cells, a colour to a level", CAROM_DRAW_CELLS, COLOR_BLUE, true},
        {"islands", "Bodies that are solved together", CAROM_DRAW_ISLANDS, COLOR_VIOLET, true},
        {"impacts", "Paths that impacts bent in recent steps", CAROM_DRAW_IMPACTS, COLOR_WHITE, false},
        {"plot", "Time by phase, and counts", 0, COLOR_MUTED, false},
    };
    return infos[which];
}

typedef struct painter {
    canvas *canvas;
    float point;        // in world units
    float least_mark;   // its radius, in points
    bool own_colors;    // a shape's user data is its colour
    bool only_selected; // the other shapes are the scene's to draw
    bool dim_shapes;    // so that an overlay stands out against them
    carom_body selected;
    overlay_inks *used; // for each overlay; NULL if only shapes are drawn
} painter;

static int warmth_of(color ink) { return (int)(ink >> 24) - (int)(ink >> 8 & 0xFF); }

static void note_ink(overlay_inks *used, color ink) {
    for (int32_t i = 0; i < used->count; i++)
        if (used->inks[i] == ink) return;
    if (used->count == MOST_INKS) return;
    int32_t place = used->count++;
    for (; place > 0 && warmth_of(used->inks[place - 1]) > warmth_of(ink); place--)
        used->inks[place] = used->inks[place - 1];
    used->inks[place] = ink;
}

// The pen's colour, which it notes for the legend.
static color take_ink(const painter *brush, const carom_pen *pen) {
    color ink = pen->color << 8 | 0xFF;
    for (int i = 0; pen->layer != CAROM_DRAW_SHAPES && i < OVERLAY_COUNT; i++) {
        overlay_info info = overlay_describe((overlay)i);
        if (info.is_varied && info.layers == pen->layer) note_ink(&brush->used[i], ink);
    }
    return color_fade(ink, pen->opacity);
}

// A solid figure's colour, or 0 to leave it out.
static color tint_of(const painter *brush, const carom_pen *pen) {
    if (brush->own_colors) return (color)pen->side.shape_data;
    if (pen->side.body.id == brush->selected.id) return color_fade(COLOR_WHITE, brush->only_selected ? 0.5F : 1);
    if (brush->only_selected && pen->layer == CAROM_DRAW_SHAPES) return 0;
    color tint = take_ink(brush, pen);
    if (pen->layer != CAROM_DRAW_SHAPES) return tint;
    if (brush->dim_shapes) return color_fade(pen->color == CAROM_COLOR_STATIC ? COLOR_EDGE : COLOR_SLATE, pen->opacity);
    // A shade of its own tells each body in a heap from its neighbours.
    float shade = (float)((uint32_t)pen->side.body.id * 2654435761U >> 24) / 255;
    return pen->color == CAROM_COLOR_DYNAMIC ? color_mix(tint, color_fade(COLOR_CORAL, pen->opacity), 0.55F * shade)
                                             : tint;
}

// Sets the border for a solid figure of this width, and returns its fill.
static color begin_figure(const painter *brush, color tint, float width) {
    bool bordered = width >= BORDERED_WIDTH * brush->point;
    canvas_set_border(brush->canvas, bordered ? brush->point : 0, tint);
    color night = (COLOR_NIGHT & ~0xFFU) | (tint & 0xFF);
    return color_mix(tint, night, bordered ? 0.5F : 0.15F);
}

static void paint_line(void *context, vec2 a, vec2 b, const carom_pen *pen) {
    const painter *brush = context;
    float width = pen->layer == CAROM_DRAW_JOINTS ? 1.0F : clamp(distance(a, b) / brush->point / 4, 1, 1.8F);
    canvas_line(brush->canvas, a, b, width * brush->point, take_ink(brush, pen));
}

static void paint_point(void *context, vec2 point, float size, const carom_pen *pen) {
    const painter *brush = context;
    canvas_set_border(brush->canvas, 0, 0);
    float radius = clamp(size, brush->least_mark * brush->point, 3 * brush->point);
    canvas_circle(brush->canvas, point, radius, take_ink(brush, pen));
}

static void paint_circle(void *context, vec2 center, float radius, vec2 axis, const carom_pen *pen) {
    const painter *brush = context;
    color tint = tint_of(brush, pen);
    if (!tint) return;
    canvas_circle(brush->canvas, center, radius, begin_figure(brush, tint, 2 * radius));
    if (2 * radius >= SPOKED_WIDTH * brush->point && pen->color != CAROM_COLOR_STATIC)
        canvas_line(brush->canvas, center, along(center, axis, radius - brush->point), brush->point, tint);
}

static void paint_capsule(void *context, vec2 a, float radius_a, vec2 b, float radius_b, const carom_pen *pen) {
    const painter *brush = context;
    color tint = tint_of(brush, pen);
    float width = 2 * most(radius_a, radius_b);
    if (!tint) return;
    if (width < 2 * brush->point)
        canvas_line(brush->canvas, a, b, width > 0 ? most(width, brush->point) : 1.5F * brush->point, tint);
    else
        canvas_taper(brush->canvas, a, radius_a, b, radius_b, begin_figure(brush, tint, width));
}

// About the least width of a convex polygon: the distance of its farthest point from its longest edge.
static float width_of(const vec2 *points, int32_t count, float *longest) {
    vec2 start = points[count - 1], edge = minus(points[0], start);
    for (int32_t i = 1; i < count; i++) {
        vec2 next = minus(points[i], points[i - 1]);
        if (dot(next, next) <= dot(edge, edge)) continue;
        start = points[i - 1];
        edge = next;
    }
    float area = 0;
    for (int32_t i = 0; i < count; i++) area = most(area, cross(edge, minus(points[i], start)));
    *longest = length(edge);
    return area / most(*longest, 1e-18F);
}

static void paint_outline(const painter *brush, const vec2 *points, int32_t count, const carom_pen *pen) {
    float size = distance(points[0], points[2]) / brush->point;
    color full = take_ink(brush, pen);
    color ink = color_fade(full, clamp(size / 12, 0.2F, 1));
    canvas_set_border(brush->canvas, 0, 0);
    if (size < 3)
        canvas_circle(brush->canvas, between(points[0], points[2], 0.5F), size * brush->point / 2, ink);
    else
        canvas_stroke(brush->canvas, points, count, true, brush->point, ink);
    if (pen->layer == CAROM_DRAW_CELLS && size >= 3 && size < 120)
        canvas_convex(brush->canvas, points, count, 0, color_fade(full, 0.12F));
}

static void paint_polygon(void *context, const vec2 *points, int32_t count, float radius, const carom_pen *pen) {
    const painter *brush = context;
    if (pen->layer == CAROM_DRAW_CELLS || pen->layer == CAROM_DRAW_BOUNDS) {
        paint_outline(brush, points, count, pen);
        return;
    }
    color tint = tint_of(brush, pen);
    if (!tint) return;
    float longest = 0;
    float width = width_of(points, count, &longest) + 2 * radius;
    color fill = begin_figure(brush, tint, width);
    if (most(width, longest) < 2.5F * brush->point)
        canvas_circle(brush->canvas, between(points[0], points[count / 2], 0.5F), 0.55F * width, fill);
    else
        canvas_convex(brush->canvas, points, count, radius, fill);
}

static void paint_arc(void *context, vec2 center, float radius, float start, float sweep, float thickness,
                      const carom_pen *pen) {
    const painter *brush = context;
    color tint = tint_of(brush, pen);
    if (!tint) return;
    color fill = begin_figure(brush, tint, thickness);
    if (thickness >= BORDERED_WIDTH * brush->point) {
        canvas_arc(brush->canvas, center, radius, start, sweep, thickness, tint);
        thickness -= 2 * brush->point;
    }
    canvas_arc(brush->canvas, center, radius, start, sweep, most(thickness, 1.5F * brush->point), fill);
}

static vec2 within_world(vec2 point) {
    return xy(clamp(point.x, -WORLD_EDGE, WORLD_EDGE), clamp(point.y, -WORLD_EDGE, WORLD_EDGE));
}

static void paint(const scene_view *view, painter brush, uint32_t layers) {
    brush.canvas = view->canvas;
    canvas_use_world(view->canvas);
    brush.point = canvas_point(view->canvas);
    // In a busy world marks shrink with the bodies that they are on, or a far view would be nothing but marks.
    brush.least_mark = clamp(40 / sqrtf(1 + (float)carom_world_stats(view->world).shapes), 0.5F, 2.5F);
    carom_aabb seen = box_grown(canvas_view(view->canvas), 8 * brush.point);

    carom_draw_def def = carom_draw_defaults();
    def.layers = layers;
    def.view = (carom_aabb){within_world(seen.min), within_world(seen.max)};
    def.step_fraction = view->fraction;
    def.context = &brush;
    def.line = paint_line;
    def.point = paint_point;
    def.circle = paint_circle;
    def.capsule = paint_capsule;
    def.polygon = paint_polygon;
    def.arc = paint_arc;
    carom_world_draw(view->world, &def);
    canvas_set_border(view->canvas, 0, 0);
}

void scene_draw_shapes(const scene_view *view) { paint(view, (painter){.own_colors = true}, CAROM_DRAW_SHAPES); }

void overlays_paint(const scene_view *view, uint32_t overlays, bool with_shapes, carom_body selected,
                    overlay_inks used[OVERLAY_COUNT]) {
    memset(used, 0, OVERLAY_COUNT * sizeof *used);
    uint32_t layers = 0;
    for (int i = 0; i < OVERLAY_COUNT; i++)
        if (overlay_is_on(overlays, (overlay)i)) layers |= overlay_describe((overlay)i).layers;
    painter brush = {.only_selected = !with_shapes && !(layers & CAROM_DRAW_SHAPES),
                     .dim_shapes = (layers & ~(uint32_t)CAROM_DRAW_BOUNDS) && !(layers & CAROM_DRAW_SHAPES),
                     .selected = selected,
                     .used = used};
    if (with_shapes || selected.id) layers |= CAROM_DRAW_SHAPES;
    // They last a single step, so the viewer keeps them as trails.
    layers &= ~(uint32_t)CAROM_DRAW_IMPACTS;
    if (layers) paint(view, brush, layers);
}
