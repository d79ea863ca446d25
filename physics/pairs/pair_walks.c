#include "physics/pairs/pair_walks.h"

#include "physics/pairs/proxies.h"

// So few are searched for without a thought of the list.
enum { FEW_PARTS = 8 };

typedef struct pair_walk {
    const carom_world *world;
    uint32_t index;
    pair_visitor *visit;
    void *context;
} pair_walk;

static bool visit_neighbour(void *context, uint32_t other) {
    const pair_walk *walk = context;
    for (uint32_t lobe = 0; lobe < 2 && other != walk->index; lobe++) {
        uint32_t pair = pair_between(walk->world, walk->index, other, lobe);
        if (pair == NO_INDEX) break;
        bool may_have_second = walk->world->state.pairs.items[pair].flags & PAIR_ARC;
        walk->visit(walk->context, pair, other);
        if (!may_have_second) break;
    }
    return true;
}

void crm_visit_pairs_of(const carom_world *world, uint32_t index, pair_visitor *visit, void *context) {
    if (part_at(world, index)->place == PLACE_NOWHERE || !world->state.pairs.count) return;
    pair_walk walk = {world, index, visit, context};
    crm_query_partners(world, index, visit_neighbour, &walk);
}

void crm_visit_placed_pairs(const carom_world *world, pair_visitor *visit, void *context) {
    const placed_sensors *placed = &world->state.tally.placed;
    for (uint32_t i = 0; i < placed->count; i++) crm_visit_pairs_of(world, placed->parts[i], visit, context);
}

static bool set_has(const carom_world *world, part_set set, uint32_t index) {
    if (set.shape == NO_INDEX) return part_at(world, index)->body == set.body;
    return index - shape_at(world, set.shape)->first_part < shape_at(world, set.shape)->part_count;
}

// The list is read from its end, since a pair that is removed gives its place to a later one.
void crm_visit_pairs_in(const carom_world *world, part_set set, pair_visitor *visit, void *context) {
    if (!has_more_parts_than(world, set, FEW_PARTS + world->state.pairs.count / PAIRS_TO_A_SEARCH)) {
        FOR_EACH_PART_IN(world, set, index) crm_visit_pairs_of(world, index, visit, context);
        return;
    }
    for (uint32_t index = world->state.pairs.count; index-- > 0;) {
        const part_pair *pair = &world->state.pairs.items[index];
        if (set_has(world, set, pair->a))
            visit(context, index, pair->b);
        else if (set_has(world, set, pair->b))
            visit(context, index, pair->a);
    }
}
