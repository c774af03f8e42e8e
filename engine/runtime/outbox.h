#pragma once

#include "engine/runtime/services.h"

/* Works off one output's queue in order, one message at a time, with back-off. The queue is on disk; the
 * outbox holds a bounded piece of its head. With the system clock it gets a thread once it has work. */
typedef struct RwOutbox RwOutbox;

#define RW_OUTBOX_IDLE G_MAXINT64

/* Borrows both. */
RwOutbox *rw_outbox_new(const RwNode *node, const RwServices *services);

/* Tells it that the store holds messages for it up to @last_step. Thread-safe, as are the next three. */
void rw_outbox_resume(RwOutbox *outbox, gint64 last_step);
void rw_outbox_wake(RwOutbox *outbox);
/* Hands over a message that was just committed to its queue. */
void rw_outbox_offer(RwOutbox *outbox, const RwPass *pass, const RwStep *step);
/* Moves the message that blocks the queue to the Error Queue. FALSE if none does. */
gboolean rw_outbox_skip(RwOutbox *outbox);

/* Does one piece of work, and returns how long until there is more: 0, a delay or RW_OUTBOX_IDLE. Call it
 * only with a virtual clock, where no thread does. */
GTimeSpan rw_outbox_step(RwOutbox *outbox);

/* Asks it to take no further message. */
void rw_outbox_halt(RwOutbox *outbox);
/* Waits for a message in flight until @deadline (monotonic), then abandons that attempt and hangs up. */
void rw_outbox_join(RwOutbox *outbox, gint64 deadline);
void rw_outbox_free(RwOutbox *outbox);
