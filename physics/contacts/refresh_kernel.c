// Places pairs, collides them and admits them, a vector at a time and with no copy of any one pair in between. Each
// stage runs over several vectors before the next, so that their waits for memory and for arithmetic overlap.
#include "physics/contacts/refresh_kernel.h"

#include "physics/contacts/admission_lanes.h"
#include "physics/contacts/contact_rules.h"
#include "physics/seams/seams.h"

enum { PAIRS_TO_A_STAGE = 32, VECTORS_TO_A_STAGE = PAIRS_TO_A_STAGE / LANES };

// One side of a vector of pairs.
typedef struct side_rows {
    const void *parts[LANES];
    const void *rotations[LANES]; // each followed by the local centre, unless the body is static
} side_rows;

// Where a vector of pairs was placed. A frame is about the centre of mass of b, or of a if b is not dynamic.
typedef struct placing {
    wide_frame frame;
    uint32_t far_lanes; // those with a long arm, which are about that body's part instead
    uint32_t seamed_lanes;
    uint32_t thin_lanes; // of those that are solid
} placing;

// Returns the body's centre of mass, or its origin if it is static.
FORCE_INLINE const dvec2 *find_side(const carom_world *world, uint32_t index, uint32_t row, uint32_t lane,
                                    side_rows *rows, wide_piece *pieces) {
    const part *subject = part_at(world, index);
    rows->parts[lane] = subject;
    if (pieces) {
        pieces->vertices[lane] = (const piece_vertex *)world->state.vertices.items + subject->first_vertex;
        pieces->counts[lane] = subject->vertex_count;
    }
    if (row == STILL_ROW) {
        const static_body *fixed = static_at(world, body_at(world, subject->body)->row);
        rows->rotations[lane] = &fixed->rotation;
        return &fixed->position;
    }
    const body_pose *pose = &world->state.poses.items[row];
    rows->rotations[lane] = &pose->rotation;
    return &pose->center;
}

// Returns where the part is far from `center`, which is its body's in the pair's frame.
FORCE_INLINE wide_mask place_side(const side_rows *rows, wide_mask moves, wide_vec2 center, wide longest_arm,
                                  wide_piece *pieces) {
    wide_row shape = wide_gather(rows->parts, offsetof(part, center));
    wide_row pose = wide_gather(rows->rotations, 0);
    wide_vec2 arm = {wide_sub(shape.x, wide_keep(moves, pose.z)), wide_sub(shape.y, wide_keep(moves, pose.w))};
    pieces->rotation = (wide_vec2){pose.x, pose.y};
    pieces->position = wide2_add(center, wide2_rotate(pieces->rotation, arm));
    pieces->radius = shape.z;
    return wide_greater(wide_max(wide_abs(arm.x), wide_abs(arm.y)), longest_arm);
}

FORCE_INLINE dvec2 origin_of(const carom_world *world, uint32_t index) {
    const body_pose pose = pose_of_part(world, part_at(world, index));
    return pose_point(&pose, part_at(world, index)->center);
}

FORCE_INLINE dvec2 frame_origin(const carom_world *world, const part_pair *pair, bool is_far) {
    bool about_b = row_is_dynamic(world, pair->row_b);
    if (is_far) return origin_of(world, about_b ? pair->b : pair->a);
    return world->state.poses.items[about_b ? pair->row_b : pair->row_a].center;
}

static void place_far_lanes(const carom_world *world, const uint32_t *indices, wide_pair *pieces, placing *where) {
    for (uint32_t lanes = where->far_lanes; lanes; lanes &= lanes - 1) {
        uint32_t lane = lowest_bit(lanes);
        const part_pair *pair = &world->state.pairs.items[indices[lane]];
        const dvec2 origin_a = origin_of(world, pair->a);
        const dvec2 origin_b = origin_of(world, pair->b);
        const dvec2 about = row_is_dynamic(world, pair->row_b) ? origin_b : origin_a;
        const vec2 a = difference(origin_a, about);
        const vec2 b = difference(origin_b, about);
        write_lane(&pieces->a.position, lane, &a, sizeof a);
        write_lane(&pieces->b.position, lane, &b, sizeof b);
        write_frame(&world->state, pair, about, lane, &where->frame);
    }
}

FORCE_INLINE wide_vec2 kept(wide_mask mask, wide_vec2 a) {
    return (wide_vec2){wide_keep(mask, a.x), wide_keep(mask, a.y)};
}

// The first `polygons` sides have vertices.
FORCE_INLINE void place_pairs(const carom_world *world, const uint32_t *indices, uint32_t polygons, wide_pair *pieces,
                              placing *where) {
    const world_state *state = &world->state;
    const void *pairs[LANES];
    side_rows a;
    side_rows b;
    wide_vec2 apart; // a's centre from b's
    UNROLL
    for (uint32_t lane = 0; lane < LANES; lane++) {
        const part_pair *pair = &state->pairs.items[indices[lane]];
        pairs[lane] = pair;
        CLAIM(&state->contacts.items[indices[lane]]);
        CLAIM(&state->contacts.items[indices[lane]].ids);
        const dvec2 *center_a = find_side(world, pair->a, pair->row_a, lane, &a, polygons > 0 ? &pieces->a : NULL);
        const dvec2 *center_b = find_side(world, pair->b, pair->row_b, lane, &b, polygons > 1 ? &pieces->b : NULL);
        vec2 rounded = difference(*center_a, *center_b);
        write_lane(&apart, lane, &rounded, sizeof rounded);
    }
    wide_row rows = wide_gather(pairs, 0);
    wide_mask a_moves = wide_less_bits(wide_splat_bits(STILL_ROW), rows.z);
    wide_mask b_moves = wide_less_bits(wide_splat_bits(STILL_ROW), rows.w);
    wide_vec2 center_a = kept(mask_not(is_before(rows.w, state, LIST_DYNAMIC_AWAKE)), apart);
    wide_vec2 center_b = wide2_sub(center_a, apart);
    wide longest_arm = wide_splat(LONGEST_ARM * world->scale.unit);
    wide_mask a_is_far = place_side(&a, a_moves, center_a, longest_arm, &pieces->a);
    wide_mask b_is_far = place_side(&b, b_moves, center_b, longest_arm, &pieces->b);
    where->frame =
        (wide_frame){kept(a_moves, center_a), kept(mask_and(a_moves, b_moves), wide2_sub(center_b, center_a))};
    where->far_lanes = mask_bits(mask_or(a_is_far, b_is_far));
    const wide_row tail = wide_gather(pairs, ROW_UP_TO(part_pair, flags));
    where->seamed_lanes = mask_bits(wide_has_bits(tail.w, pair_state(PAIR_AWKWARD, 0)));
    where->thin_lanes = mask_bits(mask_and(wide_has_bits(tail.w, pair_state(PAIR_SOLID, 0)),
                                           wide_less(tail.z, wide_splat(THIN * world->scale.unit))));
    if (where->far_lanes) place_far_lanes(world, indices, pieces, where);
}

// Outside a crowd, admission takes no manifold that is farther than near, whatever its normal.
static uint32_t lanes_to_bury(const carom_world *world, const uint32_t *indices, const placing *where,
                              const wide_manifold *found) {
    const uint32_t seamed = where->seamed_lanes & mask_bits(wide_has_bits(found->count, 1 | 2));
    uint32_t wanted = seamed & mask_bits(wide_less_equal(found->gap, wide_splat(world->scale.near)));
    for (uint32_t far = world->state.tally.has_crowds ? seamed & ~wanted : 0; far; far &= far - 1) {
        const part_pair *pair = &world->state.pairs.items[indices[lowest_bit(far)]];
        const mover *movers = world->state.movers.items;
        if ((movers[pair->row_a].flags | movers[pair->row_b].flags) & MOVER_CROWDED) wanted |= 1U << lowest_bit(far);
    }
    return wanted;
}

// Whether only one part of a lane's pair has seams, and the contact is on an open face of that.
FORCE_INLINE bool is_on_open_face(const carom_world *world, uint32_t index, const wide_pair *pieces, uint32_t lane,
                                  manifold contact) {
    const part *a = part_at(world, world->state.pairs.items[index].a);
    const part *b = part_at(world, world->state.pairs.items[index].b);
    const bool in_b = b->flags & PART_ABUTS;
    if (in_b && (a->flags & PART_ABUTS)) return false;
    transform at;
    read_lane(in_b ? &pieces->b : &pieces->a, lane, &at, sizeof at);
    if (in_b) contact.normal = negate(contact.normal);
    return crm_is_on_open_face(world, in_b ? b : a, at, &contact);
}

// Any lanes beyond `count` repeat the last. All are read before any is written, since a load that spans a recent store
// would stall.
static void bury_seams(const carom_world *world, const uint32_t *indices, uint32_t count, const wide_pair *pieces,
                       const placing *where, wide_manifold *found) {
    uint32_t wanted = lanes_to_bury(world, indices, where, found);
    manifold contacts[LANES];
    for (uint32_t lanes = wanted; lanes; lanes &= lanes - 1) {
        const uint32_t lane = lowest_bit(lanes);
        read_lane(found, lane, &contacts[lane], sizeof *contacts);
        if (is_on_open_face(world, indices[lane], pieces, lane, contacts[lane])) wanted ^= 1U << lane;
    }
    for (uint32_t lanes = wanted & first_lanes(count); lanes; lanes &= lanes - 1) {
        const uint32_t lane = lowest_bit(lanes);
        const part_pair *pair = &world->state.pairs.items[indices[lane]];
        part_meeting meeting;
        meeting.a = pair->a;
        meeting.b = pair->b;
        meeting.about = frame_origin(world, pair, where->far_lanes >> lane & 1);
        meeting.pieces =
            read_pair(pieces, lane, piece_of(world, part_at(world, pair->a)), piece_of(world, part_at(world, pair->b)));
        crm_bury_seams(world, &meeting, &contacts[lane]);
    }
    for (uint32_t lanes = wanted; lanes; lanes &= lanes - 1)
        write_lane(found, lowest_bit(lanes), &contacts[min_index(lowest_bit(lanes), count - 1)], sizeof *contacts);
}

static void keep_sides(const carom_world *world, const uint32_t *indices, uint32_t lanes, wide_manifold *found) {
    if (!lanes) return;
    const wide_row old = WIDE_GATHER(world->state.pairs.items, offsetof(part_pair, gap), indices);
    lanes &= mask_bits(wide_less(wide2_dot(found->normal, (wide_vec2){old.y, old.z}), wide_zero()));
    for (; lanes; lanes &= lanes - 1) {
        manifold contact;
        read_lane(found, lowest_bit(lanes), &contact, sizeof contact);
        if (crm_keep_side(world, &world->state.pairs.items[indices[lowest_bit(lanes)]], &contact))
            write_lane(found, lowest_bit(lanes), &contact, sizeof contact);
    }
}

// The vectors of a stage.
typedef struct pair_stage {
    wide_pair pieces[VECTORS_TO_A_STAGE];
    placing places[VECTORS_TO_A_STAGE];
    wide_manifold found[VECTORS_TO_A_STAGE];
} pair_stage;

// Takes the next pairs of a list from `first`, and returns how many. The last vector is filled up with the last pair.
static uint32_t collide_stage(const carom_world *world, pair_class kind, pair_list *list, uint32_t first,
                              pair_stage *stage) {
    const uint32_t count = min_index(list->count - first, PAIRS_TO_A_STAGE);
    uint32_t *indices = list->indices + first;
    float *margins = list->lengths + first;
    for (uint32_t spare = count; spare % LANES; spare++) {
        indices[spare] = indices[spare - 1];
        margins[spare] = margins[spare - 1];
    }
    uint32_t vectors = (count + LANES - 1) / LANES;
    for (size_t i = 0; i < vectors; i++) {
        if (kind == PAIR_CIRCLES)
            place_pairs(world, indices + i * LANES, 0, &stage->pieces[i], &stage->places[i]);
        else if (has_circle(kind))
            place_pairs(world, indices + i * LANES, 1, &stage->pieces[i], &stage->places[i]);
        else
            place_pairs(world, indices + i * LANES, 2, &stage->pieces[i], &stage->places[i]);
        stage->pieces[i].limits = (wide_limits){wide_load(margins + i * LANES), wide_splat(world->scale.touch)};
    }
    KERNEL(crm_collide_lanes)(kind, stage->pieces, vectors, stage->found);
    return count;
}

static void refresh(const step *now, pair_class kind, pair_list *list, contact_tally *tally) {
    for (uint32_t first = 0; first < list->count;) {
        pair_stage stage;
        const uint32_t end = first + collide_stage(now->world, kind, list, first, &stage);
        for (size_t i = 0; first < end; i++, first += LANES) {
            const uint32_t *indices = list->indices + first;
            const wide_vec2 bare_normal = stage.found[i].normal;
            if (stage.places[i].seamed_lanes)
                bury_seams(now->world, indices, end - first, &stage.pieces[i], &stage.places[i], &stage.found[i]);
            keep_sides(now->world, indices, stage.places[i].thin_lanes, &stage.found[i]);
            admit(now, indices, end - first, &stage.found[i], &stage.places[i].frame, bare_normal, has_circle(kind),
                  NULL, tally);
        }
    }
}

static void measure(const step *now, pair_class kind, pair_list *list) {
    for (uint32_t first = 0; first < list->count;) {
        pair_stage stage;
        const uint32_t end = first + collide_stage(now->world, kind, list, first, &stage);
        for (size_t i = 0; first < end; i++, first += LANES) {
            if (stage.places[i].seamed_lanes)
                bury_seams(now->world, list->indices + first, end - first, &stage.pieces[i], &stage.places[i],
                           &stage.found[i]);
            wide_store(list->lengths + first, least_separation(&stage.found[i]));
        }
    }
}

const refresh_kernels KERNEL(crm_refresh_kernels) = {refresh, measure};

#if LANES == 1
void crm_admit(const step *now, uint32_t index, const manifold *found, dvec2 about, const carom_mix *mix,
               contact_tally *tally) {
    const world_state *state = &now->world->state;
    wide_manifold lane;
    wide_frame frame;
    write_lane(&lane, 0, found, sizeof *found);
    write_frame(state, &state->pairs.items[index], about, 0, &frame);
    const vec2 axis = axis_from_contact(&state->pairs.items[index], found->normal);
    admit(now, &index, 1, &lane, &frame, (wide_vec2){axis.x, axis.y}, false, mix, tally);
}
#endif
