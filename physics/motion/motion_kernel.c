// Moving bodies, a vector at a time.
#include "base/claim.h"
#include "base/simd_turn.h"
#include "physics/motion/flight_lanes.h"
#include "physics/motion/motion.h"

// Steps between rebuilding a body's rotation from its angle, before rounding can part them. A power of two.
enum { RESYNC_PERIOD = 64 };

// A speed or a spin below this is none. Decaying further, it would reach numbers that many processors are slow with.
#define LEAST_SPEED 1e-15F

// Some dynamic bodies, and all that acts on them but their constraints. Angular parts are in z.
typedef struct wide_bodies {
    wide_row velocity, inverse_mass, acceleration;
    wide timer, state;
} wide_bodies;

typedef struct body_arrays {
    body_pose *poses;
    body_row *velocities, *motions;
    const body_row *inverse_masses;
    mover *movers;
    const mover_detail *details;
} body_arrays;

// What a call reads of the step, in a copy that its stores cannot alias.
typedef struct motion_job {
    body_arrays bodies;
    intern_table settings;
    vec2 gravity;
    float dt, unit;
    bool has_forces;
    uint32_t resync_turn, claim_limit;
    // What it has found.
    bool lost, rested;
    wide farthest; // squared
} motion_job;

FORCE_INLINE motion_job open_job(const step *now) {
    const world_state *state = &now->world->state;
    return (motion_job){.bodies = {state->poses.items, state->velocities.items, state->motions.items,
                                   state->inverse_masses.items, state->movers.items, state->details.items},
                        .settings = state->settings,
                        .gravity = state->tally.gravity,
                        .dt = now->dt,
                        .unit = now->world->scale.unit,
                        .has_forces = may_have_forces(now->world),
                        .resync_turn = (uint32_t)(state->tally.step_count % RESYNC_PERIOD),
                        .farthest = wide_zero()};
}

FORCE_INLINE void close_job(step *now, const motion_job *job) {
    if (job->lost) raise_flag(&now->lost);
    if (job->rested) raise_flag(&now->rested);
    if (mask_any(wide_greater(job->farthest, wide_splat(square(now->world->scale.touch / 4)))))
        raise_flag(&now->unsettled);
}

FORCE_INLINE void take_rows(uint32_t taken[LANES], const uint32_t *rows, uint32_t count) {
    UNROLL for (uint32_t lane = 0; lane < LANES; lane++) taken[lane] = rows[min_index(lane, count - 1)];
}

// No body has these settings.
FORCE_INLINE wide_settings no_settings(void) { return (wide_settings){.indices = wide_splat(-1)}; }

// Brings `known` up to date for these bodies and `duration`. Most bodies have the settings of those before them.
FORCE_INLINE wide_bodies gather_bodies(const motion_job *job, body_arrays from, const uint32_t *rows, float duration,
                                       wide_settings *known) {
    wide_row tail = WIDE_GATHER(from.movers, 0, rows);
    if (UNLIKELY(mask_any(wide_differs_bits(tail.z, known->indices)))) {
        uint32_t indices[LANES];
        wide_store(indices, tail.z);
        *known = gather_settings(&job->settings, indices, job->gravity, wide_splat(duration));
    }
    wide_row inverse_mass = WIDE_GATHER(from.inverse_masses, 0, rows);
    wide_row acceleration = gather_accelerations(from.details, rows, job->has_forces, known->gravity, inverse_mass);
    return (wide_bodies){WIDE_GATHER(from.velocities, 0, rows), inverse_mass, acceleration, tail.x, tail.w};
}

static void mark_lost(mover *movers, const uint32_t *rows, uint32_t count, uint32_t sound) {
    for (uint32_t lane = 0; lane < count; lane++)
        if (!(sound >> lane & 1)) movers[rows[lane]].flags |= MOVER_LOST;
}

// A rotation is its cosine in x and its sine in y.
FORCE_INLINE void turn_bodies(const motion_job *job, body_pose *poses, const uint32_t *rows, wide angle) {
    wide_mask turning = mask_not(wide_equal(angle, wide_zero()));
    if (!mask_any(turning)) return;
    wide_row stored = WIDE_GATHER(poses, offsetof(body_pose, rotation), rows);
    wide_vec2 before = {stored.x, stored.y};
    wide_vec2 after = wide2_add(before, wide2_rotate(turn_through(angle), before));
    after = wide2_scale(after, wide_sub_product(wide_splat(1.5F), wide_splat(0.5F), wide2_dot(after, after)));
    after = wide2_select(turning, after, before);
    WIDE_SCATTER(poses, offsetof(body_pose, rotation), rows, ((wide_row){after.x, after.y, stored.z, stored.w}));
    // Bodies take turns by the last bits of their angles, which spreads the work and owes nothing to their order.
    const uint32_t one = bits_of_float(1);
    wide turn = wide_or_bits(wide_and_bits(angle, wide_splat_bits(RESYNC_PERIOD - 1)), wide_splat_bits(one));
    for (uint32_t lanes = mask_bits(mask_and(turning, wide_equal(turn, wide_splat_bits(one | job->resync_turn))));
         lanes; lanes &= lanes - 1) {
        body_pose *pose = &poses[rows[lowest_bit(lanes)]];
        pose->rotation = crm_rotation(crm_wrap_angle(pose->angle));
    }
}

FORCE_INLINE void displace_bodies(body_arrays bodies, const uint32_t *rows, uint32_t count) {
    UNROLL for (uint32_t lane = 0; lane < count; lane++) {
        body_pose *pose = &bodies.poses[rows[lane]];
        const body_row *motion = &bodies.motions[rows[lane]];
        add_to_pair(&pose->center, &motion->linear);
        pose->angle += (double)motion->angular;
    }
}

// Moves the bodies of the lanes that are `taken`, and returns their paces. The rest must have a motion of minus zero,
// the one number whose sum with any other is that other.
FORCE_INLINE wide move_bodies(motion_job *job, body_arrays bodies, const uint32_t *rows, uint32_t count,
                              wide_mask taken, wide_row motion, wide_row velocity, wide reach) {
    wide_vec2 center = wide_gather_rounded(bodies.poses, sizeof(body_pose), rows);
    wide_mask sound = mask_and(
        mask_and(within(wide_add(center.x, motion.x), MOST_LENGTH), within(wide_add(center.y, motion.y), MOST_LENGTH)),
        mask_and(within(motion.z, MOST_SPIN), speed_in_range(velocity, job->unit)));
    sound = mask_or(sound, mask_not(taken));
    if (UNLIKELY(mask_any(mask_not(sound)))) {
        uint32_t copies[LANES];
        take_rows(copies, rows, count);
        job->lost = true;
        mark_lost(bodies.movers, copies, count, mask_bits(sound));
        motion = wide_keep_row(sound, motion);
        velocity = wide_keep_row(sound, velocity);
    }
    motion.w = wide_swing(motion.z, reach);
    velocity.w = wide_zero();
    WIDE_SCATTER(bodies.motions, 0, rows, motion);
    WIDE_SCATTER(bodies.velocities, 0, rows, velocity);

    wide travel = wide_add_product(wide_square(motion.x), motion.y, motion.y);
    job->farthest = wide_max(job->farthest, wide_add_product(travel, motion.w, motion.w));
    wide radius = wide_max(reach, wide_splat(LEAST_RIM * job->unit));
    wide rim = wide_mul(velocity.z, radius);
    wide speed = wide_add_product(wide_add_product(wide_square(velocity.x), velocity.y, velocity.y), rim, rim);
    displace_bodies(bodies, rows, count);
    turn_bodies(job, bodies.poses, rows, motion.z);
    // Being pushed out of an overlap, or into place by a joint, moves and turns a body without giving it speed.
    wide rim_travel = wide_mul(motion.z, radius);
    return wide_max(speed, wide_mul(wide_add_product(travel, rim_travel, rim_travel), wide_splat(1 / square(job->dt))));
}

FORCE_INLINE wide unless_tiny(wide speed, wide_mask decays) {
    return wide_keep(mask_not(mask_and(decays, within(speed, LEAST_SPEED))), speed);
}

FORCE_INLINE wide_row without_dregs(wide_row velocity, wide_mask decays) {
    return (wide_row){unless_tiny(velocity.x, decays), unless_tiny(velocity.y, decays), unless_tiny(velocity.z, decays),
                      wide_zero()};
}

FORCE_INLINE wide_row select_row(wide_mask mask, wide_row yes, wide_row no) {
    return (wide_row){wide_select(mask, yes.x, no.x), wide_select(mask, yes.y, no.y), wide_select(mask, yes.z, no.z),
                      wide_zero()};
}

// A bit for each of a word's worth of bodies in flight.
typedef struct flight_notes {
    uint32_t first;
    uint64_t due; // it has something to forget, or a clock that runs toward sleep, as most do not
    uint64_t resting;
} flight_notes;

FORCE_INLINE void note_flights(const motion_job *job, flight_notes *notes, uint32_t first, const wide_bodies *own,
                               uint32_t taken, wide pace) {
    wide_mask resting = wide_less_equal(pace, wide_splat(square(FREE_RESTING_SPEED * job->unit)));
    wide_mask due = mask_or(mask_or(resting, wide_greater(own->timer, wide_zero())),
                            wide_has_bits(own->state, mover_state(OF_THE_LAST_STEP)));
    notes->due |= (uint64_t)(mask_bits(due) & taken) << (first - notes->first);
    notes->resting |= (uint64_t)mask_bits(resting) << (first - notes->first);
}

FORCE_INLINE void heed_notes(motion_job *job, flight_notes notes) {
    for (; notes.due; notes.due &= notes.due - 1) {
        mover *subject = &job->bodies.movers[notes.first + lowest_bit64(notes.due)];
        subject->flags &= (uint16_t)~OF_THE_LAST_STEP;
        subject->stress = 0;
        subject->level = 0;
        job->rested |= time_rest(subject, notes.resting >> lowest_bit64(notes.due) & 1, job->dt);
    }
}

FORCE_INLINE void fly_block(motion_job *job, wide_settings *known, flight_notes *notes, const uint32_t *islands,
                            uint32_t first, uint32_t count) {
    uint32_t rows[LANES];
    uint32_t copies[LANES];
    if (count < LANES) take_rows(copies, islands + first, count);
    wide_mask flying = wide_less_bits(wide_load(count < LANES ? copies : islands + first), wide_zero());
    if (!mask_any(flying)) return;
    fill_lanes(rows, count);
    const body_arrays bodies = {job->bodies.poses + first,   job->bodies.velocities + first,
                                job->bodies.motions + first, job->bodies.inverse_masses + first,
                                job->bodies.movers + first,  job->bodies.details + first};
    if (first + CLAIMED_AHEAD + LANES <= job->claim_limit) {
        CLAIM_ITEMS(bodies.poses + CLAIMED_AHEAD, LANES);
        CLAIM_ITEMS(bodies.motions + CLAIMED_AHEAD, LANES);
        CLAIM_ITEMS(bodies.velocities + CLAIMED_AHEAD, LANES);
        PREFETCH_ITEMS(bodies.inverse_masses + CLAIMED_AHEAD, LANES);
        PREFETCH_ITEMS(bodies.movers + CLAIMED_AHEAD, LANES);
    }
    wide_bodies own = gather_bodies(job, bodies, rows, job->dt, known);
    wide_row motion = combine(own.velocity, known->linear.coasting, known->angular.coasting, own.acceleration,
                              known->linear.falling, known->angular.falling);
    wide_row velocity = velocity_after(known, own.velocity, own.acceleration);
    wide_mask damped = wide_less(wide_min(known->linear.decay, known->angular.decay), wide_splat(1));
    if (mask_any(damped)) velocity = without_dregs(velocity, damped);
    wide none = wide_splat(-0.0F);
    wide pace =
        move_bodies(job, bodies, rows, count, flying, select_row(flying, motion, (wide_row){none, none, none, none}),
                    select_row(flying, velocity, own.velocity), own.inverse_mass.w);
    note_flights(job, notes, first, &own, mask_bits(flying) & first_lanes(count), pace);
}

static void fly(step *now, const uint32_t *islands, uint32_t begin, uint32_t end) {
    motion_job job = open_job(now);
    wide_settings known = no_settings();
    job.claim_limit = prefetch_limit(now->world, now->world->state.movers.count);
    for (uint32_t stop; begin < end; begin = stop) {
        flight_notes notes = {begin, 0, 0};
        stop = min_index(begin + 64, end);
        FOR_EACH_BLOCK(begin, stop, fly_block, &job, &known, &notes, islands);
        heed_notes(&job, notes);
    }
    close_job(now, &job);
}

enum { BODIES_AHEAD = 16 };

FORCE_INLINE void claim_bodies(body_arrays bodies, const uint32_t *rows, uint32_t count) {
    UNROLL for (uint32_t i = 0; i < count; i++) {
        CLAIM(&bodies.poses[rows[i]]);
        CLAIM(&bodies.poses[rows[i]].local_center);
        CLAIM(&bodies.motions[rows[i]]);
        CLAIM(&bodies.velocities[rows[i]]);
        CLAIM(&bodies.movers[rows[i]]);
    }
}

FORCE_INLINE void move_block(motion_job *job, const uint32_t *rows, const body_row *motions, const body_row *velocities,
                             float *paces, uint32_t first, uint32_t count) {
    if (first + BODIES_AHEAD + LANES <= job->claim_limit) claim_bodies(job->bodies, rows + first + BODIES_AHEAD, LANES);
    uint32_t own[LANES];
    uint32_t places[LANES];
    take_rows(own, rows + first, count);
    fill_lanes(places, count);
    const wide_mask all = wide_equal(wide_zero(), wide_zero());
    wide_store(paces + first, move_bodies(job, job->bodies, own, count, all, WIDE_GATHER(motions + first, 0, places),
                                          without_dregs(WIDE_GATHER(velocities + first, 0, places), all),
                                          WIDE_GATHER(job->bodies.inverse_masses, 0, own).w));
}

static void move(step *now, const uint32_t *rows, const body_row *motions, const body_row *velocities, uint32_t count,
                 float *paces) {
    motion_job job = open_job(now);
    job.claim_limit = prefetch_limit(now->world, count);
    claim_bodies(job.bodies, rows, min_index(job.claim_limit, BODIES_AHEAD));
    FOR_EACH_BLOCK(0, count, move_block, &job, rows, motions, velocities, paces);
    close_job(now, &job);
}

// Damping takes its share of what a constraint gives in a sub-step, as it does of any force. Otherwise a damped body
// would weigh less.
FORCE_INLINE wide_row damped_inverse_mass(wide_row inverse_mass, const wide_settings *known, float h) {
    const wide least = wide_splat(LEAST_MOBILITY);
    const wide linear = wide_max(wide_div(known->linear.coasting, wide_splat(h)), least);
    const wide angular = wide_max(wide_div(known->angular.coasting, wide_splat(h)), least);
    return (wide_row){wide_mul(inverse_mass.x, linear), wide_mul(inverse_mass.y, linear),
                      wide_mul(inverse_mass.z, angular), inverse_mass.w};
}

FORCE_INLINE void load_block(motion_job *job, wide_settings *known, const step_scratch *scratch, float h,
                             uint32_t first, uint32_t count) {
    uint32_t rows[LANES];
    take_rows(rows, scratch->mover_rows.items + first, count);
    wide_bodies own = gather_bodies(job, job->bodies, rows, h, known);
    wide one = wide_splat(1);
    wide dt = wide_splat(job->dt);
    wide_mask sound = speed_in_range(combine(own.velocity, one, one, own.acceleration, dt, dt), job->unit);
    if (mask_any(mask_not(sound))) {
        job->lost = true;
        mark_lost(job->bodies.movers, scratch->mover_rows.items + first, count, mask_bits(sound));
        own.velocity = wide_keep_row(sound, own.velocity);
        own.acceleration = wide_keep_row(sound, own.acceleration);
    }
    wide_flight linear = known->linear;
    wide_flight angular = known->angular;
    wide_row gain = {wide_mul(own.acceleration.x, linear.coasting), wide_mul(own.acceleration.y, linear.coasting),
                     wide_mul(own.acceleration.z, angular.coasting), wide_zero()};
    uint32_t places[LANES];
    fill_lanes(places, count);
    WIDE_SCATTER(scratch->gains.items + first, 0, places, gain);
    WIDE_SCATTER(scratch->decays.items + first, 0, places,
                 ((wide_row){linear.decay, linear.decay, angular.decay, wide_zero()}));
    WIDE_SCATTER(scratch->velocities.items + first, 0, places, own.velocity);
    WIDE_SCATTER(scratch->start_velocities.items + first, 0, places, own.velocity);
    WIDE_SCATTER(scratch->inverse_masses.items + first, 0, places, damped_inverse_mass(own.inverse_mass, known, h));
}

static bool load(const step *now, uint32_t begin, uint32_t end, float h) {
    motion_job job = open_job(now);
    wide_settings known = no_settings();
    FOR_EACH_BLOCK(begin, end, load_block, &job, &known, now->scratch, h);
    return !job.lost;
}

const motion_kernels KERNEL(crm_motion_kernels) = {fly, move, load};
