#include "engine/filters/items.h"
#include "engine/filters/job.h"
#include "engine/formats/hl7/hl7.h"
#include "engine/lookup/lookup.h"

#include <glib/gi18n.h>

/* A new array: the code, and then the value of each further key. */
static GPtrArray *make_key(const RwItem *item, const char *code, GError **error) {
  const GArray *rows = rw_settings_get_rows(item->job->settings);
  g_autoptr(GPtrArray) values = g_ptr_array_new_null_terminated(rows->len + 1, g_free, TRUE);
  g_ptr_array_add(values, g_strdup(code));
  for (guint i = 0; i < rows->len; i++) {
    char *value = rw_template_render(g_array_index(rows, RwSettingRow, i).value, item->view, NULL, error);
    if (!value)
      return NULL;
    g_ptr_array_add(values, value);
  }
  return g_steal_pointer(&values);
}

static gboolean is_nothing(const RwItem *item, const char *code) {
  return !code || !*code ||
         (rw_format_is_hl7(rw_message_get_format(item->view)) && g_str_equal(code, "\"\""));
}

static RwMessage *write_value(const RwItem *item, const char *code, const char *value, GError **error) {
  const RwPath *target = rw_settings_get_path(item->job->settings, "target");
  const gboolean is_kept = g_str_equal(value, code);
  if (!target)
    return is_kept ? rw_message_ref(item->message) : rw_item_edit(item, RW_EDIT_SET, value, error);
  g_autoptr(RwPath) bound = rw_item_bind(item, target, error);
  const RwEdit edit = {is_kept ? rw_item_find_writing(item, item->path, code) : RW_EDIT_SET, bound, value};
  return bound ? rw_message_with_edit(item->message, &edit, error) : NULL;
}

static RwMessage *translate_item(const RwItem *item, GError **error) {
  g_autofree char *code = NULL;
  if (!rw_item_read(item, item->path, &code, error))
    return NULL;
  if (is_nothing(item, code))
    return rw_message_ref(item->message);
  g_autoptr(GPtrArray) key = make_key(item, code, error);
  g_autofree char *value =
      key ? rw_lookup_run(item->job->state, (const char *const *)key->pdata, item->job->visit, error) : NULL;
  if (value)
    return write_value(item, code, value, error);
  g_prefix_error(error, "%s: ", item->path->text);
  return NULL;
}

static RwMessage *change(const RwJob *job, GError **error) {
  return rw_change_items(job, NULL, job->message, rw_settings_get_path(job->settings, "path"), translate_item,
                         error);
}

static RwFilter *filter_new(const RwSettings *settings, GError **error) {
  const GArray *rows = rw_settings_get_rows(settings);
  g_autofree const char **keys = g_new0(const char *, rows->len + 2);
  keys[0] = rw_settings_get_text(settings, "key-column");
  if (!keys[0] && rows->len > 0) {
    rw_fail(error, RW_ERROR_INVALID,
            _("With further keys, “key-column” must name the column of the field’s own code"));
    return NULL;
  }
  for (guint i = 0; i < rows->len; i++)
    keys[i + 1] = g_array_index(rows, RwSettingRow, i).name;

  const RwLookupOptions options = {
      rw_settings_get_text(settings, "table"), keys, rw_settings_get_text(settings, "value-column"),
      (RwMissPolicy)rw_settings_get_number(settings, "on-miss"), rw_settings_get_text(settings, "default")};
  RwLookup *lookup =
      rw_lookup_new(rw_settings_get_project(settings), rw_settings_get_route(settings)->path, options, error);
  return lookup ? rw_filter_new_changing(settings, change, lookup, (GDestroyNotify)rw_lookup_free) : NULL;
}

static const RwRowLayout rows = {
    .name = {"column", RW_CELL_TEXT, N_("Column")},
    .value = {"value", RW_CELL_TEMPLATE, N_("Value, such as ${MSH-4}")},
    .add_label = N_("Add Key"),
    .remove_label = N_("Remove Key"),
};

static const RwSetting settings[] = {
    {.key = "path",
     .type = RW_SETTING_PATH,
     .title = N_("Field"),
     .help = N_("Holds the code, and may have [*]. One that is empty is left alone"),
     .required = TRUE},
    {.key = "table",
     .type = RW_SETTING_TABLE,
     .title = N_("Table"),
     .help = N_("A CSV file in a “tables” folder, without its extension"),
     .required = TRUE},
    {.key = "key-column",
     .type = RW_SETTING_TEXT,
     .title = N_("Key Column"),
     .help = N_("Where the code is sought. If empty, the first")},
    {.key = "value-column",
     .type = RW_SETTING_TEXT,
     .title = N_("Value Column"),
     .help = N_("If empty, the first that is no key")},
    {.key = "target",
     .type = RW_SETTING_PATH,
     .title = N_("Target Field"),
     .help = N_("Gets the value. If empty, the field itself")},
    {.key = "on-miss",
     .type = RW_SETTING_CHOICE,
     .title = N_("If No Row Matches"),
     .help = N_("Each miss is counted"),
     .default_value = "error",
     .choices = rw_miss_choices},
    {.key = "default",
     .type = RW_SETTING_TEXT,
     .title = N_("Default"),
     .help = N_("The value for a miss, where the default is used")},
    {.key = "key",
     .type = RW_SETTING_ROWS,
     .title = N_("Further Keys"),
     .help = N_("Other columns that must match, such as the sending facility"),
     .rows = &rows},
    {0},
};

const RwDescriptor rw_translate_descriptor = {
    .kind = RW_KIND_FILTER,
    .type = "translate",
    .title = N_("Code Translation"),
    .help = N_("Replaces the code in a field with its value from a lookup table."),
    .icon = "rw-translate-symbolic",
    .detail = "$(table)",
    .settings = settings,
    .new_filter = filter_new,
};
