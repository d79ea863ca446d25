#include "physics/motion/burden.h"

#include "physics/joints/joints.h"

// What a motor or a spring gives of an axis's `whole` force.
static float driven_part(float whole, uint32_t features, const joint_axis *axis) {
    if (features & FEATURE_SPRING) return whole;
    return features & FEATURE_MOTOR ? min_float(whole, axis->max_force) : 0;
}

// Between two stops, a spring gives no more than at the farther one. Any more is a stop's.
static float most_linear_drive(uint32_t features, const joint_axis *axis, float mass) {
    if (!(features & FEATURE_SPRING)) return INFINITY;
    const float stretch = max_float(fabsf(axis->upper - axis->target), fabsf(axis->lower - axis->target));
    return stretch < NO_BOUND / 2 ? mass * square(2 * PI * axis->hertz) * stretch + axis->max_force : INFINITY;
}

// The force with which a body's joints could press it against something. Gears and pulleys may multiply any.
static float driving_force(const carom_world *world, uint32_t row) {
    const mover_detail *own = &world->state.details.items[row];
    const float inverse_radius = sqrtf(own->mass * world->state.inverse_masses.items[row].angular); // of gyration
    float sum = 0;
    for (uint32_t i = body_at(world, own->body)->first_joint; i != NO_INDEX; i = next_joint_of(world, own->body, i)) {
        if (!joint_is_active(world, i)) continue;
        const joint_constraint *joint = constraint_of(world, i);
        const float force = length(joint->force);
        const float twist = fabsf(joint->torque);
        const uint32_t linear = joint->features >> LINEAR_FEATURE_SHIFT;
        if (joint->kind == JOINT_TETHER || joint->kind == JOINT_GEAR || joint->kind == JOINT_PULLEY)
            sum += force + twist * inverse_radius;
        else
            sum += min_float(driven_part(force, linear, &joint->linear),
                             most_linear_drive(linear, &joint->linear, own->mass)) +
                   driven_part(twist, joint->features, &joint->angular) * inverse_radius;
    }
    return sum;
}

burden crm_burden_of(const step *now, const island *subject, uint32_t substeps) {
    const step_scratch *scratch = now->scratch;
    burden borne = {0, 0, 0, 0};
    vec2 net = {0, 0};
    for (uint32_t i = subject->first_row; i < subject->first_row + subject->body_count; i++) {
        const uint32_t row = scratch->mover_rows.items[i];
        const body_row first = scratch->start_velocities.items[i];
        const body_row last = scratch->velocities.items[i];
        const body_row gain = scratch->gains.items[i];
        const float mass = now->world->state.details.items[row].mass;
        const float inverse_inertia = scratch->inverse_masses.items[i].angular;
        const float radius = inverse_inertia > 0 ? 1 / sqrtf(mass * inverse_inertia) : 0;
        const vec2 pushed = add_scaled(sub(last.linear, first.linear), gain.linear, -(float)substeps);
        const float turned = last.angular - first.angular - gain.angular * (float)substeps;
        const float felt = mass * (length(pushed) + fabsf(turned) * radius) / now->dt;
        borne.sum += felt;
        borne.most = max_float(borne.most, felt);
        net = add_scaled(net, pushed, mass / now->dt);
        if (subject->joint_count) borne.driven += driving_force(now->world, row);
    }
    borne.net = fabsf(net.x) + fabsf(net.y); // its square might not fit a float
    return borne;
}
