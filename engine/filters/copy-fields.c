#include "engine/filters/items.h"
#include "engine/filters/job.h"
#include "engine/formats/xml/extract.h"

#include <glib/gi18n.h>

static RwMessage *copy_item(const RwItem *item, GError **error) {
  g_autoptr(RwPath) from = rw_item_bind(item, item->row->path, error);
  g_autofree char *value = NULL;
  if (!from || !rw_item_read(item, from, &value, error))
    return NULL;
  if (!value)
    return rw_item_edit(item, RW_EDIT_REMOVE, "", error);
  if (rw_xml_has_parts(item->view, from))
    return rw_xml_copy(item->view, from, item->message, item->path, error);
  const RwEditKind kind = rw_item_find_writing(item, from);
  g_autofree char *old = NULL;
  if (kind == RW_EDIT_SET_RAW || !rw_item_read(item, item->path, &old, NULL) || g_strcmp0(old, value) != 0)
    return rw_item_edit(item, kind, value, error);
  /* A target whose parts happen to read as the value would be left as it is. */
  g_autoptr(RwMessage) emptied = rw_item_edit(item, RW_EDIT_SET, "", error);
  return emptied ? rw_message_with_edit(emptied, &(RwEdit){kind, item->path, value}, error) : NULL;
}

static RwMessage *apply(const RwJob *job, const RwSettingRow *row, RwMessage *message, GError **error) {
  return rw_change_items(job, row, message, row->value_path, copy_item, error);
}

static RwFilter *filter_new(const RwSettings *settings, GError **error) {
  return rw_filter_new_for_rows(settings, apply);
}

static const RwRowLayout rows = {
    .name = {"from", RW_CELL_PATH, N_("From, such as PID-5")},
    .value = {"to", RW_CELL_PATH, N_("To, such as NK1-2")},
    .add_label = N_("Add Copy"),
    .remove_label = N_("Remove Copy"),
};

static const RwSetting settings[] = {
    {.key = "copy",
     .type = RW_SETTING_ROWS,
     .title = N_("Copies"),
     .help = N_("Made in order. Where the source is absent, the target is removed"),
     .rows = &rows},
    {0},
};

const RwDescriptor rw_copy_fields_descriptor = {
    .kind = RW_KIND_FILTER,
    .type = "copy-fields",
    .title = N_("Copy Fields"),
    .help = N_("Copies fields with their parts, or whole segments, within a message."),
    .icon = "rw-field-copy-symbolic",
    .detail = "$(copy)",
    .settings = settings,
    .new_filter = filter_new,
};
