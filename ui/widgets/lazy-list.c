#include "ui/widgets/lazy-list.h"

#include "ui/document/signals.h"

struct _RwLazyList {
  GObject parent;
  const RwCellFuncs *funcs;
  GtkWidget *owner;
  GtkWidget *view; /* the GtkListView, also within a GtkColumnView */
  GtkSingleSelection *selection;
  GHashTable *bound; /* widgets, each with a reference */
  guint count;
};

static GType get_item_type(GListModel *model) {
  return G_TYPE_OBJECT;
}

static guint get_n_items(GListModel *model) {
  return RW_LAZY_LIST(model)->count;
}

static gpointer get_item(GListModel *model, guint position) {
  return position < RW_LAZY_LIST(model)->count ? g_object_new(G_TYPE_OBJECT, NULL) : NULL;
}

static void model_init(GListModelInterface *interface) {
  interface->get_item_type = get_item_type;
  interface->get_n_items = get_n_items;
  interface->get_item = get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE(RwLazyList, rw_lazy_list, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, model_init))

static void finalize(GObject *object) {
  g_hash_table_unref(RW_LAZY_LIST(object)->bound);
  G_OBJECT_CLASS(rw_lazy_list_parent_class)->finalize(object);
}

static void rw_lazy_list_class_init(RwLazyListClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
}

static void rw_lazy_list_init(RwLazyList *self) {
  self->bound = g_hash_table_new_full(NULL, NULL, g_object_unref, NULL);
}

RwLazyList *rw_lazy_list_attach(GtkWidget *view, const RwCellFuncs *funcs, GtkWidget *owner) {
  RwLazyList *self = g_object_new(RW_TYPE_LAZY_LIST, NULL);
  g_autoptr(GtkSingleSelection) selection = gtk_single_selection_new(G_LIST_MODEL(self));
  gtk_single_selection_set_autoselect(selection, FALSE);
  gtk_single_selection_set_can_unselect(selection, TRUE);
  self->funcs = funcs;
  self->owner = owner;
  self->selection = selection;
  self->view = GTK_IS_COLUMN_VIEW(view) ? gtk_widget_get_last_child(view) : view;
  g_object_set(view, "model", selection, NULL);
  return self;
}

RwListCell rw_lazy_list_locate(GtkWidget *widget) {
  return *(const RwListCell *)g_object_get_data(G_OBJECT(widget), "cell");
}

static void on_setup(RwLazyList *self, GtkListItem *item, GObject *factory) {
  const RwListCell cell = {GTK_INVALID_LIST_POSITION, GPOINTER_TO_UINT(g_object_get_data(factory, "column"))};
  GtkWidget *widget = self->funcs->make(self->owner, cell.column);
  g_object_set_data_full(G_OBJECT(widget), "cell", g_memdup2(&cell, sizeof cell), g_free);
  gtk_list_item_set_child(item, widget);
}

static void on_bind(RwLazyList *self, GtkListItem *item) {
  GtkWidget *widget = gtk_list_item_get_child(item);
  RwListCell *cell = g_object_get_data(G_OBJECT(widget), "cell");
  cell->position = gtk_list_item_get_position(item);
  g_hash_table_add(self->bound, g_object_ref(widget));
  self->funcs->show(self->owner, widget, *cell);
}

static void on_unbind(RwLazyList *self, GtkListItem *item) {
  g_hash_table_remove(self->bound, gtk_list_item_get_child(item));
}

GtkListItemFactory *rw_lazy_list_new_factory(RwLazyList *self, guint column) {
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
  g_object_set_data(G_OBJECT(factory), "column", GUINT_TO_POINTER(column));
  rw_connect(factory, "setup", on_setup, self);
  rw_connect(factory, "bind", on_bind, self);
  rw_connect(factory, "unbind", on_unbind, self);
  return factory;
}

void rw_lazy_list_update(RwLazyList *self, guint count) {
  const guint kept = MIN(self->count, count);
  g_autoptr(GList) widgets = g_hash_table_get_keys(self->bound);
  for (const GList *link = widgets; link; link = link->next)
    if (rw_lazy_list_locate(link->data).position < kept)
      self->funcs->show(self->owner, link->data, rw_lazy_list_locate(link->data));
  const guint removed = self->count - kept;
  self->count = count;
  if (removed > 0 || count > kept)
    g_list_model_items_changed(G_LIST_MODEL(self), kept, removed, count - kept);
}

GtkSingleSelection *rw_lazy_list_get_selection(RwLazyList *self) {
  return self->selection;
}

guint rw_lazy_list_get_selected(RwLazyList *self) {
  return gtk_single_selection_get_selected(self->selection);
}

void rw_lazy_list_select(RwLazyList *self, guint position, gboolean focus) {
  gtk_single_selection_set_selected(self->selection, position);
  if (position >= self->count)
    return;
  gtk_widget_activate_action(self->view, "list.scroll-to-item", "u", position);
  GtkWidget *row = focus ? rw_lazy_list_find_widget(self, (RwListCell){position, 0}) : NULL;
  while (row && gtk_widget_get_parent(row) != self->view)
    row = gtk_widget_get_parent(row);
  if (row)
    gtk_root_set_focus(gtk_widget_get_root(row), row);
}

static gboolean is_at(gpointer widget, gpointer value, gpointer data) {
  const RwListCell *cell = data;
  return rw_lazy_list_locate(widget).position == cell->position &&
         rw_lazy_list_locate(widget).column == cell->column;
}

GtkWidget *rw_lazy_list_find_widget(RwLazyList *self, RwListCell cell) {
  return g_hash_table_find(self->bound, is_at, &cell);
}
