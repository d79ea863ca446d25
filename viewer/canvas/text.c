#include "viewer/canvas/batch.h"
#include <stdarg.h>

#define CAPITAL_HEIGHT 0.73F // ems

// Decodes one letter of UTF-8 and moves past it.
static uint32_t next_letter(const char **text) {
    uint32_t letter = (unsigned char)*(*text)++;
    int extra = (letter >= 0xC0) + (letter >= 0xE0) + (letter >= 0xF0);
    if (extra) letter &= 0x3FU >> extra;
    for (; extra > 0 && ((unsigned char)**text & 0xC0) == 0x80; extra--)
        letter = letter << 6 | ((unsigned char)*(*text)++ & 0x3FU);
    return letter;
}

static glyph find_glyph(canvas *target, text_face face, int size, uint32_t letter) {
    const glyph *found = atlas_glyph(&target->atlas, face, size, letter);
    if (!found) {
        batch_flush(target);
        atlas_forget_glyphs(&target->atlas);
        found = atlas_glyph(&target->atlas, face, size, letter);
    }
    return found ? *found : (glyph){0};
}

// How a line's glyphs are laid on the screen.
typedef struct baseline {
    int size;          // of the glyphs, in texels to the em
    float stretch;     // pixels to a texel
    vec2 start;        // in pixels
    vec2 across, down; // one texel, in pixels
} baseline;

static baseline size_line(const canvas *target, text_style style) {
    float pixels = style.size * target->current.scale;
    float size = clamp(roundf(pixels), 1, LARGEST_GLYPH);
    return (baseline){.size = (int)size, .stretch = pixels > LARGEST_GLYPH ? pixels / size : 1};
}

// Returns the line's width in texels.
static float run_line(canvas *target, const baseline *line, text_style style, const char *text, bool draw) {
    SDL_Color ink = premultiplied(style.ink, target->additive);
    float pen = 0;
    for (uint32_t previous = 0; *text;) {
        uint32_t letter = next_letter(&text);
        if (previous)
            pen += roundf((atlas_kerning(&target->atlas, style.face, previous, letter) + style.spacing) *
                          (float)line->size);
        glyph found = find_glyph(target, style.face, line->size, letter);
        if (draw && letter != ' ') {
            vec2 corner = along(along(line->start, line->across, pen + found.bearing.x), line->down, found.bearing.y);
            batch_sprite(target, found.patch, corner, times(line->across, (float)found.patch.w),
                         times(line->down, (float)found.patch.h), ink);
        }
        pen += found.advance;
        previous = letter;
    }
    return pen;
}

float canvas_text_width(canvas *target, text_style style, const char *text) {
    baseline line = size_line(target, style);
    return run_line(target, &line, style, text, false) * line.stretch / target->current.scale;
}

float canvas_text(canvas *target, vec2 at, text_style style, const char *text) {
    baseline line = size_line(target, style);
    line.across = times(unit(target->current.x_axis), line.stretch);
    line.down = leftward(line.across);
    line.start = along(to_pixels(target, at), line.down, roundf(CAPITAL_HEIGHT * (float)line.size) / 2);
    if (style.align != ALIGN_LEFT) {
        float width = run_line(target, &line, style, text, false);
        line.start = along(line.start, line.across, style.align == ALIGN_CENTER ? -width / 2 : -width);
    }
    if (line.across.y == 0) line.start = xy(roundf(line.start.x), roundf(line.start.y));
    return run_line(target, &line, style, text, true) * line.stretch / target->current.scale;
}

float canvas_print(canvas *target, vec2 at, text_style style, const char *format, ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    SDL_vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return canvas_text(target, at, style, text);
}
