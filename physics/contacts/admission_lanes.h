// Admission, a vector of pairs at a time.
//
// The main solve takes pairs that touch, and near ones that close slowly. It treats each as a plane, which would eat
// the speed of a bounce and deflect a near miss, so a pair that is apart and fast or bouncy is left to the replay of
// impacts. Crowds are the exception, since too many of their pairs close fast; but there too a plain miss is left out.
#pragma once
#include "narrowphase/wide_manifold.h"
#include "physics/contacts/admission.h"
#include "physics/contacts/closing_lanes.h"
#include "physics/contacts/misses.h"
#include "physics/contacts/rolling.h"
#include "physics/impacts/impact_rules.h"
#include "physics/record_lanes.h"

// Shares of a pair's thickness that it may slide before it lands, and still be taken for a plane.
#define SLIDE_ALONE 0.1F
#define SLIDE_IN_A_CROWD 1.0F
// Bodies no farther apart than this share of their thickness are packed, and soon pass on any blow.
#define SNUG 0.08F
// A speed of approach may grow by this factor within a step.
#define APPROACH_HEADROOM 1.25F

// Where a pair's centres of mass are. A static side borrows the other's.
typedef struct wide_frame {
    wide_vec2 center_a; // in the manifold's frame
    wide_vec2 offset;   // b's from a's
} wide_frame;

// For a pair whose frame has its origin at `about`.
static inline void write_frame(const world_state *state, const part_pair *pair, dvec2 about, uint32_t lane,
                               wide_frame *frame) {
    dvec2 center_a = state->poses.items[center_row_a(pair)].center;
    const vec2 values[] = {difference(center_a, about),
                           difference(state->poses.items[center_row_b(pair)].center, center_a)};
    write_lane(frame, lane, values, sizeof values);
}

// A vector of pairs, and their manifolds. Ids and `state` are integers' bits.
typedef struct candidates {
    const uint32_t *indices;
    uint32_t rows_a[LANES], rows_b[LANES];
    void *pairs[LANES];
    wide_vec2 normal, offset;
    wide gap, thickness, drift;
    wide state; // see pair_state
    wide_vec2 anchors[2];
    wide separations[2], ids[2];
    wide_mask one, two; // it has at least that many points
    wide_mask slips;    // as slips_past
} candidates;

typedef struct wide_company {
    wide_mask any_crowded, all_crowded; // of its dynamic bodies
    wide_mask any_constrained, any_jointed, any_replayed, any_fidget, any_asleep;
} wide_company;

FORCE_INLINE wide_mask has_flags(const candidates *own, uint32_t flags) {
    return wide_has_bits(own->state, pair_state(flags, 0));
}

FORCE_INLINE void load_candidates(const world_state *state, const uint32_t *indices, const wide_manifold *found,
                                  const wide_frame *frame, candidates *own) {
    own->indices = indices;
    UNROLL
    for (uint32_t lane = 0; lane < LANES; lane++) {
        part_pair *pair = &state->pairs.items[indices[lane]];
        own->pairs[lane] = pair;
        own->rows_a[lane] = pair->row_a;
        own->rows_b[lane] = pair->row_b;
    }
    wide_row tail = wide_gather((const void *const *)own->pairs, ROW_UP_TO(part_pair, flags));
    own->drift = tail.y;
    own->thickness = tail.z;
    own->state = tail.w;
    own->normal = found->normal;
    own->gap = found->gap;
    own->slips =
        mask_and(wide_equal(found->points[0].w, wide_splat(CLIPPING_ID)), mask_not(has_flags(own, PAIR_SOLID)));
    own->one = mask_and(wide_has_bits(found->count, 1 | 2), mask_not(own->slips));
    own->two = wide_has_bits(found->count, 2);
    own->offset = frame->offset;
    UNROLL
    for (uint32_t i = 0; i < 2; i++) {
        own->anchors[i] = wide2_sub((wide_vec2){found->points[i].x, found->points[i].y}, frame->center_a);
        own->separations[i] = found->points[i].z;
        own->ids[i] = found->points[i].w;
    }
}

// Takes the manifolds' geometry, and keeps the force of each point that is still there.
FORCE_INLINE void store_contacts(const world_state *state, const wide_manifold *found, const candidates *own,
                                 bool is_round) {
    contact_constraint unused = {.friction = 0};
    void *rows[LANES];
    UNROLL
    for (uint32_t lane = 0; lane < LANES; lane++) {
        uint32_t count;
        read_lane(&found->count, lane, &count, sizeof count);
        contact_constraint *contact = count ? &state->contacts.items[own->indices[lane]] : &unused;
        read_lane(&found->normal, lane, &contact->normal, sizeof contact->normal);
        rows[lane] = contact;
    }
    const void *const *from = (const void *const *)rows;
    const size_t points[2] = {offsetof(contact_constraint, points),
                              offsetof(contact_constraint, points) + sizeof(contact_point)};
    wide_mask had_any = wide_has_bits(own->state, pair_state(0, 1 | 2));
    wide_row along = wide_gather(from, offsetof(contact_constraint, offset));
    wide_scatter(rows, offsetof(contact_constraint, offset),
                 (wide_row){own->offset.x, own->offset.y, wide_keep(had_any, along.z), wide_keep(had_any, along.w)});
    if (is_round) {
        wide force = wide_keep(had_any, wide_gather(from, points[0]).w);
        wide_scatter(rows, points[0], (wide_row){own->anchors[0].x, own->anchors[0].y, own->separations[0], force});
        return;
    }
    wide_mask had_two = wide_has_bits(own->state, pair_state(0, 2));
    wide old_forces[2] = {wide_keep(had_any, wide_gather(from, points[0]).w), wide_gather(from, points[1]).w};
    wide_row names = wide_gather(from, offsetof(contact_constraint, conveyor_speed));

    // A lone point is the same point, whatever it is called.
    wide_mask stays[2] = {mask_or(wide_equal(own->ids[0], names.z), mask_not(mask_or(had_two, own->two))),
                          wide_equal(own->ids[1], names.z)};
    UNROLL
    for (uint32_t i = 0; i < 2; i++) {
        wide force = wide_select(mask_and(had_two, wide_equal(own->ids[i], names.w)), old_forces[1],
                                 wide_keep(stays[i], old_forces[0]));
        wide_row point = {own->anchors[i].x, own->anchors[i].y, own->separations[i], force};
        wide_scatter(rows, points[i], i == 0 ? point : wide_keep_row(own->two, point));
    }
    wide_scatter(rows, offsetof(contact_constraint, conveyor_speed),
                 (wide_row){names.x, names.y, own->ids[0], own->ids[1]});
}

FORCE_INLINE wide_mask is_before(wide rows, const world_state *state, mover_list list) {
    return wide_less_bits(rows, wide_splat_bits(state->tally.list_starts[list]));
}

FORCE_INLINE wide_company company_of(const world_state *state, const candidates *own) {
    wide a = WIDE_GATHER(state->movers.items, 0, own->rows_a).w;
    wide b = WIDE_GATHER(state->movers.items, 0, own->rows_b).w;
    wide_row rows = wide_gather((const void *const *)own->pairs, 0);
    wide both = wide_and_bits(wide_select(is_before(rows.z, state, LIST_DYNAMIC_AWAKE), b, a),
                              wide_select(is_before(rows.w, state, LIST_DYNAMIC_AWAKE), a, b));
    wide either = wide_or_bits(a, b);
    return (wide_company){wide_has_bits(either, mover_state(MOVER_CROWDED)),
                          wide_has_bits(both, mover_state(MOVER_CROWDED)),
                          wide_has_bits(either, mover_state(MOVER_CONSTRAINED)),
                          wide_has_bits(either, mover_state(MOVER_JOINTED)),
                          wide_has_bits(either, mover_state(MOVER_REPLAYED)),
                          wide_has_bits(either, fidget_bit()),
                          mask_not(mask_and(is_before(rows.z, state, LIST_DYNAMIC_ASLEEP),
                                            is_before(rows.w, state, LIST_DYNAMIC_ASLEEP)))};
}

// A pair that is parting briskly, or whose gap is wide for its size and unlikely to close, would only tie its bodies to
// the solver for nothing.
FORCE_INLINE wide_mask lingers(const step *now, const candidates *own, wide approach) {
    wide spare_speed = wide_add(approach, wide_splat(leaning_speed(now->world)));
    wide within_reach = wide_add_product(wide_mul(wide_splat(SNUG), own->thickness), spare_speed,
                                         wide_splat(now->dt * APPROACH_HEADROOM));
    return mask_and(wide_greater(spare_speed, wide_zero()), wide_less_equal(own->gap, within_reach));
}

// Speeds along the normal and across it, at the nearer point.
typedef struct wide_passing {
    wide approach, slide;
    wide passing; // no less than the slide. A ball that rolls past has no speed at the point, but its centre has.
} wide_passing;

FORCE_INLINE wide_passing passing_of(const world_state *state, const candidates *own) {
    wide_row a = WIDE_GATHER(state->velocities.items, 0, own->rows_a);
    wide_row b = WIDE_GATHER(state->velocities.items, 0, own->rows_b);
    wide_mask second = mask_and(own->two, wide_less(own->separations[1], own->separations[0]));
    wide_vec2 anchor = wide2_select(second, own->anchors[1], own->anchors[0]);
    wide_vec2 at_point = velocity_at_anchor(a, b, anchor, own->offset);
    wide slide = wide_abs(wide2_cross(at_point, own->normal));
    wide of_centers = wide_abs(wide2_cross((wide_vec2){wide_sub(a.x, b.x), wide_sub(a.y, b.y)}, own->normal));
    return (wide_passing){wide2_dot(at_point, own->normal), slide, wide_max(slide, of_centers)};
}

// Whether a pair that does not touch slides so little that it may be taken for a plane.
FORCE_INLINE wide_mask lands_squarely(const step *now, const candidates *own, const wide_passing *speeds,
                                      wide_mask near, wide_mask crowded) {
    wide_mask landing =
        mask_and(crowded, wide_greater(wide_mul(speeds->approach, wide_splat(now->dt * APPROACH_HEADROOM)), own->gap));
    wide_mask steep =
        wide_less_equal(wide_mul(speeds->slide, own->gap),
                        wide_mul(wide_mul(wide_splat(SLIDE_IN_A_CROWD), own->thickness), speeds->approach));
    wide_mask slow = wide_less_equal(wide_mul(speeds->passing, wide_splat(now->dt)),
                                     wide_mul(wide_splat(SLIDE_ALONE), own->thickness));
    wide_mask lingering = mask_or(crowded, lingers(now, own, speeds->approach));
    return mask_select(landing, steep, mask_and(near, mask_and(slow, lingering)));
}

// Bits for the solid pairs of crowds that are apart, and whose planes would push.
typedef struct near_misses {
    uint32_t passing, grazing; // each that may
} near_misses;

// See GRAZING_LOSS. A pair's thickness stands in for its radii.
FORCE_INLINE near_misses suspect_misses(const step *now, const candidates *own, const wide_passing *speeds,
                                        wide_mask apart) {
    wide closing = wide_mul(speeds->approach, wide_splat(now->dt));
    wide_mask pushes = mask_and(apart, wide_greater(wide_mul(closing, wide_splat(PLANE_FORESIGHT)), own->gap));
    wide span = wide_add(own->gap, wide_add(own->thickness, own->thickness));
    wide lost = wide_mul(wide_square(speeds->passing), wide_mul(own->gap, span));
    wide allowed = wide_mul(wide_splat(GRAZING_LOSS), wide_square(wide_mul(own->thickness, speeds->approach)));
    wide_mask brisk = wide_greater(closing, wide_splat(now->world->scale.near));
    return (near_misses){mask_bits(mask_and(pushes, brisk)),
                         mask_bits(mask_and(mask_and(pushes, mask_not(own->two)), wide_greater(lost, allowed)))};
}

FORCE_INLINE wide_mask is_solid(const step *now, const candidates *own, const wide_company *company,
                                near_misses *misses) {
    const world_scale *scale = &now->world->scale;
    wide touching = wide_select(has_flags(own, PAIR_SOLID), wide_splat(scale->slop), wide_splat(2 * scale->touch));
    wide_mask near = wide_less_equal(own->gap, wide_splat(scale->near));
    wide_mask solid = wide_less_equal(own->gap, touching);
    wide_mask in_doubt = mask_and(mask_and(own->one, mask_not(solid)), mask_or(near, company->any_crowded));
    if (mask_any(in_doubt)) {
        const wide_passing speeds = passing_of(&now->world->state, own);
        const wide_mask taken = mask_or(mask_and(near, company->all_crowded),
                                        lands_squarely(now, own, &speeds, near, company->any_crowded));
        *misses = suspect_misses(now, own, &speeds, mask_and(mask_and(in_doubt, taken), company->any_crowded));
        solid = mask_or(solid, taken);
    }
    return mask_and(solid, own->one);
}

// Whether a pair closes fast enough for crm_drop_bouncing_points to have anything to do, or may once it has fallen.
FORCE_INLINE wide_mask closes_briskly(const step *now, const candidates *own, const wide_company *company) {
    const world_state *state = &now->world->state;
    const world_scale *scale = &now->world->scale;
    wide restitution = WIDE_GATHER(state->contacts.items, offsetof(contact_constraint, conveyor_speed), own->indices).y;
    wide speed = fastest_closing(WIDE_GATHER(state->velocities.items, 0, own->rows_a),
                                 WIDE_GATHER(state->velocities.items, 0, own->rows_b), own->normal, own->offset,
                                 own->anchors, own->two);
    const wide least = wide_min(least_bounce_speed(scale, restitution), wide_splat(ARRIVING_SPEED * scale->unit));
    const wide_mask may_fall =
        mask_and(mask_not(company->all_crowded), wide_greater(own->gap, wide_splat(2 * scale->touch)));
    return mask_or(wide_greater(speed, least), may_fall);
}

// `gained` has the bits that each pair's state is to have, of those that a manifold decides.
FORCE_INLINE void store_pairs(const candidates *own, wide gained, wide_vec2 axis) {
    uint32_t decided = pair_state(PAIR_STALE | PAIR_SETTLED | PAIR_SOLID, UINT8_MAX);
    uint32_t states[LANES];
    wide_store(states, wide_or_bits(wide_and_bits(own->state, wide_splat_bits(~decided)), gained));
    const wide drift = wide_keep(own->slips, wide_splat(CLIPPING));
    wide_scatter(own->pairs, offsetof(part_pair, gap), (wide_row){own->gap, axis.x, axis.y, drift});
    UNROLL
    for (uint32_t lane = 0; lane < LANES; lane++)
        memcpy((char *)own->pairs[lane] + offsetof(part_pair, flags), &states[lane], sizeof *states);
}

// Whether the last step took a pair along its surfaces, rather than into them.
FORCE_INLINE wide_mask has_slid(const step *now, const candidates *own) {
    const body_row *motions = now->world->state.motions.items;
    const wide closed = fastest_closing(WIDE_GATHER(motions, 0, own->rows_a), WIDE_GATHER(motions, 0, own->rows_b),
                                        own->normal, own->offset, own->anchors, own->two);
    return wide_less_equal(closed, wide_splat(ARRIVING_SPEED * now->world->scale.unit * now->dt));
}

// A pair has met if it was solid. So has one that lands again straight after its replay: it is being pressed, as by a
// game that sets a velocity at every step. So has one that touches a part of a seamed surface without having landed, if
// it has slid there from the next.
FORCE_INLINE wide_mask have_met(const step *now, const candidates *own, const wide_company *company) {
    const wide_mask again = mask_and(wide_equal(own->drift, wide_splat(MANIFOLD_SPENT)), company->any_replayed);
    const wide_mask met = mask_or(has_flags(own, PAIR_SOLID), again);
    const wide_mask touches = wide_less_equal(own->gap, wide_splat(now->world->scale.touch));
    const wide_mask on_seams = mask_and(mask_and(has_flags(own, PAIR_AWKWARD), company->any_constrained), touches);
    if (!mask_any(mask_and(on_seams, mask_not(met)))) return met;
    return mask_or(met, mask_and(on_seams, has_slid(now, own)));
}

FORCE_INLINE void drop_bouncing_points(const step *now, const candidates *own, uint32_t count,
                                       const wide_company *company, wide_mask solid, const carom_mix *mix,
                                       contact_tally *tally) {
    const wide_mask alone = mask_not(company->any_crowded);
    const wide_mask may_bounce = mask_and(solid, mask_or(has_flags(own, PAIR_BOUNCY), alone));
    if (!mask_any(may_bounce)) return;
    uint32_t lanes = mask_bits(mask_and(may_bounce, closes_briskly(now, own, company))) & first_lanes(count);
    if (!lanes) return;
    const wide_mask was_solid = has_flags(own, PAIR_SOLID);
    const wide_mask has_met = have_met(now, own, company);
    for (; lanes; lanes &= lanes - 1) {
        const uint32_t lane = lowest_bit(lanes);
        const pair_company its = {.all_crowded = mask_bits(company->all_crowded) >> lane & 1,
                                  .any_crowded = mask_bits(company->any_crowded) >> lane & 1,
                                  .in_mechanism = mask_bits(mask_and(alone, company->any_jointed)) >> lane & 1,
                                  .has_met = mask_bits(has_met) >> lane & 1,
                                  .was_solid = mask_bits(was_solid) >> lane & 1};
        crm_drop_bouncing_points(now, own->indices[lane], its, mix, tally);
    }
}

// Whether a pair's normal has turned since the last step. Its record still has the old one.
FORCE_INLINE wide_mask is_turning(const candidates *own) {
    const wide_row old = wide_gather((const void *const *)own->pairs, offsetof(part_pair, gap));
    return wide_greater(wide_abs(wide2_cross((wide_vec2){old.y, old.z}, own->normal)), wide_splat(LEAST_ROLLING_TURN));
}

FORCE_INLINE wide_mask turn_as_one(wide turn, wide other) {
    return mask_and(wide_greater(wide_abs(turn), wide_splat(LEAST_GRIPPING_TURN)),
                    wide_less(wide_abs(wide_sub(turn, other)), wide_mul(wide_splat(ALIKE_SPINS), wide_abs(turn))));
}

// A ball's contact travels in no way that matters unless it is with an arc or with something that turns, or is
// `turning` round a peg. In a crowd little is free to rock, so only contacts with the level are looked at, and those of
// a machine that whirls or turns as one: a drum would let its load sink through, a track would drag on its wheels, and
// a claw's grip would stop it turning.
FORCE_INLINE void lead_contacts(const step *now, const candidates *own, uint32_t count, const wide_company *company,
                                wide_mask solid, wide_mask turning) {
    const world_state *state = &now->world->state;
    const wide_row rows = wide_gather((const void *const *)own->pairs, 0);
    const wide_mask on_level =
        mask_or(is_before(rows.z, state, LIST_DYNAMIC_AWAKE), is_before(rows.w, state, LIST_DYNAMIC_AWAKE));
    const wide_mask eligible =
        mask_or(mask_not(company->any_crowded), mask_and(mask_or(on_level, company->any_fidget), mask_not(own->two)));
    if (!mask_any(mask_and(solid, mask_or(eligible, company->any_jointed)))) return;
    const wide_row a = WIDE_GATHER(state->motions.items, 0, own->rows_a);
    const wide_row b = WIDE_GATHER(state->motions.items, 0, own->rows_b);
    const wide_mask rides = wide_greater(wide_min(wide_abs(a.z), wide_abs(b.z)), wide_splat(LEAST_RIDING_TURN));
    const wide_mask rocks =
        mask_or(wide_greater(wide_add(a.w, b.w), wide_zero()), mask_or(has_flags(own, PAIR_ARC), turning));
    const wide_mask as_one = mask_and(company->any_jointed, turn_as_one(a.z, b.z));
    const wide_mask fast = wide_greater(wide_max(wide_abs(a.z), wide_abs(b.z)), wide_splat(LEAST_WHIRLING_TURN));
    const wide_mask whirls = mask_or(as_one, mask_and(company->any_jointed, fast));
    const wide_mask led =
        mask_and(mask_or(eligible, whirls), mask_select(own->two, mask_or(rides, as_one), mask_or(rocks, whirls)));
    for (uint32_t lanes = mask_bits(mask_and(solid, led)) & first_lanes(count); lanes; lanes &= lanes - 1) {
        const uint32_t lane = lowest_bit(lanes);
        const uint32_t index = own->indices[lane];
        const bool in_crowd = mask_bits(company->any_crowded) >> lane & 1;
        if (state->pairs.items[index].drift == MANIFOLD_SPENT) continue;
        if (mask_bits(own->two) >> lane & 1)
            crm_lead_riding(now, index, in_crowd);
        else if (!in_crowd || mask_bits(mask_or(whirls, company->any_fidget)) >> lane & 1 ||
                 crm_may_be_on_a_hill(now->world, index))
            crm_lead_rocking(now, index, in_crowd);
    }
}

// Brings each pair's gap up to date, and makes it solid, with the manifold as its contact, or not. Any lanes beyond
// `count` repeat the last. A pair that `is_round` has a circle, and so never a second point. `mix` is the game's edit
// of the material, or NULL. `axis` is for those that are not solid: see part_pair.
static void admit(const step *now, const uint32_t *indices, uint32_t count, const wide_manifold *found,
                  const wide_frame *frame, wide_vec2 axis, bool is_round, const carom_mix *mix, contact_tally *tally) {
    const world_state *state = &now->world->state;
    candidates own;
    load_candidates(state, indices, found, frame, &own);
    if (!mask_any(own.one)) {
        store_pairs(&own, wide_zero(), axis);
        return;
    }
    store_contacts(state, found, &own, is_round);
    wide_company company = company_of(state, &own);
    near_misses misses = {0, 0};
    wide_mask solid = is_solid(now, &own, &company, &misses);
    wide_mask settled = mask_and(company.all_crowded, mask_not(has_flags(&own, PAIR_PRE_SOLVE)));
    wide gained =
        wide_select(own.two, wide_splat_bits(pair_state(PAIR_SOLID, 2)), wide_splat_bits(pair_state(PAIR_SOLID, 1)));
    gained = wide_or_bits(gained, wide_keep(settled, wide_splat_bits(pair_state(PAIR_SETTLED, 0))));
    wide_mask turning = mask_and(solid, mask_not(company.any_crowded));
    if (mask_any(turning)) turning = mask_and(turning, is_turning(&own));
    store_pairs(&own, wide_keep(solid, gained), wide2_select(solid, own.normal, axis));
    tally->has_sleeper |= mask_any(mask_and(solid, company.any_asleep));
    tally->has_hit |= mask_any(mask_and(solid, has_flags(&own, PAIR_REPORTS_HITS)));
    for (uint32_t lanes = (misses.passing | misses.grazing) & first_lanes(count); lanes; lanes &= lanes - 1)
        crm_drop_near_miss(now, indices[lowest_bit(lanes)], misses.grazing >> lowest_bit(lanes) & 1);
    drop_bouncing_points(now, &own, count, &company, solid, mix, tally);
    lead_contacts(now, &own, count, &company, solid, turning);
}
