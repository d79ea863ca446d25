// Picking a body with the mouse, and dragging it by a drive joint.
#pragma once
#include "viewer/vector.h"

// A zeroed grip holds nothing.
typedef struct grip {
    carom_body body;
    vec2 local_point; // where it is held
    vec2 target;
    carom_joint joint;
    bool used; // the world's past may hold a joint of ours
} grip;

// The body at a point, or within `slack` of it; a dynamic one for choice. Null when there is none.
carom_body grip_pick(const carom_world *world, vec2 point, float slack);

// False unless the body is dynamic.
bool grip_take(grip *hand, const carom_world *world, carom_body body, vec2 point);
void grip_release(grip *hand);

// Call it before each frame: it makes the world's joints agree with the grip, whatever a restore has brought back.
// `reach` is about the height of the view, which sets how hard the grip may pull.
void grip_apply(grip *hand, carom_world *world, float reach);
