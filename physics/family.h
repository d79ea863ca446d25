// A world, its clones and their snapshots share a family, which lives as long as any of them. It is how a snapshot
// knows its worlds, and what keeps their stores' stamps apart.
#pragma once
#include "base/pool.h"
#include <carom/world.h>

typedef struct world_family {
    shared_counter members, authors;
} world_family;

// A world for a checked definition, with no ground yet. It joins `family`, or founds one if that is NULL.
// NULL when memory runs out.
carom_world *crm_make_world(const carom_world_def *def, world_family *family);

void crm_leave_family(world_family *family, carom_allocator allocator);
