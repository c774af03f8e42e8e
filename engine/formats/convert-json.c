/* The JSON form of a plain tree. An array that is a member of a record always means repeats. */

#include "engine/core/error.h"
#include "engine/formats/convert-private.h"

#include <glib/gi18n.h>

static void fold(const RwPart *plain, RwPart *json);

static void fold_list(const RwPart *plain, guint first, RwPart *array) {
  array->shape = RW_SHAPE_LIST;
  for (guint i = first; i < plain->children->len; i++) {
    const RwPart *child = rw_part_child(plain, i);
    RwPart *item = rw_part_add(
        array, "", plain->shape == RW_SHAPE_LIST && !*child->name ? RW_SHAPE_TEXT : RW_SHAPE_RECORD);
    fold(child, item->shape == RW_SHAPE_RECORD ? rw_part_add(item, child->name, RW_SHAPE_TEXT) : item);
  }
}

/* Whether parts of one name always stand together, so that arrays of them keep the order. */
static gboolean is_grouped(const RwPart *record) {
  for (guint i = 1; i < record->children->len; i++) {
    const RwPart *child = rw_part_child(record, i);
    if (!g_str_equal(child->name, rw_part_child(record, i - 1)->name) &&
        rw_part_find(record, child->name, 0) != child)
      return FALSE;
  }
  return TRUE;
}

static gboolean is_named_list(const RwPart *part) {
  return part->shape == RW_SHAPE_LIST && part->children->len > 0 && *rw_part_child(part, 0)->name &&
         !g_str_equal(part->name, RW_CONTENT);
}

static void fold_record(const RwPart *plain, RwPart *object) {
  const gboolean grouped = is_grouped(plain);
  for (guint i = 0; i < plain->children->len; i++) {
    const RwPart *child = rw_part_child(plain, i);
    const gboolean repeats = child->repeats || rw_part_find(plain, child->name, 1);
    if (!grouped && (repeats || child->name[0] != '@')) {
      fold_list(plain, i, rw_part_add(object, RW_CONTENT, RW_SHAPE_LIST));
      return;
    }
    RwPart *member = rw_part_find(object, child->name, 0);
    if (!member)
      member = rw_part_add(object, child->name, RW_SHAPE_TEXT);
    if (repeats)
      fold(child, rw_part_add(member, "", RW_SHAPE_TEXT));
    else
      fold(child, is_named_list(child) ? rw_part_add(member, RW_CONTENT, RW_SHAPE_LIST) : member);
  }
}

static void fold(const RwPart *plain, RwPart *json) {
  rw_part_set(json, plain->value, plain->shape);
  if (plain->shape == RW_SHAPE_LIST)
    fold_list(plain, 0, json);
  else
    fold_record(plain, json);
}

RwPart *rw_convert_plain_to_json(const RwPart *plain) {
  RwPart *json = rw_part_new("", RW_SHAPE_TEXT);
  fold(plain, json);
  return json;
}

gboolean rw_convert_is_ordered(const RwPart *json) {
  for (guint i = 0; i < json->children->len; i++)
    if (rw_part_child(json, i)->shape != RW_SHAPE_RECORD || rw_part_child(json, i)->children->len != 1)
      return FALSE;
  return json->shape == RW_SHAPE_LIST;
}

static gboolean unfold(const RwPart *json, RwPart *plain, GError **error);

static gboolean unfold_repeats(const RwPart *array, RwPart *parent, GError **error) {
  for (guint i = 0; i < array->children->len; i++) {
    RwPart *part = rw_part_add(parent, array->name, RW_SHAPE_TEXT);
    part->repeats = TRUE;
    if (!unfold(rw_part_child(array, i), part, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean unfold_items(const RwPart *array, RwPart *plain, GError **error);

static gboolean unfold_members(const RwPart *object, gboolean is_item, RwPart *plain, GError **error) {
  gboolean done = TRUE;
  for (guint i = 0; done && i < object->children->len; i++) {
    const RwPart *member = rw_part_child(object, i);
    if (g_str_equal(member->name, RW_CONTENT) && rw_convert_is_ordered(member))
      done = unfold_items(member, plain, error);
    else if (member->shape == RW_SHAPE_LIST && !(is_item && rw_convert_is_ordered(member)))
      done = unfold_repeats(member, plain, error);
    else
      done = unfold(member, rw_part_add(plain, member->name, RW_SHAPE_TEXT), error);
  }
  return done;
}

static gboolean unfold_items(const RwPart *array, RwPart *plain, GError **error) {
  for (guint i = 0; i < array->children->len; i++) {
    if (rw_part_child(array, i)->shape != RW_SHAPE_RECORD)
      return rw_fail(error, RW_ERROR_INVALID, _("An item of an array has no name. Make it an object"));
    if (!unfold_members(rw_part_child(array, i), TRUE, plain, error))
      return FALSE;
  }
  return TRUE;
}

/* Other formats would take null for a word. */
static gboolean unfold(const RwPart *json, RwPart *plain, GError **error) {
  if (json->shape == RW_SHAPE_LITERAL && g_str_equal(json->value, "null"))
    rw_part_set(plain, "", RW_SHAPE_TEXT);
  else
    rw_part_set(plain, json->value, json->shape);
  return json->shape == RW_SHAPE_LIST ? unfold_items(json, plain, error)
                                      : unfold_members(json, FALSE, plain, error);
}

RwPart *rw_convert_json_to_plain(const RwPart *json, GError **error) {
  g_autoptr(RwPart) plain = rw_part_new("", RW_SHAPE_TEXT);
  return unfold(json, plain, error) ? g_steal_pointer(&plain) : NULL;
}
