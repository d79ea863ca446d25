// When a load is dumped, or ragdolls fall by the dozen, each landing would replay a whole pile or linkage. Too many in
// one step start a landslide, during which all such islands are crowds.
#pragma once
#include "physics/huddle.h"

// Notes the members of a huddle that has been played, if a landslide would have spared it.
void crm_count_piling(step *now, const huddle *group);
// Whether this step has had enough of them.
bool crm_landslide_has_begun(const step *now);
// Starts or ends one, after the replay.
void crm_watch_for_landslide(step *now);
