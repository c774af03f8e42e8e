/* Draws a connector from a port, or takes an end of one elsewhere. */

#include "engine/model/edit-graph.h"
#include "ui/canvas/private.h"
#include "ui/diagram/wiring.h"

typedef struct {
  RwGesture base;
  const RwConnector *original; /* NULL for a new one */
  gboolean moves_start;
  const RwCard *from; /* the moving one of these two is NULL over empty space */
  const RwCard *to;
  RwPort port;
  RwPoint point;
  gboolean refused;
} Connect;

static RwEnds ends_of(const Connect *connect) {
  return (RwEnds){connect->from->id, connect->port, connect->to->id};
}

/* On the body of a card the connector keeps its kind of port. */
static void aim_start(Connect *connect, const RwCanvas *canvas) {
  const RwHit hit = rw_scene_hit(canvas->scene, connect->point, rw_canvas_get_slack(canvas), NULL);
  connect->from = hit.card && hit.card->component ? hit.card : NULL;
  connect->port = hit.kind == RW_HIT_PORT ? hit.port : connect->original->port;
}

static void update(RwGesture *gesture, RwCanvas *canvas, RwPoint point) {
  Connect *connect = (Connect *)gesture;
  const RwRoute *route = canvas->scene->route;
  connect->point = point;
  if (connect->moves_start) {
    aim_start(connect, canvas);
  } else {
    const RwCard *card = rw_scene_card_at(canvas->scene, point, 2 * rw_canvas_get_slack(canvas));
    connect->to = card && card->component ? card : NULL;
  }
  g_autoptr(GError) error = NULL;
  connect->refused =
      connect->from && connect->to &&
      !(connect->original ? rw_route_can_reconnect(route, connect->original, ends_of(connect), &error)
                          : rw_route_can_connect(route, ends_of(connect), &error));
  rw_canvas_refuse(canvas, connect->from == connect->to ? NULL : error);
}

static void finish(RwGesture *gesture, RwCanvas *canvas) {
  const Connect *connect = (const Connect *)gesture;
  if (connect->from && connect->to)
    rw_canvas_connect(canvas, connect->original ? connect->original->key : NULL, ends_of(connect));
  else if (connect->from && !connect->original)
    rw_canvas_quick_add(canvas, (RwSpot){{connect->point.x + RW_CARD_WIDTH / 2.0, connect->point.y},
                                         g_strdup(connect->from->id),
                                         connect->port,
                                         NULL,
                                         FALSE,
                                         FALSE});
}

static void paint(const RwGesture *gesture, const RwPainter *painter) {
  const Connect *connect = (const Connect *)gesture;
  const RwCard *aimed_at = connect->moves_start ? connect->from : connect->to;
  const gboolean follows = !aimed_at || connect->refused;
  const RwColour colour =
      connect->refused && connect->from != connect->to ? painter->theme.error : painter->theme.accent;
  if (aimed_at && connect->from != connect->to)
    rw_paint_outline(painter, aimed_at->rect, colour);
  g_autoptr(GArray) line = rw_wire_direct_line(
      connect->moves_start && follows ? connect->point : rw_card_get_port(connect->from, connect->port),
      connect->port, !connect->moves_start && follows ? connect->point : rw_card_get_entry(connect->to));
  rw_paint_line(painter, line, connect->port, colour, 2.5);
}

RwGesture *rw_gesture_connect_new(const RwScene *scene, RwHit hit) {
  Connect connect = {
      .base = {.update = update, .finish = finish, .paint = paint}, .from = hit.card, .port = hit.port};
  if (hit.cable) {
    connect.original = hit.cable->connector;
    connect.moves_start = hit.kind == RW_HIT_CABLE_START;
    connect.from = rw_scene_card(scene, connect.original->from->number);
    connect.to = rw_scene_card(scene, connect.original->to->number);
    connect.port = connect.original->port;
  }
  return g_memdup2(&connect, sizeof connect);
}
