// What can be shown over a scene, and painting it with carom_world_draw.
#pragma once
#include "viewer/scene.h"

// In the order of the number keys. A set of them is a bit for each.
typedef enum overlay {
    OVERLAY_LISTS,
    OVERLAY_CONTACTS,
    OVERLAY_JOINTS,
    OVERLAY_BOUNDS,
    OVERLAY_CELLS,
    OVERLAY_ISLANDS,
    OVERLAY_IMPACTS,
    OVERLAY_PLOT,
    OVERLAY_COUNT
} overlay;

typedef struct overlay_info {
    const char *name;
    const char *meaning;
    uint32_t layers; // carom_draw_layer
    color tint;      // of its key, and of its figures unless they vary
    bool is_varied;  // the engine gives its figures many colours
} overlay_info;

overlay_info overlay_describe(overlay which);

static inline bool overlay_is_on(uint32_t overlays, overlay which) { return overlays >> which & 1; }

enum { MOST_INKS = 12 };

// The colours that an overlay's figures had, from cold to warm.
typedef struct overlay_inks {
    color inks[MOST_INKS];
    int32_t count;
} overlay_inks;

// Paints the overlays that lie in the world, impacts aside, with its shapes if `with_shapes`. The selected body, which
// may be null, is picked out. Fills `used` for the overlays that vary.
void overlays_paint(const scene_view *view, uint32_t overlays, bool with_shapes, carom_body selected,
                    overlay_inks used[OVERLAY_COUNT]);
