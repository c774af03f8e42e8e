#include "ui/panes/inspector/form.h"

#include "engine/map/map.h"
#include "engine/model/edit-outline.h"
#include "engine/model/edit.h"

#include <glib/gi18n.h>

static void form_free(RwForm *form) {
  g_free(form->path);
  g_free(form->subject);
  g_hash_table_unref(form->inputs);
  g_free(form);
}

RwForm *rw_form_new(RwSession *session, const char *path, const char *subject) {
  RwForm *form = g_new(RwForm, 1);
  *form = (RwForm){session,
                   rw_session_get_document(session),
                   GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 14)),
                   g_strdup(path),
                   g_strdup(subject),
                   g_hash_table_new(g_str_hash, g_str_equal)};
  gtk_widget_add_css_class(GTK_WIDGET(form->box), "form");
  g_object_set_data_full(G_OBJECT(form->box), "form", form, (GDestroyNotify)form_free);
  return form;
}

const RwForm *rw_form_of(GtkWidget *widget) {
  while (widget && !g_object_get_data(G_OBJECT(widget), "form"))
    widget = gtk_widget_get_parent(widget);
  return widget ? g_object_get_data(G_OBJECT(widget), "form") : NULL;
}

const RwRoute *rw_form_get_route(const RwForm *form) {
  const RwRoute *route = rw_project_find_route(rw_document_get_project(form->document), form->path);
  return route && (!form->subject || rw_route_has(route, form->subject)) ? route : NULL;
}

const RwComponent *rw_form_get_component(const RwForm *form) {
  const RwRoute *route = rw_form_get_route(form);
  return route ? rw_route_find_component(route, form->subject) : NULL;
}

const RwOutline *rw_form_get_node(const RwForm *form) {
  const RwFile *file = rw_project_find_file(rw_document_get_project(form->document), form->path);
  return file ? rw_outline_find(file->outline, form->subject ? form->subject : "") : NULL;
}

const char *rw_form_read(const RwForm *form, const char *key) {
  const RwRoute *route = rw_form_get_route(form);
  const RwOutline *node = rw_form_get_node(form);
  const char *value = route  ? rw_route_read(route, form->subject, key)
                      : node ? rw_outline_get(node, key)
                             : NULL;
  value = value || !node ? value : rw_map_get_default(node, key);
  return value ? value : "";
}

void rw_form_write(const RwForm *form, const char *key, const char *value) {
  const RwOutline *node = rw_form_get_node(form);
  if ((!node && !rw_form_get_route(form)) || g_str_equal(rw_form_read(form, key), value))
    return;
  g_autoptr(RwTransaction) transaction = rw_document_begin(form->document);
  if (node)
    rw_edit_outline_set(transaction, form->path, node->address, key, *value ? value : NULL);
  else
    rw_edit_set(transaction, form->path, form->subject, key, value);
  rw_document_commit(form->document, transaction, _("Change Setting"), key);
}

gboolean rw_form_concerns(const RwForm *form, const RwProblem *problem) {
  if (g_strcmp0(problem->place.subject, form->subject) != 0)
    return FALSE;
  const RwComponent *component = rw_form_get_component(form);
  g_autofree char *script = component ? rw_component_find_script(component, rw_form_get_route(form)) : NULL;
  return g_str_equal(problem->place.file, form->path) || g_strcmp0(problem->place.file, script) == 0;
}

GtkWidget *rw_paragraph_new(const char *text, const char *style) {
  return g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                      PANGO_WRAP_WORD_CHAR, "max-width-chars", 10, "hexpand", TRUE, "css-classes",
                      (const char *[]){style, NULL}, NULL);
}

void rw_form_add_heading(const RwForm *form, const char *icon, const char *tone, const char *title,
                         const char *help) {
  GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "column-spacing", 10, "row-spacing", 2, NULL);
  GtkWidget *image = g_object_new(GTK_TYPE_IMAGE, "icon-name", icon, "valign", GTK_ALIGN_START, "css-classes",
                                  (const char *[]){"tile", tone, NULL}, NULL);
  GtkWidget *caption = rw_paragraph_new(help, "dim-label");
  gtk_widget_add_css_class(caption, "caption");
  gtk_grid_attach(grid, image, 0, 0, 1, 2);
  gtk_grid_attach(grid, rw_paragraph_new(title, "heading"), 1, 0, 1, 1);
  gtk_grid_attach(grid, caption, 1, 1, 1, 1);
  gtk_box_append(form->box, GTK_WIDGET(grid));
}

GtkListBox *rw_form_add_list(const RwForm *form, const char *title) {
  GtkWidget *group = gtk_box_new(GTK_ORIENTATION_VERTICAL, 6);
  GtkWidget *list = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
  gtk_widget_add_css_class(list, "boxed-list");
  if (title) {
    gtk_box_append(GTK_BOX(group), rw_paragraph_new(title, "heading"));
    rw_widget_set_name(list, title);
  }
  gtk_box_append(GTK_BOX(group), list);
  gtk_box_append(form->box, group);
  g_object_bind_property(list, "visible", group, "visible", G_BINDING_DEFAULT);
  return GTK_LIST_BOX(list);
}

GtkWidget *rw_form_add_row(GtkListBox *list, GtkWidget *child) {
  GtkWidget *row =
      g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", child, "activatable", FALSE, "focusable", FALSE, NULL);
  gtk_widget_add_css_class(row, "padded");
  gtk_list_box_append(list, row);
  return row;
}

GtkWidget *rw_form_add_removable_row(GtkListBox *list, GtkWidget *child, const char *title,
                                     void (*remove)(GtkWidget *row)) {
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 4);
  GtkWidget *button = rw_icon_button_new("list-remove-symbolic", title);
  GtkWidget *row = rw_form_add_row(list, box);
  gtk_box_append(GTK_BOX(box), child);
  gtk_box_append(GTK_BOX(box), button);
  rw_connect(button, "clicked", remove, row);
  return row;
}

void rw_list_box_truncate(GtkListBox *list, guint count) {
  for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(list, (int)count));)
    gtk_list_box_remove(list, GTK_WIDGET(row));
}

typedef struct {
  GClosure closure;
  void (*update)(GtkWidget *widget);
} Follower;

static void marshal(GClosure *closure, GValue *result, guint count, const GValue *values, gpointer hint,
                    gpointer data) {
  if (rw_form_of(closure->data))
    ((Follower *)closure)->update(closure->data);
}

void rw_form_follow(GtkWidget *widget, gpointer emitter, const char *signal,
                    void (*update)(GtkWidget *widget)) {
  GClosure *closure = g_closure_new_object(sizeof(Follower), G_OBJECT(widget));
  ((Follower *)closure)->update = update;
  g_closure_set_marshal(closure, marshal);
  g_signal_connect_closure(emitter, signal, closure, FALSE);
  update(widget);
}
