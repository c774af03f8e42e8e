#pragma once

#include "engine/runtime/runtime.h"
#include "engine/testing/stand-ins.h"

/* The real runtime with a virtual clock, a store in memory and stand-ins. It has no threads, opens no socket,
 * writes no file, and gives the same result each time. Drive it through `runtime`. */
typedef struct {
  RwClock *clock;
  RwStore *store;
  RwStandIns *stand_ins;
  RwRuntime *runtime;
} RwOffline;

/* When the virtual clock starts: 2024-01-01 12:00 UTC. */
#define RW_OFFLINE_EPOCH ((gint64)1704110400 * G_USEC_PER_SEC)

RwOffline *rw_offline_new(void);
void rw_offline_free(RwOffline *offline);

/* Starts @project, after stopping any that runs. The store, the clock and the stand-ins stay, as they would
 * over a restart. Errors in the project are added to @problems. */
gboolean rw_offline_start(RwOffline *offline, RwProject *project, GHashTable *variables, GPtrArray *problems,
                          GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RwOffline, rw_offline_free)
