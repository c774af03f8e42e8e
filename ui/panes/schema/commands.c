/* Adding, moving and removing elements. The commands' owner is the list. */

#include "engine/model/edit-outline.h"
#include "ui/panes/schema/private.h"

#include <glib/gi18n.h>

static RwSchemaEditor *editor_of(GtkWidget *list) {
  return RW_SCHEMA_EDITOR(gtk_widget_get_ancestor(list, rw_schema_editor_get_type()));
}

static guint get_place(const RwOutline *node) {
  guint place = 0;
  g_ptr_array_find(node->parent->children, node, &place);
  return place;
}

static gboolean has_name(const RwOutline *node, const char *name) {
  gboolean found = g_strcmp0(rw_outline_get(node, "name"), name) == 0;
  for (guint i = 0; !found && i < node->children->len; i++)
    found = has_name(rw_outline_child(node, i), name);
  return found;
}

static char *make_name(const RwOutline *root, const char *stem) {
  for (guint number = 1;; number++) {
    g_autofree char *name = g_strdup_printf("%s%u", stem, number);
    if (!has_name(root, name))
      return g_steal_pointer(&name);
  }
}

static gboolean can_hold(const RwOutline *node, const RwSchemaElement *element) {
  return node && g_strv_contains(element->parents, node->name);
}

/* It follows the selected element, or the nearest one around that, where it can. With @inside, or where it
 * cannot, it goes at the end of the selected one. */
static void add(RwSchemaEditor *self, const RwSchemaElement *element, gboolean inside) {
  const RwOutline *parent = rw_schema_editor_get_node(self);
  guint place = RW_AT_THE_END;
  gboolean follows = parent && !inside && rw_outline_is(parent, element->name);
  for (; parent && (follows || !can_hold(parent, element)); parent = parent->parent, follows = FALSE)
    place = parent->parent ? get_place(parent) + 1 : RW_AT_THE_END;
  if (!parent) {
    rw_document_tell(self->parent.document, _("Select the record to add it to first"));
    return;
  }
  g_autofree char *name = make_name(rw_schema_editor_get_root(self), element->name);
  g_autoptr(RwTransaction) transaction = rw_document_begin(self->parent.document);
  g_autofree char *address =
      rw_edit_outline_add(transaction, self->parent.path, parent->address, place, element->name,
                          (const char *const[]){element->attributes[0].key, name, NULL});
  if (!rw_document_commit(self->parent.document, transaction, _("Add to Schema"), NULL))
    return;
  rw_schema_editor_select(self, address);
  if (element->attributes[0].key)
    gtk_widget_grab_focus(gtk_grid_get_child_at(self->form, 1, 0));
}

static void add_element(GtkWidget *list, int number) {
  add(editor_of(list), &rw_schema_elements[ABS(number)], number < 0);
}

static gboolean has_element(GtkWidget *list) {
  const RwOutline *node = rw_schema_editor_get_node(editor_of(list));
  return node && node->parent;
}

static void remove_element(GtkWidget *list, int unused) {
  RwSchemaEditor *self = editor_of(list);
  const RwOutline *node = rw_schema_editor_get_node(self);
  g_autofree char *parent = g_strdup(node->parent->address);
  g_autofree char *previous =
      get_place(node) > 0 ? g_strdup(rw_outline_child(node->parent, get_place(node) - 1)->address) : NULL;
  g_autoptr(RwTransaction) transaction = rw_document_begin(self->parent.document);
  rw_edit_outline_remove(transaction, self->parent.path, self->address);
  if (rw_document_commit(self->parent.document, transaction, _("Remove from Schema"), NULL))
    rw_schema_editor_select(self, previous ? previous : parent);
}

static void shift(GtkWidget *list, int forwards) {
  RwSchemaEditor *self = editor_of(list);
  g_autoptr(RwTransaction) transaction = rw_document_begin(self->parent.document);
  g_autofree char *address = rw_edit_outline_shift(transaction, self->parent.path, self->address, forwards);
  if (rw_document_commit(self->parent.document, transaction, _("Move in Schema"), NULL))
    rw_schema_editor_select(self, address);
}

/* The argument of add_element() is negative to add inside the selected one. */
static const RwCommand commands[] = {
    {"add-field", N_("Add Field"), "Insert", add_element, RW_SCHEMA_FIELD, NULL},
    {"add-component", N_("Add Field Within"), "<Shift>Insert", add_element, -RW_SCHEMA_FIELD, NULL},
    {"add-record", N_("Add Record"), "<Control>Insert", add_element, RW_SCHEMA_RECORD, NULL},
    {"add-nested", N_("Add Record Within"), NULL, add_element, -RW_SCHEMA_RECORD, NULL},
    {"add-dictionary", N_("Add Dictionary"), NULL, add_element, RW_SCHEMA_DICTIONARY, NULL},
    {"add-use", N_("Use a Dictionary Entry"), NULL, add_element, RW_SCHEMA_USE, NULL},
    {"add-include", N_("Include Another Format"), NULL, add_element, RW_SCHEMA_INCLUDE, NULL},
    {"remove", N_("Remove"), "Delete|KP_Delete", remove_element, 0, has_element},
    {"up", N_("Move Up"), "<Control>Up", shift, FALSE, has_element},
    {"down", N_("Move Down"), "<Control>Down", shift, TRUE, has_element},
    {0},
};

const RwCommandGroup rw_schema_commands = {"schema", N_("Flat-File Schema"), commands};

void rw_schema_editor_add_actions(RwSchemaEditor *self) {
  rw_commands_install(&rw_schema_commands, GTK_WIDGET(self->view), G_ACTION_MAP(self->actions),
                      GTK_PHASE_CAPTURE);
  for (const RwCommand *command = commands; command->run == add_element; command++) {
    g_autofree char *action = g_strconcat("schema.", command->name, NULL);
    g_menu_append(self->add_menu, _(command->title), action);
  }
}
