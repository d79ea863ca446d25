// The inside of a canvas: a batch of triangles over one texture, in pixels, with premultiplied colours. Light that adds
// is a colour with no alpha, so nothing ever breaks a batch but its filling up.
#pragma once
#include "viewer/canvas/atlas.h"
#include "viewer/canvas/surface.h"

enum {
    PATH_CAPACITY = 2048,
    VERTEX_CAPACITY = 16 * PATH_CAPACITY,
    INDEX_CAPACITY = 4 * VERTEX_CAPACITY,
    FRAME_DEPTH = 8,
};

// Takes a point to pixels. The origin comes off first, so that a place far out in the world keeps its precision.
typedef struct space {
    vec2 origin, offset;
    vec2 x_axis, y_axis;
    float scale;
} space;

typedef struct gradient {
    bool on;
    vec2 from, slope; // in pixels; the slope's dot product with the whole run is 1
    color end;
} gradient;

struct canvas {
    SDL_Renderer *renderer;
    SDL_Texture *texture; // the atlas; or the picture, when there is one
    SDL_Surface *picture; // NULL when the renderer draws the triangles
    bool in_memory;
    vec2 pixels;
    float density;
    projection seen;

    space current, pushed[FRAME_DEPTH];
    int32_t depth;
    bool additive;
    gradient gradient;
    float border_width; // in pixels
    color border;

    atlas atlas;
    int32_t path_count, vertex_count, index_count;
    vec2 path[PATH_CAPACITY];
    vec2 miters[PATH_CAPACITY];
    SDL_Vertex vertices[VERTEX_CAPACITY];
    int indices[INDEX_CAPACITY];
};

void batch_flush(canvas *target);

// Makes room, and returns the index that the next vertex will have.
static inline int batch_reserve(canvas *target, int32_t vertices, int32_t indices) {
    if (target->vertex_count + vertices > VERTEX_CAPACITY || target->index_count + indices > INDEX_CAPACITY)
        batch_flush(target);
    return target->vertex_count;
}

static inline vec2 to_pixels(const canvas *target, vec2 point) {
    const space *current = &target->current;
    vec2 arm = minus(point, current->origin);
    return along(along(current->offset, current->x_axis, arm.x), current->y_axis, arm.y);
}

// Whether anything within `reach` pixels of the box of two pixels could be seen.
static inline bool in_view(const canvas *target, vec2 a, vec2 b, float reach) {
    reach += 1;
    return most(a.x, b.x) > -reach && most(a.y, b.y) > -reach && least(a.x, b.x) < target->pixels.x + reach &&
           least(a.y, b.y) < target->pixels.y + reach;
}

static inline SDL_Color premultiplied(color tint, bool additive) {
    uint32_t alpha = tint & 0xFF;
    uint32_t weight = alpha + (alpha >> 7);
    return (SDL_Color){(Uint8)((tint >> 24) * weight >> 8), (Uint8)((tint >> 16 & 0xFF) * weight >> 8),
                       (Uint8)((tint >> 8 & 0xFF) * weight >> 8), (Uint8)(additive ? 0 : alpha)};
}

static inline void batch_vertex(canvas *target, vec2 at, color tint) {
    const gradient *run = &target->gradient;
    if (run->on && tint) tint = color_mix(tint, run->end, dot(minus(at, run->from), run->slope));
    target->vertices[target->vertex_count++] =
        (SDL_Vertex){{at.x, at.y}, premultiplied(tint, target->additive), {ATLAS_SOLID, ATLAS_SOLID}};
}

static inline void batch_triangle(canvas *target, int a, int b, int c) {
    int *indices = target->indices + target->index_count;
    indices[0] = a;
    indices[1] = b;
    indices[2] = c;
    target->index_count += 3;
}

static inline void batch_quad(canvas *target, int a, int b, int c, int d) {
    batch_triangle(target, a, b, c);
    batch_triangle(target, a, c, d);
}

// A patch of the atlas on the parallelogram with these two sides from `corner`.
void batch_sprite(canvas *target, SDL_Rect patch, vec2 corner, vec2 across, vec2 down, SDL_Color tint);
