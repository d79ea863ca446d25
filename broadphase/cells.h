// From coordinates to cells, and from cells to buckets. Cells are found in doubles and numbered in 64 bits, so the
// smallest cell at the farthest coordinate is still exact.
#pragma once
#include "base/compiler.h"
#include "broadphase/level.h"

// In metres. Coordinates stay within a quarter of the largest cell, so a fixed-point cell number stays below 2^61.
#define SMALLEST_CELL 0x1p-14F
#define LARGEST_CELL 0x1p34F

// A cell is this much larger than its limit, which covers the rounding of a box's size and of the fixed point.
#define CELL_MARGIN 1.001

enum {
    CELL_FRACTION_BITS = 12,
    // Beyond this, 32 bits of the golden ratio no longer keep rows apart.
    MOST_WALKED_ROWS = 1 << 14,
};
#define CELL_UNIT ((double)(1U << CELL_FRACTION_BITS))
#define CELL_ZERO (UINT64_C(1) << (62U - CELL_FRACTION_BITS))

// Overlaps no finite box, and changes no union.
#define NO_BOX ((aabb){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}})
#define NO_SPREAD ((box_spread){NO_BOX, {0, 0}})

// Both ends are included.
typedef struct cell_span {
    uint64_t first, last;
} cell_span;

typedef struct cell_range {
    cell_span columns, rows;
} cell_range;

static inline double min_double(double a, double b) { return a < b ? a : b; }
static inline double max_double(double a, double b) { return a > b ? a : b; }
static inline vec2 max_vec2(vec2 a, vec2 b) { return (vec2){max_float(a.x, b.x), max_float(a.y, b.y)}; }
static inline vec2 box_size(aabb box) { return sub(box.max, box.min); }
static inline bool is_box(aabb box) { return (box.min.x <= box.max.x) & (box.min.y <= box.max.y); }

static inline aabb box_intersection(aabb a, aabb b) {
    return (aabb){max_vec2(a.min, b.min), {min_float(a.max.x, b.max.x), min_float(a.max.y, b.max.y)}};
}

static inline box_spread spread_of(aabb box) { return (box_spread){box, box_size(box)}; }

static inline box_spread join_spreads(box_spread a, box_spread b) {
    return (box_spread){aabb_union(a.bounds, b.bounds), max_vec2(a.reach, b.reach)};
}

// A level without boxes or buckets.
static inline cell_level make_level(vec2 limit) {
    limit =
        (vec2){clamp_float(limit.x, SMALLEST_CELL, LARGEST_CELL), clamp_float(limit.y, SMALLEST_CELL, LARGEST_CELL)};
    // A scale with a float's digits makes its product with a coordinate exact, whatever the rounding mode.
    dvec2 scale = widen((vec2){(float)(CELL_UNIT / CELL_MARGIN) / limit.x, (float)(CELL_UNIT / CELL_MARGIN) / limit.y});
    return (cell_level){.spread = NO_SPREAD, .limit = limit, .scale = scale};
}

static inline cell_level make_level_for_any_box(void) { return make_level((vec2){LARGEST_CELL, LARGEST_CELL}); }

static inline bool level_fits(const cell_level *level, vec2 size) {
    return (size.x <= level->limit.x) & (size.y <= level->limit.y);
}

// Gives the level the least power of two of buckets that is no fewer than `least`.
static inline void size_table(cell_level *level, uint32_t least) {
    uint32_t bits = least > 1 ? 1 + highest_bit(least - 1) : 0;
    level->size = 1U << bits;
    level->shift = min_index(32 - bits, 31);
}

// A position is a coordinate times a level's scale.
static inline uint64_t cell_holding(double position) {
    return ((uint64_t)(int64_t)position + (CELL_ZERO << CELL_FRACTION_BITS)) >> CELL_FRACTION_BITS;
}

static inline uint64_t cell_at(double coordinate, double scale) { return cell_holding(coordinate * scale); }

// Where a cell starts, in cells from the origin.
static inline double cell_position(uint64_t cell) { return (double)((int64_t)cell - (int64_t)CELL_ZERO); }

static inline uint64_t column_at(const cell_level *level, float x) { return cell_at((double)x, level->scale.x); }
static inline uint64_t row_at(const cell_level *level, float y) { return cell_at((double)y, level->scale.y); }
static inline uint64_t span_length(cell_span span) { return span.last - span.first + 1; }
static inline bool span_holds(cell_span span, uint64_t cell) { return cell - span.first <= span.last - span.first; }

// The cells of a row take consecutive buckets. Rows start a golden fraction of the table apart, which spreads any
// number of them evenly. The result is counted from the level's first bucket.
static inline uint32_t bucket_at(const cell_level *level, uint64_t column, uint64_t row) {
    return (((uint32_t)row * 0x9E3779B9U >> level->shift) + (uint32_t)column) & (level->size - 1);
}

static inline uint32_t bucket_of(const cell_level *level, aabb box) {
    return level->first + bucket_at(level, column_at(level, box.min.x), row_at(level, box.min.y));
}

// A reach as a bound: the subtraction that measured it may have rounded down.
static inline double safe_reach(float reach) { return (double)(reach * (1 + 2 * FLT_EPSILON)); }

// The cells whose boxes may overlap `box`, which lies within the level's bounds.
static inline cell_range cells_near(const cell_level *level, aabb box) {
    uint64_t column = cell_at((double)box.min.x - safe_reach(level->spread.reach.x), level->scale.x);
    uint64_t row = cell_at((double)box.min.y - safe_reach(level->spread.reach.y), level->scale.y);
    return (cell_range){{column, column_at(level, box.max.x)}, {row, row_at(level, box.max.y)}};
}

// True when no two cells of the range share a bucket: rows that are k apart start more than 1 / (2.7 k) of the table
// apart. Any other range is so large that reading every bucket instead costs little more.
static inline bool is_walkable(const cell_level *level, cell_range range) {
    uint64_t columns = span_length(range.columns) + 1;
    uint64_t rows_apart = range.rows.last - range.rows.first;
    return (columns <= level->size) & (rows_apart < MOST_WALKED_ROWS) & (3 * columns * rows_apart <= level->size);
}

// A range that has each bucket of a level, once.
static inline cell_range every_bucket(const cell_level *level) { return (cell_range){{0, level->size - 1}, {0, 0}}; }

// About how many columns and rows a search for a box of this size visits.
static inline dvec2 cells_across(const cell_level *level, vec2 size) {
    vec2 swept = add(size, level->spread.reach);
    return (dvec2){1 + (double)swept.x * level->scale.x * (1 / CELL_UNIT),
                   1 + (double)swept.y * level->scale.y * (1 / CELL_UNIT)};
}

// The cell that `box` belongs to.
static inline aabb cell_outline(const cell_level *level, aabb box) {
    dvec2 side = {CELL_UNIT / level->scale.x, CELL_UNIT / level->scale.y};
    dvec2 corner = {cell_position(column_at(level, box.min.x)) * side.x,
                    cell_position(row_at(level, box.min.y)) * side.y};
    return (aabb){narrow(corner), narrow((dvec2){corner.x + side.x, corner.y + side.y})};
}
