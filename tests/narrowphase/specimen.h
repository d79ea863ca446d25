// Pieces for tests, each with a description of its own in double precision, and brute-force geometry on that.
#pragma once
#include "narrowphase/manifold.h"
#include "tests/support/random.h"

enum { MOST_CORNERS = 48 };

typedef enum specimen_form {
    FORM_CIRCLE,
    FORM_SEGMENT,
    FORM_CAPSULE,
    FORM_BOX,
    FORM_POLYGON,
    FORM_ROUNDED,
    FORM_MANY_SIDED,
    FORM_TAPER,
    FORM_ARC,
    FORM_COUNT
} specimen_form;

typedef struct specimen {
    piece_kind kind;
    uint32_t count;
    vec2 corners[MOST_CORNERS];
    float radii[MOST_CORNERS];
    float arc_radius, start_angle, sweep;
    piece_vertex vertices[MOST_CORNERS];
    transform at;
} specimen;

specimen circle_specimen(float radius);
specimen polygon_specimen(const vec2 *corners, uint32_t count, float radius);
specimen box_specimen(float half_width, float half_height, float radius);
specimen capsule_specimen(float half_length, float radius);
specimen taper_specimen(vec2 a, float radius_a, vec2 b, float radius_b);
specimen arc_specimen(float radius, float start_angle, float sweep, float rounding);
// About `size` from its origin to its surface, turned at random and placed within `size` of the frame's origin.
specimen random_specimen(random_source *random, specimen_form form, float size);

rotation turned_by(double angle);
specimen moved_to(specimen shape, float x, float y, float angle);
// These borrow from their arguments.
placed_piece placed(const specimen *shape);
piece_pair pair_of(const specimen *a, const specimen *b, float margin, float tolerance);

// The signed distance of a point from the surface.
double true_point_distance(const specimen *shape, dvec2 point);
// How far the shape extends along a direction.
double true_extent(const specimen *shape, dvec2 direction);
// How far b is above a along a direction.
double true_separation(const specimen *a, const specimen *b, dvec2 direction);
// The signed distance. With an arc, only its sign means anything once the cores meet.
double true_distance(const specimen *a, const specimen *b);
