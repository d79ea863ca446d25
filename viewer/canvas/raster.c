#include "viewer/canvas/raster.h"
#include "viewer/canvas/atlas.h"

// What varies across a triangle: its colour's four channels, then its place in the atlas.
enum { ALPHA = 3, TEXEL_X, TEXEL_Y, VALUE_COUNT };

typedef struct corner {
    double x, y;
    float values[VALUE_COUNT];
} corner;

typedef struct triangle {
    corner top, middle, bottom;
    float per_x[VALUE_COUNT], per_y[VALUE_COUNT];
    bool textured;
} triangle;

static corner corner_of(const SDL_Vertex *vertex) {
    SDL_Color tint = vertex->color;
    return (corner){vertex->position.x,
                    vertex->position.y,
                    {tint.r, tint.g, tint.b, tint.a, vertex->tex_coord.x * ATLAS_SIZE - 0.5F,
                     vertex->tex_coord.y * ATLAS_SIZE - 0.5F}};
}

static void order_by_height(corner *a, corner *b) {
    if (a->y <= b->y) return;
    corner lower = *a;
    *a = *b;
    *b = lower;
}

// Bilinear, from 0 to 1.
static float sample(const uint8_t *coverage, float x, float y) {
    x = clamp(x, 0, ATLAS_SIZE - 2);
    y = clamp(y, 0, ATLAS_SIZE - 2);
    int column = (int)x, row = (int)y;
    const uint8_t *above = coverage + row * ATLAS_SIZE + column, *below = above + ATLAS_SIZE;
    x -= (float)column;
    float upper = (float)above[0] + x * (float)(above[1] - above[0]);
    float lower = (float)below[0] + x * (float)(below[1] - below[0]);
    return (upper + (y - (float)row) * (lower - upper)) / 255;
}

// The first pixel whose centre is at or past `edge`. Two triangles that share an edge then share no pixel.
static int first_pixel(double edge, int limit) {
    if (!(edge > 0.5)) return 0;
    return edge > limit ? limit : (int)ceil(edge - 0.5);
}

static double edge_x(const corner *from, const corner *to, double y) {
    return from->x + (to->x - from->x) * (y - from->y) / (to->y - from->y);
}

static void fill_row(SDL_Surface *picture, const uint8_t *coverage, const triangle *shape, int row) {
    double y = row + 0.5;
    double long_side = edge_x(&shape->top, &shape->bottom, y);
    double short_side =
        y < shape->middle.y ? edge_x(&shape->top, &shape->middle, y) : edge_x(&shape->middle, &shape->bottom, y);
    int begin = first_pixel(SDL_min(long_side, short_side), picture->w);
    int end = first_pixel(SDL_max(long_side, short_side), picture->w);

    float values[VALUE_COUNT];
    vec2 from_top = {(float)(begin + 0.5 - shape->top.x), (float)(y - shape->top.y)};
    for (int i = 0; i < VALUE_COUNT; i++)
        values[i] = shape->top.values[i] + shape->per_x[i] * from_top.x + shape->per_y[i] * from_top.y;

    uint8_t *pixel = (uint8_t *)picture->pixels + row * picture->pitch + begin * 4;
    for (int x = begin; x < end; x++, pixel += 4) {
        float weight = shape->textured ? sample(coverage, values[TEXEL_X], values[TEXEL_Y]) : 1;
        float kept = 1 - weight * values[ALPHA] * (1.0F / 255);
        for (int i = 0; i < ALPHA; i++)
            pixel[i] = (uint8_t)clamp(weight * values[i] + kept * (float)pixel[i] + 0.5F, 0, 255);
        for (int i = 0; i < VALUE_COUNT; i++) values[i] += shape->per_x[i];
    }
}

// False when it has no area.
static bool find_slopes(triangle *shape) {
    const corner *a = &shape->top, *b = &shape->middle, *c = &shape->bottom;
    double area = (b->x - a->x) * (c->y - a->y) - (c->x - a->x) * (b->y - a->y);
    if (!(fabs(area) > 1e-9)) return false;
    for (int i = 0; i < VALUE_COUNT; i++) {
        double to_b = b->values[i] - a->values[i], to_c = c->values[i] - a->values[i];
        shape->per_x[i] = (float)((to_b * (c->y - a->y) - to_c * (b->y - a->y)) / area);
        shape->per_y[i] = (float)((to_c * (b->x - a->x) - to_b * (c->x - a->x)) / area);
    }
    return true;
}

void raster_triangles(SDL_Surface *picture, const uint8_t *coverage, const SDL_Vertex *vertices, const int *indices,
                      int32_t index_count) {
    for (int32_t i = 0; i < index_count; i += 3) {
        triangle shape = {.top = corner_of(&vertices[indices[i]]),
                          .middle = corner_of(&vertices[indices[i + 1]]),
                          .bottom = corner_of(&vertices[indices[i + 2]]),
                          .textured = vertices[indices[i]].tex_coord.y != ATLAS_SOLID};
        order_by_height(&shape.top, &shape.middle);
        order_by_height(&shape.middle, &shape.bottom);
        order_by_height(&shape.top, &shape.middle);
        int begin = first_pixel(shape.top.y, picture->h), end = first_pixel(shape.bottom.y, picture->h);
        if (begin == end || !find_slopes(&shape)) continue;
        for (int row = begin; row < end; row++) fill_row(picture, coverage, &shape, row);
    }
}
