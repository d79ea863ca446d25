// What fields do to bodies in a step.
//
// Forces are worked out where a body will be halfway through the step. With the integrator's parabola that is the
// drift-kick-drift leapfrog, which is symplectic: an orbit neither decays nor flies apart.
#include "physics/fields.h"
#include "physics/islands.h"
#include "physics/probe.h"
#include "physics/shapes.h"

// A drag of more than this many e-folds in a step is no different from this one.
#define MOST_DECAY 1e4F
// To the solver, a body is never heavier than its mass over this.
#define LEAST_MOBILITY 1e-4F

// A body, and the sums over the fields that reach it.
typedef struct immersion {
    const carom_world *world;
    uint32_t body;
    body_pose pose;
    vec2 velocity;
    float mass;
    float area;  // of its solid parts
    aabb bounds; // of those, about its centre of mass
    uint32_t visits;

    vec2 gravity;
    float replaced;        // the share of it that does not feel the world's gravity
    float drag, spin_drag; // per second
    float form_drag;       // per length
    float form_rate;       // per second: what form drag is of `drag`, at the present speed
    vec2 flow;             // the flows, each times its drag
    float displaced;       // mass of fluid
    vec2 displaced_moment; // about its centre of mass
    float surface_density; // of the fluids whose surface it breaks
} immersion;

static vec2 gravity_at(const field_record *field, dvec2 point) {
    const field_effect *effect = &field->effect;
    if (effect->pull == 0) return effect->gravity;
    vec2 inward = difference(displace(field->origin, effect->pull_center), point);
    float distance = length(inward);
    float strength = 1;
    if (distance < effect->pull_radius)
        strength = distance / effect->pull_radius;
    else if (!effect->steady_pull)
        strength = square(effect->pull_radius / distance);
    return add_scaled(effect->gravity, normalize_or(inward, (vec2){0, 0}), effect->pull * strength);
}

// The deceleration of form drag, over the square of the speed through the flow.
static float form_drag_of(const immersion *body, const field_effect *effect, vec2 through) {
    shadow cast = NO_SHADOW;
    vec2 direction = normalize_or(through, (vec2){1, 0});
    FOR_EACH_PART(body->world, body->body, index) {
        const part *subject = part_at(body->world, index);
        if (part_feels(body->world, subject, effect->mask))
            add_shadow(body->world, subject, &body->pose, direction, &cast);
    }
    return min_float(effect->form_drag * (cast.high - cast.low) / body->mass, MOST_MAGNITUDE);
}

// An area and its first moment, about a body's centre of mass.
typedef struct patch {
    float area;
    vec2 moment;
} patch;

static void add_patch(patch *sum, float area, vec2 center) {
    sum->area += area;
    sum->moment = add_scaled(sum->moment, center, area);
}

// The share of the area of a shape's parts that is left when their overlap counts once.
static float kept_share(piece_mass overlap, float area) { return max_float(1 - overlap.area / area, 0); }

// The parts of a rounded shape overlap, and its mass counts that once. This takes as large a share of the overlap out
// of what is covered as that is of the parts, so a shape that is all covered has its own area and centroid.
static patch without_overlap(const immersion *body, uint32_t index, patch covered) {
    const carom_world *world = body->world;
    const piece_mass overlap = crm_shape_overlap(world, index);
    if (overlap.area == 0) return covered;
    const shape_record *shape = shape_at(world, index);
    patch parts = {0, {0, 0}};
    for (uint32_t own = shape->first_part; own < shape->first_part + shape->part_count; own++) {
        placed_piece placed = place_piece(world, part_at(world, own), &body->pose, body->pose.center);
        coverage all = crm_whole_piece(world, &placed);
        add_patch(&parts, all.area, all.center);
    }
    const float kept = kept_share(overlap, parts.area);
    const vec2 center = rotate(body->pose.rotation, sub(overlap.center, body->pose.local_center));
    const vec2 off_center = add_scaled(center, parts.moment, -1 / parts.area);
    return (patch){kept * covered.area,
                   add_scaled(scale(covered.moment, kept), off_center, -overlap.area * (covered.area / parts.area))};
}

static patch cover_shape(immersion *body, const field_record *field, uint32_t index, bool *breaks_surface) {
    const carom_world *world = body->world;
    const shape_record *shape = shape_at(world, index);
    patch sum = {0, {0, 0}};
    if (!part_feels(world, part_at(world, shape->first_part), field->effect.mask)) return sum;
    for (uint32_t own = shape->first_part; own < shape->first_part + shape->part_count; own++) {
        placed_piece placed = place_piece(world, part_at(world, own), &body->pose, body->pose.center);
        coverage covered = crm_field_coverage(world, field, &placed, body->pose.center);
        add_patch(&sum, covered.area, covered.center);
        *breaks_surface |= !covered.whole;
        body->visits++;
    }
    return shape->part_count > 1 && sum.area > 0 ? without_overlap(body, index, sum) : sum;
}

static bool add_field(void *context, uint32_t index) {
    immersion *body = context;
    const carom_world *world = body->world;
    const field_record *field = field_at(world, index);
    const field_effect *effect = &field->effect;
    float area = 0;
    vec2 moment = {0, 0};
    bool breaks_surface = false;
    for (uint32_t shape = body_at(world, body->body)->first_shape; shape != NO_INDEX;
         shape = shape_at(world, shape)->next) {
        patch covered = cover_shape(body, field, shape, &breaks_surface);
        area += covered.area;
        moment = add(moment, covered.moment);
    }
    if (area == 0) return true;

    float share = area / body->area;
    body->gravity = add_scaled(body->gravity, gravity_at(field, body->pose.center), share);
    if (effect->replaces_gravity) body->replaced = min_float(body->replaced + share, 1);

    float displaced = effect->fluid_density * area;
    body->displaced += displaced;
    body->displaced_moment = add_scaled(body->displaced_moment, moment, effect->fluid_density);
    if (breaks_surface) body->surface_density += effect->fluid_density;

    // A cork is barely wet, yet stops bobbing as soon as a log does: it drags the fluid that it displaces.
    float grip = max_float(share, min_float(displaced / body->mass, MOST_DECAY));
    vec2 through = sub(body->velocity, effect->flow);
    float form_drag = effect->form_drag > 0 ? form_drag_of(body, effect, through) * share : 0;
    float form_rate = form_drag * length(through);
    float drag = min_float(effect->drag * grip + form_rate, MOST_MAGNITUDE);
    body->form_drag += form_drag;
    body->form_rate += form_rate;
    body->drag += drag;
    body->flow = add_scaled(body->flow, effect->flow, drag);
    body->spin_drag += effect->angular_drag * grip;
    return true;
}

// (exp(x) - 1) / x.
static float growth_series(float x) { return 1 + x * (1.0F / 2 + x * (1.0F / 6 + x * (1.0F / 24))); }

// For dv/dt = acceleration - drag * v, the mean of that over a step is this share of its first value. So it is exact in
// the steady state and never overshoots. With x = drag * dt the share is (1 - exp(-x)) / x.
static float lasting_share(float drag, float dt) {
    float x = drag * dt;
    float series = growth_series(x);
    return series / (1 + x * series);
}

// The same for dv/dt = a - r v - k v^2, where `drag` is r + k v. That is a Riccati equation. With s^2 = r^2 / 4 + a k,
// its share is 1 / (s dt coth(s dt) + (r / 2 + k v) dt), and x coth(x) is x + 1 / growth_series(2 x).
static float lasting_share_with_form(const immersion *body, float drag, float acceleration, float dt) {
    float half_linear = max_float(drag - body->form_rate, 0) / 2;
    float settling = min_float(sqrtf(square(half_linear) + acceleration * body->form_drag), MOST_DECAY / dt);
    float series = growth_series(2 * settling * dt);
    return series / (1 + (settling + drag - half_linear) * dt * series);
}

// A float so light that it would bob faster than the step can follow is slowed, by this factor, until it can.
static float bobbing_factor(float inertia, float stiffness, float dt) {
    float least = stiffness * dt * dt;
    return least > inertia ? inertia / least : 1;
}

// A body that answers its fields in part acts as if it were heavier. Its contacts and joints must find it so too, or a
// light parachute or raft would bear only that part of its load.
static void add_mass(step *now, uint32_t row, mobility share) {
    step_scratch *scratch = now->scratch;
    if (island_of_row(scratch, row) == NO_INDEX || (share.linear == 1 && share.angular == 1)) return;
    for (uint32_t i = 0; i < scratch->constrained.count && !now->has_added_mass; i++)
        scratch->mobilities.items[scratch->solver_row_of.items[scratch->constrained.items[i]]] = (mobility){1, 1};
    now->has_added_mass = true;
    scratch->mobilities.items[scratch->solver_row_of.items[row]] =
        (mobility){max_float(share.linear, LEAST_MOBILITY), max_float(share.angular, LEAST_MOBILITY)};
}

static void push_body(step *now, uint32_t row, const immersion *body) {
    carom_world *world = now->world;
    const float dt = now->dt;
    mover_detail *subject = &world->state.details.items[row];
    float gravity_scale = settings_at(world, world->state.movers.items[row].settings)->gravity_scale;
    vec2 world_gravity = scale(world->state.tally.gravity, gravity_scale);
    vec2 gravity = add_scaled(scale(world_gravity, 1 - body->replaced), body->gravity, gravity_scale);
    vec2 acceleration =
        add_scaled(scale(gravity, 1 - body->displaced / subject->mass), subject->force, 1 / subject->mass);
    float angular = (subject->torque - cross(body->displaced_moment, gravity)) / subject->inertia;

    vec2 size = sub(body->bounds.max, body->bounds.min);
    float waterline = max_float(size.x, size.y);
    float stiffness = body->surface_density * length(gravity) * waterline;
    // A waterline of length l resists a tilt with l^2 / 12 times its stiffness against sinking.
    const mobility bobbing = {bobbing_factor(subject->mass, stiffness, dt),
                              bobbing_factor(subject->inertia, stiffness * square(waterline) / 12, dt)};

    const float drag = min_float(body->drag, MOST_DECAY / dt);
    const float spin_drag = min_float(body->spin_drag, MOST_DECAY / dt);
    acceleration = scale(acceleration, bobbing.linear);
    const mobility lasting = {body->form_drag > 0 ? lasting_share_with_form(body, drag, length(acceleration), dt)
                                                  : lasting_share(drag, dt),
                              lasting_share(spin_drag, dt)};
    vec2 through = body->drag >= FLT_MIN ? add_scaled(body->velocity, body->flow, -1 / body->drag) : body->velocity;
    acceleration = scale(add_scaled(acceleration, through, -drag), lasting.linear);
    angular = (angular * bobbing.angular - spin_drag * world->state.velocities.items[row].angular) * lasting.angular;
    add_mass(now, row, (mobility){bobbing.linear * lasting.linear, bobbing.angular * lasting.angular});

    // The integrator adds the world's gravity itself.
    subject->force = scale(sub(acceleration, world_gravity), subject->mass);
    subject->torque = angular * subject->inertia;
    world->state.movers.items[row].flags |= MOVER_PUSHED;
}

// Adds a shape to the body's area and bounds.
static void measure_shape(immersion *body, uint32_t index) {
    const carom_world *world = body->world;
    const shape_record *shape = shape_at(world, index);
    if (part_is_sensor(world, part_at(world, shape->first_part))) return;
    float area = 0;
    for (uint32_t own = shape->first_part; own < shape->first_part + shape->part_count; own++) {
        placed_piece placed = place_piece(world, part_at(world, own), &body->pose, body->pose.center);
        aabb bounds = crm_piece_bounds(&placed);
        body->bounds = body->area + area > 0 ? aabb_union(body->bounds, bounds) : bounds;
        area += crm_whole_piece(world, &placed).area;
    }
    if (shape->part_count > 1) area *= kept_share(crm_shape_overlap(world, index), area);
    body->area += area;
}

static uint32_t apply_to_body(step *now, uint32_t row) {
    const carom_world *world = now->world;
    const float dt = now->dt;
    const mover_detail *subject = &world->state.details.items[row];
    body_row velocity = world->state.velocities.items[row];
    immersion body = {.world = world,
                      .body = subject->body,
                      .pose = world->state.poses.items[row],
                      .velocity = velocity.linear,
                      .mass = subject->mass};
    body.pose.center = displace(body.pose.center, scale(velocity.linear, 0.5F * dt));
    body.pose.rotation = advance_rotation(body.pose.rotation, 0.5F * dt * velocity.angular);
    for (uint32_t shape = body_at(world, body.body)->first_shape; shape != NO_INDEX;
         shape = shape_at(world, shape)->next)
        measure_shape(&body, shape);
    if (body.area == 0) return 0;
    crm_hash_query(&world->state.field_hash, aabb_at(body.bounds, body.pose.center), add_field, &body);
    if (body.visits) push_body(now, row, &body);
    return body.visits;
}

// Adds each field's force to the `force` and `torque` of the awake dynamic movers within it.
void crm_apply_fields(step *now) {
    carom_world *world = now->world;
    world_state *state = &world->state;
    const float dt = now->dt;
    if (state->fields.used == 0) return;
    row_range awake = rows_of(world, LIST_DYNAMIC_AWAKE, LIST_DYNAMIC_AWAKE);
    for (uint32_t proxy = 0; proxy < state->proxies.count; proxy++) {
        uint32_t row = row_of_proxy(&state->proxies.items[proxy]);
        vec2 velocity = state->velocities.items[row].linear;
        aabb box = aabb_grow(state->grid.boxes.items[proxy], 0.5F * dt * (fabsf(velocity.x) + fabsf(velocity.y)));
        if (range_has(awake, row) && aabb_overlaps(box, state->tally.field_bounds))
            state->movers.items[row].flags |= MOVER_FIELDED;
    }
    for (uint32_t row = awake.begin; row < awake.end; row++) {
        if (!(state->movers.items[row].flags & MOVER_FIELDED)) continue;
        state->movers.items[row].flags &= (uint16_t)~MOVER_FIELDED;
        world->last_step.work += apply_to_body(now, row);
    }
}
