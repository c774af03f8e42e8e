/* Adding components and connectors, however the user asked for them. */

#include "engine/model/edit-graph.h"
#include "ui/canvas/private.h"
#include "ui/widgets/rows.h"

#include <glib/gi18n.h>

#define COLUMN_PITCH (RW_CARD_WIDTH + RW_COLUMN_GAP)

void rw_spot_clear(RwSpot *spot) {
  g_clear_pointer(&spot->from, g_free);
  g_clear_pointer(&spot->connector, g_free);
}

static const RwRoute *find_target(const RwCanvas *self, const RwRow *row) {
  return rw_project_find_route(self->scene->project, row->place.file);
}

RwKind rw_canvas_get_row_kind(const RwCanvas *self, const RwRow *row) {
  const RwComponent *point = rw_route_get_point(find_target(self, row));
  return rw_row_get_descriptor(row) ? rw_row_get_descriptor(row)->kind : point ? point->kind : RW_KIND_OUTPUT;
}

gboolean rw_canvas_can_add_row(const RwCanvas *self, const RwRow *row, GError **error) {
  if (self->overview)
    return rw_fail(error, RW_ERROR_INVALID, _("Open a route to add to it"));
  if (rw_row_get_descriptor(row))
    return TRUE;
  return find_target(self, row)
             ? rw_route_can_use(self->scene->route, find_target(self, row), error)
             : rw_fail(error, RW_ERROR_INVALID, _("Only routes and shared points can be put here"));
}

static void shift_cards_from(const RwCanvas *self, RwTransaction *transaction, double left, int distance,
                             const char *except) {
  for (guint i = 0; distance > 0 && i < self->scene->cards->len; i++) {
    const RwCard *card = rw_scene_card(self->scene, i);
    const RwPosition at = rw_card_get_position(card);
    if (card->rect.x >= left && !g_str_equal(card->id, except))
      rw_edit_move(transaction, self->parent.path, card->id, (RwPosition){at.x + distance, at.y});
  }
}

void rw_canvas_splice(RwCanvas *self, RwTransaction *transaction, const RwConnector *connector,
                      const char *id, RwPosition position) {
  const RwPosition from = rw_card_get_position(rw_scene_card(self->scene, connector->from->number));
  const RwPosition to = rw_card_get_position(rw_scene_card(self->scene, connector->to->number));
  rw_edit_splice(transaction, self->parent.path, connector, id);
  if (to.x <= from.x)
    return;
  const int least =
      rw_connector_get_caption(connector) ? MIN(to.x, from.x + 2 * COLUMN_PITCH) : from.x + COLUMN_PITCH;
  position = (RwPosition){MAX(position.x, least), to.y};
  rw_edit_move(transaction, self->parent.path, id, position);
  shift_cards_from(self, transaction, to.x, position.x + COLUMN_PITCH - to.x, id);
}

RwPosition rw_canvas_find_position(const RwCanvas *self, RwKind kind, RwPoint centre) {
  RwRect rect = rw_rect_around(centre, RW_CARD_WIDTH, RW_CARD_HEIGHT);
  const RwRect lane = kind == RW_KIND_INPUT ? self->scene->input_lane : self->scene->output_lane;
  if (kind != RW_KIND_FILTER && centre.x > lane.x - RW_COLUMN_GAP &&
      centre.x < rw_rect_right(lane) + RW_COLUMN_GAP)
    rect.x = lane.x + RW_LANE_MARGIN;
  return rw_snap(self->scene, rect, NULL);
}

/* What the user did not point at goes to its lane. A filter that reaches the output lane pushes it on. */
static RwPosition make_room(const RwCanvas *self, RwTransaction *transaction, RwKind kind,
                            const RwSpot *spot) {
  RwPosition at = rw_canvas_find_position(self, kind, spot->centre);
  const int output_x = (int)(self->scene->output_lane.x + RW_LANE_MARGIN);
  if (spot->is_guess && kind == RW_KIND_INPUT)
    at.x = (int)(self->scene->input_lane.x + RW_LANE_MARGIN);
  if (spot->is_guess && kind == RW_KIND_OUTPUT)
    at.x = spot->from ? MAX(at.x, output_x) : output_x;
  if (spot->is_guess && kind == RW_KIND_FILTER && at.x <= output_x && at.x + COLUMN_PITCH > output_x) {
    shift_cards_from(self, transaction, output_x, at.x + COLUMN_PITCH - output_x, "");
    if (at.x + RW_CARD_WIDTH > output_x)
      return at;
  }
  return rw_find_room(self->scene, (RwRect){at.x, at.y, RW_CARD_WIDTH, RW_CARD_HEIGHT},
                      spot->from && spot->port == RW_PORT_NO_MATCH ? -RW_ROW_PITCH : RW_ROW_PITCH);
}

static const RwConnector *find_connector_at(const RwRoute *route, const RwSpot *spot) {
  const RwComponent *from = spot->inserts ? rw_route_find_component(route, spot->from) : NULL;
  for (guint i = 0; from && rw_component_count_outgoing(from, RW_PORT_OUT) == 1 && i < from->outgoing->len;
       i++)
    if (((const RwConnector *)from->outgoing->pdata[i])->port == RW_PORT_OUT)
      return from->outgoing->pdata[i];
  return rw_route_find_connector(route, spot->connector);
}

void rw_canvas_add_row(RwCanvas *self, const RwRow *row, const RwSpot *spot) {
  RwDocument *document = rw_canvas_get_document(self);
  const RwRoute *route = self->scene->route;
  g_autoptr(GError) error = NULL;
  if (!rw_canvas_can_add_row(self, row, &error)) {
    rw_document_tell(document, "%s", error->message);
    return;
  }
  const RwKind kind = rw_canvas_get_row_kind(self, row);
  const RwConnector *into = kind == RW_KIND_FILTER ? find_connector_at(route, spot) : NULL;
  g_autoptr(RwTransaction) transaction = rw_canvas_begin(self);
  const RwPosition at =
      into ? rw_canvas_find_position(self, kind, spot->centre) : make_room(self, transaction, kind, spot);
  g_autofree char *id = rw_row_get_descriptor(row)
                            ? rw_edit_add_component(transaction, route->path, rw_row_get_descriptor(row), at)
                            : rw_edit_use(transaction, route, find_target(self, row), at);
  if (into)
    rw_canvas_splice(self, transaction, into, id, at);
  else if (spot->from && kind != RW_KIND_INPUT)
    g_free(rw_edit_connect(transaction, route->path, (RwEnds){spot->from, spot->port, id}));
  if (!rw_document_commit(document, transaction, _("Add Component"), NULL))
    return;
  rw_canvas_select(self, id);
  rw_canvas_scroll_to(self, id);
  gtk_widget_grab_focus(GTK_WIDGET(self->area));
}

RwPoint rw_canvas_guess_point(const RwCanvas *self) {
  const RwRect visible = rw_canvas_get_visible(self);
  const RwPoint point = rw_canvas_to_scene(self, self->pointer);
  return self->has_pointer && rw_rect_contains(visible, point) ? point : rw_rect_centre(visible);
}

RwSpot rw_canvas_choose_spot(const RwCanvas *self, RwPort port) {
  const RwCard *card = rw_canvas_get_lead_card(self);
  const RwCable *cable = rw_canvas_get_lead_cable(self);
  if (cable)
    return (RwSpot){rw_rect_centre(cable->tag), NULL, port, g_strdup(cable->connector->key), TRUE, FALSE};
  if (!card || !rw_card_has_port(card, port))
    return (RwSpot){rw_canvas_guess_point(self), NULL, port, NULL, TRUE, FALSE};
  const RwPoint centre = rw_rect_centre(card->rect);
  const int rows = (port == RW_PORT_ERROR) - (port == RW_PORT_NO_MATCH);
  return (RwSpot){
      {centre.x + COLUMN_PITCH, centre.y + rows * RW_ROW_PITCH}, g_strdup(card->id), port, NULL, TRUE, TRUE};
}

void rw_canvas_add(RwCanvas *self, const RwDescriptor *descriptor) {
  RwSpot spot = rw_canvas_choose_spot(self, RW_PORT_OUT);
  guint number = 0;
  while (rw_descriptor_list()[number] != descriptor)
    number++;
  const RwRow row = rw_row_for_descriptor(number);
  rw_canvas_add_row(self, &row, &spot);
  rw_spot_clear(&spot);
}

void rw_canvas_connect(RwCanvas *self, const char *key, RwEnds ends) {
  RwDocument *document = rw_canvas_get_document(self);
  const RwRoute *route = self->scene->route;
  const RwConnector *original = rw_route_find_connector(route, key);
  g_autoptr(GError) error = NULL;
  if (!(original ? rw_route_can_reconnect(route, original, ends, &error)
                 : rw_route_can_connect(route, ends, &error))) {
    rw_document_tell(document, "%s", error->message);
    return;
  }
  g_autoptr(RwTransaction) transaction = rw_canvas_begin(self);
  g_autofree char *new_key = original ? rw_edit_reconnect(transaction, route->path, key, ends)
                                      : rw_edit_connect(transaction, route->path, ends);
  if (rw_document_commit(document, transaction, original ? _("Move Connector") : _("Connect"), NULL))
    rw_canvas_select(self, new_key);
}
