// A handful of bodies at one moment, solved rigidly and to convergence: first the impacts between them, which take no
// time, and then a short step under their forces.
#pragma once
#include "solver/bounce.h"
#include "solver/joint_scalar.h"

enum { COLLISION_BODIES = 40, COLLISION_CONTACTS = 64, COLLISION_JOINTS = 12 };

typedef struct collision_point {
    float arm_a, arm_b; // anchor x normal
    float separation;
    float inverse_mass, mass;
    float slip_rate;   // what a unit of its impulse adds to the speed along the tangent
    float least_speed; // of separation, that the solve asks for
    float impulse, last_change;
    bool active;
} collision_point;

// The mass of two points as a symmetric matrix; zero if they act as one.
typedef struct point_block {
    float first, both, second;
} point_block;

enum { RANK_BETWEEN_BODIES, RANK_KINEMATIC, RANK_STATIC };

typedef struct collision_contact {
    uint32_t a, b;
    uint32_t point_count; // one or two
    uint32_t rank;        // contacts of a higher one are solved later, and so have the last word
    vec2 normal;
    collision_point points[2];
    float coupling; // what a unit of impulse at one point adds to the speed at the other
    point_block block;
    float tangent_arm_a, tangent_arm_b, tangent_inverse_mass, tangent_mass;
    float tangent_impulse, last_tangent_change, rolling_impulse;

    carom_mix mix;
    float rolling_arm;
    float bounce_speed; // it bounces or kicks above this speed of approach

    // What came of the impacts.
    float hit_speed, hit_impulse;
    bool bounced;
    bool leaning; // it stays closed through the step
} collision_contact;

typedef struct collision {
    uint32_t body_count, contact_count, joint_count;
    body_row velocities[COLLISION_BODIES], inverse_masses[COLLISION_BODIES], motions[COLLISION_BODIES];
    collision_contact contacts[COLLISION_CONTACTS];
    uint8_t order[COLLISION_CONTACTS]; // in which they are solved
    uint32_t order_count;
    joint_job joints[COLLISION_JOINTS]; // their constraints are only read, but for noting an overload
    joint_constraint joint_copies[COLLISION_JOINTS];
    void *joint_batches;     // room for a batch of the scalar kernels for each
    float touch;             // points this close take part in impacts
    float restitution_speed; // see crm_parting_speed
    uint32_t solves;         // of one contact, so far
    bool simple;             // one pass solves it
    bool is_driven;          // a body that nothing can stop takes part, so there may be no solution
    bool is_ringing;         // the forces that the joints have kept may be far from their mean
    bool has_broken;         // a joint has, so the impacts must be solved again
    bool has_stalled;        // the contacts would not let the joints have their way, and those now only hold
} collision;

// How fast a point of a contact is opening.
float crm_opening_speed(const collision_contact *contact, uint32_t point, const body_row *velocities);

// How fast the fastest of its touching points is closing, or zero.
float crm_closing_speed(const collision *problem, const collision_contact *contact, const body_row *velocities);

// Resolves the impacts. `timing` gives the time over which a joint feels an impulse as a force.
void crm_solve_impacts(collision *problem, const substep *timing);

// Marks the contacts that stay closed: those that are not opening faster than `opening_speed`. True if there are any.
bool crm_find_leaning(collision *problem, float opening_speed);

// Takes velocities that have had the step's forces, and holds them to the joints and the leaning contacts. They are
// then the velocities to move by, and so also mend the joints' errors.
void crm_solve_leaning(collision *problem, const substep *timing);
// Turns those, of which `paths` is a copy, into the velocities that the bodies have once they have moved.
void crm_relax_leaning(collision *problem, const body_row *paths, const substep *timing);
// Straight after crm_solve_leaning: a bit for each body of a lever that its stop has pushed.
uint64_t crm_stopped_levers(const collision *problem);

// Holds velocities to the `least_speed` of each active point, without friction. Only a `thorough` solve gets to the
// end in a narrow wedge.
void crm_solve_paths(collision *problem, body_row *paths, const body_row *inverse_masses, bool thorough);
