// Bodies that rigid welds hold together, directly or through others. If the welds hold two of them inside each other,
// however slightly, their contact can only fight the welds: it would keep the whole awake, and spin it up or stop it.
// So such a pair is a tangle: see tangles.h.
#pragma once
#include "physics/world.h"

// It looks only a few dozen bodies far.
bool crm_are_welded(const carom_world *world, uint32_t body, uint32_t other);

// When a joint, which need not be a weld, is changed, comes or goes; and when a body with any does.
void crm_note_weld_change(carom_world *world, uint32_t joint);
void crm_note_welds_of(carom_world *world, uint32_t body);
