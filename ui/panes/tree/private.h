#pragma once

#include "ui/panes/panes.h"
#include "ui/widgets/lists.h"

/* A row's number says what it is. */
typedef enum {
  RW_TREE_FIXED = -1, /* the overview and the variables */
  RW_TREE_FILE,
  RW_TREE_FOLDER,
} RwTreeRowKind;

struct _RwTree {
  RwPane parent;
  GtkListView *view;
  GMenuModel *menu;
  RwList list;
  GSimpleActionGroup *actions;
  GHashTable *collapsed; /* folders */
};

/* rows.c */
void rw_tree_fill(RwTree *self);
/* Opens the folders above it if need be. */
void rw_tree_select(RwTree *self, const char *path);

/* commands.c */
void rw_tree_move(RwTree *self, const char *path, const char *folder, const char *name);
/* The folder that @row is or lies in. Newly allocated. */
char *rw_tree_row_get_folder(const RwRow *row);
