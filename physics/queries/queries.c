// Filters, overlaps, distances and lists.
#include "physics/queries/queries.h"
#include "physics/pairs/proxies.h"
#include "physics/queries/shape_sieve.h"

// The search for the nearest shape starts this wide, in length units, and widens until it finds one.
#define FIRST_SEARCH 1.0F
#define SEARCH_GROWTH 2.5F

// A shape with more parts than this is searched for its nearest, rather than tried part by part.
enum { MOST_TRIED_PARTS = 256 };

static const carom_query_filter default_filter = {.size = sizeof(carom_query_filter), .mask = UINT64_MAX};

void carom_query_def_init(carom_query_filter *def, size_t size) {
    crm_write_def(def, size, &default_filter, sizeof default_filter);
}

part_filter crm_read_filter(api_call *call, const carom_query_filter *given) {
    carom_query_filter def = default_filter;
    crm_read_def(call, &def, sizeof def, given, "carom_query_defaults");
    uint32_t ignored =
        call->status ? NO_INDEX : handle_index(&call->world->state.bodies, HANDLE_BODY, def.ignore_body.id);
    uint32_t only = def.only_shape.id ? crm_check_shape(call, "only_shape", def.only_shape) : NO_INDEX;
    return (part_filter){def.mask, def.category, def.group, ignored, only, def.include_sensors, def.skip_overlapping};
}

// The filter may be NULL.
static void search_box(const carom_world *world, const part_filter *filter, aabb box, box_visitor *visit,
                       void *context) {
    if (!filter || may_take_the_level(world, filter))
        crm_query_parts(world, box, visit, context);
    else
        crm_query_movers(world, box, visit, context);
}

// Overlaps

typedef struct overlap_query {
    part_filter filter;
    probe tester;
    const aabb *box; // the tester as the game gave it, if it is a box
    shape_listing listing;
} overlap_query;

static bool overlaps_part(const overlap_query *query, const part *target) {
    const carom_world *world = query->listing.world;
    return (query->box && aabb_contains(*query->box, crm_proxy_box(world, target))) ||
           crm_probe_reaches(world, &query->tester, target, crack_near(world, target, query->tester.origin));
}

static bool list_if_overlapping(void *context, uint32_t index) {
    overlap_query *query = context;
    const carom_world *world = query->listing.world;
    const part *target = part_at(world, index);
    if (filter_takes(world, &query->filter, target) && sieve_wants(&query->listing.sieve, world, target->shape) &&
        overlaps_part(query, target))
        list_shape(&query->listing, target->shape);
    return true;
}

// Of the pieces, or of the single probe when they are NULL.
static int32_t list_overlaps(api_call *call, const piece_list *pieces, const probe *single, const aabb *box,
                             const carom_query_filter *filter, carom_shape *shapes, int32_t capacity) {
    overlap_query query;
    query.filter = read_filter(call, filter);
    query.box = box;
    crm_check_buffer(call, "shapes", shapes, capacity);
    if (call->status) return 0;
    uint32_t count = pieces ? pieces->count : 1;
    open_listing(&query.listing, call->world, shapes, capacity, count > 1);
    do {
        for (uint32_t i = 0; i < count; i++) {
            query.tester = pieces ? listed_probe(pieces, i) : *single;
            search_box(call->world, &query.filter, probe_box(&query.tester, 0), list_if_overlapping, &query);
        }
    } while (next_sieve_pass(&query.listing.sieve));
    return query.listing.count;
}

int32_t carom_world_overlap_point(const carom_world *world, carom_vec2 point, const carom_query_filter *filter,
                                  carom_shape *shapes, int32_t capacity) {
    IN_DEFAULT_MODE(int32_t, carom_world_overlap_point, world, point, filter, shapes, capacity);
    api_call call = READ_CALL(world);
    crm_check_point(&call, "point", widen(point));
    probe tester = point_probe(widen(point));
    return list_overlaps(&call, NULL, &tester, NULL, filter, shapes, capacity);
}

// Its origin is its point nearest (0, 0), so that its corners are exact, or nearly, however lopsided it is.
static probe box_probe(aabb box, piece_vertex corners[4]) {
    vec2 origin = {clamp_float(0, box.min.x, box.max.x), clamp_float(0, box.min.y, box.max.y)};
    vec2 low = sub(box.min, origin);
    vec2 high = sub(box.max, origin);
    if (same_vec2(low, high)) return point_probe(widen(origin));
    corners[0] = (piece_vertex){low, {0, -1}};
    corners[1] = (piece_vertex){{high.x, low.y}, {1, 0}};
    corners[2] = (piece_vertex){high, {0, 1}};
    corners[3] = (piece_vertex){{low.x, high.y}, {-1, 0}};
    uint32_t count = low.x == high.x || low.y == high.y ? 2 : 4;
    if (count == 2) {
        vec2 normal = low.x == high.x ? (vec2){1, 0} : (vec2){0, -1};
        corners[0] = (piece_vertex){low, normal};
        corners[1] = (piece_vertex){high, negate(normal)};
    }
    return (probe){{corners, count, 0, PIECE_POLYGON}, widen(origin), NO_ROTATION, {low, high}};
}

int32_t carom_world_overlap_box(const carom_world *world, carom_aabb box, const carom_query_filter *filter,
                                carom_shape *shapes, int32_t capacity) {
    IN_DEFAULT_MODE(int32_t, carom_world_overlap_box, world, box, filter, shapes, capacity);
    api_call call = READ_CALL(world);
    crm_check_point(&call, "box.min", widen(box.min));
    crm_check_between(&call, "box.max.x", box.max.x, box.min.x, MOST_LENGTH);
    crm_check_between(&call, "box.max.y", box.max.y, box.min.y, MOST_LENGTH);
    piece_vertex corners[4];
    probe tester = box_probe(box, corners);
    return list_overlaps(&call, NULL, &tester, &box, filter, shapes, capacity);
}

int32_t carom_world_overlap_shape(const carom_world *world, carom_geometry geometry, const carom_query_filter *filter,
                                  carom_shape *shapes, int32_t capacity) {
    IN_DEFAULT_MODE(int32_t, carom_world_overlap_shape, world, geometry, filter, shapes, capacity);
    api_call call = READ_CALL(world);
    if (call.status) return 0;
    heap memory = crm_heap_make(world->def.allocator);
    piece_list list;
    crm_cut_probes(&call, &geometry, &memory, &list);
    int32_t count = list_overlaps(&call, &list, NULL, NULL, filter, shapes, capacity);
    release_pieces(&list);
    return count;
}

// Distances

typedef struct nearest_query {
    const carom_world *world;
    const part_filter *filter; // or NULL, to consider `shape` alone
    uint32_t shape;
    probe tester;
    float reach;   // shrinks to the best distance
    uint32_t part; // the best so far, or NO_INDEX
    probe_result best;
    uint32_t strangers, most_strangers; // unwanted parts met, and how many it gives up at; or zero
} nearest_query;

static bool has_given_up(const nearest_query *query) {
    return query->most_strangers && query->strangers >= query->most_strangers;
}

static bool keep_nearest(void *context, uint32_t index) {
    nearest_query *query = context;
    const part *target = part_at(query->world, index);
    bool wanted = query->filter ? filter_takes(query->world, query->filter, target) : target->shape == query->shape;
    probe_result result;
    if (wanted && crm_probe_distance(query->world, &query->tester, target, query->reach, &result) &&
        (query->part == NO_INDEX || result.distance < query->reach)) {
        query->part = index;
        query->best = result;
        query->reach = result.distance;
    }
    query->strangers += !wanted;
    return !has_given_up(query);
}

static void search_nearest(nearest_query *query) {
    search_box(query->world, query->filter, probe_box(&query->tester, max_float(query->reach, 0)), keep_nearest, query);
}

// For a query that has found nothing yet.
static void search_outward(nearest_query *query, float max_distance) {
    const float limit = min_float(max_distance, 4 * MOST_LENGTH);
    float radius = FIRST_SEARCH * query->world->scale.unit;
    do {
        query->reach = min_float(radius, limit);
        search_nearest(query);
        radius *= SEARCH_GROWTH;
    } while (query->part == NO_INDEX && query->reach < limit && !has_given_up(query));
}

bool crm_probe_overlaps_shape(const carom_world *world, const probe *tester, uint32_t shape) {
    // As in a cast, a piece that only just touches is not inside.
    float depth = tester->piece.kind == PIECE_NONE ? 0 : world->scale.touch;
    nearest_query query = {.world = world, .shape = shape, .tester = *tester, .reach = -depth, .part = NO_INDEX};
    search_nearest(&query);
    return query.part != NO_INDEX;
}

static carom_proximity make_proximity(const carom_world *world, uint32_t index, const probe_result *result) {
    carom_side side = crm_side_of_part(world, index);
    return (carom_proximity){.shape = side.shape,
                             .part = side.part,
                             .body = side.body,
                             .point = narrow(result->point),
                             .normal = result->normal,
                             .distance = result->distance,
                             .body_data = side.body_data,
                             .shape_data = side.shape_data,
                             .category = side.category};
}

bool carom_world_nearest(const carom_world *world, carom_vec2 point, float max_distance,
                         const carom_query_filter *filter, carom_proximity *nearest) {
    IN_DEFAULT_MODE(bool, carom_world_nearest, world, point, max_distance, filter, nearest);
    api_call call = READ_CALL(world);
    crm_check_point(&call, "point", widen(point));
    crm_check_between(&call, "max_distance", max_distance, 0, FLT_MAX);
    part_filter checked = read_filter(&call, filter);
    if (nearest) *nearest = (carom_proximity){0};
    if (call.status) return false;
    nearest_query query = {
        .world = call.world, .filter = &checked, .tester = point_probe(widen(point)), .part = NO_INDEX};
    search_outward(&query, max_distance);
    if (query.part == NO_INDEX) return false;
    if (nearest) *nearest = make_proximity(world, query.part, &query.best);
    return true;
}

static bool is_half_plane(const carom_world *world, const shape_record *shape) {
    return part_at(world, shape->first_part)->kind == PIECE_PLANE;
}

// False if the shape is better tried part by part: it has few, or a search meets more that are not its own.
static bool search_for_shape(nearest_query *query, const shape_record *target) {
    const bool is_first = query->part == NO_INDEX;
    if (!body_at(query->world, target->body)->enabled || target->part_count <= (is_first ? MOST_TRIED_PARTS : 1))
        return false;
    query->strangers = 0;
    query->most_strangers = target->part_count;
    if (is_first)
        search_outward(query, FLT_MAX);
    else
        search_nearest(query);
    if (query->part == NO_INDEX) query->reach = FLT_MAX;
    return !has_given_up(query);
}

static void try_each_part(nearest_query *query, const shape_record *target) {
    for (uint32_t index = target->first_part; index < target->first_part + target->part_count; index++)
        if (part_at(query->world, index)->kind != PIECE_NONE) keep_nearest(query, index);
}

// Tries each part of `probing` against the query's shape, and returns the one that came nearest, or NO_INDEX.
static uint32_t probe_with_shape(nearest_query *query, const shape_record *probing) {
    const carom_world *world = query->world;
    const shape_record *target = shape_at(world, query->shape);
    body_pose pose = pose_of(world, probing->body);
    uint32_t nearest = NO_INDEX;
    for (uint32_t own = probing->first_part; own < probing->first_part + probing->part_count; own++) {
        if (part_at(world, own)->kind == PIECE_NONE) continue;
        query->tester = part_probe(world, part_at(world, own), &pose);
        const float before = query->reach;
        if (!search_for_shape(query, target)) try_each_part(query, target);
        if (query->reach < before) nearest = own;
    }
    return nearest;
}

carom_proximity carom_shape_distance(const carom_world *world, carom_shape a, carom_shape b) {
    IN_DEFAULT_MODE(carom_proximity, carom_shape_distance, world, a, b);
    api_call call = READ_CALL(world);
    uint32_t index_a = crm_check_shape(&call, "a", a);
    uint32_t index_b = crm_check_shape(&call, "b", b);
    if (call.status) return (carom_proximity){0};
    const shape_record *shape_a = shape_at(world, index_a);
    const shape_record *shape_b = shape_at(world, index_b);
    if (is_half_plane(world, shape_a) && is_half_plane(world, shape_b)) {
        crm_fail(&call, CAROM_ERROR_GEOMETRY, "a and b are both half-planes");
        return (carom_proximity){0};
    }
    bool a_probes =
        is_half_plane(world, shape_b) || (!is_half_plane(world, shape_a) && shape_a->part_count < shape_b->part_count);
    nearest_query query = {.world = world, .shape = a_probes ? index_b : index_a, .reach = FLT_MAX, .part = NO_INDEX};
    uint32_t probing = probe_with_shape(&query, a_probes ? shape_a : shape_b);
    if (probing == NO_INDEX) {
        crm_fail(&call, CAROM_ERROR_GEOMETRY, "a or b is a tile map with no tiles");
        return (carom_proximity){0};
    }
    if (!a_probes) return make_proximity(world, query.part, &query.best);
    query.best.point = displace(query.best.point, scale(query.best.normal, query.best.distance));
    query.best.normal = negate(query.best.normal);
    return make_proximity(world, probing, &query.best);
}

// Lists

int32_t carom_world_bodies(const carom_world *world, carom_body *bodies, int32_t capacity) {
    api_call call = READ_CALL(world);
    crm_check_buffer(&call, "bodies", bodies, capacity);
    if (call.status) return 0;
    const store *records = &world->state.bodies;
    int32_t count = 0;
    for (uint32_t body = GROUND_BODY + 1; body < records->count && count < capacity; body++)
        if (slot_in_use(records, body)) bodies[count++] = body_handle(world, body);
    return (int32_t)records->used - 1;
}

int32_t carom_body_shapes(const carom_world *world, carom_body body, carom_shape *shapes, int32_t capacity) {
    api_call call = READ_CALL(world);
    uint32_t index = crm_check_body(&call, "body", body);
    crm_check_buffer(&call, "shapes", shapes, capacity);
    if (call.status) return 0;
    int32_t count = 0;
    for (uint32_t shape = body_at(world, index)->first_shape; shape != NO_INDEX; shape = shape_at(world, shape)->next) {
        if (count < capacity) shapes[count] = shape_handle(world, shape);
        count++;
    }
    return count;
}
