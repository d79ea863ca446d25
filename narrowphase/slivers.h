// Points inside an outline, for its triangles to end at. Without them, deep ground under a fine surface is all slivers,
// whose boxes overlap one another and much of the air above.
#pragma once
#include "narrowphase/mesh.h"

// Adds points while the mesh has room. `solid` tells for each half-edge whether the
// triangle on its left is inside. Fixed edges stay as they are, and the new edges are all inside.
void crm_shorten_slivers(mesh *net, const bool *solid, float least_depth);
