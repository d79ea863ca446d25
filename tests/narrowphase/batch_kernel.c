#include "narrowphase/wide_manifold.h"
#include "tests/narrowphase/batch.h"

static void collide(pair_class kind, const piece_pair *pairs, uint32_t count, manifold *manifolds) {
    for (uint32_t first = 0; first < count; first += LANES) {
        wide_pair lanes;
        wide_manifold found;
        for (uint32_t lane = 0; lane < LANES; lane++)
            write_pair(&lanes, lane, &pairs[min_index(first + lane, count - 1)]);
        KERNEL(crm_collide_lanes)(kind, &lanes, 1, &found);
        for (uint32_t lane = 0; lane < LANES && first + lane < count; lane++)
            read_lane(&found, lane, &manifolds[first + lane], sizeof *manifolds);
    }
}

const batch_kernels KERNEL(batch) = {collide};
