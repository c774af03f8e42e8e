#include "ui/panes/mapper/field-tree.h"

#include "engine/map/edit.h"
#include "ui/document/signals.h"
#include "ui/panes/mapper/field-row.h"
#include "ui/widgets/lists.h"
#include "ui/widgets/pane.h"

#include <glib/gi18n.h>

/* A tree with no more rows than this opens whole. */
#define SMALL_TREE 60U

struct _RwFieldTree {
  GtkBox parent;
  GtkEditable *entry;
  GtkToggleButton *filter;
  GtkListView *view;
  GtkLabel *nothing;
  RwList list;
  RwTreeRole role;
  const RwMapSide *side;
  GHashTable *linked;
  GHashTable *done;
  GHashTable *opened; /* pattern → whether the user left it open */
  GHashTable *wanted; /* the fields that pass the search and the filter, and those around them */
  GHashTable *busy;   /* the fields around those that are linked */
  GHashTable *places; /* field → 1 + its row */
  char *selected;
  gboolean is_writing;
};

G_DEFINE_FINAL_TYPE(RwFieldTree, rw_field_tree, GTK_TYPE_BOX)

static gboolean passes(const RwFieldTree *self, const RwMapField *field) {
  const char *query = gtk_editable_get_text(self->entry);
  const gboolean is_filtered = gtk_toggle_button_get_active(self->filter);
  if (is_filtered && self->role == RW_TREE_TARGET && !rw_map_field_is_left(field, self->done))
    return FALSE;
  if (!*query)
    return !is_filtered || self->role == RW_TREE_TARGET || field->value ||
           g_hash_table_contains(self->linked, field);
  g_autofree char *more = g_strjoin(" ", field->title ? field->title : "", field->value, NULL);
  return rw_query_matches(query, field->pattern, more);
}

static void survey(const RwFieldTree *self, const RwMapField *field) {
  for (guint i = 0; i < field->children->len; i++) {
    RwMapField *child = field->children->pdata[i];
    survey(self, child);
    if (g_hash_table_contains(self->wanted, child) || passes(self, child)) {
      g_hash_table_add(self->wanted, child);
      g_hash_table_add(self->wanted, child->parent);
    }
    if (g_hash_table_contains(self->busy, child) || g_hash_table_contains(self->linked, child))
      g_hash_table_add(self->busy, child->parent);
  }
}

static gboolean has_rows_within(const RwFieldTree *self, const RwMapField *field) {
  for (guint i = 0; i < field->children->len; i++)
    if (g_hash_table_contains(self->wanted, field->children->pdata[i]))
      return TRUE;
  return FALSE;
}

static gboolean is_open(const RwFieldTree *self, const RwMapField *field) {
  gpointer choice = NULL;
  if (g_hash_table_lookup_extended(self->opened, field->pattern, NULL, &choice))
    return choice != NULL;
  return *gtk_editable_get_text(self->entry) || g_hash_table_size(self->wanted) <= SMALL_TREE ||
         g_hash_table_contains(self->busy, field);
}

static void write_rows(const RwFieldTree *self, RwRowWriter *rows, const RwMapField *parent, int depth) {
  for (guint i = 0; i < parent->children->len; i++) {
    RwMapField *field = parent->children->pdata[i];
    if (!g_hash_table_contains(self->wanted, field))
      continue;
    const RwFold fold = !has_rows_within(self, field) ? RW_FOLD_NONE
                        : is_open(self, field)        ? RW_FOLD_OPEN
                                                      : RW_FOLD_CLOSED;
    g_hash_table_insert(self->places, field, GUINT_TO_POINTER(g_hash_table_size(self->places) + 1));
    rw_field_row_write(rows, field, depth, fold);
    if (fold == RW_FOLD_OPEN)
      write_rows(self, rows, field, depth + 1);
  }
}

static guint find_row(const RwFieldTree *self, const RwMapField *field) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(self->places, field)) - 1;
}

static void refill(RwFieldTree *self) {
  if (!self->side)
    return;
  g_hash_table_remove_all(self->wanted);
  g_hash_table_remove_all(self->busy);
  g_hash_table_remove_all(self->places);
  survey(self, rw_map_side_get_root(self->side));

  self->is_writing = TRUE;
  RwRowWriter rows = {.store = self->list.store};
  write_rows(self, &rows, rw_map_side_get_root(self->side), 0);
  rw_rows_finish(&rows);
  gtk_single_selection_set_selected(self->list.selection,
                                    find_row(self, rw_map_side_find(self->side, self->selected)));
  self->is_writing = FALSE;

  static const char *const empty[] = {
      N_("Put a sample among the route’s samples to see its fields."),
      N_("Drag a source field here to make a field, or name a target sample in the inspector.")};
  gtk_label_set_text(self->nothing, rw_map_side_get_root(self->side)->children->len == 0
                                        ? _(empty[self->role])
                                    : *gtk_editable_get_text(self->entry) || self->role == RW_TREE_SOURCE
                                        ? _("No field matches.")
                                        : _("Nothing is left to do."));
  gtk_widget_set_visible(GTK_WIDGET(self->nothing), g_hash_table_size(self->places) == 0);
  g_signal_emit_by_name(self, "moved");
}

static void on_search(RwFieldTree *self) {
  g_hash_table_remove_all(self->opened);
  refill(self);
}

static void on_selected(RwFieldTree *self) {
  const RwRow *row = rw_list_get_selected(self->list);
  if (!self->is_writing && rw_set_text(&self->selected, row ? row->option : NULL))
    g_signal_emit_by_name(self, "chosen");
}

static void set_open(RwFieldTree *self, const RwMapField *field, gboolean open) {
  g_hash_table_insert(self->opened, g_strdup(field->pattern), open ? self : NULL);
}

static void on_activate(RwFieldTree *self, guint position) {
  const RwMapField *field =
      rw_map_side_find(self->side, rw_rows_get(G_LIST_MODEL(self->list.store), position)->option);
  set_open(self, field, !is_open(self, field));
  refill(self);
}

static gboolean on_key(RwFieldTree *self, guint key) {
  const RwMapField *field = rw_field_tree_get_selected(self);
  if (!field || (key != GDK_KEY_Left && key != GDK_KEY_Right))
    return FALSE;
  set_open(self, field, key == GDK_KEY_Right);
  refill(self);
  return TRUE;
}

/* Every row is as high as any other. 0 until one has been laid out. */
static int measure_row(const RwFieldTree *self) {
  int height = 0;
  for (GtkWidget *row = gtk_widget_get_first_child(GTK_WIDGET(self->view)); row && height == 0;
       row = gtk_widget_get_next_sibling(row))
    height = gtk_widget_get_child_visible(row) ? gtk_widget_get_allocated_height(row) : 0;
  return height;
}

static GtkAdjustment *get_scroll(const RwFieldTree *self) {
  return gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self->view));
}

static gboolean on_drop_below(RwFieldTree *self, const GValue *value) {
  g_signal_emit_by_name(self, "dropped", g_value_get_string(value), NULL);
  return TRUE;
}

static void on_moved(RwFieldTree *self) {
  g_signal_emit_by_name(self, "moved");
}

void rw_field_tree_set_role(RwFieldTree *self, RwTreeRole role) {
  const char *filter = role == RW_TREE_SOURCE ? _("Hide Empty Fields") : _("Show What Is Left to Do");
  self->role = role;
  gtk_toggle_button_set_active(self->filter, role == RW_TREE_SOURCE);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->filter), filter);
  rw_widget_set_name(GTK_WIDGET(self->filter), filter);
  rw_widget_set_name(GTK_WIDGET(self->view),
                     role == RW_TREE_SOURCE ? _("Source fields") : _("Target fields"));
  rw_widget_set_name(GTK_WIDGET(self->entry),
                     role == RW_TREE_SOURCE ? _("Search the source") : _("Search the target"));
  rw_field_rows_attach(self->view, role);
  if (role == RW_TREE_SOURCE)
    return;
  GtkDropTarget *target = gtk_drop_target_new(G_TYPE_STRING, GDK_ACTION_COPY);
  rw_connect(target, "drop", on_drop_below, self);
  gtk_widget_add_controller(GTK_WIDGET(self->view), GTK_EVENT_CONTROLLER(target));
}

void rw_field_tree_show(RwFieldTree *self, const RwMapSide *side, GHashTable *linked, GHashTable *done) {
  g_clear_pointer(&self->linked, g_hash_table_unref);
  g_clear_pointer(&self->done, g_hash_table_unref);
  self->side = side;
  self->linked = linked;
  self->done = done;
  g_autofree char *heading = g_strdup_printf(self->role == RW_TREE_SOURCE ? _("From %s") : _("To %s"),
                                             _(rw_map_side_get_format(side)->title));
  g_object_set(self->entry, "placeholder-text", heading, NULL);
  refill(self);
}

const RwMapField *rw_field_tree_get_selected(RwFieldTree *self) {
  return rw_list_get_selected(self->list) ? rw_map_side_find(self->side, self->selected) : NULL;
}

void rw_field_tree_select(RwFieldTree *self, const RwMapField *field) {
  if (!rw_set_text(&self->selected, field ? field->pattern : NULL))
    return;
  for (const RwMapField *outer = field ? field->parent : NULL; outer && outer->parent; outer = outer->parent)
    set_open(self, outer, TRUE);
  refill(self);
  if (rw_field_tree_get_selected(self))
    gtk_widget_activate_action(GTK_WIDGET(self->view), "list.scroll-to-item", "u", find_row(self, field));
}

void rw_field_tree_focus(RwFieldTree *self) {
  if (!gtk_widget_child_focus(GTK_WIDGET(self->view), GTK_DIR_TAB_FORWARD))
    gtk_widget_grab_focus(GTK_WIDGET(self->view));
}

gboolean rw_field_tree_locate(RwFieldTree *self, const RwMapField *field, GtkWidget *widget, double *y) {
  if (!g_hash_table_contains(self->wanted, field))
    return FALSE;
  while (field && !g_hash_table_contains(self->places, field))
    field = field->parent;
  return field && gtk_widget_translate_coordinates(GTK_WIDGET(self->view), widget, 0,
                                                   (find_row(self, field) + 0.5) * measure_row(self) -
                                                       gtk_adjustment_get_value(get_scroll(self)),
                                                   NULL, y);
}

static void finalize(GObject *object) {
  RwFieldTree *self = RW_FIELD_TREE(object);
  g_clear_pointer(&self->linked, g_hash_table_unref);
  g_clear_pointer(&self->done, g_hash_table_unref);
  g_hash_table_unref(self->opened);
  g_hash_table_unref(self->wanted);
  g_hash_table_unref(self->busy);
  g_hash_table_unref(self->places);
  g_free(self->selected);
  G_OBJECT_CLASS(rw_field_tree_parent_class)->finalize(object);
}

static void rw_field_tree_class_init(RwFieldTreeClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  rw_add_signal(class, "chosen");
  rw_add_signal(class, "moved");
  g_signal_new("dropped", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2,
               G_TYPE_STRING, G_TYPE_STRING);
  rw_pane_class_set_template(class, "field-tree");
  rw_bind_child(class, RwFieldTree, entry);
  rw_bind_child(class, RwFieldTree, filter);
  rw_bind_child(class, RwFieldTree, view);
  rw_bind_child(class, RwFieldTree, nothing);
}

static void rw_field_tree_init(RwFieldTree *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  self->opened = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  self->wanted = g_hash_table_new(NULL, NULL);
  self->busy = g_hash_table_new(NULL, NULL);
  self->places = g_hash_table_new(NULL, NULL);
  self->list = rw_list_attach(GTK_WIDGET(self->view));

  GtkEventController *keys = gtk_event_controller_key_new();
  gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
  gtk_widget_add_controller(GTK_WIDGET(self->view), keys);
  rw_connect(keys, "key-pressed", on_key, self);
  rw_connect(self->entry, "changed", on_search, self);
  rw_connect(self->entry, "activate", rw_field_tree_focus, self);
  rw_connect(self->filter, "toggled", refill, self);
  rw_connect(self->view, "activate", on_activate, self);
  rw_connect(self->list.selection, "notify::selected", on_selected, self);
  rw_connect(get_scroll(self), "value-changed", on_moved, self);
  rw_connect(get_scroll(self), "changed", on_moved, self);
}
