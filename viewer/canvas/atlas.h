// The one texture that a canvas uses: a solid patch, a disc, a square, a soft spot, and glyphs as they are needed.
#pragma once
#include "viewer/canvas/canvas.h"
#include <SDL_ttf.h>

enum {
    ATLAS_SIZE = 1024,
    GLYPH_SLOTS = 4096,
    LARGEST_GLYPH = 160, // pixels to the em; larger text is stretched
    DISC_RADIUS = 4,     // texels, within a patch that leaves room for its edge to fade
};

#define ATLAS_SOLID (2.0F / ATLAS_SIZE)
#define DISC_PATCH ((SDL_Rect){8, 0, 12, 12})
#define SQUARE_PATCH ((SDL_Rect){8, 16, 6, 6}) // solid but for a clear texel all round
#define SPOT_PATCH ((SDL_Rect){24, 0, 128, 128})

typedef struct glyph {
    uint32_t key; // 0 in a free slot
    SDL_Rect patch;
    vec2 bearing; // from the pen on the baseline to the patch's top left
    float advance;
} glyph;

typedef struct typeface {
    TTF_Font *font; // resized for each glyph that is drawn
    TTF_Font *kerning;
    int size;
} typeface;

typedef struct atlas {
    typeface faces[FACE_COUNT];
    glyph glyphs[GLYPH_SLOTS];
    int32_t glyph_count;
    SDL_Point cursor; // on the shelf being filled
    int shelf_height;
    SDL_Rect changed; // since the owner last emptied it
    uint8_t coverage[ATLAS_SIZE * ATLAS_SIZE];
} atlas;

// Takes a zeroed atlas. False with SDL's error set; close it all the same.
bool atlas_open(atlas *sheet);
void atlas_close(atlas *sheet);

// NULL when the atlas is full.
const glyph *atlas_glyph(atlas *sheet, text_face face, int size, uint32_t letter);
void atlas_forget_glyphs(atlas *sheet);
// In ems.
float atlas_kerning(const atlas *sheet, text_face face, uint32_t left, uint32_t right);
