// A ball or the end of a capsule past a gentle joint of a chain, which is the commonest ghost. The next edge alone
// decides it, in closed form.
#pragma once
#include "narrowphase/manifold.h"
#include "physics/shapes/parts.h"

// Corrects a visitor's contact with the end of an edge, whose normal points out of the edge. False, with nothing
// changed, if this is no such ghost.
bool crm_bury_in_chain(const carom_world *world, uint32_t index, const placed_piece *edge, const placed_piece *visitor,
                       float margin, manifold *contact);
