// The boxes that move: sorted into cells by a rebuild, with a tail for those added or moved since. Queries behave as
// those of hash.h, and nothing depends on the instruction set or the threads.
#pragma once
#include "base/cpu.h"
#include "base/pool.h"
#include "broadphase/hash.h"

// The bit of a tag that exempts a proxy from the crowd cap.
enum { TAG_NEVER_CAPPED = 1 << 30 };

typedef struct id_pair {
    uint32_t a, b;
} id_pair;

// Called with batches from a stack buffer, from several threads at once.
typedef void pair_sink(void *context, const id_pair *pairs, uint32_t count);

enum { MOST_GRID_LEVELS = 9 };

typedef struct proxy_label {
    uint32_t id, tag;
} proxy_label;

// A zeroed grid is empty. Its owner may read the first four fields.
typedef struct moving_grid {
    instruction_set isa; // set by the owner; a copy leaves it alone
    uint32_t count;
    ARRAY(aabb) boxes;         // by proxy
    ARRAY(proxy_label) labels; // by proxy

    index_array places; // by proxy: see slots.h
    uint32_t capacity;

    // A slot is a place in the sorted order: by level, then bucket, then proxy.
    ARRAY(float) edges[4]; // by slot: the sides of its box
    index_array proxies;   // by slot
    index_array starts;    // by bucket, and one more: its first slot
    spatial_hash tail;

    uint64_t planned_mates; // pairs of proxies that shared a bucket when the levels were last planned
    uint32_t planned_count; // the count then
    uint32_t rebuilds;      // since then
    uint32_t plan_life;     // the most rebuilds before the next plan
    bool has_skips;         // see crowd.h
    uint32_t level_count;
    cell_level levels[MOST_GRID_LEVELS]; // the last fits any box
} moving_grid;

// Whether what a step reads of so many proxies stays in no cache.
static inline bool is_uncached(const moving_grid *grid) { return grid->count > 1U << 17; }

// Makes room for `total` proxies. Only the two reserving calls allocate.
bool crm_grid_reserve(moving_grid *grid, heap *memory, uint32_t total);
void crm_grid_release(moving_grid *grid, heap *memory);

// Returns the new proxy, which is the last.
uint32_t crm_grid_add(moving_grid *grid, aabb box, uint32_t id, uint32_t tag);
// The same for one of many. Nothing else may be done with the grid until it has been rebuilt.
uint32_t crm_grid_append(moving_grid *grid, aabb box, uint32_t id, uint32_t tag);
// The last proxy takes the index of the removed one.
void crm_grid_remove(moving_grid *grid, uint32_t proxy);
void crm_grid_move(moving_grid *grid, uint32_t proxy, aabb box);
// How many proxies may yet be added or moved before that makes the grid rebuild itself.
uint32_t crm_grid_moves_left(const moving_grid *grid);
static inline void retag_proxy(moving_grid *grid, uint32_t proxy, uint32_t tag) { grid->labels.items[proxy].tag = tag; }
// Sorts every proxy afresh. Just before it, the owner may overwrite `boxes`.
void crm_grid_rebuild(moving_grid *grid, task_pool *pool);

typedef struct pair_request {
    const spatial_hash *const *others;
    uint32_t other_count;
    // By proxy, or NULL. A pair that overlapped with these boxes too is known already, and may be left out.
    const aabb *earlier_boxes;
    pair_sink *sink;
    // May be NULL. Asked, from several threads at once, about the ids of two proxies in a crowd.
    bool (*are_far_apart)(void *context, uint32_t a, uint32_t b);
    void *context;
    // May be NULL. One of `others`, whose pairs with the proxies that have `aloof_tag` are unwanted and may be left
    // out.
    const spatial_hash *shunned;
    uint32_t aloof_tag;
} pair_request;

// Right after a rebuild, reports in no fixed order each overlapping pair of proxies whose tags differ, and each overlap
// of a proxy (a) with an entry of one of `others` (b). False if the crowd cap (crowd.h) dropped any.
bool crm_grid_find_pairs(const moving_grid *grid, const pair_request *request, task_pool *pool);

bool crm_grid_query(const moving_grid *grid, aabb box, box_visitor *visit, void *context);
// Visits each id whose box overlaps just one of two, leaving out the tail. The visitor does not stop it.
void crm_grid_query_changes(const moving_grid *grid, aabb from, aabb to, box_visitor *visit, void *context);
void crm_grid_cast(const moving_grid *grid, box_cast *cast, cast_visitor *visit, void *context);
void crm_grid_cells(const moving_grid *grid, aabb view, cell_visitor *visit, void *context);

bool crm_grid_reserve_copy(moving_grid *to, heap *memory, const moving_grid *from);
void crm_grid_copy(moving_grid *to, const moving_grid *from);
size_t crm_grid_size(const moving_grid *grid);
