// Keeping parts in the hash that suits their body. Room is reserved when a part is made, for wherever it may go, so
// enabling, waking and moving never allocate.
#pragma once
#include "physics/world.h"

// Makes room for `extra` more parts on static, or on other, bodies than the tally has.
bool crm_reserve_proxies(carom_world *world, bool is_static, uint32_t extra);

// Takes in a new part, all of whose fields are set but `row`, `proxy` and `place`, and wakes what it overlaps.
// Both of these skip an empty tile.
void crm_part_enter(carom_world *world, uint32_t index);
// Takes out a part before it is destroyed or its geometry changes. Ends its pairs and wakes what it touched.
void crm_part_leave(carom_world *world, uint32_t index);
// After a part's traits or flags have changed: judges its pairs afresh, and wakes both sides of them.
void crm_part_rejudge(carom_world *world, uint32_t index);
// After a part's geometry or its body's pose has changed in place. Pairs that are still near carry on.
void crm_part_moved(carom_world *world, uint32_t index);

// After a change to what decides which others the grid pairs it with.
void crm_retag_part(carom_world *world, uint32_t index);
// Takes a part in or out, after its body has been enabled or disabled.
void crm_part_follow_body(carom_world *world, uint32_t index);
// These move it between the grid and the sleepers' hash, and leave its pairs to the caller. After waking parts
// `in_bulk`, the grid must be rebuilt.
void crm_part_fall_asleep(carom_world *world, uint32_t index);
void crm_part_wake(carom_world *world, uint32_t index, bool in_bulk);
// The box that a hash holds for a part.
aabb crm_proxy_box(const carom_world *world, const part *subject);
// Visits the index of each enabled part whose box overlaps `box`. False if the visitor stopped it.
bool crm_query_parts(const carom_world *world, aabb box, box_visitor *visit, void *context);

// After every body has moved by minus `origin`.
void crm_shift_proxies(carom_world *world, dvec2 origin);
