// What casts through the hash and through the grid share: the test of a box against the path, and the walk across a
// level in strips of cells. Both are in doubles, so that a path of 1e30 neither overflows nor blurs.
#pragma once
#include "broadphase/cells.h"
#include "broadphase/hash.h"

// Arrays are indexed by axis.
typedef struct cast_path {
    double origin[2], delta[2], half_extent[2];
    double low[2], high[2];       // the bounds of what is left of the path
    double right_side, left_side; // cross(delta, point) along its two flanks
    size_t corners[4];            // the offsets in a box of the y and x of its leftmost corner, then of its rightmost
    float max_fraction;
    cast_visitor *visit;
    void *context;
} cast_path;

// A box on the path, waiting for its turn.
typedef struct cast_candidate {
    aabb box;
    uint32_t id;
    double distance; // grows along the path
} cast_candidate;

enum {
    MOST_CAST_CANDIDATES = 32,
    // In cells along the path. A wider strip costs less a cell, but looks farther past a hit.
    STRIP_WIDTH = 3,
};

typedef struct cast_queue {
    cast_candidate items[MOST_CAST_CANDIDATES];
    uint32_t count;
} cast_queue;

// Strips lie across the axis on which the path passes more cells: `along`.
typedef struct strip_walk {
    uint32_t along;
    bool backward;
    uint64_t next;                // the first cell of the next strip
    int64_t cells_left;           // on the walking axis
    int64_t budget;               // how many more cells are worth walking before the rest is taken as one strip
    double start, end;            // the centre's range on the walking axis, within the level; start <= end
    double origin, offset, slope; // across = offset + slope (along - origin)
    double cell, behind, ahead;   // a box of the cell at p meets centres from p - behind to p + cell + ahead
    double below, above;          // a centre at q meets boxes with corners from q - below to q + above
    double floor, ceiling, across_scale;
} strip_walk;

typedef struct strip {
    cell_span along, across;
} strip;

static inline void shorten_path(cast_path *path, float max_fraction) {
    path->max_fraction = max_fraction;
    for (uint32_t axis = 0; axis < 2; axis++) {
        double end = path->origin[axis] + path->delta[axis] * (double)max_fraction;
        path->low[axis] = min_double(path->origin[axis], end) - path->half_extent[axis];
        path->high[axis] = max_double(path->origin[axis], end) + path->half_extent[axis];
    }
}

static inline void start_path(cast_path *path, box_cast cast, cast_visitor *visit, void *context) {
    dvec2 origin = widen(cast.origin);
    dvec2 delta = widen(cast.delta);
    dvec2 half = widen(cast.half_extent);
    double middle = delta.x * origin.y - delta.y * origin.x;
    double radius = fabs(delta.x) * half.y + fabs(delta.y) * half.x;
    size_t y = delta.x > 0 ? sizeof(vec2) : 0;
    size_t x = delta.y > 0 ? 0 : sizeof(vec2);
    *path = (cast_path){.origin = {origin.x, origin.y},
                        .delta = {delta.x, delta.y},
                        .half_extent = {half.x, half.y},
                        .right_side = middle - radius,
                        .left_side = middle + radius,
                        .corners = {y + sizeof(float), x, sizeof(vec2) - y + sizeof(float), sizeof(vec2) - x},
                        .visit = visit,
                        .context = context};
    shorten_path(path, cast.max_fraction);
}

static inline bool path_is_stopped(const cast_path *path) { return path->max_fraction < 0; }

// The path crosses a box that is both between its flanks and within its bounds.
static inline bool between_flanks(const cast_path *path, const aabb *box) {
    double sides[4];
    UNROLL for (uint32_t i = 0; i < 4; i++) {
        sides[i] = (double)*(const float *)((const char *)box + path->corners[i]);
    }
    double leftmost = path->delta[0] * sides[0] - path->delta[1] * sides[1];
    double rightmost = path->delta[0] * sides[2] - path->delta[1] * sides[3];
    return min_double(leftmost - path->right_side, path->left_side - rightmost) >= 0;
}

static inline bool within_path_bounds(const cast_path *path, aabb box) {
    return ((double)box.min.x <= path->high[0]) & ((double)box.max.x >= path->low[0]) &
           ((double)box.min.y <= path->high[1]) & ((double)box.max.y >= path->low[1]);
}

// Visits the queued boxes that are still on the path, the nearest first, and empties the queue.
static inline void visit_queue(cast_path *path, cast_queue *queue) {
    for (uint32_t i = 0; i < queue->count && !path_is_stopped(path); i++) {
        if (i > 0 && !within_path_bounds(path, queue->items[i].box)) continue;
        float fraction = path->visit(path->context, queue->items[i].id);
        shorten_path(path, min_float(fraction, path->max_fraction));
    }
    queue->count = 0;
}

// Queues a box that the path crosses.
static inline void queue_candidate(cast_path *path, cast_queue *queue, aabb box, uint32_t id) {
    dvec2 middle = widen(add(box.min, box.max));
    double distance = middle.x * path->delta[0] + middle.y * path->delta[1];
    uint32_t place = queue->count++;
    for (; place > 0 && queue->items[place - 1].distance > distance; place--)
        queue->items[place] = queue->items[place - 1];
    queue->items[place] = (cast_candidate){box, id, distance};
    if (queue->count == MOST_CAST_CANDIDATES) visit_queue(path, queue);
}

// False when the path misses the level.
static inline bool start_walk(strip_walk *walk, const cast_path *path, const cell_level *level) {
    const aabb bounds = level->spread.bounds;
    const double scale[2] = {level->scale.x, level->scale.y};
    const double low[2] = {(double)bounds.min.x, (double)bounds.min.y};
    const double high[2] = {(double)bounds.max.x, (double)bounds.max.y};
    const double reach[2] = {safe_reach(level->spread.reach.x), safe_reach(level->spread.reach.y)};
    const double cell[2] = {CELL_UNIT / scale[0], CELL_UNIT / scale[1]};
    uint32_t u = fabs(path->delta[1]) * scale[1] > fabs(path->delta[0]) * scale[0];
    uint32_t v = 1 - u;
    // Widened by more than the fixed point and the doubles can be out.
    double half_u = path->half_extent[u] + cell[u] * (CELL_MARGIN - 1);
    double half_v = path->half_extent[v] + cell[v] * (CELL_MARGIN - 1);

    double end = path->origin[u] + path->delta[u] * (double)path->max_fraction;
    *walk = (strip_walk){.along = u,
                         .backward = path->delta[u] < 0,
                         .budget = level->size,
                         .start = max_double(min_double(path->origin[u], end), low[u] - half_u),
                         .end = min_double(max_double(path->origin[u], end), high[u] + half_u),
                         .origin = path->origin[u],
                         .offset = path->origin[v],
                         .cell = cell[u],
                         .behind = half_u,
                         .ahead = half_u + reach[u],
                         .below = half_v + reach[v],
                         .above = half_v,
                         .floor = low[v],
                         .ceiling = high[v],
                         .across_scale = scale[v]};
    if (path->delta[v] != 0) {
        walk->slope = path->delta[v] / path->delta[u];
        double run = path->delta[u] / path->delta[v];
        double at_floor = walk->origin + (low[v] - half_v - walk->offset) * run;
        double at_ceiling = walk->origin + (high[v] + half_v - walk->offset) * run;
        walk->start = max_double(walk->start, min_double(at_floor, at_ceiling));
        walk->end = min_double(walk->end, max_double(at_floor, at_ceiling));
    }
    if (!(walk->start <= walk->end)) return false;

    uint64_t first = cell_at(min_double(max_double(walk->start - walk->ahead, low[u]), high[u]), scale[u]);
    uint64_t last = cell_at(min_double(max_double(walk->end + walk->behind, low[u]), high[u]), scale[u]);
    walk->next = walk->backward ? last : first;
    walk->cells_left = (int64_t)(last - first + 1);
    return true;
}

static inline cell_range strip_cells(const strip_walk *walk, strip cells) {
    return walk->along ? (cell_range){cells.across, cells.along} : (cell_range){cells.along, cells.across};
}

// The next few cells along the path, by as many across as it may touch there. A strip that is not walkable is the
// whole rest of the level. False when the path has ended.
FORCE_INLINE bool next_strip(strip_walk *walk, const cast_path *path, const cell_level *level, strip *found) {
    if (walk->cells_left <= 0 || path_is_stopped(path)) return false;
    uint64_t first = walk->backward ? walk->next - (STRIP_WIDTH - 1) : walk->next;
    double from = max_double(cell_position(first) * walk->cell - walk->behind, walk->start);
    double to = min_double(cell_position(first + STRIP_WIDTH) * walk->cell + walk->ahead, walk->end);
    if (walk->backward ? to < path->low[walk->along] : from > path->high[walk->along]) return false;

    double a = walk->offset + walk->slope * (from - walk->origin);
    double b = walk->offset + walk->slope * (to - walk->origin);
    double low = min_double(max_double(min_double(a, b) - walk->below, walk->floor), walk->ceiling);
    double high = min_double(max_double(max_double(a, b) + walk->above, walk->floor), walk->ceiling);
    *found = (strip){{first, first + (STRIP_WIDTH - 1)},
                     {cell_at(low, walk->across_scale), cell_at(high, walk->across_scale)}};
    walk->budget -= STRIP_WIDTH * (int64_t)span_length(found->across);
    if (walk->budget < 0 || !is_walkable(level, strip_cells(walk, *found))) {
        const cell_span all = {0, 2 * CELL_ZERO};
        *found = (strip){walk->backward ? (cell_span){all.first, walk->next} : (cell_span){walk->next, all.last}, all};
        walk->cells_left = 0;
    }
    walk->next = walk->backward ? walk->next - STRIP_WIDTH : walk->next + STRIP_WIDTH;
    walk->cells_left -= STRIP_WIDTH;
    return true;
}

static inline bool in_strip(const strip_walk *walk, strip cells, const cell_level *level, aabb box) {
    return span_holds(cells.along, walk->along ? row_at(level, box.min.y) : column_at(level, box.min.x));
}
