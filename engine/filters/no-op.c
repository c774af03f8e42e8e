#include "engine/filters/job.h"

#include <glib/gi18n.h>

static RwMessage *change(const RwJob *job, GError **error) {
  return rw_message_ref(job->message);
}

static RwFilter *filter_new(const RwSettings *settings, GError **error) {
  return rw_filter_new_changing(settings, change, NULL, NULL);
}

const RwDescriptor rw_no_op_descriptor = {
    .kind = RW_KIND_FILTER,
    .type = "no-op",
    .title = N_("No-operation"),
    .help = N_("Passes messages on unchanged. Branch from it with conditions, or join paths at it."),
    .icon = "rw-branch-symbolic",
    .new_filter = filter_new,
};
