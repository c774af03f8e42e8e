#pragma once

#include "ui/panes/mapper/field-tree.h"
#include "ui/widgets/item.h"

/* A field as a row of its tree. The row's `option` is the field's pattern. */

typedef enum {
  RW_FOLD_NONE,
  RW_FOLD_CLOSED,
  RW_FOLD_OPEN,
} RwFold;

void rw_field_row_write(RwRowWriter *rows, const RwMapField *field, int depth, RwFold fold);

/* Gives @view its factory. The tree that it is in emits “dropped” for the rows of a target. */
void rw_field_rows_attach(GtkListView *view, RwTreeRole role);
