#pragma once

#include "engine/model/problem.h"

#include <gtk/gtk.h>

/* What a row of any list shows and stands for. Each string may be NULL. */
typedef struct {
  const char *icon;
  const char *tone; /* a style class for the icon */
  const char *title;
  const char *detail;
  const char *where;
  const char *aside;
  const char *option;
  const char *tooltip;
  int depth;

  RwPlace place;
  gint64 number;
} RwRow;

/* A row as an object, for list models and for dragging. It has a property for each thing that it shows. */
#define RW_TYPE_ITEM (rw_item_get_type())
G_DECLARE_FINAL_TYPE(RwItem, rw_item, RW, ITEM, GObject)

/* Copies the strings. */
RwItem *rw_item_new(const RwRow *row);
/* Borrowed until the item is rewritten. */
const RwRow *rw_item_get_row(RwItem *self);
/* The same; NULL if @model has no such position. */
const RwRow *rw_rows_get(GListModel *model, guint position);

/* Rewrites a store of RwItem in place. Rows keep their widgets and their scroll position, which is far
 * quicker than replacing them. Start with `{store}`. */
typedef struct {
  GListStore *store;
  guint count;
  GPtrArray *added;
} RwRowWriter;

void rw_rows_write(RwRowWriter *writer, RwRow row);
void rw_rows_finish(RwRowWriter *writer);
