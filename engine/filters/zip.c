#include "engine/core/files.h"
#include "engine/filters/archive.h"
#include "engine/filters/job.h"
#include "engine/formats/raw.h"

#include <glib/gi18n.h>

static char *make_name(const RwJob *job, GError **error) {
  const RwTemplate *template = rw_settings_get_template(job->settings, "entry-name");
  if (!template)
    return g_strconcat("message", rw_message_get_format(job->message)->extensions[0], NULL);
  g_autofree char *name = rw_template_render(template, job->message, rw_append_name_part, error);
  if (!name || (*name && !g_str_has_suffix(name, "/") && !strstr(name, "../") && strlen(name) <= G_MAXUINT16))
    return g_steal_pointer(&name);
  rw_fail(error, RW_ERROR_INVALID, _("“%s” cannot name a file in an archive. Change “entry-name”"), name);
  return NULL;
}

static RwMessage *change(const RwJob *job, GError **error) {
  g_autofree char *name = make_name(job, error);
  g_autoptr(GBytes) zip =
      name ? rw_zip_write(name, rw_message_get_bytes(job->message), rw_clock_now(job->visit->clock), error)
           : NULL;
  return rw_job_with_bytes(job, &rw_raw_format, zip, rw_message_get_encoding(job->message), error);
}

static RwFilter *filter_new(const RwSettings *settings, GError **error) {
  return rw_filter_new_changing(settings, change, NULL, NULL);
}

static const RwSetting settings[] = {
    {.key = "entry-name",
     .type = RW_SETTING_TEMPLATE,
     .title = N_("Entry Name"),
     .help = N_("Such as ${MSH-10}.hl7. If empty, “message” and the format’s extension")},
    {0},
};

const RwDescriptor rw_zip_descriptor = {
    .kind = RW_KIND_FILTER,
    .type = "zip",
    .title = N_("Zip"),
    .help = N_("Packs a message into a zip archive, which goes on as a raw message."),
    .icon = "rw-zip-symbolic",
    .detail = "$(entry-name)",
    .settings = settings,
    .costly = TRUE,
    .rewrites = TRUE,
    .new_filter = filter_new,
};
