// The laws of fields, a vector of bodies at a time.
#include "physics/fields/field_batch.h"
#include "physics/motion/flight_lanes.h"

// A drag of more than this many e-folds in a step is no different from this one.
#define MOST_DECAY 1e4F
// Of a coordinate: more than rounding can add to a distance that is worked out in world space.
#define PLACING_ERROR (8 * FLT_EPSILON)

// Goes over the vectors of a batch that have some of `members`.
#define FOR_EACH_VECTOR(members, first)                                                                                \
    for (uint32_t(first) = 0; (first) < BATCH_MEMBERS && (members) >> (first); (first) += LANES)                       \
        if (lanes_in(members, first))

FORCE_INLINE uint32_t lanes_in(member_set members, uint32_t first) { return members >> first & first_lanes(LANES); }

FORCE_INLINE wide_mask mask_of(member_set members, uint32_t first) {
    static const uint32_t LANE_BITS[MOST_LANES] = {0x1,   0x2,   0x4,   0x8,   0x10,   0x20,   0x40,   0x80,
                                                   0x100, 0x200, 0x400, 0x800, 0x1000, 0x2000, 0x4000, 0x8000};
    return wide_has_bits(wide_load(LANE_BITS), lanes_in(members, first));
}

FORCE_INLINE wide_vec2 load_vectors(const vec2_column *from, uint32_t first) {
    return (wide_vec2){wide_load(from->x + first), wide_load(from->y + first)};
}

FORCE_INLINE void add_to(float *sums, wide more) { wide_store(sums, wide_add(wide_load(sums), more)); }

FORCE_INLINE void add_to_vectors(vec2_column *sums, uint32_t first, wide_vec2 more, wide weight) {
    add_to(sums->x + first, wide_mul(more.x, weight));
    add_to(sums->y + first, wide_mul(more.y, weight));
}

FORCE_INLINE wide_row gather_velocities(const field_batch *batch, uint32_t first) {
    return WIDE_GATHER(batch->world->state.velocities.items, 0, batch->rows + first);
}

_Static_assert(offsetof(mover_detail, inertia) == offsetof(mover_detail, torque) + 8 &&
                   offsetof(mover_detail, mass) == offsetof(mover_detail, torque) + 4,
               "masses are read in a row of four words");

// The mass is in y and the inertia in z.
FORCE_INLINE wide_row gather_masses(const field_batch *batch, uint32_t first) {
    return WIDE_GATHER(batch->world->state.details.items, offsetof(mover_detail, torque), batch->rows + first);
}

// Reach

// See stray_of.
FORCE_INLINE void raise_stray(const world_state *state, wide half_step, wide *most, uint32_t first, uint32_t count) {
    uint32_t lanes[LANES];
    fill_lanes(lanes, count);
    const wide_row velocity = WIDE_GATHER(state->velocities.items + first, 0, lanes);
    const wide reach = WIDE_GATHER(state->inverse_masses.items + first, 0, lanes).w;
    const wide travel = wide_mul(half_step, wide_add(wide_abs(velocity.x), wide_abs(velocity.y)));
    *most = wide_max(wide_add(travel, wide_swing(wide_mul(half_step, velocity.z), reach)), *most);
}

static float most_stray(const world_state *state, row_range rows, float dt) {
    wide most = wide_zero();
    FOR_EACH_BLOCK(rows.begin, rows.end, raise_stray, state, wide_splat(0.5F * dt), &most);
    return -wide_least(wide_negate(most));
}

// Boxes, from the origin of a piece of a region, with room for the rounding of that.
typedef struct wide_extent {
    wide_vec2 center, half_size;
} wide_extent;

FORCE_INLINE wide_extent extents_from(wide_row boxes, vec2 origin, float region_size) {
    const wide half = wide_splat(0.5F);
    const wide_vec2 low = {boxes.x, boxes.y}, high = {boxes.z, boxes.w};
    const wide_vec2 center = wide2_scale(wide2_add(low, high), half);
    const wide_vec2 half_size = wide2_scale(wide2_sub(high, low), half);
    const wide magnitude = wide_add(wide_add(wide_abs(center.x), wide_abs(center.y)),
                                    wide_splat(fabsf(origin.x) + fabsf(origin.y) + region_size));
    const wide slack = wide_mul(magnitude, wide_splat(PLACING_ERROR));
    return (wide_extent){wide2_sub(center, wide2_splat(origin)), wide2_add(half_size, (wide_vec2){slack, slack})};
}

FORCE_INLINE placement place_in_circle(wide_row boxes, vec2 origin, float radius) {
    const wide_extent box = extents_from(boxes, origin, radius);
    const wide_vec2 away = {wide_abs(box.center.x), wide_abs(box.center.y)};
    const wide_vec2 farthest = wide2_add(away, box.half_size);
    const wide_vec2 nearest = {wide_max(wide_sub(away.x, box.half_size.x), wide_zero()),
                               wide_max(wide_sub(away.y, box.half_size.y), wide_zero())};
    const wide limit = wide_splat(square(radius));
    return (placement){mask_bits(wide_less_equal(wide2_dot(nearest, nearest), limit)),
                       mask_bits(wide_less(wide2_dot(farthest, farthest), limit))};
}

// A polygon's rounding counts toward what is near, but not toward what is inside. So a capsule has no inside.
FORCE_INLINE placement place_behind_edges(wide_row boxes, vec2 origin, const piece *region) {
    const wide_extent box = extents_from(boxes, origin, region->radius);
    wide clearance = wide_splat(-FLT_MAX), overhang = clearance;
    for (const piece_vertex *edge = region->vertices; edge < region->vertices + region->count; edge++) {
        const vec2 breadth = {fabsf(edge->normal.x), fabsf(edge->normal.y)};
        const wide slack = wide_splat(PLACING_ERROR * (fabsf(edge->point.x) + fabsf(edge->point.y)));
        const wide height = wide2_dot(wide2_sub(box.center, wide2_splat(edge->point)), wide2_splat(edge->normal));
        const wide half_depth = wide_add(wide2_dot(box.half_size, wide2_splat(breadth)), slack);
        clearance = wide_max(wide_sub(height, half_depth), clearance);
        overhang = wide_max(wide_add(height, half_depth), overhang);
    }
    return (placement){mask_bits(wide_less_equal(clearance, wide_splat(region->radius))),
                       mask_bits(wide_less(overhang, wide_zero()))};
}

FORCE_INLINE placement place_in_piece(wide_row boxes, vec2 origin, const piece *region) {
    if (region->kind == PIECE_TAPER) return (placement){first_lanes(LANES), 0};
    return region->kind == PIECE_CIRCLE ? place_in_circle(boxes, origin, region->radius)
                                        : place_behind_edges(boxes, origin, region);
}

FORCE_INLINE uint32_t lanes_overlapping(wide_row boxes, aabb other) {
    return mask_bits(mask_and(
        mask_and(wide_less_equal(boxes.x, wide_splat(other.max.x)), wide_less_equal(boxes.y, wide_splat(other.max.y))),
        mask_and(wide_less_equal(wide_splat(other.min.x), boxes.z),
                 wide_less_equal(wide_splat(other.min.y), boxes.w))));
}

static placement place_members(const field_batch *batch, member_set members, const field_record *field) {
    const aabb bounds = crm_hash_box(&batch->world->state.field_hash, field->entry);
    placement all = {0, 0};
    FOR_EACH_VECTOR(members, first) {
        const wide_row boxes = wide_load_rows(batch->boxes + first);
        const uint32_t lanes = lanes_overlapping(boxes, bounds) & lanes_in(members, first);
        for (uint32_t i = 0; lanes && i < field->piece_count; i++) {
            dvec2 origin;
            const piece region = region_piece(batch->world, field, i, &origin);
            const placement found = place_in_piece(boxes, narrow(origin), &region);
            all.near |= (found.near & lanes) << first;
            all.inside |= (found.inside & lanes) << first;
        }
    }
    return all;
}

// Sums. A member that is not covered has a share of zero, and adding that changes no bit.

FORCE_INLINE wide covered_shares(const field_cover *cover, uint32_t first) {
    if (!cover->measured && lanes_in(cover->covered, first) == first_lanes(LANES)) return wide_splat(1);
    return wide_select(mask_of(cover->measured, first), wide_load(cover->columns.share + first),
                       wide_keep(mask_of(cover->covered, first), wide_splat(1)));
}

// The wrapper has no doubles, but compilers make vectors of this loop.
static void aim_at(const field_batch *batch, dvec2 target, vec2_column *inward) {
    for (uint32_t member = 0; member < BATCH_MEMBERS; member++) {
        inward->x[member] = (float)(target.x - batch->center_x[member]);
        inward->y[member] = (float)(target.y - batch->center_y[member]);
    }
}

FORCE_INLINE wide_vec2 pull_along(const field_effect *effect, wide_vec2 inward) {
    const wide squared = wide2_dot(inward, inward), distance = wide_sqrt(squared);
    const wide radius = wide_splat(effect->pull_radius);
    const wide ratio = wide_div(wide_min(distance, radius), wide_max(distance, radius));
    const wide strength =
        wide_select(wide_less(distance, radius), ratio, effect->steady_pull ? wide_splat(1) : wide_square(ratio));
    const wide inverse = wide_inverse(wide_keep(wide_less_equal(wide_splat(FLT_MIN), squared), distance));
    return wide2_scale(wide2_scale(inward, inverse), wide_mul(wide_splat(effect->pull), strength));
}

static void add_gravity(field_batch *batch, const field_record *field) {
    const field_effect effect = field->effect;
    field_sums *sums = &batch->sums;
    vec2_column inward;
    if (effect.pull != 0) aim_at(batch, displace(field->origin, effect.pull_center), &inward);
    FOR_EACH_VECTOR(batch->cover.covered, first) {
        const wide share = covered_shares(&batch->cover, first);
        wide_vec2 gravity = wide2_splat(effect.gravity);
        if (effect.pull != 0) gravity = wide2_add(gravity, pull_along(&effect, load_vectors(&inward, first)));
        add_to_vectors(&sums->gravity, first, gravity, share);
        if (effect.replaces_gravity)
            wide_store(sums->replaced + first,
                       wide_min(wide_add(wide_load(sums->replaced + first), share), wide_splat(1)));
    }
}

// Returns the mass of fluid that each displaces.
FORCE_INLINE wide add_buoyancy(field_batch *batch, float fluid_density, uint32_t first) {
    const field_cover *cover = &batch->cover;
    const wide density = wide_keep(mask_of(cover->covered, first), wide_splat(fluid_density));
    const wide displaced = wide_mul(density, wide_load(cover->columns.area + first));
    add_to(batch->sums.displaced + first, displaced);
    add_to_vectors(&batch->sums.displaced_moment, first, load_vectors(&cover->columns.moment, first), density);
    add_to(batch->sums.surface_density + first, wide_keep(mask_of(cover->surfacing, first), density));
    return displaced;
}

// Returns its rate at the present speeds.
FORCE_INLINE wide add_form_drag(field_batch *batch, vec2 flow, uint32_t first) {
    const field_cover *cover = &batch->cover;
    const wide_row velocity = gather_velocities(batch, first);
    const wide form_drag = wide_keep(mask_of(cover->covered, first), wide_load(cover->columns.form_drag + first));
    const wide rate =
        wide_mul(form_drag, wide2_length(wide2_sub((wide_vec2){velocity.x, velocity.y}, wide2_splat(flow))));
    add_to(batch->sums.form_drag + first, form_drag);
    add_to(batch->sums.form_rate + first, rate);
    return rate;
}

static void add_medium(field_batch *batch, const field_effect *effect) {
    FOR_EACH_VECTOR(batch->cover.covered, first) {
        wide grip = covered_shares(&batch->cover, first);
        if (effect->fluid_density > 0) {
            // A cork is barely wet, yet stops bobbing as soon as a log does: it drags the fluid that it displaces.
            const wide displaced = add_buoyancy(batch, effect->fluid_density, first);
            const wide per_mass = wide_div(displaced, gather_masses(batch, first).y);
            grip = wide_max(grip, wide_min(per_mass, wide_splat(MOST_DECAY)));
        }
        const wide form_rate = effect->form_drag > 0 ? add_form_drag(batch, effect->flow, first) : wide_zero();
        const wide drag =
            wide_min(wide_add_product(form_rate, wide_splat(effect->drag), grip), wide_splat(MOST_MAGNITUDE));
        add_to(batch->sums.drag + first, drag);
        add_to_vectors(&batch->sums.flow, first, wide2_splat(effect->flow), drag);
        add_to(batch->sums.spin_drag + first, wide_mul(wide_splat(effect->angular_drag), grip));
    }
}

static void add_field(field_batch *batch, const field_record *field) {
    const field_effect *effect = &field->effect;
    if (effect->pull != 0 || effect->replaces_gravity || !same_vec2(effect->gravity, (vec2){0, 0}))
        add_gravity(batch, field);
    if (effect->drag > 0 || effect->angular_drag > 0 || acts_by_shape(effect)) add_medium(batch, effect);
}

// Pushes

// Shares of their inverse masses and inertias.
typedef struct wide_mobility {
    wide linear, angular;
} wide_mobility;

// (exp(x) - 1) / x.
FORCE_INLINE wide growth_series(wide x) {
    const wide third = wide_add_product(wide_splat(1.0F / 6), x, wide_splat(1.0F / 24));
    return wide_add_product(wide_splat(1), x, wide_add_product(wide_splat(1.0F / 2), x, third));
}

// For dv/dt = acceleration - drag * v, the mean of that over a step is this share of its first value. So it is exact in
// the steady state and never overshoots. With x = drag * dt the share is (1 - exp(-x)) / x.
FORCE_INLINE wide lasting_share(wide drag, float dt) {
    const wide x = wide_mul(drag, wide_splat(dt));
    const wide series = growth_series(x);
    return wide_div(series, wide_add_product(wide_splat(1), x, series));
}

// The same for dv/dt = a - r v - k v^2, where `drag` is r + k v. That is a Riccati equation. With s^2 = r^2 / 4 + a k,
// its share is 1 / (s dt coth(s dt) + (r / 2 + k v) dt), and x coth(x) is x + 1 / growth_series(2 x).
FORCE_INLINE wide lasting_share_with_form(const field_batch *batch, uint32_t first, wide drag, wide_vec2 acceleration) {
    const wide form_drag = wide_load(batch->sums.form_drag + first);
    const wide_mask has_form = wide_greater(form_drag, wide_zero());
    const wide without = lasting_share(drag, batch->dt);
    if (!mask_any(has_form)) return without;
    const wide dt = wide_splat(batch->dt);
    const wide linear = wide_max(wide_sub(drag, wide_load(batch->sums.form_rate + first)), wide_zero());
    const wide half_linear = wide_mul(linear, wide_splat(0.5F));
    const wide squared = wide_add_product(wide_square(half_linear), wide2_length(acceleration), form_drag);
    const wide settling = wide_min(wide_sqrt(squared), wide_splat(MOST_DECAY / batch->dt));
    const wide series = growth_series(wide_mul(wide_add(settling, settling), dt));
    const wide decay = wide_mul(wide_sub(wide_add(settling, drag), half_linear), dt);
    return wide_select(has_form, wide_div(series, wide_add_product(wide_splat(1), decay, series)), without);
}

// A float so light that it would bob faster than the step can follow is slowed, by this factor, until it can.
FORCE_INLINE wide bobbing_factor(wide inertia, wide stiffness, float dt) {
    const wide least = wide_mul(wide_mul(stiffness, wide_splat(dt)), wide_splat(dt));
    return wide_select(wide_greater(least, inertia), wide_div(inertia, wide_max(least, inertia)), wide_splat(1));
}

FORCE_INLINE wide_mobility bobbing_of(const field_batch *batch, uint32_t first, wide_vec2 gravity, wide mass,
                                      wide inertia) {
    const wide density = wide_load(batch->sums.surface_density + first);
    if (!mask_any(wide_greater(density, wide_zero()))) return (wide_mobility){wide_splat(1), wide_splat(1)};
    const wide waterline = wide_load(batch->waterline + first);
    const wide stiffness = wide_mul(wide_mul(density, wide2_length(gravity)), waterline);
    // A waterline of length l resists a tilt with l^2 / 12 times its stiffness against sinking.
    const wide tilt_stiffness = wide_div(wide_mul(stiffness, wide_square(waterline)), wide_splat(12));
    return (wide_mobility){bobbing_factor(mass, stiffness, batch->dt),
                           bobbing_factor(inertia, tilt_stiffness, batch->dt)};
}

// Such a float draws less water than it falls in a step, so each landing would throw it out again. The more it is
// slowed, the more of the speed of that fall it loses, but never more: a cork that is let go from the deep still leaps.
FORCE_INLINE wide_vec2 calm_hops(const field_batch *batch, uint32_t first, wide_vec2 gravity, wide bobbing,
                                 wide_vec2 acceleration) {
    const wide_mask is_slowed = wide_less(bobbing, wide_splat(1));
    if (!mask_any(is_slowed)) return acceleration;
    const wide_row velocity = gather_velocities(batch, first);
    // Both are speeds times the strength of gravity.
    const wide fall = wide_max(wide_mul(wide2_dot(gravity, gravity), wide_splat(batch->dt)), wide_splat(FLT_MIN));
    const wide sinking = wide_cap(wide2_dot((wide_vec2){velocity.x, velocity.y}, gravity), fall);
    const wide braking = wide_mul(wide_div(sinking, fall), wide_sub(wide_splat(1), bobbing));
    return wide2_select(is_slowed, wide2_sub_scaled(acceleration, gravity, braking), acceleration);
}

// Their velocities through the mean of their flows.
FORCE_INLINE wide_vec2 through_flow(const field_sums *sums, uint32_t first, wide_vec2 velocity) {
    const wide drag = wide_load(sums->drag + first);
    const wide_mask is_dragged = wide_less_equal(wide_splat(FLT_MIN), drag);
    const wide inverse = wide_inverse(wide_keep(is_dragged, drag));
    return wide2_select(is_dragged, wide2_sub_scaled(velocity, load_vectors(&sums->flow, first), inverse), velocity);
}

// Accelerations, and the shares of them that the bodies answer.
typedef struct wide_response {
    wide_vec2 linear;
    wide angular;
    wide_mobility share;
} wide_response;

// To gravity, buoyancy and their own forces.
FORCE_INLINE wide_response respond_to_weight(const field_batch *batch, uint32_t first, wide_vec2 gravity, wide mass,
                                             wide inertia) {
    const field_sums *sums = &batch->sums;
    const wide_row own =
        WIDE_GATHER(batch->world->state.details.items, offsetof(mover_detail, force), batch->rows + first);
    const wide unborne = wide_sub(wide_splat(1), wide_div(wide_load(sums->displaced + first), mass));
    const wide_vec2 linear =
        wide2_add_scaled(wide2_scale(gravity, unborne), (wide_vec2){own.x, own.y}, wide_div(wide_splat(1), mass));
    const wide torque = wide_sub(own.z, wide2_cross(load_vectors(&sums->displaced_moment, first), gravity));
    const wide_mobility bobbing = bobbing_of(batch, first, gravity, mass, inertia);
    return (wide_response){calm_hops(batch, first, gravity, bobbing.linear, wide2_scale(linear, bobbing.linear)),
                           wide_mul(wide_div(torque, inertia), bobbing.angular), bobbing};
}

// What drag does to one kind of motion, for an integrator that then applies the body's own damping.
typedef struct wide_braking {
    wide share;  // of the other accelerations
    wide rate;   // see drag_note
    wide spared; // the damping that is given back, since drag has left it less speed to act on
} wide_braking;

// `lasting` is the lasting share of the two together.
FORCE_INLINE wide_braking braking_of(wide drag, wide damping, wide lasting, float dt) {
    const wide of_damping = lasting_share(damping, dt);
    const wide share = wide_div(lasting, of_damping);
    return (wide_braking){share, wide_sub_product(wide_mul(wide_add(drag, damping), lasting), damping, of_damping),
                          wide_mul(damping, wide_sub(wide_splat(1), share))};
}

FORCE_INLINE wide_response respond_to_drag(field_batch *batch, uint32_t first, wide_response before) {
    const float dt = batch->dt;
    const wide most = wide_splat(MOST_DECAY / dt);
    const wide drag = wide_min(wide_load(batch->sums.drag + first), most);
    const wide spin_drag = wide_min(wide_load(batch->sums.spin_drag + first), most);
    const wide damping = wide_min(wide_load(batch->linear_damping + first), most);
    const wide spin_damping = wide_min(wide_load(batch->angular_damping + first), most);
    const wide_braking linear =
        braking_of(drag, damping, lasting_share_with_form(batch, first, wide_add(drag, damping), before.linear), dt);
    const wide_braking angular =
        braking_of(spin_drag, spin_damping, lasting_share(wide_add(spin_drag, spin_damping), dt), dt);
    wide_store(batch->pushes.linear_rate + first, linear.rate);
    wide_store(batch->pushes.angular_rate + first, angular.rate);
    const wide_row velocity = gather_velocities(batch, first);
    const wide_vec2 own = {velocity.x, velocity.y};
    const wide_vec2 dragged = wide2_sub_scaled(before.linear, through_flow(&batch->sums, first, own), drag);
    const wide spin_dragged = wide_sub_product(before.angular, spin_drag, velocity.z);
    return (wide_response){
        wide2_add_scaled(wide2_scale(dragged, linear.share), own, linear.spared),
        wide_add_product(wide_mul(spin_dragged, angular.share), velocity.z, angular.spared),
        {wide_mul(before.share.linear, linear.share), wide_mul(before.share.angular, angular.share)}};
}

FORCE_INLINE void push_vector(field_batch *batch, uint32_t first) {
    const wide gravity_scale = wide_load(batch->gravity_scale + first);
    const wide_vec2 world_gravity = wide2_scale(wide2_splat(batch->world->state.tally.gravity), gravity_scale);
    const wide kept = wide_sub(wide_splat(1), wide_load(batch->sums.replaced + first));
    const wide_vec2 gravity =
        wide2_add_scaled(wide2_scale(world_gravity, kept), load_vectors(&batch->sums.gravity, first), gravity_scale);
    const wide_row masses = gather_masses(batch, first);
    const wide mass = masses.y, inertia = masses.z;
    const wide_response response =
        respond_to_drag(batch, first, respond_to_weight(batch, first, gravity, mass, inertia));

    // The integrator adds the world's gravity itself.
    const wide_vec2 force = wide2_scale(wide2_sub(response.linear, world_gravity), mass);
    field_pushes *pushes = &batch->pushes;
    wide_store(pushes->force.x + first, force.x);
    wide_store(pushes->force.y + first, force.y);
    wide_store(pushes->torque + first, wide_mul(response.angular, inertia));
    wide_store(pushes->linear_mobility + first, response.share.linear);
    wide_store(pushes->angular_mobility + first, response.share.angular);
}

static void push_members(field_batch *batch, member_set members) {
    FOR_EACH_VECTOR(members, first) push_vector(batch, first);
}

const field_kernels KERNEL(crm_field_kernels) = {most_stray, place_members, add_field, push_members};
