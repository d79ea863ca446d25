// The walk of a cast across a level, in strips of cells. It is in the level's fixed point but held in doubles, so that
// a path of 1e30 neither overflows nor blurs.
#pragma once
#include "broadphase/cells.h"
#include "broadphase/hash.h"

// One axis of a cast, as a level sees it.
typedef struct walk_axis {
    double origin, delta;
    double half;      // the extent, widened by more than the fixed point and the doubles can be out
    double reach;     // of the level's boxes
    double low, high; // the corners of the boxes that the path may meet lie between these
    bool clipped;     // by the level's bounds
} walk_axis;

// Strips lie across the axis on which the path passes more cells: `along`, which is 0 for x and 1 for y.
typedef struct strip_walk {
    uint32_t along;
    int32_t step;        // from one strip to the next, in cells
    uint64_t next;       // the lowest cell of the next strip
    int64_t cells_left;  // along the path
    double speed;        // how far along the path goes for a fraction of 1
    double travel;       // from the origin to the middle of the centres that can meet the next strip's boxes
    double radius;       // half the range of those centres
    double slope;        // across, for each unit of travel
    double below, above; // the range of corners across, before the slope is added
    double floor, ceiling;
} strip_walk;

typedef struct strip {
    cell_span along, across;
} strip;

FORCE_INLINE walk_axis view_axis(float origin, float delta, float half, float max_fraction, double scale, float reach,
                                 float low, float high) {
    walk_axis axis = {.origin = (double)origin * scale, .delta = (double)delta * scale};
    axis.half = (double)half * scale + CELL_UNIT * (CELL_MARGIN - 1) + fabs(axis.origin) * (4 * DBL_EPSILON);
    axis.reach = safe_reach(reach) * scale;
    double end = axis.origin + axis.delta * (double)max_fraction;
    double least = min_double(axis.origin, end) - axis.half - axis.reach;
    double most = max_double(axis.origin, end) + axis.half;
    axis.low = max_double(least, (double)low * scale);
    axis.high = min_double(most, (double)high * scale);
    axis.clipped = (least < axis.low) | (most > axis.high);
    return axis;
}

// Leaves out the stretches in which the path is beside the level.
static inline void clip_along(walk_axis *along, const walk_axis *across) {
    double run = along->delta / across->delta;
    double at_floor = along->origin + (across->low - across->half - across->origin) * run;
    double at_ceiling = along->origin + (across->high + across->reach + across->half - across->origin) * run;
    along->low = max_double(along->low, min_double(at_floor, at_ceiling) - along->half - along->reach);
    along->high = min_double(along->high, max_double(at_floor, at_ceiling) + along->half);
}

// Strips are `width` cells along the path. False when the path misses the level.
FORCE_INLINE bool start_walk(strip_walk *walk, const box_cast *cast, const cell_level *level, uint32_t width) {
    const box_spread *boxes = &level->spread;
    walk_axis axes[2];
    axes[0] = view_axis(cast->origin.x, cast->delta.x, cast->half_extent.x, cast->max_fraction, level->scale.x,
                        boxes->reach.x, boxes->bounds.min.x, boxes->bounds.max.x);
    axes[1] = view_axis(cast->origin.y, cast->delta.y, cast->half_extent.y, cast->max_fraction, level->scale.y,
                        boxes->reach.y, boxes->bounds.min.y, boxes->bounds.max.y);
    walk->along = fabs(axes[1].delta) > fabs(axes[0].delta);
    walk_axis *along = &axes[walk->along];
    const walk_axis *across = &axes[1 - walk->along];
    if (across->clipped && across->delta != 0) clip_along(along, across);
    if (!(along->low <= along->high && across->low <= across->high)) return false;

    const uint64_t ends[2] = {cell_holding(along->low), cell_holding(along->high) - (width - 1)};
    bool backward = copysign(1, along->delta) < 0;
    walk->step = (int32_t)width * (1 - 2 * backward);
    walk->next = ends[backward];
    walk->cells_left = (int64_t)(ends[1] + width - ends[0]);
    walk->speed = fabs(along->delta);
    double middle = 0.5 * (width * CELL_UNIT + along->reach);
    walk->travel = (cell_position(walk->next) * CELL_UNIT + middle - along->origin) * copysign(1, along->delta);
    walk->radius = middle + along->half;
    walk->slope = across->delta / max_double(walk->speed, DBL_MIN);
    double spread = fabs(walk->slope) * walk->radius + across->half;
    walk->below = across->origin - spread - across->reach;
    walk->above = across->origin + spread;
    walk->floor = across->low;
    walk->ceiling = across->high;
    return true;
}

FORCE_INLINE cell_range strip_cells(const strip_walk *walk, strip cells) {
    const cell_span spans[2] = {cells.along, cells.across};
    return (cell_range){spans[walk->along], spans[1 - walk->along]};
}

FORCE_INLINE uint64_t cell_across(const strip_walk *walk, double position) {
    return cell_holding(min_double(max_double(position, walk->floor), walk->ceiling));
}

FORCE_INLINE bool walk_goes_on(const strip_walk *walk, double max_fraction) {
    return (walk->cells_left > 0) & (max_fraction >= 0) & (walk->travel - walk->radius <= walk->speed * max_fraction);
}

FORCE_INLINE void pass_strips(strip_walk *walk, uint32_t width, int64_t count) {
    walk->next += (uint64_t)(walk->step * count);
    walk->travel += (double)(count * width) * CELL_UNIT;
    walk->cells_left -= count * width;
}

// No box of the next strip, or of a later one, is met before this.
static inline double fraction_at_strip(const strip_walk *walk) {
    return (walk->travel - walk->radius) / max_double(walk->speed, DBL_MIN);
}

// Passes the strips whose boxes can be met only before a fraction, which may be infinite.
static inline void pass_strips_before(strip_walk *walk, uint32_t width, double fraction) {
    const double room = max_double(walk->speed, DBL_MIN) * fraction - (walk->travel + walk->radius);
    const double cells = min_double(room * (1 / CELL_UNIT), (double)walk->cells_left);
    if (cells > 0) pass_strips(walk, width, (int64_t)cells / width + 1);
}

// The cells of the next strip along the path, by as many across as it may touch there.
FORCE_INLINE strip take_strip(strip_walk *walk, uint32_t width) {
    const double aside = walk->slope * walk->travel;
    const strip cells = {{walk->next, walk->next + (width - 1)},
                         {cell_across(walk, walk->below + aside), cell_across(walk, walk->above + aside)}};
    pass_strips(walk, width, 1);
    return cells;
}

// Ends the walk with all of the level from a strip on.
static inline strip take_rest(strip_walk *walk, strip from) {
    const cell_span all = {0, 2 * CELL_ZERO};
    walk->cells_left = 0;
    return (strip){walk->step < 0 ? (cell_span){all.first, from.along.last} : (cell_span){from.along.first, all.last},
                   all};
}
