/* What is dragged in from outside: a type from the palette, a route or a shared point from the project, or
 * files of messages. */

#include "ui/canvas/private.h"

#include <glib/gi18n.h>

typedef struct {
  RwGesture base;
  RwRect rect; /* empty if nothing would happen */
  const RwCable *target;
} Preview;

static void paint(const RwGesture *gesture, const RwPainter *painter) {
  const Preview *preview = (const Preview *)gesture;
  if (preview->target)
    rw_paint_line(painter, preview->target->line, preview->target->connector->port, painter->theme.accent, 4);
  if (preview->rect.width > 0)
    rw_paint_outline(painter, preview->rect, painter->theme.accent);
}

static const RwCable *find_cable(const RwCanvas *self, const RwRow *row, RwPoint point) {
  return rw_canvas_get_row_kind(self, row) == RW_KIND_FILTER
             ? rw_scene_cable_at(self->scene, point, RW_CARD_HEIGHT / 2.0)
             : NULL;
}

/* The input under the pointer; anywhere will do if the route has only one. */
static const RwCard *find_input(const RwCanvas *self, RwPoint point, GError **error) {
  const RwCard *found = NULL;
  guint count = 0;
  for (guint i = 0; !self->overview && i < self->scene->route->components->len; i++) {
    const RwCard *card = rw_scene_card(self->scene, i);
    if (card->component->kind != RW_KIND_INPUT)
      continue;
    if (rw_rect_contains(rw_rect_grow(card->rect, RW_LANE_MARGIN), point))
      return card;
    found = card;
    count++;
  }
  if (count != 1)
    rw_fail(error, RW_ERROR_INVALID, _("Drop files on the input of a route"));
  return count == 1 ? found : NULL;
}

static GdkDragAction on_motion(RwCanvas *self, double x, double y, GtkDropTarget *target) {
  const GValue *value = gtk_drop_target_get_value(target);
  self->pointer = (RwPoint){x, y};
  const RwPoint point = rw_canvas_to_scene(self, self->pointer);
  Preview preview = {.base = {.paint = paint}};
  g_autoptr(GError) error = NULL;
  if (value && G_VALUE_HOLDS(value, RW_TYPE_ITEM)) {
    const RwRow *row = rw_item_get_row(g_value_get_object(value));
    if (rw_canvas_can_add_row(self, row, &error)) {
      const RwPosition at = rw_canvas_find_position(self, rw_canvas_get_row_kind(self, row), point);
      preview.rect = (RwRect){at.x, at.y, RW_CARD_WIDTH, RW_CARD_HEIGHT};
      preview.target = find_cable(self, row, point);
    }
  } else {
    const RwCard *input = find_input(self, point, &error);
    preview.rect = input ? input->rect : preview.rect;
  }
  rw_canvas_cancel_gesture(self);
  self->gesture = g_memdup2(&preview, sizeof preview);
  self->dragging = TRUE;
  rw_canvas_refuse(self, error);
  return GDK_ACTION_COPY;
}

static void drop_files(RwCanvas *self, const GSList *list, RwPoint point) {
  g_autoptr(GError) error = NULL;
  const RwCard *input = find_input(self, point, &error);
  g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_object_unref);
  for (; list; list = list->next)
    g_ptr_array_add(files, g_object_ref(list->data));
  if (input)
    rw_session_send(self->parent.session, self->scene->route, input->component, files);
  else
    rw_document_tell(rw_canvas_get_document(self), "%s", error->message);
}

static gboolean on_drop(RwCanvas *self, const GValue *value, double x, double y) {
  const RwPoint point = rw_canvas_to_scene(self, (RwPoint){x, y});
  rw_canvas_cancel_gesture(self);
  if (G_VALUE_HOLDS(value, GDK_TYPE_FILE_LIST)) {
    drop_files(self, g_value_get_boxed(value), point);
    return TRUE;
  }
  const RwRow *row = rw_item_get_row(g_value_get_object(value));
  const RwCable *cable = find_cable(self, row, point);
  RwSpot spot = {.centre = point, .connector = cable ? g_strdup(cable->connector->key) : NULL};
  rw_canvas_add_row(self, row, &spot);
  rw_spot_clear(&spot);
  return TRUE;
}

void rw_canvas_init_drop(RwCanvas *self) {
  GtkDropTarget *target = gtk_drop_target_new(G_TYPE_INVALID, GDK_ACTION_COPY);
  gtk_drop_target_set_gtypes(target, (GType[]){RW_TYPE_ITEM, GDK_TYPE_FILE_LIST}, 2);
  gtk_drop_target_set_preload(target, TRUE);
  rw_connect(target, "motion", on_motion, self);
  rw_connect(target, "leave", rw_canvas_cancel_gesture, self);
  rw_connect(target, "drop", on_drop, self);
  gtk_widget_add_controller(GTK_WIDGET(self->area), GTK_EVENT_CONTROLLER(target));
}
