#include "physics/bounces/bounces.h"

#include "physics/bounces/bounce_kernel.h"
#include "physics/contacts/gaps.h"
#include "physics/events/events.h"
#include "physics/pairs/pairs.h"

enum { MOST_LEGS_OF_A_BOUNCE = 4, BOUNCES_TO_A_TASK = BODIES_TO_A_CALL / 2 };

// First a bounce, and later the movers that it names.
FORCE_INLINE void claim_coming_bounces(const step_scratch *scratch, const mover *movers, uint32_t at, uint32_t limit) {
    enum { MOVERS_AHEAD = 8, BOUNCES_AHEAD = 16 };
    if (at + BOUNCES_AHEAD >= limit) return;
    const bounce *coming = &scratch->bounces.items[place_of_bounce(scratch->keys.items[at + BOUNCES_AHEAD])];
    CLAIM(&coming->sides[0].row);
    CLAIM(&coming->sides[1].row);
    CLAIM(&coming->sides[1].first_leg);
    coming = &scratch->bounces.items[place_of_bounce(scratch->keys.items[at + MOVERS_AHEAD])];
    CLAIM(&movers[coming->sides[0].row]);
    CLAIM(&movers[coming->sides[1].row]);
}

// A body with two bounces takes the earlier, and the replay sorts out the rest.
static void choose_bounces(step *now, uint32_t count) {
    step_scratch *scratch = now->scratch;
    world_state *state = &now->world->state;
    mover *movers = state->movers.items;
    const uint32_t limit = prefetch_limit(now->world, count);
    for (uint32_t i = 0; i < count; i++) {
        claim_coming_bounces(scratch, movers, i, limit);
        uint32_t place = place_of_bounce(scratch->keys.items[i]);
        bounce_side *sides = scratch->bounces.items[place].sides;
        if ((movers[sides[0].row].flags | movers[sides[1].row].flags) & MOVER_BOUNCED) continue;
        array_push(&scratch->played, place);
        for (bounce_side *side = sides; side < sides + 2; side++) {
            uint32_t moves = side->row != STILL_ROW;
            movers[side->row].flags |= (uint16_t)(moves * MOVER_BOUNCED);
            side->first_leg = state->legs.count;
            state->legs.count += 2 * moves;
        }
    }
}

// Gives a pair that has bounced for the last time a gap which its new motions cannot close, so that the replay passes
// it over. The next step takes those motions off again, which leaves no more than how far it has parted along its
// normal.
static void excuse_pair(const step *now, const bounce *played) {
    if (!played->is_final) return;
    const world_state *state = &now->world->state;
    part_pair *pair = &state->pairs.items[played->pair];
    const bounce_side *sides = played->sides;
    const float touch = now->world->scale.touch;
    if (pair->drift == MANIFOLD_SPENT && pair->gap < -touch) return; // it bounced from within, as its gap says
    body_row a = state->motions.items[pair->row_a];
    body_row b = state->motions.items[pair->row_b];
    vec2 closing = sub(a.linear, b.linear);
    vec2 parting =
        add(sub(sides[1].parting.linear, sides[0].parting.linear), sub(sides[1].last.linear, sides[0].last.linear));
    float parted = pair->gap > 0 ? dot(parting, played->normal) * (now->dt - played->time) / 2 : 0;
    pair->axis = axis_from_contact(pair, played->normal);
    if (pair->drift == CIRCLED) pair->drift = 0;   // so that the swings come off too
    if (parted > 4 * touch) pair->drift = PARTING; // one that is nearer may yet be admitted as touching
    pair->gap =
        pair->flags & PAIR_AWKWARD ? length(closing) : max_float(dot(closing, played->normal) + parted - touch, 0);
    pair->gap += a.spare + b.spare + touch;
}

static void prefetch_bounce(const world_state *state, const bounce *coming) {
    PREFETCH(&state->pairs.items[coming->pair].gap);
    for (size_t i = 0; i < 2; i++) {
        prefetch_mover(state, coming->sides[i].row);
        PREFETCH(&state->motions.items[coming->sides[i].row]);
        PREFETCH(&state->details.items[coming->sides[i].row].body);
    }
}

static void play_bounces(step *now, void *context, uint32_t begin, uint32_t end) {
    (void)context;
    const step_scratch *scratch = now->scratch;
    for (; begin < end; begin += BOUNCES_TO_A_TASK) {
        bent_path paths[BODIES_TO_A_CALL];
        path_change changes[BODIES_TO_A_CALL];
        uint32_t count = 0;
        uint32_t stop = min_index(begin + BOUNCES_TO_A_TASK, end);
        for (uint32_t i = begin; i < stop; i++) {
            const bounce *played = &scratch->bounces.items[scratch->played.items[i]];
            if (i + PAIRS_AHEAD < end)
                prefetch_bounce(&now->world->state, &scratch->bounces.items[scratch->played.items[i + PAIRS_AHEAD]]);
            for (const bounce_side *side = played->sides; side < played->sides + 2; side++) {
                if (side->row == STILL_ROW) continue;
                paths[count++] = (bent_path){side, played->time};
                now->world->state.details.items[side->row].first_leg = side->first_leg;
                scratch->actor_of.items[side->row] = scratch->played.items[i];
            }
        }
        bounce_kernels_for(now, count)->bend(now, paths, changes, count);
        crm_change_paths(now, changes, count);
        for (uint32_t i = begin; i < stop; i++) excuse_pair(now, &scratch->bounces.items[scratch->played.items[i]]);
    }
}

void crm_play_lone_bounces(step *now) {
    carom_world *world = now->world;
    step_scratch *scratch = now->scratch;
    scratch->played.count = world->state.legs.count = 0;
    if (!now->loose_bounce.value) return;
    uint32_t count = crm_plan_bounces(now);
    if (!secure(now, array_reserve(&world->memory, &scratch->played, count) &&
                         array_reserve(&world->memory, &world->state.legs, MOST_LEGS_OF_A_BOUNCE * count)))
        return;
    choose_bounces(now, count);
    crm_split_work((task_split){now, 0, scratch->played.count, BOUNCES_TO_A_TASK, play_bounces, NULL});
    world->state.tally.last_step.impacts += (int32_t)scratch->played.count;
    world->state.tally.last_step.work += scratch->played.count;
}

void crm_report_bounce(step *now, bounce *played) {
    carom_world *world = now->world;
    if (!played->reports) return;
    played->reports = false;
    uint32_t a = played->sides[0].part;
    uint32_t b = played->sides[1].part;
    uint32_t pair = pair_between(world, a, b, false);
    if (pair == NO_INDEX) return; // the search has thinned out a crowd
    secure(now, crm_begin_touch(world, pair, played->point, played->normal));
    if (world->state.pairs.items[pair].flags & PAIR_REPORTS_HITS)
        secure(now, crm_report_hit(
                        world, (part_hit){a, b, played->point, played->normal, played->speed, played->impulse, true},
                        event_moment(world)));
}

void crm_report_bounces(step *now) {
    const step_scratch *scratch = now->scratch;
    if (!now->world->state.tally.makes_events) return;
    for (uint32_t i = 0; i < scratch->played.count; i++)
        crm_report_bounce(now, &scratch->bounces.items[scratch->played.items[i]]);
}
