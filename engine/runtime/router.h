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

/* The same for a failure at a shared @point, whose error path is that of the shared output that sent the
 * message. That output, or its whole route, may have left the project since. */
RwPass *rw_router_return(const RwNode *point, RwClock *clock, const RwWaiting *waiting, const char *route_id,
                         const char *sender_id, const GError *failure);
