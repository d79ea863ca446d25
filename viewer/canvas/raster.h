// Draws a batch in memory as a graphics card would. SDL's software renderer moves corners to whole pixels, which
// undoes feathered edges, and has no premultiplied blending.
#pragma once
#include <SDL.h>

// `picture` is RGBA32 and opaque. `coverage` is the atlas's.
void raster_triangles(SDL_Surface *picture, const uint8_t *coverage, const SDL_Vertex *vertices, const int *indices,
                      int32_t index_count);
