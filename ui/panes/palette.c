/* The types of component, to drag onto a canvas. */

#include "ui/panes/panes.h"
#include "ui/widgets/lists.h"
#include "ui/widgets/rows.h"

#include <glib/gi18n.h>

typedef struct {
  RwKind kind;
  GtkWidget *view;
  RwList list;
} Group;

struct _RwPalette {
  RwPane parent;
  GtkEditable *search;
  GtkWidget *nothing;
  GtkScrolledWindow *scroller;
  GtkBox *groups;
  Group kinds[3];
};

G_DEFINE_FINAL_TYPE(RwPalette, rw_palette, RW_TYPE_PANE)

static void on_activate(GtkListView *view, guint position) {
  const RwRow *row = rw_rows_get(G_LIST_MODEL(gtk_list_view_get_model(view)), position);
  gtk_widget_activate_action(GTK_WIDGET(view), "win.add-component", "u", (guint)row->number);
}

static void on_leave(GtkSingleSelection *selection) {
  gtk_single_selection_set_selected(selection, GTK_INVALID_LIST_POSITION);
}

static guint fill_group(const Group *group, const char *query) {
  RwRowWriter rows = {.store = group->list.store};
  for (guint i = 0; rw_descriptor_list()[i]; i++) {
    const RwRow row = rw_row_for_descriptor(i);
    if (rw_descriptor_list()[i]->kind == group->kind && rw_query_matches(query, row.title, row.tooltip))
      rw_rows_write(&rows, row);
  }
  rw_rows_finish(&rows);
  gtk_widget_set_visible(group->view, rows.count > 0);
  gtk_widget_set_visible(gtk_widget_get_prev_sibling(group->view), rows.count > 0);
  return rows.count;
}

static void on_search(RwPalette *self) {
  guint count = 0;
  for (gsize i = 0; i < G_N_ELEMENTS(self->kinds); i++)
    count += fill_group(&self->kinds[i], gtk_editable_get_text(self->search));
  gtk_widget_set_visible(self->nothing, count == 0);
  gtk_adjustment_set_value(gtk_scrolled_window_get_vadjustment(self->scroller), 0);
}

/* Adds the first whose title matches, or else the first whose help does. */
static void on_accept(RwPalette *self) {
  const RwRow *best = NULL;
  const char *query = gtk_editable_get_text(self->search);
  for (gsize i = 0; i < G_N_ELEMENTS(self->kinds); i++) {
    const RwRow *row = NULL;
    for (guint j = 0; (row = rw_rows_get(G_LIST_MODEL(self->kinds[i].list.store), j)); j++)
      if (!best || (!rw_query_matches(query, best->title, NULL) && rw_query_matches(query, row->title, NULL)))
        best = row;
  }
  if (best && *query)
    gtk_widget_activate_action(GTK_WIDGET(self), "win.add-component", "u", (guint)best->number);
}

static void on_stop(RwPalette *self) {
  gtk_editable_set_text(self->search, "");
}

static Group add_group(RwPalette *self, RwKind kind, const char *title) {
  GtkWidget *view = g_object_new(GTK_TYPE_LIST_VIEW, "css-classes",
                                 (const char *[]){"navigation-sidebar", "compact", NULL}, NULL);
  const RwList list = rw_list_attach(view);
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
  return (Group){kind, view, list};
}

static void rw_palette_class_init(RwPaletteClass *class) {
  rw_pane_class_set_template(class, "palette");
  rw_bind_child(class, RwPalette, search);
  rw_bind_child(class, RwPalette, nothing);
  rw_bind_child(class, RwPalette, scroller);
  rw_bind_child(class, RwPalette, groups);
  rw_bind_callback(class, on_search);
  rw_bind_callback(class, on_accept);
  rw_bind_callback(class, on_stop);
}

static void rw_palette_init(RwPalette *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  self->kinds[0] = add_group(self, RW_KIND_INPUT, _("Inputs"));
  self->kinds[1] = add_group(self, RW_KIND_FILTER, _("Filters"));
  self->kinds[2] = add_group(self, RW_KIND_OUTPUT, _("Outputs"));
  on_search(self);
}
