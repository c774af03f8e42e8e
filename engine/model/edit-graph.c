#include "engine/model/edit-graph.h"

#include "engine/analysis/layout.h"
#include "engine/core/error.h"
#include "engine/model/draft.h"

#include <glib/gi18n.h>

gboolean rw_route_can_reconnect(const RwRoute *route, const RwConnector *connector, RwEnds ends,
                                GError **error) {
  if (connector->condition && ends.port != RW_PORT_OUT)
    return rw_fail(error, RW_ERROR_INVALID, _("A connector from the %s port cannot have a condition"),
                   rw_port_get_title(ends.port));
  g_autofree char *key = rw_ends_to_key(ends);
  return g_str_equal(key, connector->key) || rw_route_can_connect(route, ends, error);
}

char *rw_edit_reconnect(RwTransaction *transaction, const char *route, const char *key, RwEnds ends) {
  xmlNode *node = rw_transaction_find(transaction, route, key);
  char *new_key = rw_ends_to_key(ends);
  if (!node || !rw_transaction_check_ends(transaction, route, ends))
    return new_key;
  RwDraft *draft = rw_transaction_open(transaction, route);
  if (!g_str_equal(key, new_key) && g_hash_table_contains(draft->subjects, new_key))
    rw_transaction_refuse(transaction, _("“%s” is already connected to “%s”. Join conditions with “or”"),
                          ends.from, ends.to);
  else
    rw_draft_set_ends(draft, node, ends);
  return new_key;
}

void rw_edit_splice(RwTransaction *transaction, const char *route, const RwConnector *connector,
                    const char *id) {
  g_free(rw_edit_reconnect(transaction, route, connector->key,
                           (RwEnds){connector->from->id, connector->port, id}));
  g_free(rw_edit_connect(transaction, route, (RwEnds){id, RW_PORT_OUT, connector->to->id}));
}

static gboolean can_join(const RwRoute *route, const RwConnector *in, const RwConnector *out,
                         GError **error) {
  if (out->port != RW_PORT_OUT)
    return TRUE;
  if (out->condition)
    return rw_fail(error, RW_ERROR_INVALID, _("The conditions after “%s” would be lost"), in->to->name);
  return rw_route_can_connect(route, (RwEnds){in->from->id, in->port, out->to->id}, error);
}

gboolean rw_route_can_bypass(const RwRoute *route, const RwComponent *filter, GError **error) {
  if (filter->kind != RW_KIND_FILTER || filter->incoming->len == 0 ||
      rw_component_count_outgoing(filter, RW_PORT_OUT) == 0)
    return rw_fail(error, RW_ERROR_INVALID, _("“%s” does not stand between other components"), filter->name);
  if (filter == route->error_handler)
    return rw_fail(error, RW_ERROR_INVALID, _("“%s” is the route’s error handler. Choose another first"),
                   filter->name);
  for (guint i = 0; i < filter->incoming->len; i++)
    for (guint j = 0; j < filter->outgoing->len; j++)
      if (!can_join(route, filter->incoming->pdata[i], filter->outgoing->pdata[j], error))
        return FALSE;
  return TRUE;
}

/* Each new connector is a copy of the one that led in, and takes its place in the order. */
void rw_edit_bypass(RwTransaction *transaction, const RwRoute *route, const RwComponent *filter) {
  for (guint i = 0; i < filter->incoming->len; i++) {
    const RwConnector *in = filter->incoming->pdata[i];
    xmlNode *original = rw_transaction_find(transaction, route->path, in->key);
    for (guint j = 0; original && j < filter->outgoing->len; j++) {
      const RwConnector *out = filter->outgoing->pdata[j];
      if (out->port != RW_PORT_OUT)
        continue;
      xmlNode *copy = xmlAddPrevSibling(original, rw_xml_add_copy(original->parent, original));
      rw_draft_set_ends(rw_transaction_open(transaction, route->path), copy,
                        (RwEnds){in->from->id, in->port, out->to->id});
      if (out->disabled)
        rw_xml_set(copy, "disabled", "true");
    }
  }
  rw_edit_remove(transaction, route->path, filter->id);
}

gboolean rw_route_can_use(const RwRoute *route, const RwRoute *target, GError **error) {
  g_autofree char *own = rw_path_get_locker(route->path);
  g_autofree char *other = rw_path_get_locker(target->path);
  if (route == target)
    return rw_fail(error, RW_ERROR_INVALID, _("A route cannot be chained to itself"));
  if (target->is_point && !rw_route_get_point(target))
    return rw_fail(error, RW_ERROR_INVALID, _("%s is broken"), target->path);
  return g_str_equal(own, other) ||
         rw_fail(error, RW_ERROR_INVALID, _("“%s” is in another locker, and nothing connects across lockers"),
                 target->name);
}

const RwComponent *rw_route_find_entrance(const RwRoute *route) {
  for (guint i = 0; i < route->components->len; i++) {
    const RwComponent *component = route->components->pdata[i];
    if (component->kind == RW_KIND_INPUT && rw_component_get_junction(component) == RW_JUNCTION_ROUTE)
      return component;
  }
  return NULL;
}

/* It goes into the leftmost column if that holds inputs, else beside it, and below everything there. */
void rw_edit_add_entrance(RwTransaction *transaction, const RwRoute *route) {
  g_autoptr(GArray) positions = rw_layout_resolve(route);
  RwPosition place = {route->components->len > 0 ? G_MAXINT : 0, 0};
  for (guint i = 0; i < route->components->len; i++) {
    const gboolean is_input = ((const RwComponent *)route->components->pdata[i])->kind == RW_KIND_INPUT;
    const RwPosition at = g_array_index(positions, RwPosition, i);
    place.x = MIN(place.x, at.x - (is_input ? 0 : RW_CARD_WIDTH + RW_COLUMN_GAP));
    place.y = is_input ? MAX(place.y, at.y + RW_ROW_PITCH) : place.y;
  }
  rw_edit_pin(transaction, route);
  g_free(rw_edit_add_component(transaction, route->path, rw_descriptor_find(RW_KIND_INPUT, "route"), place));
}

static gboolean has_entrance(RwTransaction *transaction, const RwRoute *route) {
  xmlNode *root = rw_transaction_find(transaction, route->path, NULL);
  return root && rw_xml_find(root, "input", "type", "route");
}

char *rw_edit_use(RwTransaction *transaction, const RwRoute *route, const RwRoute *target,
                  RwPosition position) {
  const RwComponent *point = rw_route_get_point(target);
  const char *key = point ? "point" : "route";
  const RwDescriptor *descriptor =
      rw_descriptor_find(point ? point->kind : RW_KIND_OUTPUT, point ? "shared" : "route");
  char *id = rw_edit_add_component(transaction, route->path, descriptor, position);
  rw_edit_set(transaction, route->path, id, key, target->id);
  rw_edit_set(transaction, route->path, id, "name", target->name);
  if (!point && !has_entrance(transaction, target))
    rw_edit_add_entrance(transaction, target);
  return id;
}
