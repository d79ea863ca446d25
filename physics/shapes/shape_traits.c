#include "physics/shapes/shape_traits.h"

#include "physics/bodies/bodies.h"
#include "physics/shapes/part_edits.h"

#include <string.h>

enum { PUBLIC_FLAGS = CAROM_REPORT_CONTACTS | CAROM_REPORT_HITS | CAROM_CALL_FILTER | CAROM_CALL_PRE_SOLVE };

static const carom_shape_def DEFAULTS = {
    .size = sizeof(carom_shape_def), .density = 1, .friction = 0.6F, .filter = {.category = 1, .mask = UINT64_MAX}};

void carom_shape_def_init(carom_shape_def *def, size_t size) { crm_write_def(def, size, &DEFAULTS, sizeof DEFAULTS); }

static void set_filter(shape_traits *traits, carom_filter filter) {
    traits->category = filter.category;
    traits->mask = filter.mask;
    traits->group = filter.group;
}

static void check_surface_speed(api_call *call, const char *name, float speed) {
    if (call->status || fabsf(speed) <= MOST_SPEED * call->world->scale.unit) return;
    crm_fail(call, CAROM_ERROR_LIMIT, "%s is %g; it must be within %g", name, (double)speed,
             (double)(MOST_SPEED * call->world->scale.unit));
}

void crm_check_surface(api_call *call, const carom_surface *surface) {
    crm_check_not_negative(call, "rolling_resistance", surface->rolling_resistance);
    crm_check_number(call, "conveyor_speed", surface->conveyor_speed);
    crm_check_not_negative(call, "restitution_falloff", surface->restitution_falloff);
    crm_check_not_negative(call, "kick_speed", surface->kick_speed);
    check_surface_speed(call, "conveyor_speed", surface->conveyor_speed);
    check_surface_speed(call, "kick_speed", surface->kick_speed);
    crm_check_not_negative(call, "kick_threshold", surface->kick_threshold);
    crm_check_vector(call, "one_way", surface->one_way);
    for (size_t i = 0; i < COUNT_OF(surface->reserved); i++)
        crm_check_choice(call, "the surface's reserved field", surface->reserved[i], 0, 0);
}

static void set_surface(api_call *call, shape_traits *traits, const carom_surface *surface) {
    if (memcmp(&traits->surface, surface, sizeof *surface) == 0) return;
    crm_check_surface(call, surface);
    vec2 one_way = traits->surface.one_way;
    if (!call->status && !same_vec2(one_way, surface->one_way)) {
        double size = dvec_length(widen(surface->one_way));
        one_way = narrow(dvec_scale(widen(surface->one_way), size > 0 ? 1 / size : 0));
    }
    traits->surface = *surface;
    traits->surface.one_way = one_way;
}

static void check_restitution(api_call *call, float restitution) {
    crm_check_between(call, "restitution", (double)restitution, 0, 1);
}

uint64_t crm_read_shape_def(api_call *call, const carom_shape_def *given, shape_traits *traits) {
    carom_shape_def def = DEFAULTS;
    crm_read_def(call, &def, sizeof def, given, "carom_shape_defaults");
    crm_check_not_negative(call, "density", def.density);
    crm_check_not_negative(call, "friction", def.friction);
    check_restitution(call, def.restitution);
    crm_check_flags(call, "flags", def.flags, PUBLIC_FLAGS);
    *traits = (shape_traits){.flags = def.flags | (def.is_sensor ? SHAPE_SENSOR : 0),
                             .density = def.density,
                             .friction = def.friction,
                             .restitution = def.restitution};
    set_filter(traits, def.filter);
    set_surface(call, traits, &def.surface);
    return def.user_data;
}

// A copy of a shape's traits, to be read or changed: all zero when the call has failed.
typedef struct traits_edit {
    api_call call;
    uint32_t shape;
    shape_traits traits;
} traits_edit;

static traits_edit open_traits(api_call call, carom_shape shape) {
    traits_edit edit = {.call = call};
    edit.shape = crm_check_shape(&edit.call, "shape", shape);
    if (!edit.call.status) edit.traits = *traits_at(edit.call.world, traits_index_of(edit.call.world, edit.shape));
    return edit;
}

static void rejudge_parts(carom_world *world, const shape_record *record) {
    for (uint32_t i = record->first_part; i < record->first_part + record->part_count; i++)
        if (part_at(world, i)->kind != PIECE_NONE) crm_part_rejudge(world, i);
}

// Whether two traits agree on all that decides a pair, or a seam with a neighbour.
static bool stop_the_same(const shape_traits *a, const shape_traits *b) {
    return a->category == b->category && a->mask == b->mask && a->group == b->group &&
           !((a->flags ^ b->flags) & (CAROM_CALL_FILTER | CAROM_CALL_PRE_SOLVE)) &&
           same_vec2(a->surface.one_way, b->surface.one_way);
}

static carom_status commit_traits(carom_world *world, traits_edit *edit) {
    if (edit->call.status) return edit->call.status;
    uint32_t before = traits_index_of(world, edit->shape);
    if (memcmp(traits_at(world, before), &edit->traits, sizeof edit->traits) == 0) return CAROM_OK;
    if (!crm_intern_reserve(&world->state.traits, &world->memory, 1)) return crm_fail_memory(&edit->call);
    bool changes_mass = traits_at(world, before)->density != edit->traits.density;
    const bool keeps_pairs = stop_the_same(traits_at(world, before), &edit->traits);
    if (changes_mass) crm_take_out_mass(world, edit->shape);
    uint32_t after = crm_add_traits(world, &edit->traits);
    crm_intern_drop(&world->state.traits, before);
    const shape_record *record = shape_at(world, edit->shape);
    part *parts = crm_store_edit_run(&world->state.parts, record->first_part, record->part_count);
    for (uint32_t i = 0; i < record->part_count; i++) parts[i].traits = after;
    if (keeps_pairs)
        crm_shape_remix(world, edit->shape);
    else
        rejudge_parts(world, record);
    if (changes_mass) crm_put_in_mass(world, record->body, edit->shape);
    return CAROM_OK;
}

bool carom_shape_is_sensor(const carom_world *world, carom_shape shape) {
    return open_traits(READ_CALL(world), shape).traits.flags & SHAPE_SENSOR;
}

float carom_shape_density(const carom_world *world, carom_shape shape) {
    return open_traits(READ_CALL(world), shape).traits.density;
}

carom_status carom_shape_set_density(carom_world *world, carom_shape shape, float density) {
    IN_DEFAULT_MODE(carom_status, carom_shape_set_density, world, shape, density);
    traits_edit edit = open_traits(CHANGE_CALL(world), shape);
    crm_check_not_negative(&edit.call, "density", density);
    edit.traits.density = density;
    return commit_traits(world, &edit);
}

float carom_shape_friction(const carom_world *world, carom_shape shape) {
    return open_traits(READ_CALL(world), shape).traits.friction;
}

carom_status carom_shape_set_friction(carom_world *world, carom_shape shape, float friction) {
    IN_DEFAULT_MODE(carom_status, carom_shape_set_friction, world, shape, friction);
    traits_edit edit = open_traits(CHANGE_CALL(world), shape);
    crm_check_not_negative(&edit.call, "friction", friction);
    edit.traits.friction = friction;
    return commit_traits(world, &edit);
}

float carom_shape_restitution(const carom_world *world, carom_shape shape) {
    return open_traits(READ_CALL(world), shape).traits.restitution;
}

carom_status carom_shape_set_restitution(carom_world *world, carom_shape shape, float restitution) {
    IN_DEFAULT_MODE(carom_status, carom_shape_set_restitution, world, shape, restitution);
    traits_edit edit = open_traits(CHANGE_CALL(world), shape);
    check_restitution(&edit.call, restitution);
    edit.traits.restitution = restitution;
    return commit_traits(world, &edit);
}

carom_filter carom_shape_filter(const carom_world *world, carom_shape shape) {
    shape_traits traits = open_traits(READ_CALL(world), shape).traits;
    return (carom_filter){traits.category, traits.mask, traits.group};
}

carom_status carom_shape_set_filter(carom_world *world, carom_shape shape, carom_filter filter) {
    IN_DEFAULT_MODE(carom_status, carom_shape_set_filter, world, shape, filter);
    traits_edit edit = open_traits(CHANGE_CALL(world), shape);
    set_filter(&edit.traits, filter);
    return commit_traits(world, &edit);
}

carom_surface carom_shape_surface(const carom_world *world, carom_shape shape) {
    return open_traits(READ_CALL(world), shape).traits.surface;
}

carom_status carom_shape_set_surface(carom_world *world, carom_shape shape, carom_surface surface) {
    IN_DEFAULT_MODE(carom_status, carom_shape_set_surface, world, shape, surface);
    traits_edit edit = open_traits(CHANGE_CALL(world), shape);
    set_surface(&edit.call, &edit.traits, &surface);
    return commit_traits(world, &edit);
}

uint32_t carom_shape_flags(const carom_world *world, carom_shape shape) {
    return open_traits(READ_CALL(world), shape).traits.flags & PUBLIC_FLAGS;
}

carom_status carom_shape_set_flags(carom_world *world, carom_shape shape, uint32_t flags) {
    IN_DEFAULT_MODE(carom_status, carom_shape_set_flags, world, shape, flags);
    traits_edit edit = open_traits(CHANGE_CALL(world), shape);
    crm_check_flags(&edit.call, "flags", flags, PUBLIC_FLAGS);
    edit.traits.flags = (edit.traits.flags & SHAPE_SENSOR) | flags;
    return commit_traits(world, &edit);
}

carom_status carom_shape_refilter(carom_world *world, carom_shape shape) {
    IN_DEFAULT_MODE(carom_status, carom_shape_refilter, world, shape);
    api_call call = CHANGE_CALL(world);
    uint32_t index = crm_check_shape(&call, "shape", shape);
    if (!call.status) rejudge_parts(world, shape_at(world, index));
    return call.status;
}

uint32_t crm_add_traits(carom_world *world, const shape_traits *traits) {
    if (traits->flags & (SHAPE_SENSOR | CAROM_REPORT_CONTACTS | CAROM_REPORT_HITS))
        world->state.tally.makes_events = true;
    if ((traits->flags & (CAROM_CALL_FILTER | CAROM_CALL_PRE_SOLVE)) || is_one_way(traits))
        world->state.tally.has_gates = true;
    return crm_intern_add(&world->state.traits, traits);
}
