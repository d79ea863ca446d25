#include "physics/step.h"
void crm_replay_impacts(step *now) { (void)now; }
