/* Where a card comes to rest. */

#include "ui/canvas/private.h"

#define MAGNET 10.0
#define MAGNET_RANGE 1200.0

typedef struct {
  double wanted;
  double best;
  double distance;
} Axis;

static Axis axis_new(double wanted) {
  return (Axis){wanted, round(wanted / RW_GRID) * RW_GRID, MAGNET};
}

static void offer(Axis *axis, double line) {
  if (fabs(line - axis->wanted) < axis->distance)
    *axis = (Axis){axis->wanted, line, fabs(line - axis->wanted)};
}

static gboolean is_neighbour(const RwCard *card, RwRect rect, GHashTable *moving) {
  return rw_rect_overlaps(card->rect, rw_rect_grow(rect, MAGNET_RANGE)) &&
         !(moving && g_hash_table_contains(moving, card->id));
}

RwPosition rw_snap(const RwScene *scene, RwRect rect, GHashTable *moving) {
  Axis x = axis_new(rect.x);
  Axis y = axis_new(rect.y);
  offer(&x, scene->input_lane.x + RW_LANE_MARGIN);
  offer(&x, scene->output_lane.x + RW_LANE_MARGIN);
  for (guint i = 0; i < scene->cards->len; i++) {
    const RwCard *card = rw_scene_card(scene, i);
    if (is_neighbour(card, rect, moving)) {
      offer(&x, card->rect.x);
      offer(&y, card->rect.y);
    }
  }
  return (RwPosition){(int)x.best, (int)y.best};
}

void rw_paint_guides(const RwPainter *painter, RwRect rect, GHashTable *moving) {
  RwRect row = rect;
  RwRect column = rect;
  for (guint i = 0; i < painter->scene->cards->len; i++) {
    const RwCard *card = rw_scene_card(painter->scene, i);
    if (card->rect.y == rect.y && is_neighbour(card, rect, moving))
      row = rw_rect_union(row, card->rect);
    if (card->rect.x == rect.x && is_neighbour(card, rect, moving))
      column = rw_rect_union(column, card->rect);
  }
  const double thickness = 1 / painter->zoom;
  if (row.width > rect.width)
    cairo_rectangle(painter->cr, row.x, row.y - thickness, row.width, thickness);
  if (column.height > rect.height)
    cairo_rectangle(painter->cr, column.x - thickness, column.y, thickness, column.height);
  rw_colour_use(painter->cr, painter->theme.accent, 0.6);
  cairo_fill(painter->cr);
}

RwPosition rw_find_room(const RwScene *scene, RwRect rect, int step) {
  for (guint i = 0; i < scene->cards->len;) {
    const gboolean taken = rw_rect_overlaps(rw_scene_card(scene, i)->rect, rw_rect_grow(rect, RW_GRID));
    rect.y += taken ? step : 0;
    i = taken ? 0 : i + 1;
  }
  return (RwPosition){(int)rect.x, (int)rect.y};
}
