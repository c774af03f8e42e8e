/* A small picture of the whole scene, shown while part of it is out of sight. Dragging on it moves the view.
 */

#include "ui/canvas/private.h"

#define PADDING 6.0

typedef struct {
  RwPoint corner; /* the point of the scene at its top left corner */
  double scale;
} Mapping;

static Mapping get_mapping(const RwCanvas *self) {
  const RwRect bounds = self->scene->bounds;
  const double width = gtk_drawing_area_get_content_width(self->minimap);
  const double height = gtk_drawing_area_get_content_height(self->minimap);
  const double scale = MIN((width - 2 * PADDING) / bounds.width, (height - 2 * PADDING) / bounds.height);
  const RwPoint centre = rw_rect_centre(bounds);
  return (Mapping){{centre.x - width / 2 / scale, centre.y - height / 2 / scale}, scale};
}

static void add_rect(cairo_t *cr, Mapping mapping, RwRect rect) {
  cairo_rectangle(cr, (rect.x - mapping.corner.x) * mapping.scale,
                  (rect.y - mapping.corner.y) * mapping.scale, MAX(rect.width * mapping.scale, 1),
                  MAX(rect.height * mapping.scale, 1));
}

static cairo_surface_t *make_thumbnail(const RwCanvas *self, int width, int height) {
  const int density = gtk_widget_get_scale_factor(GTK_WIDGET(self->minimap));
  const RwTheme theme = rw_canvas_get_theme();
  const Mapping mapping = get_mapping(self);
  cairo_surface_t *surface =
      cairo_image_surface_create(CAIRO_FORMAT_ARGB32, width * density, height * density);
  cairo_surface_set_device_scale(surface, density, density);
  cairo_t *cr = cairo_create(surface);
  for (guint i = 0; i < self->scene->cards->len; i++) {
    const RwCard *card = rw_scene_card(self->scene, i);
    rw_colour_use(cr, card->component ? theme.kinds[card->component->kind] : theme.advice, 0.6);
    add_rect(cr, mapping, card->rect);
    cairo_fill(cr);
  }
  cairo_destroy(cr);
  return surface;
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data) {
  RwCanvas *self = data;
  if (!self->thumbnail)
    self->thumbnail = make_thumbnail(self, width, height);
  cairo_set_source_surface(cr, self->thumbnail, 0, 0);
  cairo_paint(cr);
  add_rect(cr, get_mapping(self), rw_canvas_get_visible(self));
  rw_colour_use(cr, rw_canvas_get_theme().accent, 0.12);
  cairo_fill_preserve(cr);
  rw_colour_use(cr, rw_canvas_get_theme().accent, 1);
  cairo_set_line_width(cr, 1);
  cairo_stroke(cr);
}

static void on_drag(RwCanvas *self, double unused_x, double unused_y, GtkGesture *gesture) {
  RwPoint at;
  if (!gtk_gesture_get_point(gesture, NULL, &at.x, &at.y))
    return;
  const Mapping mapping = get_mapping(self);
  const RwRect visible = rw_canvas_get_visible(self);
  rw_canvas_set_view(self,
                     (RwPoint){mapping.corner.x + at.x / mapping.scale - visible.width / 2,
                               mapping.corner.y + at.y / mapping.scale - visible.height / 2},
                     self->zoom);
}

/* It is made clear rather than hidden, since this is also called while sizes are being given out. */
void rw_canvas_update_minimap(RwCanvas *self) {
  if (!self->scene)
    return;
  const RwRect visible = rw_canvas_get_visible(self);
  const RwRect all = rw_rect_union(visible, rw_rect_grow(self->scene->bounds, -RW_LANE_MARGIN));
  const gboolean wanted =
      self->scene->cards->len > 0 && (all.width > visible.width + 1 || all.height > visible.height + 1);
  gtk_widget_set_opacity(GTK_WIDGET(self->minimap), wanted);
  gtk_widget_set_can_target(GTK_WIDGET(self->minimap), wanted);
  gtk_widget_queue_draw(GTK_WIDGET(self->minimap));
}

void rw_canvas_init_minimap(RwCanvas *self) {
  GtkGesture *drag = gtk_gesture_drag_new();
  rw_connect(drag, "drag-begin", on_drag, self);
  rw_connect(drag, "drag-update", on_drag, self);
  gtk_widget_add_controller(GTK_WIDGET(self->minimap), GTK_EVENT_CONTROLLER(drag));
  gtk_drawing_area_set_draw_func(self->minimap, draw, self, NULL);
}
