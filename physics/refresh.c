// Pairs are sorted by class, so that each vector of them takes one path through the narrowphase. The few that no kernel
// takes are dealt with one by one.
#include "physics/contact_rules.h"
#include "physics/gaps.h"
#include "physics/one_way.h"
#include "physics/pairs.h"
#include "physics/refresh_kernel.h"
#include "physics/shapes.h"
#include "physics/tangles.h"

static void admit_pre_solved(const step *now, uint32_t index, manifold *found, dvec2 about, contact_tally *tally) {
    carom_world *world = now->world;
    part_pair *pair = &world->state.pairs.items[index];
    carom_mix mix = crm_mix_traits(world, part_at(world, pair->a)->traits, part_at(world, pair->b)->traits);
    if (!crm_pre_solve(world, pair, about, found, &mix)) found->count = 0;
    crm_set_contact_material(world, pair, &mix, &world->state.contacts.items[index]);
    bool bouncy = mix.restitution > 0 || mix.kick_speed > 0;
    pair->flags = (uint16_t)(bouncy ? pair->flags | PAIR_BOUNCY : pair->flags & ~PAIR_BOUNCY);
    crm_admit(now, index, found, about, &mix, tally);
}

// One pair on its own, with all the rules.
static void refresh_singly(const step *now, uint32_t index, float margin, contact_tally *tally) {
    carom_world *world = now->world;
    part_pair *pair = &world->state.pairs.items[index];
    body_pose pose_a = pose_of_part(world, part_at(world, pair->a));
    body_pose pose_b = pose_of_part(world, part_at(world, pair->b));
    manifold found;
    const pair_measure measure = crm_collide_pair(world, pair, &pose_a, &pose_b, margin, &found);
    const dvec2 about = measure.about;
    const bool is_far = found.gap > world->scale.near;
    if (is_far && (pair->flags & PAIR_PRE_SOLVE)) found.count = 0;
    if (is_far || (!found.count && found.gap > 0)) pair->flags &= (uint16_t)~PAIR_PASSING;
    if (is_tangled(pair)) crm_ease_tangle(world, pair, &found);
    const body_pose *const poses[2] = {&pose_a, &pose_b};
    if ((pair->flags & PAIR_ONE_WAY) && crm_passes_one_way(world, pair, poses, &found, measure.is_buried))
        found.count = 0;
    if (found.count && (pair->flags & PAIR_PRE_SOLVE))
        admit_pre_solved(now, index, &found, about, tally);
    else
        crm_admit(now, index, &found, about, NULL, tally);
    // The gap of an idle lobe bounds nothing: the piece need only turn for that lobe to be its nearest.
    if ((pair->flags & (PAIR_ARC | PAIR_SOLID)) == PAIR_ARC && part_at(world, pair->b)->kind != PIECE_CIRCLE)
        pair->flags |= PAIR_STALE;
}

FORCE_INLINE pair_class class_of(const carom_world *world, const part_pair *pair) {
    enum { RULED = PAIR_ONE_WAY | PAIR_PRE_SOLVE | PAIR_PASSING };
    if (!(pair->flags & (PAIR_AWKWARD | RULED))) return (pair_class)pair->pair_class;
    bool huge = (part_at(world, pair->a)->flags | part_at(world, pair->b)->flags) & PART_HUGE;
    return huge || (pair->flags & RULED) ? PAIR_OTHER : (pair_class)pair->pair_class;
}

void crm_refresh_contacts(const step *now, const uint32_t *indices, const float *margins, uint32_t count,
                          contact_tally *tally) {
    const carom_world *world = now->world;
    pair_list classes[PAIR_OTHER + 1];
    for (uint32_t kind = 0; kind <= PAIR_OTHER; kind++) classes[kind].count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const part_pair *pair = &world->state.pairs.items[indices[i]];
        if (is_uncached(&world->state.grid)) prefetch_pair(world, pair);
        pair_list *list = &classes[class_of(world, pair)];
        uint32_t place = list->count++;
        list->indices[place] = indices[i];
        list->lengths[place] = margins[i];
    }
    for (uint32_t kind = 0; kind < PAIR_OTHER; kind++)
        if (classes[kind].count)
            refresh_kernels_for(now, classes[kind].count)->refresh(now, (pair_class)kind, &classes[kind], tally);
    const pair_list *others = &classes[PAIR_OTHER];
    for (uint32_t i = 0; i < others->count; i++) refresh_singly(now, others->indices[i], others->lengths[i], tally);
}
