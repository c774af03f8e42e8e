/* Finds the messages that a message stands for, and the mapping that each needs. */

#include "engine/core/error.h"
#include "engine/formats/convert-private.h"

#include <glib/gi18n.h>

static const RwField *field_at(const GArray *fields, guint i) {
  return &g_array_index(fields, RwField, i);
}

static GArray *list(const RwMessage *message, const RwField *parent) {
  return rw_message_list_fields(message, parent, RW_FIELDS_PRESENT, NULL);
}

/* Whether the items of an array are whole messages of @to, and not the segments of one. */
static gboolean are_messages(const RwMessage *message, const GArray *items, const RwFormat *to) {
  if (to->root_shape != RW_SHAPE_LIST || items->len == 0 || field_at(items, 0)->shape == RW_SHAPE_LIST)
    return TRUE;
  g_autoptr(GArray) members = list(message, field_at(items, 0));
  return members->len > 1;
}

static gboolean are_records(const GArray *fields) {
  for (guint i = 0; i < fields->len; i++)
    if (field_at(fields, i)->shape != RW_SHAPE_RECORD)
      return FALSE;
  return fields->len > 0;
}

/* NULL if @root is one message. Rows may also be under one name, as in {"patients": […]}. */
static GArray *list_json_batch(const RwMessage *message, const RwField *root, const RwFormat *to) {
  if (rw_convert_is_form(to))
    return NULL;
  g_autoptr(GArray) items = list(message, root);
  if (root->shape == RW_SHAPE_LIST)
    return are_messages(message, items, to) ? g_steal_pointer(&items) : NULL;
  if (!to->is_tabular || to->definition || items->len != 1 || field_at(items, 0)->shape != RW_SHAPE_LIST ||
      g_str_equal(field_at(items, 0)->name, RW_CONTENT))
    return NULL;
  g_autoptr(GArray) rows = list(message, field_at(items, 0));
  return are_records(rows) ? g_steal_pointer(&rows) : NULL;
}

/* NULL if @root is one message. Rows may be within an element of any name. */
static GArray *list_xml_batch(const RwMessage *message, const RwField *root, const RwFormat *to) {
  g_autoptr(GArray) items = list(message, root);
  gboolean is_ours = FALSE;
  while (items->len > 0 && field_at(items, 0)->name[0] == '@') {
    is_ours |= rw_span_is(field_at(items, 0)->span, RW_MARKS_NAMESPACE);
    g_array_remove_index(items, 0);
  }
  const gboolean is_batch = g_str_equal(root->name, RW_BATCH_ELEMENT) && (is_ours || !rw_convert_is_form(to));
  const gboolean has_rows =
      to->is_tabular && !g_str_equal(root->name, RW_MESSAGE_ELEMENT) && are_records(items);
  return (is_batch || has_rows) && to != &rw_xml_format ? g_steal_pointer(&items) : NULL;
}

GArray *rw_convert_list_items(const RwMessage *message, const RwFormat *to, GError **error) {
  const RwFormat *from = rw_message_get_format(message);
  if (!rw_convert_is_form(from))
    return g_array_append_vals(rw_fields_new(), &(RwField){0}, 1);
  g_autoptr(GArray) roots = from == &rw_json_format
                                ? rw_json_list_root(message, error)
                                : rw_message_list_fields(message, NULL, RW_FIELDS_PRESENT, error);
  if (!roots)
    return NULL;
  GArray *batch =
      (from == &rw_json_format ? list_json_batch : list_xml_batch)(message, field_at(roots, 0), to);
  return batch ? batch : g_steal_pointer(&roots);
}

static RwPart *map_to_plain(const RwPart *tree, const RwFormat *from, const RwFormat *to, GError **error) {
  g_autoptr(RwPart) plain = from == &rw_json_format ? rw_convert_json_to_plain(tree, error)
                                                    : rw_convert_xml_to_plain(tree, to->root_shape);
  if (plain && plain->value) {
    rw_fail(error, RW_ERROR_INVALID, _("A single value has no names, and so cannot become %s"), _(to->title));
    return NULL;
  }
  if (plain)
    plain->shape = to->root_shape;
  return g_steal_pointer(&plain);
}

RwPart *rw_convert_item(const RwMessage *message, const RwField *item, const RwFormat *to, GError **error) {
  const RwFormat *from = rw_message_get_format(message);
  if (!from->list || !to->assemble) {
    rw_fail(error, RW_ERROR_INVALID, _("A message in the format “%s” has no fields"),
            _((from->list ? to : from)->title));
    return NULL;
  }
  const RwIndex *index = rw_message_get_index(message, error);
  if (!index || (from->check_listed && !from->check_listed(index, error)))
    return NULL;
  g_autoptr(RwPart) tree =
      item->name ? rw_message_field_to_part(message, item, error) : rw_message_to_part(message, error);
  if (!tree || (!rw_convert_is_form(from) && !rw_convert_is_form(to)))
    return g_steal_pointer(&tree);
  if (to == &rw_json_format)
    return from == &rw_xml_format ? rw_convert_xml_to_json(tree) : rw_convert_plain_to_json(tree);
  if (to == &rw_xml_format)
    return from == &rw_json_format ? rw_convert_json_to_xml(tree) : rw_convert_plain_to_xml(tree);
  return map_to_plain(tree, from, to, error);
}

RwMessage *rw_convert_make(const RwMessage *message, const RwField *item, const RwFormat *to,
                           GError **error) {
  if (rw_message_get_format(message) == to)
    return rw_message_get_index(message, error) ? rw_message_ref((RwMessage *)message) : NULL;
  g_autoptr(RwPart) tree = rw_convert_item(message, item, to, error);
  return tree ? rw_message_with_part(message, to, tree, error) : NULL;
}

RwMessage *rw_message_convert(const RwMessage *message, const RwFormat *to, GError **error) {
  g_autoptr(GArray) items = rw_convert_list_items(message, to, error);
  if (items && items->len != 1) {
    rw_fail(error, RW_ERROR_INVALID, _("This would be %u messages in %s, and not one"), items->len,
            _(to->title));
    return NULL;
  }
  return items ? rw_convert_make(message, field_at(items, 0), to, error) : NULL;
}
