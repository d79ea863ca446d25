// The records that a world is made of. They refer to one another by index, never by pointer.
#pragma once
#include "narrowphase/piece.h"
#include "solver/contact.h"
#include "solver/joint.h"
#include <carom/body.h>
#include <carom/event.h>
#include <carom/joint.h>
#include <carom/shape.h>

// Bodies

// What a body handle names. It stays put while the body moves between lists.
typedef struct body_record {
    uint32_t row; // in the static list if the body is static, and otherwise among the movers
    uint32_t generation;
    uint64_t user_data;
    uint32_t first_shape, first_joint; // NO_INDEX for none
    uint32_t settings;
    uint8_t type;
    bool enabled : 1;
    bool has_moved : 1;  // it is listed in the state's `moved`
    uint16_t shown_hint; // where to look among the `shown_motions`
} body_record;

// Interned.
typedef struct body_settings {
    float linear_damping, angular_damping, gravity_scale;
    uint32_t flags;
    float given_mass, given_inertia; // zero when the shapes decide
    vec2 given_center;
} body_settings;

typedef struct static_body {
    dvec2 position;
    rotation rotation;
    float angle;
    uint32_t body;
} static_body;

enum mover_flag {
    MOVER_CROWDED = 1,      // in an island that is not replayed whole, as of its last step
    MOVER_CONSTRAINED = 2,  // had a contact or a joint in its last step
    MOVER_JOINTED = 4,      // had a joint in its last step
    MOVER_REPLAYED = 8,     // the replay of impacts took it over in its last step
    MOVER_UNPAIRED = 16,    // has parts whose pairs are yet to be looked for
    MOVER_PUSHED = 32,      // has a force or a torque
    MOVER_TIMED = 64,       // a kinematic body that stops when its `timer` runs out
    MOVER_WAKING = 128,     // waits for crm_wake_pending
    MOVER_LOST = 256,       // left the supported range in this step
    MOVER_ERRATIC = 512,    // jointed, and its last step's path was far from straight and steady
    MOVER_BOUNCED = 1024,   // it had a lone bounce in its last step, and nothing more
    MOVER_SQUEEZED = 2048,  // in its last step, its island's contacts gave more than the joints
    MOVER_FOLLOWS = 4096,   // it has been sent after a character
    MOVER_RECENTRED = 8192, // its centre of mass has moved since the last step
    MOVER_BURIED = 16384,   // deep inside many others: see clumps.c
    MOVER_FIELDED = 32768,  // a field may reach it; and once they are applied, one drags it in this step
};

enum {
    MOVER_HAS_LEGS = MOVER_REPLAYED | MOVER_BOUNCED,
    OF_THE_LAST_STEP =
        MOVER_CROWDED | MOVER_CONSTRAINED | MOVER_JOINTED | MOVER_ERRATIC | MOVER_SQUEEZED | MOVER_HAS_LEGS,
};

// How a kinematic or dynamic body is faring. Every step reads it, as one row of a kernel.
typedef struct mover {
    union {
        float timer;     // seconds at rest; or, with MOVER_TIMED, seconds to go
        uint32_t leader; // of a dynamic sleeper: a body nearer to the one that stands for its ring, which names itself
    };
    float stress; // the load on its island, fading with time
    uint32_t settings;
    uint16_t flags;
    uint8_t level;  // of its island's stiffness
    bool is_fidget; // it is among the state's `fidgets`; an edit clears this
} mover;

// A restless body in a crowd that is otherwise at rest, and where it was found: see fidgets.h.
typedef struct fidget {
    carom_body body;
    dvec2 center;
    double angle;
    float age; // seconds
} fidget;

// How far the pieces before the last of a split step took a body: see split_steps.h.
typedef struct early_motion {
    carom_body body;
    body_row motion;
} early_motion;

// The last motion of a body that has been edited since: see shown_motions.h.
typedef struct shown_motion {
    uint32_t body; // or NO_INDEX
    vec2 pivot;    // its centre of mass then, in its own frame
    vec2 linear;
    float angular;
} shown_motion;

// The rest of it, which most steps do without.
typedef struct mover_detail {
    union {
        vec2 force;
        vec2 drift; // with MOVER_FOLLOWS: the part of its velocity that is its character's ground's
    };
    float torque;
    float mass, inertia; // zero unless it is dynamic
    uint32_t body;
    union {
        uint32_t next_sleeper; // a body: those that fell asleep together form a ring
        uint32_t first_leg;    // with MOVER_HAS_LEGS
    };
} mover_detail;

// Sums are about the first piece, so that shapes far from the body's origin lose no digits.
typedef struct mass_sums {
    dvec2 about, moment;
    double mass, inertia;
} mass_sums;

// The sums of a body of many parts that was weighed of late, so that changing shape after shape need not go through
// them all each time. There are enough for moving shapes from one body to a few others.
typedef struct mass_memo {
    uint32_t body;
    uint32_t spare_parts; // that may change before it is weighed afresh
    mass_sums sums;
    double taken_mass, taken_inertia; // out of the sums, since then
} mass_memo;

enum { MASS_MEMOS = 4 };

// Shapes

typedef struct shape_record {
    uint32_t body;
    uint32_t generation;
    uint64_t user_data;
    uint32_t next, previous;         // among the body's shapes
    uint32_t first_part, part_count; // a run of at least one
} shape_record;

// Interned, once for each shape.
typedef struct shape_traits {
    uint64_t category, mask;
    int32_t group;
    uint32_t flags; // carom_shape_flag, and SHAPE_SENSOR
    float density, friction, restitution;
    carom_surface surface; // `one_way` is zero or of unit length
    uint32_t padding;      // zero
} shape_traits;

enum { SHAPE_SENSOR = 1 << 16 };

// Which hash holds a part.
typedef enum part_place { PLACE_NOWHERE, PLACE_STATIC, PLACE_ASLEEP, PLACE_AWAKE } part_place;

enum part_flag {
    PART_HUGE = 1,  // see HUGE_EXTENT
    PART_ABUTS = 2, // may have edges or corners buried in its neighbours
    // One bit for each face that a neighbour may cover, shared round when there are more than four. See covered_flag.
    PART_COVERED_FACES = 4 | 8 | 16 | 32,
};

enum { MOST_PART_NUMBER = (1 << 25) - 1, WHOLLY_OPEN = 127 };

// One piece of a shape.
typedef struct part {
    uint32_t shape, body;
    uint32_t row;   // the body's among the movers, or STILL_ROW
    uint32_t proxy; // its entry in the hash that `place` names
    uint32_t traits;
    uint32_t number : 25;  // what the API calls its part
    uint32_t openness : 7; // a hint: see open_radius_squared
    vec2 center;           // the piece's origin in the body's frame; the piece is not turned within that frame
    float radius;
    float thickness; // crm_piece_thickness
    uint32_t first_vertex;
    uint16_t vertex_count;
    uint8_t kind; // piece_kind
    unsigned char place : 2, flags : 6;
} part;

// What the step needs to bound an awake part, in the order of the grid's proxies.
typedef struct proxy_bounds {
    vec2 center, half_size; // of the piece without its rounding, in the body's frame
    float radius;
    uint32_t owner; // its body's row, and PROXY_BOUNCY
} proxy_bounds;

enum { PROXY_BOUNCY = 1 << 29 };

static inline uint32_t row_of_proxy(const proxy_bounds *bounds) { return bounds->owner & (PROXY_BOUNCY - 1U); }

// Pairs

enum pair_flag {
    PAIR_SOLID = 1 << 0,        // the solver takes it this step
    PAIR_STALE = 1 << 1,        // its gap and manifold must be worked out afresh
    PAIR_SEEN = 1 << 2,         // the search under way has found it again
    PAIR_SENSOR = 1 << 3,       // one of its parts is a sensor
    PAIR_REPORTS = 1 << 4,      // it makes begin and end events, as a sensor's always does
    PAIR_REPORTS_HITS = 1 << 5, // it makes hit events
    PAIR_BEGUN = 1 << 6,        // it counts toward a begin event that has had no end
    PAIR_BOUNCY = 1 << 7,       // it has restitution or a kick
    PAIR_ONE_WAY = 1 << 8,      // one of its surfaces is
    PAIR_PASSING = 1 << 9,      // a one-way surface or the game's pre-solve is letting it through; or it is a tangle
    PAIR_PRE_SOLVE = 1 << 10,   // the game's pre-solve is called for it
    PAIR_AWKWARD = 1 << 11,     // one of its parts is huge or abuts another
    PAIR_SECOND_LOBE = 1 << 12, // see lobe_count
    PAIR_ARC = 1 << 13,         // one of its parts is an arc
    PAIR_VETOED = 1 << 14,      // the game's filter turned it down; it is kept so as not to ask at every step
    PAIR_SETTLED = 1 << 15,     // in a crowd, where its manifold is kept while its drift is small
};

// Until the next review, the drift of a pair that is not solid may say that this step's plain paths keep it apart,
// that it has bounced and is parting briskly, or that its corners only clip each other.
#define SWEPT_CLEAR (-1.0F)
#define PARTING (-2.0F)
#define CLIPPING (-3.0F)
// Until its next manifold, that its gap is from the circles round its moving bodies, which no turning can narrow.
#define CIRCLED (-5.0F)
// That of a pair which has lost a point to the replay, or landed in it: its manifold is of no further use.
#define MANIFOLD_SPENT INFINITY
// That of a pair which touched when the game put it to sleep, and which no step has looked at since.
#define PRESUMED_SOLID (-4.0F)

// Two parts whose boxes in the hashes overlap, and that may collide. Its contact_constraint has the same index.
typedef struct part_pair {
    uint32_t a, b;         // parts, with a's kind >= b's
    uint32_t row_a, row_b; // theirs, as of the last step that needed them
    float gap;             // at the start of the step: the signed distance, or a lower bound of it
    vec2 axis;             // from a to b: its normal if it is solid; or one that shows the `gap`, or zero
    float drift;           // how far they have moved against each other since the manifold was made; see SWEPT_CLEAR
    float thickness;       // of the thinner part that moves
    uint16_t flags;
    uint8_t point_count; // of the manifold
    uint8_t pair_class;
} part_pair;

// For a pair that is not solid. A normal that is a seam's, or a window's, does not part the whole pieces. An
// arc's bounds nothing anyway, and tells which side a piece is on.
static inline vec2 axis_from_contact(const part_pair *pair, vec2 normal) {
    return (pair->flags & (PAIR_AWKWARD | PAIR_ARC)) == PAIR_AWKWARD ? (vec2){0, 0} : normal;
}

// Joints

// One axis of a joint as the game set it. A drive keeps its caps and its spin in the motors.
typedef struct axis_settings {
    carom_limit limit;
    carom_motor motor;
    carom_spring spring;
} axis_settings;

// What a joint handle names.
typedef struct joint_record {
    uint32_t row; // in the joint list
    uint32_t generation;
    uint64_t user_data;
    uint32_t bodies[2];
    uint32_t next[2], previous[2]; // among the joints of each body
    uint8_t kind;                  // carom_joint_kind
    bool enabled;
    bool is_to_world;       // its body a is the ground, which the game did not name
    bool excludes;          // it keeps its bodies from colliding while it is enabled
    bool is_idle;           // one of its bodies is disabled, or neither is dynamic
    uint32_t reposed_for;   // the last step before which it forgot its turns, counted from 1
    double forgotten_angle; // what it then added to its reference angle
    double idle_angle;      // its angle when it fell idle
    float frame_angles[2];
    axis_settings axes[2]; // by carom_axis
} joint_record;

// A joint in the list. Its joint_constraint has the same index.
typedef struct joint_link {
    uint32_t joint;
    uint32_t body_a, body_b;
} joint_link;

// Impacts

// A stretch of a replayed body's path, along a parabola and at a steady spin.
typedef struct path_leg {
    uint32_t body;
    float start, duration; // seconds into the step
    vec2 position;         // of its centre at the start, from where the step leaves it
    vec2 velocity, acceleration;
    rotation rotation;
    float spin;
} path_leg;
