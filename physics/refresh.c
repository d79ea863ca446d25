// Pairs are sorted by class, so that each vector of them takes one path through the narrowphase. The few that no kernel
// takes are collided one by one. All are then admitted together.
#include "physics/refresh.h"

#include "physics/contact_rules.h"
#include "physics/pairs.h"
#include "physics/seams.h"
#include "physics/shapes.h"

#include <string.h>

// For so few pairs a vector costs more than it saves. Every build gives the same bits.
enum { TOO_FEW_FOR_A_VECTOR = 2 };

// The pairs of one class, as places in the caller's list.
typedef struct class_list {
    uint32_t count;
    uint8_t places[PAIRS_TO_A_REFRESH];
} class_list;

typedef struct refresh {
    const step *now;
    const uint32_t *indices;
    const float *margins;
    admission_tally *tally;
    admission_list pending;
} refresh;

static instruction_set isa_for(const carom_world *world, uint32_t count) {
    return count > TOO_FEW_FOR_A_VECTOR ? world->isa : ISA_SCALAR;
}

static void admit_pending(refresh *job) {
    PICK_KERNELS(crm_admission_kernels, isa_for(job->now->world, job->pending.count))
        ->admit(job->now, &job->pending, job->tally);
    job->pending.count = 0;
    job->pending.mix = NULL;
}

static contact_frame frame_about(const world_state *state, const part_pair *pair, dvec2 about) {
    dvec2 center_a = state->poses.items[center_row_a(pair)].center;
    return (contact_frame){difference(center_a, about),
                           difference(state->poses.items[center_row_b(pair)].center, center_a)};
}

// Sets all of a placed piece but its position, which it returns in world space.
FORCE_INLINE dvec2 orient_part(const carom_world *world, const part *subject, placed_piece *placed) {
    placed->piece = piece_of(world, subject);
    if (subject->row != STILL_ROW) {
        const body_pose *pose = &world->state.poses.items[subject->row];
        placed->at.rotation = pose->rotation;
        return pose_point(pose, subject->center);
    }
    body_pose pose = pose_of(world, subject->body);
    placed->at.rotation = pose.rotation;
    return pose_point(&pose, subject->center);
}

// Places a pair about the origin of a dynamic part, which it returns.
FORCE_INLINE dvec2 place_pair(const carom_world *world, const part_pair *pair, piece_pair *pieces) {
    dvec2 a = orient_part(world, part_at(world, pair->a), &pieces->a);
    dvec2 b = orient_part(world, part_at(world, pair->b), &pieces->b);
    dvec2 about = row_is_dynamic(world, pair->row_b) ? b : a;
    pieces->a.at.position = difference(a, about);
    pieces->b.at.position = difference(b, about);
    return about;
}

// Whether a part's origin is its body's centre of mass, as that of most bodies is.
FORCE_INLINE bool is_centred(const part *subject, const body_pose *pose) {
    return memcmp(&subject->center, &pose->local_center, sizeof subject->center) == 0;
}

// The same in a few steps, when both parts are dynamic and centred. False, with nothing done, for any other pair.
FORCE_INLINE bool place_centred_pair(const carom_world *world, const part_pair *pair, piece_pair *pieces,
                                     contact_frame *frame) {
    const part *a = part_at(world, pair->a);
    const part *b = part_at(world, pair->b);
    const body_pose *pose_a = &world->state.poses.items[pair->row_a];
    const body_pose *pose_b = &world->state.poses.items[pair->row_b];
    if (min_index(pair->row_a, pair->row_b) < world->state.tally.list_starts[LIST_DYNAMIC_AWAKE] ||
        !is_centred(a, pose_a) || !is_centred(b, pose_b))
        return false;
    vec2 position = difference(pose_a->center, pose_b->center);
    pieces->a = (placed_piece){piece_of(world, a), {position, pose_a->rotation}};
    pieces->b = (placed_piece){piece_of(world, b), {{0, 0}, pose_b->rotation}};
    *frame = (contact_frame){position, negate(position)};
    return true;
}

static void bury_seams(const carom_world *world, const part_pair *pair, const piece_pair *pieces, dvec2 about,
                       manifold *found) {
    part_meeting meeting;
    meeting.a = pair->a;
    meeting.b = pair->b;
    meeting.about = about;
    meeting.pieces = *pieces;
    crm_bury_seams(world, &meeting, found);
}

// Adds pairs of one class to the pending ones, among which there is room for them.
static void collide_together(refresh *job, pair_class kind, const uint8_t *places, uint32_t count) {
    const carom_world *world = job->now->world;
    uint32_t *indices = job->pending.indices + job->pending.count;
    contact_frame *frames = job->pending.frames + job->pending.count;
    manifold *manifolds = job->pending.manifolds + job->pending.count;
    piece_pair pieces[PAIRS_TO_AN_ADMISSION];
    dvec2 abouts[PAIRS_TO_AN_ADMISSION];
    uint8_t seamed[PAIRS_TO_AN_ADMISSION];
    uint32_t seamed_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = indices[i] = job->indices[places[i]];
        const part_pair *pair = &world->state.pairs.items[index];
        PREFETCH(&world->state.contacts.items[index]);
        PREFETCH(&world->state.contacts.items[index].ids);
        PREFETCH(&world->state.movers.items[pair->row_a].flags);
        PREFETCH(&world->state.movers.items[pair->row_b].flags);
        pieces[i].margin = job->margins[places[i]];
        pieces[i].tolerance = world->scale.touch;
        pieces[i].lobe = 0;
        if (!(pair->flags & PAIR_AWKWARD) && place_centred_pair(world, pair, &pieces[i], &frames[i])) continue;
        dvec2 about = place_pair(world, pair, &pieces[i]);
        frames[i] = frame_about(&world->state, pair, about);
        abouts[seamed_count] = about;
        seamed[seamed_count] = (uint8_t)i;
        seamed_count += (pair->flags & PAIR_AWKWARD) != 0;
    }
    PICK_KERNELS(crm_manifold_kernels, isa_for(world, count))->collide[kind](pieces, count, manifolds);
    for (uint32_t k = 0; k < seamed_count; k++) {
        uint32_t i = seamed[k];
        if (manifolds[i].count)
            bury_seams(world, &world->state.pairs.items[indices[i]], &pieces[i], abouts[k], &manifolds[i]);
    }
    job->pending.count += count;
}

// Asks the game about the one pending pair.
static void pre_solve(refresh *job, dvec2 about, carom_mix *mix) {
    carom_world *world = job->now->world;
    uint32_t index = job->pending.indices[0];
    part_pair *pair = &world->state.pairs.items[index];
    *mix = crm_mix_traits(world, part_at(world, pair->a)->traits, part_at(world, pair->b)->traits);
    if (!crm_pre_solve(world, pair, about, job->pending.manifolds, mix)) job->pending.manifolds[0].count = 0;
    crm_set_contact_material(world, pair, mix, &world->state.contacts.items[index]);
    bool bouncy = mix->restitution > 0 || mix->kick_speed > 0;
    pair->flags = (uint16_t)(bouncy ? pair->flags | PAIR_BOUNCY : pair->flags & ~PAIR_BOUNCY);
    job->pending.mix = mix;
}

// One pair on its own, with all the rules.
static void refresh_singly(refresh *job, uint32_t place) {
    carom_world *world = job->now->world;
    part_pair *pair = &world->state.pairs.items[job->indices[place]];
    bool at_once = pair->flags & (PAIR_PRE_SOLVE | PAIR_ARC);
    if (at_once || job->pending.count == PAIRS_TO_AN_ADMISSION) admit_pending(job);
    uint32_t slot = job->pending.count++;
    manifold *found = &job->pending.manifolds[slot];
    body_pose pose_a = pose_of(world, part_at(world, pair->a)->body);
    body_pose pose_b = pose_of(world, part_at(world, pair->b)->body);
    dvec2 about = crm_collide_pair(world, pair, &pose_a, &pose_b, job->margins[place], found);
    job->pending.indices[slot] = job->indices[place];
    job->pending.frames[slot] = frame_about(&world->state, pair, about);
    if (found->gap > world->scale.near && (pair->flags & (PAIR_ONE_WAY | PAIR_PRE_SOLVE))) found->count = 0;
    if (!found->count && found->gap > 0) pair->flags &= (uint16_t)~PAIR_PASSING;
    if (found->count && (pair->flags & PAIR_ONE_WAY) &&
        crm_passes_one_way(world, pair, pose_a.rotation, pose_b.rotation, found))
        found->count = 0;
    if (!at_once) return;

    carom_mix mix;
    if (found->count && (pair->flags & PAIR_PRE_SOLVE)) pre_solve(job, about, &mix);
    admit_pending(job);
    // The gap of an empty lobe bounds nothing: the piece need only turn for that lobe to be its nearest.
    if (!found->count && (pair->flags & PAIR_ARC) && part_at(world, pair->b)->kind != PIECE_CIRCLE)
        pair->flags |= PAIR_STALE;
}

FORCE_INLINE pair_class class_of(const carom_world *world, const part_pair *pair) {
    if (!(pair->flags & (PAIR_AWKWARD | PAIR_ONE_WAY | PAIR_PRE_SOLVE))) return (pair_class)pair->pair_class;
    bool huge = (part_at(world, pair->a)->flags | part_at(world, pair->b)->flags) & PART_HUGE;
    return huge || (pair->flags & (PAIR_ONE_WAY | PAIR_PRE_SOLVE)) ? PAIR_OTHER : (pair_class)pair->pair_class;
}

static void refresh_class(refresh *job, pair_class kind, const class_list *list) {
    for (uint32_t done = 0; done < list->count;) {
        uint32_t count = min_index(list->count - done, PAIRS_TO_AN_ADMISSION);
        if (job->pending.count + count > PAIRS_TO_AN_ADMISSION) admit_pending(job);
        collide_together(job, kind, list->places + done, count);
        done += count;
    }
}

void crm_refresh_contacts(const step *now, const uint32_t *indices, const float *margins, uint32_t count,
                          admission_tally *tally) {
    const carom_world *world = now->world;
    class_list classes[PAIR_OTHER + 1];
    for (uint32_t kind = 0; kind <= PAIR_OTHER; kind++) classes[kind].count = 0;
    for (uint32_t place = 0; place < count; place++) {
        const part_pair *pair = &world->state.pairs.items[indices[place]];
        PREFETCH(&part_at(world, pair->a)->center);
        PREFETCH(&part_at(world, pair->b)->center);
        PREFETCH(&world->state.poses.items[pair->row_a].rotation);
        PREFETCH(&world->state.poses.items[pair->row_b].rotation);
        class_list *list = &classes[class_of(world, pair)];
        list->places[list->count++] = (uint8_t)place;
    }
    refresh job;
    job.now = now;
    job.indices = indices;
    job.margins = margins;
    job.tally = tally;
    job.pending.count = 0;
    job.pending.mix = NULL;
    for (uint32_t kind = 0; kind < PAIR_OTHER; kind++) refresh_class(&job, (pair_class)kind, &classes[kind]);
    for (uint32_t i = 0; i < classes[PAIR_OTHER].count; i++) refresh_singly(&job, classes[PAIR_OTHER].places[i]);
    admit_pending(&job);
}
