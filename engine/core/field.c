#include "engine/core/field.h"

static void field_clear(RwField *field) {
  g_free(field->name);
  g_free(field->title);
  g_free(field->path);
  g_free(field->pattern);
}

GArray *rw_fields_new(void) {
  GArray *fields = g_array_new(FALSE, FALSE, sizeof(RwField));
  g_array_set_clear_func(fields, (GDestroyNotify)field_clear);
  return fields;
}
