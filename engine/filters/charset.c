#include "engine/filters/job.h"

#include <glib/gi18n.h>

static RwMessage *change(const RwJob *job, GError **error) {
  const RwFormat *format = rw_message_get_format(job->message);
  const char *from = rw_settings_get_text(job->settings, "from");
  const char *to = rw_settings_get_text(job->settings, "to");
  g_autoptr(RwMessage) source = from ? rw_message_new(format, rw_message_get_bytes(job->message),
                                                      (RwEncoding){g_intern_string(from), TRUE})
                                     : rw_message_ref(job->message);
  g_autoptr(GBytes) bytes = rw_message_write(source, to, error);
  return rw_job_with_bytes(job, format, bytes,
                           (RwEncoding){g_str_equal(to, "UTF-8") ? NULL : g_intern_string(to), FALSE}, error);
}

static RwFilter *filter_new(const RwSettings *settings, GError **error) {
  return rw_filter_new_changing(settings, change, NULL, NULL);
}

static const RwSetting settings[] = {
    {.key = "from",
     .type = RW_SETTING_CHARSET,
     .title = N_("From"),
     .help = N_("What the bytes really are. If empty, what the message declares")},
    {.key = "to",
     .type = RW_SETTING_CHARSET,
     .title = N_("To"),
     .help = N_("A character that it lacks is an error"),
     .default_value = "UTF-8"},
    {0},
};

const RwDescriptor rw_charset_descriptor = {
    .kind = RW_KIND_FILTER,
    .type = "charset",
    .title = N_("Character Set"),
    .help = N_("Converts a message to another character set, and changes what it declares to match."),
    .icon = "rw-charset-symbolic",
    .detail = "$(to)",
    .settings = settings,
    .new_filter = filter_new,
};
