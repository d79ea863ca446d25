// Parts that abut act as one surface: those of one shape, and those of all static bodies.
#pragma once
#include "physics/parts.h"

// Sets PART_ABUTS on a part that has just entered a hash or moved, and on the neighbours that it touches. A neighbour
// that gains the flag is given to crm_part_rejudge.
void crm_mark_seams(carom_world *world, uint32_t index);

// Corrects a manifold for a meeting in which either part abuts. A contact with an edge or a corner that lies buried in
// a neighbour loses its points, or takes the normal of the surface. Safe on many threads. It takes the poses of moving
// bodies from the meeting, so it is right at any moment of a step.
void crm_bury_seams(const carom_world *world, const part_meeting *meeting, manifold *contact);
