#include "engine/analysis/behaviour.h"

static gboolean same_pairs(const GArray *a, const GArray *b) {
  for (guint i = 0; i < a->len && a->len == b->len; i++) {
    const RwPair *first = &g_array_index(a, RwPair, i);
    const RwPair *second = &g_array_index(b, RwPair, i);
    if (!g_str_equal(first->name, second->name) || !g_str_equal(first->value, second->value))
      return FALSE;
  }
  return a->len == b->len;
}

static gboolean same_connector(const RwConnector *a, const RwConnector *b) {
  return g_str_equal(a->key, b->key) && g_strcmp0(a->condition, b->condition) == 0 &&
         a->disabled == b->disabled;
}

static gboolean same_component(const RwComponent *a, const RwComponent *b) {
  if (!b || a->descriptor != b->descriptor || a->disabled != b->disabled ||
      a->outgoing->len != b->outgoing->len)
    return FALSE;
  for (guint i = 0; i < a->outgoing->len; i++)
    if (!same_connector(a->outgoing->pdata[i], b->outgoing->pdata[i]))
      return FALSE;
  return same_pairs(a->settings, b->settings) && same_pairs(a->properties, b->properties);
}

static gboolean same_route(const RwRoute *a, const RwRoute *b) {
  if (!a || !b || !g_str_equal(a->id, b->id) || a->format != b->format ||
      a->components->len != b->components->len ||
      g_strcmp0(a->error_handler ? a->error_handler->id : NULL,
                b->error_handler ? b->error_handler->id : NULL) != 0)
    return FALSE;
  for (guint i = 0; i < a->components->len; i++) {
    const RwComponent *component = a->components->pdata[i];
    if (!same_component(component, rw_route_find_component(b, component->id)))
      return FALSE;
  }
  return TRUE;
}

gboolean rw_projects_behave_alike(const RwProject *a, const RwProject *b) {
  g_autoptr(GPtrArray) changes = rw_project_list_changes(a, b);
  for (guint i = 0; i < changes->len; i++) {
    const char *path = changes->pdata[i];
    if (rw_file_kind_of(path) != RW_FILE_FOLDER &&
        !same_route(rw_project_find_route(a, path), rw_project_find_route(b, path)))
      return FALSE;
  }
  return TRUE;
}
