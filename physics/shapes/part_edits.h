// What the game's edits do to parts: to their places in the hashes, their pairs, their seams and the sleepers that they
// touch. None of it allocates.
#pragma once
#include "physics/world.h"

// Takes in a new part, all of whose fields are set but `row`, `proxy` and `place`, and wakes what it may stop.
// Both of these skip an empty tile.
void crm_part_enter(carom_world *world, uint32_t index);
// Takes out a part before it is destroyed or its geometry changes. Ends its pairs and wakes what it touched.
void crm_part_leave(carom_world *world, uint32_t index);
// Takes a part in or out, after its body has been enabled or disabled.
void crm_part_follow_body(carom_world *world, uint32_t index);

// After a change to what a part may meet, or to its flags: judges its pairs afresh, and wakes both sides of them.
void crm_part_rejudge(carom_world *world, uint32_t index);
// After a change to a shape's traits that has no bearing on what it stops. It looks for no new pairs.
void crm_shape_remix(carom_world *world, uint32_t shape);

// After a shape's geometry has changed in place, or a body's pose. Pairs that are still near carry on.
void crm_shape_changed(carom_world *world, uint32_t shape);
void crm_body_moved(carom_world *world, uint32_t body);
// After an awake body's centre of mass has moved. Contacts are anchored there, so they are stale until the next step.
void crm_body_recentred(carom_world *world, uint32_t body);
// When a kinematic body starts to move. A step wakes what is in contact with it, but makes no new contact for a pair
// that is parting.
void crm_body_set_off(carom_world *world, uint32_t body);
