// Actors are the bodies that the replay of impacts has taken over. Each follows one leg at a time, and has at most one
// appointment: the moment that it next needs attention.
#pragma once
#include "physics/bodies/paths.h"

typedef struct actor {
    path_leg leg;
    float turned;          // its angle at the start of the leg, from where the main solve left it
    body_row velocity;     // at the start of the leg. The leg's own differs when contacts steer the body,
    body_row acceleration; // and so does this.
    float due;             // seconds into the step; infinite when it has no appointment
    uint32_t caller;       // the pair whose impact that is, or NO_INDEX
    float last_call;       // the time of its last appointment
    float travel;          // the length of its earlier legs, with the swing of its surface
    uint32_t row;
    uint32_t last_leg;   // the latest of its earlier legs, or NO_INDEX
    uint32_t companion;  // the next in the ring of those that share its local step
    uint32_t effort;     // spent on it so far
    uint32_t overrunner; // while it is held: a kinematic body that goes on through it, or NO_INDEX
    uint8_t pumps;       // its bounces in which kinematic bodies did work, less those in which they took some back
    bool crowded;        // it is in, or has met, an island too large to replay
    bool leaning;        // contacts or joints shaped its leg
    bool meets_stop;     // its leg was cut just short of a joint's stop
    bool rerouted;       // it has left the path that the main solve gave it
    bool piled;          // it has run into another, with no bounce
    bool held;           // out of effort: it stands still unless a kinematic body pushes it
    bool pinned;         // out of effort for being pushed too
} actor;

typedef struct actor_leg {
    path_leg leg;
    uint32_t previous;
} actor_leg;

typedef struct step step;

// The actor of a dynamic body, which is woken and taken over if need be. NULL when memory runs out.
// Making an actor moves the others.
actor *crm_actor_for(step *now, uint32_t body);

static inline body_row actor_velocity(const actor *subject, float time) {
    float elapsed = time - subject->leg.start;
    return (body_row){add_scaled(subject->velocity.linear, subject->acceleration.linear, elapsed),
                      subject->velocity.angular + subject->acceleration.angular * elapsed, 0};
}

static inline void set_actor_velocities(actor *subject, body_row first, body_row last, float duration) {
    subject->velocity = first;
    subject->acceleration.linear = scale(sub(last.linear, first.linear), 1 / duration);
    subject->acceleration.angular = (last.angular - first.angular) / duration;
}

// Ends an actor's leg at `time` and starts one that lasts `duration`, with the velocity and acceleration of its path.
void crm_reroute(step *now, actor *subject, float time, float duration, body_row velocity, vec2 acceleration);

// Makes an appointment, unless it has an earlier one.
void crm_call_actor(step *now, actor *subject, float time, uint32_t caller);
// The same for the dynamic body on one side of a pair. One that had a lone bounce is not taken over until then, so that
// its bounce may stand.
void crm_call_side(step *now, uint32_t pair, bool side_b, float time);
// Calls those that an actor, which is about to leave its leg, has been trading impulses with: the rest of its island or
// of its local step. What they were yet to trade must be taken back from all of them, or momentum would be lost.
void crm_call_company(step *now, uint32_t index, float time);
// The actor with the earliest appointment, which it clears and makes the replay's time; NULL when there is none.
actor *crm_next_actor(step *now);

// Leaves each body where its actor ends the step, and publishes the legs.
void crm_dismiss_actors(step *now);
