#include "engine/store/content.h"

#include "engine/core/json.h"
#include "engine/formats/formats.h"
#include "engine/formats/raw.h"

static void add(json_object **meta, const char *key, json_object *value) {
  if (!*meta)
    *meta = json_object_new_object();
  json_object_object_add(*meta, key, value);
}

static void add_properties(json_object **meta, const RwMessage *message) {
  g_autoptr(GList) names = rw_message_list_properties(message);
  json_object *properties = NULL;
  for (const GList *name = names; name; name = name->next)
    add(&properties, name->data, json_object_new_string(rw_message_get_property(message, name->data)));
  if (properties)
    add(meta, "properties", properties);
}

static void add_errors(json_object **meta, const char *const *errors) {
  if (!*errors)
    return;
  json_object *list = json_object_new_array();
  for (; *errors; errors++)
    json_object_array_add(list, json_object_new_string(*errors));
  add(meta, "errors", list);
}

char *rw_content_write_meta(const RwMessage *message) {
  g_autoptr(json_object) meta = NULL;
  const RwEncoding encoding = rw_message_get_encoding(message);
  const RwRecovery recovery = rw_message_get_recovery(message);
  if (rw_message_get_format(message) != rw_format_get_default())
    add(&meta, "format", json_object_new_string(rw_message_get_format(message)->name));
  if (encoding.charset)
    add(&meta, "charset", json_object_new_string(encoding.charset));
  if (encoding.forced)
    add(&meta, "forced", json_object_new_boolean(TRUE));
  if (recovery.failures > 0)
    add(&meta, "failures", json_object_new_int((int)recovery.failures));
  if (recovery.reached_handler)
    add(&meta, "reached-handler", json_object_new_boolean(TRUE));
  add_properties(&meta, message);
  add_errors(&meta, rw_message_get_errors(message));
  return meta ? g_strdup(rw_json_write(meta)) : NULL;
}

static json_object *member(const json_object *meta, const char *key) {
  return json_object_object_get(meta, key);
}

static void attach(RwMessage **message, const json_object *meta) {
  const json_object *properties = member(meta, "properties");
  if (json_object_is_type(properties, json_type_object)) {
    json_object_iter iter;
    json_object_object_foreachC (properties, iter)
      rw_message_replace(message,
                         rw_message_with_property(*message, iter.key, json_object_get_string(iter.val)));
  }
  const json_object *errors = member(meta, "errors");
  for (gsize i = 0; json_object_is_type(errors, json_type_array) && i < json_object_array_length(errors); i++)
    rw_message_replace(message, rw_message_with_error(
                                    *message, json_object_get_string(json_object_array_get_idx(errors, i))));
  const RwRecovery recovery = {(guint)json_object_get_int(member(meta, "failures")),
                               json_object_get_boolean(member(meta, "reached-handler"))};
  rw_message_replace(message, rw_message_with_recovery(*message, recovery));
}

RwMessage *rw_content_read(sqlite3_stmt *statement, int column) {
  const char *data = sqlite3_column_blob(statement, column);
  g_autoptr(GBytes) bytes = g_bytes_new(data, (gsize)sqlite3_column_bytes(statement, column));
  const char *text = (const char *)sqlite3_column_text(statement, column + 1);
  g_autoptr(json_object) meta = text ? json_tokener_parse(text) : NULL;

  const char *format_name = json_object_get_string(member(meta, "format"));
  const RwFormat *format = format_name ? rw_format_find(format_name) : NULL;
  const RwEncoding encoding = {g_intern_string(json_object_get_string(member(meta, "charset"))),
                               json_object_get_boolean(member(meta, "forced"))};
  RwMessage *message = rw_message_new(format        ? format
                                      : format_name ? &rw_raw_format
                                                    : rw_format_get_default(),
                                      bytes, encoding);
  if (meta)
    attach(&message, meta);
  return message;
}
