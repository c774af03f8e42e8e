#pragma once

#include "engine/runtime/engine.h"

/* An engine on this process's own threads, with the system clock. */
#define RW_TYPE_LOCAL_ENGINE (rw_local_engine_get_type())
G_DECLARE_FINAL_TYPE(RwLocalEngine, rw_local_engine, RW, LOCAL_ENGINE, GObject)

typedef struct {
  RwProject *project;
  GHashTable *variables;
  RwEndpoints *endpoints;   /* must outlive the engine */
  const char *store_folder; /* NULL for a store in memory */
  RwStoreOptions store;
} RwLaunch;

/* A new reference. If the project has errors, they are added to @problems, and @error gives the first. */
RwEngine *rw_local_engine_start(const RwLaunch *launch, GPtrArray *problems, GError **error);

/* Where a store is kept unless the user names a folder. Each host and each environment has its own, so that
 * messages which wait in one are never sent by another. @environment may be NULL. Newly allocated. */
char *rw_default_store_folder(const RwProject *project, const char *host, const char *environment);
