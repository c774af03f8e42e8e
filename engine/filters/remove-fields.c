#include "engine/filters/items.h"
#include "engine/filters/job.h"

#include <glib/gi18n.h>

enum {
  ACTION_REMOVE,
  ACTION_CLEAR
};

static RwMessage *remove_item(const RwItem *item, GError **error) {
  if (rw_settings_get_number(item->job->settings, "action") == ACTION_REMOVE)
    return rw_item_edit(item, RW_EDIT_REMOVE, "", error);
  /* A value that is not text cannot be read, but it is there, and can be cleared. */
  g_autofree char *value = NULL;
  const gboolean is_absent = rw_item_read(item, item->path, &value, NULL) && !value;
  return is_absent ? rw_message_ref(item->message) : rw_item_edit(item, RW_EDIT_SET, "", error);
}

static RwMessage *apply(const RwJob *job, const RwSettingRow *row, RwMessage *message, GError **error) {
  return rw_change_items(job, row, message, row->path, remove_item, error);
}

static RwFilter *filter_new(const RwSettings *settings, GError **error) {
  return rw_filter_new_for_rows(settings, apply);
}

static const RwChoice actions[] = {{"remove", N_("Remove")}, {"clear", N_("Clear")}, {0}};

static const RwRowLayout rows = {
    .name = {"path", RW_CELL_PATH, N_("Field, such as PID-5.1")},
    .add_label = N_("Add Field"),
    .remove_label = N_("Remove Field"),
};

static const RwSetting settings[] = {
    {.key = "action",
     .type = RW_SETTING_CHOICE,
     .title = N_("Action"),
     .help = N_("Clearing empties a value and keeps its place"),
     .default_value = "remove",
     .choices = actions},
    {.key = "field",
     .type = RW_SETTING_ROWS,
     .title = N_("Fields"),
     .help = N_("Such as PID-19, NK1[*] or PID-3[2]. What is absent stays so"),
     .rows = &rows},
    {0},
};

const RwDescriptor rw_remove_fields_descriptor = {
    .kind = RW_KIND_FILTER,
    .type = "remove-fields",
    .title = N_("Remove Fields"),
    .help = N_("Removes or clears fields, repeats and segments."),
    .icon = "rw-field-remove-symbolic",
    .detail = "$(field)",
    .settings = settings,
    .new_filter = filter_new,
};
