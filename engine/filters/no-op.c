#include "engine/runtime/component.h"

#include <glib/gi18n.h>

static gboolean run(const RwFilter *filter, RwVisit *visit, GError **error) {
  rw_visit_emit(visit, visit->message, NULL);
  return TRUE;
}

static void filter_free(RwFilter *filter) {
  g_free(filter);
}

static RwFilter *filter_new(const RwSettings *settings, GError **error) {
  return g_memdup2(&(RwFilter){run, filter_free}, sizeof(RwFilter));
}

const RwDescriptor rw_no_op_descriptor = {
    .kind = RW_KIND_FILTER,
    .type = "no-op",
    .title = N_("No-operation"),
    .help = N_("Passes messages on unchanged. Branch from it with conditions, or join paths at it."),
    .icon = "rw-branch-symbolic",
    .new_filter = filter_new,
};
