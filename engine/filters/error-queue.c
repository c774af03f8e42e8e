#include "engine/filters/job.h"

#include <glib/gi18n.h>

/* The descriptor's `parks` takes the failure past any handler. */
static RwMessage *change(const RwJob *job, GError **error) {
  g_autofree char *errors = g_strjoinv("\n", (char **)rw_message_get_errors(job->message));
  g_autofree char *cause = rw_job_render(job, "cause", errors, error);
  if (cause)
    rw_fail(error, RW_ERROR_INVALID, "%s", *cause ? cause : _("The route sent it to the Error Queue"));
  return NULL;
}

static RwFilter *filter_new(const RwSettings *settings, GError **error) {
  return rw_filter_new_changing(settings, change, NULL, NULL);
}

static const RwSetting settings[] = {
    {.key = "cause",
     .type = RW_SETTING_TEMPLATE,
     .title = N_("Cause"),
     .help = N_("It may hold ${PID-3.1} and ${@property}. If empty, the message’s errors so far")},
    {0},
};

const RwDescriptor rw_error_queue_descriptor = {
    .kind = RW_KIND_FILTER,
    .type = "error-queue",
    .title = N_("Send to Error Queue"),
    .help = N_("Puts messages in the Error Queue, even where the route has an error handler."),
    .icon = "rw-error-queue-symbolic",
    .detail = "$(cause)",
    .settings = settings,
    .parks = TRUE,
    .new_filter = filter_new,
};
