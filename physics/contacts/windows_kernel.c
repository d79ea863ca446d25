// Pairs with a huge part or a half-plane. Each is cut down to a window by itself, in doubles, and then they are
// collided a vector at a time.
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

// Takes the next lane, unless the pair is plainly apart. That lane's meeting then tells by how much.
static bool open_window(const carom_world *world, uint32_t index, float margin, window_stage *stage) {
    const part_pair *pair = &world->state.pairs.items[index];
    const body_pose pose_a = pose_of_part(world, part_at(world, pair->a));
    const body_pose pose_b = pose_of_part(world, part_at(world, pair->b));
    if (!crm_parts_meet(world, pair->a, &pose_a, pair->b, &pose_b, margin, &stage->meetings[stage->count]))
        return false;
    stage->doubtful_lanes |= (uint32_t)(is_at_a_seam(world, pair) || is_thin_pair(world, pair)) << stage->count;
    stage->indices[stage->count++] = index;
    return true;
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

static void collide_windows(const carom_world *world, pair_class kind, const window_stage *stage,
                            wide_manifold *found) {
    wide_pair pieces;
    for (uint32_t lane = 0; lane < LANES; lane++)
        write_pair(&pieces, lane, &stage->meetings[min_index(lane, stage->count - 1)].pieces);
    KERNEL(crm_collide_lanes)(kind, &pieces, 1, found);
    if (stage->doubtful_lanes) correct_manifolds(world, stage, found);
}

static void admit_windows(const step *now, pair_class kind, window_stage *stage, contact_tally *tally) {
    const world_state *state = &now->world->state;
    wide_frame frame;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        const uint32_t own = min_index(lane, stage->count - 1);
        stage->indices[lane] = stage->indices[own];
        write_frame(state, &state->pairs.items[stage->indices[own]], stage->meetings[own].about, lane, &frame);
    }
    wide_manifold found;
    collide_windows(now->world, kind, stage, &found);
    admit(now, stage->indices, stage->count, &found, &frame, (wide_vec2){wide_zero(), wide_zero()}, has_circle(kind),
          NULL, tally);
}

static void refresh(const step *now, pair_class kind, pair_list *list, contact_tally *tally) {
    for (uint32_t next = 0; next < list->count;) {
        window_stage stage;
        stage.count = stage.doubtful_lanes = 0;
        for (; next < list->count && stage.count < LANES; next++) {
            if (open_window(now->world, list->indices[next], list->lengths[next], &stage)) continue;
            const part_meeting *missed = &stage.meetings[stage.count];
            const manifold apart = {.normal = {0, 1}, .gap = missed->least_gap};
            crm_admit(now, list->indices[next], &apart, missed->about, NULL, tally);
        }
        if (stage.count) admit_windows(now, kind, &stage, tally);
    }
}

static void measure(const step *now, pair_class kind, pair_list *list) {
    for (uint32_t next = 0; next < list->count;) {
        window_stage stage;
        uint32_t places[LANES] = {0};
        stage.count = stage.doubtful_lanes = 0;
        for (; next < list->count && stage.count < LANES; next++) {
            places[stage.count] = next;
            open_window(now->world, list->indices[next], list->lengths[next], &stage);
            list->lengths[next] = FLT_MAX;
        }
        const uint32_t count = min_index(stage.count, LANES);
        if (!count) return;
        wide_manifold found;
        float separations[LANES];
        collide_windows(now->world, kind, &stage, &found);
        wide_store(separations, least_separation(&found));
        for (uint32_t lane = 0; lane < count; lane++) list->lengths[places[lane]] = separations[lane];
    }
}

const refresh_kernels KERNEL(crm_window_kernels) = {refresh, measure};
