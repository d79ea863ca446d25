// Fields act on bodies a batch at a time, so that a field is looked up once for many, and its law worked out in
// vectors.
#pragma once
#include "physics/fields/fields.h"
#include "physics/motion/motion.h"

// A bit for each member of a batch.
typedef uint32_t member_set;

enum { BATCH_MEMBERS = 32 };

#define FOR_EACH_MEMBER(set, member)                                                                                   \
    for (uint32_t left_ = (set), (member) = 0; left_ && ((member) = lowest_bit(left_), true); left_ &= left_ - 1)

typedef float column[BATCH_MEMBERS];

typedef struct vec2_column {
    column x, y;
} vec2_column;

// What the field in hand does to each member whose shapes had to be measured.
typedef struct cover_columns {
    column share;       // of its area that is covered
    column area;        // that is covered
    vec2_column moment; // of that area, about its centre of mass
    column form_drag;   // per length
} cover_columns;

typedef struct field_cover {
    member_set covered;   // in whole or in part
    member_set measured;  // those of them that are in `columns`. The rest are covered whole, by no fluid or form drag.
    member_set surfacing; // those of them that break its surface
    cover_columns columns;
} field_cover;

// Sums over the fields that cover each member.
typedef struct field_sums {
    vec2_column gravity;
    column replaced;              // the share of it that does not feel the world's gravity
    column drag, spin_drag;       // per second
    column form_drag;             // per length
    column form_rate;             // per second: what form drag is of `drag`, at the present speed
    vec2_column flow;             // the flows, each times its drag
    column displaced;             // mass of fluid
    vec2_column displaced_moment; // about its centre of mass
    column surface_density;       // of the fluids whose surface it breaks
} field_sums;

// What a member's fields and its own force come to.
typedef struct field_pushes {
    vec2_column force;
    column torque;
    column linear_mobility, angular_mobility;
    column linear_rate, angular_rate; // see drag_note
} field_pushes;

// Kernels read whole vectors, so a batch starts out zeroed, and what lies beyond `count` is stale but sound.
typedef struct field_batch {
    const carom_world *world;
    float dt;
    uint32_t count;
    uint32_t rows[BATCH_MEMBERS];
    double center_x[BATCH_MEMBERS], center_y[BATCH_MEMBERS]; // halfway through the step
    aabb boxes[BATCH_MEMBERS];                               // hold their solid parts then
    uint64_t common_categories[BATCH_MEMBERS];               // that all of a member's solid shapes have
    column gravity_scale, linear_damping, angular_damping;
    column waterline; // its length, for those that break a surface
    field_cover cover;
    field_sums sums;
    field_pushes pushes;
} field_batch;

// Where the boxes of some members lie. Any in doubt is near and not inside.
typedef struct placement {
    member_set near, inside;
} placement;

typedef struct field_kernels {
    // The greatest stray_of in some rows.
    float (*most_stray)(const world_state *state, row_range rows, float dt);
    placement (*place)(const field_batch *batch, member_set members, const field_record *field);
    // Adds the field to the sums, by the batch's `cover`.
    void (*add)(field_batch *batch, const field_record *field);
    // Turns the sums into pushes.
    void (*push)(field_batch *batch, member_set members);
} field_kernels;

DECLARE_KERNELS(field_kernels, crm_field_kernels);

// How far a body's parts may be out of their boxes halfway through the step.
static inline float stray_of(const world_state *state, uint32_t row, float dt) {
    const body_row velocity = state->velocities.items[row];
    return 0.5F * dt * (fabsf(velocity.linear.x) + fabsf(velocity.linear.y)) +
           swing_of(0.5F * dt * velocity.angular, state->inverse_masses.items[row].spare);
}

// What applying fields has come to.
typedef struct field_report {
    uint32_t work;
    bool adds_mass; // some constrained body's mobility is not whole
} field_report;

// Adds the force of the fields to some awake dynamic bodies, and sets the mobilities of the constrained ones.
field_report crm_push_by_fields(step *now, const uint32_t *rows, uint32_t count);
