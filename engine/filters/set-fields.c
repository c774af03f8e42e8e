#include "engine/filters/items.h"
#include "engine/filters/job.h"

#include <glib/gi18n.h>

static RwMessage *set_item(const RwItem *item, GError **error) {
  g_autofree char *value = rw_template_render(item->row->value, item->view, NULL, error);
  return rw_item_edit(item, RW_EDIT_SET, value, error);
}

static RwMessage *apply(const RwJob *job, const RwSettingRow *row, RwMessage *message, GError **error) {
  return rw_change_items(job, row, message, row->path, set_item, error);
}

static RwFilter *filter_new(const RwSettings *settings, GError **error) {
  return rw_filter_new_for_rows(settings, apply);
}

static const RwRowLayout rows = {
    .name = {"path", RW_CELL_PATH, N_("Field, such as PID-5.1")},
    .value = {"value", RW_CELL_TEMPLATE, N_("Value, such as ${PID-3.1}")},
    .add_label = N_("Add Field"),
    .remove_label = N_("Remove Field"),
};

static const RwSetting settings[] = {
    {.key = "field",
     .type = RW_SETTING_ROWS,
     .title = N_("Fields"),
     .help = N_(
         "Set in order. A path with [*] sets each item, and the same list in its value then means that item"),
     .rows = &rows},
    {0},
};

const RwDescriptor rw_set_fields_descriptor = {
    .kind = RW_KIND_FILTER,
    .type = "set-fields",
    .title = N_("Set Fields"),
    .help = N_("Gives fields new values, which are escaped."),
    .icon = "rw-field-set-symbolic",
    .detail = "$(field)",
    .settings = settings,
    .new_filter = filter_new,
};
