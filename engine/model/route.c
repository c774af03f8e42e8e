#include "engine/model/route.h"

#include "engine/core/error.h"

#include <glib/gi18n.h>

const char *const rw_route_attributes[] = {"id", "name", "format", "error-handler", "silence", NULL};
const char *const rw_component_attributes[] = {"id", "type", "name", "silence", NULL};
const char *const rw_connector_attributes[] = {"from", "port", "to", "label", "when", "silence", NULL};

void rw_route_free(RwRoute *route) {
  g_ptr_array_unref(route->components);
  g_ptr_array_unref(route->connectors);
  g_hash_table_unref(route->components_by_id);
  g_hash_table_unref(route->connectors_by_key);
  g_string_chunk_free(route->strings);
  g_free(route);
}

const RwComponent *rw_route_find_component(const RwRoute *route, const char *id) {
  return id ? g_hash_table_lookup(route->components_by_id, id) : NULL;
}

const RwConnector *rw_route_find_connector(const RwRoute *route, const char *key) {
  return key ? g_hash_table_lookup(route->connectors_by_key, key) : NULL;
}

gboolean rw_route_can_connect(const RwRoute *route, RwEnds ends, GError **error) {
  const RwComponent *from = rw_route_find_component(route, ends.from);
  const RwComponent *to = rw_route_find_component(route, ends.to);
  if (!from || !to)
    return rw_fail(error, RW_ERROR_INVALID, _("There is no component “%s” in this route"),
                   from ? ends.to : ends.from);
  if (from->descriptor && !rw_descriptor_has_port(from->descriptor, ends.port))
    return rw_fail(error, RW_ERROR_INVALID, _("“%s” has no %s port"), from->name,
                   rw_port_get_title(ends.port));
  if (from == to)
    return rw_fail(error, RW_ERROR_INVALID, _("“%s” cannot be connected to itself"), from->name);
  if (to->kind == RW_KIND_INPUT)
    return rw_fail(error, RW_ERROR_INVALID, _("“%s” is an input, so messages cannot be sent to it"),
                   to->name);
  g_autofree char *key = rw_ends_to_key(ends);
  if (rw_route_find_connector(route, key))
    return rw_fail(error, RW_ERROR_INVALID, _("“%s” is already connected to “%s”. Join conditions with “or”"),
                   from->name, to->name);
  return TRUE;
}

char *rw_route_resolve_file(const RwRoute *route, const char *name) {
  static const char root[] = "/\x01/";
  g_autofree char *folder = g_path_get_dirname(route->path);
  g_autofree char *base = g_strconcat(root, folder, NULL);
  g_autofree char *path = g_canonicalize_filename(name, base);
  return g_str_has_prefix(path, root) ? g_strdup(path + strlen(root)) : NULL;
}

const char *rw_component_get_setting(const RwComponent *component, const char *key) {
  for (guint i = 0; i < component->settings->len; i++) {
    const RwPair *pair = &g_array_index(component->settings, RwPair, i);
    if (g_str_equal(pair->name, key))
      return pair->value;
  }
  const RwSetting *setting =
      component->descriptor ? rw_descriptor_find_setting(component->descriptor, key) : NULL;
  return setting ? setting->default_value : NULL;
}

char *rw_component_find_script(const RwComponent *component, const RwRoute *route) {
  const RwSetting *setting = component->descriptor ? component->descriptor->settings : NULL;
  for (; setting && setting->key; setting++) {
    const char *name = rw_component_get_setting(component, setting->key);
    if (setting->type == RW_SETTING_SCRIPT && name)
      return rw_route_resolve_file(route, name);
  }
  return NULL;
}

RwPlace rw_component_place(const RwComponent *component, const RwRoute *route, const char *setting) {
  return (RwPlace){route->path, component->line, component->id, setting};
}

RwPlace rw_connector_place(const RwConnector *connector, const RwRoute *route, const char *attribute) {
  return (RwPlace){route->path, connector->line, connector->key, attribute};
}

RwEnds rw_connector_get_ends(const RwConnector *connector) {
  return (RwEnds){connector->from->id, connector->port, connector->to->id};
}

char *rw_ends_to_key(RwEnds ends) {
  return g_strconcat(ends.from, ":", rw_port_to_string(ends.port), ":", ends.to, NULL);
}
