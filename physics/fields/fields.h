// What the rest of the world may do to force fields.
#pragma once
#include "physics/shapes/parts.h"

#define NO_BOX ((aabb){{FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX}})

// After every body has moved by minus `origin`.
void crm_shift_fields(carom_world *world, dvec2 origin);
// Folds the state of all fields into a digest.
uint64_t crm_digest_fields(const carom_world *world, uint64_t digest);

// Wakes the dynamic bodies that have a part which overlaps the box and passes the test.
typedef bool part_test(const carom_world *world, const part *subject, const void *context);
void crm_wake_parts(carom_world *world, aabb box, part_test *test, const void *context);

// An interval across a direction.
typedef struct shadow {
    float low, high;
} shadow;

#define NO_SHADOW ((shadow){FLT_MAX, -FLT_MAX})

// Widens a shadow to hold that of a part, in light along a unit direction.
static inline void add_shadow(const carom_world *world, const part *subject, const body_pose *pose, vec2 direction,
                              shadow *cast) {
    rotation view = {direction.x, direction.y};
    placed_piece placed = place_piece(world, subject, pose, pose->center);
    placed.at = (transform){unrotate(view, placed.at.position), rotation_between(view, placed.at.rotation)};
    aabb bounds = crm_piece_bounds(&placed);
    *cast = (shadow){min_float(cast->low, bounds.min.y), max_float(cast->high, bounds.max.y)};
}

static inline const field_record *field_at(const carom_world *world, uint32_t field) {
    return (const field_record *)world->state.fields.items + field;
}

static inline bool part_feels(const carom_world *world, const part *subject, uint64_t mask) {
    return !part_is_sensor(world, subject) && (traits_at(world, subject->traits)->category & mask);
}

// Whether it acts on a body that it covers whole by more than the body's mass.
static inline bool acts_by_shape(const field_effect *effect) {
    return effect->fluid_density > 0 || effect->form_drag > 0;
}

// One piece of a field's region, and where its origin is.
static inline piece region_piece(const carom_world *world, const field_record *field, uint32_t index, dvec2 *center) {
    static const piece_vertex none = {{0, 0}, {0, 0}};
    const field_piece *cut = (const field_piece *)world->state.field_pieces.items + field->first_piece + index;
    const piece_vertex *vertices = world->state.field_vertices.items;
    *center = displace(field->origin, cut->center);
    return (piece){cut->vertex_count ? vertices + field->first_vertex + cut->first_vertex : &none, cut->vertex_count,
                   cut->radius, (piece_kind)cut->kind};
}

// What a piece has within a region.
typedef struct coverage {
    float area;
    vec2 center; // of that area, in the frame that the piece is placed in
    bool whole;
} coverage;

// All of a convex piece. A segment counts for a sliver, so that a body made only of them has an area to share out.
coverage crm_whole_piece(const carom_world *world, const placed_piece *subject);
// The piece is convex, and placed in a frame whose origin is at `about`.
coverage crm_field_coverage(const carom_world *world, const field_record *field, const placed_piece *subject,
                            dvec2 about);

// A dynamic body at some moment. Only its solid shapes are measured.
typedef struct posed_body {
    const carom_world *world;
    uint32_t index;
    body_pose pose;
} posed_body;

// An area and its first moment, about a body's centre of mass.
typedef struct patch {
    float area;
    vec2 moment;
} patch;

typedef struct body_coverage {
    patch covered;
    bool breaks_surface;
    uint32_t parts; // that were measured
} body_coverage;

patch crm_whole_body(const posed_body *body);
body_coverage crm_body_coverage(const posed_body *body, const field_record *field);
// Of the shapes that feel a mask, across a unit direction.
float crm_body_width(const posed_body *body, uint64_t mask, vec2 direction);
// The longer side of its bounds.
float crm_body_length(const posed_body *body);
