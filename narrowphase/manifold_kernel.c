// The vector kernels for manifolds, one for each class of pair.
#include "narrowphase/manifold_boxes.h"
#include "narrowphase/manifold_circles.h"
#include "narrowphase/manifold_polygons.h"

typedef void batch_function(const wide_pair *pairs, wide_manifold *found);

FORCE_INLINE void in_batches(batch_function *batch, const wide_pair *pairs, uint32_t count, wide_manifold *manifolds) {
    for (uint32_t i = 0; i < count; i++) batch(&pairs[i], &manifolds[i]);
}

void KERNEL(crm_collide_lanes)(pair_class kind, const wide_pair *pairs, uint32_t count, wide_manifold *manifolds) {
    switch (kind) {
    case PAIR_CIRCLES: in_batches(circles_batch, pairs, count, manifolds); break;
    case PAIR_BOX_CIRCLE: in_batches(box_circle_batch, pairs, count, manifolds); break;
    case PAIR_BOXES: in_batches(boxes_batch, pairs, count, manifolds); break;
    case PAIR_POLYGON_CIRCLE: in_batches(polygon_circle_batch, pairs, count, manifolds); break;
    default: in_batches(polygons_batch, pairs, count, manifolds); break;
    }
}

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

const manifold_kernels KERNEL(crm_manifold_kernels) = {collide};

#if LANES == 1
FORCE_INLINE manifold alone(batch_function *batch, const piece_pair *pair) {
    wide_pair lanes;
    wide_manifold found;
    manifold result;
    write_pair(&lanes, 0, pair);
    batch(&lanes, &found);
    read_lane(&found, 0, &result, sizeof result);
    return result;
}

manifold crm_collide_circles(const piece_pair *pair) { return alone(circles_batch, pair); }
manifold crm_collide_box_circle(const piece_pair *pair) { return alone(box_circle_batch, pair); }
manifold crm_collide_boxes(const piece_pair *pair) { return alone(boxes_batch, pair); }
manifold crm_collide_polygon_circle(const piece_pair *pair) { return alone(polygon_circle_batch, pair); }
manifold crm_collide_polygons(const piece_pair *pair) { return alone(polygons_batch, pair); }
#endif
