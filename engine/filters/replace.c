#include "engine/filters/items.h"
#include "engine/filters/job.h"
#include "engine/filters/pattern.h"

#include <glib/gi18n.h>

typedef struct {
  const RwFormat *format; /* NULL where the result is escaped later, as a whole */
  gboolean has_groups;
} Escaping;

/* A backslash from the message is no reference to a group. */
static gboolean escape(gconstpointer data, const char *value, GString *out, GError **error) {
  const Escaping *escaping = data;
  g_autoptr(GString) text = g_string_new(escaping->format ? NULL : value);
  if (escaping->format && !rw_escape_for_format(escaping->format, value, text, error))
    return FALSE;
  if (escaping->has_groups)
    g_string_replace(text, "\\", "\\\\", 0);
  g_string_append(out, text->str);
  return TRUE;
}

static char *replace(const RwJob *job, const RwMessage *view, const char *text, gboolean is_as_written,
                     GError **error) {
  const RwTemplate *template = rw_settings_get_template(job->settings, "with");
  const Escaping escaping = {is_as_written ? rw_message_get_format(view) : NULL,
                             rw_settings_get_number(job->settings, "regex") != 0};
  g_autofree char *with =
      template ? rw_template_render_escaped(template, view, escape, &escaping, error) : g_strdup("");
  return with ? rw_pattern_replace(job->state, text, with, error) : NULL;
}

static RwMessage *replace_item(const RwItem *item, GError **error) {
  g_autofree char *value = NULL;
  if (!rw_item_read(item, item->path, &value, error))
    return NULL;
  if (!value)
    return rw_message_ref(item->message);
  g_autofree char *plain = replace(item->job, item->view, value, FALSE, error);
  if (!plain)
    return NULL;
  if (g_str_equal(plain, value))
    return rw_message_ref(item->message);
  if (rw_item_find_writing(item, item->path) == RW_EDIT_SET)
    return rw_item_edit(item, RW_EDIT_SET, plain, error);
  g_autofree char *written = replace(item->job, item->view, value, TRUE, error);
  return rw_item_edit(item, RW_EDIT_SET_RAW, written, error);
}

static RwMessage *change(const RwJob *job, GError **error) {
  const RwPath *path = rw_settings_get_path(job->settings, "path");
  if (path)
    return rw_change_items(job, NULL, job->message, path, replace_item, error);
  g_autofree char *text = rw_message_to_text(job->message, error);
  g_autofree char *result = text ? replace(job, job->message, text, TRUE, error) : NULL;
  if (!result)
    return NULL;
  if (g_str_equal(result, text))
    return rw_message_ref(job->message);
  const RwFormat *format = rw_message_get_format(job->message);
  const RwEncoding encoding = rw_message_get_encoding(job->message);
  g_autoptr(GBytes) bytes = format->from_text(result, encoding, error);
  return rw_job_with_bytes(job, format, bytes, encoding, error);
}

static RwFilter *filter_new(const RwSettings *settings, GError **error) {
  RwPattern *pattern =
      rw_pattern_new(rw_settings_get_text(settings, "find"), rw_settings_get_number(settings, "regex") != 0,
                     rw_settings_get_number(settings, "ignore-case") != 0, error);
  return pattern ? rw_filter_new_changing(settings, change, pattern, (GDestroyNotify)rw_pattern_free) : NULL;
}

static const RwSetting settings[] = {
    {.key = "path",
     .type = RW_SETTING_PATH,
     .title = N_("Field"),
     .help = N_("It may have [*]. If empty, the whole text")},
    {.key = "find",
     .type = RW_SETTING_TEXT,
     .title = N_("Find"),
     .help = N_("Every occurrence is replaced"),
     .required = TRUE},
    {.key = "with",
     .type = RW_SETTING_TEMPLATE,
     .title = N_("Replace With"),
     .help = N_("It may hold ${PID-3.1}, and \\1 for a group of a regular expression")},
    {.key = "regex",
     .type = RW_SETTING_BOOLEAN,
     .title = N_("Regular Expression"),
     .help = N_("In Perl’s syntax; ^ and $ match at each line or segment"),
     .default_value = "false"},
    {.key = "ignore-case",
     .type = RW_SETTING_BOOLEAN,
     .title = N_("Ignore Case"),
     .help = N_("Capital and small letters match each other"),
     .default_value = "false"},
    {0},
};

const RwDescriptor rw_replace_descriptor = {
    .kind = RW_KIND_FILTER,
    .type = "replace",
    .title = N_("Search and Replace"),
    .help = N_("Replaces text or a regular expression, in a field or in the whole message."),
    .icon = "rw-replace-symbolic",
    .detail = "$(find)",
    .settings = settings,
    .rewrites = TRUE,
    .new_filter = filter_new,
};
