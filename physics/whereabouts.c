#include "physics/whereabouts.h"

typedef struct stretch {
    const path_leg *leg;
    float end;
    bool continues; // with a leg that is known already
} stretch;

// A plain leg goes in `room`.
FORCE_INLINE stretch stretch_at(const step *now, uint32_t row, float time, path_leg *room) {
    const world_state *state = &now->world->state;
    const mover *own = &state->movers.items[row];
    if (own->flags & MOVER_REPLAYED) {
        const path_leg *leg = &actor_of_row(now, row)->leg;
        return (stretch){leg, min_float(leg->start + leg->duration, now->dt), false};
    }
    if (own->flags & MOVER_BOUNCED) {
        const path_leg *legs = state->legs.items + state->details.items[row].first_leg;
        return time < legs[1].start ? (stretch){legs, legs[1].start, true} : (stretch){legs + 1, now->dt, false};
    }
    lay_plain_leg(state, row, now->dt, room);
    return (stretch){room, now->dt, false};
}

vec2 crm_path_velocity(const step *now, uint32_t row, float time) {
    path_leg room;
    return leg_velocity(stretch_at(now, row, time, &room).leg, time);
}

body_pose crm_pose_at(const step *now, uint32_t body, float time) {
    uint32_t row = mover_row(now->world, body);
    if (row == STILL_ROW) return pose_of(now->world, body);
    const body_pose *last = &now->world->state.poses.items[row];
    const actor *subject = actor_of_row(now, row);
    path_leg room;
    const path_leg *leg = stretch_at(now, row, time, &room).leg;
    float turn = leg->spin * (time - (leg == &room ? now->dt : leg->start));
    return (body_pose){displace(last->center, leg_position(leg, time)),
                       last->angle + (double)(subject ? subject->turned + turn : leg->spin * (time - now->dt)),
                       advance_rotation(leg == &room ? last->rotation : leg->rotation, turn), last->local_center};
}

FORCE_INLINE stretch stretch_of_part(const step *now, const part *subject, float time, path_leg *room) {
    static const path_leg still = {.rotation = {1, 0}};
    if (subject->row == STILL_ROW) return (stretch){&still, now->dt, false};
    stretch found = stretch_at(now, subject->row, time, room);
    if (found.leg == room && now->world->state.inverse_masses.items[subject->row].spare > 0) turn_back(room);
    return found;
}

sweep_result crm_sweep_pair(const step *now, const part_pair *pair, float from, float target) {
    const carom_world *world = now->world;
    for (;;) {
        path_leg rooms[2];
        stretch a = stretch_of_part(now, part_at(world, pair->a), from, &rooms[0]);
        stretch b = stretch_of_part(now, part_at(world, pair->b), from, &rooms[1]);
        float to = min_float(a.end, b.end);
        if (!(to > from)) return (sweep_result){SWEEP_CLEAR, from};
        sweep_result result = crm_sweep_parts(world, pair->a, a.leg, pair->b, b.leg, from, to, target);
        if (result.outcome != SWEEP_CLEAR || !((a.continues || a.end > to) && (b.continues || b.end > to)))
            return result;
        from = to;
    }
}
