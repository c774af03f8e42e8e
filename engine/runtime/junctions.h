#pragma once

#include "engine/runtime/plan.h"

/* Fills in the `target` and `users` of @plan's nodes, and adds each junction that leads nowhere to
 * @problems. */
void rw_junctions_join(RwPlan *plan, GPtrArray *problems);
