#include "physics/refresh.h"

#include "physics/contact_rules.h"
#include "physics/pairs.h"
#include "physics/shapes.h"

enum { PAIRS_TO_A_CALL = 32 };

// Pairs of one class that wait for a kernel.
typedef struct pair_queue {
    uint32_t count;
    uint32_t indices[PAIRS_TO_A_CALL];
    piece_pair pieces[PAIRS_TO_A_CALL];
} pair_queue;

// A frame near the pair, for those that are not awkward.
static dvec2 frame_of(const world_state *state, const part_pair *pair) {
    return state->poses.items[center_row_b(pair)].center;
}

FORCE_INLINE void place_side(const carom_world *world, uint32_t index, uint32_t row, dvec2 about,
                             placed_piece *placed) {
    const part *subject = part_at(world, index);
    if (row == STILL_ROW) {
        body_pose pose = pose_of(world, subject->body);
        *placed = place_piece(world, subject, &pose, about);
        return;
    }
    const body_pose *pose = &world->state.poses.items[row];
    vec2 arm = rotate(pose->rotation, sub(subject->center, pose->local_center));
    *placed = (placed_piece){piece_of(world, subject), {add(difference(pose->center, about), arm), pose->rotation}};
}

static void flush(const step *now, pair_class kind, pair_queue *queue, admission_tally *tally) {
    const world_state *state = &now->world->state;
    manifold manifolds[PAIRS_TO_A_CALL];
    PICK_KERNELS(crm_manifold_kernels, now->world->isa)->collide[kind](queue->pieces, queue->count, manifolds);
    for (uint32_t i = 0; i < queue->count; i++) {
        uint32_t index = queue->indices[i];
        part_pair *pair = &state->pairs.items[index];
        if (manifolds[i].count)
            crm_admit(now, index, &manifolds[i], frame_of(state, pair), NULL, tally);
        else
            take_gap(pair, &manifolds[i]);
    }
    queue->count = 0;
}

// One pair on its own, with all the rules.
static void update_singly(const step *now, uint32_t index, float margin, admission_tally *tally) {
    carom_world *world = now->world;
    part_pair *pair = &world->state.pairs.items[index];
    const part *a = part_at(world, pair->a);
    const part *b = part_at(world, pair->b);
    body_pose pose_a = pose_of(world, a->body);
    body_pose pose_b = pose_of(world, b->body);
    manifold found;
    dvec2 about = crm_collide_pair(world, pair, &pose_a, &pose_b, margin, &found);
    if (found.gap > world->scale.near && (pair->flags & (PAIR_ONE_WAY | PAIR_PRE_SOLVE))) found.count = 0;
    if (!found.count && found.gap > 0) pair->flags &= (uint16_t)~PAIR_PASSING;
    if (found.count && (pair->flags & PAIR_ONE_WAY) &&
        crm_passes_one_way(world, pair, pose_a.rotation, pose_b.rotation, &found))
        found.count = 0;
    if (!found.count || !(pair->flags & PAIR_PRE_SOLVE)) {
        crm_admit(now, index, &found, about, NULL, tally);
        return;
    }
    carom_mix mix = crm_mix_traits(world, a->traits, b->traits);
    if (!crm_pre_solve(world, pair, about, &found, &mix)) found.count = 0;
    crm_set_contact_material(world, pair, &mix, &world->state.contacts.items[index]);
    bool bouncy = mix.restitution > 0 || mix.kick_speed > 0;
    pair->flags = (uint16_t)(bouncy ? pair->flags | PAIR_BOUNCY : pair->flags & ~PAIR_BOUNCY);
    crm_admit(now, index, &found, about, &mix, tally);
}

void crm_refresh_contacts(const step *now, const uint32_t *indices, const float *margins, uint32_t count,
                          admission_tally *tally) {
    const carom_world *world = now->world;
    pair_queue queues[PAIR_OTHER];
    for (uint32_t kind = 0; kind < PAIR_OTHER; kind++) queues[kind].count = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = indices[i];
        float margin = margins[i];
        const part_pair *pair = &world->state.pairs.items[index];
        if (pair->pair_class == PAIR_OTHER || (pair->flags & (PAIR_AWKWARD | PAIR_ONE_WAY | PAIR_PRE_SOLVE))) {
            update_singly(now, index, margin, tally);
            continue;
        }
        pair_queue *queue = &queues[pair->pair_class];
        piece_pair *pieces = &queue->pieces[queue->count];
        dvec2 about = frame_of(&world->state, pair);
        place_side(world, pair->a, pair->row_a, about, &pieces->a);
        place_side(world, pair->b, pair->row_b, about, &pieces->b);
        pieces->margin = margin;
        pieces->tolerance = world->scale.touch;
        pieces->lobe = 0;
        PREFETCH(&world->state.contacts.items[index]);
        queue->indices[queue->count++] = index;
        if (queue->count == PAIRS_TO_A_CALL) flush(now, (pair_class)pair->pair_class, queue, tally);
    }
    for (uint32_t kind = 0; kind < PAIR_OTHER; kind++)
        if (queues[kind].count) flush(now, (pair_class)kind, &queues[kind], tally);
}
