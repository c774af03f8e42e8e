#include "ui/diagram/hit.h"

#define HANDLE_RADIUS 5.0

RwPoint rw_cable_get_start_handle(const RwCable *cable) {
  return rw_line_point_at(cable->line, 18);
}

RwPoint rw_cable_get_end_handle(const RwCable *cable) {
  return rw_line_point_at(cable->line, rw_line_length(cable->line) - 12);
}

RwCard *rw_scene_card_at(const RwScene *scene, RwPoint point, double slack) {
  for (guint i = scene->cards->len; i-- > 0;)
    if (rw_rect_contains(rw_rect_grow(rw_scene_card(scene, i)->rect, slack), point))
      return rw_scene_card(scene, i);
  return NULL;
}

RwCable *rw_scene_cable_at(const RwScene *scene, RwPoint point, double slack) {
  RwCable *nearest = NULL;
  for (guint i = 0; i < scene->cables->len; i++) {
    RwCable *cable = rw_scene_cable(scene, i);
    if (!rw_rect_contains(rw_rect_grow(cable->bounds, slack), point))
      continue;
    if (cable->label_width > 0 && rw_rect_contains(cable->tag, point))
      return cable;
    const double distance = rw_line_distance_to(cable->line, point);
    if (distance < slack) {
      nearest = cable;
      slack = distance;
    }
  }
  return nearest;
}

static RwHit hit_handle(RwCable *cable, RwPoint point, double reach, gboolean has_start) {
  if (rw_point_distance(point, rw_cable_get_end_handle(cable)) <= reach)
    return (RwHit){.kind = RW_HIT_CABLE_END, .cable = cable};
  if (has_start && rw_point_distance(point, rw_cable_get_start_handle(cable)) <= reach)
    return (RwHit){.kind = RW_HIT_CABLE_START, .cable = cable};
  return (RwHit){.kind = RW_HIT_CABLE, .cable = cable};
}

RwHit rw_scene_hit(const RwScene *scene, RwPoint point, double slack, GHashTable *selected) {
  const double reach = MIN(HANDLE_RADIUS + slack, 14);
  RwCard *card = rw_scene_card_at(scene, point, reach);
  for (RwPort port = 0; card && port < RW_N_PORTS; port++)
    if (rw_card_has_port(card, port) && rw_point_distance(point, rw_card_get_port(card, port)) <= reach)
      return (RwHit){.kind = RW_HIT_PORT, .card = card, .port = port};
  if ((card = rw_scene_card_at(scene, point, 0)))
    return (RwHit){.kind = RW_HIT_CARD, .card = card};

  for (guint i = 0; selected && i < scene->cables->len; i++) {
    RwCable *cable = rw_scene_cable(scene, i);
    if (!rw_rect_contains(cable->bounds, point) || !g_hash_table_contains(selected, cable->connector->key))
      continue;
    const RwHit hit = hit_handle(cable, point, reach, TRUE);
    if (hit.kind != RW_HIT_CABLE)
      return hit;
  }
  RwCable *cable = rw_scene_cable_at(scene, point, slack);
  return cable ? hit_handle(cable, point, reach, FALSE) : (RwHit){.kind = RW_HIT_NOTHING};
}

const char *rw_hit_get_subject(RwHit hit) {
  return hit.card ? hit.card->id : hit.cable ? hit.cable->connector->key : NULL;
}
