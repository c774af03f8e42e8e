/* Turns presses and motion into selections and gestures. */

#include "ui/canvas/private.h"

#include <glib/gi18n.h>

#define DRAG_THRESHOLD 4.0
#define EDGE_SPEED 0.25 /* of how far the pointer is outside, each frame */

double rw_canvas_get_slack(const RwCanvas *self) {
  return 6 / self->zoom;
}

void rw_canvas_refuse(RwCanvas *self, const GError *error) {
  rw_set_text(&self->refusal, error ? error->message : NULL);
  rw_canvas_redraw(self);
}

static RwHit hit_at(const RwCanvas *self, RwPoint at) {
  RwHit hit = rw_scene_hit(self->scene, rw_canvas_to_scene(self, at), rw_canvas_get_slack(self),
                           rw_selection_get_subjects(self->selection));
  if (hit.kind != RW_HIT_NOTHING && (self->overview || self->zoom < RW_DETAIL_ZOOM))
    hit.kind = hit.card ? RW_HIT_CARD : RW_HIT_CABLE;
  return hit;
}

static gboolean starts_connector(RwHit hit) {
  return hit.kind == RW_HIT_PORT || hit.kind == RW_HIT_CABLE_START || hit.kind == RW_HIT_CABLE_END;
}

static void end_gesture(RwCanvas *self, gboolean completed) {
  g_autofree RwGesture *gesture = g_steal_pointer(&self->gesture);
  const GHashTable *variables = self->scene->variables;
  const gboolean dragged = self->dragging;
  self->dragging = FALSE;
  rw_canvas_refuse(self, NULL);
  if (completed && dragged && gesture->finish)
    gesture->finish(gesture, self);
  if (gesture->clear)
    gesture->clear(gesture);
  if (dragged && gesture->disturbs_scene && self->scene->variables == variables)
    rw_canvas_rebuild(self);
}

gboolean rw_canvas_cancel_gesture(RwCanvas *self) {
  if (!self->gesture)
    return FALSE;
  end_gesture(self, FALSE);
  return TRUE;
}

static RwGesture *press(RwCanvas *self, RwHit hit, RwPoint point, gboolean adds) {
  const char *subject = rw_hit_get_subject(hit);
  if (!subject) {
    if (!adds)
      rw_canvas_select(self, NULL);
    return self->overview ? rw_gesture_pan_new(point) : rw_gesture_lasso_new(point);
  }
  if (adds && !starts_connector(hit))
    rw_selection_toggle(self->selection, subject);
  else if (rw_selection_has(self->selection, subject))
    rw_selection_add(self->selection, subject);
  else
    rw_canvas_select(self, subject);

  if (starts_connector(hit))
    return rw_gesture_connect_new(self->scene, hit);
  return hit.card && !self->overview && rw_selection_has(self->selection, subject)
             ? rw_gesture_move_new(self, hit.card, point)
             : NULL;
}

static gboolean holds_modifier(GtkGesture *gesture) {
  return (gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(gesture)) &
          (GDK_SHIFT_MASK | GDK_CONTROL_MASK)) != 0;
}

static void on_drag_begin(RwCanvas *self, double x, double y, GtkGesture *gesture) {
  const guint button = gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(gesture));
  rw_canvas_cancel_gesture(self);
  gtk_widget_grab_focus(GTK_WIDGET(self->area));
  self->pointer = (RwPoint){x, y};
  const RwPoint point = rw_canvas_to_scene(self, self->pointer);
  if (button == GDK_BUTTON_MIDDLE || (button == GDK_BUTTON_PRIMARY && self->space_held))
    self->gesture = rw_gesture_pan_new(point);
  else if (button == GDK_BUTTON_PRIMARY)
    self->gesture = press(self, hit_at(self, self->pointer), point, holds_modifier(gesture));
}

static void update_gesture(RwCanvas *self) {
  self->gesture->update(self->gesture, self, rw_canvas_to_scene(self, self->pointer));
  rw_canvas_redraw(self);
}

static double outside(double at, int length) {
  return EDGE_SPEED * CLAMP(at < 0 ? at : MAX(at - length, 0), -80, 80);
}

/* Dragging past an edge scrolls that way. */
static gboolean scroll_at_edge(GtkWidget *area, GdkFrameClock *clock, gpointer data) {
  RwCanvas *self = data;
  if (!self->dragging)
    return G_SOURCE_REMOVE;
  const RwPoint shift = {outside(self->pointer.x, gtk_widget_get_width(area)),
                         outside(self->pointer.y, gtk_widget_get_height(area))};
  if (shift.x != 0 || shift.y != 0) {
    rw_canvas_set_view(self, rw_canvas_to_scene(self, shift), self->zoom);
    update_gesture(self);
  }
  return G_SOURCE_CONTINUE;
}

static void on_drag_update(RwCanvas *self, double dx, double dy, GtkGestureDrag *drag) {
  RwPoint start;
  if (!self->gesture || !gtk_gesture_drag_get_start_point(drag, &start.x, &start.y) ||
      (!self->dragging && hypot(dx, dy) < DRAG_THRESHOLD))
    return;
  if (!self->dragging && self->gesture->paint)
    gtk_widget_add_tick_callback(GTK_WIDGET(self->area), scroll_at_edge, self, NULL);
  self->dragging = TRUE;
  self->pointer = (RwPoint){start.x + dx, start.y + dy};
  update_gesture(self);
}

/* A plain click on one of several selected things narrows the selection to it. */
static void on_drag_end(RwCanvas *self, double dx, double dy, GtkGestureDrag *drag) {
  if (!self->gesture)
    return;
  on_drag_update(self, dx, dy, drag);
  const gboolean narrows =
      !self->dragging && self->gesture->disturbs_scene && !holds_modifier(GTK_GESTURE(drag));
  end_gesture(self, TRUE);
  if (narrows)
    rw_canvas_select(self, rw_selection_get_lead(self->selection));
}

void rw_canvas_show_menu(RwCanvas *self, RwPoint at) {
  if (!self->overview)
    rw_popup_menu(rw_canvas_get_lead_card(self)    ? self->card_menu
                  : rw_canvas_get_lead_cable(self) ? self->cable_menu
                                                   : self->ground_menu,
                  (RwAnchor){GTK_WIDGET(self), &GRAPHENE_POINT_INIT((float)at.x, (float)at.y)});
}

static void on_pressed(RwCanvas *self, int presses, double x, double y, GtkGesture *gesture) {
  if (!gdk_event_triggers_context_menu(
          gtk_event_controller_get_current_event(GTK_EVENT_CONTROLLER(gesture))) ||
      rw_canvas_cancel_gesture(self))
    return;
  self->pointer = (RwPoint){x, y};
  const char *subject = rw_hit_get_subject(hit_at(self, self->pointer));
  gtk_widget_grab_focus(GTK_WIDGET(self->area));
  if (!rw_selection_has(self->selection, subject))
    rw_canvas_select(self, subject);
  rw_canvas_show_menu(self, self->pointer);
}

static void on_released(RwCanvas *self, int presses, double x, double y, GtkGesture *gesture) {
  if (presses != 2 || self->dragging || holds_modifier(gesture) ||
      gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(gesture)) != GDK_BUTTON_PRIMARY)
    return;
  rw_canvas_cancel_gesture(self);
  const char *subject = rw_hit_get_subject(hit_at(self, (RwPoint){x, y}));
  if (subject)
    rw_canvas_open(self, subject);
  else if (!self->overview)
    rw_canvas_quick_add(self, (RwSpot){.centre = rw_canvas_to_scene(self, (RwPoint){x, y})});
}

static void on_motion(RwCanvas *self, double x, double y) {
  if (self->gesture || !self->scene)
    return;
  self->pointer = (RwPoint){x, y};
  self->has_pointer = TRUE;
  const RwHit hit = hit_at(self, self->pointer);
  gtk_widget_set_cursor_from_name(GTK_WIDGET(self->area), self->space_held        ? "grab"
                                                          : starts_connector(hit) ? "crosshair"
                                                                                  : NULL);
  if (rw_set_text(&self->hovered, rw_hit_get_subject(hit)))
    rw_canvas_redraw(self);
}

static void on_leave(RwCanvas *self) {
  if (rw_set_text(&self->hovered, NULL))
    rw_canvas_redraw(self);
}

static gboolean on_key_pressed(RwCanvas *self, guint key) {
  self->space_held |= key == GDK_KEY_space;
  return key == GDK_KEY_space;
}

static void on_key_released(RwCanvas *self, guint key) {
  self->space_held &= key != GDK_KEY_space;
}

static void on_focus_changed(RwCanvas *self) {
  self->space_held = FALSE;
}

static gboolean on_tooltip(RwCanvas *self, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip) {
  static const char *const ports[RW_N_PORTS] = {N_("Out: drag to connect"),
                                                N_("No Match: for messages that meet no condition"),
                                                N_("Error: for messages that fail here")};
  const RwHit hit = self->gesture || by_keyboard ? (RwHit){0} : hit_at(self, (RwPoint){x, y});
  if (hit.kind == RW_HIT_NOTHING)
    return FALSE;
  g_autofree char *text = hit.kind == RW_HIT_PORT ? g_strdup(_(ports[hit.port]))
                                                  : rw_canvas_describe(self, rw_hit_get_subject(hit), FALSE);
  gtk_tooltip_set_text(tooltip, text);
  return *text != '\0';
}

void rw_canvas_init_pointer(RwCanvas *self) {
  GtkGesture *drag = g_object_new(GTK_TYPE_GESTURE_DRAG, "button", 0, NULL);
  GtkGesture *click = g_object_new(GTK_TYPE_GESTURE_CLICK, "button", 0, NULL);
  GtkEventController *motion = gtk_event_controller_motion_new();
  GtkEventController *keys = gtk_event_controller_key_new();
  rw_connect(drag, "drag-begin", on_drag_begin, self);
  rw_connect(drag, "drag-update", on_drag_update, self);
  rw_connect(drag, "drag-end", on_drag_end, self);
  rw_connect(drag, "cancel", rw_canvas_cancel_gesture, self);
  rw_connect(click, "pressed", on_pressed, self);
  rw_connect(click, "released", on_released, self);
  rw_connect(motion, "motion", on_motion, self);
  rw_connect(motion, "leave", on_leave, self);
  rw_connect(keys, "key-pressed", on_key_pressed, self);
  rw_connect(keys, "key-released", on_key_released, self);
  rw_connect(self->area, "notify::has-focus", on_focus_changed, self);
  rw_connect(self->area, "query-tooltip", on_tooltip, self);
  GtkEventController *const controllers[] = {GTK_EVENT_CONTROLLER(drag), GTK_EVENT_CONTROLLER(click), motion,
                                             keys};
  for (gsize i = 0; i < G_N_ELEMENTS(controllers); i++)
    gtk_widget_add_controller(GTK_WIDGET(self->area), controllers[i]);
}
