#include "ui/widgets/table.h"

GtkWidget *rw_hint_new(const char *icon, const char *title, const char *text) {
  return g_object_new(ADW_TYPE_STATUS_PAGE, "icon-name", icon, "title", title, "description", text,
                      "css-classes", (const char *[]){"compact", "tiny", NULL}, NULL);
}

static void on_chosen(const RwMessageTable *table) {
  const RwRow *row = rw_list_get_selected(table->list);
  if (!table->busy && table->pane->session)
    rw_session_follow(table->pane->session, row ? row->number : 0);
}

static void on_activate(const RwMessageTable *table, guint position) {
  const RwRow *row = rw_rows_get(G_LIST_MODEL(table->list.store), position);
  if (row->place.file)
    rw_document_reveal(table->pane->document, row->place);
}

void rw_message_table_init(RwMessageTable *table, RwPane *pane, const char *name, GtkWidget *hint) {
  GtkWidget *view = g_object_new(GTK_TYPE_COLUMN_VIEW, "reorderable", FALSE, NULL);
  *table =
      (RwMessageTable){pane, GTK_STACK(gtk_stack_new()), GTK_COLUMN_VIEW(view), rw_list_attach(view), FALSE};
  gtk_widget_add_css_class(view, "data-table");
  rw_widget_set_name(view, name);
  gtk_stack_add_named(table->stack, hint, "hint");
  gtk_stack_add_named(table->stack, g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", view, NULL), "rows");
  adw_bin_set_child(ADW_BIN(pane), GTK_WIDGET(table->stack));
  g_signal_connect_swapped(table->list.selection, "selection-changed", G_CALLBACK(on_chosen), table);
  g_signal_connect_swapped(view, "activate", G_CALLBACK(on_activate), table);
}

RwRowWriter rw_message_table_begin(RwMessageTable *table) {
  table->busy = TRUE;
  return (RwRowWriter){.store = table->list.store};
}

/* GTK 4.8 gives a hidden column its fixed width all the same. */
static void show_column(GtkColumnViewColumn *column, gboolean shown) {
  if (shown == gtk_column_view_column_get_visible(column))
    return;
  const int kept = GPOINTER_TO_INT(g_object_get_data(G_OBJECT(column), "width"));
  g_object_set_data(G_OBJECT(column), "width",
                    GINT_TO_POINTER(gtk_column_view_column_get_fixed_width(column)));
  g_object_set(column, "visible", shown, "fixed-width", shown ? kept : 0, NULL);
}

void rw_message_table_follow(RwMessageTable *table) {
  const RwRow *row = rw_list_get_selected(table->list);
  const gint64 followed = rw_session_get_followed(table->pane->session);
  table->busy = TRUE;
  if (!row || row->number != followed)
    rw_list_select_number(table->list, followed);
  table->busy = FALSE;

  /* The message's path takes the room of all but the first columns. */
  GListModel *columns = gtk_column_view_get_columns(table->view);
  for (guint i = 2; i < g_list_model_get_n_items(columns); i++) {
    g_autoptr(GtkColumnViewColumn) column = g_list_model_get_item(columns, i);
    show_column(column, !followed);
  }
}

void rw_message_table_finish(RwMessageTable *table, RwRowWriter *rows) {
  rw_rows_finish(rows);
  gtk_stack_set_visible_child_name(table->stack, rows->count > 0 ? "rows" : "hint");
  rw_message_table_follow(table);
}
