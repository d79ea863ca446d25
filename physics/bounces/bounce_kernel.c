// What lone bounces do to their bodies' velocities and paths, a vector at a time.
#include "physics/bounces/bounce_kernel.h"
#include "base/simd_turn.h"
#include "physics/impacts/impact_rules.h"
#include "physics/motion/flight_lanes.h"
#include "physics/motion/motion.h"
#include "solver/bounce_lanes.h"

_Static_assert(offsetof(bounce, normal) == offsetof(bounce, time) + 8 && sizeof(path_leg) == 3 * sizeof(body_row),
               "bounces and legs are written in rows of four words");

// One side of a vector of bounces.
typedef struct wide_side {
    uint32_t rows[LANES];
    void *records[LANES]; // each a bounce_side
    wide_row inverse_mass;
    wide_struck struck;
    wide_vec2 last_velocity;
} wide_side;

FORCE_INLINE wide_vec2 linear_part(wide_row row) { return (wide_vec2){row.x, row.y}; }

// Records how a side began the step, and finds how it is with the share `left` of the step to go.
FORCE_INLINE void open_side(const step *now, wide_vec2 arm, wide_vec2 normal, wide left, wide_side *side) {
    const world_state *state = &now->world->state;
    const wide rate = wide_splat(1 / now->dt);
    const wide two = wide_splat(2);
    wide_row last = WIDE_GATHER(state->velocities.items, 0, side->rows);
    wide_row motion = WIDE_GATHER(state->motions.items, 0, side->rows);
    wide_row inverse_mass = side->inverse_mass = WIDE_GATHER(state->inverse_masses.items, 0, side->rows);
    wide_vec2 gain = wide2_scale(wide2_sub_scaled(linear_part(last), linear_part(motion), rate), two);
    wide spin_gain = wide_mul(two, wide_sub_product(last.z, motion.z, rate));
    wide_scatter(side->records, offsetof(bounce_side, first),
                 (wide_row){wide_sub(last.x, gain.x), wide_sub(last.y, gain.y), wide_sub(last.z, spin_gain),
                            wide_mul(spin_gain, rate)});
    // A ball's normal runs through its centre, whatever rounding says.
    wide normal_arm = wide_keep(wide_greater(inverse_mass.w, wide_zero()), wide2_cross(arm, normal));
    side->struck = (wide_struck){wide2_sub_scaled(linear_part(last), gain, left),
                                 wide_sub_product(last.z, spin_gain, left),
                                 inverse_mass.x,
                                 inverse_mass.z,
                                 {normal_arm, wide2_cross(arm, wide_tangent(normal))}};
}

// For the sides that a field drags.
static void correct_drag(const step *now, const wide_side *side, wide remaining) {
    float durations[LANES];
    wide_store(durations, remaining);
    for (uint32_t lane = 0; lane < LANES; lane++) {
        bounce_side *record = side->records[lane];
        if (now->world->state.movers.items[record->row].flags & MOVER_FIELDED)
            record->last = velocity_after_impact(now, record->row, record->parting, durations[lane]);
    }
}

// Records its velocities after the bounce, and returns where they are in range.
FORCE_INLINE wide_mask close_side(const step *now, wide remaining, wide_side *side) {
    const carom_world *world = now->world;
    const world_state *state = &world->state;
    uint32_t indices[LANES];
    UNROLL for (uint32_t lane = 0; lane < LANES; lane++) indices[lane] = state->movers.items[side->rows[lane]].settings;
    const wide_settings settings = gather_settings(&state->settings, indices, state->tally.gravity, remaining);
    wide_row parting = {side->struck.velocity.x, side->struck.velocity.y, side->struck.spin, wide_zero()};
    wide_row last = velocity_after(&settings, parting,
                                   gather_accelerations(state->details.items, side->rows, may_have_forces(world),
                                                        settings.gravity, side->inverse_mass));
    wide_scatter(side->records, offsetof(bounce_side, parting), parting);
    wide_scatter(side->records, offsetof(bounce_side, last), last);
    if (state->fields.used) {
        correct_drag(now, side, remaining);
        last = wide_gather((const void *const *)side->records, offsetof(bounce_side, last));
    }
    side->last_velocity = linear_part(last);
    return mask_and(speed_in_range(parting, world->scale.unit), speed_in_range(last, world->scale.unit));
}

// Returns a bit for each that bounces and parts briskly.
static uint32_t strike_block(const step *now, const first_touch *touches, bounce *planned, uint32_t count) {
    const carom_world *world = now->world;
    uint32_t places[LANES];
    const void *mixes[LANES];
    wide_side sides[2];
    fill_lanes(places, count);
    UNROLL for (uint32_t lane = 0; lane < LANES; lane++) {
        mixes[lane] = &touches[places[lane]].mix;
        UNROLL for (size_t i = 0; i < 2; i++) {
            sides[i].records[lane] = &planned[places[lane]].sides[i];
            sides[i].rows[lane] = planned[places[lane]].sides[i].row;
        }
    }
    const wide_row when = WIDE_GATHER(touches, offsetof(first_touch, time), places);
    const wide_row arms = WIDE_GATHER(touches, offsetof(first_touch, arms), places);
    const wide_vec2 normal = {when.z, when.w};
    const wide left = wide_sub_product(wide_splat(1), when.x, wide_splat(1 / now->dt));
    open_side(now, (wide_vec2){arms.x, arms.y}, normal, left, &sides[0]);
    open_side(now, (wide_vec2){arms.z, arms.w}, normal, left, &sides[1]);
    const wide_mix mix = gather_mixes(mixes);
    wide_bounce result = bounce_at_point(&sides[0].struck, &sides[1].struck, normal, &mix, world->scale.bounce_speed);
    wide_mask kept = mask_and(mask_and(result.is_sound, wide_greater(result.closing, when.y)),
                              wide_greater(result.parting, wide_splat(leaning_speed(world))));
    for (size_t i = 0; i < 2; i++)
        kept = mask_and(kept, close_side(now, wide_sub(wide_splat(now->dt), when.x), &sides[i]));
    WIDE_SCATTER(planned, offsetof(bounce, time), places, ((wide_row){when.x, result.closing, normal.x, normal.y}));

    // Convex surfaces that do not turn can only be brought back together by their forces.
    uint32_t final = mask_bits(mask_and(
        wide_equal(wide_add(sides[0].inverse_mass.w, sides[1].inverse_mass.w), wide_zero()),
        wide_greater(wide2_dot(wide2_sub(sides[1].last_velocity, sides[0].last_velocity), normal), wide_zero())));
    float impulses[LANES];
    wide_store(impulses, result.impulse);
    for (uint32_t lane = 0; lane < count; lane++) {
        planned[lane].impulse = impulses[lane];
        planned[lane].is_final = final >> lane & 1;
    }
    return mask_bits(kept) & first_lanes(count);
}

static uint32_t strike(const step *now, const first_touch *touches, bounce *planned, uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t first = 0; first < count; first += LANES)
        kept |= strike_block(now, touches + first, planned + first, min_index(count - first, LANES)) << first;
    return kept;
}

// A path_leg, but for its body.
typedef struct wide_leg {
    wide start, duration;
    wide_vec2 position, velocity, acceleration, rotation;
    wide spin;
} wide_leg;

FORCE_INLINE void scatter_leg(void *const *legs, size_t offset, wide body, const wide_leg *leg) {
    wide_scatter(legs, offset, (wide_row){body, leg->start, leg->duration, leg->position.x});
    wide_scatter(legs, offset + sizeof(body_row),
                 (wide_row){leg->position.y, leg->velocity.x, leg->velocity.y, leg->acceleration.x});
    wide_scatter(legs, offset + 2 * sizeof(body_row),
                 (wide_row){leg->acceleration.y, leg->rotation.x, leg->rotation.y, leg->spin});
}

FORCE_INLINE wide_vec2 turned_back(wide_vec2 facing, wide angle) {
    return wide2_add(facing, wide2_rotate(turn_through(wide_negate(angle)), facing));
}

// As lay_plain_leg has it, but only up to `time`.
FORCE_INLINE wide_leg leg_before(const step *now, const uint32_t *rows, wide_vec2 last_rotation, wide time) {
    const world_state *state = &now->world->state;
    const wide rate = wide_splat(1 / now->dt);
    const wide_row motion = WIDE_GATHER(state->motions.items, 0, rows);
    const wide_vec2 mean = wide2_scale(linear_part(motion), rate);
    const wide_mask bends = mask_not(mask_and(wide_equal(motion.x, wide_zero()), wide_equal(motion.y, wide_zero())));
    const wide_vec2 gain = wide2_scale(wide2_sub(linear_part(WIDE_GATHER(state->velocities.items, 0, rows)), mean),
                                       wide_keep(bends, wide_splat(1)));
    return (wide_leg){wide_zero(),
                      time,
                      {wide_negate(motion.x), wide_negate(motion.y)},
                      wide2_sub(mean, gain),
                      wide2_scale(gain, wide_add(rate, rate)),
                      turned_back(last_rotation, motion.z),
                      wide_mul(motion.z, rate)};
}

static void bend_block(const step *now, const bent_path *paths, path_change *changes, uint32_t count) {
    const world_state *state = &now->world->state;
    const wide half = wide_splat(0.5F);
    uint32_t places[LANES];
    uint32_t rows[LANES];
    float times[LANES];
    const void *sides[LANES];
    void *legs[LANES];
    fill_lanes(places, count);
    UNROLL for (uint32_t lane = 0; lane < LANES; lane++) {
        const bounce_side *side = paths[places[lane]].side;
        sides[lane] = side;
        times[lane] = paths[places[lane]].time;
        changes[places[lane]].row = rows[lane] = side->row;
        legs[lane] = state->legs.items + side->first_leg;
    }
    const wide time = wide_load(times);
    const wide remaining = wide_sub(wide_splat(now->dt), time);
    const wide_vec2 last_rotation = linear_part(WIDE_GATHER(state->poses.items, offsetof(body_pose, rotation), rows));
    const wide_row parting = wide_gather(sides, offsetof(bounce_side, parting));
    const wide_row last = wide_gather(sides, offsetof(bounce_side, last));
    const wide_vec2 gain = wide2_sub(linear_part(last), linear_part(parting));
    wide_leg before = leg_before(now, rows, last_rotation, time);
    wide_leg after = {time,
                      remaining,
                      wide2_add_scaled(before.position,
                                       wide2_add_scaled(before.velocity, before.acceleration, wide_mul(time, half)),
                                       time),
                      linear_part(parting),
                      wide2_scale(gain, wide_div(wide_splat(1), remaining)),
                      turned_back(last_rotation, wide_mul(before.spin, remaining)),
                      wide_mul(wide_add(parting.z, last.z), half)};
    const wide_vec2 end = wide2_add_scaled(after.position, wide2_add_scaled(after.velocity, gain, half), remaining);
    before.position = wide2_sub(before.position, end);
    after.position = wide2_sub(after.position, end);
    const wide body = WIDE_GATHER(state->details.items, ROW_UP_TO(mover_detail, body), rows).w;
    scatter_leg(legs, 0, body, &before);
    scatter_leg(legs, sizeof(path_leg), body, &after);

    // The corner's distance from the straight path, the sag of both parabolas, and the swing.
    wide stray =
        wide2_length(wide2_sub_scaled(after.position, before.position, wide_mul(remaining, wide_splat(1 / now->dt))));
    stray = wide_add_product(stray, wide_add(wide2_length(before.acceleration), wide2_length(after.acceleration)),
                             wide_splat(square(now->dt) / 8));
    wide turn = wide_add_product(wide_mul(wide_abs(before.spin), time), wide_abs(after.spin), remaining);
    stray = wide_add(stray, wide_swing(turn, WIDE_GATHER(state->inverse_masses.items, 0, rows).w));
    WIDE_SCATTER(changes, offsetof(path_change, shift), places,
                 ((wide_row){end.x, end.y, wide_mul(wide_sub(after.spin, before.spin), remaining), stray}));
    WIDE_SCATTER(changes, offsetof(path_change, velocity), places, last);
}

static void bend(const step *now, const bent_path *paths, path_change *changes, uint32_t count) {
    for (uint32_t first = 0; first < count; first += LANES)
        bend_block(now, paths + first, changes + first, min_index(count - first, LANES));
}

const bounce_kernels KERNEL(crm_bounce_kernels) = {strike, bend};
