/* The types of component, to drag onto a canvas. */

#include "ui/panes/panes.h"
#include "ui/widgets/lists.h"
#include "ui/widgets/rows.h"

#include <glib/gi18n.h>

struct _RwPalette {
  RwPane parent;
  GtkBox *groups;
};

G_DEFINE_FINAL_TYPE(RwPalette, rw_palette, RW_TYPE_PANE)

static void on_activate(GtkListView *view, guint position) {
  const RwRow *row = rw_rows_get(G_LIST_MODEL(gtk_list_view_get_model(view)), position);
  gtk_widget_activate_action(GTK_WIDGET(view), "win.add-component", "u", (guint)row->number);
}

static void on_leave(GtkSingleSelection *selection) {
  gtk_single_selection_set_selected(selection, GTK_INVALID_LIST_POSITION);
}

static void add_group(RwPalette *self, RwKind kind, const char *title) {
  GtkWidget *view = g_object_new(GTK_TYPE_LIST_VIEW, "css-classes",
                                 (const char *[]){"navigation-sidebar", "compact", NULL}, NULL);
  const RwList list = rw_list_attach(view);
  RwRowWriter rows = {.store = list.store};
  for (guint i = 0; rw_descriptor_list()[i]; i++)
    if (rw_descriptor_list()[i]->kind == kind)
      rw_rows_write(&rows, rw_row_for_descriptor(i));
  rw_rows_finish(&rows);
  rw_list_show_rows(GTK_LIST_VIEW(view), rw_row_make_draggable, GTK_WIDGET(self));
  rw_widget_set_name(view, title);
  g_signal_connect(view, "activate", G_CALLBACK(on_activate), NULL);
  GtkEventController *focus = gtk_event_controller_focus_new();
  rw_connect(focus, "leave", on_leave, list.selection);
  gtk_widget_add_controller(view, focus);

  gtk_box_append(self->groups,
                 g_object_new(GTK_TYPE_LABEL, "label", title, "xalign", 0.0, "css-classes",
                              (const char *[]){"caption-heading", "dim-label", "group-title", NULL}, NULL));
  gtk_box_append(self->groups, view);
}

static void rw_palette_class_init(RwPaletteClass *class) {
  rw_pane_class_set_template(class, "palette");
  rw_bind_child(class, RwPalette, groups);
}

static void rw_palette_init(RwPalette *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  add_group(self, RW_KIND_INPUT, _("Inputs"));
  add_group(self, RW_KIND_FILTER, _("Filters"));
  add_group(self, RW_KIND_OUTPUT, _("Outputs"));
}
