/* Where things are on the screen, and what they say. */

#include "tests/ui/desk.h"

#include <gdk/x11/gdkx.h>

static gboolean is_called(GtkWidget *widget, const char *text) {
  if (GTK_IS_LABEL(widget))
    return g_pattern_match_simple(text, gtk_label_get_text(GTK_LABEL(widget)));
  GtkAccessible *accessible = GTK_ACCESSIBLE(widget);
  if (!gtk_test_accessible_has_property(accessible, GTK_ACCESSIBLE_PROPERTY_LABEL))
    return FALSE;
  /* The check gives the name where it is another than expected. */
  g_autofree char *name = gtk_test_accessible_check_property(accessible, GTK_ACCESSIBLE_PROPERTY_LABEL, text);
  return !name || g_pattern_match_simple(text, name);
}

GtkWidget *rw_desk_find_in(GtkWidget *widget, const char *text) {
  if (!gtk_widget_get_mapped(widget) || gtk_widget_get_width(widget) <= 0)
    return NULL;
  for (GtkWidget *child = gtk_widget_get_last_child(widget); child;
       child = gtk_widget_get_prev_sibling(child)) {
    GtkWidget *found = rw_desk_find_in(child, text);
    if (found)
      return found;
  }
  return is_called(widget, text) ? widget : NULL;
}

GtkWidget *rw_desk_find(const char *text) {
  g_autoptr(GList) windows = gtk_window_list_toplevels();
  GtkWidget *found = NULL;
  for (const GList *link = windows; link && !found; link = link->next)
    found = rw_desk_find_in(link->data, text);
  return found;
}

GtkWidget *rw_desk_expect_in(GtkWidget *widget, const char *text) {
  rw_wait_until(rw_desk_find_in(widget, text));
  return rw_desk_find_in(widget, text);
}

GtkWidget *rw_desk_expect(const char *text) {
  for (const gint64 deadline = g_get_monotonic_time() + RW_TEST_PATIENCE; !rw_desk_find(text);)
    rw_test_wait_a_moment(deadline, text);
  return rw_desk_find(text);
}

static RwPoint to_screen(GtkWidget *widget, RwPoint point) {
  GtkNative *native = gtk_widget_get_native(widget);
  RwPoint inset;
  gtk_native_get_surface_transform(native, &inset.x, &inset.y);
  g_assert_true(
      gtk_widget_translate_coordinates(widget, GTK_WIDGET(native), point.x, point.y, &point.x, &point.y));

  Display *display = gdk_x11_display_get_xdisplay(gdk_display_get_default());
  int x = 0;
  int y = 0;
  Window child = 0;
  XTranslateCoordinates(display, gdk_x11_surface_get_xid(gtk_native_get_surface(native)),
                        DefaultRootWindow(display), 0, 0, &x, &y, &child);
  return (RwPoint){x + inset.x + point.x, y + inset.y + point.y};
}

RwPoint rw_desk_centre(GtkWidget *widget) {
  return to_screen(widget,
                   (RwPoint){gtk_widget_get_width(widget) / 2.0, gtk_widget_get_height(widget) / 2.0});
}

void rw_desk_press(const char *text) {
  rw_desk_expect(text);
  rw_desk_settle();
  rw_desk_click(rw_desk_centre(rw_desk_expect(text)));
}

static const RwScene *get_scene(void) {
  return rw_canvas_get_scene(rw_desk_canvas());
}

const RwRoute *rw_desk_route(void) {
  return get_scene()->route;
}

const RwComponent *rw_desk_component(const char *name) {
  const GPtrArray *components = rw_desk_route()->components;
  for (guint i = 0; i < components->len; i++)
    if (g_str_equal(((const RwComponent *)components->pdata[i])->name, name))
      return components->pdata[i];
  g_error("The route has no “%s”", name);
  return NULL;
}

RwPoint rw_desk_point(double x, double y) {
  GtkWidget *area = rw_canvas_get_area(rw_desk_canvas());
  const RwPoint point = rw_canvas_to_widget(rw_desk_canvas(), (RwPoint){x, y});
  g_assert_true(gtk_widget_contains(area, point.x, point.y));
  return to_screen(area, point);
}

static RwPoint show(RwPoint point) {
  return rw_desk_point(point.x, point.y);
}

RwPoint rw_desk_card(const char *name) {
  return show(rw_rect_centre(rw_scene_card(get_scene(), rw_desk_component(name)->number)->rect));
}

RwPoint rw_desk_port(const char *name, RwPort port) {
  return show(rw_card_get_port(rw_scene_card(get_scene(), rw_desk_component(name)->number), port));
}

const RwCable *rw_desk_find_cable(const char *from, const char *to) {
  const GPtrArray *outgoing = rw_desk_component(from)->outgoing;
  for (guint i = 0; i < outgoing->len; i++)
    if (((const RwConnector *)outgoing->pdata[i])->to == rw_desk_component(to))
      return rw_scene_cable(get_scene(), ((const RwConnector *)outgoing->pdata[i])->number);
  g_error("“%s” does not lead to “%s”", from, to);
  return NULL;
}

RwPoint rw_desk_cable(const char *from, const char *to) {
  return show(rw_rect_centre(rw_desk_find_cable(from, to)->tag));
}

const char *rw_desk_wiring(void) {
  static const char *const arrows[RW_N_PORTS] = {">", "?>", "!>"};
  const GPtrArray *connectors = rw_desk_route()->connectors;
  GString *text = g_string_new(NULL);
  for (guint i = 0; i < connectors->len; i++) {
    const RwConnector *connector = connectors->pdata[i];
    g_string_append_printf(text, "%s%s %s %s", i > 0 ? "; " : "", connector->from->name,
                           arrows[connector->port], connector->to->name);
  }
  return rw_test_keep(g_string_free(text, FALSE));
}

const char *rw_desk_selected(void) {
  const GPtrArray *components = rw_desk_route()->components;
  GString *text = g_string_new(NULL);
  for (guint i = 0; i < components->len; i++) {
    const RwComponent *component = components->pdata[i];
    if (rw_selection_has(rw_document_get_selection(rw_desk_document()), component->id))
      g_string_append_printf(text, "%s%s", text->len > 0 ? ", " : "", component->name);
  }
  return rw_test_keep(g_string_free(text, FALSE));
}

const char *rw_desk_text(const char *path) {
  const RwFile *file = rw_project_find_file(rw_document_get_project(rw_desk_document()), path);
  return file ? rw_test_bytes_to_text(file->bytes) : NULL;
}
