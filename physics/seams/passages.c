#include "physics/seams/passages.h"

#include "physics/motion/tangles.h"
#include "physics/seams/seams.h"

enum { GATED = PAIR_VETOED | PAIR_ONE_WAY | PAIR_PRE_SOLVE };

// So that a game does not allocate at its first.
enum { AHEAD_OF_NEED = 64 };

void crm_note_passages(step *now) {
    carom_world *world = now->world;
    world_state *state = &world->state;
    if (!state->tally.has_gates || !secure(now, crm_map_reserve(&state->passages, &world->memory, AHEAD_OF_NEED)))
        return;
    for (uint32_t i = 0; i < state->tally.awake_pairs; i++) {
        const part_pair *pair = &state->pairs.items[i];
        if (!(pair->flags & GATED) || (pair->flags & PAIR_SECOND_LOBE)) continue;
        if (!is_let_through(pair))
            forget_passage(world, pair);
        else if (is_at_a_seam(world, pair) &&
                 secure(now, crm_map_reserve(&state->passages, &world->memory, state->passages.count + 1)))
            map_set(&state->passages, pair_key(pair->a, pair->b, false),
                    pair->flags & PAIR_VETOED ? PASSAGE_BY_VETO : PASSAGE_BY_CONTACT);
    }
}
