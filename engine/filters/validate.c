#include "engine/core/structure.h"
#include "engine/filters/job.h"
#include "engine/formats/xml/schema.h"

#include <glib/gi18n.h>

/* Each error copies those before it, so a message that is wrong throughout keeps only so many. */
#define MOST_ERRORS 1000U

static GPtrArray *examine(const RwJob *job, GError **error) {
  if (!job->state)
    return rw_message_validate(job->message, error);
  g_autoptr(GPtrArray) findings = g_ptr_array_new_with_free_func(g_free);
  return rw_xml_schema_validate(job->state, job->message, findings, error) ? g_steal_pointer(&findings)
                                                                           : NULL;
}

static gboolean emit(const RwJob *job, GError **error) {
  g_autoptr(GPtrArray) findings = examine(job, error);
  if (!findings)
    return FALSE;
  g_autoptr(RwMessage) message = rw_message_ref(job->message);
  g_autoptr(GString) cause = g_string_new(NULL);
  for (guint i = 0; i < findings->len; i++) {
    g_string_append(g_string_append(cause, i > 0 ? "\n" : ""), findings->pdata[i]);
    if (i < MOST_ERRORS)
      rw_message_replace(&message, rw_message_with_error(message, findings->pdata[i]));
  }
  rw_visit_emit(job->visit, message, findings->len > 0 ? cause->str : NULL);
  return TRUE;
}

static RwFilter *filter_new(const RwSettings *settings, GError **error) {
  const char *path = rw_settings_get_text(settings, "schema");
  if (!path)
    return rw_filter_new_emitting(settings, emit, NULL, NULL);
  const RwProjectNeighbours neighbours = rw_project_get_neighbours(rw_settings_get_project(settings), path);
  g_autofree char *name = g_path_get_basename(path);
  guint line = 1;
  RwXmlSchema *schema =
      rw_xml_schema_new(rw_settings_get_source(settings, "schema"), name, &neighbours.base, &line, error);
  rw_error_set_line(error, line);
  return schema ? rw_filter_new_emitting(settings, emit, schema, (GDestroyNotify)rw_xml_schema_free) : NULL;
}

static const RwSetting settings[] = {
    {.key = "schema",
     .type = RW_SETTING_FILE,
     .title = N_("XML Schema"),
     .help = N_("An .xsd file beside the route. If empty, the message’s format decides"),
     .suffix = ".xsd"},
    {0},
};

const RwDescriptor rw_validate_descriptor = {
    .kind = RW_KIND_FILTER,
    .type = "validate",
    .title = N_("Validate"),
    .help =
        N_("Checks a message against its format’s definition or an XML schema, and lists all that is wrong."),
    .icon = "rw-validate-symbolic",
    .detail = "$(schema)",
    .settings = settings,
    .costly = TRUE,
    .new_filter = filter_new,
};
