// Rays and shape casts.
#include "physics/queries/hit_heap.h"
#include "physics/queries/queries.h"
#include "physics/queries/shape_sieve.h"

// The records of a level of up to this many parts stay in the cache.
enum { CACHED_PARTS = 4096 };

typedef struct cast_query {
    const carom_world *world;
    const part_filter *filter;
    const piece_list *pieces; // all that is being cast, or NULL for a ray
    probe tester;             // the ray's origin, or one of those pieces
    vec2 delta;
    float max_fraction;
    uint32_t part; // the best so far, or NO_INDEX
    probe_result best;
    uint32_t asked_shape; // the last that starts_inside looked at, and its answer
    bool inside_asked_shape;
} cast_query;

static void open_cast(cast_query *query, const carom_world *world, const part_filter *filter, vec2 origin, vec2 delta) {
    query->world = world;
    query->filter = filter;
    query->pieces = NULL;
    query->tester = point_probe(widen(origin));
    query->delta = delta;
    query->max_fraction = 1;
    query->part = query->asked_shape = NO_INDEX;
}

static void search_path(const cast_query *query, cast_visitor *visit, void *context) {
    if (may_take_the_level(query->world, query->filter))
        crm_cast_through_parts(query->world, &query->tester, query->delta, query->max_fraction, visit, context);
    else
        crm_cast_through_movers(query->world, &query->tester, query->delta, query->max_fraction, visit, context);
}

// A cast that starts in one part of a shape must not hit the seam with the next.
static bool starts_inside(cast_query *query, uint32_t shape) {
    const carom_world *world = query->world;
    if (shape_at(world, shape)->part_count == 1 && (!query->pieces || query->pieces->count == 1)) return false;
    if (shape == query->asked_shape) return query->inside_asked_shape;
    bool inside = !query->pieces && crm_probe_overlaps_shape(world, &query->tester, shape);
    for (uint32_t i = 0; query->pieces && i < query->pieces->count && !inside; i++) {
        probe tester = listed_probe(query->pieces, i);
        inside = crm_probe_overlaps_shape(world, &tester, shape);
    }
    query->asked_shape = shape;
    query->inside_asked_shape = inside;
    return inside;
}

// What crm_probe_cast does for a ray and an ordinary part, with nothing in between.
FORCE_INLINE bool cast_plain_ray(const cast_query *query, const part *target, probe_result *result) {
    body_pose pose = pose_of(query->world, target->body);
    placed_piece placed = place_piece(query->world, target, &pose, query->tester.origin);
    cast_hit hit;
    if (!cast_ray_at(query->world, target, &placed, query->tester.origin, query->delta, 1, &hit)) return false;
    *result = cast_result(&hit, query->tester.origin);
    return true;
}

// A ray is always tested whole, so that where it hits a part does not depend on what it has hit before.
FORCE_INLINE bool cast_at(cast_query *query, const part *target, probe_result *result) {
    if (!filter_takes(query->world, query->filter, target)) return false;
    bool found = query->pieces || (target->flags & PART_HUGE)
                     ? crm_probe_cast(query->world, &query->tester, query->delta,
                                      query->pieces ? query->max_fraction : 1, target, result)
                     : cast_plain_ray(query, target, result);
    if (!found) return false;
    return !query->filter->skip_overlapping || !(result->overlapped || starts_inside(query, target->shape));
}

// Fills in a zeroed hit. Copying one that has only just been put together would wait for each of its members.
FORCE_INLINE void describe_hit(const carom_world *world, uint32_t index, const probe_result *result, carom_hit *hit) {
    const part *target = part_at(world, index);
    hit->shape = shape_handle(world, target->shape);
    hit->part = target->number;
    hit->body = body_handle(world, target->body);
    hit->point = narrow(result->point);
    hit->normal = result->normal;
    hit->fraction = result->fraction;
    hit->overlapped = result->overlapped;
    hit->body_data = body_at(world, target->body)->user_data;
    hit->shape_data = shape_at(world, target->shape)->user_data;
    hit->category = traits_at(world, target->traits)->category;
}

static bool miss(carom_hit *hit) {
    if (hit) *hit = (carom_hit){0};
    return false;
}

static bool close_cast(const cast_query *query, carom_hit *hit) {
    miss(hit);
    if (query->part == NO_INDEX) return false;
    if (hit) describe_hit(query->world, query->part, &query->best, hit);
    return true;
}

FORCE_INLINE void prefetch_record(const store *records, uint32_t index) {
    if (index < records->count) PREFETCH((const char *)records->items + (size_t)index * records->item_size);
}

// In a large level a cast mostly waits for memory: for a part, then for its body, and then for the body's pose. Things
// that were made one after another lie in step in every store, so the middle part's records suggest where another's
// are, and all can be fetched at once. A wrong guess changes no result.
FORCE_INLINE void prefetch_records_of(const carom_world *world, uint32_t index) {
    const world_state *state = &world->state;
    if (state->tally.static_parts <= CACHED_PARTS) return;
    uint32_t middle = state->parts.count / 2;
    const part *sample = part_at(world, middle);
    prefetch_record(&state->shapes, sample->shape + (index - middle));
    prefetch_record(&state->bodies, sample->body + (index - middle));
    prefetch_record(&state->statics, body_at(world, sample->body)->row + (index - middle));
}

// Ties go to a start inside, and then to the lower part, so that the order of the search does not matter.
FORCE_INLINE void keep_if_closer(cast_query *query, uint32_t index) {
    probe_result result;
    if (!cast_at(query, part_at(query->world, index), &result) || result.fraction > query->max_fraction) return;
    if (query->part != NO_INDEX && result.fraction == query->max_fraction &&
        (result.overlapped != query->best.overlapped ? query->best.overlapped : index > query->part))
        return;
    query->part = index;
    query->best = result;
    query->max_fraction = result.fraction;
}

static float keep_closest(void *context, uint32_t index) {
    cast_query *query = context;
    const part *target = part_at(query->world, index);
    prefetch_records_of(query->world, index);
    PREFETCH(piece_of(query->world, target).vertices);
    PREFETCH(shape_at(query->world, target->shape));
    keep_if_closer(query, index);
    return query->max_fraction;
}

static float keep_first(void *context, uint32_t index) {
    keep_closest(context, index);
    return ((const cast_query *)context)->part == NO_INDEX ? 1.0F : -1.0F;
}

static bool cast_ray(const carom_world *world, vec2 origin, vec2 delta, const part_filter *filter, cast_visitor *keep,
                     carom_hit *hit) {
    cast_query query;
    open_cast(&query, world, filter, origin, delta);
    search_path(&query, keep, &query);
    return close_cast(&query, hit);
}

bool crm_closest_ray_hit(const carom_world *world, vec2 origin, vec2 delta, const part_filter *filter, carom_hit *hit) {
    return cast_ray(world, origin, delta, filter, keep_closest, hit);
}

bool carom_world_cast_ray(const carom_world *world, carom_vec2 origin, carom_vec2 delta,
                          const carom_query_filter *filter, carom_hit *hit) {
    IN_DEFAULT_MODE(bool, carom_world_cast_ray, world, origin, delta, filter, hit);
    api_call call = READ_CALL(world);
    check_ray(&call, origin, delta);
    part_filter checked = read_filter(&call, filter);
    return call.status ? miss(hit) : cast_ray(world, origin, delta, &checked, keep_closest, hit);
}

bool carom_world_cast_ray_any(const carom_world *world, carom_vec2 origin, carom_vec2 delta,
                              const carom_query_filter *filter, carom_hit *hit) {
    IN_DEFAULT_MODE(bool, carom_world_cast_ray_any, world, origin, delta, filter, hit);
    api_call call = READ_CALL(world);
    check_ray(&call, origin, delta);
    part_filter checked = read_filter(&call, filter);
    return call.status ? miss(hit) : cast_ray(world, origin, delta, &checked, keep_first, hit);
}

bool carom_world_cast_shape(const carom_world *world, carom_geometry geometry, carom_vec2 delta,
                            const carom_query_filter *filter, carom_hit *hit) {
    IN_DEFAULT_MODE(bool, carom_world_cast_shape, world, geometry, delta, filter, hit);
    api_call call = READ_CALL(world);
    crm_check_point(&call, "delta", widen(delta));
    part_filter checked = read_filter(&call, filter);
    if (call.status) return miss(hit);
    heap memory = crm_heap_make(world->def.allocator);
    piece_list list;
    cast_query query;
    open_cast(&query, world, &checked, (vec2){0, 0}, delta);
    query.pieces = &list;
    if (crm_cut_probes(&call, &geometry, &memory, &list))
        for (uint32_t i = 0; i < list.count && (query.part == NO_INDEX || !query.best.overlapped); i++) {
            query.tester = listed_probe(&list, i);
            search_path(&query, keep_closest, &query);
        }
    release_pieces(&list);
    return close_cast(&query, hit);
}

// Bundles of rays

typedef struct bundle_query {
    const carom_world *world;
    box_cast rays[MOST_BUNDLED_RAYS];
    cast_query queries[MOST_BUNDLED_RAYS];
} bundle_query;

// Fetches each link of the chain from a part to its pose for all the crossings at once. Puts the circles first in
// `order`, so that the test of a part's kind is predicted.
static void ready_crossings(const carom_world *world, const ray_crossing *crossings, uint32_t count, uint32_t *order) {
    for (uint32_t i = 0; i < count; i++) {
        PREFETCH(&part_at(world, crossings[i].id)->body);
        PREFETCH(&part_at(world, crossings[i].id)->kind);
    }
    for (uint32_t i = 0, circles = 0; i < count; i++) {
        const part *target = part_at(world, crossings[i].id);
        PREFETCH(body_at(world, target->body));
        PREFETCH(shape_at(world, target->shape));
        order[circles] = order[count - 1 - (i - circles)] = i;
        circles += target->kind == PIECE_CIRCLE;
    }
    for (uint32_t i = 0; i < count; i++) {
        const part *target = part_at(world, crossings[order[i]].id);
        const body_record *record = body_at(world, target->body);
        if (record->type == CAROM_STATIC)
            PREFETCH(static_at(world, record->row));
        else
            PREFETCH(&world->state.poses.items[record->row]);
        piece shape = piece_of(world, target);
        PREFETCH(shape.vertices);
        PREFETCH(shape.vertices + shape.count - (shape.count > 0));
    }
}

static void keep_closest_crossings(void *context, const ray_crossing *crossings, uint32_t count) {
    bundle_query *bundle = context;
    uint32_t order[MOST_CROSSINGS];
    ready_crossings(bundle->world, crossings, count, order);
    for (uint32_t i = 0; i < count; i++) {
        ray_crossing crossing = crossings[order[i]];
        cast_query *query = &bundle->queries[crossing.ray];
        if (crossing.fraction > query->max_fraction) continue;
        keep_if_closer(query, crossing.id);
        bundle->rays[crossing.ray].max_fraction = query->max_fraction;
    }
}

uint32_t crm_closest_ray_hits(const carom_world *world, const carom_ray *rays, uint32_t count,
                              const part_filter *filter, carom_hit *hits) {
    const world_state *state = &world->state;
    bundle_query query;
    query.world = world;
    for (uint32_t i = 0; i < count; i++) {
        query.rays[i] = (box_cast){rays[i].origin, rays[i].delta, {0, 0}, 1};
        open_cast(&query.queries[i], world, filter, rays[i].origin, rays[i].delta);
    }
    const ray_bundle bundle = {query.rays, count, keep_closest_crossings, &query};
    if (may_take_the_level(world, filter)) crm_hash_cast_bundle(&state->static_hash, &bundle);
    crm_hash_cast_bundle(&state->sleeper_hash, &bundle);
    memset(hits, 0, count * sizeof *hits);
    uint32_t total = 0;
    for (uint32_t i = 0; i < count; i++) {
        crm_grid_cast(&state->grid, &query.rays[i], keep_closest, &query.queries[i]);
        if (query.queries[i].part == NO_INDEX) continue;
        describe_hit(world, query.queries[i].part, &query.queries[i].best, &hits[i]);
        total++;
    }
    return total;
}

// All hits

typedef struct hit_listing {
    cast_query query;
    hit_heap nearest;
    int32_t total;
    shape_sieve sieve;
} hit_listing;

static float keep_all(void *context, uint32_t index) {
    hit_listing *listing = context;
    const carom_world *world = listing->query.world;
    const part *target = part_at(world, index);
    probe_result result;
    if (!sieve_takes(&listing->sieve, world, target->shape) || !cast_at(&listing->query, target, &result)) return 1;
    bool seen_before = sieve_has(&listing->sieve, world, target->shape);
    sieve_add(&listing->sieve, world, target->shape);
    listing->total += !seen_before;
    carom_hit hit = {0};
    describe_hit(world, index, &result, &hit);
    crm_offer_hit(&listing->nearest, hit, seen_before);
    return 1;
}

// Of the pieces, or of a ray from `origin` when they are NULL.
static int32_t list_hits(api_call *call, const piece_list *pieces, vec2 origin, vec2 delta,
                         const carom_query_filter *filter, carom_hit *hits, int32_t capacity) {
    part_filter checked = read_filter(call, filter);
    crm_check_buffer(call, "hits", hits, capacity);
    if (call->status) return 0;
    const uint32_t count = pieces ? pieces->count : 1;
    hit_listing listing;
    open_cast(&listing.query, call->world, &checked, origin, delta);
    listing.query.pieces = pieces;
    listing.nearest = (hit_heap){hits, (uint32_t)capacity, 0};
    listing.total = 0;
    open_sieve(&listing.sieve, count > 1);
    do {
        for (uint32_t i = 0; i < count; i++) {
            if (pieces) listing.query.tester = listed_probe(pieces, i);
            search_path(&listing.query, keep_all, &listing);
        }
    } while (next_sieve_pass(&listing.sieve));
    crm_sort_hits(&listing.nearest);
    return listing.total;
}

int32_t carom_world_cast_ray_all(const carom_world *world, carom_vec2 origin, carom_vec2 delta,
                                 const carom_query_filter *filter, carom_hit *hits, int32_t capacity) {
    IN_DEFAULT_MODE(int32_t, carom_world_cast_ray_all, world, origin, delta, filter, hits, capacity);
    api_call call = READ_CALL(world);
    check_ray(&call, origin, delta);
    return list_hits(&call, NULL, origin, delta, filter, hits, capacity);
}

int32_t carom_world_cast_shape_all(const carom_world *world, carom_geometry geometry, carom_vec2 delta,
                                   const carom_query_filter *filter, carom_hit *hits, int32_t capacity) {
    IN_DEFAULT_MODE(int32_t, carom_world_cast_shape_all, world, geometry, delta, filter, hits, capacity);
    api_call call = READ_CALL(world);
    crm_check_point(&call, "delta", widen(delta));
    if (call.status) return 0;
    heap memory = crm_heap_make(world->def.allocator);
    piece_list list;
    crm_cut_probes(&call, &geometry, &memory, &list);
    int32_t total = list_hits(&call, &list, (vec2){0, 0}, delta, filter, hits, capacity);
    release_pieces(&list);
    return total;
}
