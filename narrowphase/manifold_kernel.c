// The vector kernels for manifolds, one for each class of pair.
#include "narrowphase/manifold_boxes.h"
#include "narrowphase/manifold_circles.h"
#include "narrowphase/manifold_polygons.h"

typedef void batch_function(const piece_pair *pairs, manifold *manifolds);

// A last, short batch overlaps the one before it. Where there is none, it is filled with copies.
FORCE_INLINE void in_batches(batch_function *batch, const piece_pair *pairs, uint32_t count, manifold *manifolds) {
    if (count >= LANES) {
        for (uint32_t first = 0; first < count; first += LANES) {
            uint32_t start = min_index(first, count - LANES);
            batch(pairs + start, manifolds + start);
        }
    } else if (count > 0) {
        piece_pair filled[LANES];
        manifold results[LANES];
        for (uint32_t lane = 0; lane < LANES; lane++) filled[lane] = pairs[min_index(lane, count - 1)];
        batch(filled, results);
        for (uint32_t lane = 0; lane < count; lane++) manifolds[lane] = results[lane];
    }
}

static void collide_circles(const piece_pair *pairs, uint32_t count, manifold *manifolds) {
    in_batches(circles_batch, pairs, count, manifolds);
}

static void collide_box_circle(const piece_pair *pairs, uint32_t count, manifold *manifolds) {
    in_batches(box_circle_batch, pairs, count, manifolds);
}

static void collide_boxes(const piece_pair *pairs, uint32_t count, manifold *manifolds) {
    in_batches(boxes_batch, pairs, count, manifolds);
}

static void collide_polygon_circle(const piece_pair *pairs, uint32_t count, manifold *manifolds) {
    in_batches(polygon_circle_batch, pairs, count, manifolds);
}

static void collide_polygons(const piece_pair *pairs, uint32_t count, manifold *manifolds) {
    in_batches(polygons_batch, pairs, count, manifolds);
}

const manifold_kernels KERNEL(crm_manifold_kernels) = {{[PAIR_CIRCLES] = collide_circles,
                                                        [PAIR_BOX_CIRCLE] = collide_box_circle,
                                                        [PAIR_BOXES] = collide_boxes,
                                                        [PAIR_POLYGON_CIRCLE] = collide_polygon_circle,
                                                        [PAIR_POLYGON_BOX] = collide_polygons,
                                                        [PAIR_POLYGONS] = collide_polygons}};

#if LANES == 1
manifold crm_collide_circles(const piece_pair *pair) {
    manifold result;
    circles_batch(pair, &result);
    return result;
}

manifold crm_collide_box_circle(const piece_pair *pair) {
    manifold result;
    box_circle_batch(pair, &result);
    return result;
}

manifold crm_collide_boxes(const piece_pair *pair) {
    manifold result;
    boxes_batch(pair, &result);
    return result;
}

manifold crm_collide_polygon_circle(const piece_pair *pair) {
    manifold result;
    polygon_circle_batch(pair, &result);
    return result;
}

manifold crm_collide_polygons(const piece_pair *pair) {
    manifold result;
    polygons_batch(pair, &result);
    return result;
}
#endif
