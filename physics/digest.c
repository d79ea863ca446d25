// The state hash: everything that the game can set or see move, in the order of the handles.
#include "base/digest.h"
#include "physics/bodies/bodies.h"
#include "physics/fields/fields.h"
#include "physics/joints/joints.h"
#include "physics/shapes/parts.h"

static uint64_t digest_row(uint64_t digest, body_row row) {
    return digest_float(digest_vec2(digest, row.linear), row.angular);
}

static uint64_t digest_traits(uint64_t digest, const shape_traits *traits) {
    const carom_surface *surface = &traits->surface;
    const float numbers[] = {traits->density,         traits->friction,
                             traits->restitution,     surface->rolling_resistance,
                             surface->conveyor_speed, surface->restitution_falloff,
                             surface->kick_speed,     surface->kick_threshold,
                             surface->one_way.x,      surface->one_way.y};
    digest = digest_bits(digest_bits(digest, traits->category), traits->mask);
    digest = digest_bits(digest, (uint64_t)(uint32_t)traits->group << 32 | traits->flags);
    return digest_floats(digest_bits(digest, surface->material), numbers, COUNT_OF(numbers));
}

static uint64_t digest_part(const carom_world *world, uint64_t digest, const part *subject) {
    digest = digest_bits(digest, subject->kind);
    if (subject->kind == PIECE_NONE) return digest;
    piece shape = piece_of(world, subject);
    digest = digest_float(digest_vec2(digest, subject->center), subject->radius);
    for (uint32_t i = 0; i < shape.count; i++)
        digest = digest_vec2(digest_vec2(digest, shape.vertices[i].point), shape.vertices[i].normal);
    return digest;
}

static uint64_t digest_body(const carom_world *world, uint64_t digest, uint32_t body) {
    const world_state *state = &world->state;
    const body_record *record = body_at(world, body);
    uint32_t row = mover_row(world, body);
    body_pose pose = pose_of(world, body);
    body_settings settings = settings_of(world, body);
    const mover_detail *own = &state->details.items[row];
    const float numbers[] = {pose.rotation.c,
                             pose.rotation.s,
                             pose.local_center.x,
                             pose.local_center.y,
                             settings.linear_damping,
                             settings.angular_damping,
                             settings.gravity_scale,
                             own->mass,
                             own->inertia,
                             own->force.x,
                             own->force.y,
                             own->torque,
                             row_is_sleeper(world, row) ? 0 : state->movers.items[row].timer};
    digest = digest_bits(digest, body_handle(world, body).id);
    digest = digest_bits(digest, (uint64_t)settings.flags << 32 | (uint64_t)record->type << 2 |
                                     (uint64_t)record->enabled << 1 | row_is_sleeper(world, row));
    digest = digest_number(digest_number(digest_number(digest, pose.center.x), pose.center.y), pose.angle);
    digest = digest_floats(digest_row(digest, state->velocities.items[row]), numbers, COUNT_OF(numbers));
    for (uint32_t shape = record->first_shape; shape != NO_INDEX; shape = shape_at(world, shape)->next) {
        const shape_record *entry = shape_at(world, shape);
        digest = digest_bits(digest, shape_handle(world, shape).id);
        digest = digest_traits(digest, traits_at(world, part_at(world, entry->first_part)->traits));
        for (uint32_t i = 0; i < entry->part_count; i++)
            digest = digest_part(world, digest, part_at(world, entry->first_part + i));
    }
    return digest;
}

// Contacts carry forces from step to step.
static uint64_t digest_contacts(const world_state *state, uint64_t digest) {
    for (uint32_t i = 0; i < state->pairs.count; i++) {
        const contact_constraint *contact = &state->contacts.items[i];
        if (!(state->pairs.items[i].flags & PAIR_SOLID)) continue;
        const float forces[] = {contact->points[0].normal_force, contact->points[1].normal_force,
                                contact->friction_force};
        digest = digest_floats(digest, forces, COUNT_OF(forces));
    }
    return digest;
}

static uint64_t digest_mixes(const world_state *state, uint64_t digest) {
    for (uint32_t i = 0; i < state->mixes.count; i++) {
        const carom_mix *mix = &state->mixes.items[i];
        const float numbers[] = {mix->friction,           mix->restitution,    mix->restitution_falloff,
                                 mix->rolling_resistance, mix->conveyor_speed, mix->kick_speed,
                                 mix->kick_threshold};
        digest = digest_floats(digest_bits(digest, state->mix_keys.items[i]), numbers, COUNT_OF(numbers));
    }
    return digest;
}

uint64_t carom_world_hash(const carom_world *world) {
    IN_DEFAULT_MODE(uint64_t, carom_world_hash, world);
    if (READ_CALL(world).status) return 0;
    const world_state *state = &world->state;
    uint64_t digest = digest_mixes(state, digest_vec2(0, state->tally.gravity));
    for (uint32_t body = 0; body < state->bodies.count; body++)
        if (slot_in_use(&state->bodies, body)) digest = digest_body(world, digest, body);
    return crm_digest_fields(world, crm_digest_joints(world, digest_contacts(state, digest)));
}
