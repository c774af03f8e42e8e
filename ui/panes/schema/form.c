/* The attributes of the selected element. */

#include "engine/model/edit-outline.h"
#include "ui/panes/schema/private.h"

#include <glib/gi18n.h>

/* What is typed into one entry is one undo step. */
static void set(RwSchemaEditor *self, const RwSchemaAttribute *attribute, const char *value) {
  if (self->updating)
    return;
  g_autofree char *run = g_strjoin(" ", self->parent.path, self->address, attribute->key, NULL);
  g_autoptr(RwTransaction) transaction = rw_document_begin(self->parent.document);
  rw_edit_outline_set(transaction, self->parent.path, self->address, attribute->key, *value ? value : NULL);
  rw_document_commit(self->parent.document, transaction, _("Change Schema"), attribute->choices ? NULL : run);
}

static const RwSchemaAttribute *attribute_of(gpointer control) {
  return g_object_get_data(control, "attribute");
}

/* Typing over a selection first empties the entry, which is no reason to write to it. */
static void on_typed(RwSchemaEditor *self, GtkEditable *entry) {
  self->typed_in = entry;
  set(self, attribute_of(entry), gtk_editable_get_text(entry));
  self->typed_in = NULL;
}

static void on_chosen(RwSchemaEditor *self, GParamSpec *spec, GtkDropDown *choice) {
  if (gtk_drop_down_get_selected(choice) != GTK_INVALID_LIST_POSITION)
    set(self, attribute_of(choice), attribute_of(choice)->choices[gtk_drop_down_get_selected(choice)]);
}

static GtkWidget *control_new(RwSchemaEditor *self, const RwSchemaAttribute *attribute) {
  const char *hint = attribute->hint ? _(attribute->hint) : "";
  if (!attribute->choices) {
    GtkWidget *entry =
        g_object_new(GTK_TYPE_ENTRY, "placeholder-text", hint, "width-chars", 6, "enable-undo", FALSE, NULL);
    rw_connect(entry, "changed", on_typed, self);
    return entry;
  }
  GtkStringList *labels = gtk_string_list_new(attribute->choices);
  gtk_string_list_splice(labels, 0, 1, (const char *const[]){hint, NULL});
  GtkWidget *choice = gtk_drop_down_new(G_LIST_MODEL(labels), NULL);
  rw_connect(choice, "notify::selected", on_chosen, self);
  return choice;
}

static void build(RwSchemaEditor *self) {
  for (GtkWidget *child; (child = gtk_widget_get_first_child(GTK_WIDGET(self->form)));)
    gtk_grid_remove(self->form, child);
  for (int row = 0; self->element && self->element->attributes[row].key; row++) {
    const RwSchemaAttribute *attribute = &self->element->attributes[row];
    GtkWidget *control = control_new(self, attribute);
    g_object_set_data(G_OBJECT(control), "attribute", (gpointer)attribute);
    gtk_widget_set_hexpand(control, TRUE);
    rw_widget_set_name(control, _(attribute->title));
    gtk_grid_attach(self->form,
                    g_object_new(GTK_TYPE_LABEL, "label", _(attribute->title), "xalign", 0.0, NULL), 0, row,
                    1, 1);
    gtk_grid_attach(self->form, control, 1, row, 1, 1);
  }
}

static void show_value(RwSchemaEditor *self, GtkWidget *control, const char *value) {
  const char *const *choices = attribute_of(control)->choices;
  guint chosen = 0;
  while (choices && choices[chosen] && !g_str_equal(choices[chosen], value))
    chosen++;
  if (choices)
    gtk_drop_down_set_selected(GTK_DROP_DOWN(control), choices[chosen] ? chosen : 0);
  else if (GTK_EDITABLE(control) != self->typed_in)
    rw_editable_show(GTK_EDITABLE(control), value, self);
}

void rw_schema_editor_show_form(RwSchemaEditor *self) {
  const RwOutline *node = rw_schema_editor_get_node(self);
  if (self->element != rw_schema_find_element(node)) {
    self->element = rw_schema_find_element(node);
    build(self);
  }
  for (int row = 0; self->element && self->element->attributes[row].key; row++) {
    const char *value = rw_outline_get(node, self->element->attributes[row].key);
    show_value(self, gtk_grid_get_child_at(self->form, 1, row), value ? value : "");
  }
}
