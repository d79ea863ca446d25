// A body's life: creation, type, enabling, flags and destruction.
#include "physics/bodies/bodies.h"
#include "physics/bodies/lists.h"
#include "physics/bodies/shown_motions.h"
#include "physics/checks.h"
#include "physics/events/echoes.h"
#include "physics/events/events.h"
#include "physics/joints/joints.h"
#include "physics/joints/welds.h"
#include "physics/pairs/proxies.h"
#include "physics/shapes/part_edits.h"
#include "physics/shapes/shapes.h"
#include "physics/split_steps.h"

enum {
    LOCKS = CAROM_LOCK_X | CAROM_LOCK_Y | CAROM_LOCK_ROTATION,
    KNOWN_FLAGS = LOCKS | CAROM_NEVER_SLEEP | CAROM_REPORT_SLEEP,
};

void carom_body_def_init(carom_body_def *def, size_t size) {
    carom_body_def defaults = {.type = CAROM_DYNAMIC, .gravity_scale = 1, .enabled = true};
    crm_write_def(def, size, &defaults, sizeof defaults);
}

static uint32_t reports_sleep(uint32_t flags) { return (flags & CAROM_REPORT_SLEEP) != 0; }

static bool reserve_row(carom_world *world, carom_body_type type) {
    return type == CAROM_STATIC ? crm_reserve_static(world) : crm_reserve_movers(world, mover_count(world) + 1);
}

bool crm_change_settings(carom_world *world, uint32_t body, const body_settings *settings) {
    world_state *state = &world->state;
    if (!crm_intern_reserve(&state->settings, &world->memory, 1)) return false;
    body_record *record = edit_body(world, body);
    uint32_t old = record->settings;
    state->tally.sleep_reporters += reports_sleep(settings->flags) - reports_sleep(settings_at(world, old)->flags);
    record->settings = crm_intern_add(&state->settings, settings);
    crm_intern_drop(&state->settings, old);
    if (record->type != CAROM_STATIC) state->movers.items[record->row].settings = record->settings;
    return true;
}

static void follow_body(carom_world *world, uint32_t body) {
    FOR_EACH_PART(world, body, index) crm_part_follow_body(world, index);
}

static void enable(carom_world *world, uint32_t body) {
    body_record *record = edit_body(world, body);
    record->enabled = true;
    if (record->type == CAROM_STATIC)
        crm_set_static_enabled(world, body, true);
    else
        crm_move_to_list(world, body, record->type == CAROM_DYNAMIC ? LIST_DYNAMIC_AWAKE : LIST_KINEMATIC_AWAKE);
    follow_body(world, body);
    crm_wake_jointed(world, body);
}

static void disable(carom_world *world, uint32_t body) {
    // A sleeper must leave its ring, and what rests on it must fall.
    crm_wake_body(world, body);
    crm_wake_jointed(world, body);
    body_record *record = edit_body(world, body);
    record->enabled = false;
    follow_body(world, body);
    if (record->type == CAROM_STATIC) {
        crm_set_static_enabled(world, body, false);
        return;
    }
    mover *own = &world->state.movers.items[record->row];
    *own = (mover){.timer = own->timer, .settings = own->settings, .flags = own->flags & MOVER_TIMED};
    drop_force(&world->state, record->row);
    crm_keep_shown_motion(world, body);
    crm_forget_motion(world, body);
    crm_move_to_list(world, body, LIST_DISABLED);
}

void crm_set_enabled(carom_world *world, uint32_t body, bool enabled) {
    if (body_at(world, body)->enabled == enabled) return;
    if (enabled)
        enable(world, body);
    else
        disable(world, body);
    crm_sort_joints_of(world, body);
    crm_review_idle_joints_of(world, body);
    crm_note_welds_of(world, body);
}

// Without waking it, or anything else that a game's change of velocity brings.
static void store_velocity(carom_world *world, uint32_t body, body_row velocity) {
    const body_record *record = body_at(world, body);
    if (record->type == CAROM_STATIC) return;
    uint32_t locks = record->type == CAROM_DYNAMIC ? settings_of(world, body).flags : 0;
    world->state.velocities.items[record->row] = unlocked(velocity, locks);
}

void crm_check_body_def(api_call *call, const carom_body_def *def) {
    crm_check_choice(call, "type", def->type, CAROM_STATIC, CAROM_DYNAMIC);
    crm_check_point(call, "position", widen(def->position));
    crm_check_angle(call, "the body", def->angle);
    crm_check_vector(call, "velocity", def->velocity);
    crm_check_number(call, "angular_velocity", def->angular_velocity);
    crm_check_speed(call, (body_row){def->velocity, def->angular_velocity, 0});
    crm_check_not_negative(call, "linear_damping", def->linear_damping);
    crm_check_not_negative(call, "angular_damping", def->angular_damping);
    crm_check_number(call, "gravity_scale", def->gravity_scale);
    crm_check_flags(call, "flags", def->flags, KNOWN_FLAGS);
}

uint32_t crm_make_body(carom_world *world, const carom_body_def *def) {
    world_state *state = &world->state;
    if (!crm_store_reserve(&state->bodies, &world->memory, 1, 1) ||
        !crm_intern_reserve(&state->settings, &world->memory, 1) || !reserve_row(world, def->type) ||
        (reports_sleep(def->flags) && !crm_reserve_events(world, 1)))
        return NO_INDEX;

    body_settings settings = {def->linear_damping, def->angular_damping, def->gravity_scale, def->flags, 0, 0, {0, 0}};
    uint32_t body = slot_take(&state->bodies);
    body_record *record = edit_body(world, body);
    *record = (body_record){.generation = record->generation,
                            .user_data = def->user_data,
                            .first_shape = NO_INDEX,
                            .first_joint = NO_INDEX,
                            .settings = crm_intern_add(&state->settings, &settings),
                            .type = (uint8_t)def->type};
    state->tally.sleep_reporters += reports_sleep(def->flags);
    crm_add_row(world, body, widen(def->position), def->angle);
    store_velocity(world, body, (body_row){def->velocity, def->angular_velocity, 0});
    crm_update_mass(world, body);
    crm_set_enabled(world, body, def->enabled);
    return body;
}

carom_body carom_body_create(carom_world *world, const carom_body_def *def) {
    IN_DEFAULT_MODE(carom_body, carom_body_create, world, def);
    api_call call = CHANGE_CALL(world);
    carom_body_def full = carom_body_defaults();
    crm_read_def(&call, &full, sizeof full, def, "carom_body_defaults");
    crm_check_body_def(&call, &full);
    if (call.status) return (carom_body){0};
    uint32_t body = crm_make_body(world, &full);
    if (body != NO_INDEX) return body_handle(world, body);
    crm_fail_memory(&call);
    return (carom_body){0};
}

carom_status carom_body_destroy(carom_world *world, carom_body body) {
    IN_DEFAULT_MODE(carom_status, carom_body_destroy, world, body);
    api_call call = CHANGE_CALL(world);
    uint32_t index = crm_check_body(&call, "body", body);
    crm_check_not_ground(&call, index);
    if (call.status) return call.status;
    crm_set_enabled(world, index, false);
    crm_destroy_joints_of(world, index);
    crm_destroy_shapes_of(world, index);
    crm_drop_shown_motion(world, index);
    crm_remove_row(world, index);
    world->state.tally.sleep_reporters -= reports_sleep(settings_of(world, index).flags);
    crm_intern_drop(&world->state.settings, body_at(world, index)->settings);
    slot_give(&world->state.bodies, index);
    return CAROM_OK;
}

bool carom_body_exists(const carom_world *world, carom_body body) {
    return world && handle_index(&world->state.bodies, HANDLE_BODY, body.id) != NO_INDEX;
}

carom_body_type carom_body_type_of(const carom_world *world, carom_body body) {
    api_call call = READ_CALL(world);
    uint32_t index = crm_check_body(&call, "body", body);
    return call.status ? CAROM_STATIC : (carom_body_type)body_at(world, index)->type;
}

static uint32_t count_parts(const carom_world *world, uint32_t body) {
    uint32_t count = 0;
    FOR_EACH_PART(world, body, index) count += part_at(world, index)->kind != PIECE_NONE;
    return count;
}

static void change_type(carom_world *world, uint32_t body, carom_body_type type, uint32_t parts) {
    world_tally *tally = &world->state.tally;
    bool was_enabled = body_at(world, body)->enabled;
    crm_set_enabled(world, body, false);
    body_pose pose = pose_of(world, body);
    body_row velocity = world->state.velocities.items[mover_row(world, body)];
    *(body_at(world, body)->type == CAROM_STATIC ? &tally->static_parts : &tally->moving_parts) -= parts;
    *(type == CAROM_STATIC ? &tally->static_parts : &tally->moving_parts) += parts;
    crm_remove_row(world, body);
    edit_body(world, body)->type = (uint8_t)type;
    if (type == CAROM_STATIC) pose.angle = (double)crm_hand_turns_to_joints(world, body, pose.angle);
    crm_add_row(world, body, pose_point(&pose, (vec2){0, 0}), pose.angle);
    crm_update_mass(world, body);
    // The centre of mass moves, and every point of the body keeps its velocity.
    velocity.linear = velocity_at(velocity, difference(pose_of(world, body).center, pose.center));
    store_velocity(world, body, velocity);
    crm_set_enabled(world, body, was_enabled);
}

carom_status carom_body_set_type(carom_world *world, carom_body body, carom_body_type type) {
    IN_DEFAULT_MODE(carom_status, carom_body_set_type, world, body, type);
    api_call call = CHANGE_CALL(world);
    uint32_t index = crm_check_body(&call, "body", body);
    crm_check_choice(&call, "type", type, CAROM_STATIC, CAROM_DYNAMIC);
    if (call.status || body_at(world, index)->type == type) return call.status;
    crm_check_not_ground(&call, index);
    if (!crm_shapes_suit(world, index, type))
        crm_fail(&call, CAROM_ERROR_GEOMETRY, "body has a shape that a body of type %d cannot have", (int)type);
    if (call.status) return call.status;
    uint32_t parts = count_parts(world, index);
    if (!reserve_row(world, type) || !crm_reserve_proxies(world, type == CAROM_STATIC, parts))
        return crm_fail_memory(&call);
    const uint32_t moment = event_moment(world);
    change_type(world, index, type, parts);
    crm_doubt_ends(world, moment);
    return CAROM_OK;
}

bool carom_body_enabled(const carom_world *world, carom_body body) {
    api_call call = READ_CALL(world);
    uint32_t index = crm_check_body(&call, "body", body);
    return !call.status && body_at(world, index)->enabled;
}

carom_status carom_body_set_enabled(carom_world *world, carom_body body, bool enabled) {
    IN_DEFAULT_MODE(carom_status, carom_body_set_enabled, world, body, enabled);
    api_call call = CHANGE_CALL(world);
    uint32_t index = crm_check_body(&call, "body", body);
    if (!enabled) crm_check_not_ground(&call, index);
    if (!call.status) crm_set_enabled(world, index, enabled);
    return call.status;
}

bool carom_body_asleep(const carom_world *world, carom_body body) {
    api_call call = READ_CALL(world);
    uint32_t index = crm_check_body(&call, "body", body);
    return !call.status && row_is_sleeper(world, mover_row(world, index));
}

uint32_t carom_body_flags(const carom_world *world, carom_body body) {
    api_call call = READ_CALL(world);
    uint32_t index = crm_check_body(&call, "body", body);
    return call.status ? 0 : settings_of(world, index).flags;
}

carom_status carom_body_set_flags(carom_world *world, carom_body body, uint32_t flags) {
    IN_DEFAULT_MODE(carom_status, carom_body_set_flags, world, body, flags);
    api_call call = CHANGE_CALL(world);
    uint32_t index = crm_check_body(&call, "body", body);
    crm_check_flags(&call, "flags", flags, KNOWN_FLAGS);
    if (call.status) return call.status;
    body_settings settings = settings_of(world, index);
    uint32_t changed = settings.flags ^ flags;
    if (!changed) return CAROM_OK;
    settings.flags = flags;
    if ((reports_sleep(flags) && !crm_reserve_events(world, 1)) || !crm_change_settings(world, index, &settings))
        return crm_fail_memory(&call);
    if (changed & (LOCKS | CAROM_NEVER_SLEEP)) crm_update_mass(world, index);
    store_velocity(world, index, world->state.velocities.items[mover_row(world, index)]);
    return CAROM_OK;
}

uint64_t carom_body_user_data(const carom_world *world, carom_body body) {
    api_call call = READ_CALL(world);
    uint32_t index = crm_check_body(&call, "body", body);
    return call.status ? 0 : body_at(world, index)->user_data;
}

carom_status carom_body_set_user_data(carom_world *world, carom_body body, uint64_t user_data) {
    api_call call = CHANGE_CALL(world);
    uint32_t index = crm_check_body(&call, "body", body);
    if (!call.status) edit_body(world, index)->user_data = user_data;
    return call.status;
}
