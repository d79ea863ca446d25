// A huddle is one moment of the replay: a body, all that is jointed to it or touching it, and so on outward.
#pragma once
#include "physics/step.h"
#include "solver/collision.h"

enum { MOST_MEMBERS = 16 };

// A body that slides along a surface closes on it a little in each local step, which is no impact. These are the
// steepest such approaches, as slopes: along a hollow arc, and along anything else that it already leant on.
#define GRAZING_AN_ARC 0.12F
#define GRAZING 0.04F

// The most local steps that a step is cut into.
#define MOST_LOCAL_STEPS 512.0F

typedef enum seat_role {
    ROLE_MEMBER,   // it gets a new velocity and a new path
    ROLE_YIELDING, // part of a crowd: it takes its share of an impulse, which the next step spreads, but keeps its path
    ROLE_FIXED,    // static, kinematic or held
} seat_role;

typedef struct seat {
    uint32_t body;
    uint32_t actor; // NO_INDEX if it is fixed
    seat_role role;
    body_pose pose;
} seat;

// The seat is not a fixed one.
static inline actor *actor_in(const step *now, const seat *place) { return &now->scratch->actors.items[place->actor]; }

// Whether a seat may stand for a body in a contact. One serves all static bodies, of which a floor may have any number.
static inline bool seat_serves(const carom_world *world, const seat *place, uint32_t body) {
    return place->body == body ||
           (body_at(world, body)->type == CAROM_STATIC && body_at(world, place->body)->type == CAROM_STATIC);
}

// Where the collision_contact with the same index came from.
typedef struct contact_source {
    uint32_t touch_count;
    uint32_t pair;       // the nearest of those that it acts for,
    float bare_gap;      // and how near that is
    float grazing_speed; // closing slower than this is only sliding
    float turning_speed; // and slower than this, only the turning of bodies that touch already
    float bend;          // the curvature of the path along a hollow arc, and otherwise zero
    vec2 inward;         // where it bends, the way from b's centre to the arc's middle
} contact_source;

// How a huddle fared between a kinematic body and the level, or another such body.
typedef enum jam_state {
    NO_JAM,
    JAMMED,  // its impacts left the kinematic body closing on it, though more might squeeze it out
    CRUSHED, // they made no headway at all
} jam_state;

typedef struct huddle {
    float time;
    seat seats[COLLISION_BODIES];
    touch_array *touches; // the scratch's
    contact_source sources[COLLISION_CONTACTS];
    collision problem; // its bodies are the seats

    // The velocities that the impacts or a local step start with, and those that a local step moves the bodies by.
    body_row first[COLLISION_BODIES], paths[COLLISION_BODIES];

    uint32_t member_count;
    bool holding, meets_crowd;
    bool has_bend; // some contact has
    jam_state jam;
    bool stalled; // it comes at the same moment as the last
} huddle;

// How fast b's centre runs along the surface of a, to the right of the normal.
static inline float slide_of(const collision *problem, const collision_contact *contact) {
    body_row a = problem->velocities[contact->a];
    vec2 relative = sub(problem->velocities[contact->b].linear, a.linear);
    return dot(relative, turn_right(contact->normal)) - a.angular * contact->tangent_arm_a;
}

// Gathers the huddle around an actor. One for `holding` has no contacts with dynamic bodies. False when memory runs
// out.
bool crm_gather_huddle(step *now, uint32_t body, float time, bool holding, huddle *group);

// The same without a look around, if the actor and what has called it are in free flight and about to bounce. Anything
// else that they then meet gets its own appointment. False if they are not.
bool crm_gather_lone_bounce(step *now, const actor *subject, float time, huddle *group);

// Gives a contact with an arc its bend, if it is on the hollow side.
void crm_find_bend(const carom_world *world, const huddle *group, const collision_contact *contact,
                   contact_source *source);
// As slide_of, round the middle of the arc, whose spin about that middle changes nothing. The contact has a bend.
float crm_slide_round_arc(const huddle *group, uint32_t index);
// After the impacts, which began with the velocities `before`.
void crm_turn_with_arcs(huddle *group, const body_row *before);
// Before the solve of a local step of `h`, whose forces have changed the velocities from `first`.
void crm_lean_into_arcs(huddle *group, const body_row *first, float h);
// After it: gives the pairs their forces, for the game to read.
void crm_note_arc_forces(const step *now, const huddle *group, float h);

// After the impacts.
jam_state crm_find_jam(const step *now, const huddle *group);
// Likewise, if a kinematic body took part.
void crm_count_pumps(const step *now, const huddle *group);
// The kinematic body that the level keeps a member from giving way to, once it has been steered onto `paths`; or
// NO_INDEX.
uint32_t crm_find_overrunner(const huddle *group, uint32_t member, const body_row *paths);

// An even share of the rest of the step.
float crm_local_step_length(const step *now, const huddle *group);

// Resolves its impacts, reports them, and sets its members on their next legs.
void crm_play_huddle(step *now, huddle *group);
// Stops its members where they are, which is safe, for the rest of the step; but for keeping them ahead of a kinematic
// body, unless they are to be `pinned`. They keep their velocities.
void crm_hold_huddle(step *now, huddle *group, bool pinned);
// If playing it has thrown any body out of range, loses one, and holds the rest with the velocities from `before`.
void crm_contain_huddle(step *now, huddle *group, const body_row *before);
