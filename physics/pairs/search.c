// Finding pairs, once a step, after the solve. Each awake part's box is made to hold the path that it has just taken,
// so the same pairs serve this step's impacts and the next step's contacts. Boxes have room to spare, and while few
// parts outgrow theirs only those are looked at (see moves.c); otherwise the grid is rebuilt and searched whole. Where
// room runs out too soon, a spell of snug boxes follows, with a rebuild at every step.
#include "physics/harvest.h"
#include "physics/pairs/boxes.h"
#include "physics/pairs/pairing.h"

enum { PROXIES_TO_A_TASK = 1024, MOVES_TO_A_TASK = 64 };

// Steps: that roomy boxes must last to be worth their rebuild in any case, and that snug ones are used for before room
// is tried again.
enum { RIPE_AGE = 4, SNUG_SPELL = 24 };

static const box_kernels *kernels_of(const step *now) { return PICK_KERNELS(crm_box_kernels, isa_for_bodies(now)); }

static void find_outgrown(step *now, void *context, uint32_t begin, uint32_t end) {
    uint64_t found[PROXIES_TO_A_CALL];
    for (; begin < end && !has_overflowed(context); begin += PROXIES_TO_A_CALL) {
        uint32_t count = kernels_of(now)->find_outgrown(now, begin, min_index(begin + PROXIES_TO_A_CALL, end), found);
        if (count) hand_in(context, found, count);
    }
}

static void renew_boxes(step *now, void *context, uint32_t begin, uint32_t end) {
    aabb *earlier = context;
    aabb *boxes = now->world->state.grid.boxes.items;
    if (earlier) memcpy(earlier + begin, boxes + begin, (end - begin) * sizeof *boxes);
    kernels_of(now)->renew(now, begin, end, now->world->state.tally.snug_steps ? BOXES_SNUG : BOXES_ROOMY,
                           boxes + begin);
}

void crm_renew_boxes(step *now, aabb *earlier) {
    crm_split_work((task_split){now, 0, now->world->state.grid.count, PROXIES_TO_A_TASK, renew_boxes, earlier});
}

static void plan_moves(step *now, void *context, uint32_t begin, uint32_t end) {
    (void)context;
    const moving_grid *grid = &now->world->state.grid;
    for (uint32_t i = begin; i < end; i++) {
        uint32_t proxy = (uint32_t)now->scratch->keys.items[i];
        box_move *move = &now->scratch->moves.items[i];
        move->from = grid->boxes.items[proxy];
        move->part = grid->labels.items[proxy].id;
        move->proxy = proxy;
        crm_box_kernels_scalar.renew(now, proxy, proxy + 1, BOXES_ROOMY, &move->to);
    }
}

// Fills the scratch's `moves`. False if there would be too many.
static bool list_moves(step *now) {
    carom_world *world = now->world;
    const world_state *state = &world->state;
    step_scratch *scratch = now->scratch;
    key_harvest harvest = {
        now, {0}, min_index(singles_left(state, MOVED_PART_COST), crm_grid_moves_left(&state->grid))};
    scratch->keys.count = scratch->moves.count = 0;
    if (!pairs_are_complete(state) || !secure(now, array_reserve(&world->memory, &scratch->keys, harvest.capacity)))
        return false;
    crm_split_work((task_split){now, 0, state->grid.count, PROXIES_TO_A_TASK, find_outgrown, &harvest});
    uint32_t count = harvest.count.value;
    if (count > harvest.capacity || !sort_keys(now, count) ||
        !secure(now, array_reserve(&world->memory, &scratch->moves, count)))
        return false;
    crm_split_work((task_split){now, 0, count, MOVES_TO_A_TASK, plan_moves, NULL});
    scratch->moves.count = count;
    return true;
}

// Whether the rest of the step costs less than a rebuild. The costs are in pairs.
static bool is_light(const step *now) {
    enum { CONTACT_COST = 12, BOUNCE_COST = 40, PROXY_COST = 2 };
    const world_state *state = &now->world->state;
    return state->tally.awake_pairs + (uint64_t)CONTACT_COST * now->scratch->edges.count +
               (uint64_t)BOUNCE_COST * now->scratch->played.count <
           (uint64_t)PROXY_COST * state->grid.count;
}

// Room that does not last a step only makes more pairs. Room that lasts a few, in a light step, makes every few a
// hitch.
static bool is_room_wasted(const step *now) {
    uint32_t age = now->world->state.tally.box_age;
    return age == 0 || (age < RIPE_AGE && is_light(now));
}

void crm_find_pairs(step *now) {
    world_tally *tally = &now->world->state.tally;
    tally->last_step.work += now->world->state.grid.count;
    if (tally->snug_steps) {
        tally->snug_steps--;
    } else if (list_moves(now) && crm_move_boxes(now)) {
        tally->box_age = min_index(tally->box_age + 1, RIPE_AGE);
        return;
    } else if (is_room_wasted(now)) {
        tally->snug_steps = SNUG_SPELL;
    }
    tally->box_age = 0;
    aabb *earlier = crm_room_for_earlier_boxes(now);
    crm_renew_boxes(now, earlier);
    crm_pair_all_parts(now, earlier);
}
