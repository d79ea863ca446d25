#include "physics/bodies/shown_motions.h"

#include "physics/motion/motion.h"
#include "physics/split_steps.h"

// A body's hint is the low bits of its place, and is out of date unless the entry there names it.
static shown_motion *find_shown_motion(const carom_world *world, uint32_t body) {
    const world_state *state = &world->state;
    for (uint32_t i = body_at(world, body)->shown_hint; i < state->shown_motions.count; i += UINT16_MAX + 1)
        if (state->shown_motions.items[i].body == body) return &state->shown_motions.items[i];
    return NULL;
}

static shown_motion last_motion_of(const carom_world *world, uint32_t body) {
    const body_row motion = crm_whole_motion(world, body);
    return (shown_motion){body, pose_of(world, body).local_center, motion.linear, motion.angular};
}

bool crm_reserve_shown_motions(carom_world *world, uint32_t total) {
    return array_reserve_tight(&world->memory, &world->state.shown_motions, total);
}

void crm_keep_shown_motion(carom_world *world, uint32_t body) {
    world_state *state = &world->state;
    // A body that a step disables is lost, and is shown where it is left.
    if (!state->tally.interpolating || world->busy || is_still(crm_whole_motion(world, body))) return;
    // Only an advance that ran out of memory leaves too little room.
    if (find_shown_motion(world, body) || state->shown_motions.count == state->shown_motions.capacity) return;
    edit_body(world, body)->shown_hint = (uint16_t)state->shown_motions.count;
    array_push(&state->shown_motions, last_motion_of(world, body));
}

void crm_drop_shown_motion(carom_world *world, uint32_t body) {
    shown_motion *kept = find_shown_motion(world, body);
    if (kept) *kept = (shown_motion){.body = NO_INDEX};
}

bool crm_has_shown_motion(const carom_world *world, uint32_t body) { return find_shown_motion(world, body) != NULL; }

body_pose crm_blended_pose(const carom_world *world, uint32_t body, float fraction) {
    body_pose pose = pose_of(world, body);
    const shown_motion *kept = find_shown_motion(world, body);
    const shown_motion motion = kept ? *kept : last_motion_of(world, body);
    const vec2 local_center = pose.local_center;
    if (kept) move_center(&pose, kept->pivot);
    const float back = fraction - 1;
    pose.center = displace(pose.center, scale(motion.linear, back));
    pose.angle += (double)(motion.angular * back);
    pose.rotation = advance_rotation(pose.rotation, motion.angular * back);
    if (kept) move_center(&pose, local_center);
    return pose;
}
