// Chooses the levels of a hash from the sizes of its boxes and from how densely they lie.
#pragma once
#include "broadphase/cells.h"

enum { MOST_PLANNED_LEVELS = 8 };

// The words of scratch that a plan needs: two for each box of its sample, which from 1,024 boxes on is at most half of
// them.
static inline uint32_t plan_scratch(uint32_t length) { return max_index(length, 2 * min_index(length, 1024)); }

typedef struct plan_request {
    const void *boxes; // `length` boxes, `stride` bytes apart; any that is NO_BOX is passed over
    uint32_t stride, length;
    uint32_t *scratch; // see plan_scratch

    // Costs are in searches of a level whose cells are nearly empty.
    double mate_cost;    // what each further box in a cell adds to a search
    double level_cost;   // what one more level costs each box
    double wanted_mates; // cells grow until a box shares its cell with this many
    float least_cell;    // and to this side, while they hold only a few
    float headroom;      // a cell fits this many times its largest box
    double search_width; // a search is as wide as this many of the spaces between boxes
} plan_request;

// Writes levels without boxes or buckets, the smallest cells first, and returns how many. Each box fits one at least.
uint32_t crm_plan_levels(const plan_request *request, cell_level *levels);
