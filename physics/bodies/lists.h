// The dense lists of bodies. Moving a body between them moves one other row across each boundary on the way.
#pragma once
#include "physics/world.h"

// Makes room for this many kinematic and dynamic bodies in all, or for one more static one.
bool crm_reserve_movers(carom_world *world, uint32_t total);
bool crm_reserve_static(carom_world *world);

static inline uint32_t mover_count(const carom_world *world) { return world->state.movers.count - 1; }

// Makes STILL_ROW, within reserved room.
void crm_start_lists(carom_world *world);
// Gives a body a row in the list for its type, as a disabled body at rest. Its record has the type already.
void crm_add_row(carom_world *world, uint32_t body, dvec2 position, double angle);
// Takes the row of a disabled body away.
void crm_remove_row(carom_world *world, uint32_t body);

void crm_move_to_list(carom_world *world, uint32_t body, mover_list list);
void crm_set_static_enabled(carom_world *world, uint32_t body, bool enabled);
