#include "engine/filters/job.h"

#include <glib/gi18n.h>

static RwMessage *change(const RwJob *job, GError **error) {
  g_autoptr(RwMessage) saved =
      rw_message_load_snapshot(job->message, rw_settings_get_text(job->settings, "snapshot"), error);
  const RwFormat *format = rw_job_get_format(job, NULL);
  if (!saved || !format || format == rw_message_get_format(saved))
    return g_steal_pointer(&saved);
  return rw_job_with_bytes(job, format, rw_message_get_bytes(saved), rw_message_get_encoding(saved), error);
}

static RwFilter *filter_new(const RwSettings *settings, GError **error) {
  return rw_filter_new_changing(settings, change, NULL, NULL);
}

static const RwSetting settings[] = {
    {.key = "snapshot",
     .type = RW_SETTING_TEXT,
     .title = N_("Snapshot"),
     .help = N_("The name that it was saved under"),
     .default_value = "original"},
    {.key = "format",
     .type = RW_SETTING_FORMAT,
     .title = N_("Format"),
     .help = N_(
         "Of the snapshot. Set it if that differs from what arrives here, so that later paths are checked against it")},
    {0},
};

const RwDescriptor rw_snapshot_load_descriptor = {
    .kind = RW_KIND_FILTER,
    .type = "snapshot-load",
    .title = N_("Load Snapshot"),
    .help =
        N_("Gives a message back the content that was saved. Its properties and errors stay as they are."),
    .icon = "rw-snapshot-load-symbolic",
    .detail = "$(snapshot)",
    .settings = settings,
    .rewrites = TRUE,
    .new_filter = filter_new,
};
