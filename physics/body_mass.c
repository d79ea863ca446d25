// A body's mass, from its shapes or given outright.
#include "physics/bodies.h"
#include "physics/parts.h"
#include "physics/proxies.h"
#include "physics/shapes.h"

// Masses and inertias are kept within these, so that their inverses and the solver's sums of them stay finite.
#define LEAST_MASS 1e-24
#define MOST_MASS 1e30

typedef struct mass_data {
    float mass, inertia;
    vec2 center;
} mass_data;

static float bounded(double mass) {
    return (float)(mass < LEAST_MASS ? LEAST_MASS : mass > MOST_MASS ? MOST_MASS : mass);
}

// Sums are about the first piece, so that shapes far from the body's origin lose no digits.
typedef struct mass_sums {
    dvec2 about, moment;
    double mass, inertia;
} mass_sums;

static void add_mass(mass_sums *sums, piece_mass own, vec2 origin, double density) {
    dvec2 center = displace(widen(origin), own.center);
    if (sums->mass == 0) sums->about = center;
    dvec2 arm = {center.x - sums->about.x, center.y - sums->about.y};
    double mass = density * (double)own.area;
    sums->mass += mass;
    sums->moment = (dvec2){sums->moment.x + mass * arm.x, sums->moment.y + mass * arm.y};
    sums->inertia += density * (double)own.inertia + mass * (arm.x * arm.x + arm.y * arm.y);
}

static mass_data mass_of_shapes(const carom_world *world, uint32_t body) {
    mass_sums sums = {{0, 0}, {0, 0}, 0, 0};
    FOR_EACH_PART(world, body, index) {
        const part *subject = part_at(world, index);
        const shape_traits *traits = traits_at(world, subject->traits);
        if (subject->kind == PIECE_NONE || (traits->flags & SHAPE_SENSOR)) continue;
        piece shape = piece_of(world, subject);
        add_mass(&sums, crm_piece_mass(&shape), subject->center, (double)traits->density);
        const shape_record *record = shape_at(world, subject->shape);
        if (record->part_count > 1 && index == record->first_part + record->part_count - 1)
            add_mass(&sums, crm_shape_overlap(world, subject->shape), (vec2){0, 0}, -(double)traits->density);
    }
    if (!(sums.mass > 0)) return (mass_data){1, square(world->scale.unit) / 8, {0, 0}};
    dvec2 shift = {sums.moment.x / sums.mass, sums.moment.y / sums.mass};
    return (mass_data){bounded(sums.mass), bounded(sums.inertia - sums.mass * (shift.x * shift.x + shift.y * shift.y)),
                       narrow((dvec2){sums.about.x + shift.x, sums.about.y + shift.y})};
}

static float reach_of_shapes(const carom_world *world, uint32_t body, vec2 center) {
    float reach = 0;
    FOR_EACH_PART(world, body, index) {
        const part *subject = part_at(world, index);
        if (subject->kind == PIECE_NONE) continue;
        piece shape = piece_of(world, subject);
        reach = max_float(reach, crm_piece_reach(&shape, sub(center, subject->center)));
    }
    return reach;
}

void crm_update_mass(carom_world *world, uint32_t body) {
    const body_record *record = body_at(world, body);
    if (record->type == CAROM_STATIC) return;
    crm_wake_body(world, body);
    world_state *state = &world->state;
    body_settings settings = settings_of(world, body);
    mass_data data = {0, 0, {0, 0}};
    body_row inverse = {{0, 0}, 0, 0};
    if (record->type == CAROM_DYNAMIC) {
        data = settings.given_mass > 0 ? (mass_data){settings.given_mass, settings.given_inertia, settings.given_center}
                                       : mass_of_shapes(world, body);
        inverse = unlocked((body_row){{1 / data.mass, 1 / data.mass}, 1 / data.inertia, 0}, settings.flags);
    }
    inverse.spare = reach_of_shapes(world, body, data.center);
    state->inverse_masses.items[record->row] = inverse;
    state->movers.items[record->row].mass = data.mass;
    state->movers.items[record->row].inertia = data.inertia;

    body_pose *pose = &state->poses.items[record->row];
    if (same_vec2(pose->local_center, data.center)) return;
    pose->center = pose_point(pose, data.center);
    pose->local_center = data.center;
    // Contacts are anchored at the centre of mass.
    FOR_EACH_PART(world, body, index) crm_part_moved(world, index);
}

static const mover *checked_mover(api_call *call, carom_body body) {
    static const mover nothing = {.mass = 0};
    uint32_t index = crm_check_body(call, "body", body);
    return call->status ? &nothing : &call->world->state.movers.items[mover_row(call->world, index)];
}

float carom_body_mass(const carom_world *world, carom_body body) {
    api_call call = READ_CALL(world);
    return checked_mover(&call, body)->mass;
}

float carom_body_inertia(const carom_world *world, carom_body body) {
    api_call call = READ_CALL(world);
    return checked_mover(&call, body)->inertia;
}

carom_vec2 carom_body_local_center(const carom_world *world, carom_body body) {
    api_call call = READ_CALL(world);
    uint32_t index = crm_check_body(&call, "body", body);
    return call.status ? (vec2){0, 0} : pose_of(world, index).local_center;
}

static carom_status give_mass(api_call *call, carom_world *world, carom_body body, mass_data given) {
    uint32_t index = crm_check_body(call, "body", body);
    if (call->status) return call->status;
    body_settings settings = settings_of(world, index);
    if (settings.given_mass == given.mass && settings.given_inertia == given.inertia &&
        same_vec2(settings.given_center, given.center))
        return CAROM_OK;
    if (!crm_intern_reserve(&world->state.settings, &world->memory)) return crm_fail_memory(call);
    settings.given_mass = given.mass;
    settings.given_inertia = given.inertia;
    settings.given_center = given.center;
    crm_set_settings(world, index, &settings);
    crm_update_mass(world, index);
    return CAROM_OK;
}

carom_status carom_body_set_mass(carom_world *world, carom_body body, float mass, float inertia,
                                 carom_vec2 local_center) {
    api_call call = CHANGE_CALL(world);
    crm_check_positive(&call, "mass", mass);
    crm_check_positive(&call, "inertia", inertia);
    crm_check_point(&call, "local_center", widen(local_center));
    return give_mass(&call, world, body, (mass_data){bounded((double)mass), bounded((double)inertia), local_center});
}

carom_status carom_body_reset_mass(carom_world *world, carom_body body) {
    api_call call = CHANGE_CALL(world);
    return give_mass(&call, world, body, (mass_data){0, 0, {0, 0}});
}
