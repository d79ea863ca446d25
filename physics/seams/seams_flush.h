// The commonest seam: a body that has not sunk in, at a corner where rectangles lie flush, as tiles do.
#pragma once
#include "physics/seams/seams_surround.h"

// Buries such a contact, whose normal points out of the part. False, with nothing changed, for any other.
bool crm_bury_flush_corner(surround *around, const placed_piece *visitor, float margin, manifold *contact);
