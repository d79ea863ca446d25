// Pairs with a huge part or a half-plane. Each is cut down to a window by itself, in doubles, and then they are
// collided and admitted a vector at a time.
#include "physics/contacts/refresh_kernel.h"

#include "physics/contacts/admission_lanes.h"
#include "physics/contacts/contact_rules.h"
#include "physics/seams/seams.h"

// A vector of pairs whose huge parts have been cut down.
typedef struct window_stage {
    uint32_t indices[LANES];
    part_meeting meetings[LANES];
    uint32_t count;
    uint32_t doubtful_lanes; // those at a seam, or thin
} window_stage;

// Takes the next lane, unless the pair is plainly apart, which is then all there is to note.
static void open_window(const step *now, uint32_t index, float margin, window_stage *stage, contact_tally *tally) {
    const carom_world *world = now->world;
    const part_pair *pair = &world->state.pairs.items[index];
    const body_pose pose_a = pose_of_part(world, part_at(world, pair->a));
    const body_pose pose_b = pose_of_part(world, part_at(world, pair->b));
    part_meeting *meeting = &stage->meetings[stage->count];
    if (!crm_parts_meet(world, pair->a, &pose_a, pair->b, &pose_b, margin, meeting)) {
        const manifold apart = {.normal = {0, 1}, .gap = meeting->least_gap};
        crm_admit(now, index, &apart, meeting->about, NULL, tally);
        return;
    }
    stage->doubtful_lanes |= (uint32_t)(is_at_a_seam(world, pair) || is_thin_pair(world, pair)) << stage->count;
    stage->indices[stage->count++] = index;
}

// Any lanes beyond the count repeat the last.
static void correct_manifolds(const carom_world *world, const window_stage *stage, wide_manifold *found) {
    manifold contact = {.count = 0};
    for (uint32_t lane = 0; lane < LANES; lane++) {
        if (!(stage->doubtful_lanes >> min_index(lane, stage->count - 1) & 1)) continue;
        if (lane < stage->count) {
            read_lane(found, lane, &contact, sizeof contact);
            crm_correct_manifold(world, &world->state.pairs.items[stage->indices[lane]], &stage->meetings[lane],
                                 &contact);
        }
        write_lane(found, lane, &contact, sizeof contact);
    }
}

static void collide_windows(const step *now, pair_class kind, window_stage *stage, contact_tally *tally) {
    const carom_world *world = now->world;
    const uint32_t last = stage->count - 1;
    wide_pair pieces;
    wide_frame frame;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        const part_meeting *meeting = &stage->meetings[min_index(lane, last)];
        stage->indices[lane] = stage->indices[min_index(lane, last)];
        write_pair(&pieces, lane, &meeting->pieces);
        write_frame(&world->state, &world->state.pairs.items[stage->indices[lane]], meeting->about, lane, &frame);
    }
    wide_manifold found;
    KERNEL(crm_collide_lanes)(kind, &pieces, 1, &found);
    if (stage->doubtful_lanes) correct_manifolds(world, stage, &found);
    admit(now, stage->indices, stage->count, &found, &frame, (wide_vec2){wide_zero(), wide_zero()}, has_circle(kind),
          NULL, tally);
}

static void refresh(const step *now, pair_class kind, const pair_list *list, contact_tally *tally) {
    for (uint32_t next = 0; next < list->count;) {
        window_stage stage;
        stage.count = stage.doubtful_lanes = 0;
        for (; next < list->count && stage.count < LANES; next++)
            open_window(now, list->indices[next], list->lengths[next], &stage, tally);
        if (stage.count) collide_windows(now, kind, &stage, tally);
    }
}

const window_kernels KERNEL(crm_window_kernels) = {refresh};
