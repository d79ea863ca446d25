/// @file
/// Seeing what a world holds, through the game's own drawing functions.
///
/// Only `line` is needed: a figure whose callback is NULL is drawn with lines instead. The figures are pictures for a
/// person to read. Which ones a layer draws, in what order and in what colours, may differ between releases.
#ifndef CAROM_DRAW_H
#define CAROM_DRAW_H

#include <carom/event.h>
#include <carom/types.h>

/// What to draw, to be or-ed together. Layers are drawn one after another, in this order.
typedef enum carom_draw_layer {
    CAROM_DRAW_SHAPES = 1,    ///< The parts of enabled shapes, coloured by what their body is. Sensors are faint.
    CAROM_DRAW_ISLANDS = 2,   ///< The parts of bodies that the last step solved together, a colour to each set.
    CAROM_DRAW_CELLS = 4,     ///< The occupied cells of the broadphase, as polygons coloured by their level.
    CAROM_DRAW_BOUNDS = 8,    ///< The box, as a polygon, that the broadphase holds for each part.
    CAROM_DRAW_JOINTS = 16,   ///< A point at each anchor of an enabled joint, and lines to what it joins.
    CAROM_DRAW_CONTACTS = 32, ///< A point at each contact, and a line along its normal that grows with its force.
    CAROM_DRAW_IMPACTS = 64   ///< The paths that impacts bent within the last step, with a point at each bend.
} carom_draw_layer;

/// The colours of #CAROM_DRAW_SHAPES, as 0xRRGGBB, for a legend. These four stay the same in every release.
typedef enum carom_draw_color {
    CAROM_COLOR_DYNAMIC = 0xFFB454,
    CAROM_COLOR_ASLEEP = 0x7C83D9,
    CAROM_COLOR_KINEMATIC = 0x3DD6C6,
    CAROM_COLOR_STATIC = 0x6B7C99
} carom_draw_color;

/// What a figure shows.
typedef struct carom_pen {
    carom_draw_layer layer;
    uint32_t color; ///< A suggestion, as 0xRRGGBB, for a dark background.
    float opacity;  ///< A suggestion, from 0 to 1.
    /// A contact's normal force, a joint's force, the speed along a path or a cell's width; otherwise zero.
    float value;
    carom_side side;      ///< The part; or the body of a path; or a contact's or a joint's side a. Zero for a cell.
    carom_joint joint;    ///< Null but for a joint.
    uint64_t reserved[2]; ///< Zero.
} carom_pen;

/// What to draw, and with what. Start from carom_draw_defaults(). Points are in world space, and pointers are valid
/// until the callback returns. Callbacks may read the world but must not change it.
typedef struct carom_draw_def {
    uint32_t size;   ///< Set by carom_draw_defaults().
    uint32_t layers; ///< #CAROM_DRAW_SHAPES and #CAROM_DRAW_JOINTS.
    /// Everywhere. What is well outside it is left out, and a half-plane is cut off at it. Shapes, islands and
    /// bounds take time in proportion to what is in view.
    carom_aabb view;
    /// 1. From 0 to 1, the moment of the last step at which to show bodies, with their joints and contacts. Each is on
    /// its true path, bounces included, for smooth slow motion; or on a straight one, if the step was over 0.034 s.
    /// See carom_world_step_fraction().
    float step_fraction;
    void *context; ///< Passed to each callback.

    /// A hairline.
    void (*line)(void *context, carom_vec2 a, carom_vec2 b, const carom_pen *pen);
    /// A mark of a few pixels. `size` is a radius that would suit the world's bodies, for a view too far out for that.
    void (*point)(void *context, carom_vec2 point, float size, const carom_pen *pen);
    /// A disc whose body's x axis is along the unit vector `axis`.
    void (*circle)(void *context, carom_vec2 center, float radius, carom_vec2 axis, const carom_pen *pen);
    /// The hull of two circles, whose radii may be zero.
    void (*capsule)(void *context, carom_vec2 a, float radius_a, carom_vec2 b, float radius_b, const carom_pen *pen);
    /// Convex and anticlockwise, with three points or more, and grown by `radius`. One with very many comes in pieces.
    void (*polygon)(void *context, const carom_vec2 *points, int32_t count, float radius, const carom_pen *pen);
    /// As for carom_arc(), with a positive sweep.
    void (*arc)(void *context, carom_vec2 center, float radius, float start_angle, float sweep, float thickness,
                const carom_pen *pen);
} carom_draw_def;

/// Fills the first `size` bytes of a definition with the defaults. For bindings; C callers use carom_draw_defaults().
/// Threads: any.
CAROM_API void carom_draw_def_init(carom_draw_def *def, size_t size);

/// The default definition, which has no callbacks. Threads: any.
static inline carom_draw_def carom_draw_defaults(void) {
    carom_draw_def def;
    carom_draw_def_init(&def, sizeof def);
    return def;
}

/// Calls the definition's callbacks, on this thread. Never allocates. A figure with neither its own callback nor `line`
/// is left out. Threads: shared.
CAROM_API carom_status carom_world_draw(const carom_world *world, const carom_draw_def *def);

#endif
