#include "engine/core/structure.h"

#include "engine/core/error.h"

#include <glib/gi18n.h>

GArray *rw_message_list_fields(const RwMessage *message, const RwField *parent, RwFieldSet set,
                               GError **error) {
  const RwIndex *index = rw_message_get_index(message, error);
  GArray *fields = index ? rw_fields_new() : NULL;
  if (index && rw_message_get_format(message)->list)
    rw_message_get_format(message)->list(index, parent, set, fields);
  return fields;
}

char *rw_message_read_field(const RwMessage *message, const RwField *field, GError **error) {
  const RwIndex *index = rw_message_get_index(message, error);
  return index ? rw_message_get_format(message)->read(index, field, error) : NULL;
}

static void add_paths(const RwMessage *message, const RwField *parent, GPtrArray *paths) {
  g_autoptr(GArray) fields = rw_message_list_fields(message, parent, RW_FIELDS_PRESENT, NULL);
  for (guint i = 0; i < fields->len; i++) {
    RwField *field = &g_array_index(fields, RwField, i);
    if (field->shape >= RW_SHAPE_RECORD)
      add_paths(message, field, paths);
    else if (field->span.size > 0)
      g_ptr_array_add(paths, g_steal_pointer(&field->path));
  }
}

GPtrArray *rw_message_list_paths(const RwMessage *message, GError **error) {
  const RwIndex *index = rw_message_get_index(message, error);
  GPtrArray *paths = index ? g_ptr_array_new_with_free_func(g_free) : NULL;
  if (index)
    add_paths(message, NULL, paths);
  return paths;
}

gboolean rw_message_fill_part(const RwMessage *message, const RwField *field, RwPart *part, GError **error) {
  part->repeats = field && field->repeats;
  if (field && field->shape < RW_SHAPE_RECORD) {
    part->value = rw_message_read_field(message, field, error);
    return part->value != NULL;
  }
  g_autoptr(GArray) fields = rw_message_list_fields(message, field, RW_FIELDS_PRESENT, error);
  for (guint i = 0; fields && i < fields->len; i++) {
    const RwField *inner = &g_array_index(fields, RwField, i);
    if (!rw_message_fill_part(message, inner, rw_part_add(part, inner->name, inner->shape), error))
      return FALSE;
  }
  return fields != NULL;
}

RwPart *rw_message_field_to_part(const RwMessage *message, const RwField *field, GError **error) {
  g_autoptr(RwPart) part = rw_part_new(field->name, field->shape);
  return rw_message_fill_part(message, field, part, error) ? g_steal_pointer(&part) : NULL;
}

RwPart *rw_message_to_part(const RwMessage *message, GError **error) {
  g_autoptr(RwPart) root = rw_part_new("", rw_message_get_format(message)->root_shape);
  return rw_message_fill_part(message, NULL, root, error) ? g_steal_pointer(&root) : NULL;
}

RwMessage *rw_message_with_part(const RwMessage *message, const RwFormat *format, const RwPart *root,
                                GError **error) {
  if (!format->assemble) {
    rw_fail(error, RW_ERROR_INVALID, _("A message in the format “%s” has no fields"), _(format->title));
    return NULL;
  }
  g_autoptr(GBytes) bytes = format->assemble(format, root, error);
  return rw_message_with_body(message, format, bytes, (RwEncoding){0}, error);
}

GPtrArray *rw_message_validate(const RwMessage *message, GError **error) {
  const RwIndex *index = rw_message_get_index(message, error);
  GPtrArray *findings = index ? g_ptr_array_new_with_free_func(g_free) : NULL;
  if (index && rw_message_get_format(message)->validate)
    rw_message_get_format(message)->validate(index, findings);
  return findings;
}
