// Making, changing and destroying shapes.
//
// A shape has one run of parts and one run of vertices. With several parts, the first record of the vertices is a
// header that holds the piece_list's `overlap`.
#include "physics/shapes/shapes.h"

#include "physics/bodies/bodies.h"
#include "physics/events/echoes.h"
#include "physics/events/events.h"
#include "physics/pairs/proxies.h"
#include "physics/shapes/geometry.h"
#include "physics/shapes/part_edits.h"
#include "physics/shapes/shape_traits.h"
#include "physics/shapes/tiles.h"

#include <string.h>

_Static_assert(sizeof(piece_mass) == sizeof(piece_vertex), "a header takes the place of one vertex");

typedef struct vertex_run {
    uint32_t first, length;
} vertex_run;

static uint32_t header_length(uint32_t part_count) { return part_count > 1; }

static vertex_run vertices_of(const carom_world *world, uint32_t shape) {
    const shape_record *record = shape_at(world, shape);
    const part *first = part_at(world, record->first_part);
    const part *last = is_tile_map(world, shape) ? first : first + record->part_count - 1;
    uint32_t begin = first->first_vertex - header_length(record->part_count);
    return (vertex_run){begin, last->first_vertex + last->vertex_count - begin};
}

piece_mass crm_shape_overlap(const carom_world *world, uint32_t shape) {
    piece_mass overlap = {0};
    const piece_vertex *vertices = world->state.vertices.items;
    if (header_length(shape_at(world, shape)->part_count))
        memcpy(&overlap, vertices + vertices_of(world, shape).first, sizeof overlap);
    return overlap;
}

void crm_measure_part(const carom_world *world, part *subject) {
    subject->thickness = 0;
    if (subject->kind == PIECE_NONE) return;
    placed_piece placed = {piece_of(world, subject), {{0, 0}, NO_ROTATION}};
    if (subject->kind == PIECE_PLANE) {
        subject->thickness = MOST_LENGTH;
        subject->flags |= PART_HUGE;
        return;
    }
    subject->thickness = crm_piece_thickness(&placed.piece);
    aabb bounds = crm_piece_bounds(&placed);
    // An arc's origin is the centre of its circle, and may be far outside its bounds.
    float reach = max_float(max_float(-bounds.min.x, bounds.max.x), max_float(-bounds.min.y, bounds.max.y));
    if (2 * reach > HUGE_EXTENT * world->scale.unit) subject->flags |= PART_HUGE;
}

// What a shape whose first part is of this kind is called, if it cannot be on a body of this type.
static const char *misfit_name(uint32_t kind, carom_body_type type) {
    if (kind == PIECE_PLANE) return type == CAROM_STATIC ? NULL : "a half-plane needs a static body";
    if (type != CAROM_DYNAMIC) return NULL;
    if (kind == PIECE_ARC) return "an arc needs a static or kinematic body";
    return kind == PIECE_NONE ? "a tile map needs a static or kinematic body" : NULL;
}

bool crm_shapes_suit(const carom_world *world, uint32_t body, carom_body_type type) {
    for (uint32_t shape = body_at(world, body)->first_shape; shape != NO_INDEX; shape = shape_at(world, shape)->next)
        if (misfit_name(part_at(world, shape_at(world, shape)->first_part)->kind, type)) return false;
    return true;
}

// The list must be released either way.
static bool cut_for_site(api_call *call, carom_world *world, shape_site site, const carom_geometry *geometry,
                         piece_list *list) {
    if (!crm_cut_shape(call, geometry, &site, &world->memory, list)) return false;
    const char *misfit = misfit_name(list->pieces[0].kind, site.type);
    if (misfit) crm_fail(call, CAROM_ERROR_ARGUMENT, "%s", misfit);
    return !misfit;
}

static bool cut_for_body(api_call *call, carom_world *world, uint32_t body, const carom_geometry *geometry,
                         piece_list *list) {
    shape_site site = {(carom_body_type)body_at(world, body)->type, pose_of(world, body).rotation};
    return cut_for_site(call, world, site, geometry, list);
}

void crm_check_geometry_for(api_call *call, carom_world *world, carom_body_type type, const carom_geometry *geometry) {
    piece_list list;
    cut_for_site(call, world, (shape_site){type, NO_ROTATION}, geometry, &list);
    release_pieces(&list);
}

static uint32_t run_length(const piece_list *list) { return header_length(list->count) + list->vertex_count; }

static bool reserve_parts(carom_world *world, uint32_t body, const piece_list *list) {
    world_state *state = &world->state;
    uint32_t solid = 0;
    for (uint32_t i = 0; i < list->count; i++) solid += list->pieces[i].kind != PIECE_NONE;
    return crm_store_reserve(&state->parts, &world->memory, 1, list->count) &&
           (!run_length(list) || crm_store_reserve(&state->vertices, &world->memory, 1, run_length(list))) &&
           crm_reserve_proxies(world, body_at(world, body)->type == CAROM_STATIC, solid);
}

// Fills a shape's run of vertices, and gives its parts their geometry.
static void write_geometry(carom_world *world, uint32_t shape, uint32_t first_vertex, const piece_list *list) {
    uint32_t header = header_length(list->count);
    if (run_length(list)) {
        piece_vertex *run = crm_store_edit_run(&world->state.vertices, first_vertex, run_length(list));
        if (header) memcpy(run, &list->overlap, sizeof *run);
        memcpy(run + header, list->vertices, list->vertex_count * sizeof *run);
    }
    part *parts = crm_store_edit_run(&world->state.parts, shape_at(world, shape)->first_part, list->count);
    for (uint32_t i = 0; i < list->count; i++) {
        const cut_piece *cut = &list->pieces[i];
        parts[i].number = (uint32_t)cut->number & MOST_PART_NUMBER;
        parts[i].openness = 0;
        parts[i].center = cut->center;
        parts[i].radius = cut->radius;
        parts[i].first_vertex = first_vertex + header + cut->first_vertex;
        parts[i].vertex_count = cut->vertex_count;
        parts[i].kind = cut->kind;
        parts[i].flags = (uint32_t)cut->flags & (PART_COVERED_FACES | PART_ABUTS | PART_HUGE);
        if (list->count > 1) parts[i].flags |= PART_ABUTS;
        crm_measure_part(world, &parts[i]);
    }
}

static void add_parts(carom_world *world, uint32_t shape, uint32_t traits, const piece_list *list) {
    shape_record *record = edit_shape(world, shape);
    record->first_part = crm_store_take(&world->state.parts, list->count);
    record->part_count = list->count;
    part *parts = edit_part(world, record->first_part);
    for (uint32_t i = 0; i < list->count; i++)
        parts[i] = (part){.shape = shape, .body = record->body, .proxy = NO_INDEX, .traits = traits};
    write_geometry(world, shape, run_length(list) ? crm_store_take(&world->state.vertices, run_length(list)) : 0, list);
    for (uint32_t i = 0; i < list->count; i++) crm_part_enter(world, record->first_part + i);
}

static void remove_parts(carom_world *world, uint32_t shape) {
    const shape_record *record = shape_at(world, shape);
    vertex_run run = vertices_of(world, shape);
    crm_wake_body(world, record->body); // see attach_shape
    for (uint32_t i = 0; i < record->part_count; i++) crm_part_leave(world, record->first_part + i);
    if (run.length) crm_store_give(&world->state.vertices, run.first, run.length);
    crm_store_give(&world->state.parts, record->first_part, record->part_count);
}

static uint32_t attach_shape(carom_world *world, uint32_t body, uint64_t user_data) {
    // Waking moves all of a body's parts between hashes, so it must not happen while only some have entered.
    crm_wake_body(world, body);
    uint32_t shape = slot_take(&world->state.shapes);
    shape_record *record = edit_shape(world, shape);
    record->body = body;
    record->user_data = user_data;
    record->next = body_at(world, body)->first_shape;
    record->previous = NO_INDEX;
    if (record->next != NO_INDEX) edit_shape(world, record->next)->previous = shape;
    edit_body(world, body)->first_shape = shape;
    return shape;
}

static void destroy_shape(carom_world *world, uint32_t shape) {
    const shape_record *record = shape_at(world, shape);
    uint32_t traits = traits_index_of(world, shape);
    remove_parts(world, shape);
    crm_intern_drop(&world->state.traits, traits);
    if (record->next != NO_INDEX) edit_shape(world, record->next)->previous = record->previous;
    if (record->previous != NO_INDEX)
        edit_shape(world, record->previous)->next = record->next;
    else
        edit_body(world, record->body)->first_shape = record->next;
    slot_give(&world->state.shapes, shape);
}

void crm_destroy_shapes_of(carom_world *world, uint32_t body) {
    while (body_at(world, body)->first_shape != NO_INDEX) destroy_shape(world, body_at(world, body)->first_shape);
}

carom_shape crm_make_shape(api_call *call, carom_world *world, uint32_t owner, const carom_geometry *geometry,
                           const carom_shape_def *def) {
    shape_traits traits;
    uint64_t user_data = crm_read_shape_def(call, def, &traits);
    carom_shape handle = {0};
    if (call->status) return handle;
    piece_list list;
    if (cut_for_body(call, world, owner, geometry, &list)) {
        if (crm_store_reserve(&world->state.shapes, &world->memory, 1, 1) &&
            crm_intern_reserve(&world->state.traits, &world->memory, 1) && reserve_parts(world, owner, &list)) {
            uint32_t shape = attach_shape(world, owner, user_data);
            add_parts(world, shape, crm_add_traits(world, &traits), &list);
            crm_put_in_mass(world, owner, shape);
            handle = shape_handle(world, shape);
        } else {
            crm_fail_memory(call);
        }
    }
    release_pieces(&list);
    return handle;
}

carom_shape carom_shape_create(carom_world *world, carom_body body, carom_geometry geometry,
                               const carom_shape_def *def) {
    IN_DEFAULT_MODE(carom_shape, carom_shape_create, world, body, geometry, def);
    api_call call = CHANGE_CALL(world);
    uint32_t owner = crm_check_body(&call, "body", body);
    return crm_make_shape(&call, world, owner, &geometry, def);
}

carom_status carom_shape_destroy(carom_world *world, carom_shape shape) {
    IN_DEFAULT_MODE(carom_status, carom_shape_destroy, world, shape);
    api_call call = CHANGE_CALL(world);
    uint32_t index = crm_check_shape(&call, "shape", shape);
    if (call.status) return call.status;
    uint32_t body = shape_at(world, index)->body;
    crm_take_out_mass(world, index);
    destroy_shape(world, index);
    crm_put_in_mass(world, body, NO_INDEX);
    return CAROM_OK;
}

// Whether new pieces can take the places of a shape's parts, so that its contacts carry on.
static bool fits_in_place(const carom_world *world, uint32_t shape, const piece_list *list) {
    const shape_record *record = shape_at(world, shape);
    if (record->part_count != list->count || vertices_of(world, shape).length != run_length(list)) return false;
    for (uint32_t i = 0; i < list->count; i++)
        if (part_at(world, record->first_part + i)->kind != list->pieces[i].kind) return false;
    return true;
}

// For pieces that fit in place.
static bool is_unchanged(const carom_world *world, uint32_t shape, const piece_list *list) {
    uint32_t first_vertex = vertices_of(world, shape).first + header_length(list->count);
    const part *parts = part_at(world, shape_at(world, shape)->first_part);
    for (uint32_t i = 0; i < list->count; i++) {
        const cut_piece *cut = &list->pieces[i];
        if (!same_vec2(parts[i].center, cut->center) || parts[i].radius != cut->radius ||
            parts[i].number != cut->number || parts[i].first_vertex != first_vertex + cut->first_vertex)
            return false;
    }
    const piece_vertex *vertices = world->state.vertices.items;
    return !list->vertex_count ||
           memcmp(vertices + first_vertex, list->vertices, list->vertex_count * sizeof *vertices) == 0;
}

// False when memory runs out.
static bool replace_geometry(carom_world *world, uint32_t shape, const piece_list *list) {
    const shape_record *record = shape_at(world, shape);
    const uint32_t moment = event_moment(world);
    if (fits_in_place(world, shape, list)) {
        if (is_unchanged(world, shape, list)) return true;
        crm_take_out_mass(world, shape);
        write_geometry(world, shape, vertices_of(world, shape).first, list);
        crm_shape_changed(world, shape);
    } else {
        if (!reserve_parts(world, record->body, list)) return false;
        uint32_t traits = traits_index_of(world, shape);
        crm_take_out_mass(world, shape);
        remove_parts(world, shape);
        add_parts(world, shape, traits, list);
    }
    crm_put_in_mass(world, record->body, shape);
    crm_doubt_ends(world, moment);
    return true;
}

carom_status carom_shape_set_geometry(carom_world *world, carom_shape shape, carom_geometry geometry) {
    IN_DEFAULT_MODE(carom_status, carom_shape_set_geometry, world, shape, geometry);
    api_call call = CHANGE_CALL(world);
    uint32_t index = crm_check_shape(&call, "shape", shape);
    if (call.status) return call.status;
    piece_list list;
    if (cut_for_body(&call, world, shape_at(world, index)->body, &geometry, &list) &&
        !replace_geometry(world, index, &list))
        crm_fail_memory(&call);
    release_pieces(&list);
    return call.status;
}

bool carom_shape_exists(const carom_world *world, carom_shape shape) {
    return world && handle_index(&world->state.shapes, HANDLE_SHAPE, shape.id) != NO_INDEX;
}

carom_body carom_shape_body(const carom_world *world, carom_shape shape) {
    api_call call = READ_CALL(world);
    uint32_t index = crm_check_shape(&call, "shape", shape);
    return call.status ? (carom_body){0} : body_handle(world, shape_at(world, index)->body);
}

carom_aabb carom_shape_bounds(const carom_world *world, carom_shape shape) {
    IN_DEFAULT_MODE(carom_aabb, carom_shape_bounds, world, shape);
    api_call call = READ_CALL(world);
    uint32_t index = crm_check_shape(&call, "shape", shape);
    if (call.status) return (aabb){{0, 0}, {0, 0}};
    const shape_record *record = shape_at(world, index);
    const part *parts = part_at(world, record->first_part);
    body_pose pose = pose_of(world, record->body);
    vec2 corner = narrow(pose_point(&pose, parts->center));
    aabb bounds = {corner, corner}; // stays so for an empty tile map
    bool is_first = true;
    for (uint32_t i = 0; i < record->part_count; i++) {
        if (parts[i].kind == PIECE_NONE) continue;
        aabb own = crm_part_bounds(world, &parts[i], &pose);
        bounds = is_first ? own : aabb_union(bounds, own);
        is_first = false;
    }
    return bounds;
}

uint64_t carom_shape_user_data(const carom_world *world, carom_shape shape) {
    api_call call = READ_CALL(world);
    uint32_t index = crm_check_shape(&call, "shape", shape);
    return call.status ? 0 : shape_at(world, index)->user_data;
}

carom_status carom_shape_set_user_data(carom_world *world, carom_shape shape, uint64_t user_data) {
    api_call call = CHANGE_CALL(world);
    uint32_t index = crm_check_shape(&call, "shape", shape);
    if (!call.status) edit_shape(world, index)->user_data = user_data;
    return call.status;
}
