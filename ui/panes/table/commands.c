/* Changing rows and columns. The commands' owner is the grid. */

#include "engine/lookup/edit.h"
#include "ui/panes/table/private.h"
#include "ui/widgets/popups.h"

#include <glib/gi18n.h>

static RwTableEditor *editor_of(GtkWidget *grid) {
  return RW_TABLE_EDITOR(gtk_widget_get_ancestor(grid, rw_table_editor_get_type()));
}

static guint get_row(const RwTableEditor *self) {
  return self->searching ? RW_NO_ROW : rw_table_editor_get_row(self, rw_lazy_list_get_selected(self->rows));
}

static gboolean has_row(GtkWidget *grid) {
  return editor_of(grid) && get_row(editor_of(grid)) != RW_NO_ROW;
}

static RwTransaction *begin(RwTableEditor *self) {
  rw_table_editor_close_entry(self, TRUE);
  return rw_document_begin(self->parent.document);
}

static void edit_cell(GtkWidget *grid, int unused) {
  rw_table_editor_open_entry(editor_of(grid), NULL);
}

static void clear_cell(GtkWidget *grid, int unused) {
  RwTableEditor *self = editor_of(grid);
  g_autoptr(RwTransaction) transaction = begin(self);
  rw_edit_table_set_cell(transaction, self->parent.path, get_row(self), self->column, "");
  rw_document_commit(self->parent.document, transaction, _("Clear Cell"), NULL);
}

static void add_row(GtkWidget *grid, int unused) {
  RwTableEditor *self = editor_of(grid);
  g_autoptr(RwTransaction) transaction = begin(self);
  rw_edit_table_add_row(transaction, self->parent.path);
  if (!rw_document_commit(self->parent.document, transaction, _("Add Row"), NULL))
    return;
  rw_table_editor_go_to(self, rw_table_count_rows(self->file->table) - 1, 0);
  rw_table_editor_open_entry(self, NULL);
}

static void remove_row(GtkWidget *grid, int unused) {
  RwTableEditor *self = editor_of(grid);
  const guint row = get_row(self);
  if (row == RW_NO_ROW)
    return;
  g_autoptr(RwTransaction) transaction = begin(self);
  rw_edit_table_remove_row(transaction, self->parent.path, row);
  if (!rw_document_commit(self->parent.document, transaction, _("Remove Row"), NULL))
    return;
  rw_document_tell_done(self->parent.document, _("Removed row %u"), row + 1);
  if (!self->matches && row == rw_table_count_rows(self->file->table))
    rw_lazy_list_select(self->rows, row - 1, TRUE);
}

static void accept_new_column(GtkWidget *owner, const char *name, const char *unused) {
  RwTableEditor *self = RW_TABLE_EDITOR(owner);
  g_autoptr(RwTransaction) transaction = begin(self);
  rw_edit_table_add_column(transaction, self->parent.path, name);
  if (rw_document_commit(self->parent.document, transaction, _("Add Column"), NULL))
    rw_table_editor_choose_column(self, G_MAXUINT);
}

static void accept_column_name(GtkWidget *owner, const char *name, const char *unused) {
  RwTableEditor *self = RW_TABLE_EDITOR(owner);
  g_autoptr(RwTransaction) transaction = begin(self);
  rw_edit_table_rename_column(transaction, self->parent.path, self->column, name);
  rw_document_commit(self->parent.document, transaction, _("Rename Column"), NULL);
}

static void name_column(GtkWidget *grid, int is_new) {
  RwTableEditor *self = editor_of(grid);
  const char *name = rw_table_get_columns(self->file->table)[self->column];
  rw_popup_prompt(is_new ? &(RwPrompt){_("Name of the column"), "", _("Add"), accept_new_column, NULL}
                         : &(RwPrompt){_("New name"), name, _("Rename"), accept_column_name, NULL},
                  GTK_WIDGET(self), (RwAnchor){GTK_WIDGET(self), NULL});
}

static void remove_column(GtkWidget *grid, int unused) {
  RwTableEditor *self = editor_of(grid);
  g_autoptr(RwTransaction) transaction = begin(self);
  g_autofree char *name = g_strdup(rw_table_get_columns(self->file->table)[self->column]);
  rw_edit_table_remove_column(transaction, self->parent.path, self->column);
  if (rw_document_commit(self->parent.document, transaction, _("Remove Column"), NULL))
    rw_document_tell_done(self->parent.document, _("Removed the column “%s”"), name);
}

static void find(GtkWidget *grid, int unused) {
  gtk_widget_grab_focus(GTK_WIDGET(editor_of(grid)->search));
}

static void show_menu(GtkWidget *grid, int unused) {
  rw_popup_menu(editor_of(grid)->menu, (RwAnchor){GTK_WIDGET(editor_of(grid)), NULL});
}

static const RwCommand commands[] = {
    {"edit", N_("Edit Cell"), "F2", edit_cell, 0, has_row},
    {"clear", N_("Clear Cell"), "Delete|KP_Delete", clear_cell, 0, has_row},
    {"add-row", N_("Add Row"), "Insert|<Control>plus", add_row, 0, NULL},
    {"remove-row", N_("Remove Row"), "<Shift>Delete|<Control>minus", remove_row, 0, has_row},
    {"add-column", N_("Add Column…"), NULL, name_column, TRUE, NULL},
    {"rename-column", N_("Rename Column…"), NULL, name_column, FALSE, NULL},
    {"remove-column", N_("Remove Column"), NULL, remove_column, 0, NULL},
    {"find", N_("Search the Rows"), "F3", find, 0, NULL},
    {"menu", N_("Show the Menu"), "Menu|<Shift>F10", show_menu, 0, NULL},
    {0},
};

const RwCommandGroup rw_table_grid_commands = {"table", N_("Lookup Table"), commands};
