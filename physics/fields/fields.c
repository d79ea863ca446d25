// Making, changing and removing fields.
#include "physics/fields/fields.h"
#include "base/digest.h"
#include "physics/bodies/bodies.h"
#include "physics/queries/probe.h"
#include <carom/field.h>

static const carom_field_def default_field = {.size = sizeof(carom_field_def), .mask = UINT64_MAX, .pull_radius = 1};

void carom_field_def_init(carom_field_def *def, size_t size) {
    crm_write_def(def, size, &default_field, sizeof default_field);
}

// Waking

typedef struct wake_search {
    carom_world *world;
    part_test *test;
    const void *context;
} wake_search;

static bool wake_if_passing(void *context, uint32_t index) {
    const wake_search *search = context;
    const part *subject = part_at(search->world, index);
    if (row_is_dynamic(search->world, subject->row) && search->test(search->world, subject, search->context))
        crm_wake_later(search->world, subject->body);
    return true;
}

void crm_wake_parts(carom_world *world, aabb box, part_test *test, const void *context) {
    wake_search search = {world, test, context};
    crm_grid_query(&world->state.grid, box, wake_if_passing, &search);
    crm_hash_query(&world->state.sleeper_hash, box, wake_if_passing, &search);
    crm_wake_pending(world);
}

static bool is_covered(const carom_world *world, const part *subject, const void *context) {
    const field_record *field = context;
    if (!part_feels(world, subject, field->effect.mask)) return false;
    body_pose pose = pose_of(world, subject->body);
    placed_piece placed = place_piece(world, subject, &pose, pose.center);
    return crm_field_coverage(world, field, &placed, pose.center).area > 0;
}

static void wake_covered(carom_world *world, const field_record *field) {
    crm_wake_parts(world, crm_hash_box(&world->state.field_hash, field->entry), is_covered, field);
}

// Regions

// A level sea has a top, so what is above it need not be looked at.
static aabb half_plane_bounds(dvec2 point, vec2 normal) {
    const aabb surface = aabb_at((aabb){{0, 0}, {0, 0}}, point);
    return aabb_contains(EVERYWHERE, surface) ? crm_bounds_behind(surface, normal) : EVERYWHERE;
}

static aabb bounds_of(const carom_world *world, const field_record *field) {
    aabb bounds = EVERYWHERE;
    for (uint32_t i = 0; i < field->piece_count; i++) {
        dvec2 center;
        piece shape = region_piece(world, field, i, &center);
        if (shape.kind == PIECE_PLANE) return half_plane_bounds(center, shape.vertices[0].normal);
        probe placed = piece_probe(shape, center, NO_ROTATION);
        bounds = i == 0 ? probe_box(&placed, 0) : aabb_union(bounds, probe_box(&placed, 0));
    }
    return bounds;
}

static void enter_hash(carom_world *world, uint32_t index) {
    world_state *state = &world->state;
    field_record *field = store_edit(&state->fields, index);
    aabb bounds = bounds_of(world, field);
    bool alone = crm_hash_count(&state->field_hash) == 0;
    state->tally.field_bounds = alone ? bounds : aabb_union(state->tally.field_bounds, bounds);
    field->entry = crm_hash_insert(&state->field_hash, bounds, index);
}

// A checked definition. It must not be copied.
typedef struct field_plan {
    field_effect effect;
    bool has_region;
    piece_list region;
} field_plan;

static field_piece planned_piece(const field_plan *plan, uint32_t index) {
    const cut_piece *cut = &plan->region.pieces[index];
    return (field_piece){cut->center, cut->radius, cut->first_vertex, cut->vertex_count, cut->kind};
}

static field_effect check_effect(api_call *call, const carom_field_def *def) {
    crm_check_vector(call, "gravity", def->gravity);
    crm_check_point(call, "pull_center", widen(def->pull_center));
    crm_check_number(call, "pull", def->pull);
    crm_check_positive(call, "pull_radius", def->pull_radius);
    crm_check_vector(call, "flow", def->flow);
    crm_check_not_negative(call, "drag", def->drag);
    crm_check_not_negative(call, "angular_drag", def->angular_drag);
    crm_check_not_negative(call, "form_drag", def->form_drag);
    crm_check_not_negative(call, "fluid_density", def->fluid_density);
    return (field_effect){.mask = def->mask,
                          .gravity = def->gravity,
                          .flow = def->flow,
                          .pull_center = def->pull_center,
                          .pull = def->pull,
                          .pull_radius = def->pull_radius,
                          .drag = def->drag,
                          .angular_drag = def->angular_drag,
                          .form_drag = def->form_drag,
                          .fluid_density = def->fluid_density,
                          .replaces_gravity = def->replaces_gravity,
                          .steady_pull = def->steady_pull};
}

static bool reserve_run(carom_world *world, store *records, uint32_t length) {
    return length == 0 || crm_store_reserve(records, &world->memory, 1, length);
}

// Checks the definition and reserves all that it needs. The plan must be closed whether or not the call fails.
static void open_plan(carom_world *world, api_call *call, const carom_field_def *given, field_plan *plan) {
    carom_field_def def = default_field;
    crm_read_def(call, &def, sizeof def, given, "carom_field_defaults");
    plan->effect = check_effect(call, &def);
    plan->has_region = false;
    plan->region.count = plan->region.vertex_count = 0;
    int32_t kind = def.region.kind;
    if (!call->status && (kind == CAROM_CHAIN || kind == CAROM_LOOP || kind == CAROM_ARC || kind == CAROM_TILE_MAP))
        crm_fail(call, CAROM_ERROR_GEOMETRY, "region is a chain, an arc or a tile map; use a polygon");
    if (call->status) return;
    plan->has_region = kind != 0;
    if (plan->has_region && !crm_cut_geometry(call, &def.region, &world->memory, &plan->region)) return;
    world_state *state = &world->state;
    if (!reserve_run(world, &state->fields, 1) || !reserve_run(world, &state->field_pieces, plan->region.count) ||
        !reserve_run(world, &state->field_vertices, plan->region.vertex_count) ||
        !crm_hash_reserve(&state->field_hash, &world->memory, state->fields.used + 1))
        crm_fail_memory(call);
}

static void close_plan(field_plan *plan) {
    if (plan->has_region) release_pieces(&plan->region);
}

static bool matches_plan(const carom_world *world, const field_record *field, const field_plan *plan) {
    if (memcmp(&field->effect, &plan->effect, sizeof plan->effect) != 0 || field->origin.x != 0 ||
        field->origin.y != 0 || field->piece_count != plan->region.count ||
        field->vertex_count != plan->region.vertex_count)
        return false;
    const field_piece *pieces = world->state.field_pieces.items;
    for (uint32_t i = 0; i < field->piece_count; i++) {
        field_piece planned = planned_piece(plan, i);
        if (memcmp(&pieces[field->first_piece + i], &planned, sizeof planned) != 0) return false;
    }
    const piece_vertex *vertices = world->state.field_vertices.items;
    return field->vertex_count == 0 ||
           memcmp(vertices + field->first_vertex, plan->region.vertices, field->vertex_count * sizeof *vertices) == 0;
}

static void install_plan(carom_world *world, uint32_t index, const field_plan *plan) {
    world_state *state = &world->state;
    field_record *field = store_edit(&state->fields, index);
    *field = (field_record){.generation = field->generation,
                            .piece_count = plan->region.count,
                            .vertex_count = plan->region.vertex_count,
                            .effect = plan->effect};
    if (field->piece_count) {
        field->first_piece = crm_store_take(&state->field_pieces, field->piece_count);
        field_piece *pieces = crm_store_edit_run(&state->field_pieces, field->first_piece, field->piece_count);
        for (uint32_t i = 0; i < field->piece_count; i++) pieces[i] = planned_piece(plan, i);
    }
    if (field->vertex_count) {
        field->first_vertex = crm_store_take(&state->field_vertices, field->vertex_count);
        memcpy(crm_store_edit_run(&state->field_vertices, field->first_vertex, field->vertex_count),
               plan->region.vertices, field->vertex_count * sizeof(piece_vertex));
    }
    enter_hash(world, index);
    wake_covered(world, field);
}

static void uninstall(carom_world *world, uint32_t index) {
    world_state *state = &world->state;
    const field_record *field = field_at(world, index);
    wake_covered(world, field);
    crm_hash_remove(&state->field_hash, field->entry);
    if (field->piece_count) crm_store_give(&state->field_pieces, field->first_piece, field->piece_count);
    if (field->vertex_count) crm_store_give(&state->field_vertices, field->first_vertex, field->vertex_count);
}

// The public functions

static uint32_t check_field(api_call *call, carom_field field) {
    if (call->status) return NO_INDEX;
    uint32_t index = handle_index(&call->world->state.fields, HANDLE_FIELD, field.id);
    if (index == NO_INDEX) crm_fail_handle(call, "field", field.id);
    return index;
}

carom_field carom_field_create(carom_world *world, const carom_field_def *def) {
    IN_DEFAULT_MODE(carom_field, carom_field_create, world, def);
    api_call call = CHANGE_CALL(world);
    field_plan plan;
    open_plan(world, &call, def, &plan);
    carom_field field = {0};
    if (!call.status) {
        uint32_t index = slot_take(&world->state.fields);
        install_plan(world, index, &plan);
        field.id = handle_id(HANDLE_FIELD, index, field_at(world, index)->generation);
    }
    close_plan(&plan);
    return field;
}

carom_status carom_field_destroy(carom_world *world, carom_field field) {
    IN_DEFAULT_MODE(carom_status, carom_field_destroy, world, field);
    api_call call = CHANGE_CALL(world);
    uint32_t index = check_field(&call, field);
    if (call.status) return call.status;
    uninstall(world, index);
    slot_give(&world->state.fields, index);
    return CAROM_OK;
}

bool carom_field_exists(const carom_world *world, carom_field field) {
    return world && handle_index(&world->state.fields, HANDLE_FIELD, field.id) != NO_INDEX;
}

carom_status carom_field_set(carom_world *world, carom_field field, const carom_field_def *def) {
    IN_DEFAULT_MODE(carom_status, carom_field_set, world, field, def);
    api_call call = CHANGE_CALL(world);
    uint32_t index = check_field(&call, field);
    field_plan plan;
    open_plan(world, &call, def, &plan);
    if (!call.status && !matches_plan(world, field_at(world, index), &plan)) {
        uninstall(world, index);
        install_plan(world, index, &plan);
    }
    close_plan(&plan);
    return call.status;
}

void crm_shift_fields(carom_world *world, dvec2 origin) {
    world_state *state = &world->state;
    for (uint32_t i = 0; i < state->fields.count; i++)
        if (slot_in_use(&state->fields, i)) crm_hash_remove(&state->field_hash, field_at(world, i)->entry);
    for (uint32_t i = 0; i < state->fields.count; i++) {
        if (!slot_in_use(&state->fields, i)) continue;
        field_record *field = store_edit(&state->fields, i);
        field->origin = dvec_sub(field->origin, origin);
        enter_hash(world, i);
    }
}

static uint64_t digest_field(const carom_world *world, const field_record *field, uint64_t digest) {
    const field_effect *effect = &field->effect;
    const float numbers[] = {effect->gravity.x,     effect->gravity.y,     effect->flow.x,    effect->flow.y,
                             effect->pull_center.x, effect->pull_center.y, effect->pull,      effect->pull_radius,
                             effect->drag,          effect->angular_drag,  effect->form_drag, effect->fluid_density};
    digest = digest_floats(digest, numbers, COUNT_OF(numbers));
    digest = digest_bits(digest_bits(digest, effect->mask), effect->replaces_gravity * 2 + effect->steady_pull);
    digest = digest_number(digest_number(digest, field->origin.x), field->origin.y);
    for (uint32_t i = 0; i < field->piece_count; i++) {
        dvec2 center;
        piece shape = region_piece(world, field, i, &center);
        digest = digest_float(digest_number(digest_number(digest, center.x), center.y), shape.radius);
        for (uint32_t j = 0; j < shape.count; j++)
            digest = digest_vec2(digest_vec2(digest, shape.vertices[j].point), shape.vertices[j].normal);
    }
    return digest;
}

uint64_t crm_digest_fields(const carom_world *world, uint64_t digest) {
    for (uint32_t i = 0; i < world->state.fields.count; i++)
        if (slot_in_use(&world->state.fields, i))
            digest = digest_field(world, field_at(world, i), digest_bits(digest, i));
    return digest;
}
