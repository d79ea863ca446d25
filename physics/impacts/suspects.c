// Finding the pairs whose motion in the main solve skipped a contact, mistimed a bounce or outran its manifold. Nearly
// all leave by a bound on how far they closed; the rest are swept.
#include "narrowphase/arc.h"
#include "physics/contacts/contact_rules.h"
#include "physics/harvest.h"
#include "physics/impacts/alibis.h"
#include "physics/impacts/balls.h"
#include "physics/impacts/impact_rules.h"
#include "physics/impacts/landslide.h"
#include "physics/impacts/sweeps.h"
#include "physics/impacts/whereabouts.h"
#include "physics/joints/welds.h"

enum { PAIRS_TO_A_TASK = 1024 };

// A driven body that turns faster than this, in radians a second, outruns the normals of its contacts.
#define BRISK_SPIN 2.4F
// A sine. A body that slides over a gentle joint of a chain meets the next edge no more steeply.
#define GRAZING_A_SEAM 0.2F
// Radians in a step, round an arc.
#define GENTLE_TURN 0.08F

static bool turns_briskly(const step *now, uint32_t row) {
    const carom_world *world = now->world;
    body_row motion = world->state.motions.items[row];
    return fabsf(motion.angular) > BRISK_SPIN * now->dt && motion.spare > 0 &&
           (!row_is_dynamic(world, row) || (world->state.movers.items[row].flags & MOVER_JOINTED));
}

// For a side of a solid pair. The spin may have been stopped within the step.
static bool tumbles(const step *now, uint32_t row) {
    const step_scratch *scratch = now->scratch;
    const body_row motion = now->world->state.motions.items[row];
    if (motion.spare == 0 || !row_is_dynamic(now->world, row)) return false;
    const float first_spin = scratch->start_velocities.items[scratch->solver_row_of.items[row]].angular;
    return max_float(fabsf(motion.angular), fabsf(first_spin) * now->dt) > FREE_TURN;
}

// Whether a pair touches at a point that was left to the replay. A sweep could miss that for good: in a solid pair it
// looks only for a slop's worth of sinking, which short steps never show, and at a seam it sees a corner slip sideways.
static bool has_landed_unsolved(const carom_world *world, const part_pair *pair) {
    if (pair->drift != MANIFOLD_SPENT || pair->gap > world->scale.touch) return false;
    const contact_point *solved = world->state.contacts.items[pair - world->state.pairs.items].points;
    return !(pair->flags & PAIR_SOLID) || pair->gap < solved->separation - world->scale.touch;
}

// The replay carries a ball round an arc with no loss. It would feed the rocking of anything else, which the solver
// follows better while the normal turns little.
static bool outruns_its_arc(const carom_world *world, const part_pair *pair, float closing) {
    const float reach = world->state.inverse_masses.items[pair->row_b].spare;
    if (closing <= world->scale.slop) return false;
    if (reach == 0 || pair->point_count > 1) return true;
    const piece curve = piece_of(world, part_at(world, pair->a));
    return closing > GENTLE_TURN * fabsf(arc_of(&curve).radius - part_at(world, pair->b)->thickness);
}

// A bouncy pair touches only in passing, so replaying its tumbles would cost much and mend little.
static bool outruns_its_normal(const step *now, const part_pair *pair) {
    const carom_world *world = now->world;
    if (!(pair->flags & PAIR_BOUNCY) && (tumbles(now, pair->row_a) || tumbles(now, pair->row_b))) return true;
    return (turns_briskly(now, pair->row_a) && row_is_dynamic(world, pair->row_b)) ||
           (turns_briskly(now, pair->row_b) && row_is_dynamic(world, pair->row_a));
}

// Whether the main solve cannot be trusted with a pair outside a crowd, whatever a sweep of its result would say.
static bool needs_rewinding(const step *now, const part_pair *pair, uint32_t flags, bool both_dynamic, float closing) {
    const carom_world *world = now->world;
    if ((flags & MOVER_ERRATIC) && both_dynamic) return true;
    if (!(flags & MOVER_BOUNCED) && has_landed_unsolved(world, pair)) return true;
    if (!(pair->flags & PAIR_SOLID)) return false;
    if ((pair->flags & PAIR_ARC) && outruns_its_arc(world, pair, closing)) return true;
    return outruns_its_normal(now, pair) &&
           !crm_are_welded(world, part_at(world, pair->a)->body, part_at(world, pair->b)->body);
}

// When a pair's own lone bounce came, or zero if it had none.
static float time_of_bounce(const step *now, const part_pair *pair) {
    uint32_t row = center_row_a(pair);
    if (!(flags_of_row(now, row) & MOVER_BOUNCED)) return 0;
    const bounce *played = bounce_of_row(now, row);
    return played->sides[0].part == pair->a && played->sides[1].part == pair->b ? played->time : 0;
}

// An erratic body's path is not the straight one, so it may have crossed a gap that the straight one does not.
static bool may_have_closed(const step *now, const part_pair *pair, uint32_t flags, float gap, float closing) {
    const body_row *motions = now->world->state.motions.items;
    body_row a = motions[pair->row_a];
    body_row b = motions[pair->row_b];
    if (flags & MOVER_ERRATIC) closing = ERRATIC_HEADROOM * (length(sub(b.linear, a.linear)) + (a.spare + b.spare));
    return closing > max_float(gap, pair->drift == MANIFOLD_SPENT ? 0 : now->world->scale.touch);
}

// Stands an erratic body half-way along its path, and returns how far its surface can have been from there.
static float halt_if_erratic(const step *now, uint32_t row, path_leg *leg) {
    const world_state *state = &now->world->state;
    if (!(state->movers.items[row].flags & MOVER_ERRATIC)) return 0;
    body_row motion = state->motions.items[row];
    *leg = (path_leg){.body = leg->body,
                      .duration = now->dt,
                      .position = scale(motion.linear, -0.5F),
                      .rotation = advance_rotation(state->poses.items[row].rotation, -motion.angular / 2)};
    return (ERRATIC_HEADROOM - 0.5F) * (length(motion.linear) + motion.spare);
}

// Whether a pair kept apart, wherever within reason its erratic bodies went.
static bool kept_out_of_reach(const step *now, const part_pair *pair) {
    const carom_world *world = now->world;
    path_leg a = crm_plain_leg(world, part_at(world, pair->a)->body, now->dt);
    path_leg b = crm_plain_leg(world, part_at(world, pair->b)->body, now->dt);
    float reach = halt_if_erratic(now, pair->row_a, &a);
    reach += halt_if_erratic(now, pair->row_b, &b) + world->scale.slop;
    body_pose pose_a = crm_leg_pose(world, &a, 0);
    body_pose pose_b = crm_leg_pose(world, &b, 0);
    manifold at_first;
    crm_collide_pair(world, pair, &pose_a, &pose_b, 2 * reach, &at_first);
    return at_first.gap > reach &&
           crm_sweep_parts(world, pair->a, &a, pair->b, &b, 0, now->dt, reach).outcome == SWEEP_CLEAR;
}

// A body that lies on a seamed surface meets the buried corners of its parts at no distance.
static bool may_meet_a_buried_corner(const part_pair *pair, uint32_t flags, bool both_dynamic) {
    if (!(pair->flags & PAIR_AWKWARD) || !(flags & MOVER_CONSTRAINED)) return false;
    return !both_dynamic || (pair->gap < 0 && pair->drift != MANIFOLD_SPENT);
}

// The replay would let it slip past too, and should hear of it only if it goes deeper.
static bool is_clipping(const carom_world *world, const part_pair *pair) {
    return pair->drift == CLIPPING && pair->gap <= world->scale.touch;
}

// A bounce must not wait until it has sunk in, so such a pair is swept to its surface first.
static bool may_bounce_at_a_seam(const step *now, const part_pair *pair, float closing) {
    return (pair->flags & PAIR_BOUNCY) && pair->gap > 0 && closing > now->world->scale.bounce_speed * now->dt;
}

// Whether what a sweep has hit is in the way, and does not only carry on the surface that the body slides over.
static bool has_hit_an_open_face(const step *now, const pair_sweep *hit) {
    const carom_world *world = now->world;
    const part_pair *pair = &world->state.pairs.items[hit->pair];
    const body_pose a = pose_of_part_at(now, pair->a, hit->result.time);
    const body_pose b = pose_of_part_at(now, pair->b, hit->result.time);
    manifold found;
    crm_collide_pair(world, pair, &a, &b, world->scale.slop, &found);
    const vec2 closing =
        sub(world->state.motions.items[pair->row_a].linear, world->state.motions.items[pair->row_b].linear);
    return found.count && !slips_past(pair, &found) &&
           dot(closing, found.normal) >
               max_float(world->scale.bounce_speed * now->dt, GRAZING_A_SEAM * length(closing));
}

typedef enum finding { INNOCENT, TO_REWIND, TO_SWEEP } finding;

// A sweep that hits a buried corner is to be made again with `deeper` as its target, if that is deeper.
static finding examine(const step *now, uint32_t index, float closing, pair_sweep *sweep, float *deeper) {
    const carom_world *world = now->world;
    const part_pair *pair = &world->state.pairs.items[index];
    uint32_t flags_a = world->state.movers.items[pair->row_a].flags;
    uint32_t flags_b = world->state.movers.items[pair->row_b].flags;
    uint32_t flags = flags_a | flags_b;
    bool both_dynamic = joins_dynamic_bodies(world, pair);
    bool solid = pair->flags & PAIR_SOLID;
    if ((flags & MOVER_LOST) || ((flags & MOVER_CROWDED) && solid && both_dynamic)) return INNOCENT;
    if (((flags & MOVER_BURIED) && both_dynamic) || (pair->drift == SWEPT_CLEAR && !(flags & MOVER_BOUNCED)))
        return INNOCENT;
    float gap = pair->flags & PAIR_STALE ? 0 : pair->gap;
    if (now->erratic.value && !may_have_closed(now, pair, flags, gap, closing)) return INNOCENT;
    bool is_plain = !(pair->flags & (PAIR_SOLID | PAIR_ARC | PAIR_AWKWARD)) && !(flags & MOVER_BOUNCED);
    if ((flags & MOVER_ERRATIC) && both_dynamic && is_plain && kept_out_of_reach(now, pair)) return INNOCENT;
    if (!(flags & MOVER_CROWDED) && needs_rewinding(now, pair, flags, both_dynamic, closing)) return TO_REWIND;

    float target = landing_target(pair, flags_a & MOVER_CROWDED, flags_b & MOVER_CROWDED, both_dynamic);
    if (both_dynamic && (flags & MOVER_CROWDED) && gap < target) return INNOCENT;
    const bool may_sink = solid || is_clipping(world, pair);
    *deeper = may_sink || may_meet_a_buried_corner(pair, flags, both_dynamic)
                  ? sinking_target(&world->scale, pair, gap, target)
                  : target;
    if (may_sink || !may_bounce_at_a_seam(now, pair, closing)) target = *deeper;
    if (closing <= gap - target || crm_stayed_above(now, index, both_dynamic, gap, target)) return INNOCENT;

    *sweep = (pair_sweep){.pair = index, .from = time_of_bounce(now, pair), .target = target};
    return TO_SWEEP;
}

static uint64_t impact_key(uint32_t pair, float time) { return (uint64_t)pair << 32 | bits_of_time(time); }

// An erratic body was not where its leg says, and so goes back to the start.
static uint64_t key_of_hit(const step *now, const pair_sweep *hit) {
    const part_pair *pair = &now->world->state.pairs.items[hit->pair];
    bool is_erratic = (flags_of_row(now, pair->row_a) | flags_of_row(now, pair->row_b)) & MOVER_ERRATIC;
    return impact_key(hit->pair, is_erratic ? 0 : hit->result.time);
}

static bool has_hit(const step *now, pair_sweep *sweep, float deeper) {
    if (sweep->result.outcome != SWEEP_CLEAR && deeper < sweep->target && !has_hit_an_open_face(now, sweep)) {
        sweep->target = deeper;
        crm_sweep_pairs(now, sweep, 1);
    }
    return sweep->result.outcome != SWEEP_CLEAR;
}

static void screen_pairs(step *now, void *context, uint32_t begin, uint32_t end) {
    while (begin < end) {
        pair_list list;
        pair_sweep sweeps[PAIRS_TO_A_LIST];
        float deeper[PAIRS_TO_A_LIST];
        uint64_t found[PAIRS_TO_A_LIST];
        uint32_t swept = 0;
        uint32_t count = 0;
        begin = list_suspects(now, begin, end, &list, NULL);
        for (uint32_t i = 0; i < list.count; i++) {
            prefetch_listed(now->world, &list, i);
            finding result = examine(now, list.indices[i], list.lengths[i], &sweeps[swept], &deeper[swept]);
            swept += result == TO_SWEEP;
            if (result == TO_REWIND) found[count++] = impact_key(list.indices[i], 0);
        }
        if (swept) crm_sweep_pairs(now, sweeps, swept);
        for (uint32_t i = 0; i < swept; i++)
            if (has_hit(now, &sweeps[i], deeper[i])) found[count++] = key_of_hit(now, &sweeps[i]);
        if (count) hand_in(context, found, count);
    }
}

// In the scratch's keys, which have room. Returns how many.
static uint32_t list_first_impacts(step *now) {
    const uint32_t pair_count = now->world->state.tally.awake_pairs;
    key_harvest harvest = {now, {0}, pair_count};
    crm_split_work((task_split){now, 0, pair_count, PAIRS_TO_A_TASK, screen_pairs, &harvest});
    return harvest.count.value;
}

void crm_find_first_impacts(step *now) {
    carom_world *world = now->world;
    key_array *keys = &now->scratch->keys;
    uint32_t pair_count = world->state.tally.awake_pairs;
    keys->count = 0;
    if (!now->unsettled.value || !secure(now, array_reserve(&world->memory, keys, pair_count))) return;
    uint32_t count = list_first_impacts(now);
    if (crm_foresee_landslide(now, keys->items, count)) count = list_first_impacts(now);
    if (!sort_keys(now, count)) return;
    for (uint32_t i = 0; i < count; i++)
        crm_book_impact(now, (uint32_t)(keys->items[i] >> 32), float_of_bits((uint32_t)keys->items[i]));
}
