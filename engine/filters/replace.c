#include "engine/core/limits.h"
#include "engine/filters/items.h"
#include "engine/filters/job.h"

#include <glib/gi18n.h>

typedef struct {
  const RwFormat *format; /* NULL where the result is escaped later, as a whole */
  gboolean has_groups;
} Escaping;

typedef struct {
  const char *text;
  gboolean has_groups;
} Replacement;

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

/* Returns whether to stop. */
static gboolean append_replacement(const GMatchInfo *match, GString *out, gpointer data) {
  const Replacement *replacement = data;
  g_autofree char *expanded =
      replacement->has_groups ? g_match_info_expand_references(match, replacement->text, NULL) : NULL;
  g_string_append(out, expanded ? expanded : replacement->text);
  return out->len > RW_MAX_MESSAGE_SIZE;
}

static char *substitute(const GRegex *regex, const char *text, Replacement replacement, GError **error) {
  g_autoptr(GError) failure = NULL;
  g_autofree char *result =
      !replacement.has_groups || g_regex_check_replacement(replacement.text, NULL, &failure)
          ? g_regex_replace_eval(regex, text, -1, 0, 0, append_replacement, &replacement, &failure)
          : NULL;
  if (!result)
    rw_fail(error, RW_ERROR_INVALID, "%s", failure->message);
  else if (strlen(result) > RW_MAX_MESSAGE_SIZE || !g_utf8_validate(result, -1, NULL))
    rw_fail(error, RW_ERROR_INVALID, _("The result is larger than %zu MB, or is not text"),
            RW_MAX_MESSAGE_SIZE / RW_MEBIBYTE);
  else
    return g_steal_pointer(&result);
  return NULL;
}

static char *replace(const RwJob *job, const RwMessage *view, const char *text, gboolean is_as_written,
                     GError **error) {
  const RwTemplate *template = rw_settings_get_template(job->settings, "with");
  const Escaping escaping = {is_as_written ? rw_message_get_format(view) : NULL,
                             rw_settings_get_number(job->settings, "regex") != 0};
  g_autofree char *with =
      template ? rw_template_render_escaped(template, view, escape, &escaping, error) : g_strdup("");
  return with ? substitute(job->state, text, (Replacement){with, escaping.has_groups}, error) : NULL;
}

static RwMessage *replace_item(const RwItem *item, GError **error) {
  g_autofree char *value = NULL;
  if (!rw_item_read(item, item->path, &value, error))
    return NULL;
  g_autoptr(GError) failure = NULL;
  if (!value || (!g_regex_match_full(item->job->state, value, -1, 0, 0, NULL, &failure) && !failure))
    return rw_message_ref(item->message);
  const RwEditKind kind = rw_item_find_writing(item, item->path, value);
  g_autofree char *result = replace(item->job, item->view, value, kind == RW_EDIT_SET_RAW, error);
  return rw_item_edit(item, kind, result, error);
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
  const char *find = rw_settings_get_text(settings, "find");
  g_autofree char *pattern =
      rw_settings_get_number(settings, "regex") ? g_strdup(find) : g_regex_escape_string(find, -1);
  const GRegexCompileFlags letter_case =
      rw_settings_get_number(settings, "ignore-case") ? G_REGEX_CASELESS : G_REGEX_DEFAULT;
  GRegex *regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_NEWLINE_ANYCRLF | letter_case, 0, error);
  return regex ? rw_filter_new_changing(settings, change, regex, (GDestroyNotify)g_regex_unref) : NULL;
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
