#pragma once

#include <gtk/gtk.h>

/* A list model that is only a count, for lists too long to have an object for each row. Its owner fills in a
 * cell when that comes into sight. */
#define RW_TYPE_LAZY_LIST (rw_lazy_list_get_type())
G_DECLARE_FINAL_TYPE(RwLazyList, rw_lazy_list, RW, LAZY_LIST, GObject)

typedef struct {
  guint position;
  guint column;
} RwListCell;

typedef struct {
  GtkWidget *(*make)(GtkWidget *owner, guint column);
  void (*show)(GtkWidget *owner, GtkWidget *widget, RwListCell cell);
} RwCellFuncs;

/* Becomes the model of @view, a GtkListView or a GtkColumnView, which owns it. Borrows @funcs and @owner. */
RwLazyList *rw_lazy_list_attach(GtkWidget *view, const RwCellFuncs *funcs, GtkWidget *owner);
/* A new factory for the cells of one column. */
GtkListItemFactory *rw_lazy_list_new_factory(RwLazyList *self, guint column);

/* Fills in the cells in sight again. Rows come and go at the end, so the selection and the scrolling stay. */
void rw_lazy_list_update(RwLazyList *self, guint count);

/* Borrowed. */
GtkSingleSelection *rw_lazy_list_get_selection(RwLazyList *self);
/* GTK_INVALID_LIST_POSITION for none. */
guint rw_lazy_list_get_selected(RwLazyList *self);
/* Also scrolls there and, with @focus, takes the keyboard there. */
void rw_lazy_list_select(RwLazyList *self, guint position, gboolean focus);

/* NULL unless it is in or near sight. */
GtkWidget *rw_lazy_list_find_widget(RwLazyList *self, RwListCell cell);
/* For a widget that `make` gave. */
RwListCell rw_lazy_list_locate(GtkWidget *widget);
