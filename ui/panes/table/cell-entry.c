/* The entry that takes a cell's place while that is edited. */

#include "engine/lookup/edit.h"
#include "ui/panes/table/private.h"

#include <glib/gi18n.h>

void rw_table_editor_close_entry(RwTableEditor *self, gboolean accept) {
  g_autoptr(GtkWidget) entry = g_steal_pointer(&self->entry);
  GtkWidget *box = entry ? gtk_widget_get_parent(entry) : NULL;
  if (!entry)
    return;
  g_autofree char *text = g_strdup(gtk_editable_get_text(GTK_EDITABLE(entry)));
  if (gtk_widget_get_focus_child(entry))
    rw_lazy_list_select(self->rows, rw_lazy_list_get_selected(self->rows), TRUE);
  if (box) {
    gtk_widget_set_visible(gtk_widget_get_first_child(box), TRUE);
    gtk_box_remove(GTK_BOX(box), entry);
  }
  if (!accept)
    return;
  g_autoptr(RwTransaction) transaction = rw_document_begin(self->parent.document);
  rw_edit_table_set_cell(transaction, self->parent.path, self->entry_row, self->entry_column, text);
  rw_document_commit(self->parent.document, transaction, _("Edit Cell"), NULL);
}

static void edit_neighbour(RwTableEditor *self, gboolean forwards) {
  const guint columns = rw_table_count_columns(self->file->table);
  const gint64 next =
      (gint64)rw_lazy_list_get_selected(self->rows) * columns + self->column + (forwards ? 1 : -1);
  if (next < 0 || rw_table_editor_get_row(self, (guint)(next / columns)) == RW_NO_ROW)
    return;
  rw_lazy_list_select(self->rows, (guint)(next / columns), TRUE);
  rw_table_editor_choose_column(self, (guint)(next % columns));
  rw_table_editor_open_entry(self, NULL);
}

static gboolean on_key(RwTableEditor *self, guint key, guint code, GdkModifierType state) {
  const gboolean moves = key == GDK_KEY_Tab || key == GDK_KEY_ISO_Left_Tab;
  if (!moves && key != GDK_KEY_Escape && key != GDK_KEY_Return && key != GDK_KEY_KP_Enter)
    return GDK_EVENT_PROPAGATE;
  rw_table_editor_close_entry(self, key != GDK_KEY_Escape);
  if (moves)
    edit_neighbour(self, !(state & GDK_SHIFT_MASK));
  return GDK_EVENT_STOP;
}

static gboolean close_if_left(gpointer data) {
  RwTableEditor *self = data;
  if (self->entry && !gtk_widget_get_focus_child(self->entry))
    rw_table_editor_close_entry(self, TRUE);
  return G_SOURCE_REMOVE;
}

/* The entry cannot be taken away while the focus is still moving. */
static void on_leave(RwTableEditor *self) {
  if (self->entry)
    g_idle_add_full(G_PRIORITY_HIGH, close_if_left, g_object_ref(self), g_object_unref);
}

void rw_table_editor_open_entry(RwTableEditor *self, const char *text) {
  const RwListCell cell = {rw_lazy_list_get_selected(self->rows), self->column};
  const guint row = rw_table_editor_get_row(self, cell.position);
  GtkWidget *box = rw_lazy_list_find_widget(self->rows, cell);
  if (self->entry || self->searching || !box || row == RW_NO_ROW)
    return;
  g_autofree char *value = rw_table_get_cell(self->file->table, row, cell.column);
  self->entry = g_object_ref_sink(g_object_new(GTK_TYPE_ENTRY, "text", text ? text : value, "hexpand", TRUE,
                                               "width-chars", 1, "enable-undo", TRUE, NULL));
  self->entry_row = row;
  self->entry_column = cell.column;
  rw_widget_set_name(self->entry, _("Value of the cell"));

  GtkEventController *keys = gtk_event_controller_key_new();
  GtkEventController *focus = gtk_event_controller_focus_new();
  gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
  rw_connect(keys, "key-pressed", on_key, self);
  rw_connect(focus, "leave", on_leave, self);
  gtk_widget_add_controller(self->entry, keys);
  gtk_widget_add_controller(self->entry, focus);
  gtk_widget_set_visible(gtk_widget_get_first_child(box), FALSE);
  gtk_box_append(GTK_BOX(box), self->entry);
  gtk_widget_grab_focus(self->entry);
  gtk_editable_select_region(GTK_EDITABLE(self->entry), text ? -1 : 0, -1);
}
