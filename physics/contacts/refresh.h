// Making the manifolds of pairs afresh, and their contacts from those.
#pragma once
#include "physics/contacts/admission.h"

// Takes up to PAIRS_TO_A_LIST awake pairs, each with how far apart it may be and still get points. Longer lists fill
// the vectors better. A pair with PAIR_PRE_SOLVE calls the game, and so may be listed only on the stepping thread.
void crm_refresh_contacts(const step *now, const uint32_t *indices, const float *margins, uint32_t count,
                          contact_tally *tally);
