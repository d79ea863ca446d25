// The pairs of a part, for the replay. Finding them takes a search of the hashes, or a walk down its chain. A part that
// is replayed needs them again and again, so the latest lists are kept until the replay ends.
#pragma once
#include "base/math.h"

typedef struct paired_part {
    uint32_t part;
    uint32_t pair; // of their first lobe
} paired_part;

// A list, until the next is asked for. It is incomplete when memory runs out.
typedef struct neighbour_list {
    const paired_part *begin, *end;
} neighbour_list;

// Where a part's list is among the scratch's `neighbours`.
typedef struct neighbourhood {
    uint32_t part;
    uint32_t first, count;
} neighbourhood;

// A part has one place that its list can be kept in. A search starts afresh once so many neighbours are kept.
enum { NEIGHBOURHOODS = 64, KEPT_NEIGHBOURS = 192 };

typedef struct step step;

// Call it before a replay.
void crm_forget_neighbours(step *now);

// Those of an awake part whose boxes overlap `box`, and maybe others. Where either is buried, dynamic ones are left
// out.
neighbour_list crm_neighbours_in(step *now, uint32_t index, aabb box);

// Gives it a larger box, makes the pairs that this brings, and lists all. The new ones come last among the awake pairs.
neighbour_list crm_outgrow_box(step *now, uint32_t index, aabb box);
