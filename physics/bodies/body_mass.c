// A body's mass, from its shapes or given outright.
#include "physics/bodies/bodies.h"
#include "physics/bodies/shown_motions.h"
#include "physics/joints/joints.h"
#include "physics/shapes/part_edits.h"
#include "physics/shapes/parts.h"
#include "physics/shapes/shapes.h"

// Masses and inertias are kept within these, so that their inverses and the solver's sums of them stay finite.
#define LEAST_MASS 1e-24
#define MOST_MASS 1e30

// A joint's pull swings a body about its centre, and the faster the longer the arm is against the radius of gyration.
// Sub-steps cannot follow that beyond about this ratio, so such a body turns as if it had more inertia. That adds at
// most 0.25% to its inertia about the anchor.
#define MOST_LEVERAGE 20.0F
// The same for a link between two distant anchors. The tension of a chain that is whipped swings it far faster still.
#define MOST_LINK_LEVERAGE 4.0F

// Changing a body's sums overstates its reach, so it is weighed afresh when one part in this many has changed.
enum { PARTS_TO_A_SPARE = 16 };

typedef struct mass_data {
    float mass, inertia;
    vec2 center;
} mass_data;

static float bounded(double mass) {
    return (float)(mass < LEAST_MASS ? LEAST_MASS : mass > MOST_MASS ? MOST_MASS : mass);
}

static void add_mass(mass_sums *sums, piece_mass own, vec2 origin, double density) {
    dvec2 center = displace(widen(origin), own.center);
    if (sums->mass == 0) sums->about = center;
    dvec2 arm = dvec_sub(center, sums->about);
    double mass = density * (double)own.area;
    sums->mass += mass;
    sums->moment = dvec_add_scaled(sums->moment, arm, mass);
    sums->inertia += density * (double)own.inertia + mass * dvec_dot(arm, arm);
}

// `sign` is 1 to put it in, and -1 to take it out.
static void add_shape_mass(const carom_world *world, uint32_t shape, double sign, mass_sums *sums) {
    const shape_record *record = shape_at(world, shape);
    const part *parts = part_at(world, record->first_part);
    const shape_traits *traits = traits_at(world, parts->traits);
    if (body_at(world, record->body)->type != CAROM_DYNAMIC || (traits->flags & SHAPE_SENSOR)) return;
    double density = sign * (double)traits->density;
    for (const part *subject = parts; subject < parts + record->part_count; subject++) {
        piece own = piece_of(world, subject);
        add_mass(sums, crm_piece_mass(&own), subject->center, density);
    }
    if (record->part_count > 1) add_mass(sums, crm_shape_overlap(world, shape), (vec2){0, 0}, -density);
}

static mass_data mass_from(const carom_world *world, uint32_t body, const mass_sums *sums) {
    body_settings settings = settings_of(world, body);
    if (body_at(world, body)->type != CAROM_DYNAMIC) return (mass_data){0, 0, {0, 0}};
    if (settings.given_mass > 0) return (mass_data){settings.given_mass, settings.given_inertia, settings.given_center};
    if (!(sums->mass > 0)) return (mass_data){1, square(world->scale.unit) / 8, {0, 0}};
    dvec2 shift = {sums->moment.x / sums->mass, sums->moment.y / sums->mass};
    double inertia = sums->inertia - sums->mass * dvec_dot(shift, shift);
    return (mass_data){bounded(sums->mass), bounded(inertia), narrow(dvec_add_scaled(sums->about, shift, 1))};
}

static float reach_of_shape(const carom_world *world, uint32_t shape, vec2 center) {
    const shape_record *record = shape_at(world, shape);
    const part *parts = part_at(world, record->first_part);
    float reach = 0;
    for (const part *subject = parts; subject < parts + record->part_count; subject++) {
        if (subject->kind == PIECE_NONE) continue;
        piece own = piece_of(world, subject);
        reach = max_float(reach, crm_piece_reach(&own, sub(center, subject->center)));
    }
    return reach;
}

// From a body's centre to where a joint pulls on it; zero if it does not.
static vec2 arm_of_joint(const carom_world *world, uint32_t body, uint32_t joint, vec2 center) {
    const joint_record *record = joint_at(world, joint);
    const joint_constraint *constraint = &world->state.joint_constraints.items[record->row];
    const vec2 none = {0, 0};
    if (!record->enabled || record->kind == CAROM_EXCLUSION || constraint->kind == JOINT_GEAR) return none;
    vec2 arm = sub(record->bodies[0] == body ? constraint->anchor_a : constraint->anchor_b, center);
    return length(arm) < HOPELESS_SIZE * world->scale.unit ? arm : none;
}

static float inertia_for_arm(float mass, float arm_squared, float leverage) {
    return arm_squared > 0 ? bounded((double)mass * (double)(arm_squared / square(leverage))) : 0;
}

// The least inertia that its joints can work with.
static float inertia_for_joints(const carom_world *world, uint32_t body, mass_data data) {
    const uint32_t first = body_at(world, body)->first_joint;
    vec2 longest = {0, 0};
    for (uint32_t joint = first; joint != NO_INDEX; joint = next_joint_of(world, body, joint)) {
        const vec2 arm = arm_of_joint(world, body, joint, data.center);
        if (length_squared(arm) > length_squared(longest)) longest = arm;
    }
    float link_squared = 0; // two joints at one pivot make no link
    for (uint32_t joint = first; joint != NO_INDEX; joint = next_joint_of(world, body, joint)) {
        const vec2 arm = arm_of_joint(world, body, joint, data.center);
        link_squared = max_float(link_squared, min_float(length_squared(arm), length_squared(sub(arm, longest))));
    }
    return max_float(inertia_for_arm(data.mass, length_squared(longest), MOST_LEVERAGE),
                     inertia_for_arm(data.mass, link_squared, MOST_LINK_LEVERAGE));
}

static body_row inverse_mass_of(const carom_world *world, uint32_t body, mass_data data) {
    const float inertia = max_float(data.inertia, inertia_for_joints(world, body, data));
    return unlocked((body_row){{1 / data.mass, 1 / data.mass}, 1 / inertia, 0}, settings_of(world, body).flags);
}

void crm_fit_inertia_to_joint(carom_world *world, uint32_t body, uint32_t joint) {
    const body_record *record = body_at(world, body);
    if (record->type != CAROM_DYNAMIC) return;
    const mover_detail *own = &world->state.details.items[record->row];
    mass_data data = {own->mass, own->inertia, world->state.poses.items[record->row].local_center};
    float *inverse = &world->state.inverse_masses.items[record->row].angular;
    bool was_raised = *inverse > 0 && *inverse < 1 / data.inertia;
    const float arm_squared = length_squared(arm_of_joint(world, body, joint, data.center));
    if (!was_raised && inertia_for_arm(data.mass, arm_squared, MOST_LINK_LEVERAGE) <= data.inertia) return;
    float fitted = inverse_mass_of(world, body, data).angular;
    // It keeps its angular momentum, since more inertia at the same spin would be energy from nowhere.
    if (fitted < *inverse) world->state.velocities.items[record->row].angular *= fitted / *inverse;
    *inverse = fitted;
}

static void set_mass(carom_world *world, uint32_t body, mass_data data, float reach) {
    world_state *state = &world->state;
    const body_record *record = body_at(world, body);
    body_row inverse = ZERO_ROW;
    if (record->type == CAROM_DYNAMIC) {
        inverse = inverse_mass_of(world, body, data);
        for (uint32_t joint = record->first_joint; joint != NO_INDEX; joint = next_joint_of(world, body, joint))
            crm_note_hub_change(world, joint);
    }
    inverse.spare = reach;
    state->inverse_masses.items[record->row] = inverse;
    mover_detail *own = &state->details.items[record->row];
    own->mass = data.mass;
    own->inertia = data.inertia;

    body_pose *pose = &state->poses.items[record->row];
    if (same_vec2(pose->local_center, data.center)) return;
    crm_keep_shown_motion(world, body);
    move_center(pose, data.center);
    if (record->enabled) crm_body_recentred(world, body);
}

// The body's own memo, or else the one that is worth the least.
static mass_memo *memo_for(carom_world *world, uint32_t body) {
    mass_memo *memos = world->state.tally.mass_memos;
    mass_memo *least = memos;
    for (mass_memo *memo = memos; memo < memos + MASS_MEMOS; memo++) {
        if (memo->body == body) return memo;
        if (memo->spare_parts < least->spare_parts) least = memo;
    }
    return least;
}

void crm_update_mass(carom_world *world, uint32_t body) {
    const body_record *record = body_at(world, body);
    if (record->type == CAROM_STATIC) return;
    crm_wake_body(world, body);
    mass_memo fresh = {.body = body};
    for (uint32_t shape = record->first_shape; shape != NO_INDEX; shape = shape_at(world, shape)->next) {
        add_shape_mass(world, shape, 1, &fresh.sums);
        fresh.spare_parts += shape_at(world, shape)->part_count;
    }
    mass_data data = mass_from(world, body, &fresh.sums);
    float reach = 0;
    for (uint32_t shape = record->first_shape; shape != NO_INDEX; shape = shape_at(world, shape)->next)
        reach = max_float(reach, reach_of_shape(world, shape, data.center));
    set_mass(world, body, data, reach);
    fresh.spare_parts /= PARTS_TO_A_SPARE;
    mass_memo *memo = memo_for(world, body);
    if (fresh.spare_parts || memo->body == body) *memo = fresh;
}

// Counts a shape against its body's memo, and returns that; or NULL if the body must be weighed afresh.
static mass_memo *spend_memo(carom_world *world, uint32_t body, uint32_t parts) {
    mass_memo *memo = memo_for(world, body);
    if (memo->body != body || body_at(world, body)->type == CAROM_STATIC) return NULL;
    memo->spare_parts -= min_index(parts, memo->spare_parts);
    return memo->spare_parts ? memo : NULL;
}

void crm_take_out_mass(carom_world *world, uint32_t shape) {
    mass_memo *memo = spend_memo(world, shape_at(world, shape)->body, shape_at(world, shape)->part_count);
    if (!memo) return;
    mass_sums *sums = &memo->sums;
    mass_sums before = *sums;
    add_shape_mass(world, shape, -1, sums);
    memo->taken_mass += before.mass - sums->mass;
    memo->taken_inertia += before.inertia - sums->inertia;
    // What is left of a difference has the rounding of all that was taken from it.
    if (memo->taken_mass > sums->mass || memo->taken_inertia > sums->inertia) memo->spare_parts = 0;
}

void crm_put_in_mass(carom_world *world, uint32_t body, uint32_t shape) {
    mass_memo *memo = spend_memo(world, body, shape == NO_INDEX ? 0 : shape_at(world, shape)->part_count);
    if (!memo) {
        crm_update_mass(world, body);
        return;
    }
    crm_wake_body(world, body);
    if (shape != NO_INDEX) add_shape_mass(world, shape, 1, &memo->sums);
    mass_data data = mass_from(world, body, &memo->sums);
    uint32_t row = body_at(world, body)->row;
    float shift = length(sub(data.center, world->state.poses.items[row].local_center));
    float reach = world->state.inverse_masses.items[row].spare + shift;
    set_mass(world, body, data,
             shape == NO_INDEX ? reach : max_float(reach, reach_of_shape(world, shape, data.center)));
}

static const mover_detail *checked_mover(api_call *call, carom_body body) {
    static const mover_detail nothing = {.mass = 0};
    uint32_t index = crm_check_body(call, "body", body);
    return call->status ? &nothing : &call->world->state.details.items[mover_row(call->world, index)];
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
    settings.given_mass = given.mass;
    settings.given_inertia = given.inertia;
    settings.given_center = given.center;
    if (!crm_change_settings(world, index, &settings)) return crm_fail_memory(call);
    crm_update_mass(world, index);
    return CAROM_OK;
}

carom_status carom_body_set_mass(carom_world *world, carom_body body, float mass, float inertia,
                                 carom_vec2 local_center) {
    IN_DEFAULT_MODE(carom_status, carom_body_set_mass, world, body, mass, inertia, local_center);
    api_call call = CHANGE_CALL(world);
    crm_check_positive(&call, "mass", mass);
    crm_check_positive(&call, "inertia", inertia);
    crm_check_point(&call, "local_center", widen(local_center));
    return give_mass(&call, world, body, (mass_data){bounded((double)mass), bounded((double)inertia), local_center});
}

carom_status carom_body_reset_mass(carom_world *world, carom_body body) {
    IN_DEFAULT_MODE(carom_status, carom_body_reset_mass, world, body);
    api_call call = CHANGE_CALL(world);
    return give_mass(&call, world, body, (mass_data){0, 0, {0, 0}});
}
