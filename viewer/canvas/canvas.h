// Smooth-edged shapes and text, batched into triangles.
//
// Everything is drawn in the current space: the world's (y up, seen through the camera), the screen's (points from the
// top left, y down), or a frame pushed within either. Widths, radii and text sizes are in that space's units. Later
// calls paint over earlier ones, and whatever is out of view is dropped early.
#pragma once
#include "viewer/palette.h"

typedef struct canvas canvas;

// Spaces

// Both drop any pushed frames.
void canvas_use_world(canvas *target);
void canvas_use_screen(canvas *target);
// Draws in a frame at `pose`, magnified by `scale`, until the matching pop. They nest eight deep.
void canvas_push(canvas *target, carom_pose pose, float scale);
void canvas_pop(canvas *target);

// In points, which on a high-DPI display are larger than pixels.
vec2 canvas_size(const canvas *target);
// The length of one point in the current space: multiply by it for a width that does not change with the zoom.
float canvas_point(const canvas *target);
// The part of the world that is in view.
carom_aabb canvas_view(const canvas *target);
// Where a point of the current space is on the screen.
vec2 canvas_to_screen(const canvas *target, vec2 point);

// Paint

// While on, colours add their light to what is beneath rather than cover it.
void canvas_set_additive(canvas *target, bool additive);
// Until canvas_end_gradient, shapes and strokes run from their own colour at `from` to `end` at `to`. It is worked out
// at their corners, so it should span them.
void canvas_begin_gradient(canvas *target, vec2 from, vec2 to, color end);
void canvas_end_gradient(canvas *target);

// Filled shapes. Points may wind either way.

void canvas_circle(canvas *target, vec2 center, float radius, color fill);
void canvas_capsule(canvas *target, vec2 a, vec2 b, float radius, color fill);
// The hull of two circles.
void canvas_taper(canvas *target, vec2 a, float radius_a, vec2 b, float radius_b, color fill);
// Its corners are rounded within the box.
void canvas_box(canvas *target, carom_aabb box, float corner_radius, color fill);
// Grown by `radius` all round.
void canvas_convex(canvas *target, const vec2 *points, int32_t count, float radius, color fill);
// Any outline that does not cross itself.
void canvas_polygon(canvas *target, const vec2 *points, int32_t count, color fill);

// Until it is set back to a width of 0, each filled shape but canvas_polygon gets a border just inside its edge.
void canvas_set_border(canvas *target, float width, color border);

// Strokes. One thinner than a pixel is drawn fainter instead.

// With square ends.
void canvas_line(canvas *target, vec2 a, vec2 b, float width, color ink);
// With round ends, unless it is closed.
void canvas_stroke(canvas *target, const vec2 *points, int32_t count, bool closed, float width, color ink);
void canvas_ring(canvas *target, vec2 center, float radius, float width, color ink);
// With round ends. A positive sweep runs from +x toward +y.
void canvas_arc(canvas *target, vec2 center, float radius, float start, float sweep, float width, color ink);

// Light

// A disc that runs from `inner` at `focus`, which lies within it, to `outer` at its edge.
void canvas_radial(canvas *target, vec2 center, float radius, vec2 focus, color inner, color outer);
// A soft spot that fades to nothing at `radius`. It adds light.
void canvas_glow(canvas *target, vec2 center, float radius, color light);
// The same spot, covering what is beneath.
void canvas_shadow(canvas *target, vec2 center, float radius, color shade);

// Text

typedef enum text_face { FACE_PLAIN, FACE_BOLD, FACE_MONO, FACE_MONO_BOLD, FACE_COUNT } text_face;
typedef enum text_align { ALIGN_LEFT, ALIGN_CENTER, ALIGN_RIGHT } text_align;

typedef struct text_style {
    float size; // of the em; capitals are about 0.73 of it
    color ink;
    text_face face;
    text_align align;
    float spacing; // added between letters, in ems
} text_style;

// One line of UTF-8, with the middle of its capitals at the height of `at`. It turns with a pushed frame, and otherwise
// sits on whole pixels. Returns its width.
float canvas_text(canvas *target, vec2 at, text_style style, const char *text);
float canvas_text_width(canvas *target, text_style style, const char *text);

// canvas_text with a format, for up to 255 bytes.
#ifdef __GNUC__
__attribute__((format(printf, 4, 5)))
#endif
float canvas_print(canvas *target, vec2 at, text_style style, const char *format, ...);
