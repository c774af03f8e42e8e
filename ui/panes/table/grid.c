/* The columns and cells, and which of them is the current one. */

#include "ui/panes/table/private.h"
#include "ui/widgets/popups.h"

#include <glib/gi18n.h>

#define MOST_CHARACTERS 200
#define COLUMN_WIDTH ((int)(130 * rw_get_text_scale()))
#define NUMBER_COLUMN G_MAXUINT

static void on_pressed(RwTableEditor *self, int presses, double x, double y, GtkGesture *gesture) {
  GtkWidget *widget = gtk_event_controller_get_widget(GTK_EVENT_CONTROLLER(gesture));
  const RwListCell cell = rw_lazy_list_locate(widget);
  graphene_point_t point;
  if (self->entry && gtk_widget_is_ancestor(self->entry, widget))
    return;
  gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  rw_table_editor_close_entry(self, TRUE);
  rw_lazy_list_select(self->rows, cell.position, TRUE);
  rw_table_editor_choose_column(self, cell.column);
  if (gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(gesture)) != GDK_BUTTON_SECONDARY) {
    if (presses == 2)
      rw_table_editor_open_entry(self, NULL);
  } else if (gtk_widget_compute_point(widget, GTK_WIDGET(self), &GRAPHENE_POINT_INIT((float)x, (float)y),
                                      &point)) {
    rw_popup_menu(self->menu, (RwAnchor){GTK_WIDGET(self), &point});
  }
}

static GtkWidget *make_cell(GtkWidget *owner, guint column) {
  GtkWidget *text = g_object_new(GTK_TYPE_INSCRIPTION, "valign", GTK_ALIGN_CENTER, "hexpand", TRUE,
                                 "text-overflow", GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END, NULL);
  if (column == NUMBER_COLUMN) {
    g_object_set(text, "xalign", 1.0, "css-classes", (const char *[]){"dim-label", "numeric", NULL}, NULL);
    return text;
  }
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
  GtkGesture *click = g_object_new(GTK_TYPE_GESTURE_CLICK, "button", 0, NULL);
  g_signal_connect_swapped(click, "pressed", G_CALLBACK(on_pressed), owner);
  gtk_widget_add_controller(box, GTK_EVENT_CONTROLLER(click));
  gtk_box_append(GTK_BOX(box), text);
  return box;
}

static void show_text(GtkWidget *inscription, const char *text) {
  gtk_inscription_set_text(GTK_INSCRIPTION(inscription), text);
  rw_widget_set_name(inscription, text);
}

static void show_cell(GtkWidget *owner, GtkWidget *widget, RwListCell cell) {
  RwTableEditor *self = RW_TABLE_EDITOR(owner);
  const guint row = rw_table_editor_get_row(self, cell.position);
  if (cell.column == NUMBER_COLUMN) {
    g_autofree char *number = g_strdup_printf("%u", row + 1);
    show_text(widget, number);
    return;
  }
  g_autofree char *text =
      row == RW_NO_ROW ? g_strdup("") : rw_table_get_cell(self->file->table, row, cell.column);
  if (g_utf8_strlen(text, -1) > MOST_CHARACTERS)
    *g_utf8_offset_to_pointer(text, MOST_CHARACTERS) = '\0';
  show_text(gtk_widget_get_first_child(widget), g_strdelimit(text, "\r\n", ' '));
  (cell.column == self->column ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(widget, "current");
}

static void scroll_to_column(const RwTableEditor *self) {
  GtkWidget *widget =
      rw_lazy_list_find_widget(self->rows, (RwListCell){rw_lazy_list_get_selected(self->rows), self->column});
  GtkAdjustment *adjustment = gtk_scrollable_get_hadjustment(GTK_SCROLLABLE(self->view));
  const double scrolled = gtk_adjustment_get_value(adjustment);
  graphene_rect_t bounds;
  if (self->column == 0)
    gtk_adjustment_set_value(adjustment, 0);
  else if (widget && gtk_widget_get_width(widget) > 0 &&
           gtk_widget_compute_bounds(widget, GTK_WIDGET(self->view), &bounds))
    gtk_adjustment_clamp_page(adjustment, scrolled + bounds.origin.x,
                              scrolled + bounds.origin.x + bounds.size.width);
}

void rw_table_editor_choose_column(RwTableEditor *self, guint column) {
  self->column = MIN(column, rw_table_count_columns(self->file->table) - 1);
  rw_table_editor_update(self);
  scroll_to_column(self);
}

static void add_column(const RwTableEditor *self, guint number) {
  g_autoptr(GtkColumnViewColumn) column =
      gtk_column_view_column_new(NULL, rw_lazy_list_new_factory(self->rows, number));
  if (number == NUMBER_COLUMN)
    g_object_set(column, "title", _("Row"), "fixed-width", COLUMN_WIDTH * 3 / 5, "resizable", TRUE, NULL);
  else
    g_object_set(column, "fixed-width", COLUMN_WIDTH, "expand", TRUE, "resizable", TRUE, NULL);
  gtk_column_view_append_column(self->view, column);
}

void rw_table_editor_show_columns(RwTableEditor *self) {
  GListModel *columns = gtk_column_view_get_columns(self->view);
  const guint count = rw_table_count_columns(self->file->table);
  self->column = MIN(self->column, count - 1);
  while (g_list_model_get_n_items(columns) > count + 1) {
    g_autoptr(GtkColumnViewColumn) last = g_list_model_get_item(columns, count + 1);
    gtk_column_view_remove_column(self->view, last);
  }
  for (guint i = 0; i < count; i++) {
    if (g_list_model_get_n_items(columns) == i + 1)
      add_column(self, i);
    g_autoptr(GtkColumnViewColumn) column = g_list_model_get_item(columns, i + 1);
    gtk_column_view_column_set_title(column, rw_table_get_columns(self->file->table)[i]);
  }
}

/* Left and Right would otherwise be the list's own. Typing replaces the value, as in a spreadsheet. */
static gboolean on_key(RwTableEditor *self, guint key, guint code, GdkModifierType state) {
  char typed[8] = "";
  if (self->entry || state & (GDK_CONTROL_MASK | GDK_ALT_MASK))
    return GDK_EVENT_PROPAGATE;
  if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    rw_table_editor_choose_column(self, key == GDK_KEY_Right ? self->column + 1 : MAX(self->column, 1) - 1);
  else if (g_unichar_isgraph(gdk_keyval_to_unicode(key)) &&
           g_unichar_to_utf8(gdk_keyval_to_unicode(key), typed))
    rw_table_editor_open_entry(self, typed);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

static void on_activate(RwTableEditor *self, guint position) {
  rw_lazy_list_select(self->rows, position, FALSE);
  rw_table_editor_open_entry(self, NULL);
}

void rw_table_editor_set_up_grid(RwTableEditor *self) {
  static const RwCellFuncs funcs = {make_cell, show_cell};
  self->rows = rw_lazy_list_attach(GTK_WIDGET(self->view), &funcs, GTK_WIDGET(self));
  add_column(self, NUMBER_COLUMN);
  GtkEventController *keys = gtk_event_controller_key_new();
  gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
  rw_connect(keys, "key-pressed", on_key, self);
  gtk_widget_add_controller(GTK_WIDGET(self->view), keys);
  rw_connect(self->view, "activate", on_activate, self);
}
