// A step must write its working memory before it reads it, or results would depend on the world's past and on the
// width of its vectors.
#pragma once
#include "physics/step.h"
#include "tests/support/random.h"

static inline void scribble_on(void *items, size_t size, random_source *random) {
    for (float *word = items; size >= sizeof *word; size -= sizeof *word) *word++ = random_between(random, -2, 2);
}

// Fills the solver's batches and rows, and the rows past the last body's, with numbers that could pass for real ones.
static inline void scribble_on_spare_memory(carom_world *world, uint64_t seed) {
    random_source random = {seed};
    step_scratch *scratch = world->scratch;
#define SCRIBBLE_ON(name)                                                                                              \
    scribble_on(scratch->name.items, scratch->name.capacity * sizeof *scratch->name.items, &random)
    SCRIBBLE_ON(batches);
    SCRIBBLE_ON(start_velocities);
    SCRIBBLE_ON(velocities);
    SCRIBBLE_ON(motions);
    SCRIBBLE_ON(inverse_masses);
    SCRIBBLE_ON(gains);
    SCRIBBLE_ON(decays);
    SCRIBBLE_ON(unconstrained);
    SCRIBBLE_ON(splits);
#undef SCRIBBLE_ON
    world_state *state = &world->state;
#define SCRIBBLE_PAST(type, name)                                                                                      \
    scribble_on(state->name.items + state->name.count, (state->name.capacity - state->name.count) * sizeof(type),      \
                &random);
    STATE_MOVER_ARRAYS(SCRIBBLE_PAST)
#undef SCRIBBLE_PAST
}
