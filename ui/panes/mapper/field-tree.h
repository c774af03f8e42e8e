#pragma once

#include "engine/map/fields.h"

#include <gtk/gtk.h>

/* One side of the mapper: the fields, with a search and a filter of its own.
 *
 * Signals: “chosen”, when the user has selected a field; “moved”, when rows have; “dropped” (the pattern that
 * was dragged, and that of the field under it, which is NULL below the last row). */
#define RW_TYPE_FIELD_TREE (rw_field_tree_get_type())
G_DECLARE_FINAL_TYPE(RwFieldTree, rw_field_tree, RW, FIELD_TREE, GtkBox)

typedef enum {
  RW_TREE_SOURCE, /* its rows can be dragged, and its filter hides what is empty */
  RW_TREE_TARGET, /* it takes drops, and its filter leaves what is still to do */
} RwTreeRole;

void rw_field_tree_set_role(RwFieldTree *self, RwTreeRole role);

/* Borrows @side until the next call. Takes @linked, the set of its fields that rules name, and @done, those
 * that rules write, which may be NULL. Rows keep their place and stay open or closed. */
void rw_field_tree_show(RwFieldTree *self, const RwMapSide *side, GHashTable *linked, GHashTable *done);

/* NULL if there is none. */
const RwMapField *rw_field_tree_get_selected(RwFieldTree *self);
/* Opens the way to @field and scrolls to it, with no “chosen”. NULL selects nothing. */
void rw_field_tree_select(RwFieldTree *self, const RwMapField *field);
void rw_field_tree_focus(RwFieldTree *self);

/* The middle of the row of @field, or of the closed one that holds it, in the coordinates of @widget. FALSE
 * if the search or the filter hides it. */
gboolean rw_field_tree_locate(RwFieldTree *self, const RwMapField *field, GtkWidget *widget, double *y);
