// Parts that abut act as one surface: those of all static bodies, those of one kinematic body, and those of one shape
// on a dynamic body.
//
// Adding a part only leaves hints in the flags of those that it touches. Each contact then looks at what is really
// there, so no hint needs undoing when a neighbour goes, or changes its filter.
#pragma once
#include "physics/shapes/parts.h"

// In length units: a gap or a step this small between two parts is taken for a seam. It is under SLOP, so a body
// lifted over such a step is not seen to move.
#define SEAM_WIDTH 0.002F

static inline float seam_width(const carom_world *world) { return SEAM_WIDTH * world->scale.unit; }
static inline uint8_t covered_flag(uint32_t face) { return (uint8_t)(4U << (face % 4)); }

// No neighbour touches a polygon within this distance of its origin, which is a share of the way to its first vertex.
// So the length of a wall needs no search, though other walls cover its ends.
static inline float open_radius_squared(const piece *shape, uint32_t openness) {
    return square((float)openness * (1.0F / WHOLLY_OPEN)) * length_squared(shape->vertices[0].point);
}

// Sets the hints on a part that has just entered a hash or changed, and on the neighbours that it touches. Whichever
// gains PART_ABUTS is given to crm_part_rejudge.
void crm_mark_seams(carom_world *world, uint32_t index);
// The same after its whole body has moved, which changes no seam within that.
void crm_mark_outer_seams(carom_world *world, uint32_t index);

// Corrects a manifold for a meeting in which either part abuts. A contact with an edge or a corner that lies buried in
// a neighbour takes the normal of the surface that is really there; or it loses its points and keeps its gap. Safe on
// many threads. It takes the poses of moving bodies from the meeting, so it is right at any moment of a step. One side
// of the meeting may be NO_INDEX, for a piece that is no part of the world. Returns whether the contact was buried.
bool crm_bury_seams(const carom_world *world, const part_meeting *meeting, manifold *contact);

// Whether a contact has exactly the normal of a face of a whole part, where no neighbour covers it. Most have, and need
// no correction on that part's account.
bool crm_is_on_open_face(const carom_world *world, const part *subject, transform at, const manifold *contact);

// Whether a pair's contacts need crm_bury_seams.
static inline bool is_at_a_seam(const carom_world *world, const part_pair *pair) {
    return (part_at(world, pair->a)->flags | part_at(world, pair->b)->flags) & PART_ABUTS;
}
