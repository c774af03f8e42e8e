#include "engine/filters/job.h"
#include "engine/formats/raw.h"

#include <glib/gi18n.h>

static RwMessage *change(const RwJob *job, GError **error) {
  const RwFormat *format = rw_job_get_format(job, rw_message_get_format(job->message));
  g_autofree char *text =
      rw_template_render_escaped(job->state, job->message, rw_escape_for_format, format, error);
  return text ? rw_job_with_text(job, format, text, error) : NULL;
}

static RwFilter *filter_new(const RwSettings *settings, GError **error) {
  const RwSpan source = rw_plain_source(rw_settings_get_source(settings, "template"), (RwEncoding){0}).span;
  g_autofree char *text = g_strndup(source.data, source.size);
  RwTemplate *template = rw_settings_refuse_secrets(settings, text, error)
                             ? rw_template_compile_file(text, rw_settings_get_scope(settings), error)
                             : NULL;
  return template ? rw_filter_new_changing(settings, change, template, (GDestroyNotify)rw_template_free)
                  : NULL;
}

static const RwSetting settings[] = {
    {.key = "template",
     .type = RW_SETTING_FILE,
     .title = N_("Template"),
     .help = N_("A .template file beside the route. It may hold ${PID-3.1}, ${@property} and $(Variable)"),
     .required = TRUE,
     .suffix = RW_TEMPLATE_SUFFIX,
     .starter = "MSH|^~\\&|${MSH-3}|${MSH-4}|||${MSH-7}||ADT^A08|${MSH-10}|P|2.5.1\nPID|1||${PID-3.1}\n"},
    {.key = "format",
     .type = RW_SETTING_FORMAT,
     .title = N_("Format"),
     .help = N_("Of the result. If empty, that of the message")},
    {0},
};

const RwDescriptor rw_template_descriptor = {
    .kind = RW_KIND_FILTER,
    .type = "template",
    .title = N_("Template"),
    .help = N_("Writes a new message from a text file, with values from the old one escaped for its format."),
    .icon = "rw-template-symbolic",
    .detail = "$(template)",
    .settings = settings,
    .rewrites = TRUE,
    .new_filter = filter_new,
};
