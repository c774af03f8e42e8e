#include "ui/canvas/private.h"

typedef struct {
  RwGesture base;
  RwPoint start;
  RwRect rect;

} Lasso;

static void update(RwGesture *gesture, RwCanvas *canvas, RwPoint point) {
  Lasso *lasso = (Lasso *)gesture;
  lasso->rect = rw_rect_between(lasso->start, point);
}

static void finish(RwGesture *gesture, RwCanvas *canvas) {
  const Lasso *lasso = (const Lasso *)gesture;
  g_autoptr(GPtrArray) ids = g_ptr_array_new();
  for (guint i = 0; i < canvas->scene->cards->len; i++) {
    const RwCard *card = rw_scene_card(canvas->scene, i);
    if (rw_rect_overlaps(card->rect, lasso->rect) || rw_selection_has(canvas->selection, card->id))
      g_ptr_array_add(ids, (char *)card->id);
  }
  rw_selection_set_many(canvas->selection, canvas->parent.path, ids);
}

static void paint(const RwGesture *gesture, const RwPainter *painter) {
  const RwRect rect = ((const Lasso *)gesture)->rect;
  for (guint i = 0; i < painter->scene->cards->len; i++) {
    const RwRect card = rw_scene_card(painter->scene, i)->rect;
    if (rw_rect_overlaps(card, rect) && rw_rect_overlaps(card, painter->visible))
      rw_paint_outline(painter, card, painter->theme.accent);
  }
  cairo_rectangle(painter->cr, rect.x, rect.y, rect.width, rect.height);
  rw_colour_use(painter->cr, painter->theme.accent, 0.1);
  cairo_fill_preserve(painter->cr);
  rw_colour_use(painter->cr, painter->theme.accent, 1);
  cairo_set_line_width(painter->cr, 1 / painter->zoom);
  cairo_stroke(painter->cr);
}

RwGesture *rw_gesture_lasso_new(RwPoint point) {
  return g_memdup2(&(Lasso){.base = {.update = update, .finish = finish, .paint = paint}, .start = point},
                   sizeof(Lasso));
}
