#pragma once

#include "engine/runtime/plan.h"
#include "engine/runtime/statistics.h"
#include "engine/store/store.h"

/* Runs a plan. The designer, the command line and offline runs differ only in what they hand it: the clock,
 * the store, and the endpoints that the plan was made with.
 *
 * With the system clock, each live input and each busy output has a thread, and every function here is
 * thread-safe. With a virtual clock outputs have none, and work only within rw_runtime_advance(). */
typedef struct RwRuntime RwRuntime;

/* Takes @plan, also on failure; borrows the others. When it returns, the inputs listen. */
RwRuntime *rw_runtime_start(RwPlan *plan, RwClock *clock, RwStore *store, GError **error);

/* Answers what was received, gives messages in flight a moment, and leaves the rest waiting in the store. */
void rw_runtime_stop(RwRuntime *runtime);
/* Stops it first, if need be. */
void rw_runtime_free(RwRuntime *runtime);

typedef struct {
  const char *route;     /* its id */
  const char *component; /* its id */
} RwAddress;

/* Feeds in the messages of @file as if the input had received them, and adds their number to @count.
 * A route's shared input feeds that route alone, and the point itself all that use it. A disabled input
 * refuses. */
gboolean rw_runtime_inject_file(RwRuntime *runtime, RwAddress input, GFile *file, guint *count,
                                GError **error);
/* The same for one message. */
gboolean rw_runtime_inject(RwRuntime *runtime, RwAddress input, GBytes *bytes, GError **error);

/* Moves the message that blocks an output, or a shared output's point, to the Error Queue. */
gboolean rw_runtime_skip(RwRuntime *runtime, RwAddress output, GError **error);

/* For a virtual clock: does all the work that falls due within @span, which may be 0. */
void rw_runtime_advance(RwRuntime *runtime, GTimeSpan span);

/* A new reference. */
RwStatistics *rw_runtime_read_statistics(RwRuntime *runtime);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RwRuntime, rw_runtime_free)
