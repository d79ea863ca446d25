/// @file
/// A character that goes where the game says, as far as the level lets it.
///
/// A character is a plain struct that the game owns: the world knows only its body, if it has one. To roll one back,
/// copy it along with the snapshot. The game keeps its velocity and applies gravity, and calls carom_character_move()
/// once a step.
#ifndef CAROM_CHARACTER_H
#define CAROM_CHARACTER_H

#include <carom/geometry.h>
#include <carom/types.h>

/// A surface that a character met. It is zeroed when there is none.
typedef struct carom_footing {
    carom_shape shape;
    int32_t part; ///< Which edge, tile or piece of the shape.
    carom_body body;
    carom_vec2 point;     ///< On the surface, in world space.
    carom_vec2 normal;    ///< Out of the surface, and of unit length.
    carom_vec2 velocity;  ///< Of the surface at that point, a conveyor's included. Add it to a jump.
    uint64_t body_data;   ///< The body's user data.
    uint64_t shape_data;  ///< The shape's user data.
    uint64_t category;    ///< That of the shape's filter.
    uint64_t reserved[2]; ///< Zero.
} carom_footing;

/// Start from carom_character_defaults(). The game may change any setting between moves.
typedef struct carom_character {
    uint32_t size; ///< Set by carom_character_defaults().
    /// About `position`, and convex: a circle, capsule, box or polygon, whose points are borrowed for every move.
    /// A capsule about (0, 0), 0.5 wide and 1.5 tall.
    carom_geometry geometry;
    carom_dvec2 position; ///< (0, 0). Each move updates it, and setting it is a teleport.
    carom_vec2 up;        ///< (0, 1). Any direction. The geometry is not turned to suit it.
    float max_slope;      ///< 0.8727 radians, which is 50 degrees, and at most 1.5. Anything steeper is a wall.
    float step_height;    ///< 0.3, in lengths. It walks up ledges this high.
    float snap_distance;  ///< 0.3, in lengths. It keeps to ground that falls away by this much in a move.
    float push_force;     ///< 0. The most that it pushes a dynamic body with.
    float weight;         ///< 0. The force that it puts on a dynamic body that it stands on.
    int32_t group;        ///< 0. This and the next two choose the shapes that stop it, as in a #carom_query_filter.
    uint64_t mask;        ///< All bits.
    uint64_t category;    ///< 0, which asks no shape's mask.
    /// None. A kinematic body, with shapes of the game's choosing, that each move sends after the character, so that
    /// sensors, queries and other bodies meet it. It arrives by the end of the next step, or at once where it would
    /// kick a dynamic body on its way, and trails by a step on ground that falls freely. It never stops the character.
    carom_body body;
    /// false. Set it to fall through one-way platforms; one move is enough. The move clears it.
    bool drop_through;

    bool grounded;        ///< Set by a move: it stands on `ground`.
    bool on_wall;         ///< Set by a move: `wall` stopped it.
    bool on_ceiling;      ///< Set by a move: something above stopped it.
    bool squeezed;        ///< Set by a move: it overlaps something and has no room to get out.
    carom_vec2 moved;     ///< Set by a move: how far it went, apart from being carried or pushed.
    carom_footing ground; ///< Set by a move.
    carom_footing wall;   ///< Set by a move.
    double memory[8];     ///< What one move tells the next. Not for the game.
} carom_character;

/// Fills the first `size` bytes of a character with the defaults. For bindings; C callers use
/// carom_character_defaults(). Threads: any.
CAROM_API void carom_character_def_init(carom_character *def, size_t size);

/// The default character. Threads: any.
static inline carom_character carom_character_defaults(void) {
    carom_character def;
    carom_character_def_init(&def, sizeof def);
    return def;
}

/// Carries the character with what it stands on, frees it from what has run into it, and then moves it by `motion`, in
/// lengths, sliding along what is in the way. It keeps 0.01 length units from surfaces. `dt` is the length of the step,
/// in seconds, and is positive. Geometry that is not convex and a body that is not kinematic are errors.
/// Threads: exclusive.
CAROM_API carom_status carom_character_move(carom_world *world, carom_character *character, carom_vec2 motion,
                                            float dt);

#endif
