#include "tests/physics/figure.h"

enum { ARC_STROKES = 90 };

static carom_dvec2 at(double x, double y) { return (carom_dvec2){x, y}; }
static carom_dvec2 polar(double radius, double angle) { return at(radius * cos(angle), radius * sin(angle)); }

static void draw(figure *drawn, carom_dvec2 a, carom_dvec2 b, double radius, bool bounds_solid) {
    drawn->strokes[drawn->count++] = (stroke){a, b, radius, bounds_solid};
}

static void draw_path(figure *drawn, const carom_vec2 *points, int count, int edges, double radius, bool solid) {
    for (int i = 0; i < edges; i++)
        draw(drawn, at(points[i].x, points[i].y), at(points[(i + 1) % count].x, points[(i + 1) % count].y), radius,
             solid);
}

static void draw_box(figure *drawn, float left, float bottom, float right, float top, double radius) {
    carom_vec2 corners[] = {{left, bottom}, {right, bottom}, {right, top}, {left, top}};
    draw_path(drawn, corners, 4, 4, radius, true);
}

// Every other point is drawn in by `dent`.
static void make_star(specimen *made, int count, float size, float dent) {
    for (int i = 0; i < count; i++) {
        carom_dvec2 point = polar(size * (i % 2 ? dent : 1), 6.2831853 * i / count);
        made->points[i] = xy((float)point.x, (float)point.y);
    }
}

static void make_taper(specimen *made, float size) {
    made->geometry = carom_tapered_capsule(xy(0, 0), 0.5F, xy(size, 0), 0.125F);
    double tangent = acos(0.375 / size);
    carom_dvec2 wide = polar(0.5, tangent);
    carom_dvec2 thin = polar(0.125, tangent);
    carom_vec2 hull[] = {{(float)wide.x, (float)wide.y},
                         {(float)wide.x, (float)-wide.y},
                         {(float)thin.x + size, (float)-thin.y},
                         {(float)thin.x + size, (float)thin.y}};
    draw_path(&made->drawn, hull, 4, 4, 0, true);
    draw(&made->drawn, at(0, 0), at(0, 0), 0.5, false);
    draw(&made->drawn, at(size, 0), at(size, 0), 0.125, false);
}

static void make_arc(specimen *made, float size, float thickness, random_source *random) {
    float start = random_between(random, -3, 3);
    float sweep = random_between(random, 0.5F, 5);
    made->geometry = carom_arc(xy(0, 0), size, start, sweep, thickness);
    for (int i = 0; i < ARC_STROKES; i++)
        draw(&made->drawn, polar(size, start + sweep * (double)i / ARC_STROKES),
             polar(size, start + sweep * (i + 1.0) / ARC_STROKES), thickness / 2, false);
}

static void make_tiles(specimen *made, random_source *random) {
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++) {
            bool solid = (row == 1 && column == 1) || random_below(random, 2);
            made->tiles[row * 3 + column] = solid ? CAROM_TILE_SOLID : CAROM_TILE_EMPTY;
            if (solid) draw_box(&made->drawn, (float)column, (float)row, (float)column + 1, (float)row + 1, 0);
        }
    made->geometry = carom_tile_map(xy(0, 0), xy(1, 1), made->tiles, 3, 3);
}

void make_specimen(specimen *made, uint32_t kind, random_source *random) {
    float size = random_between(random, 0.6F, 1.5F);
    float rounding = random_below(random, 2) ? 0 : random_between(random, 0.05F, 0.3F);
    figure *drawn = &made->drawn;
    drawn->count = 0;
    make_star(made, 8, size, kind == 3 ? 0.9F : 0.4F);
    switch (kind) {
    case 0:
        made->geometry = carom_circle(xy(0.25F, 0), size);
        draw(drawn, at(0.25, 0), at(0.25, 0), size, false);
        break;
    case 1:
        made->geometry = carom_capsule(xy(-size, 0), xy(size, 0.5F), rounding);
        draw(drawn, at(-size, 0), at(size, 0.5), rounding, false);
        break;
    case 2:
        made->geometry = carom_rounded(carom_box(xy(0, 0), 2 * size, 1), rounding);
        draw_box(drawn, -size, -0.5F, size, 0.5F, rounding);
        break;
    case 3: // convex
    case 4: // concave
        made->geometry = carom_polygon(made->points, 8);
        draw_path(drawn, made->points, 8, 8, 0, true);
        break;
    case 5:
    case 6:
        made->geometry = carom_chain(made->points, 8, kind == 6);
        draw_path(drawn, made->points, 8, kind == 6 ? 8 : 7, 0, false);
        break;
    case 7: make_taper(made, size); break;
    case 8: make_arc(made, size, rounding, random); break;
    case 9: make_tiles(made, random); break;
    default: made->geometry = carom_half_plane(xy(0, -20), xy(0, 1)); draw_box(drawn, -1e5F, -1e5F, 1e5F, -20, 0);
    }
}

figure stroke_figure(carom_dvec2 a, carom_dvec2 b) {
    figure drawn;
    drawn.count = 0;
    draw(&drawn, a, b, 0, false);
    return drawn;
}

void place_figure(figure *placed, const figure *local, carom_dvec2 position, double angle) {
    double c = cos(angle);
    double s = sin(angle);
    placed->count = local->count;
    for (int i = 0; i < local->count; i++) {
        stroke line = local->strokes[i];
        placed->strokes[i] = line;
        placed->strokes[i].a = at(position.x + c * line.a.x - s * line.a.y, position.y + s * line.a.x + c * line.a.y);
        placed->strokes[i].b = at(position.x + c * line.b.x - s * line.b.y, position.y + s * line.b.x + c * line.b.y);
    }
}

static double distance_to(const stroke *line, carom_dvec2 point) {
    carom_dvec2 along = at(line->b.x - line->a.x, line->b.y - line->a.y);
    carom_dvec2 from = at(point.x - line->a.x, point.y - line->a.y);
    double t = (from.x * along.x + from.y * along.y) / (along.x * along.x + along.y * along.y + 1e-300);
    t = t < 0 ? 0 : t > 1 ? 1 : t;
    carom_dvec2 gap = at(from.x - t * along.x, from.y - t * along.y);
    return sqrt(gap.x * gap.x + gap.y * gap.y);
}

static double side_of(const stroke *line, carom_dvec2 point) {
    return (line->b.x - line->a.x) * (point.y - line->a.y) - (line->b.y - line->a.y) * (point.x - line->a.x);
}

static double lesser(double a, double b) { return a < b ? a : b; }

static double stroke_distance(const stroke *a, const stroke *b) {
    double ends =
        lesser(lesser(distance_to(a, b->a), distance_to(a, b->b)), lesser(distance_to(b, a->a), distance_to(b, a->b)));
    bool crossed = side_of(a, b->a) * side_of(a, b->b) < 0 && side_of(b, a->a) * side_of(b, a->b) < 0;
    return (crossed ? -ends : ends) - a->radius - b->radius;
}

// Negative inside the solid, and otherwise huge.
static double depth_in(const figure *solid, carom_dvec2 point) {
    bool inside = false;
    double nearest = 1e30;
    for (const stroke *line = solid->strokes; line < solid->strokes + solid->count && line->bounds_solid; line++) {
        if ((line->a.y > point.y) != (line->b.y > point.y) && (side_of(line, point) > 0) == (line->b.y > line->a.y))
            inside = !inside;
        nearest = lesser(nearest, distance_to(line, point));
    }
    return inside ? -nearest : 1e30;
}

double figure_distance(const figure *a, const figure *b) {
    double least = 1e30;
    for (int i = 0; i < a->count; i++) {
        least = lesser(least, depth_in(b, a->strokes[i].a));
        for (int j = 0; j < b->count; j++) least = lesser(least, stroke_distance(&a->strokes[i], &b->strokes[j]));
    }
    for (int j = 0; j < b->count; j++) least = lesser(least, depth_in(a, b->strokes[j].a));
    return least;
}
