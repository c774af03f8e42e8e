#pragma once

#include "engine/runtime/plan.h"

/* Takes a message through a route in memory, and returns the new pass that records what became of it.
 * Nothing outside the pass changes until it is committed. */

/* With a @refusal, or if it cannot be read, the message goes straight to the Error Queue; @error then says
 * why. */
RwPass *rw_router_receive(const RwNode *input, RwClock *clock, RwMessage *message, const char *source,
                          const char *refusal, GError **error);

/* What follows an output's attempt: with no @failure a delivery, else the error path. A technical
 * failure ends a message only when the user skips it, and leads straight to the Error Queue. */
RwPass *rw_router_conclude(const RwNode *output, RwClock *clock, const RwWaiting *waiting, gint64 duration,
                           const GError *failure);
