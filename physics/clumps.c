// Bodies that were put inside one another by the dozen. Such a body is marked as buried, and until it is clear it keeps
// only a sample of its pairs with others like it, has no impacts with dynamic bodies, and gains little speed.
#include "physics/clumps.h"

#include "physics/impact_rules.h"
#include "physics/motion.h"

enum {
    // A pile has about four pairs to a part. Below this many nothing is looked at.
    SUSPICIOUS_PAIRS = 8,
    // Deep overlaps of one part that bury its body, and that keep it buried once its pairs have been thinned.
    BURYING_OVERLAPS = 8,
    LASTING_OVERLAPS = 2,
};

// Length units a second. Pushes add up along a chain of overlaps, and would burst a clump like a bomb.
#define EMERGING_SPEED 12.0F

static bool is_deep(const carom_world *world, const part_pair *pair) {
    return (pair->flags & PAIR_SOLID) && pair->gap < -max_float(DEEPEST_SHARE * pair->thickness, world->scale.near) &&
           row_is_dynamic(world, pair->row_a) && row_is_dynamic(world, pair->row_b);
}

static void count_deep_overlaps(const carom_world *world, uint64_t *by_proxy) {
    const world_state *state = &world->state;
    for (uint32_t proxy = 0; proxy < state->grid.count; proxy++) by_proxy[proxy] = 0;
    for (uint32_t index = 0; index < state->tally.awake_pairs; index++) {
        const part_pair *pair = &state->pairs.items[index];
        if (!is_deep(world, pair)) continue;
        const part *sides[] = {part_at(world, pair->a), part_at(world, pair->b)};
        for (size_t i = 0; i < 2; i++)
            if (sides[i]->place == PLACE_AWAKE) by_proxy[sides[i]->proxy]++;
    }
}

static bool is_buried(const carom_world *world, const mover *own, const uint64_t *by_proxy) {
    uint32_t enough = own->flags & MOVER_BURIED ? LASTING_OVERLAPS : BURYING_OVERLAPS;
    FOR_EACH_PART(world, own->body, index) {
        const part *subject = part_at(world, index);
        if (subject->place == PLACE_AWAKE && by_proxy[subject->proxy] >= enough) return true;
    }
    return false;
}

void crm_find_clumps(step *now) {
    carom_world *world = now->world;
    world_state *state = &world->state;
    world_tally *tally = &state->tally;
    key_array *counts = &now->scratch->keys;
    if (!tally->has_buried && !tally->crowd_capped && tally->awake_pairs <= SUSPICIOUS_PAIRS * state->grid.count)
        return;
    counts->count = 0;
    if (!secure(now, array_reserve(&world->memory, counts, state->grid.count))) return;
    count_deep_overlaps(world, counts->items);
    tally->has_buried = false;
    row_range rows = rows_of(world, LIST_DYNAMIC_AWAKE, LIST_DYNAMIC_AWAKE);
    for (mover *own = state->movers.items + rows.begin; own < state->movers.items + rows.end; own++) {
        bool buried = is_buried(world, own, counts->items);
        own->flags = (uint16_t)(buried ? own->flags | MOVER_BURIED : own->flags & ~MOVER_BURIED);
        if (buried) own->timer = 0;
        tally->has_buried |= buried;
    }
    tally->crowd_capped |= tally->has_buried;
}

void crm_calm_clumps(step *now) {
    carom_world *world = now->world;
    if (!world->state.tally.has_buried) return;
    row_range rows = rows_of(world, LIST_DYNAMIC_AWAKE, LIST_DYNAMIC_AWAKE);
    for (uint32_t row = rows.begin; row < rows.end; row++) {
        const mover *own = &world->state.movers.items[row];
        uint32_t solver_row = now->scratch->solver_row_of.items[row];
        if (!(own->flags & MOVER_BURIED) || solver_row == NO_INDEX) continue;
        vec2 acceleration = acceleration_of(world, row, settings_at(world, own->settings)).linear;
        vec2 unpushed = add_scaled(now->scratch->start_velocities.items[solver_row].linear, acceleration, now->dt);
        float most = max_float(length(unpushed), EMERGING_SPEED * world->scale.unit);
        vec2 *velocity = &world->state.velocities.items[row].linear;
        if (length(*velocity) > most) *velocity = scale(*velocity, most / length(*velocity));
    }
}
