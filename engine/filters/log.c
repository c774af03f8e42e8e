#include "engine/filters/job.h"

#include <glib/gi18n.h>

static RwMessage *change(const RwJob *job, GError **error) {
  g_autofree char *line = rw_job_render(job, "text", "", error);
  if (!line)
    return NULL;
  rw_visit_log(job->visit, line);
  return rw_message_ref(job->message);
}

static RwFilter *filter_new(const RwSettings *settings, GError **error) {
  return rw_filter_new_changing(settings, change, NULL, NULL);
}

static const RwSetting settings[] = {
    {.key = "text",
     .type = RW_SETTING_TEMPLATE,
     .title = N_("Text"),
     .help = N_("It may hold ${PID-3.1}, ${@property} and $(Variable)"),
     .required = TRUE},
    {0},
};

const RwDescriptor rw_log_descriptor = {
    .kind = RW_KIND_FILTER,
    .type = "log",
    .title = N_("Log"),
    .help = N_("Adds a line to the message’s history. Nothing goes to the engine’s log."),
    .icon = "rw-log-symbolic",
    .detail = "$(text)",
    .settings = settings,
    .new_filter = filter_new,
};
