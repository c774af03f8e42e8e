/* Moves the selected cards. A lone filter that is not yet connected can be let go on a connector. */

#include "engine/model/edit.h"
#include "ui/canvas/private.h"

#include <glib/gi18n.h>

typedef struct {
  RwGesture base;
  GPtrArray *cards;
  RwCard *held;
  RwPoint grip; /* where in that card the pointer is */
  const RwCable *target;
} Move;

static gboolean can_splice(const Move *move) {
  const RwComponent *component = move->held->component;
  return move->cards->len == 1 && component && component->kind == RW_KIND_FILTER &&
         component->incoming->len + component->outgoing->len == 0;
}

static void update(RwGesture *gesture, RwCanvas *canvas, RwPoint point) {
  Move *move = (Move *)gesture;
  const RwRect was = move->held->rect;
  const RwPosition to =
      rw_snap(canvas->scene, (RwRect){point.x - move->grip.x, point.y - move->grip.y, was.width, was.height},
              rw_selection_get_subjects(canvas->selection));
  if (to.x != was.x || to.y != was.y)
    rw_scene_shift(canvas->scene, move->cards, (RwPoint){to.x - was.x, to.y - was.y});
  move->target = can_splice(move) ? rw_scene_cable_at(canvas->scene, rw_rect_centre(move->held->rect),
                                                      RW_CARD_HEIGHT / 2.0)
                                  : NULL;
}

static void finish(RwGesture *gesture, RwCanvas *canvas) {
  const Move *move = (const Move *)gesture;
  g_autoptr(RwTransaction) transaction = rw_canvas_begin(canvas);
  for (guint i = 0; i < move->cards->len; i++) {
    const RwCard *card = move->cards->pdata[i];
    rw_edit_move(transaction, canvas->parent.path, card->id, rw_card_get_position(card));
  }
  if (move->target)
    rw_canvas_splice(canvas, transaction, move->target->connector, move->held->id,
                     rw_card_get_position(move->held));
  rw_document_commit(rw_canvas_get_document(canvas), transaction, move->target ? _("Splice In") : _("Move"),
                     NULL);
}

static void paint(const RwGesture *gesture, const RwPainter *painter) {
  const Move *move = (const Move *)gesture;
  rw_paint_guides(painter, move->held->rect, painter->overlay.selected);
  if (move->target)
    rw_paint_line(painter, move->target->line, move->target->connector->port, painter->theme.accent, 4);
}

static void clear(RwGesture *gesture) {
  g_ptr_array_unref(((Move *)gesture)->cards);
}

RwGesture *rw_gesture_move_new(RwCanvas *canvas, RwCard *card, RwPoint point) {
  const Move move = {{update, finish, paint, clear, TRUE},
                     rw_canvas_list_selected_cards(canvas),
                     card,
                     {point.x - card->rect.x, point.y - card->rect.y},
                     NULL};
  return g_memdup2(&move, sizeof move);
}
