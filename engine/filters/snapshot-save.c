#include "engine/filters/job.h"

#include <glib/gi18n.h>

static RwMessage *change(const RwJob *job, GError **error) {
  return rw_message_with_snapshot(job->message, rw_settings_get_text(job->settings, "snapshot"), job->message,
                                  error);
}

static RwFilter *filter_new(const RwSettings *settings, GError **error) {
  return rw_filter_new_changing(settings, change, NULL, NULL);
}

static const RwSetting settings[] = {
    {.key = "snapshot",
     .type = RW_SETTING_TEXT,
     .title = N_("Snapshot"),
     .help = N_("Its name. An earlier one of that name is replaced"),
     .default_value = "original"},
    {0},
};

const RwDescriptor rw_snapshot_save_descriptor = {
    .kind = RW_KIND_FILTER,
    .type = "snapshot-save",
    .title = N_("Save Snapshot"),
    .help = N_("Keeps a message’s content under a name, so that a later filter or script can go back to it."),
    .icon = "rw-snapshot-save-symbolic",
    .detail = "$(snapshot)",
    .settings = settings,
    .new_filter = filter_new,
};
