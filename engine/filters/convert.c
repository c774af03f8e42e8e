#include "engine/filters/job.h"
#include "engine/formats/convert-batch.h"

#include <glib/gi18n.h>

static gboolean emit(const RwJob *job, GError **error) {
  g_autoptr(GPtrArray) messages = rw_message_array_new();
  if (!rw_message_convert_all(job->message, rw_job_get_format(job, NULL), messages, error))
    return FALSE;
  for (guint i = 0; i < messages->len; i++)
    if (!rw_job_emit_part(job, messages->pdata[i], _("The result"), error))
      return FALSE;
  return TRUE;
}

static RwFilter *filter_new(const RwSettings *settings, GError **error) {
  return rw_filter_new_emitting(settings, emit, NULL, NULL);
}

static const RwSetting settings[] = {
    {.key = "format",
     .type = RW_SETTING_FORMAT,
     .title = N_("Format"),
     .help = N_("Of the result. A list that stands for several of its messages gives each"),
     .default_value = "json"},
    {0},
};

const RwDescriptor rw_convert_descriptor = {
    .kind = RW_KIND_FILTER,
    .type = "convert",
    .title = N_("Convert Format"),
    .help = N_("Converts a message to its JSON or XML form, or from that form back."),
    .icon = "rw-convert-symbolic",
    .detail = "$(format)",
    .settings = settings,
    .costly = TRUE,
    .rewrites = TRUE,
    .new_filter = filter_new,
};
