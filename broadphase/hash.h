// An editable spatial hash with levels and no size to tune. Everything it does, the order of visits included, follows
// from the history of operations alone. Queries never write, and their visitors must not edit. Stored boxes lie within
// 4e9 of the origin, and touching counts as overlapping.
#pragma once
#include "base/array.h"
#include "base/cpu.h"
#include "broadphase/level.h"

// Returns false to stop the query.
typedef bool box_visitor(void *context, uint32_t id);
// Returns the new greatest fraction, or a negative number to stop the cast.
typedef float cast_visitor(void *context, uint32_t id);
typedef void cell_visitor(void *context, aabb cell, uint32_t level);

// A box whose centre moves from `origin` to `origin + max_fraction * delta`. A ray has zero extent.
typedef struct box_cast {
    vec2 origin, delta, half_extent;
    float max_fraction;
} box_cast;

enum { MOST_BUNDLED_RAYS = 64, MOST_CROSSINGS = 128 };

// A ray of a bundle enters a box, no sooner than this fraction.
typedef struct ray_crossing {
    uint32_t ray, id;
    float fraction;
} ray_crossing;

// Rays that are cast together. The visitor may lower their greatest fractions.
typedef struct ray_bundle {
    const box_cast *rays; // with no extent
    uint32_t count;
    void (*visit)(void *context, const ray_crossing *crossings, uint32_t count);
    void *context;
} ray_bundle;

enum { MOST_HASH_LEVELS = 12 };

typedef struct hash_entry {
    aabb box;                // first, so that an entry can be gathered as a box
    uint32_t next, previous; // in its bucket; `next` also links the free entries
    uint32_t id, level;
} hash_entry;

// See chart.h. A zeroed one takes no level.
typedef struct hash_chart {
    aabb bounds;                   // of the boxes that it has taken
    double scale;                  // from a coordinate to blocks, in fixed point
    float block;                   // the side of one
    uint32_t rows, words_to_a_row; // powers of two
    uint32_t levels;               // a bit for each that it takes
} hash_chart;

typedef ARRAY(uint64_t) stamp_array;

// A zeroed hash is empty.
typedef struct spatial_hash {
    // The owner sets these three, and a copy leaves them alone. With a clock from crm_first_stamp, in every hash that
    // it is copied to or from, a copy moves only the pages that differ.
    instruction_set isa;
    float search_size; // of a typical box that is searched for, or zero
    uint64_t clock;
    ARRAY(hash_entry) entries;
    index_array buckets;                     // the chart's words, and then each bucket's first entry
    stamp_array entry_stamps, bucket_stamps; // by page
    uint64_t latest_stamp;
    uint32_t count;
    uint32_t first_free;    // meaningful while there are more entries than `count`
    uint32_t planned_count; // the count when the levels were last planned
    uint32_t insertions;    // since then
    uint32_t occupied;      // a bit for each level that has a box
    uint32_t level_count;
    hash_chart chart;
    cell_level levels[MOST_HASH_LEVELS];
} spatial_hash;

// Makes room for `total` entries. Only the two reserving calls allocate.
bool crm_hash_reserve(spatial_hash *hash, heap *memory, uint32_t total);
void crm_hash_release(spatial_hash *hash, heap *memory);

// Edits take amortised constant time. An entry stays the same until it is removed.
uint32_t crm_hash_insert(spatial_hash *hash, aabb box, uint32_t id);
void crm_hash_remove(spatial_hash *hash, uint32_t entry);
// Returns its entry, which may be another.
uint32_t crm_hash_move(spatial_hash *hash, uint32_t entry, aabb box);
// Removes every entry, and keeps the levels for a similar set to come.
void crm_hash_clear(spatial_hash *hash);
aabb crm_hash_box(const spatial_hash *hash, uint32_t entry);
uint32_t crm_hash_count(const spatial_hash *hash);

// Visits each id whose box overlaps `box`, once. False if the visitor stopped it.
bool crm_hash_query(const spatial_hash *hash, aabb box, box_visitor *visit, void *context);
// Visits each id whose box is crossed, or missed by a float's rounding, once and roughly from near to far. It lowers
// the cast's greatest fraction as the visitor does, and does nothing if that is negative.
void crm_hash_cast(const spatial_hash *hash, box_cast *cast, cast_visitor *visit, void *context);
// The same for many rays, and faster where boxes are dense. A crossing may be visited twice, or after its ray has been
// cut short of it.
void crm_hash_cast_bundle(const spatial_hash *hash, const ray_bundle *bundle);
// Visits the occupied cells in view.
void crm_hash_cells(const spatial_hash *hash, aabb view, cell_visitor *visit, void *context);

// Reserving leaves `to` working and unchanged, with all the room that `from` has. The copy then cannot fail, and never
// shrinks the capacity.
bool crm_hash_reserve_copy(spatial_hash *to, heap *memory, const spatial_hash *from);
void crm_hash_copy(spatial_hash *to, const spatial_hash *from);
// The most bytes that a copy moves.
size_t crm_hash_size(const spatial_hash *hash);
