#include "engine/testing/offline.h"

#include "engine/core/limits.h"

#include <glib/gi18n.h>

RwOffline *rw_offline_new(void) {
  RwOffline *offline = g_new(RwOffline, 1);
  *offline = (RwOffline){rw_clock_new_virtual(RW_OFFLINE_EPOCH, 1), NULL, rw_stand_ins_new(), NULL};
  return offline;
}

void rw_offline_free(RwOffline *offline) {
  g_clear_pointer(&offline->runtime, rw_runtime_free);
  g_clear_pointer(&offline->store, rw_store_close);
  rw_stand_ins_free(offline->stand_ins);
  rw_clock_free(offline->clock);
  g_free(offline);
}

gboolean rw_offline_start(RwOffline *offline, RwProject *project, GHashTable *variables, GPtrArray *problems,
                          GError **error) {
  g_clear_pointer(&offline->runtime, rw_runtime_free);
  if (!offline->store)
    offline->store = rw_store_open(NULL, &(RwStoreOptions){RW_KEEP_EVERY_STEP, RW_MEMORY_STORE_CAP}, error);
  if (!offline->store)
    return FALSE;
  RwPlan *plan = rw_plan_new(project, variables, rw_stand_ins_get_endpoints(offline->stand_ins), problems);
  if (!plan)
    return rw_fail(error, RW_ERROR_INVALID, _("The project has errors"));
  offline->runtime = rw_runtime_start(plan, offline->clock, offline->store, error);
  return offline->runtime != NULL;
}
