// Each sub-step moves a body at the velocity that it ends with, which overshoots by half a sub-step's worth of the
// step's gain in speed. A body that rests or swings makes that up, but one that is on its way somewhere does not.
#pragma once
#include "physics/step.h"

// Undoes it for an island that nothing outside it pushed along the way of its forces, so that a jump is as high with a
// joint, or beside a wall, as without. Loose bodies that were falling as one go on doing so.
void crm_correct_flight(const step *now, const island *subject, const solver_group *problem);

// The same for an island of one body and one joint, if a motor has just spun that up on the level, so that a flipper is
// where it should be when the ball comes.
void crm_correct_lever(const step *now, const island *subject, const solver_group *problem);
