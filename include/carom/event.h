/// @file
/// What happened in a step, and what touches what now.
#ifndef CAROM_EVENT_H
#define CAROM_EVENT_H

#include <carom/types.h>

/// One side of an event or a contact. The handles are stale if the game has since destroyed them.
typedef struct carom_side {
    carom_body body;
    carom_shape shape;   ///< Null in events about a body or a joint.
    uint64_t body_data;  ///< The body's user data.
    uint64_t shape_data; ///< The shape's user data.
    uint64_t category;   ///< That of the shape's filter.
    int32_t part;        ///< Which edge, tile or piece of the shape.
    int32_t reserved;    ///< Zero.
} carom_side;

/// The kinds of event. Later releases may add kinds, which a game gets only by asking for them.
typedef enum carom_event_type {
    /// Two shapes began to touch, and either has #CAROM_REPORT_CONTACTS. There is one for the two shapes, however many
    /// of their parts touch.
    CAROM_CONTACT_BEGIN = 1,
    /// Follows each begin exactly once, whatever parted the shapes: motion, a filter, disabling or destruction.
    /// Falling asleep does not part them.
    CAROM_CONTACT_END = 2,
    /// Two shapes met faster than the world's `bounce_threshold`, and either has #CAROM_REPORT_HITS. A face that
    /// lands on several parts at once makes one, which names one of them.
    CAROM_HIT = 3,
    CAROM_SENSOR_BEGIN = 4, ///< Shape b entered sensor a, if only for part of a step.
    CAROM_SENSOR_END = 5,   ///< Follows each sensor begin exactly once.
    CAROM_BODY_SLEEP = 6,   ///< Body a, which has #CAROM_REPORT_SLEEP, fell asleep.
    CAROM_BODY_WAKE = 7,    ///< Body a, which has #CAROM_REPORT_SLEEP, woke.
    CAROM_BODY_LOST = 8,    ///< Body a left the supported range, and was disabled where it last was within it.
    CAROM_JOINT_BREAK = 9   ///< The joint between bodies a and b passed its break force or torque, and is disabled.
} carom_event_type;

/// Something that happened. Members that do not apply to its type are zero.
typedef struct carom_event {
    carom_event_type type;
    carom_side a, b;
    carom_joint joint;    ///< The joint that broke.
    uint64_t joint_data;  ///< Its user data.
    carom_vec2 point;     ///< In world space: where a hit or a contact began, or a broken joint's anchor on b.
    carom_vec2 normal;    ///< Of unit length, from a to b at that point.
    float speed;          ///< How fast a hit closed along the normal, in lengths a second.
    float impulse;        ///< What a hit gave b along the normal.
    uint64_t reserved[2]; ///< Zero.
} carom_event;

/// An array of events that the world owns.
typedef struct carom_events {
    const carom_event *items; ///< Never NULL.
    int32_t count;            ///< Zero or more.
} carom_events;

/// The events of the last step or advance, after those that the game's edits caused before it. An advance that takes no
/// step has none. Their order is the same in every run, and a pair's begins and ends alternate. The array is valid
/// until the next step, advance or restore, and the game may change the world while it reads. Threads: shared.
CAROM_API carom_events carom_world_events(const carom_world *world);

/// The enabled bodies that the last step or advance moved, each once, whatever has been done to them since. An advance
/// that takes no step leaves the list as it was. Threads: shared.
CAROM_API int32_t carom_world_moved_bodies(const carom_world *world, carom_body *bodies, int32_t capacity);

/// Where two shapes touch.
typedef struct carom_contact {
    carom_side a, b;
    carom_vec2 normal;    ///< Of unit length, from a to b.
    int32_t point_count;  ///< 1 or 2.
    carom_vec2 points[2]; ///< In world space.
    float separation;     ///< The least distance along the normal, in lengths; negative when they overlap.
    float normal_force;   ///< What a pressed on b with at the end of the last step.
    float friction_force; ///< The same along the normal turned clockwise.
    uint64_t reserved[2]; ///< Zero.
} carom_contact;

/// What a body touches now, awake or asleep, with that body as side a. Needs no flag on its shapes. Threads: shared.
CAROM_API int32_t carom_body_contacts(const carom_world *world, carom_body body, carom_contact *contacts,
                                      int32_t capacity);

/// The shapes that have entered a sensor and not yet left it. An error for a solid shape. Threads: shared.
CAROM_API int32_t carom_shape_overlaps(const carom_world *world, carom_shape sensor, carom_shape *shapes,
                                       int32_t capacity);

#endif
