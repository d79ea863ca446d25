// The colours that the viewer and its scenes share.
#pragma once
#include "viewer/vector.h"

// 0xRRGGBBAA, not premultiplied.
typedef uint32_t color;

#define COLOR_NIGHT 0x0D1117FFU // the backdrop
#define COLOR_PANEL 0x161C26FFU
#define COLOR_RAISED 0x232C3BFFU
#define COLOR_EDGE 0x323E52FFU
#define COLOR_SLATE 0x5B6B85FFU
#define COLOR_MUTED 0x8D9BB2FFU // text that matters less
#define COLOR_TEXT 0xE6ECF5FFU
#define COLOR_WHITE 0xFFFFFFFFU
#define COLOR_BLACK 0x000000FFU
#define COLOR_AMBER 0xFFB454FFU
#define COLOR_CORAL 0xFF6B6BFFU
#define COLOR_PINK 0xF47AC3FFU
#define COLOR_VIOLET 0xA78BFAFFU
#define COLOR_BLUE 0x5AA2FFFFU
#define COLOR_TEAL 0x3DD6C6FFU
#define COLOR_LIME 0xA3DC62FFU

// From `a` at 0 to `b` at 1.
static inline color color_mix(color a, color b, float t) {
    uint32_t weight = (uint32_t)(clamp(t, 0, 1) * 256);
    // Two channels at a time, each with a byte of room above it.
    const uint32_t lanes = 0x00FF00FFU;
    uint32_t low = (a & lanes) * (256 - weight) + (b & lanes) * weight;
    uint32_t high = (a >> 8 & lanes) * (256 - weight) + (b >> 8 & lanes) * weight;
    return (low >> 8 & lanes) | (high & ~lanes);
}

// The same colour with its opacity multiplied.
static inline color color_fade(color tint, float opacity) { return color_mix(tint & ~0xFFU, tint, opacity); }
