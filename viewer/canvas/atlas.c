#include "viewer/canvas/atlas.h"
#include <stdio.h>

// Large enough that kerning rounded to its pixels is exact at the sizes of text.
enum { KERNING_SIZE = 256 };

static const char *const FONT_FILES[FACE_COUNT] = {"DejaVuSans.ttf", "DejaVuSans-Bold.ttf", "DejaVuSansMono.ttf",
                                                   "DejaVuSansMono-Bold.ttf"};

static void close_fonts(atlas *sheet) {
    for (int i = 0; i < FACE_COUNT; i++) {
        TTF_CloseFont(sheet->faces[i].font);
        TTF_CloseFont(sheet->faces[i].kerning);
    }
    SDL_zeroa(sheet->faces);
}

// Opens them all and returns NULL, or opens none and returns the file that failed.
static const char *open_fonts(atlas *sheet, const char *folder) {
    for (int i = 0; i < FACE_COUNT; i++) {
        char path[1024];
        SDL_snprintf(path, sizeof path, "%s/%s", folder, FONT_FILES[i]);
        typeface *face = &sheet->faces[i];
        face->font = TTF_OpenFont(path, KERNING_SIZE);
        face->kerning = TTF_OpenFont(path, KERNING_SIZE);
        if (!face->font || !face->kerning) {
            close_fonts(sheet);
            return FONT_FILES[i];
        }
        TTF_SetFontHinting(face->font, TTF_HINTING_LIGHT);
    }
    return NULL;
}

static bool find_fonts(atlas *sheet) {
    const char *chosen = SDL_getenv("CAROM_FONT_DIR");
    if (chosen && *chosen) {
        const char *failed = open_fonts(sheet, chosen);
        if (!failed) return true;
        fprintf(stderr, "carom-viewer: warning: cannot open %s in CAROM_FONT_DIR, '%s'; trying '%s'\n", failed, chosen,
                VIEWER_FONT_DIR);
    }
    const char *failed = open_fonts(sheet, VIEWER_FONT_DIR);
    if (failed)
        SDL_SetError("cannot open %s in '%s'; install the DejaVu fonts, or set CAROM_FONT_DIR to their folder", failed,
                     VIEWER_FONT_DIR);
    return !failed;
}

static float disc_coverage(float texels) { return clamp((DISC_RADIUS - texels) / 1.6F + 0.5F, 0, 1); }

static float spot_coverage(float texels) {
    float reach = texels / ((float)SPOT_PATCH.w / 2 - 1);
    float rest = most(1 - reach * reach, 0);
    return rest * rest * rest;
}

static void paint_round(atlas *sheet, SDL_Rect patch, float (*coverage)(float texels)) {
    float middle = (float)(patch.w - 1) / 2;
    for (int y = 0; y < patch.h; y++)
        for (int x = 0; x < patch.w; x++) {
            float value = coverage(distance(xy((float)x, (float)y), xy(middle, middle)));
            sheet->coverage[(patch.y + y) * ATLAS_SIZE + patch.x + x] = (uint8_t)lroundf(255 * value);
        }
}

void atlas_forget_glyphs(atlas *sheet) {
    SDL_zeroa(sheet->glyphs);
    SDL_zeroa(sheet->coverage);
    for (int y = 0; y < 4; y++) SDL_memset(sheet->coverage + y * ATLAS_SIZE, 0xFF, 4);
    for (int y = 1; y < SQUARE_PATCH.h - 1; y++)
        SDL_memset(sheet->coverage + (SQUARE_PATCH.y + y) * ATLAS_SIZE + SQUARE_PATCH.x + 1, 0xFF,
                   (size_t)SQUARE_PATCH.w - 2);
    paint_round(sheet, DISC_PATCH, disc_coverage);
    paint_round(sheet, SPOT_PATCH, spot_coverage);
    sheet->glyph_count = 0;
    sheet->cursor = (SDL_Point){1, SPOT_PATCH.h + 1};
    sheet->shelf_height = 0;
    sheet->changed = (SDL_Rect){0, 0, ATLAS_SIZE, ATLAS_SIZE};
}

bool atlas_open(atlas *sheet) {
    if (TTF_Init() != 0 || !find_fonts(sheet)) return false;
    atlas_forget_glyphs(sheet);
    return true;
}

void atlas_close(atlas *sheet) {
    close_fonts(sheet);
    TTF_Quit();
}

// Leaves a clear texel round each patch, so that filtering never reads a neighbour.
static bool find_room(atlas *sheet, SDL_Rect *patch) {
    if (sheet->cursor.x + patch->w >= ATLAS_SIZE) {
        sheet->cursor = (SDL_Point){1, sheet->cursor.y + sheet->shelf_height + 1};
        sheet->shelf_height = 0;
    }
    if (sheet->cursor.y + patch->h >= ATLAS_SIZE) return false;
    patch->x = sheet->cursor.x;
    patch->y = sheet->cursor.y;
    sheet->cursor.x += patch->w + 1;
    sheet->shelf_height = SDL_max(sheet->shelf_height, patch->h);
    return true;
}

// A shaded glyph has a byte a pixel, which is its coverage.
static bool copy_glyph(atlas *sheet, const SDL_Surface *image, SDL_Rect *patch) {
    *patch = (SDL_Rect){0, 0, image->w, image->h};
    if (!find_room(sheet, patch)) return false;
    for (int y = 0; y < image->h; y++)
        SDL_memcpy(sheet->coverage + (patch->y + y) * ATLAS_SIZE + patch->x,
                   (const uint8_t *)image->pixels + y * image->pitch, (size_t)image->w);
    SDL_UnionRect(&sheet->changed, patch, &sheet->changed);
    return true;
}

static bool render_glyph(atlas *sheet, typeface *face, int size, uint32_t letter, glyph *made) {
    if (face->size != size) TTF_SetFontSize(face->font, size);
    face->size = size;
    int left = 0, top = 0, advance = 0;
    TTF_GlyphMetrics32(face->font, letter, &left, NULL, NULL, &top, &advance);
    made->advance = (float)advance;
    made->bearing = xy((float)SDL_min(left, 0), (float)-SDL_max(top, TTF_FontAscent(face->font)));
    SDL_Surface *image =
        TTF_RenderGlyph32_Shaded(face->font, letter, (SDL_Color){255, 255, 255, 255}, (SDL_Color){0, 0, 0, 255});
    bool fitted = !image || copy_glyph(sheet, image, &made->patch);
    SDL_FreeSurface(image);
    return fitted;
}

const glyph *atlas_glyph(atlas *sheet, text_face face, int size, uint32_t letter) {
    uint32_t key = letter << 10 | (uint32_t)size << 2 | (uint32_t)face;
    uint32_t slot = (key * 2654435761U >> 16) % GLYPH_SLOTS;
    while (sheet->glyphs[slot].key && sheet->glyphs[slot].key != key) slot = (slot + 1) % GLYPH_SLOTS;
    glyph *found = &sheet->glyphs[slot];
    if (found->key) return found;

    glyph made = {.key = key};
    if (sheet->glyph_count >= GLYPH_SLOTS / 2 || !render_glyph(sheet, &sheet->faces[face], size, letter, &made))
        return NULL;
    sheet->glyph_count++;
    *found = made;
    return found;
}

float atlas_kerning(const atlas *sheet, text_face face, uint32_t left, uint32_t right) {
    return (float)TTF_GetFontKerningSizeGlyphs32(sheet->faces[face].kerning, left, right) / KERNING_SIZE;
}
