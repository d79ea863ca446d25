// Pairs are sorted by class, so that each vector of them takes one path through the narrowphase. The few that no kernel
// takes are dealt with one by one.
#include "narrowphase/arc.h"
#include "physics/contacts/contact_rules.h"
#include "physics/contacts/gaps.h"
#include "physics/contacts/one_way.h"
#include "physics/contacts/refresh_kernel.h"
#include "physics/motion/tangles.h"
#include "physics/pairs/pairs.h"
#include "physics/shapes/shapes.h"

// More than floats lose of a distance from an arc, as a share of the lengths that it comes from.
#define ROUNDING_SHARE 1e-6F

enum { RULED = PAIR_ONE_WAY | PAIR_PRE_SOLVE | PAIR_PASSING };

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

static bool has_idle_lobe(const carom_world *world, const part_pair *pair) {
    return (pair->flags & (PAIR_ARC | PAIR_SOLID)) == PAIR_ARC && part_at(world, pair->b)->kind != PIECE_CIRCLE;
}

// From the arc to a circle round the other part, which holds for both lobes however that part turns.
static clearance clearance_from_arc(const carom_world *world, const part_pair *pair, const body_pose *const poses[2]) {
    const part *a = part_at(world, pair->a);
    const part *b = part_at(world, pair->b);
    const piece curve = piece_of(world, a);
    const arc core = arc_of(&curve);
    const vec2 spoke = difference(pose_point(poses[1], b->center), pose_point(poses[0], a->center));
    const clearance apart = arc_clearance(&core, unrotate(poses[0]->rotation, spoke));
    return (clearance){rotate(poses[0]->rotation, apart.normal), (1 - ROUNDING_SHARE) * apart.distance -
                                                                     ROUNDING_SHARE * core.radius -
                                                                     crm_part_extent(world, b)};
}

// One pair on its own, with all the rules.
static void refresh_singly(const step *now, uint32_t index, float margin, contact_tally *tally) {
    carom_world *world = now->world;
    part_pair *pair = &world->state.pairs.items[index];
    body_pose pose_a = pose_of_part(world, part_at(world, pair->a));
    body_pose pose_b = pose_of_part(world, part_at(world, pair->b));
    const body_pose *const poses[2] = {&pose_a, &pose_b};
    if (has_idle_lobe(world, pair) && !(pair->flags & PAIR_PASSING)) {
        const clearance apart = clearance_from_arc(world, pair, poses);
        if (apart.distance > margin + world->scale.near) {
            crm_admit(now, index, &(manifold){.normal = apart.normal, .gap = apart.distance}, pose_b.center, NULL,
                      tally);
            return;
        }
    }
    manifold found;
    const pair_measure measure = crm_collide_pair(world, pair, &pose_a, &pose_b, margin, &found);
    const dvec2 about = measure.about;
    const bool is_far = found.gap > world->scale.near;
    if (is_far && (pair->flags & PAIR_PRE_SOLVE)) found.count = 0;
    if (is_far || (!found.count && found.gap > 0)) pair->flags &= (uint16_t)~PAIR_PASSING;
    if (is_tangled(pair)) crm_ease_tangle(world, pair, &found);
    if ((pair->flags & PAIR_ONE_WAY) && crm_passes_one_way(world, pair, poses, &found, measure.is_buried))
        found.count = 0;
    if (found.count && (pair->flags & PAIR_PRE_SOLVE))
        admit_pre_solved(now, index, &found, about, tally);
    else
        crm_admit(now, index, &found, about, NULL, tally);
    // The gap of an idle lobe bounds nothing: the piece need only turn for that lobe to be its nearest.
    if (has_idle_lobe(world, pair)) pair->flags |= PAIR_STALE;
}

FORCE_INLINE pair_class class_of(const carom_world *world, const part_pair *pair) {
    if (!(pair->flags & (PAIR_AWKWARD | RULED))) return (pair_class)pair->pair_class;
    return pair->flags & RULED ? PAIR_OTHER : class_of_whole_parts(world, pair);
}

FORCE_INLINE void add_to_list(pair_list *list, uint32_t index, float margin) {
    list->indices[list->count] = index;
    list->lengths[list->count++] = margin;
}

// The lists of the other classes are done with, and serve again.
static void refresh_others(const step *now, pair_list classes[PAIR_OTHER + 1], contact_tally *tally) {
    const pair_list *others = &classes[PAIR_OTHER];
    for (uint32_t kind = 0; kind < PAIR_OTHER; kind++) classes[kind].count = 0;
    for (uint32_t i = 0; i < others->count; i++) {
        const part_pair *pair = &now->world->state.pairs.items[others->indices[i]];
        const pair_class kind = pair->flags & RULED ? PAIR_OTHER : class_in_window(now->world, pair);
        if (kind == PAIR_OTHER)
            refresh_singly(now, others->indices[i], others->lengths[i], tally);
        else
            add_to_list(&classes[kind], others->indices[i], others->lengths[i]);
    }
    for (uint32_t kind = 0; kind < PAIR_OTHER; kind++)
        if (classes[kind].count)
            window_kernels_for(now, classes[kind].count)->refresh(now, (pair_class)kind, &classes[kind], tally);
}

void crm_refresh_contacts(const step *now, const uint32_t *indices, const float *margins, uint32_t count,
                          contact_tally *tally) {
    const carom_world *world = now->world;
    pair_list classes[PAIR_OTHER + 1];
    for (uint32_t kind = 0; kind <= PAIR_OTHER; kind++) classes[kind].count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const part_pair *pair = &world->state.pairs.items[indices[i]];
        if (is_uncached(&world->state.grid)) prefetch_pair(world, pair);
        add_to_list(&classes[class_of(world, pair)], indices[i], margins[i]);
    }
    for (uint32_t kind = 0; kind < PAIR_OTHER; kind++)
        if (classes[kind].count)
            refresh_kernels_for(now, classes[kind].count)->refresh(now, (pair_class)kind, &classes[kind], tally);
    if (classes[PAIR_OTHER].count) refresh_others(now, classes, tally);
}
