/* Edits a format's definition beside a sample that is read with it. */

#include "engine/model/project-formats.h"
#include "ui/panes/schema/private.h"

#include <glib/gi18n.h>

G_DEFINE_FINAL_TYPE(RwSchemaEditor, rw_schema_editor, RW_TYPE_PANE)

const RwOutline *rw_schema_editor_get_root(RwSchemaEditor *self) {
  const RwFile *file = rw_project_find_file(rw_pane_get_project(&self->parent), self->parent.path);
  return file ? file->outline : NULL;
}

const RwOutline *rw_schema_editor_get_node(RwSchemaEditor *self) {
  return rw_outline_find(rw_schema_editor_get_root(self), self->address);
}

/* A file with no base is a dictionary, which may be one of records. */
static gboolean is_flat(const RwOutline *root) {
  const char *base = rw_outline_get(root, "base");
  for (guint i = 0; !base && i < root->children->len; i++)
    if (!rw_schema_find_element(rw_outline_child(root, i)))
      return FALSE;
  return !base || g_str_equal(base, "flat");
}

static void show_format(RwSchemaEditor *self, const RwFile *file) {
  const RwProject *project = rw_pane_get_project(&self->parent);
  const RwFormat *format = rw_project_get_defined_format(project, file);
  g_autoptr(GError) error = NULL;
  guint line = 0;
  if (!format)
    rw_project_read_format(project, file, &line, &error);
  gtk_label_set_text(self->mistake, error ? error->message : "");
  gtk_widget_set_visible(GTK_WIDGET(self->mistake), error != NULL);
  rw_sampler_set_format(self->sampler, format,
                        format  ? NULL
                        : error ? _("The sample cannot be read until the definition is mended")
                                : _("This file has no base, so it is only there to be included in others"));
}

/* The XML stays in sight while it is being mended. */
static void on_edited(RwPane *pane) {
  RwSchemaEditor *self = RW_SCHEMA_EDITOR(pane);
  const RwFile *file = rw_project_find_file(rw_pane_get_project(pane), pane->path);
  if (!file)
    return;
  const gboolean has_structure = file->outline && is_flat(file->outline);
  if (file->outline)
    gtk_widget_set_visible(self->toolbar, has_structure);
  if (!has_structure)
    gtk_toggle_button_set_active(self->xml_button, TRUE);
  gtk_widget_set_sensitive(GTK_WIDGET(self->xml_button), has_structure);
  rw_schema_editor_show_structure(self);
  show_format(self, file);
}

static void reveal(RwPane *pane, const RwPlace *place) {
  RwSchemaEditor *self = RW_SCHEMA_EDITOR(pane);
  rw_sampler_browse(self->sampler, pane->document);
  if (place->line > 0)
    gtk_toggle_button_set_active(self->xml_button, TRUE);
  if (gtk_toggle_button_get_active(self->xml_button))
    rw_pane_reveal(self->text, place);
  else
    gtk_widget_child_focus(GTK_WIDGET(self->view), GTK_DIR_TAB_FORWARD);
}

static void on_xml_toggled(RwSchemaEditor *self) {
  const gboolean is_xml = gtk_toggle_button_get_active(self->xml_button);
  const RwOutline *node = rw_schema_editor_get_node(self);
  gtk_stack_set_visible_child_name(self->pages, is_xml ? "xml" : "structure");
  if (is_xml && node && gtk_widget_get_mapped(GTK_WIDGET(self->xml_button)))
    rw_pane_reveal(self->text, &(RwPlace){.line = node->line});
}

static void bind(RwPane *pane) {
  RwSchemaEditor *self = RW_SCHEMA_EDITOR(pane);
  g_autofree char *name = g_path_get_basename(pane->path);
  name[rw_path_find_suffix(name) - name] = '\0';
  rw_sampler_prefer(self->sampler, name);
  self->text = rw_pane_new(rw_text_editor_get_type(), pane->session, pane->path);
  gtk_stack_add_named(self->pages, GTK_WIDGET(self->text), "xml");
}

static void finalize(GObject *object) {
  g_free(RW_SCHEMA_EDITOR(object)->address);
  g_object_unref(RW_SCHEMA_EDITOR(object)->actions);
  G_OBJECT_CLASS(rw_schema_editor_parent_class)->finalize(object);
}

static void rw_schema_editor_class_init(RwSchemaEditorClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  RW_PANE_CLASS(class)->bind = bind;
  RW_PANE_CLASS(class)->reveal = reveal;
  RW_PANE_CLASS(class)->on[RW_ON_EDITED] = on_edited;
  g_type_ensure(RW_TYPE_SAMPLER);
  rw_pane_class_set_template(class, "schema-editor");
  rw_bind_child(class, RwSchemaEditor, toolbar);
  rw_bind_child(class, RwSchemaEditor, xml_button);
  rw_bind_child(class, RwSchemaEditor, pages);
  rw_bind_child(class, RwSchemaEditor, view);
  rw_bind_child(class, RwSchemaEditor, form);
  rw_bind_child(class, RwSchemaEditor, mistake);
  rw_bind_child(class, RwSchemaEditor, add_menu);
  rw_bind_child(class, RwSchemaEditor, sampler);
  rw_bind_callback(class, on_xml_toggled);
}

static void rw_schema_editor_init(RwSchemaEditor *self) {
  self->address = g_strdup("");
  self->actions = g_simple_action_group_new();
  gtk_widget_insert_action_group(GTK_WIDGET(self), "schema", G_ACTION_GROUP(self->actions));
  gtk_widget_init_template(GTK_WIDGET(self));
  rw_schema_editor_set_up_structure(self);
  rw_schema_editor_add_actions(self);
}
