// The key to the overlays' colours: a strip of its own under the scene, so that it hides none of it.
#include "viewer/panels/widgets.h"

#define SWATCH_SIDE 8.0F
#define STRIPED_WIDTH 24.0F // of a swatch of many colours
#define SWATCH_GAP 6.0F
#define LEGEND_PADDING 5.0F

// With more lines than this, overlays get their names in place of their meanings.
enum { MOST_WORDY_LINES = 2 };

typedef struct legend_entry {
    color tint;
    const overlay_inks *stripes; // in place of the tint, or NULL
    const char *label;
    vec2 at; // from the strip's top left corner
} legend_entry;

static const legend_entry LIST_ENTRIES[] = {{.tint = (color)CAROM_COLOR_DYNAMIC << 8 | 0xFF, .label = "dynamic"},
                                            {.tint = (color)CAROM_COLOR_ASLEEP << 8 | 0xFF, .label = "asleep"},
                                            {.tint = (color)CAROM_COLOR_KINEMATIC << 8 | 0xFF, .label = "kinematic"},
                                            {.tint = (color)CAROM_COLOR_STATIC << 8 | 0xFF, .label = "static"}};

typedef struct legend {
    legend_entry entries[SDL_arraysize(LIST_ENTRIES) + OVERLAY_COUNT];
    int count, lines;
} legend;

static float swatch_width(const legend_entry *entry) { return entry->stripes ? STRIPED_WIDTH : SWATCH_SIDE; }

static legend flow_entries(const easel *screen, float width, bool wordy) {
    uint32_t overlays = screen->app->chosen.overlays;
    legend key = {0};
    for (size_t i = 0; i < SDL_arraysize(LIST_ENTRIES) && overlay_is_on(overlays, OVERLAY_LISTS); i++)
        key.entries[key.count++] = LIST_ENTRIES[i];
    for (int i = OVERLAY_LISTS + 1; i < OVERLAY_PLOT; i++) {
        overlay_info info = overlay_describe((overlay)i);
        if (overlay_is_on(overlays, (overlay)i))
            key.entries[key.count++] = (legend_entry){.tint = info.tint,
                                                      .stripes = info.is_varied ? &screen->app->inks[i] : NULL,
                                                      .label = wordy ? info.meaning : info.name};
    }
    float x = width;
    for (legend_entry *entry = key.entries; entry < key.entries + key.count; entry++) {
        float length =
            swatch_width(entry) + SWATCH_GAP + canvas_text_width(screen->canvas, QUIET_TEXT, entry->label) + GAP;
        if (x + length > width) {
            x = GAP;
            key.lines++;
        }
        entry->at = xy(roundf(x), roundf(LEGEND_PADDING + ((float)key.lines - 0.5F) * LINE_HEIGHT));
        x += length;
    }
    return key;
}

static legend lay_out_legend(const easel *screen, float width) {
    legend wordy = flow_entries(screen, width, true);
    return wordy.lines <= MOST_WORDY_LINES ? wordy : flow_entries(screen, width, false);
}

static float height_of(const legend *key) {
    return key->lines ? (float)key->lines * LINE_HEIGHT + 2 * LEGEND_PADDING : 0;
}

float legend_height(const easel *screen, float width) {
    legend key = lay_out_legend(screen, width);
    return height_of(&key);
}

static void draw_swatch(canvas *target, vec2 at, const legend_entry *entry) {
    carom_aabb box = box_at(xy(at.x, at.y - SWATCH_SIDE / 2), swatch_width(entry), SWATCH_SIDE);
    const overlay_inks *stripes = entry->stripes;
    canvas_box(target, box, 2, stripes ? COLOR_RAISED : entry->tint);
    for (int32_t i = 0; stripes && i < stripes->count; i++) {
        box.min.x = at.x + roundf(STRIPED_WIDTH * (float)i / (float)stripes->count);
        canvas_box(target, box, 0, stripes->inks[i]);
    }
}

void draw_legend(const easel *screen, vec2 corner, float width) {
    legend key = lay_out_legend(screen, width);
    if (key.count == 0) return;
    // It runs the whole width of the window, under the plot too.
    carom_aabb strip = box_at(xy(-1, corner.y), screen->size.x + 2, height_of(&key) + 1);
    add_hot_spot(screen, strip, (command){COMMAND_NONE, 0});
    canvas_box(screen->canvas, strip, 0, COLOR_PANEL);
    for (const legend_entry *entry = key.entries; entry < key.entries + key.count; entry++) {
        vec2 at = plus(corner, entry->at);
        draw_swatch(screen->canvas, at, entry);
        canvas_text(screen->canvas, xy(at.x + swatch_width(entry) + SWATCH_GAP, at.y), QUIET_TEXT, entry->label);
    }
}
