#include "engine/filters/job.h"

#include <glib/gi18n.h>

static RwMessage *apply(const RwJob *job, const RwSettingRow *row, RwMessage *message, GError **error) {
  g_autofree char *value = rw_template_render(row->value, message, NULL, error);
  return value ? rw_message_with_property(message, row->name, value) : NULL;
}

static RwFilter *filter_new(const RwSettings *settings, GError **error) {
  return rw_filter_new_for_rows(settings, apply);
}

static const RwRowLayout rows = {
    .name = {"name", RW_CELL_PROPERTY, N_("Property name")},
    .value = {"value", RW_CELL_TEMPLATE, N_("Value, such as ${PID-3.1}")},
    .add_label = N_("Add Property"),
    .remove_label = N_("Remove Property"),
};

static const RwSetting settings[] = {
    {.key = "property",
     .type = RW_SETTING_ROWS,
     .title = N_("Properties"),
     .help = N_("Set in order. A value may hold ${PV1-3.1}, ${@property} and $(Variable)"),
     .rows = &rows},
    {0},
};

const RwDescriptor rw_set_properties_descriptor = {
    .kind = RW_KIND_FILTER,
    .type = "set-properties",
    .title = N_("Set Properties"),
    .help = N_("Attaches named values to a message, for later conditions, scripts and file names."),
    .icon = "rw-tag-symbolic",
    .detail = "$(property)",
    .settings = settings,
    .new_filter = filter_new,
};
