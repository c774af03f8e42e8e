#pragma once

#include <glib.h>
#include <json.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_object, json_object_put)

/* A new JSON string, or NULL (which json-c writes as null) for NULL. */
static inline json_object *rw_json_string(const char *text) {
  return text ? json_object_new_string(text) : NULL;
}

/* One line. Borrowed from @object. */
static inline const char *rw_json_write(json_object *object) {
  return json_object_to_json_string_ext(object, JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE);
}
