/* Which part of the scene is shown, and how large. */

#include "ui/canvas/private.h"

#include <glib/gi18n.h>

#define LEAST_ZOOM 0.02
#define MOST_ZOOM 3.0
#define ZOOM_STEP 1.25
#define WHEEL_STEP 56.0
#define MARGIN 16.0
#define CHROME_HEIGHT 36.0 /* the lanes' titles above, and the zoom buttons below */

RwTheme rw_canvas_get_theme(void) {
  AdwStyleManager *style = adw_style_manager_get_default();
  return rw_theme_get(adw_style_manager_get_dark(style), adw_style_manager_get_high_contrast(style));
}

RwPoint rw_canvas_to_scene(const RwCanvas *self, RwPoint point) {
  return (RwPoint){self->origin.x + point.x / self->zoom, self->origin.y + point.y / self->zoom};
}

RwPoint rw_canvas_to_widget(const RwCanvas *self, RwPoint point) {
  return (RwPoint){(point.x - self->origin.x) * self->zoom, (point.y - self->origin.y) * self->zoom};
}

double rw_canvas_get_zoom(const RwCanvas *self) {
  return self->zoom;
}

static RwPoint get_size(const RwCanvas *self) {
  return (RwPoint){gtk_widget_get_width(GTK_WIDGET(self->area)),
                   gtk_widget_get_height(GTK_WIDGET(self->area))};
}

RwRect rw_canvas_get_visible(const RwCanvas *self) {
  return rw_rect_between(self->origin, rw_canvas_to_scene(self, get_size(self)));
}

/* Large text makes the normal size of a diagram larger, so that text and cards keep their proportions. */
static double get_normal_zoom(void) {
  return rw_get_text_scale();
}

static gboolean show_zoom(GtkWidget *widget, GdkFrameClock *clock, gpointer unused) {
  const RwCanvas *self = RW_CANVAS(widget);
  g_autofree char *label = g_strdup_printf(_("%.0f%%"), 100 * self->zoom / get_normal_zoom());
  gtk_button_set_label(self->zoom_button, label);
  return G_SOURCE_REMOVE;
}

/* The label waits for the next frame, since this is also called while sizes are being given out. */
void rw_canvas_set_view(RwCanvas *self, RwPoint origin, double zoom) {
  gtk_widget_add_tick_callback(GTK_WIDGET(self), show_zoom, NULL, NULL);
  self->origin = origin;
  self->zoom = zoom;
  self->follows_size = FALSE;
  rw_canvas_update_minimap(self);
  rw_canvas_redraw(self);
}

/* @fixed, in the area's coordinates, goes on showing the same point of the scene. */
static void zoom_around(RwCanvas *self, RwPoint fixed, double zoom) {
  const RwPoint point = rw_canvas_to_scene(self, fixed);
  zoom = CLAMP(zoom, LEAST_ZOOM, MOST_ZOOM);
  rw_canvas_set_view(self, (RwPoint){point.x - fixed.x / zoom, point.y - fixed.y / zoom}, zoom);
}

static void centre_on(RwCanvas *self, RwPoint point, double zoom) {
  const RwPoint size = get_size(self);
  rw_canvas_set_view(self, (RwPoint){point.x - size.x / 2 / zoom, point.y - size.y / 2 / zoom}, zoom);
}

void rw_canvas_fit(RwCanvas *self) {
  const RwRect bounds = self->scene->bounds;
  const RwPoint size = get_size(self);
  const double zoom = MIN((size.x - 2 * MARGIN) / bounds.width, (size.y - 2 * CHROME_HEIGHT) / bounds.height);
  centre_on(self, rw_rect_centre(bounds), CLAMP(zoom, LEAST_ZOOM, get_normal_zoom()));
  self->follows_size = TRUE;
}

static double bring_in(double origin, double length, double start, double end) {
  return MIN(MAX(origin, end - length), start);
}

/* Before the first frame there is no size, so the subject is shown once there is. */
void rw_canvas_scroll_to(RwCanvas *self, const char *subject) {
  const RwCard *card = rw_scene_find_card(self->scene, subject);
  const RwCable *cable = rw_scene_find_cable(self->scene, subject);
  if ((!card && !cable) || get_size(self).x <= 0)
    return;
  const RwRect rect = rw_rect_grow(card ? card->rect : cable->tag, MARGIN);
  const RwRect visible = rw_canvas_get_visible(self);
  const RwPoint origin = {bring_in(visible.x, visible.width, rect.x, rw_rect_right(rect)),
                          bring_in(visible.y, visible.height, rect.y, rw_rect_bottom(rect))};
  if (self->zoom < RW_DETAIL_ZOOM)
    centre_on(self, rw_rect_centre(rect), get_normal_zoom());
  else if (rw_point_distance(origin, self->origin) > 0)
    rw_canvas_set_view(self, origin, self->zoom);
}

/* Fitted, the overview of many routes would be a thin line, so it starts at its top with its width fitted. */
static void show_top(RwCanvas *self) {
  const RwRect bounds = self->scene->bounds;
  const double width = get_size(self).x;
  const double zoom = CLAMP((width - 2 * MARGIN) / bounds.width, LEAST_ZOOM, get_normal_zoom());
  rw_canvas_set_view(
      self, (RwPoint){rw_rect_centre(bounds).x - width / 2 / zoom, bounds.y - CHROME_HEIGHT / zoom}, zoom);
  self->follows_size = TRUE;
}

static void on_resize(RwCanvas *self) {
  if (self->follows_size && self->scene) {
    rw_canvas_fit(self);
    if (self->overview && self->zoom < RW_DETAIL_ZOOM)
      show_top(self);
    rw_canvas_scroll_to(self, rw_selection_get_lead(self->selection));
  }
  rw_canvas_update_minimap(self);
}

static gboolean on_scroll(RwCanvas *self, double dx, double dy, GtkEventControllerScroll *controller) {
  const GdkModifierType held = gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(controller));
  const double step =
      gtk_event_controller_scroll_get_unit(controller) == GDK_SCROLL_UNIT_WHEEL ? WHEEL_STEP : 1;
  const RwPoint shift =
      held & GDK_SHIFT_MASK ? (RwPoint){dy * step, dx * step} : (RwPoint){dx * step, dy * step};
  if (held & GDK_CONTROL_MASK)
    zoom_around(self, self->pointer, self->zoom * pow(ZOOM_STEP, -dy * step / WHEEL_STEP / 2));
  else
    rw_canvas_set_view(self, rw_canvas_to_scene(self, shift), self->zoom);
  return GDK_EVENT_STOP;
}

static void on_pinch_begin(RwCanvas *self) {
  self->pinch_zoom = self->zoom;
}

static void on_pinch(RwCanvas *self, double scale, GtkGesture *gesture) {
  RwPoint centre = self->pointer;
  gtk_gesture_get_bounding_box_center(gesture, &centre.x, &centre.y);
  zoom_around(self, centre, self->pinch_zoom * scale);
}

void rw_canvas_init_view(RwCanvas *self) {
  self->zoom = 1;
  self->follows_size = TRUE;
  GtkEventController *scroll = gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES);
  GtkGesture *pinch = gtk_gesture_zoom_new();
  rw_connect(scroll, "scroll", on_scroll, self);
  rw_connect(pinch, "begin", on_pinch_begin, self);
  rw_connect(pinch, "scale-changed", on_pinch, self);
  rw_connect(self->area, "resize", on_resize, self);
  gtk_widget_add_controller(GTK_WIDGET(self->area), scroll);
  gtk_widget_add_controller(GTK_WIDGET(self->area), GTK_EVENT_CONTROLLER(pinch));
}

static void zoom_by(GtkWidget *owner, int steps) {
  RwCanvas *self = RW_CANVAS(owner);
  zoom_around(self, rw_point_mix((RwPoint){0, 0}, get_size(self), 0.5),
              steps == 0 ? get_normal_zoom() : self->zoom * pow(ZOOM_STEP, steps));
}

static void fit(GtkWidget *owner, int unused) {
  rw_canvas_fit(RW_CANVAS(owner));
}

static void turn_page(GtkWidget *owner, int direction) {
  RwCanvas *self = RW_CANVAS(owner);
  rw_canvas_set_view(self, rw_canvas_to_scene(self, (RwPoint){0, direction * get_size(self).y * 0.8}),
                     self->zoom);
}

static const RwCommand commands[] = {
    {"zoom-in", N_("Zoom In"), "<Control>plus|<Control>equal|<Control>KP_Add|plus", zoom_by, 1, NULL},
    {"zoom-out", N_("Zoom Out"), "<Control>minus|<Control>KP_Subtract|minus", zoom_by, -1, NULL},
    {"zoom-reset", N_("Normal Size"), "<Control>0", zoom_by, 0, NULL},
    {"zoom-fit", N_("Zoom to Fit"), "f", fit, 0, NULL},
    {"page-up", N_("Scroll Up"), "Page_Up", turn_page, -1, NULL},
    {"page-down", N_("Scroll Down"), "Page_Down", turn_page, 1, NULL},
    {0},
};

const RwCommandGroup rw_canvas_view_commands = {"canvas", N_("Viewing a Route"), commands};
