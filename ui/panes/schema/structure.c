/* The schema's elements as an indented list. */

#include "ui/panes/schema/private.h"

#include <glib/gi18n.h>

static void write_node(RwRowWriter *rows, const RwOutline *node, int depth) {
  const RwSchemaElement *element = rw_schema_find_element(node);
  const RwSchemaAttribute *first = element && node->parent ? element->attributes : NULL;
  const char *name = first && first->key ? rw_outline_get(node, first->key) : NULL;
  g_autoptr(GString) detail = g_string_new(NULL);
  for (const RwSchemaAttribute *attribute = element ? element->attributes : NULL; attribute && attribute->key;
       attribute++)
    if (attribute != first && rw_outline_get(node, attribute->key))
      g_string_append_printf(detail, "%s%s=%s", detail->len > 0 ? "  " : "", attribute->key,
                             rw_outline_get(node, attribute->key));
  rw_rows_write(rows, (RwRow){.icon = element ? element->icon : "rw-unknown-symbolic",
                              .title = name      ? name
                                       : element ? _(element->title)
                                                 : node->name,
                              .detail = detail->str,
                              .depth = depth,
                              .place = {.subject = node->address}});
  for (guint i = 0; i < node->children->len; i++)
    write_node(rows, rw_outline_child(node, i), depth + 1);
}

void rw_schema_editor_select(RwSchemaEditor *self, const char *address) {
  guint position = 0;
  const RwRow *row = NULL;
  while ((row = rw_rows_get(G_LIST_MODEL(self->list.store), position)) &&
         !g_str_equal(row->place.subject, address))
    position++;
  if (rw_set_text(&self->address, row ? address : "") && row) {
    rw_document_end_run(self->parent.document);
    gtk_widget_activate_action(GTK_WIDGET(self->view), "list.scroll-to-item", "u", position);
  }
  self->updating = TRUE;
  gtk_single_selection_set_selected(self->list.selection, row ? position : 0);
  rw_schema_editor_show_form(self);
  self->updating = FALSE;
  rw_commands_update(&rw_schema_commands, GTK_WIDGET(self->view), G_ACTION_MAP(self->actions));
}

void rw_schema_editor_show_structure(RwSchemaEditor *self) {
  RwRowWriter rows = {.store = self->list.store};
  self->updating = TRUE;
  if (rw_schema_editor_get_root(self))
    write_node(&rows, rw_schema_editor_get_root(self), 0);
  rw_rows_finish(&rows);
  rw_schema_editor_select(self, self->address);
}

static void on_selected(RwSchemaEditor *self) {
  const RwRow *row = rw_list_get_selected(self->list);
  if (row && !self->updating)
    rw_schema_editor_select(self, row->place.subject);
}

static void on_activate(RwSchemaEditor *self) {
  gtk_widget_child_focus(GTK_WIDGET(self->form), GTK_DIR_TAB_FORWARD);
}

void rw_schema_editor_set_up_structure(RwSchemaEditor *self) {
  self->list = rw_list_attach(GTK_WIDGET(self->view));
  rw_list_show_rows(self->view, NULL, NULL);
  rw_connect(self->list.selection, "notify::selected", on_selected, self);
  rw_connect(self->view, "activate", on_activate, self);
}
