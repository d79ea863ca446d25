#include "physics/impacts/whereabouts.h"

vec2 crm_path_velocity(const step *now, uint32_t row, float time) {
    path_leg room;
    return leg_velocity(stretch_at(now, row, time, &room).leg, time);
}

body_pose crm_mover_pose_at(const step *now, uint32_t row, float time) {
    const body_pose *last = &now->world->state.poses.items[row];
    const actor *subject = actor_of_row(now, row);
    path_leg room;
    const path_leg *leg = stretch_at(now, row, time, &room).leg;
    float turn = leg->spin * (time - (leg == &room ? now->dt : leg->start));
    return (body_pose){displace(last->center, leg_position(leg, time)),
                       last->angle + (double)(subject ? subject->turned + turn : leg->spin * (time - now->dt)),
                       advance_rotation(leg == &room ? last->rotation : leg->rotation, turn), last->local_center};
}
