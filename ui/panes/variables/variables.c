/* The project's variables, with a column for each environment. */

#include "engine/model/edit-variables.h"
#include "ui/panes/panes.h"
#include "ui/panes/variables/cells.h"
#include "ui/widgets/popups.h"

#include <glib/gi18n.h>

#define FIRST_VALUE_COLUMN 2

struct _RwVariables {
  RwPane parent;
  GtkStack *stack;
  GtkGrid *grid;
  GtkWidget *add_button;
  char *shape; /* the names and kinds that the grid was built for */
};

G_DEFINE_FINAL_TYPE(RwVariables, rw_variables, RW_TYPE_PANE)

static GtkWidget *label_new(const char *text, const char *style) {
  return g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END,
                      "width-chars", (int)MIN(g_utf8_strlen(text, -1), 16), "tooltip-text", text,
                      "css-classes", (const char *[]){style, NULL}, NULL);
}

static void add_headings(const RwVariables *self, const GArray *environments) {
  gtk_grid_attach(self->grid, label_new(_("Name"), "heading"), 0, 0, 1, 1);
  gtk_grid_attach(self->grid, label_new(_("Kept In"), "heading"), 1, 0, 1, 1);
  gtk_grid_attach(self->grid, label_new(_("Default"), "heading"), FIRST_VALUE_COLUMN, 0, 1, 1);
  for (guint i = 0; i < environments->len; i++) {
    const char *name = g_array_index(environments, RwEnvironment, i).name;
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 4);
    gtk_box_append(GTK_BOX(box), label_new(name, "heading"));
    gtk_box_append(GTK_BOX(box), rw_environment_remove_button_new(self->parent.document, name));
    gtk_grid_attach(self->grid, box, FIRST_VALUE_COLUMN + 1 + (int)i, 0, 1, 1);
  }
}

static void add_variable(const RwVariables *self, const RwVariable *variable, const GArray *environments,
                         int row) {
  RwDocument *document = self->parent.document;
  gtk_grid_attach(self->grid, label_new(variable->name, "monospace"), 0, row, 1, 1);
  gtk_grid_attach(self->grid, rw_variable_source_cell_new(document, variable), 1, row, 1, 1);
  for (guint i = 0; i <= environments->len; i++) {
    const char *environment = i > 0 ? g_array_index(environments, RwEnvironment, i - 1).name : NULL;
    gtk_grid_attach(self->grid, rw_variable_value_cell_new(document, variable, environment),
                    FIRST_VALUE_COLUMN + (int)i, row, 1, 1);
  }
  gtk_grid_attach(self->grid, rw_variable_remove_button_new(document, variable->name),
                  FIRST_VALUE_COLUMN + 1 + (int)environments->len, row, 1, 1);
}

static const RwManifest *get_manifest(RwPane *pane) {
  return rw_project_get_manifest(rw_pane_get_project(pane));
}

static void on_edited(RwPane *pane) {
  RwVariables *self = RW_VARIABLES(pane);
  const RwManifest *manifest = get_manifest(pane);
  g_autoptr(GString) shape = g_string_new(NULL);
  for (guint i = 0; i < manifest->variables->len; i++)
    g_string_append_printf(shape, "%s=%d ", g_array_index(manifest->variables, RwVariable, i).name,
                           g_array_index(manifest->variables, RwVariable, i).secret);
  for (guint i = 0; i < manifest->environments->len; i++)
    g_string_append_printf(shape, "%s ", g_array_index(manifest->environments, RwEnvironment, i).name);
  if (!rw_set_text(&self->shape, shape->str))
    return;

  for (GtkWidget *child; (child = gtk_widget_get_first_child(GTK_WIDGET(self->grid)));)
    gtk_grid_remove(self->grid, child);
  add_headings(self, manifest->environments);
  for (guint i = 0; i < manifest->variables->len; i++)
    add_variable(self, &g_array_index(manifest->variables, RwVariable, i), manifest->environments,
                 (int)i + 1);
  gtk_stack_set_visible_child_name(self->stack, shape->len > 0 ? "grid" : "hint");
}

static void reveal(RwPane *pane, const RwPlace *place) {
  const RwVariables *self = RW_VARIABLES(pane);
  const RwManifest *manifest = get_manifest(pane);
  const RwVariable *variable = rw_manifest_find_variable(manifest, place->subject);
  const int row = variable ? (int)(variable - &g_array_index(manifest->variables, RwVariable, 0)) + 1 : 0;
  gtk_widget_grab_focus(variable ? gtk_grid_get_child_at(self->grid, FIRST_VALUE_COLUMN, row)
                                 : self->add_button);
}

static void accept_variable(GtkWidget *owner, const char *name, const char *unused) {
  RwPane *pane = RW_PANE(owner);
  g_autoptr(RwTransaction) transaction = rw_document_begin(pane->document);
  rw_edit_add_variable(transaction, name, "");
  if (rw_document_commit(pane->document, transaction, _("Add Variable"), NULL))
    reveal(pane, &(RwPlace){.subject = name});
}

static void accept_environment(GtkWidget *owner, const char *name, const char *unused) {
  g_autoptr(RwTransaction) transaction = rw_document_begin(RW_PANE(owner)->document);
  rw_edit_add_environment(transaction, name);
  rw_document_commit(RW_PANE(owner)->document, transaction, _("Add Environment"), NULL);
}

static void ask_below(GtkWidget *self, GtkWidget *button, const RwPrompt *prompt) {
  graphene_rect_t bounds;
  if (gtk_widget_compute_bounds(button, self, &bounds))
    rw_popup_prompt(prompt, self,
                    (RwAnchor){self, &GRAPHENE_POINT_INIT(bounds.origin.x + bounds.size.width / 2,
                                                          bounds.origin.y + bounds.size.height)});
}

static void on_add_variable(GtkWidget *self, GtkWidget *button) {
  ask_below(self, button, &(RwPrompt){_("Name of the variable"), "", _("Add"), accept_variable, NULL});
}

static void on_add_environment(GtkWidget *self, GtkWidget *button) {
  ask_below(self, button, &(RwPrompt){_("Name of the environment"), "", _("Add"), accept_environment, NULL});
}

static void finalize(GObject *object) {
  g_free(RW_VARIABLES(object)->shape);
  G_OBJECT_CLASS(rw_variables_parent_class)->finalize(object);
}

static void rw_variables_class_init(RwVariablesClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  RW_PANE_CLASS(class)->on[RW_ON_EDITED] = on_edited;
  RW_PANE_CLASS(class)->reveal = reveal;
  rw_pane_class_set_template(class, "variables");
  rw_bind_child(class, RwVariables, stack);
  rw_bind_child(class, RwVariables, grid);
  rw_bind_child(class, RwVariables, add_button);
  rw_bind_callback(class, on_add_variable);
  rw_bind_callback(class, on_add_environment);
}

static void rw_variables_init(RwVariables *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
